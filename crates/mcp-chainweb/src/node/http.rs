//! Requests under a deadline and a bound, with retries for reads.

use std::time::Duration;

use mcp_shared::{
    ToolError,
    net::{NetError, Response, Url},
};
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio::{
    sync::Semaphore,
    time::{Instant, sleep, timeout_at},
};

use super::{Node, Session};
use crate::{Result, ids::ChainId};

const MOST_OPEN_REQUESTS_OF_A_CALL: usize = 10;
const PAUSES_MS: [u64; 4] = [100, 250, 500, 1000];

#[derive(Clone)]
pub struct Ask {
    url: Url,
    body: Option<String>,
    accept: &'static str,
}

impl Ask {
    pub fn post(mut self, body: &Value) -> Self {
        self.body = Some(body.to_string());
        self
    }

    pub fn query(mut self, name: &str, value: Option<impl ToString>) -> Self {
        if let Some(value) = value {
            self.url
                .query_pairs_mut()
                .append_pair(name, &value.to_string());
        }
        self
    }

    /// Without this the node sends block headers in its binary form.
    pub fn headers_as_objects(mut self) -> Self {
        self.accept = "application/json;blockheader-encoding=object";
        self
    }
}

pub struct Answer {
    url: Url,
    pub response: Response,
}

impl Answer {
    pub fn json<T: DeserializeOwned>(&self) -> Result<T> {
        if self.response.status != 200 {
            return Err(self.refusal());
        }
        serde_json::from_slice(&self.response.body).map_err(|cause| {
            let message = format!(
                "the answer from {} is not what a Chainweb node sends: {cause}",
                self.url
            );
            ToolError::new("CHAINWEB_INVALID_JSON", message)
        })
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.response.body)
            .chars()
            .take(500)
            .collect()
    }

    /// The node's clock, unless a proxy dropped the header.
    pub fn clock(&self) -> Option<i64> {
        self.response
            .header("x-server-timestamp")?
            .parse::<u32>()
            .ok()
            .map(i64::from)
    }

    fn is_passing_failure(&self) -> bool {
        matches!(self.response.status, 429 | 500..)
    }

    fn refusal(&self) -> ToolError {
        let message = format!(
            "HTTP {} from {}: {}",
            self.response.status,
            self.url,
            self.text()
        );
        let mut error = ToolError::new("CHAINWEB_HTTP_ERROR", message);
        error.retryable = self.is_passing_failure();
        error
    }

    fn retry_after(&self) -> Option<Duration> {
        let seconds: u32 = self.response.header("retry-after")?.parse().ok()?;
        Some(Duration::from_secs(seconds.into()))
    }
}

pub struct Transport<'n> {
    pub node: &'n Node,
    limit: Duration,
    deadline: Instant,
    places: Semaphore,
}

impl<'n> Transport<'n> {
    pub fn new(node: &'n Node, limit: Duration) -> Self {
        Self {
            node,
            limit,
            deadline: Instant::now() + limit,
            places: Semaphore::new(MOST_OPEN_REQUESTS_OF_A_CALL),
        }
    }

    /// A GET of `path` under the base URL. Each segment is escaped.
    pub fn ask(&self, path: &[&str]) -> Ask {
        let mut url = self.node.config.base_url.clone();
        if let Ok(mut segments) = url.path_segments_mut() {
            segments.pop_if_empty().extend(path);
        }
        Ask {
            url,
            body: None,
            accept: "application/json",
        }
    }

    pub async fn send_once(&self, ask: Ask) -> Result<Answer, NetError> {
        let http = &self.node.http;
        let request = match ask.body {
            Some(body) => http.post_json(ask.url.clone(), body),
            None => http.get(ask.url.clone()),
        };
        let exchange = async {
            let _places = (
                self.places.acquire().await,
                self.node.places.acquire().await,
            );
            request
                .header("accept", ask.accept)
                .time_limit(self.limit)
                .send()
                .await
        };
        let late = |_| NetError::TimedOut {
            origin: ask.url.origin().ascii_serialization(),
            limit: self.limit,
        };
        let response = timeout_at(self.deadline, exchange).await.map_err(late)??;
        Ok(Answer {
            url: ask.url,
            response,
        })
    }

    /// Sends a request that changes nothing, and again after a passing failure.
    pub async fn read(&self, ask: Ask) -> Result<Answer> {
        let mut pauses = PAUSES_MS.into_iter().map(Duration::from_millis);
        loop {
            let sent = self.send_once(ask.clone()).await;
            let pause = match &sent {
                Ok(answer) if answer.is_passing_failure() => pauses
                    .next()
                    .map(|pause| pause.max(answer.retry_after().unwrap_or_default())),
                Err(NetError::Broken { .. }) => pauses.next(),
                _ => None,
            };
            match pause.filter(|&pause| Instant::now() + pause < self.deadline) {
                Some(pause) => sleep(pause).await,
                None => return sent.map_err(|error| self.explain(error)),
            }
        }
    }

    pub fn explain(&self, error: NetError) -> ToolError {
        match error {
            NetError::Unreachable { .. } => {
                ToolError::from(error).hint(self.node.config.profile.connection_advice())
            }
            _ => error.into(),
        }
    }
}

impl Session<'_> {
    pub(super) fn ask_network(&self, path: &[&str]) -> Ask {
        self.transport
            .ask(&[&["chainweb", "0.0", &self.info.network_id], path].concat())
    }

    pub(super) fn ask_chain(&self, chain: ChainId, path: &[&str]) -> Result<Ask> {
        self.check_chain(chain)?;
        Ok(self.ask_network(&[&["chain", &chain.to_string()], path].concat()))
    }
}
