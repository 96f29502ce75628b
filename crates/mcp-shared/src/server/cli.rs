//! The command line that every server shares.

use std::{io::Write, process::ExitCode};

use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand};
use serde_json::{Value, json};

use super::{
    Call, Server, client_config, doctor,
    pipeline::Pipeline,
    start::{self, Configure},
    stdio,
};
use crate::{ConfigError, Environment, sanitize};

#[derive(Parser)]
#[command(args_conflicts_with_subcommands = true)]
struct Arguments {
    /// Serve Streamable HTTP at /mcp instead. ADDR is a port, which binds loopback, or IP:PORT
    #[cfg(feature = "http")]
    #[arg(long, value_name = "ADDR", value_parser = super::http::parse_address)]
    http: Option<std::net::SocketAddr>,
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(Subcommand)]
enum Action {
    /// List the tools
    Tools {
        /// Print each whole definition, as a client gets it
        #[arg(long)]
        json: bool,
    },
    /// Call one tool and print its answer; exits 1 when that is an error
    Call {
        /// The tool's name
        tool: String,
        /// The arguments as a JSON object, or `-` to read them from standard input
        #[arg(default_value = "{}")]
        json: String,
    },
    /// Check the set-up, and say how to mend each problem
    Doctor,
    /// Print this server's entry for an MCP client, for the project in the current folder
    Config {
        /// The client to configure
        client: client_config::Client,
    },
    /// Print the lock of the tools, resources and prompts
    Lock,
}

impl<S: Send + Sync + 'static> Server<S> {
    /// Runs the server as the whole program: with no arguments it serves MCP on standard input and
    /// output. `configure` builds the tools' state from the settings, and should start no work.
    ///
    /// Call it first in `main`, before any thread starts, since it cleans the environment.
    pub fn main(self, configure: Configure<S>) -> ExitCode {
        let matches = self.command_line().get_matches();
        start::log_to_stderr();
        let name = self.name;
        self.run(&matches, configure).unwrap_or_else(|refusal| {
            let line = sanitize::text(&refusal.to_string()).replace('\n', " ");
            let _ = writeln!(std::io::stderr(), "{name}: {line}");
            ExitCode::from(ConfigError::EXIT_STATUS)
        })
    }

    fn command_line(&self) -> clap::Command {
        let describe =
            |(name, description): (String, &str)| format!("\n  {name}\n          {description}");
        let variables: String = self.variables().into_iter().map(describe).collect();
        Arguments::command()
            .name(client_config::binary_name())
            .version(self.version)
            .about(format!(
                "{}\n\nWith no arguments it serves MCP on standard input and output.",
                self.about
            ))
            .after_help(format!("Environment:{variables}"))
            .subcommands(self.commands.iter().map(|(command, _)| command()))
    }

    fn run(self, matches: &ArgMatches, configure: Configure<S>) -> Result<ExitCode, ConfigError> {
        // SAFETY: `main` is documented to run before any thread starts, and has started none.
        #[allow(unsafe_code)]
        let environment = unsafe { Environment::take(self.prefix, &self.settings) }?;
        let runtime = start::runtime()?;
        let entered = runtime.enter();
        let own = matches.subcommand().and_then(|(name, matches)| {
            Some((
                &self
                    .commands
                    .iter()
                    .find(|(command, _)| command().get_name() == name)?
                    .1,
                matches,
            ))
        });
        let status = match own {
            Some((run, matches)) => Ok(run(matches, &environment)),
            None => {
                let arguments =
                    Arguments::from_arg_matches(matches).unwrap_or_else(|misuse| misuse.exit());
                runtime.block_on(self.act(arguments, &environment, configure))
            }
        };
        drop(entered);
        // A blocking tool that was cancelled may still be running.
        runtime.shutdown_background();
        status
    }

    async fn act(
        self,
        arguments: Arguments,
        environment: &Environment,
        configure: Configure<S>,
    ) -> Result<ExitCode, ConfigError> {
        #[cfg(feature = "http")]
        if let Some(address) = arguments.http {
            let served =
                super::http::serve(self.start(environment, configure)?, address, environment).await;
            return served.map(|()| ExitCode::SUCCESS);
        }
        let (text, success) = match arguments.action {
            None => {
                stdio::serve(self.start(environment, configure)?).await;
                return Ok(ExitCode::SUCCESS);
            }
            Some(Action::Call { tool, json }) => match read_arguments(&json) {
                Ok(arguments) => {
                    call(&*self.start(environment, configure)?, &tool, arguments).await
                }
                Err(cause) => Arguments::command()
                    .error(clap::error::ErrorKind::InvalidValue, cause)
                    .exit(),
            },
            Some(Action::Tools { json }) => (self.tool_list(json), true),
            Some(Action::Doctor) => doctor::examine(self, environment, configure).await,
            Some(Action::Config { client }) => {
                (client_config::entry(&self, environment, client)?, true)
            }
            Some(Action::Lock) => (self.lock().to_text(), true),
        };
        let printed = writeln!(std::io::stdout(), "{}", text.trim_end()).is_ok();
        Ok(if success && printed {
            ExitCode::SUCCESS
        } else {
            ExitCode::FAILURE
        })
    }

    fn tool_list(&self, as_json: bool) -> String {
        let tools: Vec<_> = self.tools.iter().map(|tool| &tool.definition).collect();
        if as_json {
            return format!("{:#}", json!({"tools": tools}));
        }
        let width = tools
            .iter()
            .map(|tool| tool.name.len())
            .max()
            .unwrap_or_default();
        let lines = tools.iter().map(|tool| {
            let description = tool.description.as_deref().unwrap_or_default();
            let first_sentence = description
                .split(". ")
                .next()
                .unwrap_or_default()
                .trim_end_matches('.');
            format!("{:width$}  {first_sentence}\n", tool.name)
        });
        lines.collect()
    }
}

fn read_arguments(json: &str) -> Result<Value, String> {
    let input = std::io::Read::take(
        std::io::stdin().lock(),
        super::request::MOST_REQUEST_BYTES as u64,
    );
    let parsed = if json == "-" {
        serde_json::from_reader(input)
    } else {
        serde_json::from_str(json)
    };
    parsed.map_err(|cause| format!("the arguments cannot be read as JSON: {cause}"))
}

async fn call<S: Send + Sync + 'static>(
    pipeline: &Pipeline<S>,
    tool: &str,
    arguments: Value,
) -> (String, bool) {
    let call = Call::default();
    let (cancellation, termination) = (call.cancellation.clone(), start::termination());
    tokio::spawn(async move {
        termination.await;
        cancellation.cancel();
    });
    let reply = pipeline.call_tool(tool, arguments, call).await;
    let success = !reply.is_error();
    (reply.text, success)
}
