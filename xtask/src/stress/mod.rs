//! Keeps each server busy with the shared calls, and watches what it holds.

mod usage;

use std::{collections::HashMap, time::Instant};

use anyhow::{Context, Result, ensure};
use mcp_shared::testing::Client;

use self::usage::Usage;
use crate::{
    scenario::{Call, Repeat, Scenario},
    workspace::{Binaries, Profile, Server},
};

const CALLS: usize = 10_000;
const AT_A_TIME: usize = 64;
/// The server is measured at rest after each. The first fills its caches and pools.
const STAGES: usize = 5;
/// A call that takes long joins one round of this many.
const SELDOM: usize = 20;
/// What the allocator may keep: 1 KiB for each call after the first stage.
const MOST_GROWTH_KIB: u64 = (CALLS - CALLS / STAGES) as u64;

#[derive(clap::Args)]
pub struct Options {
    /// Only this server
    server: Option<Server>,
    /// Use the release binaries
    #[arg(long)]
    release: bool,
}

pub fn run(options: &Options) -> Result<()> {
    ensure!(cfg!(target_os = "linux"), "this task reads Linux's /proc");
    let servers = Server::one_or_all(options.server);
    let binaries = Binaries::build(&servers, Profile::release_if(options.release))?;
    for server in servers {
        println!("\n{}, {AT_A_TIME} calls at a time", server.name());
        stress(&Scenario::new(server, binaries.path(server))?).context(server.name())?;
    }
    Ok(())
}

fn stress(scenario: &Scenario) -> Result<()> {
    let mut client = scenario.launch.start();
    let calls = scenario.play(|call| Ok(client.result("tools/call", call)))?;
    let mut mix = (0..).flat_map(|round| {
        calls.iter().filter(move |call| match call.repeat {
            Repeat::Often => true,
            Repeat::Seldom => round % SELDOM == 0,
            Repeat::Never => false,
        })
    });

    println!("   calls  seconds  memory (KiB)  files  sockets  processes");
    let start = Instant::now();
    let mut stages = Vec::new();
    for stage in 1..=STAGES {
        flood(&mut client, mix.by_ref().take(CALLS / STAGES))?;
        let usage = Usage::of(client.pid())?;
        let Usage {
            memory_kib,
            files,
            sockets,
            processes,
        } = usage;
        let (made, seconds) = (stage * CALLS / STAGES, start.elapsed().as_secs_f32());
        println!(
            "  {made:>6} {seconds:>8.1} {memory_kib:>13} {files:>6} {sockets:>8} {processes:>10}"
        );
        stages.push(usage);
    }

    let (first, last) = (stages[0], stages[STAGES - 1]);
    ensure!(
        last.memory_kib <= first.memory_kib + MOST_GROWTH_KIB,
        "memory grows"
    );
    ensure!(last.files <= first.files, "descriptors leak");
    // A pool keeps a connection for each call that ran at once. The embedded node has both ends.
    ensure!(
        last.sockets <= first.sockets + 2 * AT_A_TIME,
        "sockets leak"
    );
    ensure!(last.processes == 0, "processes are left");
    let exited = client.close();
    ensure!(
        exited.status == Some(0) && exited.stderr.is_empty(),
        "{exited:?}"
    );
    Ok(())
}

/// Begins another call whenever one is answered, and checks every answer.
fn flood<'c>(client: &mut Client, mut calls: impl Iterator<Item = &'c Call>) -> Result<()> {
    let mut open = HashMap::new();
    loop {
        for call in calls.by_ref().take(AT_A_TIME - open.len()) {
            open.insert(client.begin_call(&call.tool, call.arguments.clone()), call);
        }
        if open.is_empty() {
            return Ok(());
        }
        let message = client.wait_for(|_| true);
        if let Some(id) = message["id"].as_u64() {
            let call = open.remove(&id).context("a call was answered twice")?;
            call.check(&message["result"])?;
        }
    }
}
