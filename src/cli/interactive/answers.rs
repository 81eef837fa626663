//! The answers, and how they are saved.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::address::Endpoint;
use crate::cli::error::CliError;
use crate::cli::prompt::{self, PromptError};
use crate::cli::session::Session;
use crate::settings::{self, Answers, GivenPair, Origin, Qualified, Scoped, Settings};
use crate::stack::{ChangeId, Pair, Stack, StackId, by_root_module};
use crate::text::{printable, shell_word};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Answer {
    Is(ChangeId),
    NoneOfThem,
    Skip,
}

/// One question that has been dealt with.
pub(super) struct Step {
    pub(super) object: ChangeId,
    pub(super) answer: Answer,
}

/// What one settings file is to get.
pub(super) struct Addition {
    path: PathBuf,
    /// The stacks whose addresses the file holds.
    readers: Vec<StackId>,
    word: Settings,
}

pub(super) enum Wish {
    Save,
    Discard,
    Back,
}

impl Step {
    pub(super) fn word(&self, stacks: &[Stack]) -> Settings {
        let (from, mut word) = (self.object, Settings::default());
        match self.answer {
            Answer::Is(to) => word.pairs.push(GivenPair::new(stacks, Pair { from, to }, Origin::Command)),
            Answer::NoneOfThem => word.keep_apart.push(Scoped::instance(from.stack, &from.of(stacks).address)),
            Answer::Skip => {}
        }
        word
    }
}

pub(super) fn by_file(stacks: &[Stack], steps: &[Step], settings_file: Option<&Path>) -> Vec<Addition> {
    let groups = by_root_module(stacks);
    let mut files: BTreeMap<(PathBuf, Vec<StackId>), Settings> = BTreeMap::new();
    for step in steps.iter().filter(|step| step.answer != Answer::Skip) {
        let (stack, all) = (step.object.stack, || StackId::all(stacks).collect());
        let file = match (settings_file, groups.iter().find(|group| group.contains(&stack))) {
            (Some(path), _) => (path.to_owned(), all()),
            (None, Some(group)) if stacks[stack].state_file.is_none() => {
                (stacks[group[0]].folder.join(settings::FILE_NAME), group.clone())
            }
            (None, _) => (PathBuf::from(settings::FILE_NAME), all()),
        };
        files.entry(file).or_default().extend(step.word(stacks));
    }
    files.into_iter().map(|((path, readers), word)| Addition { path, readers, word }).collect()
}

pub(super) fn ask_to_save(files: &[Addition]) -> Result<Wish, PromptError> {
    let paths: Vec<String> = files.iter().map(|file| file.path.display().to_string()).collect();
    let question = format!("Save the answers in {}? [Y/n, b = back]", printable(&paths.join(" and ")));
    loop {
        match prompt::line(&question)?.map(|typed| typed.to_lowercase()).as_deref() {
            Some("" | "y" | "yes") => return Ok(Wish::Save),
            Some("n" | "no") | None => return Ok(Wish::Discard),
            Some("b" | "back") => return Ok(Wish::Back),
            Some(_) => prompt::say("Type y to save them, n to use them for this run only, or b to undo the last one."),
        }
    }
}

pub(super) fn save(session: &mut Session, files: &[Addition]) -> Result<(), CliError> {
    for (position, file) in files.iter().enumerate() {
        let stacks = session.stacks();
        // A root module's own file names no source, which would tie it to the folder that tfmoved is run in.
        let spell = |address: &Scoped<Endpoint>| match file.readers.iter().any(|own| address.applies_to(*own)) {
            true => Qualified::among(address, stacks, &file.readers),
            false => Qualified::of(address, stacks),
        };
        let answers = Answers {
            pairs: file.word.pairs.iter().map(|pair| [&pair.from, &pair.to].map(spell)).collect(),
            keep_apart: file.word.keep_apart.iter().map(spell).collect(),
        };
        settings::append(&file.path, &answers)
            .map_err(|cause| CliError::NotSaved { cause: cause.into(), flags: as_flags(stacks, &files[position..]) })?;
        session.saved.extend(file.word.clone());
    }
    Ok(())
}

pub(super) fn as_flags(stacks: &[Stack], files: &[Addition]) -> String {
    let word = |address: &Scoped<Endpoint>| shell_word(&Qualified::of(address, stacks).to_string()).into_owned();
    let pairs = files.iter().flat_map(|file| &file.word.pairs);
    let pairs = pairs.map(|pair| format!("--pair {} {}", word(&pair.from), word(&pair.to)));
    let apart = files.iter().flat_map(|file| &file.word.keep_apart).map(|own| format!("--keep-apart {}", word(own)));
    pairs.chain(apart).collect::<Vec<String>>().join(" ")
}
