//! The wording of remedies.

use super::{Detail, Report};
use crate::analysis::{Hazard, HazardKind, Remedy};
use crate::moves::{Obstacle, Repair, Written};
use crate::render::blocks;
use crate::stack::ChangeId;
use crate::text::shell_word;

pub(super) struct Advice {
    pub(super) text: String,
    /// Whole blocks, which work alone and together with those of the other hazards.
    pub(super) hcl: Option<String>,
}

impl Report<'_> {
    pub(super) fn remedy(&self, hazard: &Hazard) -> Advice {
        let (from, to) = (self.address(hazard.address), self.address(hazard.other));
        let (text, hcl) = match &hazard.remedy {
            Remedy::Blocks(repair) => self.repair(hazard, repair),
            Remedy::Pair => (format!("move it, with {}", self.pair_flag(hazard.address, hazard.other)), None),
            Remedy::DeleteFirst => (format!("apply the delete first, with -target={}", shell_word(&from)), None),
            Remedy::Split => (format!("split {to} into what exists and what is new, and run tfmoved again"), None),
            Remedy::AvoidReplacement => {
                ("avoid the replacement, or let only one address manage the object".into(), None)
            }
            Remedy::ReplaceContents => {
                let flag = format!("-replace={}", shell_word(&to));
                (format!("avoid the replacement, or make the contents anew with {flag}; their data is lost"), None)
            }
            Remedy::DropDeposed => (
                "remove the address with `state rm`, which drops the deposed object too, and import the object again"
                    .into(),
                None,
            ),
            Remedy::Reorder { is_asked_for, inherited_from } => (self.reorder(*is_asked_for, inherited_from), None),
        };
        Advice { text: format!("remedy: {text}{}", if hcl.is_some() { ":" } else { "" }), hcl }
    }

    fn repair(&self, hazard: &Hazard, repair: &Repair) -> (String, Option<String>) {
        let to = self.address(hazard.other);
        let leaves_others = matches!(hazard.kind, HazardKind::Exclusive | HazardKind::Overlapping);
        let rest = if leaves_others { "; whatever else it held stays in place, unmanaged" } else { "" };
        let step = match repair {
            Repair::Move if hazard.kind == HazardKind::Imported => {
                "move the object; the import then does nothing".into()
            }
            Repair::Move => "make it one replacement, which deletes first".into(),
            Repair::Forget => format!("forget the old address without destroying the object{rest}"),
            Repair::Import(_) => format!("import it as {to}"),
            Repair::ForgetAndImport(_) => format!("forget the old address, and import the object as {to}{rest}"),
            Repair::HandOver => "forget it under the old type and import it under the new one".into(),
        };
        let without_blocks = || (format!("{step}; `tfmoved blocks` gives the blocks"), None);
        match self.written_repairs().get(&hazard.pair()) {
            Some(Written::Here(_) | Written::With(_)) if self.detail == Detail::Brief || !self.shows_hcl => {
                without_blocks()
            }
            Some(Written::Here(plan)) => {
                let hcl: Vec<String> = blocks::files(plan).into_iter().map(|file| file.hcl).collect();
                (step, Some(hcl.join("\n")).filter(|hcl| !hcl.is_empty()))
            }
            Some(Written::With(first)) => (format!("{step}, by the blocks given for {}", self.pair_name(*first)), None),
            Some(Written::Refused(obstacle)) => (format!("{step}. No blocks are given: {obstacle}"), None),
            Some(Written::Skipped) | None => without_blocks(),
        }
    }

    pub(super) fn obstacle_to(&self, hazard: &Hazard) -> Option<Obstacle> {
        match self.written_repairs().get(&hazard.pair())? {
            Written::Refused(obstacle) => Some(*obstacle),
            _ => None,
        }
    }

    fn reorder(&self, is_asked_for: Option<bool>, inherited_from: &[ChangeId]) -> String {
        let dependants = self.names(inherited_from);
        let place = match (is_asked_for, inherited_from.is_empty()) {
            (Some(true), true) => "its lifecycle block".to_owned(),
            (Some(true), false) => format!("its lifecycle block, and that of {dependants}, which depends on it"),
            (Some(false), false) => format!("{dependants}, from which it inherits that"),
            (None, false) => format!("its lifecycle block and that of {dependants}, from which it may inherit that"),
            (Some(false), true) => "what depends on it, from which it inherits that".to_owned(),
            (None, true) => "its lifecycle block, or from what depends on it".to_owned(),
        };
        format!("give the new object another name, or take create_before_destroy out of {place}")
    }
}
