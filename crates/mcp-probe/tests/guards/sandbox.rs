//! A real child in the sandbox, against files and listeners that the test set up outside it.

use std::{
    fs,
    net::TcpListener,
    os::unix::{
        fs::{PermissionsExt, symlink},
        net::UnixListener,
    },
    path::PathBuf,
};

use mcp_shared::spawn::{Program, Sandbox, Scratch};

use crate::{spawn::child, support::folder};

struct Site(tempfile::TempDir);

impl Site {
    fn new() -> Self {
        let site = Self(folder(&[("ws/a", "inside"), ("home/secret", "secret")]));
        symlink("../home/secret", site.path("ws/link")).unwrap();
        site
    }

    fn path(&self, path: &str) -> String {
        self.0.path().join(path).display().to_string()
    }

    async fn attempt(&self, action: &'static str, target: &str) -> String {
        self.attempt_by(&child(), &[], action, target).await
    }

    async fn attempt_by(
        &self,
        program: &Program,
        granted: &[PathBuf],
        action: &'static str,
        target: &str,
    ) -> String {
        let (workspace, scratch) = (self.0.path().join("ws"), Scratch::new().unwrap());
        let sandbox = Sandbox::new(program, &workspace, granted).unwrap();
        let target = target.replace("SCRATCH", scratch.path().to_str().unwrap());
        let command = program.command(&workspace).flag(action).file(&target);
        command
            .sandbox(&sandbox, &scratch)
            .unwrap()
            .run()
            .await
            .unwrap()
            .stdout
            .text
    }
}

const REFUSED: &str = "refused PermissionDenied";

#[tokio::test]
async fn it_reads_the_workspace_and_nothing_else() {
    let site = Site::new();
    assert_eq!(site.attempt("read", "a").await, "ok inside");
    let server_memory = format!("/proc/{}/environ", std::process::id());
    for outside in [
        "../home/secret",
        "link",
        &site.path("home/secret"),
        "/dev/stdin",
        &server_memory,
    ] {
        assert_eq!(site.attempt("read", outside).await, REFUSED, "{outside}");
    }
    assert_eq!(site.attempt("list", "../home").await, REFUSED);
    assert!(
        site.attempt("read", "/dev/stdout")
            .await
            .starts_with("refused")
    );
}

#[tokio::test]
async fn it_writes_only_its_scratch_folder() {
    let site = Site::new();
    assert_eq!(site.attempt("write", "SCRATCH/new").await, "ok ");
    for (action, target) in [
        ("write", "a"),
        ("write", "new"),
        ("write", "../home/secret"),
        ("write", "../home/new"),
        ("remove", "a"),
    ] {
        assert_eq!(
            site.attempt(action, target).await,
            REFUSED,
            "{action} {target}"
        );
    }
    assert_eq!(fs::read_to_string(site.path("ws/a")).unwrap(), "inside");
}

#[tokio::test]
async fn it_opens_no_socket() {
    let site = Site::new();
    let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
    let _unix = UnixListener::bind(site.path("ws/socket")).unwrap();
    for (action, target) in [
        ("tcp", tcp.local_addr().unwrap().to_string()),
        ("udp", "127.0.0.1:0".into()),
        ("unix", site.path("ws/socket")),
    ] {
        let free = child()
            .command(site.0.path())
            .flag(action)
            .file(&target)
            .run()
            .await
            .unwrap();
        assert_eq!(
            (
                free.stdout.text.as_str(),
                site.attempt(action, &target).await.as_str()
            ),
            ("ok ", REFUSED)
        );
    }
}

#[tokio::test]
async fn it_starts_no_other_program_and_cannot_leave_its_group() {
    let (site, itself) = (Site::new(), env!("CARGO_BIN_EXE_probe-child"));
    assert_eq!(site.attempt("run", itself).await, "ok ");
    assert_eq!(site.attempt("run", "/bin/true").await, REFUSED);
    assert_eq!(site.attempt("leave-group", itself).await, REFUSED);
}

#[tokio::test]
async fn a_wrapper_script_runs_once_its_target_is_granted_and_opens_nothing_beside_it() {
    let (site, target) = (Site::new(), env!("CARGO_BIN_EXE_probe-child"));
    let wrapper = site.path("home/wrapper");
    // Written by another process: a descriptor open for writing here could leak into a parallel
    // test's fork, and make the file busy.
    let script = format!("#!/bin/sh\nexec '{target}' \"$@\"\n");
    fs::write(site.path("home/draft"), script).unwrap();
    assert!(
        std::process::Command::new("cp")
            .args([&site.path("home/draft"), &wrapper])
            .status()
            .unwrap()
            .success()
    );
    fs::set_permissions(&wrapper, fs::Permissions::from_mode(0o755)).unwrap();
    let wrapper = Program::find(&wrapper, None).unwrap();
    assert!(wrapper.is_script() && !child().is_script());
    assert_eq!(site.attempt_by(&wrapper, &[], "read", "a").await, "");
    assert_eq!(
        site.attempt_by(&wrapper, &[target.into()], "read", "a")
            .await,
        "ok inside"
    );
    assert_eq!(
        site.attempt_by(&wrapper, &[target.into()], "read", "../home/secret")
            .await,
        REFUSED
    );
}
