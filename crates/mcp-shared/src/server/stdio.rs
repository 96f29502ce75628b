//! MCP over standard input and output.
//!
//! rmcp's own transport drops a line that it cannot parse, such as one nested too deeply, and the
//! client then waits for ever. This one answers every line.

use std::{
    io::{self, BufRead, Read, Write},
    sync::Arc,
    thread,
};

use rmcp::{
    ErrorData, RoleServer, ServiceExt,
    model::{ClientJsonRpcMessage, RequestId, ServerJsonRpcMessage},
    transport::Transport,
};
use serde::de::{Deserializer, IgnoredAny, MapAccess, Visitor};
use tokio::sync::mpsc;

use super::{MOST_REQUEST_BYTES, handler::Handler, pipeline::Pipeline};

/// Serves until the input ends.
pub(super) async fn serve<S: Send + Sync + 'static>(pipeline: Arc<Pipeline<S>>) {
    let (requests, incoming) = mpsc::channel(16);
    let (outgoing, answers) = mpsc::channel(16);
    let refusals = outgoing.downgrade();
    thread::spawn(move || read_lines(&requests, &refusals));
    let writer = tokio::task::spawn_blocking(move || write_lines(answers));
    let incoming = Arc::new(tokio::sync::Mutex::new(incoming));
    // A handshake that fails has been answered; the client may try another.
    while !outgoing.is_closed() && !is_spent(&*incoming.lock().await) {
        let transport = Stdio {
            incoming: incoming.clone(),
            outgoing: outgoing.clone(),
        };
        if let Ok(service) = Handler(pipeline.clone()).serve(transport).await {
            let _ = service.waiting().await;
            break;
        }
    }
    pipeline.stop().await;
    drop(outgoing);
    let _ = tokio::time::timeout(std::time::Duration::from_secs(5), writer).await;
}

fn is_spent<T>(incoming: &mpsc::Receiver<T>) -> bool {
    incoming.is_closed() && incoming.is_empty()
}

struct Stdio {
    incoming: Arc<tokio::sync::Mutex<mpsc::Receiver<ClientJsonRpcMessage>>>,
    outgoing: mpsc::Sender<ServerJsonRpcMessage>,
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        let outgoing = self.outgoing.clone();
        async move {
            outgoing
                .send(message)
                .await
                .map_err(|_| io::ErrorKind::BrokenPipe.into())
        }
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        let mut incoming = self.incoming.lock().await;
        tokio::select! {
            message = incoming.recv() => message,
            () = self.outgoing.closed() => None,
        }
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn read_lines(
    requests: &mpsc::Sender<ClientJsonRpcMessage>,
    refusals: &mpsc::WeakSender<ServerJsonRpcMessage>,
) {
    let mut input = io::BufReader::with_capacity(64 << 10, io::stdin().lock());
    loop {
        let mut line = Vec::new();
        let Ok(1..) = input
            .by_ref()
            .take(MOST_REQUEST_BYTES as u64 + 1)
            .read_until(b'\n', &mut line)
        else {
            return;
        };
        let parsed = if line.len() > MOST_REQUEST_BYTES {
            if !line.ends_with(b"\n") {
                let _ = input.skip_until(b'\n');
            }
            Err(ErrorData::invalid_request(
                format!("the message is longer than the limit of {MOST_REQUEST_BYTES} bytes"),
                None,
            ))
        } else if line.trim_ascii().is_empty() {
            continue;
        } else {
            parse(&line)
        };
        let delivered = match parsed {
            Ok(message) => requests.blocking_send(message).is_ok(),
            Err(error) => refusals.upgrade().is_some_and(|refusals| {
                refusals
                    .blocking_send(ServerJsonRpcMessage::error(error, find_id(&line)))
                    .is_ok()
            }),
        };
        if !delivered {
            return;
        }
    }
}

fn parse(line: &[u8]) -> Result<ClientJsonRpcMessage, ErrorData> {
    serde_json::from_slice(line).map_err(|cause| {
        // Only errors of syntax are sure not to quote the input, which may hold a key.
        if cause.is_data() {
            ErrorData::invalid_request(
                "the message is not an MCP request, notification or response",
                None,
            )
        } else {
            ErrorData::parse_error(format!("the message cannot be read as JSON: {cause}"), None)
        }
    })
}

/// The id of a message that is broken or cut short somewhere else.
fn find_id(line: &[u8]) -> Option<RequestId> {
    struct Finder<'a>(&'a mut Option<RequestId>);

    impl<'de> Visitor<'de> for Finder<'_> {
        type Value = ();

        fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
            formatter.write_str("an object")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
            while let Some(name) = fields.next_key::<String>()? {
                if name == "id" {
                    *self.0 = fields.next_value()?;
                    break;
                }
                fields.next_value::<IgnoredAny>()?;
            }
            Ok(())
        }
    }

    let mut id = None;
    let _ = serde_json::Deserializer::from_slice(line).deserialize_map(Finder(&mut id));
    id
}

fn write_lines(mut answers: mpsc::Receiver<ServerJsonRpcMessage>) -> io::Result<()> {
    while let Some(message) = answers.blocking_recv() {
        let mut line = serde_json::to_vec(&message)?;
        line.push(b'\n');
        io::stdout().write_all(&line)?;
    }
    Ok(())
}
