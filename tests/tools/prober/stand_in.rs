//! The only server that a provider talks to. It signs Azure in, and refuses all else, also as a proxy.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use anyhow::Result;
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use rustls::pki_types::PrivatePkcs8KeyDer;
use rustls::{ServerConfig, ServerConnection, StreamOwned};
use serde_json::{Value as Json, json};
use tempfile::NamedTempFile;

pub const UUID: &str = "00000000-0000-0000-0000-0000000000aa";
const TLS_HANDSHAKE: u8 = 0x16;

pub struct StandIn {
    server: Arc<Server>,
    certificate: NamedTempFile,
}

struct Server {
    port: u16,
    tls: Arc<ServerConfig>,
    refusals: AtomicUsize,
}

impl StandIn {
    /// Speaks HTTP and HTTPS on one port of loopback.
    pub fn start() -> Result<Self> {
        let identity = rcgen::generate_simple_self_signed(["localhost".to_owned()])?;
        let certificate = NamedTempFile::new()?;
        std::fs::write(&certificate, identity.cert.pem())?;
        let key = PrivatePkcs8KeyDer::from(identity.signing_key.serialize_der());
        #[expect(deprecated, reason = "it lacks post-quantum ciphers, which a stand-in on loopback does not need")]
        let tls = ServerConfig::builder_with_provider(Arc::new(rustls::crypto::ring::default_provider()));
        let tls = tls.with_safe_default_protocol_versions()?.with_no_client_auth();
        let tls = Arc::new(tls.with_single_cert(vec![identity.cert.der().clone()], key.into())?);
        let listener = TcpListener::bind("127.0.0.1:0")?;
        let server = Arc::new(Server { port: listener.local_addr()?.port(), tls, refusals: AtomicUsize::new(0) });
        let shared = server.clone();
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let server = shared.clone();
                thread::spawn(move || server.accept(stream));
            }
        });
        Ok(Self { server, certificate })
    }

    pub fn port(&self) -> u16 {
        self.server.port
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}", self.port())
    }

    /// How often a provider has asked for something that only its real API could give.
    pub fn refusals(&self) -> usize {
        self.server.refusals.load(Ordering::SeqCst)
    }

    /// Leads every request here, and turns off update checks and the look-up of instance metadata.
    pub fn environment(&self) -> Vec<(&'static str, String)> {
        let mut variables = ["HTTP_PROXY", "HTTPS_PROXY", "AWS_ENDPOINT_URL"].map(|name| (name, self.url())).to_vec();
        variables.extend([
            ("SSL_CERT_FILE", self.certificate.path().display().to_string()),
            ("GCE_METADATA_HOST", format!("127.0.0.1:{}", self.port())),
            ("AWS_EC2_METADATA_DISABLED", "true".to_owned()),
            ("ARM_PROVIDER_ENHANCED_VALIDATION", "false".to_owned()),
            ("CHECKPOINT_DISABLE", "1".to_owned()),
        ]);
        variables
    }
}

impl Server {
    fn accept(&self, stream: TcpStream) -> Result<()> {
        let mut first = [0];
        stream.peek(&mut first)?;
        match first[0] {
            TLS_HANDSHAKE => self.serve(StreamOwned::new(ServerConnection::new(self.tls.clone())?, stream)),
            letter if letter.is_ascii_uppercase() => self.serve(stream),
            // A database client, which gives up when the connection closes.
            _ => Ok(()),
        }
    }

    fn serve(&self, stream: impl Read + Write) -> Result<()> {
        let mut stream = BufReader::new(stream);
        let head: Vec<String> =
            (&mut stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
        let length = head.iter().find_map(|line| line.to_lowercase().strip_prefix("content-length: ")?.parse().ok());
        stream.read_exact(&mut vec![0; length.unwrap_or(0)])?;
        let target = head.first().and_then(|line| line.split(' ').nth(1)).unwrap_or_default();
        let (status, body) = self.answer(target).map_or_else(
            || {
                self.refusals.fetch_add(1, Ordering::SeqCst);
                // No client tries again after this status.
                ("400 Bad Request", "{}".to_owned())
            },
            |body| ("200 OK", body.to_string()),
        );
        let headers = format!("Content-Type: application/json\r\nContent-Length: {}\r\nConnection: close", body.len());
        stream.get_mut().write_all(format!("HTTP/1.1 {status}\r\n{headers}\r\n\r\n{body}").as_bytes())?;
        Ok(stream.get_mut().flush()?)
    }

    fn answer(&self, target: &str) -> Option<Json> {
        let url = format!("https://localhost:{}", self.port);
        if target.starts_with("/metadata/endpoints") {
            Some(json!({
                "name": "AzureCloud", "portal": url, "resourceManager": url,
                "microsoftGraphResourceId": url, "graph": url, "graphAudience": url,
                "authentication": {"loginEndpoint": url, "audiences": [url], "tenant": "common", "identityProvider": "AAD"},
                "suffixes": {
                    "keyVaultDns": "vault.localhost", "storage": "core.localhost", "mhsmDns": "hsm.localhost",
                    "sqlServerHostname": "database.localhost", "acrLoginServer": "acr.localhost",
                },
            }))
        } else if target.ends_with("/token") {
            let parts = [json!({"alg": "none"}), json!({"oid": UUID, "tid": UUID, "appid": UUID})];
            let [header, claims] = parts.map(|part| URL_SAFE_NO_PAD.encode(part.to_string()));
            Some(json!({"token_type": "Bearer", "expires_in": 86400, "access_token": format!("{header}.{claims}.x")}))
        } else {
            None
        }
    }
}
