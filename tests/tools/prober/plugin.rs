//! A provider's process, started and configured as the engine does, and again after a crash.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, bail};
use prost::Message;
use tempfile::TempDir;

use super::grpc::Channel;
use super::providers::Provider;
use super::stand_in::StandIn;
use super::wire::{ConfigReply, ConfigRequest, first_error};
use super::{member, value};

/// The public constant by which a provider knows that an engine started it.
const HANDSHAKE: (&str, &str) =
    ("TF_PLUGIN_MAGIC_COOKIE", "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2");
/// Left alone, providers trace every call, which takes longer than the call.
const LOGS: [&str; 5] = ["SDK", "SDK_PROTO", "SDK_MUX", "SDK_FRAMEWORK", "SDK_HELPER_SCHEMA"];

/// A method's names in protocols 5 and 6.
#[derive(Clone, Copy)]
pub struct Method(pub &'static str, pub &'static str);

impl Method {
    const CONFIGURE: Self = Self("Configure", "ConfigureProvider");
    pub const VALIDATE: Self = Self("ValidateResourceTypeConfig", "ValidateResourceConfig");
    pub const PLAN: Self = Self::named("PlanResourceChange");
    pub const MOVE: Self = Self::named("MoveResourceState");

    pub const fn named(name: &'static str) -> Self {
        Self(name, name)
    }
}

pub struct Plugin<'a> {
    pub provider: &'a Provider,
    pub stand_in: StandIn,
    pub crashes: usize,
    session: Option<Session>,
}

impl<'a> Plugin<'a> {
    pub fn new(provider: &'a Provider) -> Result<Self> {
        Ok(Self { provider, stand_in: StandIn::start()?, crashes: 0, session: None })
    }

    /// Nothing if the provider declined, crashed or hung. An error if the provider cannot be started.
    pub fn call<Reply: Message + Default>(&mut self, method: Method, request: &impl Message) -> Result<Option<Reply>> {
        let session = match self.session.take() {
            Some(session) => session,
            None => Session::start(self.provider, &self.stand_in)
                .with_context(|| format!("cannot start {}", self.provider.source))?,
        };
        let reply = session.call(method, request).ok();
        self.crashes += usize::from(reply.is_none());
        self.session = reply.is_some().then_some(session);
        Ok(reply.flatten())
    }
}

struct Session {
    channel: Channel,
    speaks_six: bool,
    _process: Process,
}

impl Session {
    fn start(provider: &Provider, stand_in: &StandIn) -> Result<Self> {
        let mut process = Process::spawn(provider, stand_in)?;
        let mut greeting = String::new();
        BufReader::new(process.child.stdout.as_mut().context("no pipe")?).read_line(&mut greeting)?;
        let [_, protocol @ ("5" | "6"), "unix", socket, "grpc", ..] =
            greeting.trim().split('|').collect::<Vec<_>>()[..]
        else {
            bail!("it greets with {greeting:?}");
        };
        let session =
            Self { channel: Channel::connect(Path::new(socket))?, speaks_six: protocol == "6", _process: process };
        // A provider that prints blocks until someone reads.
        session.channel.drain("plugin.GRPCStdio/StreamStdio")?;
        let config = value::from_json(&member::of(&provider.schema.provider.block), &provider.settings(stand_in));
        let request = ConfigRequest { subject: "1.15.0".to_owned(), config: value::pack(&config) };
        let reply: ConfigReply = session.call(Method::CONFIGURE, &request)?.context("it takes no settings")?;
        first_error(&reply.diagnostics).map_or(Ok(session), |error| bail!(error))
    }

    fn call<Reply: Message + Default>(
        &self,
        Method(five, six): Method,
        request: &impl Message,
    ) -> Result<Option<Reply>> {
        let (protocol, name) = if self.speaks_six { (6, six) } else { (5, five) };
        self.channel.call(&format!("tfplugin{protocol}.Provider/{name}"), request)
    }
}

struct Process {
    child: Child,
    _home: TempDir,
}

impl Process {
    /// It inherits no variable and has an empty home, so it finds no credentials and no program to ask for some.
    fn spawn(provider: &Provider, stand_in: &StandIn) -> Result<Self> {
        let home = TempDir::new()?;
        provider.furnish(home.path())?;
        let child = Command::new(provider.program.as_ref().context("it is built into the engine")?)
            .env_clear()
            .envs([HANDSHAKE, ("PLUGIN_PROTOCOL_VERSIONS", "5,6"), ("GOMAXPROCS", "1")])
            .envs(LOGS.map(|log| (format!("TF_LOG_{log}"), "off")))
            .env(format!("TF_LOG_PROVIDER_{}", provider.name().to_uppercase()), "off")
            .envs([("HOME", home.path()), ("TMPDIR", home.path())])
            .envs(stand_in.environment())
            .current_dir(home.path())
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()?;
        Ok(Self { child, _home: home })
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // It may have crashed already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
