//! Asks git, in ways that change nothing in the repository and fetch nothing.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use super::BaseError;
use crate::text;

pub(super) struct Repository {
    /// Without links.
    pub(super) top: PathBuf,
}

/// A running `git cat-file`.
pub(super) struct Blobs {
    child: Child,
    questions: ChildStdin,
    answers: BufReader<ChildStdout>,
}

fn git(folder: &Path) -> Command {
    let mut command = Command::new("git");
    // A hook sets these relative to the top of the repository, which need not be where git is started here.
    command.arg("-C").arg(folder).env_remove("GIT_DIR").env_remove("GIT_WORK_TREE");
    command.envs([
        ("GIT_OPTIONAL_LOCKS", "0"),
        ("GIT_NO_LAZY_FETCH", "1"),
        ("GIT_TERMINAL_PROMPT", "0"),
        ("LC_ALL", "C"),
    ]);
    command
}

/// What it printed, or else its complaint.
fn ask(folder: &Path, arguments: &[&str]) -> Result<Result<Vec<u8>, String>, BaseError> {
    let output = git(folder).args(arguments).stdin(Stdio::null()).output().map_err(BaseError::NoGit)?;
    Ok(if output.status.success() { Ok(output.stdout) } else { Err(text::decode(output.stderr).trim().to_owned()) })
}

fn line(bytes: Vec<u8>) -> String {
    text::decode(bytes).trim_end_matches(['\n', '\r']).to_owned()
}

/// The commit of a submodule, if it is checked out.
pub(super) fn checked_out_in(folder: &Path) -> Option<String> {
    folder.join(".git").exists().then(|| ask(folder, &["rev-parse", "HEAD"]).ok()?.ok().map(line))?
}

impl Repository {
    pub(super) fn around(folder: &Path, base: &str) -> Result<Self, BaseError> {
        match ask(folder, &["rev-parse", "--show-toplevel"])?.map(|own| PathBuf::from(line(own))) {
            Ok(top) => Ok(Self { top: top.canonicalize().unwrap_or(top) }),
            Err(words) if words.contains("not a git repository") => {
                Err(BaseError::NoRepository { base: base.to_owned(), folder: folder.to_owned() })
            }
            Err(words) => Err(BaseError::Git(words)),
        }
    }

    fn answer(&self, arguments: &[&str]) -> Result<Option<String>, BaseError> {
        Ok(ask(&self.top, arguments)?.ok().map(line).filter(|own| !own.is_empty()))
    }

    pub(super) fn commit_called(&self, name: &str) -> Result<Option<String>, BaseError> {
        self.answer(&["rev-parse", "--verify", "--quiet", "--end-of-options", &format!("{name}^{{commit}}")])
    }

    /// The commit to compare with. A branch may have moved on, so for one it is where the work left it.
    pub(super) fn base_commit(&self, name: &str) -> Result<String, BaseError> {
        let is_shallow =
            || Ok::<_, BaseError>(self.answer(&["rev-parse", "--is-shallow-repository"])?.as_deref() == Some("true"));
        let Some(commit) = self.commit_called(name)? else {
            let remote = format!("origin/{name}");
            return Err(match self.commit_called(&remote)? {
                Some(_) => BaseError::OnlyRemote { base: name.to_owned(), remote },
                None if is_shallow()? => BaseError::Shallow(name.to_owned()),
                None if name == "HEAD" => BaseError::NoCommit,
                None => BaseError::UnknownRevision(name.to_owned()),
            });
        };
        let reference =
            self.answer(&["rev-parse", "--verify", "--quiet", "--symbolic-full-name", "--end-of-options", name])?;
        let is_branch = |own: &str| own == "FETCH_HEAD" || own.starts_with("refs/") && !own.starts_with("refs/tags/");
        if name == "HEAD" || !(is_branch(name) || reference.as_deref().is_some_and(is_branch)) {
            return Ok(commit);
        }
        // During a merge the working tree already holds what is being merged in.
        let merging = self.commit_called("MERGE_HEAD")?;
        let arguments: Vec<&str> = ["merge-base", &commit, "HEAD"].into_iter().chain(merging.as_deref()).collect();
        match self.answer(&arguments)? {
            Some(base) => Ok(base),
            None if is_shallow()? => Err(BaseError::Shallow(name.to_owned())),
            None => Err(BaseError::Unrelated(name.to_owned())),
        }
    }

    /// Entries of `mode type id\tpath`, each ended by a zero byte.
    pub(super) fn listing(&self, commit: &str) -> Result<Vec<u8>, BaseError> {
        ask(&self.top, &["ls-tree", "-r", "-z", "--full-tree", commit])?.map_err(BaseError::Git)
    }

    /// Entries of `tag mode id stage\tpath`, each ended by a zero byte.
    pub(super) fn staged(&self) -> Result<Vec<u8>, BaseError> {
        ask(&self.top, &["ls-files", "-z", "-t", "--stage"])?.map_err(BaseError::Git)
    }

    pub(super) fn blobs(&self) -> io::Result<Blobs> {
        let mut command = git(&self.top);
        command.args(["cat-file", "--batch"]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn()?;
        let (questions, answers) = child.stdin.take().zip(child.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        Ok(Blobs { child, questions, answers: BufReader::new(answers) })
    }
}

impl Blobs {
    /// A partial clone may not have it.
    pub(super) fn read(&mut self, id: &str) -> io::Result<Vec<u8>> {
        self.questions.write_all(format!("{id}\n").as_bytes())?;
        let mut heading = String::new();
        self.answers.read_line(&mut heading)?;
        let size: u64 =
            heading.split_whitespace().nth(2).and_then(|own| own.parse().ok()).ok_or(io::ErrorKind::NotFound)?;
        let mut bytes = Vec::new();
        (&mut self.answers).take(size + 1).read_to_end(&mut bytes)?;
        bytes.pop().filter(|_| bytes.len() as u64 == size).ok_or(io::ErrorKind::UnexpectedEof)?;
        Ok(bytes)
    }
}

impl Drop for Blobs {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
