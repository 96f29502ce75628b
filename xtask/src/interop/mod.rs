//! Checks the servers against other people's programs. It needs the package registries, Node 24
//! and Python 3.11 or later.

mod chainweb;
mod clients;
mod conformance;
mod fuel;
mod inspector;
mod sdk;
mod target;

use anyhow::{Context, Result};

use self::{
    clients::Clients,
    sdk::Sdk,
    target::{Target, Transport},
};
use crate::{
    scenario::Scenario,
    workspace::{Binaries, Profile, Server},
};

pub fn run(servers: &[Server]) -> Result<()> {
    let clients = Clients::install()?;
    let binaries = Binaries::build(servers, Profile::Debug)?;
    for &server in servers {
        println!("\n{}", server.name());
        let scenario = Scenario::new(server, binaries.path(server))?;
        for transport in [Transport::Stdio, Transport::Http] {
            // Each client gets a server of its own, since the calls change the embedded node.
            let target = || Target::new(&scenario.launch, transport);
            for sdk in Sdk::ALL {
                let checked = sdk.check(&clients, &target()?, &scenario);
                report(sdk.name(), transport, checked)?;
            }
            let checked = inspector::check(&clients, &target()?, &scenario);
            report("Inspector", transport, checked)?;
        }
        let target = Target::new(&scenario.launch, Transport::Http)?;
        let checked = conformance::check(&clients, &target);
        report("conformance suite", Transport::Http, checked)?;
        match server {
            Server::Pact => {}
            Server::Chainweb => chainweb::check(binaries.launch(server))?,
            Server::ForcCall => fuel::check(binaries.launch(server))?,
        }
    }
    Ok(())
}

fn report(client: &str, transport: Transport, checked: Result<String>) -> Result<()> {
    let transport = transport.name();
    let account = checked.with_context(|| format!("{client} over {transport}"))?;
    println!("  {client:<18} {transport:<6} {account}");
    Ok(())
}
