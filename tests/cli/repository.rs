//! A git repository to compare versions of the code in.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use crate::case::Run;

pub(crate) const NOTHING: [&str; 0] = [];
pub(crate) const PARTIAL: &str = "Check passed, but not everything was compared";

/// In a folder whose name has a space and an accent.
pub(crate) struct Repository {
    pub(crate) folder: PathBuf,
    scratch: TempDir,
}

impl Repository {
    /// Not yet known to git.
    pub(crate) fn plain(files: &[(&str, &str)]) -> Self {
        let scratch = tempfile::tempdir().unwrap();
        let own = Self { folder: scratch.path().join("mon dépôt"), scratch };
        fs::create_dir(&own.folder).unwrap();
        files.iter().for_each(|(path, text)| own.write(path, text));
        own
    }

    /// With the files as the one commit of `main`.
    pub(crate) fn new(files: &[(&str, &str)]) -> Self {
        let own = Self::plain(files);
        own.git("init --initial-branch main");
        own.commit();
        own
    }

    /// With `main.tf` committed, and then edited.
    pub(crate) fn edited(before: &str, after: &str) -> Self {
        let own = Self::new(&[("main.tf", before)]);
        own.write("main.tf", after);
        own
    }

    pub(crate) fn write(&self, path: &str, text: &str) {
        let path = self.folder.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    pub(crate) fn read(&self, path: &str) -> String {
        fs::read_to_string(self.folder.join(path)).unwrap()
    }

    /// Every file with its content, git's own too.
    pub(crate) fn files(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        let entries = walkdir::WalkDir::new(&self.folder).into_iter().map(|entry| entry.unwrap().into_path());
        entries.filter(|path| path.is_file()).map(|path| (path.clone(), fs::read(path).unwrap())).collect()
    }

    /// The words are split at spaces. Neither the user's git settings nor a hook's variables reach it.
    pub(crate) fn command(&self, program: &str, words: &str) -> Command {
        let mut command = Command::new(program);
        for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("GIT_")) {
            command.env_remove(name);
        }
        command.env("GIT_CONFIG_GLOBAL", self.scratch.path().join("none")).env("GIT_CONFIG_NOSYSTEM", "1");
        command.env("GIT_CEILING_DIRECTORIES", self.scratch.path());
        command.current_dir(&self.folder).args(words.split(' '));
        command
    }

    #[track_caller]
    pub(crate) fn git(&self, words: &str) {
        let settings = "-c user.name=Test -c user.email=test@example.com -c maintenance.auto=false";
        finish(&mut self.command("git", &format!("{settings} {words}")), 0);
    }

    pub(crate) fn commit(&self) {
        self.git("add --all");
        self.git("commit --message change");
    }

    pub(crate) fn tfmoved(&self, words: &str) -> Command {
        self.command(env!("CARGO_BIN_EXE_tfmoved"), words)
    }

    #[track_caller]
    pub(crate) fn run(&self, words: &str, status: i32) -> Run {
        finish(&mut self.tfmoved(words), status)
    }

    /// Against `HEAD`, without a plan.
    #[track_caller]
    pub(crate) fn diff(&self, words: &str, status: i32) -> Run {
        self.run(&format!("{words} --base HEAD --no-plan"), status)
    }

    /// The JSON of `report --no-plan`, which must fit the schema.
    #[track_caller]
    pub(crate) fn report(&self, words: &str) -> Value {
        checked(&self.run(&format!("report --no-plan --format json {words}"), 0))
    }

    #[track_caller]
    pub(crate) fn moves(&self, words: &str) -> Vec<String> {
        moves(&self.report(words))
    }
}

#[track_caller]
pub(crate) fn finish(command: &mut Command, status: i32) -> Run {
    let output = command.output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(output.status.code(), Some(status), "{stdout}{stderr}");
    Run { stdout, stderr }
}

#[track_caller]
pub(crate) fn checked(run: &Run) -> Value {
    let report = serde_json::from_str(&run.stdout).unwrap();
    let outcome = crate::reports::validator().validate(&report);
    assert_eq!(outcome.map_err(|error| format!("{error} at {}", error.instance_path())), Ok(()));
    report
}

/// The text under a key of each entry, sorted.
pub(crate) fn column(list: &Value, key: &str) -> Vec<String> {
    let mut all: Vec<_> = list.as_array().unwrap().iter().map(|own| own[key].as_str().unwrap().to_owned()).collect();
    all.sort();
    all
}

/// Each as `from → to`, sorted, and without the type of a [`queue`].
pub(crate) fn moves(report: &Value) -> Vec<String> {
    let pairs = crate::recorded::pairs(&report["moves"], ["from", "to"]).into_iter();
    pairs.map(|(from, to)| format!("{from} → {to}").replace("aws_sqs_queue.", "")).collect()
}

pub(crate) fn queue(label: &str, name: &str) -> String {
    format!("resource \"aws_sqs_queue\" \"{label}\" {{\n  name = \"{name}\"\n}}\n")
}

pub(crate) fn call(label: &str, source: &str) -> String {
    format!("module \"{label}\" {{\n  source = \"{source}\"\n}}\n")
}
