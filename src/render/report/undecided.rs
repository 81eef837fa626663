//! The wording of open questions.

use std::hash::Hash;

use super::outline::{Entry, Section, Tone, labelled};
use super::{Detail, Report};
use crate::address::InstanceKey;
use crate::analysis::{Subject, Undecided};
use crate::plan::Action;
use crate::text::counted;
use crate::value::AttributePath;

const SCOPE_ADVICE: &str = "a saved plan, or letting tfmoved plan the folder, may show it";

impl<'a> Report<'a> {
    pub(super) fn undecided_section(&self) -> Section {
        let is_forgotten = self.analysis.open_questions().any(|id| id.of(self.stacks).action == Action::Forget);
        let fate = if is_forgotten { "destroyed or forgotten" } else { "destroyed" };
        let shown = self.analysis.undecided.iter();
        let alike =
            self.alike(shown, |own| (self.question_sort(own), (self.detail != Detail::Brief).then(|| own.from[0])));
        let section = Section {
            title: format!("{} undecided, and {fate} unless you choose", self.analysis.undecided_count()),
            tone: Tone::Doubt,
            entries: self.entries(alike, |alike| alike[0].from[0].stack, |report, alike| report.question_entry(alike)),
        };
        section.saying_once(SCOPE_ADVICE)
    }

    /// Questions of one sort are about the same two blocks, for the same reason.
    pub(super) fn question_sort(&self, question: &Undecided) -> impl Hash + Eq + use<'a> {
        let guard = question.refused.as_ref().map(|refused| refused.id);
        (self.block(question.suggestion.from), self.block(question.suggestion.to), guard)
    }

    pub(super) fn question_entry(&self, alike: &[&Undecided]) -> Entry {
        let question = alike[0];
        let (from, to, pair) = (self.names(&question.from), self.names(&question.to), question.suggestion);
        let is_single = question.from.len() == 1 && question.to.len() == 1;
        let headline = match (&question.refused, question.from.len()) {
            _ if is_single => format!("{from} may be {to}"),
            (Some(_), _) => format!("{from} may be among {to}"),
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
            if !untold.is_empty() && self.detail != Detail::Brief {
                let label = if untold.len() < question.differences.len() { "they also differ" } else { "they differ" };
                details.extend(labelled(label, self.change_lines(untold.into_iter())));
            }
            if matches!(refused.subject, Subject::Scope(_)) {
                details.push(SCOPE_ADVICE.to_owned());
            }
        }
        if !question.waiting.is_empty() {
            let verb = if question.waiting.len() == 1 { "waits" } else { "wait" };
            let count = counted(question.waiting.len(), "other object");
            details.push(format!("{count} {verb} on the answer: {}", self.names(&question.waiting)));
        }
        let advice = if is_single { "if so, pass" } else { "say which is which, in the form" };
        // An example between two lists would be pasted, and is wrong wherever the list has shifted.
        let is_numbered = |key: &InstanceKey| matches!(key, InstanceKey::Index(_)) || key.numbered().is_some();
        let flag = match question.from.len() > 1 && pair.from.of(self.stacks).address.keys().any(is_numbered) {
            true => "--pair OLD NEW".to_owned(),
            false => self.pair_flag(pair.from, pair.to),
        };
        details.push(format!("{advice}: {flag}"));
        details.extend(self.likewise(alike[1..].iter().flat_map(|own| own.from.iter().chain(&own.waiting)).copied()));
        Entry { headline, details }
    }
}
