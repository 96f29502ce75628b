//! The run tools, through the real binary.
//!
//! Each scenario runs against recorded transcripts of Pact 5.4, and again against the `pact` on
//! PATH; without one, that second set shows as ignored. To record the transcripts anew, run this
//! test with `pact` on PATH and `RECORD_TRANSCRIPTS=1`.
#![allow(
    clippy::disallowed_methods,
    clippy::indexing_slicing,
    clippy::panic,
    clippy::print_stdout,
    clippy::unwrap_used
)]

mod batches;
mod command_line;
mod confinement;
mod coverage;
mod eval;
mod gas;
mod limits;
mod pact;
mod stand_in;
#[path = "../mcp/support.rs"]
#[allow(dead_code)]
mod support;
mod verdicts;

use std::process::ExitCode;

use libtest_mimic::{Arguments, Trial};

use crate::pact::Pact;

type Scenario = (&'static str, fn(&Pact));

/// Names each scenario after its function.
macro_rules! scenarios {
    ($($function:ident),* $(,)?) => { &[$((stringify!($function), $function)),*] };
}
use scenarios;

fn main() -> ExitCode {
    if let Some(status) = stand_in::act_if_called_as_pact() {
        return status;
    }
    let installed = pact::installed();
    let trial = |set: &str, (name, scenario): Scenario, pact: fn(&str) -> Option<Pact>| {
        Trial::test(format!("{set}::{name}"), move || {
            scenario(&pact(name).ok_or("no `pact` on PATH")?);
            Ok(())
        })
    };
    let recorded = [
        verdicts::ALL,
        batches::ALL,
        gas::ALL,
        eval::ALL,
        coverage::ALL,
        command_line::ALL,
        confinement::RECORDED,
    ]
    .concat();
    let mut trials = Vec::new();
    for &scenario in &recorded {
        trials.push(trial("recorded", scenario, |name| {
            Some(Pact::recorded(name))
        }));
    }
    for scenario in [&recorded, confinement::LIVE, limits::LIVE].concat() {
        let live = trial("live", scenario, |_| pact::installed().map(Pact::Real));
        trials.push(live.with_ignored_flag(installed.is_none()));
    }
    for &scenario in limits::WITHOUT_PACT {
        trials.push(trial("no_pact", scenario, |_| Some(Pact::Absent)));
    }
    if installed.is_none() {
        println!("No `pact` on PATH: the live set is left out.");
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}
