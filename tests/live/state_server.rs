//! The least that the `http` backend asks of a server: one state, read with GET and written with POST.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;

/// Returns its address on loopback.
pub(crate) fn start() -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}/state", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        let mut state = Vec::new();
        for stream in listener.incoming().flatten() {
            let mut reader = BufReader::new(&stream);
            let lines = reader.by_ref().lines().map_while(Result::ok);
            let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
            if head.first().is_some_and(|line| line.starts_with("POST")) {
                let length = head.iter().find_map(|line| line.strip_prefix("Content-Length: ")).unwrap();
                state = vec![0; length.parse().unwrap()];
                reader.read_exact(&mut state).unwrap();
            }
            let status = if state.is_empty() { "404 Not Found" } else { "200 OK" };
            let head = format!("HTTP/1.1 {status}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n", state.len());
            let _ = (&stream).write_all(&[head.as_bytes(), &state].concat());
        }
    });
    address
}
