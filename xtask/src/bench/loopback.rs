//! A small HTTP server on a loopback port of its own.

use std::{
    io::{self, BufRead, BufReader, Read, Write},
    net::{SocketAddr, TcpListener, TcpStream},
    sync::Arc,
};

/// Serves until the process ends. `answer` gets the path and body of a request, and gives JSON.
pub fn serve(
    answer: impl Fn(&str, &[u8]) -> io::Result<Vec<u8>> + Send + Sync + 'static,
) -> io::Result<SocketAddr> {
    let (listener, answer) = (TcpListener::bind("127.0.0.1:0")?, Arc::new(answer));
    let address = listener.local_addr()?;
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let answer = answer.clone();
            std::thread::spawn(move || converse(&stream, &*answer));
        }
    });
    Ok(address)
}

fn converse(
    mut stream: &TcpStream,
    answer: &impl Fn(&str, &[u8]) -> io::Result<Vec<u8>>,
) -> io::Result<()> {
    stream.set_nodelay(true)?;
    let mut requests = BufReader::new(stream);
    loop {
        let (first_line, body) = read_message(&mut requests)?;
        let body = answer(first_line.split(' ').nth(1).unwrap_or_default(), &body)?;
        let head = format!(
            "HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: {}\r\n\r\n",
            body.len()
        );
        stream.write_all(&[head.as_bytes(), &body].concat())?;
    }
}

/// The first line and the body of a request.
fn read_message(stream: &mut impl BufRead) -> io::Result<(String, Vec<u8>)> {
    let head: Vec<String> = stream
        .by_ref()
        .lines()
        .map_while(Result::ok)
        .take_while(|line| !line.is_empty())
        .collect();
    let length = head.iter().find_map(|line| {
        line.to_lowercase()
            .strip_prefix("content-length:")?
            .trim()
            .parse()
            .ok()
    });
    let mut body = Vec::new();
    stream.take(length.unwrap_or(0)).read_to_end(&mut body)?;
    Ok((
        head.into_iter()
            .next()
            .ok_or(io::ErrorKind::UnexpectedEof)?,
        body,
    ))
}

/// Passes connections on to `target`, and tells `seen` of each POST.
pub fn relay(
    target: SocketAddr,
    seen: impl Fn() + Send + Sync + 'static,
) -> io::Result<SocketAddr> {
    let (listener, seen) = (TcpListener::bind("127.0.0.1:0")?, Arc::new(seen));
    let address = listener.local_addr()?;
    std::thread::spawn(move || -> io::Result<()> {
        for client in listener.incoming().flatten() {
            let (server, seen) = (TcpStream::connect(target)?, seen.clone());
            let (mut from_server, mut to_client) = (server.try_clone()?, client.try_clone()?);
            std::thread::spawn(move || io::copy(&mut from_server, &mut to_client));
            std::thread::spawn(move || -> io::Result<()> {
                let mut buffer = vec![0; 64 << 10];
                while let count @ 1.. = (&client).read(&mut buffer)? {
                    buffer.starts_with(b"POST ").then(&*seen);
                    (&server).write_all(&buffer[..count])?;
                }
                server.shutdown(std::net::Shutdown::Both)
            });
        }
        Ok(())
    });
    Ok(address)
}
