//! Terragrunt copies a unit's source into a cache, adds the unit's own files, and runs the engine there.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Condvar, Mutex, PoisonError};

use serde::Deserialize;

use super::process::Invocation;
use super::scratch::Scratch;
use super::{Engine, EngineError, EngineKind, files_beneath};

pub(super) const UNIT_FILES: [&str; 2] = ["terragrunt.hcl", "terragrunt.hcl.json"];
const CACHE_FOLDER: &str = ".terragrunt-cache";
/// Rewritten in the working folder by every run.
const MANIFEST: &str = ".terragrunt-module-manifest";
pub(super) const STACK_FOLDER: &str = ".terragrunt-stack";

#[derive(Deserialize)]
pub(super) struct UnitInfo {
    pub(super) working_dir: PathBuf,
    terraform_binary: PathBuf,
}

impl UnitInfo {
    pub(super) fn ask(program: &Path, unit: &Path) -> Result<Self, EngineError> {
        let command = "terragrunt info print".to_owned();
        let output = Invocation::new(command.clone(), EngineKind::Terragrunt, program, unit)
            .args(["info", "print", "--no-color"])
            .run()?;
        output.json()?.ok_or(EngineError::BadOutput { command })
    }

    /// The engine that Terragrunt runs.
    pub(super) fn engine(&self) -> Engine {
        Engine::named(self.terraform_binary.as_os_str())
    }
}

/// `rendered` is the unit's configuration as Terragrunt has worked it out.
pub(super) fn local_source(unit: &Path, rendered: &serde_json::Value) -> Option<PathBuf> {
    let source = rendered["terraform"]["source"].as_str().unwrap_or_default();
    Some(unit.join(source.strip_prefix("file://").unwrap_or(source))).filter(|folder| folder.is_dir())
}

static BUSY_UNITS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
static UNIT_IS_FREE: Condvar = Condvar::new();

/// Every run rewrites the unit's cache, so its workspaces take turns.
pub(super) struct Turn(PathBuf);

pub(super) fn take_turn(unit: &Path) -> Turn {
    let busy = BUSY_UNITS.lock().unwrap_or_else(PoisonError::into_inner);
    let waited = UNIT_IS_FREE.wait_while(busy, |busy| busy.iter().any(|own| own == unit));
    waited.unwrap_or_else(PoisonError::into_inner).push(unit.to_owned());
    Turn(unit.to_owned())
}

impl Drop for Turn {
    fn drop(&mut self) {
        BUSY_UNITS.lock().unwrap_or_else(PoisonError::into_inner).retain(|own| *own != self.0);
        UNIT_IS_FREE.notify_all();
    }
}

pub(super) fn is_unit(folder: &Path) -> bool {
    UNIT_FILES.iter().any(|name| folder.join(name).is_file())
}

/// The working folder that was last used, in the default cache.
pub(super) fn cached_copy(unit: &Path) -> Option<PathBuf> {
    let manifests = files_beneath(&unit.join(CACHE_FOLDER), MANIFEST);
    let copies = manifests.iter().filter_map(|manifest| {
        Some((manifest.metadata().ok()?.modified().ok()?, manifest.parent().filter(|folder| is_unit(folder))?))
    });
    copies.max().map(|(_, folder)| folder.to_owned())
}

/// Writes a stand-in for the engine, which sends the commands of a trial to `mirror`.
///
/// Only Terragrunt can supply a unit's inputs, extra arguments and credentials, and it accepts no `-chdir`.
/// Putting trial files into its cache would leave them there, for a later apply, if tfmoved were killed.
/// What it runs for dependencies, and its own `init`, go to the real folders.
pub(super) fn write_relay(
    scratch: &Scratch,
    engine: &Path,
    working_folder: &Path,
    mirror: &Path,
    environment: &[(&str, OsString)],
) -> Result<PathBuf, EngineError> {
    if cfg!(not(unix)) {
        return Err(EngineError::NoRelay);
    }
    let quoted = |word: &std::ffi::OsStr| shlex::bytes::try_quote(word.as_encoded_bytes()).unwrap_or_default().to_vec();
    let mut script = Vec::new();
    let mut line = |parts: &[&[u8]]| script.extend(parts.concat().into_iter().chain([b'\n']));
    line(&[b"#!/bin/sh"]);
    line(&[b"case $1 in plan | show | state)"]);
    line(&[b"  if [ \"$(pwd -P)\" = ", &quoted(working_folder.as_os_str()), b" ]; then"]);
    for (name, value) in environment {
        line(&[b"    export ", name.as_bytes(), b"=", &quoted(value)]);
    }
    line(&[b"    set -- -chdir=", &quoted(mirror.as_os_str()), b" \"$@\""]);
    line(&[b"  fi"]);
    line(&[b"esac"]);
    line(&[b"exec ", &quoted(engine.as_os_str()), b" \"$@\""]);

    let folder = scratch.create_folder("relay")?;
    let relay = folder.join(engine.file_name().unwrap_or_default());
    std::fs::write(&relay, script).map_err(EngineError::file(&relay))?;
    #[cfg(unix)]
    std::fs::set_permissions(&relay, std::os::unix::fs::PermissionsExt::from_mode(0o700))
        .map_err(EngineError::file(&relay))?;
    Ok(relay)
}
