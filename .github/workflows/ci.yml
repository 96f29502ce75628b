name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: true

env:
  PACT_VERSION: "5.4"

jobs:
  check:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, pact: linux-x64, locale: C.UTF-8 }
          - { os: macos-15, pact: darwin-aarch64, locale: en_US.UTF-8 }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    env:
      LANG: ${{ matrix.locale }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Install Rust
        run: |
          rustup toolchain install 1.95 --profile minimal --component clippy,rustfmt
          rustup default 1.95
      - uses: Swatinem/rust-cache@v2
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: mamba-org/setup-micromamba@v2

      - name: Install the libraries of Pact
        run: |
          if [ "$RUNNER_OS" = Linux ]; then
            sudo apt-get update
            sudo apt-get install -y libgmp10 libmpfr6
          else
            brew install gmp mpfr
          fi
      # With `pact` on PATH, the tests, the demo, the clients and the stress run all use it.
      - name: Install Pact
        env:
          ASSET: pact-${{ env.PACT_VERSION }}-${{ matrix.pact }}.tar.gz
        run: |
          mkdir "$RUNNER_TEMP/pact"
          cd "$RUNNER_TEMP/pact"
          curl -fsSLO "https://github.com/kadena-io/pact-5/releases/download/$PACT_VERSION/$ASSET"
          tar -xzf "$ASSET"
          ./pact --version
          echo "$PWD" >> "$GITHUB_PATH"

      - run: .ci/run
