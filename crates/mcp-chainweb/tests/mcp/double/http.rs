//! Just enough HTTP/1.1, with the ways in which a connection fails.

use std::{
    collections::BTreeMap,
    io::{self, BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    sync::Arc,
    thread,
};

use mcp_shared::net::Url;
use serde_json::Value;

#[derive(Debug, Clone)]
pub struct Request {
    pub method: String,
    pub path: String,
    pub query: BTreeMap<String, String>,
    pub headers: BTreeMap<String, String>,
    pub body: String,
}

impl Request {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap_or_default()
    }

    pub fn number(&self, parameter: &str) -> Option<usize> {
        self.query.get(parameter).map(|text| text.parse().unwrap())
    }
}

#[derive(Clone)]
pub enum Reply {
    Http {
        status: u16,
        headers: String,
        body: Vec<u8>,
    },
    HangUp,
    Silence,
}

impl Reply {
    pub fn bytes(status: u16, body: Vec<u8>) -> Self {
        Self::Http {
            status,
            headers: String::new(),
            body,
        }
    }

    pub fn text(status: u16, text: impl Into<String>) -> Self {
        Self::bytes(status, text.into().into()).header("Content-Type", "text/plain;charset=utf-8")
    }

    pub fn json(status: u16, value: Value) -> Self {
        Self::bytes(status, value.to_string().into())
            .header("Content-Type", "application/json;charset=utf-8")
    }

    pub fn header(mut self, name: &str, value: impl std::fmt::Display) -> Self {
        if let Self::Http { headers, .. } = &mut self {
            *headers += &format!("{name}: {value}\r\n");
        }
        self
    }
}

/// Serves on a free port, and returns its origin.
pub fn serve(answer: impl Fn(&Request) -> Reply + Send + Sync + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let origin = format!("http://{}", listener.local_addr().unwrap());
    let answer = Arc::new(answer);
    thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let answer = answer.clone();
            thread::spawn(move || converse(&stream, &*answer));
        }
    });
    origin
}

fn converse(mut stream: &TcpStream, answer: &dyn Fn(&Request) -> Reply) -> io::Result<()> {
    let mut input = BufReader::new(stream);
    loop {
        match answer(&read_request(&mut input)?) {
            Reply::Http {
                status,
                headers,
                body,
            } => {
                let head = format!(
                    "HTTP/1.1 {status} \r\n{headers}Content-Length: {}\r\n\r\n",
                    body.len()
                );
                stream.write_all(&[head.as_bytes(), &body].concat())?;
            }
            Reply::HangUp => return Ok(()),
            Reply::Silence => return io::copy(&mut input, &mut io::sink()).map(drop),
        }
    }
}

fn read_request(input: &mut BufReader<&TcpStream>) -> io::Result<Request> {
    let mut head = String::new();
    while !head.ends_with("\r\n\r\n") {
        if input.read_line(&mut head)? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
    }
    let mut slots = [httparse::EMPTY_HEADER; 32];
    let mut parsed = httparse::Request::new(&mut slots);
    parsed.parse(head.as_bytes()).unwrap();
    let headers = parsed.headers.iter();
    let headers: BTreeMap<_, String> = headers
        .map(|header| {
            (
                header.name.to_lowercase(),
                str::from_utf8(header.value).unwrap().into(),
            )
        })
        .collect();
    let length = headers
        .get("content-length")
        .map_or(0, |length| length.parse().unwrap());
    let url = Url::parse(&format!("http://node{}", parsed.path.unwrap())).unwrap();
    Ok(Request {
        method: parsed.method.unwrap().into(),
        path: url.path().into(),
        query: url.query_pairs().into_owned().collect(),
        headers,
        body: io::read_to_string(input.take(length))?,
    })
}
