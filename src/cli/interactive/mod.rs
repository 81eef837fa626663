//! `--interactive`: asks about each undecided object, and lets each answer propagate before the next question.

mod address;
mod answers;
mod question;

use std::path::Path;

use rustc_hash::FxHashSet;

use super::error::CliError;
use super::session::Session;
use super::{output, prompt};
use crate::analysis::choices;
use crate::settings::Settings;
use crate::stack::{ChangeId, Pair};
use crate::text::counted;
use answers::{Answer, Step, Wish};
use question::{Question, Reply};

struct Interview<'s> {
    session: &'s mut Session,
    /// The user's word before the first question.
    start: Settings,
    steps: Vec<Step>,
}

/// Why no more is asked.
#[derive(PartialEq, Eq)]
enum End {
    Finished,
    InputEnded,
}

pub(super) fn ask(session: &mut Session, settings_file: Option<&Path>) -> Result<(), CliError> {
    session.was_asked = true;
    let mut interview = Interview { start: session.settings.clone(), session, steps: Vec::new() };
    if interview.waiting().is_empty() {
        output::note(&"nothing is undecided");
    }
    loop {
        let end = interview.ask_the_rest()?;
        let files = answers::by_file(interview.session.stacks(), &interview.steps, settings_file);
        if files.is_empty() {
            return Ok(());
        }
        match if end == End::Finished { answers::ask_to_save(&files)? } else { Wish::Discard } {
            Wish::Save => return answers::save(interview.session, &files),
            Wish::Back => interview.back()?,
            Wish::Discard => {
                let flags = answers::as_flags(interview.session.stacks(), &files);
                output::note(&format_args!("the answers hold for this run only; as flags they are: {flags}"));
                return Ok(());
            }
        }
    }
}

impl Interview<'_> {
    /// The objects that are still to be asked about, in order.
    fn waiting(&self) -> Vec<ChangeId> {
        let asked: FxHashSet<ChangeId> = self.steps.iter().map(|step| step.object).collect();
        let objects = self.session.analysis.undecided.iter().flat_map(|question| {
            let first = question.suggestion.from;
            [first].into_iter().chain(question.from.iter().copied().filter(move |own| *own != first))
        });
        objects.filter(|object| !asked.contains(object)).collect()
    }

    fn ask_the_rest(&mut self) -> Result<End, CliError> {
        loop {
            let waiting = self.waiting();
            let Some(&object) = waiting.first() else { return Ok(End::Finished) };
            let mut question = Question::new(object, choices(self.session.stacks(), &self.session.settings, object)?);
            prompt::say(&format!("\nQuestion {} of {}", self.steps.len() + 1, self.steps.len() + waiting.len()));
            question.show(self.session);
            loop {
                match question.reply(self.session)? {
                    Reply::Stop => return Ok(End::Finished),
                    Reply::InputEnded => return Ok(End::InputEnded),
                    Reply::Back if self.steps.is_empty() => prompt::say("This is the first question."),
                    Reply::Back => break self.back()?,
                    Reply::Answer(answer) if self.take(Step { object, answer }, &waiting[1..]) => break,
                    Reply::Answer(_) => {}
                }
            }
        }
    }

    /// Whether the step could be taken. `expected` are the objects that were to be asked about after it.
    fn take(&mut self, step: Step, expected: &[ChangeId]) -> bool {
        let found = self.session.analysis.pairs();
        if step.answer != Answer::Skip {
            let mut settings = self.session.settings.clone();
            settings.extend(step.word(self.session.stacks()));
            if let Err(clash) = self.session.analyse_with(settings) {
                prompt::say(&format!("That cannot be: {clash}."));
                return false;
            }
        }
        self.steps.push(step);
        self.tell_what_followed(&found, expected);
        true
    }

    /// The total changes with an answer, so this says why.
    fn tell_what_followed(&self, found: &[Pair], expected: &[ChangeId]) {
        let pairs: FxHashSet<Pair> = self.session.analysis.pairs().into_iter().collect();
        for undone in found.iter().filter(|pair| !pairs.contains(pair)) {
            prompt::say(&format!("That undoes the move {}; b takes it back.", undone.name(self.session.stacks())));
        }
        let (before, now): (FxHashSet<ChangeId>, FxHashSet<ChangeId>) =
            (expected.iter().copied().collect(), self.waiting().into_iter().collect());
        let changes = [
            ("settles", before.difference(&now).count(), "other question"),
            ("opens", now.difference(&before).count(), "new question"),
        ];
        for (verb, count, noun) in changes.into_iter().filter(|(_, count, _)| *count > 0) {
            prompt::say(&format!("That {verb} {}.", counted(count, noun)));
        }
    }

    fn back(&mut self) -> Result<(), CliError> {
        if self.steps.pop().is_some_and(|step| step.answer != Answer::Skip) {
            let mut settings = self.start.clone();
            self.steps.iter().for_each(|step| settings.extend(step.word(self.session.stacks())));
            self.session.analyse_with(settings)?;
        }
        Ok(())
    }
}
