//! Source that an argument names, or that another holds.

use mcp_shared::ToolError;

use crate::analysis::{context::Target, files::UNSAVED};

pub(super) enum Input {
    Path(String),
    Text(String),
}

impl Input {
    /// Whichever of two arguments, each with its name, was given.
    pub(super) fn one_of(
        (path_name, path): (&str, Option<String>),
        (text_name, text): (&str, Option<String>),
    ) -> Result<Self, ToolError> {
        match (path, text) {
            (Some(path), None) => Ok(Self::Path(path)),
            (None, Some(text)) => Ok(Self::Text(text)),
            _ => Err(ToolError::invalid_argument(format!(
                "give exactly one of `{path_name}` and `{text_name}`"
            ))),
        }
    }

    /// The path as it was given, or what stands for one.
    pub(super) fn name(&self) -> &str {
        match self {
            Self::Path(path) => path,
            Self::Text(_) => UNSAVED,
        }
    }
}

impl From<Input> for Target {
    fn from(input: Input) -> Self {
        match input {
            Input::Path(path) => Self::Paths(vec![path]),
            Input::Text(text) => Self::Text(text),
        }
    }
}
