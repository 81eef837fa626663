//! A copy of a recorded case to run commands in.

use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use tempfile::TempDir;

pub(crate) fn recorded() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("testdata/cases")
}

/// The new code with its `plan.json`, in a folder whose name has a space and an accent.
pub(crate) struct Case {
    pub(crate) folder: PathBuf,
    _scratch: TempDir,
}

pub(crate) struct Run {
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Case {
    pub(crate) fn new(name: &str) -> Self {
        let scratch = tempfile::tempdir().unwrap();
        let folder = scratch.path().join("mon dépôt");
        copy(&recorded().join(name).join("after"), &folder);
        fs::copy(recorded().join(name).join("plan.json"), folder.join("plan.json")).unwrap();
        Self { folder, _scratch: scratch }
    }

    /// Runs `tfmoved ARGUMENTS plan.json` in the folder.
    #[track_caller]
    pub(crate) fn run(&self, arguments: &[&str], statuses: &[i32]) -> Run {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tfmoved"));
        let output = command.current_dir(&self.folder).args(arguments).arg("plan.json").output().unwrap();
        let run = Run {
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        };
        assert!(statuses.contains(&output.status.code().unwrap()), "{}: {}", output.status, run.stderr);
        assert!(![&run.stdout, &run.stderr].iter().any(|text| text.contains("S3CR3T-CANARY")));
        run
    }
}

impl Run {
    /// In the report, and so not on stderr as well.
    #[track_caller]
    pub(crate) fn notes(self, phrase: &str) {
        assert!(self.stdout.contains(phrase) && !self.stderr.contains(phrase), "{}{}", self.stdout, self.stderr);
    }

    #[track_caller]
    pub(crate) fn says(self, phrase: &str) -> Self {
        assert!(self.stderr.contains(phrase), "{phrase:?} is not in:\n{}", self.stderr);
        self
    }
}

fn copy(from: &Path, to: &Path) {
    fs::create_dir(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        match entry.path().is_dir() {
            true => copy(&entry.path(), &to.join(entry.file_name())),
            false => drop(fs::copy(entry.path(), to.join(entry.file_name())).unwrap()),
        }
    }
}
