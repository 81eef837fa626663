//! A throwaway project, and the means to run the engines and tfmoved in it.

use std::collections::BTreeMap;
use std::fs;
use std::io::{Read, Write};
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Engine {
    Terraform,
    Tofu,
    Terragrunt,
}

impl Engine {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Terraform => "terraform",
            Self::Tofu => "tofu",
            Self::Terragrunt => "terragrunt",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Backend {
    Local,
    /// A bucket of its own in the emulator, with locking.
    S3,
    /// The same in the words that every release knows, and without a lock.
    OlderS3,
    /// A database of its own in PostgreSQL, as Terraform 0.13's locks collide between schemas.
    Pg,
    Http,
}

/// Makes six tests of a function that takes an [`Engine`] and a [`Backend`].
macro_rules! for_each_engine_and_backend {
    ($test:ident) => {
        mod $test {
            crate::lab::for_each_engine_and_backend!($test, terraform_local, Terraform, Local);
            crate::lab::for_each_engine_and_backend!($test, terraform_s3, Terraform, S3);
            crate::lab::for_each_engine_and_backend!($test, tofu_local, Tofu, Local);
            crate::lab::for_each_engine_and_backend!($test, tofu_s3, Tofu, S3);
            crate::lab::for_each_engine_and_backend!($test, terragrunt_local, Terragrunt, Local);
            crate::lab::for_each_engine_and_backend!($test, terragrunt_s3, Terragrunt, S3);
        }
    };
    ($test:ident, $name:ident, $engine:ident, $backend:ident) => {
        #[test]
        #[ignore = "needs the engines and the emulator: run .ci/lab cargo test --test live -- --ignored"]
        fn $name() {
            super::$test(crate::lab::Engine::$engine, crate::lab::Backend::$backend);
        }
    };
}
pub(crate) use for_each_engine_and_backend;

/// Root modules and other files under one temporary folder.
pub(crate) struct Lab {
    scratch: TempDir,
    path: String,
}

impl Lab {
    pub(crate) fn new() -> Self {
        Self::with(&[])
    }

    /// With older programs, such as `terraform-0.13.7`, in place of the current ones.
    pub(crate) fn with(older: &[&str]) -> Self {
        let home = std::env::var("TFMOVED_LAB").expect("run this through .ci/lab");
        let folders = older.iter().map(|program| format!("{home}/older/{program}/bin"));
        let folders = folders.inspect(|folder| assert!(Path::new(folder).is_dir(), "{folder}"));
        let path = folders.chain(std::env::var("PATH")).collect::<Vec<_>>().join(":");
        let scratch = tempfile::Builder::new().prefix("lab").tempdir().unwrap();
        let lab = Self { scratch, path };
        fs::create_dir(lab.root()).unwrap();
        fs::create_dir(lab.temporary()).unwrap();
        lab
    }

    /// The folder that holds the user's files.
    pub(crate) fn root(&self) -> PathBuf {
        self.scratch.path().canonicalize().unwrap().join("work")
    }

    /// The `TMPDIR` of every command.
    pub(crate) fn temporary(&self) -> PathBuf {
        self.scratch.path().join("tmp")
    }

    /// What is in the temporary folder, apart from the sockets that providers abandon there.
    pub(crate) fn leftovers(&self) -> Vec<String> {
        let names = fs::read_dir(self.temporary()).unwrap().map(|entry| entry.unwrap().file_name());
        names.map(|name| name.display().to_string()).filter(|name| !name.starts_with("plugin")).collect()
    }

    pub(crate) fn write(&self, path: &str, text: &str) {
        write(&self.root().join(path), text);
    }

