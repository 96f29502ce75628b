//! MCP over Streamable HTTP, at `/mcp`. It keeps no state between requests.
//!
//! There is no TLS: beyond loopback, put it behind a proxy that has it.

use std::{
    convert::Infallible,
    io::Write,
    net::{Ipv4Addr, SocketAddr},
    sync::{Arc, Mutex, PoisonError},
    time::{Duration, Instant},
};

use http_body_util::{BodyExt, Full, LengthLimitError, Limited, combinators::BoxBody};
use hyper::{
    Request, Response, StatusCode,
    body::{Body, Bytes, Incoming},
    header::{self, HeaderValue},
    server::conn::http1,
    service::service_fn,
};
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    server::graceful::GracefulShutdown,
};
use rmcp::{
    ErrorData,
    model::{RequestId, ServerJsonRpcMessage},
    transport::streamable_http_server::{
        StreamableHttpServerConfig, StreamableHttpService, session::never::NeverSessionManager,
    },
};
use sha2::{Digest, Sha256};
use tokio::{net::TcpListener, sync::Semaphore, time::timeout};

use super::{
    handler::Handler,
    pipeline::Pipeline,
    request::{self, MOST_REQUEST_BYTES},
    start,
};
use crate::{ConfigError, Environment};

const MOST_CONNECTIONS: usize = 512;
const DEFAULT_REQUESTS_A_SECOND: u32 = 1000;
const TIME_TO_SEND_A_BODY: Duration = Duration::from_secs(30);
/// How long running calls may go on once the server is asked to end.
const TIME_TO_FINISH: Duration = Duration::from_secs(5);
const LOOPBACK_HOSTS: [&str; 3] = ["localhost", "127.0.0.1", "[::1]"];

type Answer = Response<BoxBody<Bytes, Infallible>>;

pub(super) fn parse_address(text: &str) -> Result<SocketAddr, &'static str> {
    let port = text
        .strip_prefix("localhost")
        .unwrap_or(text)
        .trim_start_matches(':')
        .parse::<u16>();
    port.map(|port| (Ipv4Addr::LOCALHOST, port).into())
        .or_else(|_| text.parse())
        .map_err(|_| "give a port such as 8080, or IP:PORT")
}

/// Serves until the process is asked to end.
pub(super) async fn serve<S: Send + Sync + 'static>(
    pipeline: Arc<Pipeline<S>>,
    address: SocketAddr,
    environment: &Environment,
) -> Result<(), ConfigError> {
    let gate = Arc::new(Gate::new(pipeline.clone(), address, environment)?);
    let unbound = |cause| {
        ConfigError::invalid(format!(
            "cannot listen on {address}: {cause}; give --http another address"
        ))
    };
    let listener = TcpListener::bind(address).await.map_err(unbound)?;
    let mut termination = std::pin::pin!(start::termination());
    let _ = writeln!(
        std::io::stderr(),
        "listening on http://{}/mcp",
        listener.local_addr().map_err(unbound)?
    );
    let (connections, places) = (
        GracefulShutdown::new(),
        Arc::new(Semaphore::new(MOST_CONNECTIONS)),
    );
    loop {
        let next = async {
            (
                places.clone().acquire_owned().await,
                listener.accept().await,
            )
        };
        let (place, accepted) = tokio::select! {
            next = next => next,
            () = &mut termination => break,
        };
        let Ok((stream, _)) = accepted else {
            // Probably out of descriptors, which only time mends.
            tokio::time::sleep(Duration::from_millis(100)).await;
            continue;
        };
        let _ = stream.set_nodelay(true);
        let gate = gate.clone();
        let service = service_fn(move |request| gate.clone().answer(request));
        let connection = http1::Builder::new()
            .timer(TokioTimer::new())
            .serve_connection(TokioIo::new(stream), service);
        let connection = connections.watch(connection);
        tokio::spawn(async move { (connection.await, drop(place)) });
    }
    drop(listener);
    let mut closed = std::pin::pin!(connections.shutdown());
    if timeout(TIME_TO_FINISH, &mut closed).await.is_err() {
        pipeline.stop().await;
        let _ = timeout(Duration::from_secs(1), closed).await;
    }
    pipeline.stop().await;
    Ok(())
}

/// Checks the token, rate and size. rmcp then checks `Host` and `Origin`.
struct Gate<S> {
    /// Comparing hashes keeps the time of a comparison from telling anything about the token.
    token_hash: [u8; 32],
    requests_a_second: u32,
    /// When the present second began, and the requests in it.
    window: Mutex<(Instant, u32)>,
    service: StreamableHttpService<Handler<S>, NeverSessionManager>,
}

