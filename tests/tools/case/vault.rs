//! Two empty Vault servers on loopback, so that the same name can stand for two objects.

use std::fs::{self, File};
use std::net::{Ipv4Addr, TcpListener};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

/// The input variables that tell the code where the servers listen.
pub const ADDRESS_VARIABLES: [&str; 2] = ["vault_address", "second_vault_address"];

const TOKEN: &str = "test";

/// The last line of the banner, which comes once the `secret` mount exists.
const READY: &str = "Development mode should NOT be used";

const PATIENCE: Duration = Duration::from_secs(120);

pub struct Servers([Server; 2]);

impl Servers {
    pub fn start() -> Result<Self> {
        Ok(Self([Server::start()?, Server::start()?]))
    }

    pub fn environment(&self) -> Vec<(String, &str)> {
        let addresses = self.0.iter().map(|server| server.address.as_str());
        let variables = ADDRESS_VARIABLES.iter().map(|name| format!("TF_VAR_{name}")).zip(addresses);
        variables.chain([("VAULT_ADDR".into(), self.0[0].address.as_str()), ("VAULT_TOKEN".into(), TOKEN)]).collect()
    }
}

struct Server {
    process: Child,
    address: String,
    home: TempDir,
}

impl Server {
    fn start() -> Result<Self> {
        let home = tempfile::tempdir()?;
        let log = File::create(home.path().join("log"))?;
        let socket = format!("127.0.0.1:{}", free_port()?);
        let process = Command::new("vault")
            .args(["server", "-dev", "-dev-no-store-token", "-log-level=error"])
            .args([format!("-dev-root-token-id={TOKEN}"), format!("-dev-listen-address={socket}")])
            .env("HOME", home.path())
            .stdin(Stdio::null())
            .stdout(log.try_clone()?)
            .stderr(log)
            .spawn()
            .context("cannot start vault; run this through .ci/lab")?;
        let mut server = Self { process, address: format!("http://{socket}"), home };
        server.wait_until_ready()?;
        Ok(server)
    }

    fn wait_until_ready(&mut self) -> Result<()> {
        let start = Instant::now();
        loop {
            let log = fs::read_to_string(self.home.path().join("log"))?;
            if log.contains(READY) {
                return Ok(());
            }
            ensure!(self.process.try_wait()?.is_none() && start.elapsed() < PATIENCE, "vault did not start:\n{log}");
            std::thread::sleep(Duration::from_millis(100));
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // It holds everything in memory, so there is nothing to shut down gently.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// Vault also listens on the next port, for its cluster.
fn free_port() -> Result<u16> {
    loop {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        let port = listener.local_addr()?.port();
        if port.checked_add(1).is_some_and(|next| TcpListener::bind((Ipv4Addr::LOCALHOST, next)).is_ok()) {
            return Ok(port);
        }
    }
}
