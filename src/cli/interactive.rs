//! `--interactive`: asks about each undecided object, and lets each answer propagate before the next question.

use std::collections::BTreeMap;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use dialoguer::{Confirm, Input};
use rustc_hash::FxHashSet;

use super::output;
use super::session::Session;
use crate::matching::DirectionError;
use crate::render::report::Report;
use crate::settings::{self, Answers, GivenPair, Origin, Qualified, Scoped, Settings, SettingsError};
use crate::stack::{ChangeId, Pair};
use crate::text::{printable, shell_word};

const MAX_CHOICES: usize = 20;

#[derive(Debug, thiserror::Error)]
pub(super) enum InteractiveError {
    #[error("--interactive needs a terminal; answer with --pair and --keep-apart, or in .tfmoved.toml")]
    NoTerminal,
    #[error("the question was not answered, so nothing was saved: {0}")]
    Prompt(#[from] dialoguer::Error),
    #[error(transparent)]
    Direction(#[from] DirectionError),
    #[error("{cause}. Your answers were not saved; as flags they are: {flags}")]
    NotSaved { cause: Box<SettingsError>, flags: String },
}

enum Answer {
    Is(ChangeId),
    NoneOfThem,
    Skip,
    Stop,
}

pub(super) fn require_terminal() -> Result<(), InteractiveError> {
    if io::stdin().is_terminal() && io::stderr().is_terminal() { Ok(()) } else { Err(InteractiveError::NoTerminal) }
}

pub(super) fn ask(session: &mut Session, settings_file: Option<&Path>) -> Result<(), InteractiveError> {
    let mut asked = FxHashSet::default();
    let mut answers: BTreeMap<PathBuf, Answers> = BTreeMap::new();
    while let Some((object, choices)) = next_question(session, &asked) {
        asked.insert(object);
        let table = Report::new(session.stacks(), &session.analysis).side_by_side(object, &choices);
        let _ = writeln!(io::stderr(), "\n{table}");
        let answer = match prompt(&choices)? {
            Answer::Is(to) => Settings {
                pairs: vec![GivenPair::new(session.stacks(), Pair { from: object, to }, Origin::Command)],
                ..Settings::default()
            },
            Answer::NoneOfThem => Settings {
                keep_apart: vec![Scoped::instance(object.stack, &object.of(session.stacks()).address)],
                ..Settings::default()
            },
            Answer::Skip => continue,
            Answer::Stop => break,
        };
        let file = settings_file
            .map_or_else(|| session.stacks()[object.stack].folder.join(settings::FILE_NAME), Path::to_owned);
        let (saved, spell) = (answers.entry(file).or_default(), |address| Qualified::of(address, session.stacks()));
        saved.pairs.extend(answer.pairs.iter().map(|pair| [&pair.from, &pair.to].map(spell)));
        saved.keep_apart.extend(answer.keep_apart.iter().map(spell));
        session.amend(answer)?;
    }
    if asked.is_empty() {
        output::note(&"nothing is undecided");
    }
    for (file, answers) in answers {
        let question = format!("Save the answers in {}?", printable(&file.display().to_string()));
        if Confirm::new().with_prompt(question).default(true).wait_for_newline(true).interact()? {
            settings::append(&file, &answers)
                .map_err(|cause| InteractiveError::NotSaved { cause: cause.into(), flags: as_flags(&answers) })?;
        }
    }
    Ok(())
}

/// Anything but yes is no.
pub(super) fn confirm(question: &str) -> Result<bool, InteractiveError> {
    Ok(matches!(&*typed(&format!("{question} [y/N]"))?, "y" | "yes"))
}

/// The key of one of the choices, unless the user takes none.
pub(super) fn choose(heading: &str, choices: &[(char, &str)]) -> Result<Option<char>, InteractiveError> {
    if choices.is_empty() {
        return Ok(None);
    }
    let listed: String = choices.iter().map(|(key, deed)| format!("{key} = {deed}, ")).collect();
    let answer = typed(&format!("{heading} [{listed}Enter = leave it]"))?;
    Ok(choices.iter().map(|(key, _)| *key).find(|key| answer.chars().eq([*key])))
}

fn typed(prompt: &str) -> Result<String, InteractiveError> {
    let typed: String = Input::new().with_prompt(prompt).allow_empty(true).interact()?;
    Ok(typed.trim().to_lowercase())
}

fn as_flags(answers: &Answers) -> String {
    let word = |address: &Qualified| shell_word(&address.to_string()).into_owned();
    let pairs = answers.pairs.iter().map(|[from, to]| format!("--pair {} {}", word(from), word(to)));
    let apart = answers.keep_apart.iter().map(|address| format!("--keep-apart {}", word(address)));
    pairs.chain(apart).collect::<Vec<String>>().join(" ")
}

fn next_question(session: &Session, asked: &FxHashSet<ChangeId>) -> Option<(ChangeId, Vec<ChangeId>)> {
    session.analysis.undecided.iter().find_map(|question| {
        let object = question.from.iter().find(|object| !asked.contains(object))?;
        Some((*object, question.to.iter().copied().take(MAX_CHOICES).collect()))
    })
}

fn prompt(choices: &[ChangeId]) -> Result<Answer, InteractiveError> {
    let numbers = if choices.len() == 1 { "1".to_owned() } else { format!("1-{}", choices.len()) };
    let question = format!("Which is it? [{numbers}, n = none, s = skip, q = stop]");
    loop {
        let typed = typed(&question)?;
        let chosen = typed.parse::<usize>().ok().and_then(|number| choices.get(number.checked_sub(1)?));
        match (chosen, typed.as_str()) {
            (Some(choice), _) => return Ok(Answer::Is(*choice)),
            (None, "n") => return Ok(Answer::NoneOfThem),
            // The end of input reads as an empty line, so that must not ask again.
            (None, "s" | "") => return Ok(Answer::Skip),
            (None, "q") => return Ok(Answer::Stop),
            _ => {}
        }
    }
}
