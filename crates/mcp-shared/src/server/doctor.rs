//! The `doctor` command.

use super::{Server, start::Configure};
use crate::{Environment, sanitize};

/// One line of the `doctor` command's report.
#[derive(Debug, Clone)]
pub struct Check {
    subject: &'static str,
    finding: String,
    remedy: Option<String>,
}

impl Check {
    /// Something that works, with what was found.
    pub fn passed(subject: &'static str, finding: impl Into<String>) -> Self {
        Self {
            subject,
            finding: finding.into(),
            remedy: None,
        }
    }

    /// A problem, and how to mend it.
    pub fn failed(
        subject: &'static str,
        problem: impl Into<String>,
        remedy: impl Into<String>,
    ) -> Self {
        Self {
            subject,
            finding: problem.into(),
            remedy: Some(remedy.into()),
        }
    }
}

/// The report, and whether all is well.
pub(super) async fn examine<S: Send + Sync + 'static>(
    server: Server<S>,
    environment: &Environment,
    configure: Configure<S>,
) -> (String, bool) {
    let checks = match server.start(environment, configure) {
        Err(refusal) => vec![Check::failed(
            "settings",
            refusal.to_string(),
            "`--help` describes each variable.",
        )],
        Ok(pipeline) => {
            let audit = match pipeline.audit.check() {
                Ok(folder) => Check::passed("audit log", folder.display().to_string()),
                Err(cause) => {
                    let remedy = format!(
                        "Set {} to a folder that you can write.",
                        environment.name("AUDIT_DIR")
                    );
                    Check::failed("audit log", cause.to_string(), remedy)
                }
            };
            let mut checks = vec![
                Check::passed("settings", "accepted, and the definitions match the lock"),
                audit,
            ];
            if let Some(own) = &pipeline.server.doctor {
                checks.extend(own(pipeline.state.clone()).await);
            }
            checks
        }
    };
    let lines = checks.iter().map(
        |Check {
             subject,
             finding,
             remedy,
         }| match remedy {
            None => format!("ok    {subject}: {finding}\n"),
            Some(remedy) => format!("FAIL  {subject}: {finding}\n      {remedy}\n"),
        },
    );
    (
        sanitize::text(&lines.collect::<String>()).into_owned(),
        checks.iter().all(|check| check.remedy.is_none()),
    )
}
