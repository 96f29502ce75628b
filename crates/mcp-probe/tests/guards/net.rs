//! The network guard. Address rules are checked as functions; traffic goes only to the test's own
//! listeners.

use std::{
    io::{Read, Write},
    net::TcpListener,
    time::Duration,
};

use mcp_shared::net::{Allowlist, HttpClient, NetError, Reach, Url, parse_origin};

fn url(text: &str) -> Url {
    text.parse().unwrap()
}

fn listener() -> (TcpListener, Url) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = url(&format!("http://{}/", listener.local_addr().unwrap()));
    (listener, address)
}

/// Answers one request with these bytes, and keeps the connection open until the client leaves.
fn serve(head: &str, body: &[u8]) -> (HttpClient, Url) {
    let (listener, address) = listener();
    let answer = [head.as_bytes(), body].concat();
    std::thread::spawn(move || {
        let (mut stream, _) = listener.accept()?;
        let _ = stream.read(&mut [0; 4096])?;
        stream.write_all(&answer)?;
        stream.read_to_end(&mut Vec::new())
    });
    (
        HttpClient::new(Allowlist::default().origin(&address)),
        address,
    )
}

#[track_caller]
fn assert_untouched(listener: &TcpListener) {
    listener.set_nonblocking(true).unwrap();
    assert!(listener.accept().is_err());
}

#[tokio::test]
async fn a_listed_origin_answers_and_an_unlisted_one_is_sent_nothing() {
    let (client, address) = serve(
        "HTTP/1.1 400 Bad\r\nX-Time: 7\r\nContent-Length: 2\r\n\r\n",
        b"no",
    );
    let response = client.post_json(address, "{}").send().await.unwrap();
    assert_eq!(
        (
            response.status,
            response.header("x-time"),
            &response.body[..]
        ),
        (400, Some("7"), &b"no"[..])
    );
    let (unlisted, address) = listener();
    assert!(
        !client
            .get(address)
            .send()
            .await
            .unwrap_err()
            .may_have_arrived()
    );
    assert_untouched(&unlisted);
}

#[tokio::test]
async fn a_redirect_sends_its_target_nothing() {
    let (unlisted, target) = listener();
    let (client, address) = serve(
        &format!("HTTP/1.1 307 Moved\r\nLocation: {target}\r\nContent-Length: 0\r\n\r\n"),
        b"",
    );
    let refusal = client.post_json(address, "{}").send().await.unwrap_err();
    assert!(matches!(refusal, NetError::Redirected { status: 307, .. }));
    assert_untouched(&unlisted);
}

#[tokio::test]
async fn silence_before_or_during_the_answer_times_out() {
    for head in ["", "HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nhalf"] {
        let (client, address) = serve(head, b"");
        let failure = client
            .get(address)
            .time_limit(Duration::from_millis(300))
            .send()
            .await
            .unwrap_err();
        assert!(
            matches!(failure, NetError::TimedOut { .. }) && failure.may_have_arrived(),
            "{failure}"
        );
    }
}

#[tokio::test]
async fn the_limit_is_on_the_decoded_body() {
    let mut bomb = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    bomb.write_all(&vec![b' '; 1 << 20]).unwrap();
    let bomb = bomb.finish().unwrap();
    let (client, address) = serve(
        &format!(
            "HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\nContent-Length: {}\r\n\r\n",
            bomb.len()
        ),
        &bomb,
    );
    assert!(matches!(
        client.get(address).most_bytes(100_000).send().await,
        Err(NetError::TooLarge { .. })
    ));
}

#[tokio::test]
async fn a_header_value_stays_text() {
    let (listener, address) = listener();
    let client = HttpClient::new(Allowlist::default().any_loopback());
    assert!(
        !client
            .get(address)
            .header("accept", "a\r\nX-Other: b")
            .send()
            .await
            .unwrap_err()
            .may_have_arrived()
    );
    assert_untouched(&listener);
}

#[test]
fn origins_match_exactly() {
    let allowlist = Allowlist::default()
        .origin(&url("http://localhost:8081"))
        .origin(&url("https://node.example"));
    for allowed in ["http://localhost:8081/a?b", "https://NODE.example:443/"] {
        assert_eq!(allowlist.check(&url(allowed)), Ok(()));
    }
    for refused in [
        "http://localhost:8082",
        "https://localhost:8081",
        "http://node.example",
        "https://node.example.evil.example",
        "https://node.example@evil.example",
        "https://user:pw@node.example",
        "file:///etc/hosts",
    ] {
        let refusal = allowlist.check(&url(refused)).unwrap_err().to_string();
        assert!(
            refusal.contains("is not allowed") && !refusal.contains("pw"),
            "{refusal}"
        );
    }
}

#[test]
fn any_public_https_refuses_nearby_addresses_in_any_spelling() {
    let allowlist = Allowlist::default().any_public_https();
    assert_eq!(allowlist.check(&url("https://abi.example/a.json")), Ok(()));
    for refused in [
        "http://abi.example",
        "https://localhost",
        "https://2130706433",
        "https://0x7f.1",
        "https://10.0.0.1",
        "https://[::ffff:10.0.0.1]",
        "https://169.254.169.254",
        "https://0.0.0.0",
    ] {
        assert!(allowlist.check(&url(refused)).is_err(), "{refused}");
    }
}

#[test]
fn resolved_addresses_are_judged_by_their_range() {
    let admitted_by = |address: &str| {
        [Reach::Loopback, Reach::Public, Reach::Private]
            .map(|reach| reach.admits(address.parse().unwrap()))
    };
    for (addresses, expected) in [
        (
            "127.0.0.1 127.9.9.9 ::1 ::ffff:127.0.0.1",
            [true, false, true],
        ),
        (
            "1.1.1.1 100.128.0.1 2606:4700::1 64:ff9b::101:101",
            [false, true, true],
        ),
        (
            "10.0.0.1 172.16.0.1 192.168.0.1 100.64.0.1 198.18.0.1 0.0.0.0 224.0.0.1 255.255.255.255",
            [false, false, true],
        ),
        (
            "fd00::1 :: 2001:db8::1 2001::1 2002:a00:1:: 64:ff9b::a00:1 ff02::1",
            [false, false, true],
        ),
        (
            "169.254.169.254 fe80::1 ::ffff:169.254.169.254",
            [false, false, false],
        ),
    ] {
        for address in addresses.split(' ') {
            assert_eq!(admitted_by(address), expected, "{address}");
        }
    }
}

#[test]
fn a_setting_holds_an_origin_and_no_more() {
    assert_eq!(
        parse_origin(" https://node.example:8443/ "),
        Ok(url("https://node.example:8443"))
    );
    for refused in [
        "node.example",
        "https://node.example/v1",
        "https://me@node.example",
        "ftp://node.example",
    ] {
        assert!(parse_origin(refused).is_err(), "{refused}");
    }
}
