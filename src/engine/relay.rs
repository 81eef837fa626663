//! A stand-in for the engine, for what Terragrunt cannot be told to do.
//!
//! Only Terragrunt can supply a unit's inputs, extra arguments and credentials. But it accepts no `-chdir`, and where
//! mock outputs serve only `plan`, it runs no other command. Putting trial files into its cache would leave them there,
//! for a later apply, if tfmoved were killed.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use super::EngineError;
use super::scratch::Scratch;

/// Holds the words, one to a line, that the relay runs in place of a `plan`.
pub(super) const INSTEAD: &str = "TFMOVED_INSTEAD";
/// In place of an engine's command, it prints the working folder.
pub(super) const PRINT_FOLDER: &str = "pwd";

/// Where a trial's commands go. Those for dependencies, and Terragrunt's own `init`, stay in the real folders.
pub(super) struct Diversion<'a> {
    pub(super) working_folder: &'a Path,
    pub(super) mirror: &'a Path,
    pub(super) environment: &'a [(&'static str, OsString)],
    pub(super) has_chdir: bool,
}

pub(super) fn write(
    scratch: &Scratch,
    engine: &Path,
    diversion: Option<&Diversion<'_>>,
) -> Result<PathBuf, EngineError> {
    if cfg!(not(unix)) {
        return Err(EngineError::NoRelay);
    }
    let quoted = |word: &OsStr| shlex::bytes::try_quote(word.as_encoded_bytes()).unwrap_or_default().to_vec();
    let mut script = format!(
        "#!/bin/sh
command=$1
if [ \"$command\" = plan ] && [ -n \"${{{INSTEAD}:-}}\" ]; then
  set -f; IFS='\n'; set -- ${INSTEAD}; unset TF_CLI_ARGS
  [ \"$1\" != {PRINT_FOLDER} ] || {{ pwd -P; exit; }}
fi
"
    )
    .into_bytes();
    let mut line = |parts: &[&[u8]]| script.extend(parts.concat().into_iter().chain([b'\n']));
    if let Some(Diversion { working_folder, mirror, environment, has_chdir }) = diversion {
        line(&[b"case $command in plan | show | state)"]);
        line(&[b"  if [ \"$(pwd -P)\" = ", &quoted(working_folder.as_os_str()), b" ]; then"]);
        for (name, value) in *environment {
            line(&[b"    export ", name.as_bytes(), b"=", &quoted(value)]);
        }
        match has_chdir {
            true => line(&[b"    set -- -chdir=", &quoted(mirror.as_os_str()), b" \"$@\""]),
            false => line(&[b"    cd ", &quoted(mirror.as_os_str()), b" || exit"]),
        }
        line(&[b"  fi"]);
        line(&[b"esac"]);
    }
    line(&[b"exec ", &quoted(engine.as_os_str()), b" \"$@\""]);

    let folder = scratch.create_folder("relay")?;
    let relay = folder.join(engine.file_name().unwrap_or_default());
    std::fs::write(&relay, script).map_err(EngineError::file(&relay))?;
    #[cfg(unix)]
    std::fs::set_permissions(&relay, std::os::unix::fs::PermissionsExt::from_mode(0o700))
        .map_err(EngineError::file(&relay))?;
    Ok(relay)
}
