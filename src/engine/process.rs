//! One run of an engine: no prompt, no output of its own, and exactly one signal if interrupted.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::Duration;

use super::interrupt::{self, Request, Shield};
use super::{EngineError, EngineKind, arguments, group};
use crate::plan::{Input, Plan, PlanError};
use crate::text;

const POLL_INTERVAL: Duration = Duration::from_millis(2);
/// With `TF_LOG` set, the error comes after megabytes of log.
const SHOWN_ERROR_BYTES: u64 = 32 << 10;
/// What `-detailed-exitcode` makes of a plan with changes.
const SUCCEEDED_WITH_CHANGES: i32 = 2;

pub(super) struct Invocation {
    command: Command,
    /// As in `terraform plan`. It leaves out the arguments, which may hold secrets.
    name: String,
    kind: EngineKind,
    allows_detailed_exit_code: bool,
    has_errors_on_stdout: bool,
    /// The arguments that a relay gives the engine, while Terragrunt believes that it runs `plan`.
    pub(super) instead: Option<Vec<OsString>>,
    pub(super) has_relay: bool,
}

/// What a successful run printed on stdout.
pub(super) struct Output {
    file: File,
    name: String,
}

impl Invocation {
    pub(super) fn new(name: String, kind: EngineKind, program: &Path, folder: &Path) -> Self {
        let mut command = Command::new(program);
        command.current_dir(folder).env("TF_INPUT", "0").env("GIT_TERMINAL_PROMPT", "0");
        command.envs(arguments::environment_overrides());
        Self {
            command,
            name,
            kind,
            allows_detailed_exit_code: false,
            has_errors_on_stdout: false,
            instead: None,
            has_relay: false,
        }
    }

    pub(super) fn args(mut self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        match &mut self.instead {
            Some(words) => words.extend(arguments.into_iter().map(|word| word.as_ref().to_owned())),
            None => drop(self.command.args(arguments)),
        }
        self
    }

    pub(super) fn in_folder(mut self, folder: &Path) -> Self {
        self.command.current_dir(folder);
        self
    }

    /// `TF_CLI_ARGS` reaches every command, and most refuse what `plan` takes.
    pub(super) fn without_common_arguments(mut self) -> Self {
        self.command.env_remove("TF_CLI_ARGS");
        self
    }

    pub(super) fn with_errors_on_stdout(self, has_errors_on_stdout: bool) -> Self {
        Self { has_errors_on_stdout, ..self }
    }

    pub(super) fn envs(mut self, variables: impl IntoIterator<Item = (&'static str, impl AsRef<OsStr>)>) -> Self {
        self.command.envs(variables);
        self
    }

    pub(super) fn allowing_detailed_exit_code(self) -> Self {
        Self { allows_detailed_exit_code: true, ..self }
    }

    pub(super) fn run(mut self) -> Result<Output, EngineError> {
        let _shield = Shield::raise()?;
        // Unnamed files, since a pipe that broke would kill the engine while it holds its lock.
        let (stdout, stdout_for_engine) = unnamed_file()?;
        let (stderr, stderr_for_engine) = unnamed_file()?;
        self.command.stdin(Stdio::null()).stdout(stdout_for_engine).stderr(stderr_for_engine);
        group::detach(&mut self.command);
        let (status, prompted) = self
            .command
            .spawn()
            .and_then(|mut child| supervise(&mut child, self.kind))
            .map_err(|cause| EngineError::Start { program: self.command.get_program().into(), cause })?;
        interrupt::check_interrupt()?;
        if prompted {
            Err(EngineError::Prompted { command: self.name })
        } else if status.success() || (self.allows_detailed_exit_code && status.code() == Some(SUCCEEDED_WITH_CHANGES))
        {
            Ok(Output { file: stdout, name: self.name })
        } else {
            let mut words = last_words(stderr).unwrap_or_default();
            // What comes before the error on stdout holds the plan's values.
            if self.has_errors_on_stdout && !words.contains("Error:") {
                let printed = last_words(stdout).unwrap_or_default();
                words.push_str(printed.find("Error: ").map_or("", |start| &printed[start..]));
            }
            let words = if words.is_empty() { "It gave no reason. Run it yourself to see more.".into() } else { words };
            Err(EngineError::Failed { command: self.name, status, words })
        }
    }
}

impl Output {
    pub(super) fn text(mut self) -> Result<String, EngineError> {
        let mut bytes = Vec::new();
        let read = self.file.rewind().and_then(|()| self.file.read_to_end(&mut bytes));
        read.map_err(EngineError::file(&std::env::temp_dir()))?;
        Ok(text::decode(bytes))
    }

