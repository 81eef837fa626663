//! What a module's callers pass it otherwise than before. Compared by itself, the module cannot see that.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::sides::{Sides, call_of};
use crate::config::symbolic::{PartId, Term};
use crate::config::{ListEdit, ModuleCall};
use crate::value::Text;

#[derive(Clone, Default, PartialEq)]
pub(super) struct CallerEdits {
    /// The variables that get another value, which the code spells out.
    pub(super) values: BTreeSet<Text>,
    /// Those that it did not pass before, and that do not get their default.
    pub(super) added: BTreeSet<Text>,
    /// The attributes and other texts that only its new arguments have.
    pub(super) attributes: BTreeSet<Text>,
    pub(super) lists: BTreeMap<Text, ListEdit>,
}

impl CallerEdits {
    /// Adds those of the calls of the module in that folder.
    pub(super) fn add(&mut self, sides: &Sides<'_>, folder: &Path) {
        for (new, call) in sides.new.ids().filter_map(|id| Some((id, call_of(&sides.new[id])?))) {
            if call.module.home.as_deref() != Some(folder) {
                continue;
            }
            let in_place = sides.old.find(&sides.new[new].address);
            if let Some(earlier) = in_place.and_then(|id| call_of(&sides.old[id])) {
                self.values.extend(call.arguments_edited_from(earlier));
            }
            if let Some(old) = in_place.or_else(|| only_vanished(sides, call)) {
                let [before, after] = [sides.old.variables(old), sides.new.variables(new)];
                self.add_lists(sides, [&before, &after]);
                self.add_arguments(call, [&sides.old.body(old), &sides.new.body(new)]);
            }
        }
    }

    fn add_arguments(&mut self, call: &ModuleCall, [before, after]: [&Term; 2]) {
        let is_added = |(name, value): &(&Text, &Term)| {
            let default = call.module.default_of(name);
            before.entries().is_some_and(|own| !own.contains_key(*name))
                && default.is_none_or(|own| value.value() != Some(own))
        };
        let known: BTreeSet<&str> = before.texts().collect();
        self.attributes.extend(after.texts().filter(|own| !known.contains(own)).map(Text::from));
        self.added.extend(after.entries().into_iter().flatten().filter(is_added).map(|(name, _)| name.clone()));
    }

    fn add_lists(&mut self, sides: &Sides<'_>, [before, after]: [&Term; 2]) {
        for (name, value) in after.entries().into_iter().flatten() {
            if let Some(edit) = before.entries().and_then(|own| list_edit(sides, own.get(name)?, value)) {
                self.lists.entry(name.clone()).or_insert(edit).shifts |= edit.shifts;
            }
        }
    }
}

/// The one call of the same module whose address is gone, as the call may have been renamed.
fn only_vanished(sides: &Sides<'_>, call: &ModuleCall) -> Option<PartId> {
    let alike = sides.old.ids().filter(|id| call_of(&sides.old[*id]).is_some_and(|own| sides.has_same_code(own, call)));
    let mut vanished = alike.filter(|id| sides.new.find(&sides.old[*id].address).is_none());
    vanished.next().filter(|_| vanished.next().is_none())
}

fn list_edit(sides: &Sides<'_>, old: &Term, new: &Term) -> Option<ListEdit> {
    let is_list = new.entries().is_none();
    let from_afar = new.variables().filter_map(|name| sides.inputs.list_edits.get(name)).map(|own| own.shifts).max();
    let in_a_file = sides.inputs.files.behind_list(new).map(|_| true);
    // Only the end of a list is a safe place for a new item.
    let gains_a_key = old.entries().map(BTreeMap::len) != new.entries().map(BTreeMap::len);
    let in_the_code = (old.shape() != new.shape() && new.as_text().is_none()).then(|| gains_a_key || !new.extends(old));
    [from_afar, in_a_file, in_the_code].into_iter().max()?.map(|shifts| ListEdit { shifts, is_list })
}
