//! A workflow that a user can pick in a client.

use rmcp::model::{self, PromptArgument};
use serde_json::{Map, Value};

use crate::ToolError;

/// A message with `{name}` where each argument goes.
#[must_use]
pub struct Prompt {
    pub(super) definition: model::Prompt,
    pub(super) template: &'static str,
}

impl Prompt {
    /// A prompt with no arguments yet.
    pub fn new(name: &str, description: &str, template: &'static str) -> Self {
        Self {
            definition: model::Prompt::new(name, Some(description), None),
            template,
        }
    }

    /// Adds a required argument. Its value goes in as a JSON string, so that it reads as data.
    pub fn argument(mut self, name: &str, description: &str) -> Self {
        let argument = PromptArgument::new(name)
            .with_description(description)
            .with_required(true);
        self.definition
            .arguments
            .get_or_insert_default()
            .push(argument);
        self
    }

    pub(super) fn fill(&self, given: &Map<String, Value>) -> Result<String, ToolError> {
        let declared = |name: &str| {
            self.definition
                .arguments
                .iter()
                .flatten()
                .any(|argument| argument.name == name)
        };
        let mut pieces = self.template.split('{');
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            text += &match piece.split_once('}').filter(|(name, _)| declared(name)) {
                Some((name, rest)) => {
                    let missing = || ToolError::invalid_argument(format!("`{name}` is required"));
                    format!("{}{rest}", given.get(name).ok_or_else(missing)?)
                }
                None => format!("{{{piece}"),
            };
        }
        Ok(text)
    }
}
