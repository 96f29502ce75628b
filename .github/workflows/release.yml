name: Release

# A tag such as v0.1.0 makes a draft release. Nothing goes to a package registry.
on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  package:
    strategy:
      matrix:
        include:
          # A binary needs the glibc that it was built on, or a later one.
          - { os: ubuntu-22.04, platform: linux-x64 }
          - { os: ubuntu-22.04-arm, platform: linux-arm64 }
          - { os: macos-15, platform: darwin-arm64 }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Install Rust
        run: |
          rustup toolchain install 1.95 --profile minimal
          rustup default 1.95
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - name: Check that the tag names the version
        run: test "v$(cargo pkgid mcp-shared | sed 's/.*[#@]//')" = "$GITHUB_REF_NAME"
      - run: cargo xtask package --check
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: target/package/*.tgz
          if-no-files-found: error
      - if: matrix.platform == 'linux-x64'
        uses: actions/upload-artifact@v4
        with:
          name: crates
          path: target/package/*.crate
          if-no-files-found: error

  draft:
    needs: package
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - name: Draft the release
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
        run: |
          sha256sum -- *.tgz *.crate > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes ./*
