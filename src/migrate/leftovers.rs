//! A migration that stops between two pushes leaves objects in both states. The next apply of the giver would destroy them.

use rustc_hash::FxHashMap;

use crate::analysis::Analysis;
use crate::catalog::{CONVENTIONS, Catalog};
use crate::plan::{Action, Change, Role};
use crate::stack::{ChangeId, Copies, Pair, Stack, StackId};
use crate::value::Value;

/// Each object that its state is about to lose, with the address at which another state keeps the very same.
pub(crate) fn leftovers(stacks: &[Stack], analysis: &Analysis) -> Vec<Pair> {
    let planned = StackId::enumerate(stacks).filter(|(_, stack)| stacks.len() > 1 && stack.state_file.is_none());
    let all =
        planned.flat_map(|(stack, own)| (0..own.plan.changes.len()).map(move |position| ChangeId { stack, position }));
    let stored: Vec<ChangeId> =
        all.filter(|id| id.of(stacks).is_stored() && id.of(stacks).role == Role::Current).collect();
    let key = |id: &ChangeId| (id.of(stacks).address.resource_type(), &id.of(stacks).before);
    let mut holders: FxHashMap<_, Vec<ChangeId>> = FxHashMap::default();
    stored.iter().filter(|id| id.of(stacks).is_desired()).for_each(|id| holders.entry(key(id)).or_default().push(*id));
    let copies = Copies::new(stacks);
    let pair = |from: &ChangeId| {
        let mut others = holders
            .get(&key(from))?
            .iter()
            .map(|to| Pair { from: *from, to: *to })
            .filter(|pair| pair.crosses_states());
        others.find(|pair| {
            // Of two that are both replaced, nothing says which is the one that has arrived.
            (from.of(stacks).action == Action::Delete || !pair.to.of(stacks).action.destroys())
                && (analysis.hazards.iter().any(|hazard| hazard.pair() == *pair)
                    || is_one_of_a_kind(from.of(stacks), &analysis.catalog)
                        && !copies.are_apart(from.stack, pair.to.stack))
        })
    };
    stored.iter().filter(|id| id.of(stacks).action.destroys()).filter_map(pair).collect()
}

/// Whether it has a value that was made up for it. Two servers may hold equal objects of one name.
fn is_one_of_a_kind(change: &Change, catalog: &Catalog) -> bool {
    let (object, id) = (&change.before, change.before.get("id").as_str().unwrap_or_default());
    let is_part_of_id = |value: &Value| value.as_str().is_some_and(|text| text.len() > 2 && id.contains(text));
    catalog.provider(change.address.resource_type()).is_some_and(|own| own.logical)
        || CONVENTIONS.serials.iter().any(|path| !object.at(path).is_empty())
        || id.contains(|c: char| c.is_ascii_digit())
            && !object.entries().iter().any(|(name, value)| &**name != "id" && is_part_of_id(value))
}
