//! Measures the release binaries: beside the servers that they replace, and as inputs grow.

mod cases;
mod connection;
mod duel;
mod fuel_node;
mod peers;
mod sweep;

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use crate::workspace::{Binaries, Profile, Server, cargo};

#[derive(clap::Args)]
pub struct Options {
    /// Only this server
    server: Option<Server>,
    /// Only this table
    #[arg(long)]
    only: Option<Table>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Table {
    /// Beside the servers that we replace, which the first run installs under target/bench
    Peers,
    /// Every tool and interface, on a usual input and on one ten times its size
    Sizes,
}

pub fn run(options: &Options) -> Result<()> {
    if cfg!(debug_assertions) {
        // An unoptimised client would be most of what is measured.
        let mut again = cargo();
        again.args(["run", "--quiet", "--release", "--package", "xtask", "--"]);
        ensure!(
            again.args(std::env::args_os().skip(1)).status()?.success(),
            "the benchmark failed"
        );
        return Ok(());
    }
    let servers = Server::one_or_all(options.server);
    // One by one, as a user installs them: a joint build would give each the others' features.
    let built = servers.iter().map(|&server| {
        Ok((
            server,
            Binaries::build(&[server], Profile::Release)?.launch(server),
        ))
    });
    let launches: Vec<_> = built.collect::<Result<_>>()?;
    if options.only != Some(Table::Sizes) {
        duel::run(&launches)?;
    }
    if options.only != Some(Table::Peers) {
        sweep::run(&launches)?;
    }
    Ok(())
}

/// Runs each of `contestants` in turn, after one round that is not counted, for 5 to 201 rounds or
/// about three seconds. Each gives its own figure, and the medians are returned.
fn medians<const N: usize>(
    mut contestants: [&mut dyn FnMut() -> Result<f64>; N],
) -> Result<[f64; N]> {
    let (started, mut rounds) = (Instant::now(), Vec::new());
    while rounds.len() < 6 || rounds.len() < 202 && started.elapsed() < Duration::from_secs(3) {
        rounds.push(
            contestants
                .iter_mut()
                .map(|contestant| contestant())
                .collect::<Result<Vec<_>>>()?,
        );
    }
    Ok(std::array::from_fn(|contestant| {
        let mut figures: Vec<f64> = rounds
            .iter()
            .skip(1)
            .map(|round| round[contestant])
            .collect();
        figures.sort_by(f64::total_cmp);
        figures[figures.len() / 2]
    }))
}

fn milliseconds(started: Instant) -> f64 {
    started.elapsed().as_secs_f64() * 1000.0
}

/// With two or three digits that count.
fn rounded(figure: f64) -> String {
    let decimals = [10.0, 1.0].iter().filter(|&&bound| figure < bound).count();
    format!("{figure:.decimals$}")
}

/// The `pact` on PATH, if there is one.
fn installed_pact() -> Option<std::path::PathBuf> {
    which::which("pact").ok()
}
