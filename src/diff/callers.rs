//! What a module's callers pass it otherwise than before. Compared by itself, the module cannot see that.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::sides::{Sides, call_of};
use crate::config::ListEdit;
use crate::config::symbolic::Term;
use crate::value::Text;

#[derive(Clone, Default, PartialEq)]
pub(super) struct CallerEdits {
    /// The variables that get another value, which the code spells out.
    pub(super) values: BTreeSet<Text>,
    pub(super) lists: BTreeMap<Text, ListEdit>,
}

impl CallerEdits {
    /// Adds those of the calls of the module in that folder.
    pub(super) fn add(&mut self, sides: &Sides<'_>, folder: &Path) {
        for new in sides.new.ids() {
            let Some(call) = call_of(&sides.new[new]).filter(|own| own.module.home.as_deref() == Some(folder)) else {
                continue;
            };
            let Some(old) = sides.old.find(&sides.new[new].address) else { continue };
            self.values.extend(call_of(&sides.old[old]).into_iter().flat_map(|own| call.arguments_edited_from(own)));
            let (before, after) = (sides.old.body(old), sides.new.body(new));
            for (name, value) in after.entries().into_iter().flatten() {
                let edit = before.entries().and_then(|own| list_edit(sides, own.get(name)?, value));
                edit.into_iter().for_each(|own| self.lists.entry(name.clone()).or_insert(own).shifts |= own.shifts);
            }
        }
    }
}

fn list_edit(sides: &Sides<'_>, old: &Term, new: &Term) -> Option<ListEdit> {
    let is_list = new.entries().is_none();
    let from_afar = new.variables().filter_map(|name| sides.inputs.list_edits.get(name)).map(|own| own.shifts).max();
    let in_a_file = sides.inputs.files.behind(new).map(|_| true);
    // Only the end of a list is a safe place for a new item.
    let gains_a_key = old.entries().map(BTreeMap::len) != new.entries().map(BTreeMap::len);
    let in_the_code = (old.shape() != new.shape() && new.as_text().is_none()).then(|| gains_a_key || !new.extends(old));
    [from_afar, in_a_file, in_the_code].into_iter().max()?.map(|shifts| ListEdit { shifts, is_list })
}
