//! The wording of what is still deleted or replaced.

use super::outline::{Entry, Section, Tone};
use super::{Detail, Report};
use crate::analysis::{Cause, Deletion, DeletionReason, Forcing, Objection, Replacement};
use crate::text::counted;

const MAX_CASCADE_LINES: usize = 8;

pub(super) fn objection_text(objection: &Objection) -> String {
    match objection {
        Objection::Unsure => "may be the same object".to_owned(),
        Objection::Outranked => "fits another object better".to_owned(),
        Objection::Settings => "differs in too much".to_owned(),
        Objection::Identity => "is another object".to_owned(),
        Objection::Scope(scope) => format!("is in another {scope}"),
        Objection::Type => "has a type that the engine cannot move it to".to_owned(),
    }
}

impl Report<'_> {
    pub(super) fn deletion_section(&self) -> Section {
        let is_settled = |deletion: &&Deletion| deletion.reason != DeletionReason::Undecided;
        let deletions: Vec<&Deletion> = self.analysis.deletions.iter().filter(is_settled).collect();
        let repeats = |a: &&Deletion, b: &&Deletion| {
            let (first, second) = (&a.id.of(self.stacks).address, &b.id.of(self.stacks).address);
            let same_family =
                a.id.stack == b.id.stack && first.module == second.module && first.resource == second.resource;
            self.detail == Detail::Folded
                && same_family
                && a.reason == b.reason
                && self.is_hazard(a) == self.is_hazard(b)
                && a.nearest.is_none()
                && b.nearest.is_none()
        };
        let entries = self.capped(deletions.chunk_by(repeats).filter(|alike| self.shows(alike[0].id)), |alike| {
            let ids: Vec<_> = alike.iter().map(|deletion| deletion.id).collect();
            Entry { headline: self.names(&ids), details: self.deletion_details(alike[0]) }
        });
        Section { title: format!("{} still destroyed", deletions.len()), tone: Tone::Danger, entries }
    }

    fn is_hazard(&self, deletion: &Deletion) -> bool {
        self.analysis.hazards.binary_search_by_key(&deletion.id, |hazard| hazard.address).is_ok()
    }

    fn deletion_details(&self, deletion: &Deletion) -> Vec<String> {
        let is_outranked = deletion.nearest.as_ref().is_some_and(|nearest| nearest.objection == Objection::Outranked);
        let reason = match deletion.reason {
            DeletionReason::Removed if self.is_hazard(deletion) => return vec!["see the hazard above".to_owned()],
            DeletionReason::Removed if deletion.is_kept_apart => "you keep it apart",
            DeletionReason::Removed if is_outranked => "nothing that is left over is this object",
            DeletionReason::Removed | DeletionReason::Undecided => "nothing that the plan creates is this object",
            DeletionReason::Displaced => "another object moves to its address, and no address wants this one",
            DeletionReason::Deposed => "a deposed object, left by a replacement that failed",
            DeletionReason::Retyped => "a resource of another type stands for it, and no move can cross these types",
        };
        let nearest = deletion.nearest.iter().flat_map(|nearest| {
            let label = format!("nearest is {}, which {}", self.name(nearest.id), objection_text(&nearest.objection));
            Self::labelled(&label, self.change_lines(nearest.differences.iter()))
        });
        [reason.to_owned()].into_iter().chain(nearest).collect()
    }

    pub(super) fn replacement_section(&self) -> Section {
        let replacements = &self.analysis.replacements;
        let count: usize = replacements.iter().map(|replacement| 1 + replacement.cascade.len()).sum();
        let entries = self.capped(replacements.iter().filter(|own| self.shows(own.id)), |replacement| {
            self.replacement_entry(replacement)
        });
        Section { title: format!("{count} still replaced"), tone: Tone::Danger, entries }
    }

    fn replacement_entry(&self, replacement: &Replacement) -> Entry {
        let mut details = match &replacement.cause {
            Cause::Requested => vec!["asked for with -replace".to_owned()],
            Cause::Tainted => vec!["tainted; `untaint` keeps it".to_owned()],
            Cause::Triggered => vec!["triggered by replace_triggered_by".to_owned()],
            Cause::Forced(forcing) if forcing.is_empty() => {
                vec!["forced by a change that the plan does not name".to_owned()]
            }
            Cause::Forced(forcing) => self.forcing_lines(forcing),
        };
        let limit = if self.detail == Detail::Folded { MAX_CASCADE_LINES } else { usize::MAX };
        if !replacement.cascade.is_empty() {
            details.push(format!("which replaces {}:", counted(replacement.cascade.len(), "other object")));
        }
        details.extend(
            replacement.cascade.iter().take(limit).map(|(id, path)| format!("  {}, through {path}", self.name(*id))),
        );
        details.extend(
            (replacement.cascade.len() > limit)
                .then(|| format!("  … and {} more; -v lists them all", replacement.cascade.len() - limit)),
        );
        Entry { headline: self.name(replacement.id), details }
    }

    fn forcing_lines(&self, forcing: &[Forcing]) -> Vec<String> {
        let paths = |is_wanted: fn(&Forcing) -> bool| {
            let paths: Vec<String> =
                forcing.iter().filter(|each| is_wanted(each)).map(|each| each.change.path.to_string()).collect();
            (!paths.is_empty()).then(|| paths.join(", "))
        };
        let mut lines = Self::labelled("forced by", self.change_lines(forcing.iter().map(|each| &each.change)));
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
