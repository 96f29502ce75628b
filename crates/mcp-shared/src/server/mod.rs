//! Builds a guarded MCP server out of tools, resources and prompts.

mod arguments;
mod call;
mod cli;
mod client_config;
mod doctor;
mod handler;
#[cfg(feature = "http")]
mod http;
mod outlet;
mod pipeline;
mod prompt;
mod request;
mod resource;
mod schema;
mod start;
mod stdio;
mod tool;

use std::{process::ExitCode, sync::Arc};

use futures_util::{FutureExt, future::BoxFuture};
use serde_json::json;

pub use self::{
    call::Call,
    doctor::Check,
    prompt::Prompt,
    resource::Resource,
    start::termination,
    tool::{Tool, blocking},
};
use crate::{Environment, Setting, environment::HTTP_SETTINGS, lock::Lock};

type Doctor<S> = dyn Fn(Arc<S>) -> BoxFuture<'static, Vec<Check>> + Send + Sync;
type RunCommand = dyn Fn(&clap::ArgMatches, &Environment) -> ExitCode + Send + Sync;
type OwnCommand = (fn() -> clap::Command, Box<RunCommand>);

/// The definition of a server whose tools share a state `S`. [`main`](Self::main) runs it.
#[must_use]
pub struct Server<S> {
    name: &'static str,
    version: &'static str,
    prefix: &'static str,
    about: &'static str,
    instructions: Option<&'static str>,
    audit_folder: Option<&'static str>,
    lock_text: Option<&'static str>,
    settings: Vec<Setting>,
    workspace_setting: Option<&'static str>,
    copied_settings: Vec<(&'static str, Option<&'static str>)>,
    tools: Vec<Tool<S>>,
    resources: Vec<Resource>,
    prompts: Vec<Prompt>,
    doctor: Option<Box<Doctor<S>>>,
    commands: Vec<OwnCommand>,
}

impl<S: Send + Sync + 'static> Server<S> {
    /// A server with nothing in it. The names of its variables start with `prefix` and `_`.
    pub fn new(name: &'static str, version: &'static str, prefix: &'static str) -> Self {
        Self {
            name,
            version,
            prefix,
            about: "An MCP server",
            instructions: None,
            audit_folder: None,
            lock_text: None,
            settings: start::SETTINGS.to_vec(),
            workspace_setting: None,
            copied_settings: Vec::new(),
            tools: Vec::new(),
            resources: Vec::new(),
            prompts: Vec::new(),
            doctor: None,
            commands: Vec::new(),
        }
    }

    /// Sets the first line of `--help`.
    pub fn about(mut self, about: &'static str) -> Self {
        self.about = about;
        self
    }

    /// Tells an agent in a few lines which tool to start with.
    pub fn instructions(mut self, instructions: &'static str) -> Self {
        self.instructions = Some(instructions);
        self
    }

    /// Names the folder under the user's home that holds the audit log; by default `.<name>`.
    pub fn audit_folder(mut self, folder: &'static str) -> Self {
        self.audit_folder = Some(folder);
        self
    }

    /// Builds in the text that the binary's `lock` command printed. The server then refuses to
    /// start when its definitions differ.
    pub fn locked_to(mut self, lock_text: &'static str) -> Self {
        self.lock_text = Some(lock_text);
        self
    }

    /// Documents the variable `<prefix>_<name>`. An undocumented one cannot be read.
    pub fn setting(mut self, name: &'static str, description: &'static str) -> Self {
        self.settings.insert(
            self.settings.len() - start::SETTINGS.len(),
            Setting { name, description },
        );
        self
    }

    /// Documents the variable that names the project's folder, which `config` fills in.
    pub fn workspace_setting(mut self, name: &'static str, description: &'static str) -> Self {
        self.workspace_setting = Some(name);
        self.setting(name, description)
    }

    /// Has `config` copy a documented setting that is no secret into its entry, with `otherwise`
    /// as the value when it is unset.
    pub fn copy_to_config(mut self, name: &'static str, otherwise: Option<&'static str>) -> Self {
        self.copied_settings.push((name, otherwise));
        self
    }

    /// Adds a tool.
    pub fn tool(mut self, tool: Tool<S>) -> Self {
        self.tools.push(tool);
        self
    }

    /// Adds a resource.
    pub fn resource(mut self, resource: Resource) -> Self {
        self.resources.push(resource);
        self
    }

    /// Adds a prompt.
    pub fn prompt(mut self, prompt: Prompt) -> Self {
        self.prompts.push(prompt);
        self
    }

    /// Sets the server's own checks for the `doctor` command.
    pub fn doctor<F>(mut self, checks: impl Fn(Arc<S>) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = Vec<Check>> + Send + 'static,
    {
        self.doctor = Some(Box::new(move |state| checks(state).boxed()));
        self
    }

    /// Adds a command for people, named by `C`'s `#[command(name = "...")]`. It runs without the
    /// server's state, inside a Tokio runtime's context, and sanitizes what it prints itself.
    pub fn command<C: clap::Parser + 'static>(
        mut self,
        run: fn(C, &Environment) -> ExitCode,
    ) -> Self {
        let run = move |matches: &clap::ArgMatches, environment: &Environment| {
            run(
                C::from_arg_matches(matches).unwrap_or_else(|misuse| misuse.exit()),
                environment,
            )
        };
        self.commands.push((C::command, Box::new(run)));
        self
    }

    /// The full name and the description of each variable that the server reads.
    fn variables(&self) -> Vec<(String, &'static str)> {
        let own = self.settings.iter().map(|setting| {
            (
                format!("{}_{}", self.prefix, setting.name),
                setting.description,
            )
        });
        let http = HTTP_SETTINGS.iter().filter(|_| cfg!(feature = "http"));
        own.chain(http.map(|setting| (setting.name.to_owned(), setting.description)))
            .collect()
    }

    /// The lock of the server's present definitions.
    pub fn lock(&self) -> Lock {
        let mut lock = Lock::new(self.name);
        if let Some(instructions) = self.instructions {
            lock.add("instructions", self.name, instructions);
        }
        for tool in &self.tools {
            lock.add("tool", &tool.definition.name, &tool.definition);
        }
        for resource in &self.resources {
            lock.add("resource", &resource.definition.uri, &resource.definition);
        }
        for prompt in &self.prompts {
            lock.add(
                "prompt",
                &prompt.definition.name,
                json!({"listed": prompt.definition, "template": prompt.template}),
            );
        }
        lock
    }
}
