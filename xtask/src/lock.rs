//! Writes each server's lock. Its crate links to the file, so `cargo package` takes a copy along.

use std::fs;

use anyhow::{Result, ensure};

use crate::workspace::{Binaries, Profile, Server, root};

pub fn write(servers: &[Server]) -> Result<()> {
    let binaries = Binaries::build(servers, Profile::Debug)?;
    for &server in servers {
        let printed = binaries.launch(server).run(&["lock"]);
        ensure!(printed.status == Some(0), "{}", printed.stderr);
        let path = format!("tools-locks/{}/tools.lock.json", server.name());
        if fs::read_to_string(root().join(&path))? != printed.stdout {
            fs::write(root().join(&path), printed.stdout)?;
            println!("wrote {path}");
        }
    }
    Ok(())
}
