//! A temporary folder in which the engine runs on a local state.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use super::expected::Engine;
use super::files;
use super::vault::Servers;

/// What outlives a change of code. Cases write their local files under `out`.
const KEPT: [&str; 4] = [".terraform", ".terraform.lock.hcl", "terraform.tfstate", "out"];

/// A command starts each provider several times, and most of its time goes into certificates for their private
/// sockets and into Go's garbage collector.
const CHEAP_STARTS: [(&str, &str); 3] = [("TF_DISABLE_PLUGIN_TLS", "1"), ("GOGC", "400"), ("GOMAXPROCS", "1")];

pub struct Workspace<'a> {
    folder: TempDir,
    /// Providers abandon their sockets in `TMPDIR`.
    temporary: TempDir,
    engine: Engine,
    servers: Option<&'a Servers>,
}

impl<'a> Workspace<'a> {
    pub fn new(engine: Engine, servers: Option<&'a Servers>) -> Result<Self> {
        // Outside the lab, a case would be applied with the user's own credentials.
        ensure!(std::env::var_os("TFMOVED_LAB").is_some(), "run this through .ci/lab");
        Ok(Self { folder: tempfile::tempdir()?, temporary: tempfile::tempdir()?, engine, servers })
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// Puts this code in place of the last, and initialises it.
    pub fn load(&self, code: &Path) -> Result<()> {
        for entry in fs::read_dir(self.folder())? {
            let path = entry?.path();
            if !KEPT.iter().any(|name| path.ends_with(name)) {
                if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }?;
            }
        }
        files::write_tree(self.folder(), &files::read_tree(code)?)?;
        self.run(&["init", "-no-color"]).map(drop)
    }

    /// Runs the engine, which must succeed, and returns its stdout.
    pub fn run(&self, arguments: &[&str]) -> Result<String> {
        let program = match self.engine {
            Engine::Terraform => "terraform",
            Engine::Tofu => "tofu",
        };
        self.execute(program, arguments)
    }

    pub fn run_script(&self, script: &Path) -> Result<()> {
        self.execute("bash", &[&script.to_string_lossy()]).map(drop)
    }

    /// Plans, and returns the plan's JSON.
    pub fn plan(&self, options: &[String]) -> Result<String> {
        let mut arguments = vec!["plan", "-no-color", "-out=saved"];
        arguments.extend(options.iter().map(String::as_str));
        self.run(&arguments)?;
        self.run(&["show", "-json", "saved"])
    }

    /// Plans, and returns the plan as the engine prints it, with the log of the refresh.
    pub fn printed_plan(&self, options: &[String]) -> Result<String> {
        let arguments = ["plan", "-no-color"].into_iter().chain(options.iter().map(String::as_str));
        self.run(&arguments.collect::<Vec<&str>>())
    }

    fn execute(&self, program: &str, arguments: &[&str]) -> Result<String> {
        let output = Command::new(program)
            .args(arguments)
            .current_dir(self.folder())
            .env("TMPDIR", self.temporary.path())
            .envs(CHEAP_STARTS)
            .envs(self.servers.into_iter().flat_map(Servers::environment))
            .stdin(Stdio::null())
            .output()
            .with_context(|| format!("cannot start {program}"))?;
        let complaint = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "`{program} {}` failed:\n{complaint}", arguments.join(" "));
        Ok(String::from_utf8(output.stdout)?)
    }
}
