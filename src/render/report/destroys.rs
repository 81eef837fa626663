//! The wording of what is still deleted.

use std::hash::Hash;

use super::outline::{Entry, Section, Tone, grouped, labelled};
use super::{Detail, Report};
use crate::analysis::{Deletion, DeletionReason, Objection};
use crate::stack::ChangeId;

/// In the brief form, a create that differs in more attributes than this is not near enough to name.
const MAX_BRIEF_DIFFERENCES: usize = 2;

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

impl<'a> Report<'a> {
    pub(super) fn deletion_section(&self) -> Section {
        let shown = self.settled_deletions();
        let entries = match self.detail {
            Detail::Brief => {
                grouped(shown, |own| self.reason(own)).iter().map(|same| self.deletion_rows(same)).collect()
            }
            _ => {
                let alike = self.alike(shown, |own| (self.deletion_sort(own), own.nearest.as_ref().map(|_| own.id)));
                self.entries(alike, |alike| alike[0].id.stack, |report, alike| report.deletion_entry(alike))
            }
        };
        Section { title: format!("{} still destroyed", self.settled_deletions().count()), tone: Tone::Danger, entries }
    }

    /// Those that no question is about.
    pub(super) fn settled_deletions(&self) -> impl Iterator<Item = &'a Deletion> + use<'a> {
        self.analysis.deletions.iter().filter(|deletion| deletion.reason != DeletionReason::Undecided)
    }

    /// Deletions of one sort are of one block, for the same reason.
    pub(super) fn deletion_sort(&self, deletion: &Deletion) -> impl Hash + Eq + use<'a> {
        (self.block(deletion.id), self.reason(deletion))
    }

    pub(super) fn deletion_entry(&self, alike: &[&Deletion]) -> Entry {
        let (first, ids) = (alike[0], alike.iter().map(|own| own.id).collect::<Vec<ChangeId>>());
        let mut details = vec![self.reason(first).to_owned()];
        if let Some(nearest) = first.nearest.as_ref().filter(|_| alike.len() == 1 && !self.is_told_as_hazard(first)) {
            let label = format!("nearest is {}, which {}", self.name(nearest.id), objection_text(&nearest.objection));
            details.extend(labelled(&label, self.change_lines(nearest.differences.iter())));
        }
        Entry { headline: self.instances(&ids), details }
    }

    /// Those with one reason: the reason once, and a row for each block.
    fn deletion_rows(&self, deletions: &[&Deletion]) -> Entry {
        let blocks = grouped(deletions, |own| self.block(own.id));
        let rows = self.entries(
            blocks,
            |same| same[0].id.stack,
            |report, same| {
                let name = report.instances(&same.iter().map(|own| own.id).collect::<Vec<ChangeId>>());
                Entry::row(name + &report.near_miss(same[0]).filter(|_| same.len() == 1).unwrap_or_default())
            },
        );
        let reason = self.reason(deletions[0]);
        match &rows[..] {
            [only] => Entry { headline: only.headline.clone(), details: vec![reason.to_owned()] },
            _ => Entry {
                headline: format!("For each of these, {reason}:"),
                details: rows.into_iter().map(|row| row.headline).collect(),
            },
        }
    }

    fn near_miss(&self, deletion: &Deletion) -> Option<String> {
        let nearest = deletion.nearest.as_ref().filter(|_| !self.is_told_as_hazard(deletion))?;
        let paths: Vec<String> = nearest.differences.iter().map(|change| change.path.to_string()).collect();
        let how = match nearest.objection {
            Objection::Settings | Objection::Identity if paths.len() > MAX_BRIEF_DIFFERENCES => return None,
            Objection::Settings | Objection::Identity if !paths.is_empty() => {
                format!("differs in {}", paths.join(" and "))
            }
            _ => objection_text(&nearest.objection),
        };
        Some(format!("  (nearest is {}, which {how})", self.name(nearest.id)))
    }

    fn is_told_as_hazard(&self, deletion: &Deletion) -> bool {
        deletion.reason == DeletionReason::Removed && self.is_hazard(deletion.id)
    }

    fn reason(&self, deletion: &Deletion) -> &'static str {
        let is_outranked = deletion.nearest.as_ref().is_some_and(|nearest| nearest.objection == Objection::Outranked);
        match deletion.reason {
            _ if self.is_told_as_hazard(deletion) => "see the hazard above",
            DeletionReason::Removed if deletion.is_kept_apart => "you keep it apart",
            DeletionReason::Removed if is_outranked => "nothing that is left over is this object",
            DeletionReason::Removed | DeletionReason::Undecided => "nothing that the plan creates is this object",
            DeletionReason::Displaced => "another object moves to its address, and no address wants this one",
            DeletionReason::Deposed => "a deposed object, left by a replacement that failed",
            DeletionReason::Retyped => "a resource of another type stands for it, and no move can cross these types",
        }
    }
}
