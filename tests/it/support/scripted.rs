//! A loopback server that answers every request with the same bytes, for what the demo cannot be.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use rustls::{ServerConfig, ServerConnection, StreamOwned};

pub struct Scripted {
    pub port: u16,
    requests: Arc<AtomicUsize>,
}

impl Scripted {
    pub fn start(headers: &str, body: &[u8], tls: Option<Arc<ServerConfig>>) -> Self {
        let head = format!(
            "HTTP/1.1 200 OK\r\n{headers}Connection: close\r\nContent-Length: {}\r\n\r\n",
            body.len()
        );
        let response = [head.as_bytes(), body].concat();
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self { port: listener.local_addr().unwrap().port(), requests: Arc::default() };

        let requests = Arc::clone(&server.requests);
        thread::spawn(move || {
            for socket in listener.incoming().flatten() {
                match &tls {
                    Some(tls) => answer(
                        StreamOwned::new(ServerConnection::new(Arc::clone(tls)).unwrap(), socket),
                        &response,
                        &requests,
                    ),
                    None => answer(socket, &response, &requests),
                }
            }
        });
        server
    }

    /// Over TLS. Also gives its certificate, as PEM.
    pub fn with_private_certificate(headers: &str, body: &[u8]) -> (Self, String) {
        let rcgen::CertifiedKey { cert, signing_key } =
            rcgen::generate_simple_self_signed(["127.0.0.1".into()]).unwrap();
        let key = signing_key.serialize_der().try_into().unwrap();
        let provider = Arc::new(rustls::crypto::aws_lc_rs::default_provider());
        let tls = ServerConfig::builder_with_provider(provider)
            .with_safe_default_protocol_versions()
            .unwrap()
            .with_no_client_auth()
            .with_single_cert(vec![cert.der().clone()], key)
            .unwrap();
        (Self::start(headers, body, Some(Arc::new(tls))), cert.pem())
    }

    pub fn requests(&self) -> usize {
        self.requests.load(Ordering::SeqCst)
    }
}

fn answer(stream: impl Read + Write, response: &[u8], requests: &AtomicUsize) {
    let mut stream = BufReader::new(stream);
    if stream.by_ref().lines().map_while(Result::ok).any(|line| line.is_empty()) {
        requests.fetch_add(1, Ordering::SeqCst);
        // The client may hang up at any point; that is often what is being tested.
        let _ = stream.get_mut().write_all(response).and_then(|()| stream.get_mut().flush());
    }
}
