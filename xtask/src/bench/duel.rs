//! Our servers and those that they replace, in turn, on the same inputs.

use std::{
    fs,
    os::unix::fs::PermissionsExt,
    path::Path,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
    time::Duration,
};

use anyhow::Result;
use mcp_shared::testing::Launch;
use serde_json::json;

use super::{connection::Connection, fuel_node, installed_pact, medians, peers::Peer, rounded};
use crate::{
    fixtures::{chainweb_node, inputs, loopback},
    workspace::Server,
};

/// The peer, then ours.
type Pair = [Connection; 2];

pub fn run(launches: &[(Server, Launch)]) -> Result<()> {
    let peers: Vec<_> = launches
        .iter()
        .map(|(server, _)| Peer::install(*server))
        .collect::<Result<_>>()?;
    println!("\n| Work | Peer | Ours | Ratio |\n|---|--:|--:|--:|");
    for ((server, launch), peer) in launches.iter().zip(peers) {
        let folder = tempfile::Builder::new()
            .permissions(fs::Permissions::from_mode(0o755))
            .tempdir()?;
        let arena = Arena {
            server: *server,
            peer,
            folder: folder.path(),
        };
        match server {
            Server::Pact => pact(&arena, launch)?,
            Server::Chainweb => chainweb(&arena, launch)?,
            Server::ForcCall => fuel(&arena, launch)?,
        }
    }
    Ok(())
}

struct Arena<'a> {
    server: Server,
    peer: Peer,
    folder: &'a Path,
}

impl Arena<'_> {
    /// Times the start, and returns a running pair.
    fn start(&self, launch: &Launch) -> Result<Pair> {
        let ours = || Connection::open(launch.command(self.folder));
        let theirs = || Connection::open(self.peer.command(&launch.command(self.folder))?);
        let times = medians([&mut || Ok(theirs()?.start_milliseconds), &mut || {
            Ok(ours()?.start_milliseconds)
        }])?;
        row(
            &format!("{}: start to tool list", self.server.name()),
            times,
            " ms",
        );
        Ok([theirs()?, ours()?])
    }

    fn memory(&self, pair: &Pair) {
        let work = format!("{}: peak memory after those calls", self.server.name());
        row(
            &work,
            pair.each_ref().map(Connection::peak_megabytes),
            " MB",
        );
    }
}

fn pact(arena: &Arena, launch: &Launch) -> Result<()> {
    inputs::write_versions(arena.folder, 25_000)?;
    let launch = launch
        .clone()
        .env("PACT_COMMUNITY_WORKSPACE_ROOT", arena.folder);
    let pact = installed_pact();
    let mut pair = arena.start(&launch.env(
        "PACT_COMMUNITY_PACT_BIN",
        pact.as_deref().unwrap_or(Path::new("pact")),
    ))?;
    for (work, tool, arguments, proof) in [
        (
            "Scan a 25 KB module: 73 rules against 5 patterns",
            "pact_module_scan",
            json!({"file": "points.pact"}),
            "trapCount",
        ),
        (
            "Diff two 25 KB modules",
            "pact_interface_diff",
            json!({"before": "points.pact", "after": "next.pact"}),
            r#""breakingChange":true"#,
        ),
        (
            "Format check of a 25 KB module",
            "pact_fmt_check",
            json!({"files": ["points.pact"]}),
            r#""clean":true"#,
        ),
    ] {
        race(
            work,
            &mut pair,
            [&|server| server.call(tool, &arguments, proof); 2],
        )?;
    }
    arena.memory(&pair);

    let modules = inputs::write_modules(arena.folder, 1000)?;
    let one_by_one = |server: &mut Connection| {
        modules
            .iter()
            .map(|file| server.call("pact_module_scan", &json!({"file": file}), "trapCount"))
            .sum()
    };
    let at_once = |server: &mut Connection| {
        server.call("pact_module_scan", &json!({"file": "many"}), "trapCount")
    };
    race(
        "Scan 1,000 such modules: a call for each against one call",
        &mut pair,
        [&one_by_one, &at_once],
    )?;

    if pact.is_none() {
        println!("| Test runs are left out: no `pact` on PATH | | | |");
        return Ok(());
    }
    let files: Vec<_> = (0..8).map(|number| format!("t{number}.repl")).collect();
    files
        .iter()
        .try_for_each(|file| fs::write(arena.folder.join(file), inputs::script(100)))?;
    let (again, fresh) = (
        json!({"files": files}),
        json!({"files": files, "fresh": true}),
    );
    let run = |arguments| {
        move |server: &mut Connection| server.call("pact_repl_run_many", arguments, r#""passed":8"#)
    };
    race("Eight test files", &mut pair, [&run(&again), &run(&fresh)])?;
    race(
        "The same again, nothing changed",
        &mut pair,
        [&run(&again), &run(&again)],
    )
}

fn chainweb(arena: &Arena, launch: &Launch) -> Result<()> {
    let mut pair = arena.start(&chainweb_node::attach(
        launch,
        1,
        Duration::from_millis(20),
    )?)?;
    let read = |chain: u32| json!({"chainId": chain.to_string(), "code": r#"(coin.details "alice")"#, "preflight": false});
    let one_by_one = |server: &mut Connection| {
        (0..20)
            .map(|chain| server.call("chainweb_local", &read(chain), "123456789.123456789012"))
            .sum()
    };
    let at_once = |server: &mut Connection| {
        server.call(
            "chainweb_balance",
            &json!({"account": "alice"}),
            "2469135782.46913578024",
        )
    };
    race(
        "Balance on 20 chains, 20 ms a request: a call for each against one call",
        &mut pair,
        [&one_by_one, &at_once],
    )?;
    arena.memory(&pair);
    Ok(())
}

fn fuel(arena: &Arena, launch: &Launch) -> Result<()> {
    let (node, launch) = fuel_node::FuelNode::start(launch, arena.folder)?;
    let mut pair = arena.start(&launch)?;
    let dry_run = |address| {
        json!({
            "contract_id": node.contract, "abi": node.abi, "function": "divide", "function_args": ["8484", "2"],
            "node_url": format!("http://{address}"), "signing_key": fuel_node::KEY,
        })
    };
    let direct = dry_run(node.address);
    race(
        "Fuel dry run on a local node",
        &mut pair,
        [&|server| server.call("call_contract", &direct, "4242"); 2],
    )?;

    let requests = Arc::new(AtomicUsize::new(0));
    let counter = requests.clone();
    let counted = dry_run(loopback::relay(node.address, move || {
        counter.fetch_add(1, Ordering::SeqCst);
    })?);
    let mut counts = [0.0; 2];
    for (server, count) in pair.iter_mut().zip(&mut counts) {
        server.call("call_contract", &counted, "4242")?;
        requests.store(0, Ordering::SeqCst);
        server.call("call_contract", &counted, "4242")?;
        *count = requests.load(Ordering::SeqCst) as f64;
    }
    row("Its HTTP requests", counts, "");
    arena.memory(&pair);
    Ok(())
}

type Work<'a> = &'a dyn Fn(&mut Connection) -> Result<f64>;

fn race(work: &str, [peer, ours]: &mut Pair, [theirs, own]: [Work; 2]) -> Result<()> {
    row(
        work,
        medians([&mut || theirs(peer), &mut || own(ours)])?,
        " ms",
    );
    Ok(())
}

fn row(work: &str, [peer, ours]: [f64; 2], unit: &str) {
    println!(
        "| {work} | {}{unit} | {}{unit} | {}× |",
        rounded(peer),
        rounded(ours),
        rounded(peer / ours)
    );
}