impl<S: Send + Sync + 'static> Gate<S> {
    fn new(
        pipeline: Arc<Pipeline<S>>,
        address: SocketAddr,
        environment: &Environment,
    ) -> Result<Self, ConfigError> {
        let token = environment.system("MCP_HTTP_TOKEN").map(str::trim).filter(|token| !token.is_empty()).ok_or_else(|| {
            let message = "MCP_HTTP_TOKEN is not set; set it to a long random secret, such as from `openssl rand -hex 32`";
            ConfigError::new("CONFIG_MISSING", message)
        })?;
        let requests_a_second = match environment.system("MCP_HTTP_RATE").map(str::parse) {
            None => DEFAULT_REQUESTS_A_SECOND,
            Some(Ok(rate @ 1..)) => rate,
            Some(_) => {
                return Err(ConfigError::invalid(
                    "set MCP_HTTP_RATE to a whole number of requests a second",
                ));
            }
        };
        let bound = Some(address.ip())
            .filter(|ip| !ip.is_unspecified())
            .map(|ip| ip.to_string());
        let listed = environment
            .system("MCP_HTTP_ALLOWED_HOSTS")
            .into_iter()
            .flat_map(|hosts| hosts.split(','));
        let config = StreamableHttpServerConfig::default()
            .with_legacy_session_mode(false)
            .with_json_response(true)
            // The gate has checked the size, and writing a message again can lengthen it.
            .with_max_request_body_bytes(2 * MOST_REQUEST_BYTES)
            .with_allowed_hosts(
                LOOPBACK_HOSTS
                    .into_iter()
                    .chain(bound.as_deref())
                    .chain(listed.map(str::trim)),
            )
            .with_allowed_origins(LOOPBACK_HOSTS.map(|host| format!("http://{host}:*")));
        Ok(Self {
            token_hash: Sha256::digest(token).into(),
            requests_a_second,
            window: Mutex::new((Instant::now(), 0)),
            service: StreamableHttpService::new(
                move || Ok(Handler(pipeline.clone())),
                Arc::default(),
                config,
            ),
        })
    }

    async fn answer(self: Arc<Self>, request: Request<Incoming>) -> Result<Answer, Infallible> {
        Ok(match self.admit(request).await {
            Ok(request) => self.service.handle(request).await,
            Err(refusal) => refusal,
        })
    }

    async fn admit(&self, request: Request<Incoming>) -> Result<Request<Full<Bytes>>, Answer> {
        let (mut head, body) = request.into_parts();
        if head.uri.path() != "/mcp" {
            return Err(refuse(StatusCode::NOT_FOUND, "MCP is served at /mcp"));
        } else if !head
            .headers
            .remove(header::AUTHORIZATION)
            .is_some_and(|value| self.is_token(&value))
        {
            let mut refusal = refuse(
                StatusCode::UNAUTHORIZED,
                "send the header `Authorization: Bearer <MCP_HTTP_TOKEN>`",
            );
            refusal
                .headers_mut()
                .insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
            return Err(refusal);
        } else if !self.is_within_rate() {
            // Counted after the token, so that strangers cannot use up the client's share.
            let mut refusal = refuse(
                StatusCode::TOO_MANY_REQUESTS,
                "more requests in a second than MCP_HTTP_RATE allows",
            );
            refusal
                .headers_mut()
                .insert(header::RETRY_AFTER, HeaderValue::from_static("1"));
            return Err(refusal);
        }
        let bytes = read_body(body).await?;
        if bytes.is_empty() {
            return Ok(Request::from_parts(head, Full::default()));
        }
        let message = request::parse(&bytes)
            .map_err(|error| refusal(StatusCode::BAD_REQUEST, error, request::find_id(&bytes)))?;
        head.headers.remove(header::CONTENT_LENGTH);
        Ok(Request::from_parts(
            head,
            serde_json::to_vec(&message).unwrap_or_default().into(),
        ))
    }

    fn is_token(&self, authorization: &HeaderValue) -> bool {
        let given = authorization
            .to_str()
            .ok()
            .and_then(|value| value.split_once(' '));
        given.is_some_and(|(scheme, token)| {
            scheme.eq_ignore_ascii_case("bearer")
                && <[u8; 32]>::from(Sha256::digest(token.trim())) == self.token_hash
        })
    }

    fn is_within_rate(&self) -> bool {
        let mut window = self.window.lock().unwrap_or_else(PoisonError::into_inner);
        if window.0.elapsed() >= Duration::from_secs(1) {
            *window = (Instant::now(), 0);
        }
        window.1 = window.1.saturating_add(1);
        window.1 <= self.requests_a_second
    }
}

async fn read_body(body: Incoming) -> Result<Bytes, Answer> {
    let too_large = || {
        refuse(
            StatusCode::PAYLOAD_TOO_LARGE,
            &format!("the body is longer than the limit of {MOST_REQUEST_BYTES} bytes"),
        )
    };
    if body.size_hint().lower() > MOST_REQUEST_BYTES as u64 {
        return Err(too_large());
    }
    match timeout(
        TIME_TO_SEND_A_BODY,
        Limited::new(body, MOST_REQUEST_BYTES).collect(),
    )
    .await
    {
        Ok(Ok(whole)) => Ok(whole.to_bytes()),
        Ok(Err(cause)) if cause.is::<LengthLimitError>() => Err(too_large()),
        _ => Err(refuse(
            StatusCode::REQUEST_TIMEOUT,
            "the body did not arrive whole and in time",
        )),
    }
}

fn refuse(status: StatusCode, message: &str) -> Answer {
    refusal(
        status,
        ErrorData::invalid_request(message.to_owned(), None),
        None,
    )
}

fn refusal(status: StatusCode, error: ErrorData, id: Option<RequestId>) -> Answer {
    let body = serde_json::to_vec(&ServerJsonRpcMessage::error(error, id)).unwrap_or_default();
    let mut answer = Response::new(Full::from(body).boxed());
    *answer.status_mut() = status;
    answer.headers_mut().insert(
        header::CONTENT_TYPE,
        HeaderValue::from_static("application/json"),
    );
    answer
}