    /// Its lines, without those that CI wrappers add.
    pub(super) fn lines(self) -> Result<Vec<String>, EngineError> {
        let is_own = |line: &&str| !line.trim().is_empty() && !line.starts_with("::") && !line.starts_with("[command]");
        Ok(self.text()?.lines().filter(is_own).map(Into::into).collect())
    }

    /// The first JSON object that starts a line and is a `T`, with its text. Hooks and wrappers print around it.
    pub(super) fn json<T: serde::de::DeserializeOwned>(self) -> Result<Option<(T, String)>, EngineError> {
        let text = self.text()?;
        let mut starts =
            text.starts_with('{').then_some(0).into_iter().chain(text.match_indices("\n{").map(|(end, _)| end + 1));
        Ok(starts.find_map(|start| {
            let mut stream = serde_json::Deserializer::from_str(&text[start..]).into_iter();
            Some((stream.next()?.ok()?, text[start..start + stream.byte_offset()].to_owned()))
        }))
    }

    /// Reads the output of `show -json`.
    pub(super) fn plan(mut self) -> Result<Plan, EngineError> {
        let input = self.file.rewind().map_err(PlanError::from).and_then(|()| Input::read(BufReader::new(self.file)));
        let plan = input.and_then(|input| match input {
            Input::Text(text) => Plan::from_encoded(text),
            Input::Saved(_) => Err(PlanError::NotAPlan),
        });
        plan.map_err(|cause| EngineError::BadPlan { command: self.name, cause })
    }
}

fn unnamed_file() -> Result<(File, File), EngineError> {
    tempfile::tempfile()
        .and_then(|file| Ok((file.try_clone()?, file)))
        .map_err(EngineError::file(&std::env::temp_dir()))
}

/// Waits for the engine, and says whether it had to be stopped for turning to the terminal.
fn supervise(child: &mut Child, kind: EngineKind) -> io::Result<(ExitStatus, bool)> {
    let (mut signalled, mut prompted) = (false, false);
    loop {
        if let Some(status) = child.try_wait()? {
            return Ok((status, prompted));
        }
        let request = interrupt::request();
        let prompts = group::waits_for_terminal(child);
        if request == Some(Request::Kill) || (prompts && prompted) {
            group::kill(child);
        } else if prompts || (request.is_some() && !signalled) {
            if kind == EngineKind::Terragrunt && !prompts {
                group::interrupt_through_terragrunt(child);
            } else {
                group::interrupt(child);
            }
            signalled = true;
        }
        prompted |= prompts;
        std::thread::sleep(POLL_INTERVAL);
    }
}

fn last_words(mut stderr: File) -> io::Result<String> {
    let skipped = stderr.metadata()?.len().saturating_sub(SHOWN_ERROR_BYTES);
    stderr.seek(SeekFrom::Start(skipped))?;
    let mut bytes = Vec::new();
    stderr.take(SHOWN_ERROR_BYTES).read_to_end(&mut bytes)?;
    let plain = anstream::adapter::strip_str(&text::decode(bytes)).to_string().replace('\t', "    ");
    let lines: Vec<&str> = plain.lines().skip(usize::from(skipped > 0)).map(str::trim_end).collect();
    Ok(lines.join("\n").trim_matches('\n').to_owned())
}
