//! What a process holds, read from `/proc`.

use std::{fs, path::Path};

use anyhow::{Context, Result};

#[derive(Clone, Copy)]
pub struct Usage {
    /// Resident memory that no file backs.
    pub memory_kib: u64,
    /// Open descriptors other than sockets.
    pub files: usize,
    pub sockets: usize,
    /// Its children, zombies included.
    pub processes: usize,
}

impl Usage {
    pub fn of(pid: u32) -> Result<Self> {
        let process = Path::new("/proc").join(pid.to_string());
        let (sockets, files): (Vec<_>, Vec<_>) = fs::read_dir(process.join("fd"))?
            .flatten()
            .flat_map(|descriptor| fs::read_link(descriptor.path()))
            .partition(|target| target.to_string_lossy().starts_with("socket:"));
        let children = fs::read_dir("/proc")?
            .flatten()
            .filter(|other| status(&other.path(), "PPid:") == Some(pid.into()));
        Ok(Self {
            memory_kib: status(&process, "RssAnon:").context("the server has ended")?,
            files: files.len(),
            sockets: sockets.len(),
            processes: children.count(),
        })
    }
}

fn status(process: &Path, field: &str) -> Option<u64> {
    let status = fs::read_to_string(process.join("status")).ok()?;
    let value = status.lines().find_map(|line| line.strip_prefix(field))?;
    value.split_whitespace().next()?.parse().ok()
}