    /// A root module in the folder `name`, with nothing in it but its backend.
    pub(crate) fn project(&self, name: &str, engine: Engine, backend: Backend) -> Project {
        let folder = self.root().join(name);
        fs::create_dir_all(&folder).unwrap();
        let unique = format!("{}-{name}", self.scratch.path().file_name().unwrap().display());
        let bucket = unique.to_lowercase().replace(|c: char| !c.is_ascii_alphanumeric(), "-");
        let project =
            Project { folder, engine, bucket, temporary: self.temporary(), workspace: None, path: self.path.clone() };
        if engine == Engine::Terragrunt {
            project.write("terragrunt.hcl", "");
        }
        match backend {
            Backend::S3 => {
                project.use_s3("use_path_style = true\nuse_lockfile = true\nskip_requesting_account_id = true")
            }
            Backend::OlderS3 => {
                let endpoint = std::env::var("AWS_ENDPOINT_URL").unwrap();
                let endpoints = ["", "iam_", "sts_"].map(|service| format!("{service}endpoint = {endpoint:?}\n"));
                project
                    .use_s3(&format!("{}force_path_style = true\nskip_metadata_api_check = true", endpoints.concat()));
            }
            Backend::Pg => {
                let [user, password, port] =
                    ["PGUSER", "PGPASSWORD", "PGPORT"].map(|name| std::env::var(name).unwrap());
                let database = project.bucket.replace('-', "_");
                Outcome::of(project.command("createdb").args(["--host", "127.0.0.1", &database])).exits(0);
                let address = format!("postgres://{user}:{password}@127.0.0.1:{port}/{database}?sslmode=disable");
                project.use_backend("pg", &format!("conn_str = {address:?}"));
            }
            Backend::Http => project.use_backend("http", &format!("address = {:?}", crate::state_server::start())),
            // Terragrunt runs in a cache, which is no place for a state.
            Backend::Local if engine == Engine::Terragrunt => project.use_backend(
                "local",
                &format!("path = \"{0}/own.tfstate\"\nworkspace_dir = \"{0}/workspaces\"", project.folder.display()),
            ),
            Backend::Local => {}
        }
        project
    }

    /// The content of every file under [`Lab::root`], but for the folders in which the engines keep their caches.
    pub(crate) fn files(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        let mut files = BTreeMap::new();
        let mut folders = vec![self.root()];
        while let Some(folder) = folders.pop() {
            for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
                if path.ends_with(".terraform") || path.ends_with(".terragrunt-cache") {
                    continue;
                }
                if path.is_dir() {
                    folders.push(path);
                } else {
                    files.insert(path.clone(), fs::read(path).unwrap());
                }
            }
        }
        files
    }
}

#[derive(Clone)]
pub(crate) struct Project {
    pub(crate) folder: PathBuf,
    pub(crate) engine: Engine,
    bucket: String,
    temporary: PathBuf,
    workspace: Option<String>,
    path: String,
}

impl Project {
    pub(crate) fn write(&self, path: &str, text: &str) {
        write(&self.folder.join(path), text);
    }

