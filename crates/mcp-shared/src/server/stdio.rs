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
    RoleServer, ServiceExt,
    model::{ClientJsonRpcMessage, ServerJsonRpcMessage},
    transport::Transport,
};
use tokio::sync::mpsc;

use super::{
    handler::Handler,
    pipeline::Pipeline,
    request::{self, MOST_REQUEST_BYTES},
};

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
        if line.len() > MOST_REQUEST_BYTES && !line.ends_with(b"\n") {
            let _ = input.skip_until(b'\n');
        } else if line.trim_ascii().is_empty() {
            continue;
        }
        let delivered = match request::parse(&line) {
            Ok(message) => requests.blocking_send(message).is_ok(),
            Err(error) => refusals.upgrade().is_some_and(|refusals| {
                refusals
                    .blocking_send(ServerJsonRpcMessage::error(error, request::find_id(&line)))
                    .is_ok()
            }),
        };
        if !delivered {
            return;
        }
    }
}

fn write_lines(mut answers: mpsc::Receiver<ServerJsonRpcMessage>) -> io::Result<()> {
    while let Some(message) = answers.blocking_recv() {
        let mut line = serde_json::to_vec(&message)?;
        line.push(b'\n');
        io::stdout().write_all(&line)?;
    }
    Ok(())
}
