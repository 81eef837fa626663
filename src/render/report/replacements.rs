//! The wording of what is still replaced.

use std::hash::Hash;
use std::mem::discriminant;

use super::outline::{Entry, Section, Tone, labelled};
use super::{Detail, Report};
use crate::analysis::{Cause, Forcing, Replacement};
use crate::text::counted;

const MAX_CASCADE_LINES: usize = 8;

impl<'a> Report<'a> {
    pub(super) fn replacement_section(&self) -> Section {
        let shown = self.analysis.replacements.iter();
        let alike =
            self.alike(shown, |own| (self.replacement_sort(own), (self.detail != Detail::Brief).then_some(own.id)));
        let entries = self.entries(alike, |alike| alike[0].id.stack, |report, alike| report.replacement_entry(alike));
        Section { title: format!("{} still replaced", self.replaced_count()), tone: Tone::Danger, entries }
    }

    pub(super) fn replaced_count(&self) -> usize {
        self.analysis.replacements.iter().map(|replacement| 1 + replacement.cascade.len()).sum()
    }

    /// Replacements of one sort are of one block, and forced by the same attributes.
    pub(super) fn replacement_sort(&self, replacement: &Replacement) -> impl Hash + Eq + use<'a> {
        let forcing = if let Cause::Forced(forcing) = &replacement.cause { &forcing[..] } else { &[] };
        let paths: Vec<_> = forcing.iter().map(|each| each.change.path.clone()).collect();
        (self.block(replacement.id), discriminant(&replacement.cause), paths)
    }

    pub(super) fn replacement_entry(&self, alike: &[&Replacement]) -> Entry {
        let replacement = alike[0];
        let mut details = match &replacement.cause {
            Cause::Requested => vec!["asked for with -replace".to_owned()],
            Cause::Tainted => vec!["tainted; `untaint` keeps it".to_owned()],
            Cause::Triggered => vec!["triggered by replace_triggered_by".to_owned()],
            Cause::Forced(forcing) if forcing.is_empty() => {
                vec!["forced by a change that the plan does not name".to_owned()]
            }
            Cause::Forced(forcing) => self.forcing_lines(forcing),
        };
        details.extend(self.cascade_lines(replacement));
        let others =
            alike[1..].iter().flat_map(|own| [own.id].into_iter().chain(own.cascade.iter().map(|(id, _)| *id)));
        details.extend(self.likewise(others));
        Entry { headline: self.name(replacement.id), details }
    }

    fn cascade_lines(&self, Replacement { cascade, .. }: &Replacement) -> Vec<String> {
        let limit = if self.detail.folds() { MAX_CASCADE_LINES } else { usize::MAX };
        let alike = self.alike(cascade.iter(), |(id, path)| (self.block(*id), path.clone()));
        let rows = alike.iter().take(limit).map(|same| {
            format!("  {}, through {}", self.instances(&same.iter().map(|(id, _)| *id).collect::<Vec<_>>()), same[0].1)
        });
        let left: usize = alike.iter().skip(limit).map(Vec::len).sum();
        let label =
            (!cascade.is_empty()).then(|| format!("which replaces {}:", counted(cascade.len(), "other object")));
        label
            .into_iter()
            .chain(rows)
            .chain((left > 0).then(|| format!("  … and {left} more; -v lists them all")))
            .collect()
    }

    fn forcing_lines(&self, forcing: &[Forcing]) -> Vec<String> {
        let paths = |is_wanted: fn(&Forcing) -> bool| {
            let paths: Vec<String> =
                forcing.iter().filter(|each| is_wanted(each)).map(|each| each.change.path.to_string()).collect();
            (!paths.is_empty()).then(|| paths.join(", "))
        };
        let mut lines = labelled("forced by", self.change_lines(forcing.iter().map(|each| &each.change)));
        lines.extend(paths(|each| each.refresh_may_clear).map(|paths| {
            format!("the state lacks {paths}, which a newer provider defaults: a refresh will probably clear this")
        }));
        // Ignoring only some of them would keep nothing.
        let all_avoidable = forcing.iter().all(|each| each.can_be_ignored || each.refresh_may_clear);
        lines.extend(
            paths(|each| each.can_be_ignored)
                .filter(|_| all_avoidable)
                .map(|paths| format!("to keep it as it is: lifecycle {{ ignore_changes = [{paths}] }}")),
        );
        lines
    }
}
