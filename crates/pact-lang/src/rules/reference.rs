//! The rule reference, as Markdown.

use std::fmt::{self, Display, Formatter};

use super::{Category, Rule, rules};

/// What stands before the definitions of an example that is not a whole file.
const EXAMPLE_MODULE: &str = r#"(module example "admin"
  (defschema account balance:decimal guard:guard)
  (deftable accounts:{account})
  (defcap ADMIN () (enforce-keyset "admin"))
  (defcap OWNER (id:string) (enforce-guard (at "guard" (read accounts id))))"#;

const INTRODUCTION: &str = "\
# Scanner rules

<!-- Generated from crates/pact-lang/src/rules by `cargo xtask docs`. -->

A finding's `kind` is the id of its rule. A scan passes when no finding is critical. Rules follow
calls through the file and through the modules that other files of the workspace define, and say
nothing that depends on a module that is out of sight. They ignore comments, strings and `@model`.
[Scanner accuracy](scanner-accuracy.md) says how often they are right.

## Silencing a finding

Name the rule in a comment at the end of the finding's line, or alone on the line above. A reason
may follow. The result counts what was silenced. Errors of syntax cannot be silenced.

```pact
; pact-scan: allow UNGUARDED_WRITE anyone may sign the guest book
(write guests name {\"note\": note})
```
";

const FAMILIES: [(Category, &str); 6] = [
    (Category::Trap, "The five traps"),
    (Category::Migration, "From Pact 4 to Pact 5"),
    (Category::Load, "Does not load"),
    (Category::Runtime, "Fails when it runs"),
    (Category::Silent, "Silently wrong"),
    (Category::Security, "Security"),
];

/// The page `docs/rules.md`.
pub fn rule_reference() -> String {
    fmt::from_fn(write_reference).to_string()
}

fn write_reference(f: &mut Formatter) -> fmt::Result {
    writeln!(
        f,
        "{INTRODUCTION}\n## Index\n\n| Rule | Severity | Finds |\n|---|---|---|"
    )?;
    for Rule {
        id,
        severity,
        title,
        ..
    } in rules()
    {
        writeln!(
            f,
            "| [{id}](#{}) | {severity} | {title} |",
            id.to_lowercase()
        )?;
    }
    writeln!(
        f,
        "\nAn example without a `module` of its own stands in this one:\n"
    )?;
    writeln!(f, "```pact\n{EXAMPLE_MODULE}\n  ; the example\n)\n```")?;
    for (category, heading) in FAMILIES {
        writeln!(f, "\n## {heading}")?;
        for rule in rules().filter(|rule| rule.category == category) {
            write!(f, "\n{rule}")?;
        }
    }
    Ok(())
}

/// Its section of the reference.
impl Display for Rule {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let Self {
            id,
            title,
            severity,
            description,
            fix,
            bad,
            good,
            ..
        } = self;
        write!(f, "### {id}\n\n**{title}.** Severity: {severity}.")?;
        self.severity_note
            .map_or(Ok(()), |note| write!(f, " {note}"))?;
        writeln!(
            f,
            "\n\n{description}\n\n```pact\n{bad}\n```\n\n{fix}\n\n```pact\n{good}\n```"
        )
    }
}

impl Rule {
    /// The bad and the good example, each as a whole file.
    pub fn example_files(&self) -> [String; 2] {
        [self.bad, self.good].map(|example| match example.contains("(module ") {
            true => format!("{example}\n"),
            false => format!("{EXAMPLE_MODULE}\n{example}\n)\n"),
        })
    }
}
