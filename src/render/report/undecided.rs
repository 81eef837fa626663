//! The wording of open questions.

use super::Report;
use super::outline::{Entry, Section, Tone};
use crate::analysis::{Subject, Undecided};
use crate::plan::Action;
use crate::text::counted;
use crate::value::AttributePath;

impl Report<'_> {
    pub(super) fn undecided_section(&self) -> Section {
        let questions = &self.analysis.undecided;
        let count: usize = questions.iter().map(|question| question.from.len() + question.waiting.len()).sum();
        let is_forgotten = self.analysis.open_questions().any(|id| id.of(self.stacks).action == Action::Forget);
        let fate = if is_forgotten { "destroyed or forgotten" } else { "destroyed" };
        Section {
            title: format!("{count} undecided, and {fate} unless you choose"),
            tone: Tone::Doubt,
            entries: self.capped(questions.iter().filter(|question| self.shows(question.from[0])), |question| {
                self.question_entry(question)
            }),
        }
    }

    fn question_entry(&self, question: &Undecided) -> Entry {
        let (from, to, pair) = (self.names(&question.from), self.names(&question.to), question.suggestion);
        let is_single = question.from.len() == 1 && question.to.len() == 1;
        let headline = match (&question.refused, question.from.len()) {
            (Some(_), _) if is_single => format!("{from} may be {to}"),
            (Some(_), _) => format!("{from} may be among {to}"),
            (None, _) if is_single => format!("{from} may be {to}"),
            (None, 1) => format!("{from} fits {to} equally"),
            (None, _) => format!("{from} fit {to} equally"),
        };
        let mut details = Vec::new();
        if let Some(refused) = &question.refused {
            let which = if is_single { String::new() } else { format!("for {}, ", self.pair_name(pair)) };
            details.push(format!("but {which}{}", self.refusal(refused)));
            let is_told =
                |path: &AttributePath| matches!(&refused.subject, Subject::Change(change) if change.path == *path);
            let untold: Vec<_> = question.differences.iter().filter(|change| !is_told(&change.path)).collect();
            if !untold.is_empty() {
                let label = if untold.len() < question.differences.len() { "they also differ" } else { "they differ" };
                details.extend(Self::labelled(label, self.change_lines(untold.into_iter())));
            }
            if matches!(refused.subject, Subject::Scope(_)) {
                details.push("a saved plan, or letting tfmoved plan the folder, may show it".to_owned());
            }
        }
        if !question.waiting.is_empty() {
            let verb = if question.waiting.len() == 1 { "waits" } else { "wait" };
            let count = counted(question.waiting.len(), "other object");
            details.push(format!("{count} {verb} on the answer: {}", self.names(&question.waiting)));
        }
        let advice = if is_single { "if so, pass" } else { "choose with" };
        details.push(format!("{advice}: {}", self.pair_flag(pair.from, pair.to)));
        Entry { headline, details }
    }
}
