//! The path jail.

use std::{
    fs,
    os::unix::fs::{PermissionsExt, symlink},
    sync::atomic::{AtomicBool, Ordering},
};

use mcp_shared::{ToolError, jail::Jail};
use proptest::prelude::*;
use serde_json::json;

use crate::support::{folder, probe, seeded};

/// A workspace `ws`, with secrets beside it.
fn site() -> (tempfile::TempDir, Jail) {
    let site = folder(&[
        ("ws/a.txt", "inside"),
        ("ws/sub/a.txt", "inside"),
        ("ws-evil/a.txt", "secret"),
        ("a.txt", "secret"),
    ]);
    for (link, target) in [
        ("out.txt", "../a.txt"),
        ("dangling.txt", "../none.txt"),
        ("up", ".."),
        ("in.txt", "sub/a.txt"),
        ("loop.txt", "loop.txt"),
    ] {
        symlink(target, site.path().join("ws").join(link)).unwrap();
    }
    symlink(
        site.path().join("a.txt"),
        site.path().join("ws/absolute.txt"),
    )
    .unwrap();
    symlink(
        site.path().join("ws/../a.txt"),
        site.path().join("ws/through-root.txt"),
    )
    .unwrap();
    let jail = Jail::open(site.path().join("ws")).unwrap();
    (site, jail)
}

fn read(jail: &Jail, path: &str) -> Result<String, ToolError> {
    jail.file(path, &["txt"])?.read_text(100)
}

#[test]
fn every_way_out_is_refused_alike_whether_or_not_the_file_exists() {
    let (site, jail) = site();
    let absolute = |path| site.path().join(path).display().to_string();
    let paths = [
        "../a.txt",
        "../none.txt",
        "../x",
        "../ws-evil/a.txt",
        "../ws/a.txt",
        "sub/../../a.txt",
        "out.txt",
        "dangling.txt",
        "absolute.txt",
        "through-root.txt",
        "up/a.txt",
        "up/none/a.txt",
        "/a.txt",
    ];
    let absolutes = ["a.txt", "none.txt", "ws-evil/a.txt", "ws/../a.txt"].map(absolute);
    for path in paths
        .into_iter()
        .chain(absolutes.iter().map(String::as_str))
    {
        let refusal = read(&jail, path).unwrap_err();
        assert_eq!(
            (refusal.code, refusal.message),
            (
                "FILE_OUTSIDE_WORKSPACE",
                format!("{path:?} leads outside the workspace")
            )
        );
        assert_eq!(
            jail.files(path, &[]).unwrap_err().code,
            "FILE_OUTSIDE_WORKSPACE"
        );
    }
}

#[test]
fn paths_as_people_write_them_work() {
    let (site, jail) = site();
    fs::write(site.path().join("ws/Mon résumé (1).TXT"), "inside").unwrap();
    symlink(site.path().join("ws/sub"), site.path().join("ws/shortcut")).unwrap();
    let absolute = site.path().join("ws/sub/a.txt").display().to_string();
    for (path, tidy) in [
        ("./a.txt", "a.txt"),
        ("shortcut/a.txt", "sub/a.txt"),
        ("sub/../a.txt", "a.txt"),
        ("sub//a.txt", "sub/a.txt"),
        (&absolute, "sub/a.txt"),
        ("in.txt", "in.txt"),
        ("Mon résumé (1).TXT", "Mon résumé (1).TXT"),
    ] {
        assert_eq!(
            (
                read(&jail, path).unwrap().as_str(),
                jail.file(path, &[]).unwrap().path()
            ),
            ("inside", tidy)
        );
    }
}

#[test]
fn each_bad_path_or_file_gets_its_cause() {
    let (site, jail) = site();
    fs::write(site.path().join("ws/large.txt"), [b'x'; 101]).unwrap();
    fs::write(site.path().join("ws/latin.txt"), b"a\nn\xe9").unwrap();
    fs::create_dir(site.path().join("ws/folder.txt")).unwrap();
    for (path, code, cause) in [
        ("", "FILE_PATH_INVALID", "empty"),
        ("a\0.txt", "FILE_PATH_INVALID", "NUL"),
        (&"a/".repeat(3000), "FILE_PATH_INVALID", "longer than 4096"),
        ("none/a.txt", "FILE_NOT_FOUND", "does not exist"),
        ("a.md", "INVALID_FILE_TYPE", "not a .txt file"),
        ("folder.txt", "INVALID_FILE_TYPE", "is a folder"),
        ("loop.txt", "FILE_RESOLUTION_ERROR", "symbolic links"),
        ("large.txt", "FILE_TOO_LARGE", "100 bytes"),
        ("latin.txt", "INVALID_ENCODING", "line 2"),
    ] {
        let refusal = read(&jail, path).unwrap_err();
        assert!(
            refusal.code == code && refusal.message.contains(cause),
            "{refusal:?}"
        );
        assert!(!refusal.message.contains(site.path().to_str().unwrap()));
    }
}

