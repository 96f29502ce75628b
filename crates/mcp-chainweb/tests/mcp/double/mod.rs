//! A Chainweb node on a loopback port, as strict as chainweb-node 3.2.
//!
//! It has the node's paths, answer shapes and plain-text refusals, and checks hashes, ed25519
//! signatures, metadata and gas purchase. It shares no code with the client. It does not run Pact:
//! `contracts` models the few calls that the tests make.

mod api;
mod chain;
mod contracts;
mod http;
mod validation;
mod world;

use std::sync::{Arc, Mutex, MutexGuard};

use serde_json::Value;

pub use self::{
    chain::{State, hash},
    contracts::unrun,
    http::{Reply, Request},
};

pub struct Double {
    pub origin: String,
    state: Arc<Mutex<State>>,
}

/// Takes the place of the node's answer, as a proxy or a broken network would.
pub struct Fault {
    path: String,
    times: usize,
    reply: Reply,
    /// The node gets the request all the same.
    delivered: bool,
}

impl Double {
    pub fn start(network: &str) -> Self {
        let state = Arc::new(Mutex::new(State::new(network)));
        let shared = state.clone();
        let origin = http::serve(move |request| {
            let state = &mut *shared.lock().unwrap();
            state.requests.push(request.clone());
            let mut faults = state.faults.iter_mut();
            let Some(fault) =
                faults.find(|fault| fault.times > 0 && request.path.contains(&fault.path))
            else {
                return api::answer(state, request);
            };
            fault.times -= 1;
            let reply = fault.reply.clone();
            if fault.delivered {
                api::answer(state, request);
            }
            reply
        });
        Self { origin, state }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    /// Gives `reply` to the next `times` requests whose path holds `path`.
    pub fn fail(&self, path: &str, times: usize, reply: Reply) {
        self.state().faults.push(Fault {
            path: path.into(),
            times,
            reply,
            delivered: false,
        });
    }

    /// Lets the next such request through, and gives `reply` in place of its answer.
    pub fn lose_answer(&self, path: &str, reply: Reply) {
        self.state().faults.push(Fault {
            path: path.into(),
            times: 1,
            reply,
            delivered: true,
        });
    }

    /// Makes `code` give this JSON text as its value.
    pub fn script(&self, code: &str, value: &str) {
        self.state().scripts.insert(
            code.into(),
            Ok(serde_json::from_str::<Value>(value).unwrap()),
        );
    }

    /// Makes any code that starts with `code` fail.
    pub fn script_failure(&self, code: &str, message: &str) {
        self.state()
            .scripts
            .insert(code.into(), Err(message.into()));
    }

    /// The requests so far whose path holds `path`.
    pub fn requests(&self, path: &str) -> Vec<Request> {
        let state = self.state();
        state
            .requests
            .iter()
            .filter(|request| request.path.contains(path))
            .cloned()
            .collect()
    }
}
