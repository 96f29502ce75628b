//! A child process that tries what its arguments say, and prints how that went.
#![allow(clippy::disallowed_methods, clippy::print_stdout)]

use std::{
    fs,
    io::{self, Write},
    net::{TcpStream, UdpSocket},
    os::unix::{net::UnixStream, process::CommandExt},
    process::Command,
};

fn attempt(action: &str, target: &str) -> io::Result<String> {
    let done = String::new();
    match action {
        "read" => fs::read_to_string(target),
        "list" => fs::read_dir(target).map(|_| done),
        "write" => fs::write(target, "written").map(|()| done),
        "remove" => fs::remove_file(target).map(|()| done),
        "tcp" => TcpStream::connect(target).map(|_| done),
        "udp" => UdpSocket::bind(target).map(|_| done),
        "unix" => UnixStream::connect(target).map(|_| done),
        "run" => Command::new(target).spawn()?.wait().map(|_| done),
        "leave-group" => Command::new(target)
            .process_group(0)
            .spawn()?
            .wait()
            .map(|_| done),
        "stdin" => io::read_to_string(io::stdin()),
        "variables" => Ok(format!("{:?}", std::env::vars().collect::<Vec<_>>())),
        "flood" => {
            let line = "é".repeat(500) + "\n";
            (0..target.parse().unwrap_or(0))
                .try_for_each(|_| io::stdout().write_all(line.as_bytes()))?;
            Ok("the end".into())
        }
        _ => Ok(target.into()),
    }
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    if let [action, target] = arguments.as_slice() {
        match attempt(action, target) {
            Ok(text) => print!("ok {text}"),
            Err(cause) => print!("refused {:?}", cause.kind()),
        }
    }
}