    pub(crate) fn read(&self, path: &str) -> String {
        fs::read_to_string(self.folder.join(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    /// Any program, to be run in the project's folder.
    pub(crate) fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.folder).env("PATH", &self.path).env("TMPDIR", &self.temporary).stdin(Stdio::null());
        // Terragrunt's provider cache would otherwise be shared with the user, and with tests that rewrite it.
        command.env("XDG_CACHE_HOME", self.temporary.with_file_name("cache"));
        command.envs(self.workspace.iter().map(|name| ("TF_WORKSPACE", name)));
        command
    }

    /// Runs the project's engine, which must succeed, and returns its stdout.
    pub(crate) fn run(&self, arguments: &[&str]) -> String {
        let mut command = self.command(self.engine.name());
        if self.engine == Engine::Terragrunt {
            command.args(["run", "--tf-forward-stdout", "--"]);
        }
        Outcome::of(command.args(arguments)).exits(0).stdout
    }

    /// The same project, in which every command is for this workspace.
    pub(crate) fn in_workspace(&self, name: &str) -> Self {
        Self { workspace: Some(name.to_owned()), ..self.clone() }
    }

    /// Creates the workspace, and leaves the default one selected.
    pub(crate) fn new_workspace(&self, name: &str) -> Self {
        self.run(&["workspace", "new", name]);
        self.run(&["workspace", "select", "default"]);
        self.in_workspace(name)
    }

    pub(crate) fn init(&self) {
        self.run(&["init", "-no-color"]);
    }

    /// Runs `init`, then `apply`.
    pub(crate) fn apply(&self) {
        self.init();
        self.run(&["apply", "-auto-approve", "-no-color"]);
    }

    /// Plans, and returns the plan's JSON.
    pub(crate) fn plan_json(&self) -> String {
        let folder = tempfile::tempdir().unwrap();
        let saved = folder.path().join("saved").display().to_string();
        self.run(&["plan", "-no-color", &format!("-out={saved}")]);
        self.run(&["show", "-json", &saved])
    }

    /// Plans, and returns all but the no-ops, sorted, as in `delete,create random_pet.a`.
    pub(crate) fn pending(&self) -> Vec<String> {
        let plan: Value = serde_json::from_str(&self.plan_json()).unwrap();
        let mut pending = Vec::new();
        for entry in plan["resource_changes"].as_array().into_iter().flatten() {
            let actions = entry["change"]["actions"].as_array().unwrap();
            let actions = actions.iter().map(|action| action.as_str().unwrap()).collect::<Vec<_>>().join(",");
            if actions != "no-op" && actions != "read" {
                pending.push(format!("{actions} {}", entry["address"].as_str().unwrap()));
            }
        }
        pending.sort();
        pending
    }

    /// tfmoved in the project's folder, left to detect the engine.
    pub(crate) fn tfmoved_command(&self, arguments: &[&str]) -> Command {
        let mut command = self.command(env!("CARGO_BIN_EXE_tfmoved"));
        command.args(arguments);
        command
    }

    pub(crate) fn tfmoved(&self, arguments: &[&str]) -> Outcome {
        Outcome::of(&mut self.tfmoved_command(arguments))
    }

    /// Every object in the project's bucket, states and locks alike, by key.
    pub(crate) fn bucket_objects(&self) -> BTreeMap<String, String> {
        let listing = emulator("GET", &format!("/{}?list-type=2", self.bucket));
        let keys = listing.split("<Key>").skip(1).map(|rest| rest.split_once("</Key>").unwrap().0);
        keys.map(|key| (key.to_owned(), emulator("GET", &format!("/{}/{key}", self.bucket)))).collect()
    }

    fn use_s3(&self, more: &str) {
        emulator("PUT", &format!("/{}", self.bucket));
        let settings = format!("key = \"state\"\nskip_credentials_validation = true\n{more}");
        self.use_backend("s3", &format!("bucket = \"{}\"\n{settings}", self.bucket));
    }

    fn use_backend(&self, kind: &str, settings: &str) {
        self.write("backend.tf", &format!("terraform {{\nbackend \"{kind}\" {{\n{settings}\n}}\n}}\n"));
    }
}

#[derive(Debug)]
pub(crate) struct Outcome {
    pub(crate) status: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Outcome {
    pub(crate) fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap_or_else(|error| panic!("{:?}: {error}", command.get_program()));
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        Self { status: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }

    #[track_caller]
    pub(crate) fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "stdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that stderr holds the phrase.
    #[track_caller]
    pub(crate) fn says(self, phrase: &str) -> Self {
        assert!(self.stderr.contains(phrase), "{phrase:?} is not in:\n{}", self.stderr);
        self
    }
}

/// The body of the emulator's answer to an S3 request, which must succeed.
fn emulator(method: &str, path: &str) -> String {
    let endpoint = std::env::var("AWS_ENDPOINT_URL").expect("the emulator is not running");
    let port: u16 = endpoint.strip_prefix("http://localhost:").expect("the emulator is on loopback").parse().unwrap();
    let mut stream = TcpStream::connect(("127.0.0.1", port)).unwrap();
    let signature = "AWS4-HMAC-SHA256 Credential=test/20250101/us-east-1/s3/aws4_request, Signature=none";
    let head = format!("Host: localhost:{port}\r\nAuthorization: {signature}\r\nContent-Length: 0");
    stream.write_all(format!("{method} {path} HTTP/1.0\r\n{head}\r\n\r\n").as_bytes()).unwrap();
    let mut answer = String::new();
    stream.read_to_string(&mut answer).unwrap();
    let (head, body) = answer.split_once("\r\n\r\n").unwrap();
    assert_eq!(head.split(' ').nth(1), Some("200"), "{method} {path}: {answer}");
    body.to_owned()
}

fn write(path: &Path, text: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}
