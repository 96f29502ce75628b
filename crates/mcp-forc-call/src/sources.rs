//! Where ABIs and bytecode come from: the call itself, the workspace, or a URL.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use mcp_shared::jail::{Jail, JailedFile};
use mcp_shared::net::{Allowlist, HttpClient, Url};
use mcp_shared::{ToolError, blocking};
use serde_json::Value;

use crate::abi::{Abi, AbiError};

/// The most that an ABI, a contract's bytecode or its storage slots may take.
pub const MAX_FILE_BYTES: u64 = 8 << 20;
/// A fetched ABI is kept this long, so that a run of calls fetches it once.
const KEEP_FETCHED: Duration = Duration::from_secs(300);
const MAX_FETCHED: usize = 16;

/// The workspace, and the origins that ABIs may be fetched from.
pub struct Sources {
    workspace: Option<Jail>,
    http: HttpClient,
    fetched: Mutex<HashMap<Url, (Instant, Arc<Abi>)>>,
}

impl Sources {
    pub fn new(workspace: Option<Jail>, origins: &[Url]) -> Self {
        let allowlist = origins.iter().fold(
            Allowlist::default().any_public_https(),
            Allowlist::operator_origin,
        );
        Self {
            workspace,
            http: HttpClient::new(allowlist),
            fetched: Mutex::default(),
        }
    }

    pub fn workspace(&self) -> Option<&Jail> {
        self.workspace.as_ref()
    }

    /// A file of the workspace.
    pub fn file(&self, path: &str, extension: &str) -> Result<JailedFile, ToolError> {
        let no_workspace = || {
            ToolError::new("WORKSPACE_NOT_SET", "no file can be read, because FORC_CALL_WORKSPACE_ROOT is not set")
                .hint("The operator can set it to the project's folder. An ABI also works inline or as a URL.")
        };
        self.workspace()
            .ok_or_else(no_workspace)?
            .file(path, &[extension])
    }

    /// The ABI that `source` holds or names.
    pub async fn abi(&self, source: Value) -> Result<Arc<Abi>, ToolError> {
        let text = match source {
            Value::String(text) => text,
            object @ Value::Object(_) => object.to_string(),
            _ => {
                return Err(ToolError::invalid_argument(
                    "an ABI must be JSON, the path of a file, or a URL",
                ));
            }
        };
        if without_mark(&text).trim_start().starts_with(['{', '[']) {
            blocking(move || parse(&text)).await
        } else if text.contains("://") {
            self.fetch(text.trim()).await
        } else {
            let file = self.file(&text, "json")?;
            blocking(move || parse(&file.read_text(MAX_FILE_BYTES)?)).await
        }
    }

    pub async fn optional_abi(&self, source: Option<Value>) -> Result<Option<Arc<Abi>>, ToolError> {
        match source {
            Some(source) => self.abi(source).await.map(Some),
            None => Ok(None),
        }
    }

    async fn fetch(&self, url: &str) -> Result<Arc<Abi>, ToolError> {
        let url = Url::parse(url).map_err(|cause| {
            ToolError::invalid_argument(format!("the ABI's URL is malformed: {cause}"))
        })?;
        self.http.allowlist().check(&url).map_err(|refusal| {
            ToolError::from(refusal).hint("An ABI's URL must be https to a public address, or at an origin in FORC_CALL_ALLOWED_ORIGINS.")
        })?;
        if let Some((_, abi)) = self.fetched().get(&url) {
            return Ok(abi.clone());
        }
        let response = self
            .http
            .get(url.clone())
            .most_bytes(MAX_FILE_BYTES as usize)
            .send()
            .await?;
        if response.status != 200 {
            return Err(ToolError::new(
                "ABI_FETCH_FAILED",
                format!("the ABI's URL answered with HTTP {}", response.status),
            ));
        }
        let abi = blocking(move || parse(&String::from_utf8_lossy(&response.body))).await?;
        let mut fetched = self.fetched();
        if fetched.len() >= MAX_FETCHED {
            fetched.clear();
        }
        fetched.insert(url, (Instant::now(), abi.clone()));
        Ok(abi)
    }

    fn fetched(&self) -> MutexGuard<'_, HashMap<Url, (Instant, Arc<Abi>)>> {
        let mut fetched = self.fetched.lock().unwrap_or_else(PoisonError::into_inner);
        fetched.retain(|_, (since, _)| since.elapsed() < KEEP_FETCHED);
        fetched
    }
}

/// `text` without the byte-order mark that some editors save.
pub fn without_mark(text: &str) -> &str {
    text.trim_start_matches('\u{feff}')
}

fn parse(json: &str) -> Result<Arc<Abi>, ToolError> {
    Ok(Arc::new(Abi::from_json(without_mark(json))?))
}

impl From<AbiError> for ToolError {
    fn from(error: AbiError) -> Self {
        let code = match error {
            AbiError::NoFunction { .. } => "FUNCTION_NOT_FOUND",
            AbiError::Unsupported(_) => "ABI_UNSUPPORTED",
            _ => "ABI_INVALID",
        };
        Self::new(code, format!("{:.4000}", error.to_string()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_abi_url_is_public_https_or_listed() {
        let sources = Sources::new(None, &[Url::parse("http://127.0.0.1:8080").unwrap()]);
        let allowed = |url| {
            sources
                .http
                .allowlist()
                .check(&Url::parse(url).unwrap())
                .is_ok()
        };
        assert!(
            allowed("https://example.org/abi.json") && allowed("http://127.0.0.1:8080/abi.json")
        );
        for url in [
            "http://example.org/a.json",
            "https://10.0.0.1/a.json",
            "https://localhost/a.json",
            "ipfs://bafy",
            "file:///a.json",
        ] {
            assert!(!allowed(url), "{url}");
        }
    }
}
