//! The wording of hazards, and of what would happen on apply.

use std::hash::Hash;
use std::mem::discriminant;

use super::outline::{Entry, Section, Tone};
use super::remedies::Advice;
use super::verdict::POSSIBLE_HAZARD;
use super::{Detail, Report};
use crate::analysis::{Hazard, HazardKind, Remedy};
use crate::plan::Role;
use crate::text::{counted, printable};

const SCOPE_ADVICE: &str = "plan JSON does not say; a saved plan, or letting tfmoved plan the folder, may";

impl Report<'_> {
    pub(super) fn hazard_section(&self) -> Section {
        let hazards = &self.analysis.hazards;
        Section { title: counted(hazards.len(), "hazard"), tone: Tone::Danger, entries: self.hazard_entries(hazards) }
    }

    pub(super) fn possible_hazard_section(&self) -> Section {
        let hazards = &self.analysis.possible_hazards;
        let title = counted(hazards.len(), POSSIBLE_HAZARD);
        Section { title, tone: Tone::Doubt, entries: self.hazard_entries(hazards) }.saying_once(SCOPE_ADVICE)
    }

    fn hazard_entries(&self, hazards: &[Hazard]) -> Vec<Entry> {
        // Each has blocks of its own, so they fold only where those are left out.
        let is_folded = self.detail == Detail::Brief || !self.shows_hcl;
        let copy = |own: &Hazard| self.analysis.has_copies.then_some(own.address.stack);
        let alike =
            self.alike(hazards.iter(), |own| (copy(own), self.hazard_sort(own), (!is_folded).then(|| own.pair())));
        self.entries(alike, |alike| alike[0].address.stack, |report, alike| report.hazard_entry(alike))
    }

    /// Hazards of one sort do the same harm, and have the same remedy.
    pub(super) fn hazard_sort(&self, hazard: &Hazard) -> impl Hash + Eq + use<> {
        let repair = if let Remedy::Blocks(repair) = &hazard.remedy { Some(discriminant(repair)) } else { None };
        let remedy = (discriminant(&hazard.remedy), repair, self.obstacle_to(hazard));
        (hazard.kind, self.consequence(hazard), remedy, hazard.unknown_scope.clone())
    }

    pub(super) fn hazard_entry(&self, alike: &[&Hazard]) -> Entry {
        let (hazard, headline) = (alike[0], self.hazard_headline(alike[0]));
        let mut entry = match &hazard.unknown_scope {
            Some(scope) => Entry {
                headline: format!("{headline}, if both are in one {}", printable(scope)),
                details: vec![SCOPE_ADVICE.to_owned()],
            },
            None => {
                let Advice { text, hcl } = self.remedy(hazard);
                let hcl = hcl.iter().flat_map(|hcl| hcl.lines()).map(|line| format!("  {line}"));
                Entry {
                    headline,
                    details: [self.consequence(hazard).to_owned(), text].into_iter().chain(hcl).collect(),
                }
            }
        };
        entry.details.extend(self.likewise(alike[1..].iter().map(|own| own.address)));
        entry
    }

    pub(crate) fn hazard_in_brief(&self, hazard: &Hazard) -> String {
        format!("{}; {}", self.hazard_headline(hazard), self.remedy(hazard).text)
    }

    fn hazard_headline(&self, hazard: &Hazard) -> String {
        let (address, other) = (self.name(hazard.address), self.name(hazard.other));
        match hazard.kind {
            HazardKind::TwoTypes => format!("{address} and {other} are one object under two types"),
            HazardKind::Overlapping => format!("{address} includes what {other} manages"),
            HazardKind::Conflict => format!("{address} and {other} cannot exist together"),
            HazardKind::ManagedTwice if hazard.address.of(self.stacks).role == Role::Deposed => {
                format!("the deposed object of {address} is the one that {other} manages")
            }
            HazardKind::ManagedTwice => format!("{address} is the object that {other} manages too"),
            HazardKind::Imported => format!("{address} is the object that {other} imports"),
            HazardKind::Recreated => format!("{address} is the object that {other} creates"),
            HazardKind::Exclusive => format!("{address} has sole charge of what {other} manages"),
            HazardKind::NameTaken => format!("{address} has the name that {other} wants, which is unique everywhere"),
            HazardKind::Inlined => format!("{address} is what {other} now lists inline"),
            HazardKind::AlreadyExists => format!("{address} already holds what {other} creates"),
            HazardKind::Contained => format!("{address} holds {other}, which the plan keeps"),
            HazardKind::CreateBeforeDestroy => {
                format!("{address} is replaced by an object of the same identity, created first")
            }
        }
    }

    pub(super) fn consequence(&self, hazard: &Hazard) -> &'static str {
        let is_created = hazard.other.of(self.stacks).action.creates();
        match hazard.kind {
            HazardKind::TwoTypes | HazardKind::Overlapping | HazardKind::Recreated if is_created => {
                "on apply: the delete and the create race, so the create fails or the delete removes what it made"
            }
            HazardKind::AlreadyExists => "on apply: the create fails as a duplicate, halfway through",
            HazardKind::Contained => {
                "on apply: the contents go with their container, while the state goes on listing them"
            }
            HazardKind::Conflict | HazardKind::NameTaken => {
                "on apply: nothing makes the delete come first, so the create can fail and leave neither"
            }
            HazardKind::Imported => "on apply: the object is imported and then destroyed",
            HazardKind::Exclusive => {
                "on apply: the delete removes every member, this one too, while the state goes on listing it"
            }
            HazardKind::CreateBeforeDestroy => {
                "on apply: the create fails as a duplicate, or succeeds and the delete then removes the new object"
            }
            HazardKind::TwoTypes
            | HazardKind::Overlapping
            | HazardKind::Recreated
            | HazardKind::ManagedTwice
            | HazardKind::Inlined => "on apply: the object is destroyed, while the state goes on listing it",
        }
    }
}
