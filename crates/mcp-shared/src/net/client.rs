//! The client that enforces an [`Allowlist`].

use std::{
    error::Error,
    net::SocketAddr,
    sync::{Arc, OnceLock},
    time::Duration,
};

use reqwest::{
    Method,
    dns::{Addrs, Name, Resolve, Resolving},
    header::{CONTENT_TYPE, HeaderMap},
};
use url::Url;

use super::{
    Allowlist, NetError,
    allowlist::{Route, origin_of},
};

const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(30);
const CONNECT_TIME_LIMIT: Duration = Duration::from_secs(10);
const DEFAULT_MOST_BYTES: usize = 16 << 20;

/// An HTTP client that reaches only what its [`Allowlist`] allows. Clones share connections.
#[derive(Debug, Clone)]
pub struct HttpClient {
    allowlist: Arc<Allowlist>,
    /// One for each [`Route`], built at first use, since loading root certificates is slow.
    pools: Arc<[OnceLock<Result<reqwest::Client, String>>; 3]>,
}

impl HttpClient {
    /// A client for these origins.
    pub fn new(allowlist: Allowlist) -> Self {
        Self {
            allowlist: Arc::new(allowlist),
            pools: Arc::default(),
        }
    }

    /// What this client may reach.
    pub fn allowlist(&self) -> &Allowlist {
        &self.allowlist
    }

    /// Starts a GET.
    pub fn get(&self, url: Url) -> Request {
        Request {
            client: self.clone(),
            url,
            json: None,
            headers: Vec::new(),
            time_limit: DEFAULT_TIME_LIMIT,
            most_bytes: DEFAULT_MOST_BYTES,
        }
    }

    /// Starts a POST of JSON text.
    pub fn post_json(&self, url: Url, json: impl Into<Vec<u8>>) -> Request {
        Request {
            json: Some(json.into()),
            ..self.get(url)
        }
    }

    fn pool(&self, route: Route) -> &Result<reqwest::Client, String> {
        let [loopback, listed, public] = &*self.pools;
        let builder = reqwest::Client::builder;
        let (pool, builder): (_, &dyn Fn() -> _) = match route {
            Route::Loopback => (loopback, &|| builder().no_proxy().tls_certs_only([])),
            Route::Listed => (listed, &builder),
            Route::AnyPublic => (public, &|| builder().no_proxy()),
        };
        pool.get_or_init(|| {
            builder()
                .redirect(reqwest::redirect::Policy::none())
                .retry(reqwest::retry::never())
                .connect_timeout(CONNECT_TIME_LIMIT)
                .user_agent(concat!("mcp-shared/", env!("CARGO_PKG_VERSION")))
                .dns_resolver(CheckedResolver {
                    allowlist: self.allowlist.clone(),
                    route,
                })
                .build()
                .map_err(|error| root_cause(&error).to_string())
        })
    }
}

/// A request to send. By default it has 30 seconds, and its answer may be 16 MiB.
#[derive(Debug, Clone)]
#[must_use]
pub struct Request {
    client: HttpClient,
    url: Url,
    json: Option<Vec<u8>>,
    headers: Vec<(&'static str, String)>,
    time_limit: Duration,
    most_bytes: usize,
}

impl Request {
    /// Adds a header. A value that could break out of it fails the request.
    pub fn header(mut self, name: &'static str, value: impl Into<String>) -> Self {
        self.headers.push((name, value.into()));
        self
    }

    /// Limits the whole exchange, from connecting to the last byte.
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.time_limit = limit;
        self
    }

    /// Limits the body of the answer, after decompression.
    pub fn most_bytes(mut self, most_bytes: usize) -> Self {
        self.most_bytes = most_bytes;
        self
    }

    /// Sends the request once and reads the whole answer.
    pub async fn send(self) -> Result<Response, NetError> {
        let Self {
            client,
            url,
            json,
            headers,
            time_limit,
            most_bytes,
        } = self;
        let origin = origin_of(&url);
        let failed = |error| explain(&error, &origin, time_limit);
        let pool = client.pool(client.allowlist.route(&url)?).as_ref();
        let pool = pool.map_err(|cause| NetError::Unreachable {
            origin: origin.clone(),
            cause: cause.clone(),
        })?;
        let mut request = match json {
            Some(json) => pool
                .request(Method::POST, url)
                .header(CONTENT_TYPE, "application/json")
                .body(json),
            None => pool.request(Method::GET, url),
        };
        for (name, value) in headers {
            request = request.header(name, value);
        }
        let mut answer = request.timeout(time_limit).send().await.map_err(failed)?;
        let status = answer.status().as_u16();
        if answer.status().is_redirection() {
            return Err(NetError::Redirected { origin, status });
        }
        let mut body = Vec::new();
        while let Some(chunk) = answer.chunk().await.map_err(failed)? {
            if body.len() + chunk.len() > most_bytes {
                return Err(NetError::TooLarge { origin, most_bytes });
            }
            body.extend_from_slice(&chunk);
        }
        Ok(Response {
            status,
            body,
            headers: std::mem::take(answer.headers_mut()),
        })
    }
}

/// A whole answer, whatever its status.
#[derive(Debug, Clone)]
pub struct Response {
    /// The HTTP status.
    pub status: u16,
    /// The decoded body.
    pub body: Vec<u8>,
    headers: HeaderMap,
}

impl Response {
    /// The value of a header, if it is text.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }
}

/// Checks the very addresses that the connection will use, which leaves no gap for rebinding.
struct CheckedResolver {
    allowlist: Arc<Allowlist>,
    route: Route,
}

#[derive(Debug, thiserror::Error)]
#[error("no allowed address")]
struct NoAllowedAddress;

impl Resolve for CheckedResolver {
    fn resolve(&self, name: Name) -> Resolving {
        let reach = self.allowlist.reach(self.route, name.as_str());
        Box::pin(async move {
            let found = tokio::net::lookup_host((name.as_str(), 0)).await?;
            let allowed: Vec<SocketAddr> =
                found.filter(|address| reach.admits(address.ip())).collect();
            if allowed.is_empty() {
                Err(NoAllowedAddress.into())
            } else {
                Ok(Box::new(allowed.into_iter()) as Addrs)
            }
        })
    }
}

fn explain(error: &reqwest::Error, origin: &str, limit: Duration) -> NetError {
    let (origin, root) = (origin.to_owned(), root_cause(error));
    if root.is::<NoAllowedAddress>() {
        NetError::NotAllowed {
            origin,
            reason: "its name resolves to an address in a reserved range",
        }
    } else if error.is_connect() || error.is_builder() {
        NetError::Unreachable {
            origin,
            cause: root.to_string(),
        }
    } else if error.is_timeout() {
        NetError::TimedOut { origin, limit }
    } else {
        NetError::Broken {
            origin,
            cause: root.to_string(),
        }
    }
}

fn root_cause<'a>(error: &'a (dyn Error + 'static)) -> &'a (dyn Error + 'static) {
    error.source().map_or(error, root_cause)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_name_that_resolves_to_this_machine_is_refused_on_a_public_route() {
        let resolve = |route| {
            CheckedResolver {
                allowlist: Arc::default(),
                route,
            }
            .resolve("localhost".parse().unwrap())
        };
        assert!(
            resolve(Route::AnyPublic)
                .await
                .is_err_and(|error| error.is::<NoAllowedAddress>())
        );
        assert!(
            resolve(Route::Loopback)
                .await
                .unwrap()
                .all(|address| address.ip().is_loopback())
        );
    }
}
