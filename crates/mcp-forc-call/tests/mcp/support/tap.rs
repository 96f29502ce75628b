//! A loopback HTTP server that records each request, and passes it on to a node or answers itself.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use fuel_vm::fuel_tx::Transaction;
use fuel_vm::fuel_types::canonical::Deserialize;
use serde_json::Value;

/// What to do with one request.
pub enum Fate {
    Pass,
    PassTo(SocketAddr),
    /// The node gets it, and its answer is lost.
    LoseAnswer,
    /// A status line with any headers, and a body.
    Answer(String, String),
}

impl Fate {
    /// An error as fuel-core reports one.
    pub fn refusal(message: &str) -> Self {
        Self::Answer(
            "200 OK".into(),
            serde_json::json!({"data": null, "errors": [{"message": message}]}).to_string(),
        )
    }
}

type Rule = Box<dyn FnMut(&str) -> Fate + Send>;

pub struct Tap {
    pub address: SocketAddr,
    seen: Arc<Mutex<Vec<String>>>,
    rule: Arc<Mutex<Rule>>,
}

impl Tap {
    pub fn before(node: SocketAddr) -> Self {
        Self::start(Some(node))
    }

    /// A web server that gives every request the same answer.
    pub fn answering(head: &str, body: &str) -> Self {
        let (tap, head, body) = (Self::start(None), head.to_owned(), body.to_owned());
        tap.rule(move |_| Fate::Answer(head.clone(), body.clone()));
        tap
    }

    fn start(node: Option<SocketAddr>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let rule: Rule = Box::new(|_| Fate::Pass);
        let tap = Self {
            address: listener.local_addr().unwrap(),
            seen: Arc::default(),
            rule: Arc::new(rule.into()),
        };
        let (seen, rule) = (tap.seen.clone(), tap.rule.clone());
        std::thread::spawn(move || {
            for mut client in listener.incoming().flatten() {
                let Ok(body) = read_body(&client) else {
                    continue;
                };
                seen.lock().unwrap().push(body.clone());
                let answer = match rule.lock().unwrap()(&body) {
                    Fate::Pass => post(node.unwrap(), &body),
                    Fate::PassTo(other) => post(other, &body),
                    Fate::LoseAnswer => {
                        post(node.unwrap(), &body);
                        continue;
                    }
                    Fate::Answer(head, body) => {
                        format!(
                            "HTTP/1.1 {head}\r\ncontent-length: {}\r\nconnection: close\r\n\r\n{body}",
                            body.len()
                        )
                    }
                };
                let _ = client.write_all(answer.as_bytes());
            }
        });
        tap
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    pub fn rule(&self, rule: impl FnMut(&str) -> Fate + Send + 'static) {
        *self.rule.lock().unwrap() = Box::new(rule);
    }

    /// The bodies of the requests since the last time.
    pub fn take(&self) -> Vec<String> {
        std::mem::take(&mut self.seen.lock().unwrap())
    }
}

pub fn is_submit(body: &str) -> bool {
    body.contains("submit(")
}

/// The transaction in a dry run or a submission.
pub fn transaction(body: &str) -> Option<Transaction> {
    let variables = &serde_json::from_str::<Value>(body).unwrap()["variables"];
    let digits = variables["tx"].as_str().or(variables["txs"][0].as_str())?;
    Some(Transaction::from_bytes(&hex::decode(&digits[2..]).unwrap()).unwrap())
}

/// Posts GraphQL to a node, and returns the whole HTTP response.
pub fn post(node: SocketAddr, body: &str) -> String {
    let mut stream = TcpStream::connect(node).unwrap();
    let head = "POST /v1/graphql HTTP/1.1\r\nhost: node\r\ncontent-type: application/json\r\nconnection: close";
    stream
        .write_all(format!("{head}\r\ncontent-length: {}\r\n\r\n{body}", body.len()).as_bytes())
        .unwrap();
    io::read_to_string(stream)
        .unwrap()
        .replacen("\r\n", "\r\nconnection: close\r\n", 1)
}

fn read_body(client: &TcpStream) -> io::Result<String> {
    let mut reader = BufReader::new(client);
    let mut length = 0;
    for line in reader.by_ref().lines() {
        let line = line?.to_lowercase();
        if let Some(value) = line.strip_prefix("content-length: ") {
            length = value.parse().unwrap();
        } else if line.is_empty() {
            break;
        }
    }
    io::read_to_string(reader.take(length))
}
