use mcp_shared::{Call, Server, Tool, ToolError, jail::Jail};

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Arguments {
    /// A Markdown file, relative to the folder of notes.
    file: String,
}

#[derive(serde::Serialize, schemars::JsonSchema)]
struct Note {
    text: String,
}

fn read(notes: &Jail, arguments: Arguments, _: &Call) -> Result<Note, ToolError> {
    let text = notes.file(&arguments.file, &["md"])?.read_text(1 << 20)?;
    Ok(Note { text })
}

fn main() -> std::process::ExitCode {
    Server::new("notes", env!("CARGO_PKG_VERSION"), "NOTES")
        .workspace_setting("ROOT", "The folder of notes. Required.")
        .tool(Tool::blocking("notes_read", "Reads one note.", read).read_only())
        .locked_to(include_str!("../tools.lock.json"))
        .main(|environment| {
            Jail::from_setting(environment, "ROOT")?
                .ok_or_else(|| environment.missing("ROOT", "a folder of notes"))
        })
}
