//! MCP over standard input and output.
//!
//! rmcp's own transport drops a line that it cannot parse, such as one nested too deeply, and the
//! client then waits for ever. This one answers every line.

use std::{
    io::{self, BufRead, Read, Write},
    sync::Arc,
    thread,
    time::Duration,
};

use futures_util::FutureExt;
use rmcp::{
    RoleServer, ServiceExt,
    model::{ClientJsonRpcMessage, ServerJsonRpcMessage},
    transport::Transport,
};
use tokio::{
    sync::{Mutex, mpsc},
    time::{sleep, timeout},
};
use tokio_util::sync::CancellationToken;

use super::{
    handler::Handler,
    pipeline::Pipeline,
    request::{self, MOST_REQUEST_BYTES},
    start,
};

/// How long running calls may go on after the input ends. rmcp stops passing on answers at five
/// seconds, and a call that is cancelled must still be able to say so.
const TIME_TO_FINISH: Duration = Duration::from_secs(4);
const TIME_TO_FLUSH: Duration = Duration::from_secs(5);

/// Serves until the input ends, or the process is asked to end.
pub(super) async fn serve<S: Send + Sync + 'static>(pipeline: Arc<Pipeline<S>>) {
    let (requests, incoming) = mpsc::channel(16);
    let (outgoing, answers) = mpsc::channel(16);
    let refusals = outgoing.downgrade();
    thread::spawn(move || read_lines(&requests, &refusals));
    let writer = tokio::task::spawn_blocking(move || write_lines(answers));
    let transport = Stdio {
        incoming: Arc::new(Mutex::new(incoming)),
        outgoing,
        ended: CancellationToken::new(),
    };
    let (ended, termination) = (transport.ended.clone(), start::termination());
    let stop_in_time = async {
        tokio::select! {
            () = termination => ended.cancel(),
            () = ended.cancelled().then(|()| sleep(TIME_TO_FINISH)) => {}
        }
        pipeline.stop().await;
        std::future::pending().await
    };
    let converse = async {
        // A handshake that fails has been answered; the client may try another.
        while !ended.is_cancelled() && !transport.outgoing.is_closed() {
            if let Ok(service) = Handler(pipeline.clone()).serve(transport.clone()).await {
                let _ = service.waiting().await;
                break;
            }
        }
    };
    tokio::select! {
        () = converse => pipeline.stop().await,
        () = stop_in_time => {}
    }
    drop(transport);
    let _ = timeout(TIME_TO_FLUSH, writer).await;
}

#[derive(Clone)]
struct Stdio {
    incoming: Arc<Mutex<mpsc::Receiver<ClientJsonRpcMessage>>>,
    outgoing: mpsc::Sender<ServerJsonRpcMessage>,
    /// Set once no more requests will be taken.
    ended: CancellationToken,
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
        let message = tokio::select! {
            message = incoming.recv() => message,
            () = self.outgoing.closed() => None,
            () = self.ended.cancelled() => None,
        };
        if message.is_none() {
            self.ended.cancel();
        }
        message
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
