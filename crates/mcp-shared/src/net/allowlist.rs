//! Which origins may be asked.

use std::net::IpAddr;

use url::{Host, Url};

use super::{NetError, Reach};

/// The origins that an [`HttpClient`](super::HttpClient) may ask. It starts empty.
#[derive(Debug, Clone, Default)]
pub struct Allowlist {
    listed: Vec<(Url, Reach)>,
    any_loopback: bool,
    any_public_https: bool,
}

/// How an allowed URL is reached.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Route {
    Loopback,
    Listed,
    AnyPublic,
}

impl Allowlist {
    /// Allows the origin of `url`, at public addresses only unless it is itself loopback.
    #[must_use]
    pub fn origin(mut self, url: &Url) -> Self {
        self.listed.push((url.clone(), Reach::Public));
        self
    }

    /// Allows the origin of `url`, which the operator chose and may be on a private network.
    #[must_use]
    pub fn operator_origin(mut self, url: &Url) -> Self {
        self.listed.push((url.clone(), Reach::Private));
        self
    }

    /// Allows every port of `localhost` and of the loopback addresses.
    #[must_use]
    pub fn any_loopback(mut self) -> Self {
        self.any_loopback = true;
        self
    }

    /// Allows https to any host with public addresses.
    #[must_use]
    pub fn any_public_https(mut self) -> Self {
        self.any_public_https = true;
        self
    }

    /// Checks `url` without any traffic.
    pub fn check(&self, url: &Url) -> Result<(), NetError> {
        self.route(url).map(drop)
    }

    pub(super) fn route(&self, url: &Url) -> Result<Route, NetError> {
        let refuse = |reason| NetError::NotAllowed {
            origin: origin_of(url),
            reason,
        };
        if !matches!(url.scheme(), "http" | "https") {
            return Err(refuse("only http and https are"));
        } else if !url.username().is_empty() || url.password().is_some() {
            return Err(refuse("the URL holds a user name or password"));
        }
        let listed = self
            .listed
            .iter()
            .find(|(listed, _)| listed.origin() == url.origin());
        let (route, reach) = match listed {
            _ if is_loopback(url) && (listed.is_some() || self.any_loopback) => {
                (Route::Loopback, Reach::Loopback)
            }
            Some(&(_, reach)) => (Route::Listed, reach),
            None if self.any_public_https && url.scheme() == "https" && !is_loopback(url) => {
                (Route::AnyPublic, Reach::Public)
            }
            None => return Err(refuse("it is not on the allowlist")),
        };
        // An address in the URL itself never passes through the resolver.
        match address_of(url) {
            Some(address) if !reach.admits(address) => {
                Err(refuse("its address is in a reserved range"))
            }
            _ => Ok(route),
        }
    }

    /// What `host` may resolve to on a route.
    pub(super) fn reach(&self, route: Route, host: &str) -> Reach {
        match route {
            Route::Loopback => Reach::Loopback,
            Route::AnyPublic => Reach::Public,
            // The one unlisted name that this route resolves is the operator's proxy.
            Route::Listed => {
                let listed = self
                    .listed
                    .iter()
                    .find(|(listed, _)| listed.host_str() == Some(host));
                listed.map_or(Reach::Private, |&(_, reach)| reach)
            }
        }
    }
}

/// Whether the host of `url` is `localhost` or a loopback address.
pub fn is_loopback(url: &Url) -> bool {
    url.host_str() == Some("localhost")
        || address_of(url).is_some_and(|address| Reach::Loopback.admits(address))
}

/// Reads an origin from a setting: `http` or `https`, a host, perhaps a port, and nothing more.
pub fn parse_origin(text: &str) -> Result<Url, String> {
    let url = Url::parse(text.trim()).map_err(|cause| format!("not a URL ({cause})"))?;
    if matches!(url.scheme(), "http" | "https") && url.as_str() == origin_of(&url) + "/" {
        Ok(url)
    } else {
        Err("not an origin such as https://example.org:8443, with no path or user name".into())
    }
}

/// Messages name the origin only, since a path or query may hold an access key.
pub(super) fn origin_of(url: &Url) -> String {
    let origin = url.origin();
    if origin.is_tuple() {
        origin.ascii_serialization()
    } else {
        format!("{}:", url.scheme())
    }
}

fn address_of(url: &Url) -> Option<IpAddr> {
    match url.host()? {
        Host::Ipv4(address) => Some(address.into()),
        Host::Ipv6(address) => Some(address.into()),
        Host::Domain(_) => None,
    }
}
