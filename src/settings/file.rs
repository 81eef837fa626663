//! Reads `.tfmoved.toml`.

use std::io;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::{
    Acceptance, DirectedPair, Directions, Environment, GivenPair, IgnoreRule, Origin, Qualified, Scoped, Settings,
};
use crate::catalog::Rule;
use crate::config::MovedBlock;
use crate::stack::{Stack, StackId};
use crate::text;

pub(crate) const FILE_NAME: &str = ".tfmoved.toml";
pub(super) const VERSION: i64 = 1;

#[derive(Debug, thiserror::Error)]
pub(crate) enum SettingsError {
    #[error("{path}: {cause}")]
    Io { path: PathBuf, cause: io::Error },
    #[error("{path}, line {line}: {message}")]
    Invalid { path: PathBuf, line: usize, message: String },
    #[error("{path} has no version number; start it with `version = {VERSION}`")]
    NoVersion { path: PathBuf },
    #[error("{path} has version {version}, and this tfmoved reads version {VERSION}; upgrade tfmoved")]
    OtherVersion { path: PathBuf, version: i64 },
    #[error("{path}: rule {number} is malformed: {fault}")]
    BadRule { path: PathBuf, number: usize, fault: &'static str },
    #[error("{path}: the environment name {name:?} {fault}; choose another")]
    BadEnvironment { path: PathBuf, name: String, fault: &'static str },
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct File {
    #[serde(rename = "version")]
    _version: i64,
    ignore: Vec<IgnoreRule>,
    keep_apart: Vec<Qualified>,
    pair: Vec<FilePair>,
    rule: Vec<Rule>,
    accept: Vec<Acceptance>,
    environment: Vec<Environment>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct FilePair {
    from: Qualified,
    to: Qualified,
}

pub(super) fn read_text(path: &Path) -> Result<String, SettingsError> {
    std::fs::read(path).map(text::decode).map_err(|cause| SettingsError::Io { path: path.to_owned(), cause })
}

pub(super) fn not_utf8(path: &Path, text: &str, start: usize) -> SettingsError {
    invalid(path, text, Some(start..start), "this is not UTF-8; save the file as UTF-8")
}

pub(super) fn invalid(path: &Path, text: &str, span: Option<std::ops::Range<usize>>, message: &str) -> SettingsError {
    let before = &text.as_bytes()[..span.map_or(0, |span| span.start.min(text.len()))];
    SettingsError::Invalid {
        path: path.to_owned(),
        line: before.split(|byte| *byte == b'\n').count(),
        message: message.to_owned(),
    }
}

fn parse(path: &Path) -> Result<File, SettingsError> {
    let text = read_text(path)?;
    let malformed = |error: toml::de::Error| invalid(path, &text, error.span(), error.message());
    let table: toml::Table = toml::from_str(&text).map_err(malformed)?;
    // A garbled address would silently match nothing. In a comment it does no harm.
    if table.to_string().contains(char::REPLACEMENT_CHARACTER) {
        let mut garbled = text.match_indices(char::REPLACEMENT_CHARACTER).map(|(start, _)| start);
        let is_in_value = |start: &usize| !text[..*start].rsplit('\n').next().is_some_and(|line| line.contains('#'));
        return Err(not_utf8(path, &text, garbled.find(is_in_value).unwrap_or_default()));
    }
    match table.get("version").and_then(toml::Value::as_integer) {
        Some(VERSION) => {}
        Some(version) => return Err(SettingsError::OtherVersion { path: path.to_owned(), version }),
        None if table.is_empty() => {}
        None => return Err(SettingsError::NoVersion { path: path.to_owned() }),
    }
    let file: File = toml::from_str(&text).map_err(malformed)?;
    if let Some((position, fault)) =
        file.rule.iter().enumerate().find_map(|(position, rule)| Some((position, rule.fault()?)))
    {
        return Err(SettingsError::BadRule { path: path.to_owned(), number: position + 1, fault });
    }
    Ok(file)
}

pub(crate) fn environments(path: &Path) -> Result<Vec<Environment>, SettingsError> {
    let environments = parse(path)?.environment;
    for (position, Environment { name, .. }) in environments.iter().enumerate() {
        // It names a folder, too.
        let fault = if name.is_empty() || name.starts_with('.') || name.contains(['/', '\\', ':', '[']) {
            "is empty, starts with a dot, or holds one of / \\ : ["
        } else if environments[..position].iter().any(|earlier| earlier.name == *name) {
            "is there twice"
        } else {
            continue;
        };
        return Err(SettingsError::BadEnvironment { path: path.to_owned(), name: name.clone(), fault });
    }
    Ok(environments)
}

/// The file's addresses are those of `own`, if it belongs to some stacks. A pair may still lead into another.
///
/// What it says of an environment that was not planned is left out.
pub(super) fn read(path: &Path, stacks: &[Stack], own: Option<&[StackId]>) -> Result<Settings, SettingsError> {
    let file = parse(path)?;
    let pair = |pair: &FilePair| {
        let (from, to) = (pair.from.resolve(stacks, own).ok()?, pair.to.resolve(stacks, None).ok()?);
        Some(GivenPair { from, to, origin: Origin::File })
    };
    Ok(Settings {
        pairs: file.pair.iter().filter_map(pair).collect(),
        keep_apart: file.keep_apart.iter().filter_map(|address| address.resolve(stacks, own).ok()).collect(),
        ignore: file.ignore,
        rules: file.rule,
        accepted: file.accept.into_iter().map(|item| Scoped { stacks: own.map(<[_]>::to_vec), item }).collect(),
    })
}

/// Blocks that come from the code alone act in every state. So a pair for a single state is left out, and what one state
/// keeps apart is kept apart in all.
pub(crate) fn directions(path: &Path) -> Result<Directions, SettingsError> {
    let File { ignore, keep_apart, pair, rule, accept, .. } = parse(path)?;
    let for_all = pair.into_iter().filter(|own| own.from.state.is_none());
    let pairs = for_all.map(|own| DirectedPair {
        block: MovedBlock { from: own.from.endpoint, to: own.to.endpoint },
        must_fit: false,
    });
    let keep_apart = keep_apart.into_iter().map(|own| own.endpoint).collect();
    Ok(Directions { pairs: pairs.collect(), keep_apart, ignore, rules: rule, accepted: accept })
}
