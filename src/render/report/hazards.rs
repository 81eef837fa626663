//! The wording of hazards: what would happen on apply, and the remedy.

use std::sync::atomic::Ordering::Relaxed;

use super::Report;
use super::outline::{Entry, Section, Tone};

use crate::analysis::{Hazard, HazardKind};
use crate::plan::{Action, Role};
use crate::render::blocks;
use crate::stack::{ChangeId, Pair};
use crate::text::{counted, printable, shell_word};

pub(super) struct Remedy {
    pub(super) text: String,
    pub(super) hcl: Option<String>,
}

impl Report<'_> {
    pub(super) fn hazard_section(&self) -> Section {
        let entries = self.capped(&self.analysis.hazards, |hazard| {
            let Remedy { text, hcl } = self.remedy(hazard);
            let hcl = hcl.iter().flat_map(|hcl| hcl.lines()).map(|line| format!("  {line}"));
            Entry {
                headline: self.hazard_headline(hazard),
                details: [self.consequence(hazard).to_owned(), text].into_iter().chain(hcl).collect(),
            }
        });
        Section { title: counted(self.analysis.hazards.len(), "hazard"), tone: Tone::Danger, entries }
    }

    pub(super) fn possible_hazard_section(&self) -> Section {
        let hazards = &self.analysis.possible_hazards;
        let entries = self.capped(hazards, |hazard| {
            let scope = printable(hazard.unknown_scope.as_deref().unwrap_or_default());
            Entry {
                headline: format!("{}, if both are in one {scope}", self.hazard_headline(hazard)),
                details: vec![
                    "the plan does not say; the folder or a saved plan, in place of plan JSON, may".to_owned(),
                ],
            }
        });
        Section { title: counted(hazards.len(), "possible hazard"), tone: Tone::Doubt, entries }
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
            HazardKind::Conflict => {
                "on apply: nothing makes the delete come first, so the create can fail and leave neither"
            }
            HazardKind::Imported => "on apply: the object is imported and then destroyed",
            HazardKind::Exclusive => {
                "on apply: the delete removes every member, this one too, while the state goes on listing it"
            }
            HazardKind::CreateBeforeDestroy => {
                "on apply: the create fails as a duplicate, or succeeds and the delete then removes the new object"
            }
            HazardKind::TwoTypes | HazardKind::Overlapping | HazardKind::Recreated | HazardKind::ManagedTwice => {
                "on apply: the object is destroyed, while the state goes on listing it"
            }
        }
    }

    pub(super) fn remedy(&self, hazard: &Hazard) -> Remedy {
        let pair = Pair { from: hazard.address, to: hazard.other };
        let (from, to) = (pair.from.of(self.stacks), pair.to.of(self.stacks));
        let advice = |text: &str, hcl: Option<String>| Remedy {
            text: format!("remedy: {text}{}", if hcl.is_some() { ":" } else { "" }),
            hcl,
        };
        let blocks_for = |pairs: &[Pair], handovers: &[Pair]| {
            let size: usize = self.stacks.iter().map(|stack| stack.plan.changes.len()).sum();
            self.simulation_budget.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(size)).ok()?;
            let plan = self.block_plan(pairs, handovers);
            plan.unexpressed
                .is_empty()
                .then(|| blocks::files(&plan).into_iter().map(|file| file.hcl).collect::<String>())
                .filter(|hcl| !hcl.is_empty())
        };
        let is_movable = from.address.resource_type() == to.address.resource_type() && to.action == Action::Create;
        match hazard.kind {
            HazardKind::CreateBeforeDestroy => advice(
                "give the new object another name, as with name_prefix, or let the delete come first",
                Some("lifecycle {\n  create_before_destroy = false\n}\n".to_owned()),
            ),
            _ if from.role == Role::Deposed => advice(
                "remove the address with `state rm`, which drops the deposed object too, and import the object again",
                None,
            ),
            _ if from.action != Action::Delete => {
                advice("avoid the replacement, or let only one address manage the object", None)
            }
            HazardKind::Conflict if is_movable => advice(
                &format!("make it one replacement, which deletes first, with {}", self.pair_flag(pair.from, pair.to)),
                blocks_for(&[pair], &[]),
            ),
            HazardKind::Conflict => {
                advice(&format!("apply the delete first, with -target={}", shell_word(&self.address(pair.from))), None)
            }
            HazardKind::Recreated => {
                advice(&format!("move it, with {}", self.pair_flag(pair.from, pair.to)), blocks_for(&[pair], &[]))
            }
            HazardKind::Imported if !pair.crosses_states() => {
                advice("delete the import block, and move the object instead", blocks_for(&[pair], &[]))
            }
            HazardKind::TwoTypes | HazardKind::Overlapping if to.action == Action::Create => {
                match self.analysis.handovers.binary_search(&pair).is_ok().then(|| blocks_for(&[], &[pair])).flatten() {
                    Some(hcl) => advice("forget it under the old type and import it under the new one", Some(hcl)),
                    None => advice(
                        &format!("import the object as {}, and forget the old address", self.address(pair.to)),
                        Some(self.forgetting(pair.from)),
                    ),
                }
            }
            _ => advice("forget the old address without destroying the object", Some(self.forgetting(pair.from))),
        }
    }

    fn forgetting(&self, id: ChangeId) -> String {
        blocks::forgetting(&self.stacks[id.stack], id.position)
    }
}
