//! Finds the few files that a program needs in order to start, wherever it was installed.

use std::{
    fs::File,
    io::{BufRead, BufReader, Read},
    os::unix::fs::FileExt,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use elf::{ElfStream, abi::PT_INTERP, endian::AnyEndian};

const SYSTEM_FILES: &[&str] = &[
    "/etc/ld.so.cache",
    "/usr/lib/locale/C.utf8",
    "/usr/lib/locale/C.UTF-8",
];

/// The program, its loader and libraries, and the UTF-8 locale. For a script, also its
/// interpreter's; what the script goes on to start cannot be known.
pub(super) fn of(program: &Path) -> Vec<PathBuf> {
    let mut files: Vec<PathBuf> = SYSTEM_FILES.iter().map(PathBuf::from).collect();
    for executable in [program.to_owned()]
        .into_iter()
        .chain(interpreters(program))
    {
        if let Some(loader) = loader(&executable) {
            files.extend(libraries(&loader, &executable));
            // A C library outside /usr, as under Nix, has its locales beside it.
            files.push(loader.with_file_name("locale").join("C.utf8"));
            files.push(loader);
        }
        files.push(executable);
    }
    files
}

/// What a `#!` line starts: `/usr/bin/env bash` gives both programs.
fn interpreters(script: &Path) -> Vec<PathBuf> {
    let mut line = String::new();
    let _ = File::open(script).and_then(|file| BufReader::new(file.take(256)).read_line(&mut line));
    let words = line
        .strip_prefix("#!")
        .unwrap_or_default()
        .split_whitespace();
    words.filter_map(|word| which::which(word).ok()).collect()
}

fn loader(executable: &Path) -> Option<PathBuf> {
    let file = File::open(executable).ok()?;
    let elf = ElfStream::<AnyEndian, _>::open_stream(&file).ok()?;
    let segment = elf
        .segments()
        .iter()
        .find(|segment| segment.p_type == PT_INTERP)?;
    let mut name = vec![0; segment.p_filesz.min(4096) as usize];
    file.read_exact_at(&mut name, segment.p_offset).ok()?;
    Some(String::from_utf8(name).ok()?.trim_end_matches('\0').into())
}

/// Asks the loader, which alone knows its search rules. Its lines read `name => path (address)`.
fn libraries(loader: &Path, executable: &Path) -> Vec<PathBuf> {
    let listed = executable.canonicalize().and_then(|executable| {
        Command::new(loader)
            .arg("--list")
            .arg(executable)
            .env_clear()
            .stdin(Stdio::null())
            .output()
    });
    let listing = listed.map(|output| output.stdout).unwrap_or_default();
    String::from_utf8_lossy(&listing)
        .lines()
        .filter_map(|line| line.rsplit_once(" (")?.0.rsplit(" => ").next())
        .map(|path| PathBuf::from(path.trim_start()))
        .filter(|path| path.is_absolute())
        .collect()
}