#[test]
fn a_named_pipe_is_refused_even_when_swapped_in_later() {
    let (site, jail) = site();
    let (found, path) = (
        jail.file("a.txt", &[]).unwrap(),
        site.path().join("ws/a.txt"),
    );
    fs::remove_file(&path).unwrap();
    assert!(
        std::process::Command::new("mkfifo")
            .arg(path)
            .status()
            .unwrap()
            .success()
    );
    assert_eq!(found.read(100).unwrap_err().code, "INVALID_FILE_TYPE");
    let mut client = probe().env("PROBE_ROOT", jail.root()).start();
    assert_eq!(
        client.error("probe_read", json!({"text": "a.txt"}))["code"],
        "INVALID_FILE_TYPE"
    );
}

#[test]
fn a_folder_swapped_for_a_link_leaks_nothing() {
    let (site, jail) = site();
    let [sub, real, link] = ["sub", "real", "up"].map(|name| site.path().join("ws").join(name));
    let done = AtomicBool::new(false);
    let (mut inside, mut refused, mut leaked) = (0, 0, 0);
    std::thread::scope(|scope| {
        scope.spawn(|| {
            while !done.load(Ordering::Relaxed) {
                for (from, to) in [(&sub, &real), (&link, &sub), (&sub, &link), (&real, &sub)] {
                    fs::rename(from, to).unwrap();
                }
            }
        });
        while inside < 500 || refused < 500 {
            match read(&jail, "sub/a.txt") {
                Ok(text) if text == "inside" => inside += 1,
                Ok(_) => leaked += 1,
                Err(refusal) => refused += usize::from(refusal.code == "FILE_OUTSIDE_WORKSPACE"),
            }
        }
        done.store(true, Ordering::Relaxed);
    });
    assert_eq!(leaked, 0);
}

#[test]
fn a_walk_is_sorted_honours_ignore_files_and_stays_inside() {
    let (site, jail) = site();
    for (path, text) in [
        (".gitignore", "\u{feff}build/\r\nskip*\r\n/top.txt\r\n"),
        ("sub/.ignore", "!skip-not.txt"),
        ("build/a.txt", ""),
        ("top.txt", ""),
        ("sub/top.txt", ""),
        ("sub/skip.txt", ""),
        ("sub/skip-not.txt", ""),
        (".hidden/a.txt", ""),
        ("node_modules/a.txt", ""),
        ("B.TXT", ""),
        ("c.md", ""),
    ] {
        let path = site.path().join("ws").join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let walk = |folder| {
        jail.files(folder, &["txt"])
            .unwrap()
            .iter()
            .map(|file| file.path())
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(
        walk("."),
        "B.TXT a.txt in.txt sub/a.txt sub/skip-not.txt sub/top.txt"
    );
    assert_eq!(walk("sub/"), "sub/a.txt sub/skip-not.txt sub/top.txt");
    assert_eq!(walk("build"), "build/a.txt");
}

#[test]
fn replacing_keeps_the_link_and_the_mode() {
    let (site, jail) = site();
    let target = site.path().join("ws/sub/a.txt");
    fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
    jail.file("in.txt", &[]).unwrap().replace(b"new").unwrap();
    assert_eq!(
        (
            fs::read_to_string(&target).unwrap(),
            target.metadata().unwrap().permissions().mode() & 0o777
        ),
        ("new".into(), 0o640)
    );
    assert!(site.path().join("ws/in.txt").is_symlink());
}

#[test]
fn no_path_reads_a_secret() {
    let (_site, jail) = site();
    let steps = prop::sample::select(
        &[
            "..",
            ".",
            "",
            "sub",
            "up",
            "ws",
            "ws-evil",
            "a.txt",
            "out.txt",
            "in.txt",
            "absolute.txt",
        ][..],
    );
    proptest!(seeded(5000), |(steps in prop::collection::vec(steps, 1..6))| {
        prop_assert_ne!(read(&jail, &steps.join("/")), Ok("secret".into()));
    });
}
