//! What shows that the moved blocks in the code have given one object another's address.

use rustc_hash::{FxHashMap, FxHashSet};

use super::mentions::Tokens;
use super::{KindId, Model, New, NodeId, Old};
use crate::catalog::CONVENTIONS;
use crate::plan::{Action, Role};
use crate::stack::StackId;
use crate::value::{Text, Value};

/// `carried` lands where `rightful` belongs.
pub(crate) struct Exchange {
    pub(crate) carried: Old,
    pub(crate) rightful: Old,
    pub(crate) sign: Sign,
}

pub(crate) enum Sign {
    /// This one held the rightful object's value, and gets the other's.
    User(NodeId),
    Output(Text),
    /// The code there describes the rightful object.
    Settings,
}

/// The objects that one attribute or output mentions, before and after.
struct Holder {
    sign: Sign,
    before: FxHashSet<Old>,
    after: FxHashSet<Old>,
}

impl Model<'_> {
    pub(crate) fn exchanges(&self) -> Vec<Exchange> {
        let kinds: FxHashSet<KindId> =
            self.ids().filter(|node| self.is_carried(*node)).map(|node| self[node].kind).collect();
        let is_changed = |action: Action| matches!(action, Action::Update | Action::Replace(..));
        let mut outputs = self.stacks.iter().flat_map(|stack| &stack.plan.outputs);
        if kinds.is_empty()
            || !self.nodes().any(|node| is_changed(node.change.action)) && outputs.all(|own| own.before == own.after)
        {
            return Vec::new();
        }
        let objects = self.ids().filter(|node| kinds.contains(&self[*node].kind) && self[*node].change.is_stored());
        let objects: Vec<Old> = objects.filter(|node| self[*node].change.role == Role::Current).map(Old).collect();
        let mut found = self.exchanged_settings(&objects);
        found.extend(self.exchanged_users(&objects));
        found.sort_by_key(|exchange| exchange.carried);
        found.dedup_by_key(|exchange| exchange.carried);
        found
    }

    /// Whether a move that the engine already knows takes its object to an address that the code wants.
    pub(crate) fn is_carried(&self, node: NodeId) -> bool {
        self[node].change.previous_address.is_some() && self[node].change.is_desired()
    }

    /// Whether it no longer is what its old address describes.
    fn has_left(&self, old: Old) -> bool {
        self.is_carried(old.0) || self[old].change.action == Action::Delete
    }

    /// A carried object that the plan would update to the settings of exactly one other object.
    fn exchanged_settings(&self, objects: &[Old]) -> Vec<Exchange> {
        let mut holders: FxHashMap<(StackId, KindId, &Text, &Value), Vec<Old>> = FxHashMap::default();
        for old in objects {
            for (name, value) in self[*old].change.before.entries().iter().filter(|(_, value)| value.holds_text()) {
                holders.entry((self[*old].id.stack, self[*old].kind, name, value)).or_default().push(*old);
            }
        }
        let exchange =
            |&carried: &Old| {
                let (node, change) = (&self[carried], self[carried].change);
                let set = change.after.entries().iter().filter(|(name, value)| {
                    value.is_known()
                        && node.block.and_then(|block| block.sets(name)) == Some(true)
                        && self.is_configured(New(carried.0), name)
                });
                let changed = set.clone().filter(|(name, value)| change.before.get(name) != value);
                let mut owners = changed
                    .filter_map(|(name, value)| Some((name, holders.get(&(node.id.stack, node.kind, name, value))?)));
                let (name, rightful) =
                    owners.find_map(|(name, owners)| Some((name, *owners.first().filter(|_| owners.len() == 1)?)))?;
                let other = self[rightful].change;
                let fits = set.clone().all(|(name, value)| other.before.get(name) == value);
                (fits && self.has_left(rightful) && other.after.get(name) != other.before.get(name))
                    .then_some(Exchange { carried, rightful, sign: Sign::Settings })
            };
        objects
            .iter()
            .filter(|old| self.is_carried(old.0) && self[**old].change.action != Action::NoOp)
            .filter_map(exchange)
            .collect()
    }

    /// A user that trades one object for a carried one, while neither keeps any user of its own.
    fn exchanged_users(&self, objects: &[Old]) -> Vec<Exchange> {
        let holders = self.holders(objects);
        let kept: FxHashSet<Old> =
            holders.iter().flat_map(|own| own.before.intersection(&own.after)).copied().collect();
        let used: FxHashSet<Old> = holders.iter().flat_map(|own| &own.before).copied().collect();
        let exchange = |Holder { sign, before, after }: Holder| {
            let carried =
                after.difference(&before).copied().filter(|own| self.is_carried(own.0) && !kept.contains(own)).min()?;
            let is_rightful = |own: &Old| {
                self[*own].kind == self[carried].kind
                    && !kept.contains(own)
                    && (self.is_carried(own.0) || self.has_left(*own) && used.contains(&carried))
            };
            Some(Exchange { carried, rightful: before.difference(&after).copied().filter(is_rightful).min()?, sign })
        };
        holders.into_iter().filter_map(exchange).collect()
    }

    fn holders(&self, objects: &[Old]) -> Vec<Holder> {
        // What the code sets goes with the address, and so says nothing of the object.
        let tokens = Tokens::new(self, objects, |old, name| {
            CONVENTIONS.handles.contains(name) || self[old].block.and_then(|block| block.sets(name)) != Some(true)
        });
        let holder = |sign: Sign, stack: StackId, own: Option<Old>, name: &Text, values: [&Value; 2]| {
            let [before, after] = values.map(|value| {
                let mentions = tokens.mentions(own, name, value, &self.is_near(stack)).into_iter();
                let sure = mentions.filter(|own| !own.is_short && self[own.parent].id.stack == stack);
                sure.map(|mention| mention.parent).collect::<FxHashSet<Old>>()
            });
            (!before.is_empty()).then_some(Holder { sign, before, after })
        };
        let mut holders = Vec::new();
        for id in self.ids().filter(|id| self[*id].change.is_stored() && self[*id].change.is_desired()) {
            let (stack, change) = (self[id].id.stack, self[id].change);
            // A computed copy of an argument lags behind it.
            let is_set = |name: &str| self[id].block.and_then(|block| block.sets(name)) != Some(false);
            for (name, value) in change.before.entries().iter().filter(|(name, _)| is_set(name)) {
                let after = change.after.get(name);
                if let (Value::Map(entries), Value::Map(_)) = (value, after) {
                    let entries = entries.iter().map(|(key, value)| [value, after.get(key)]);
                    holders.extend(
                        entries.filter_map(|values| holder(Sign::User(id), stack, Some(Old(id)), name, values)),
                    );
                } else {
                    holders.extend(holder(Sign::User(id), stack, Some(Old(id)), name, [value, after]));
                }
            }
        }
        for (stack, own) in StackId::enumerate(self.stacks) {
            for output in &own.plan.outputs {
                let entries = output.before.entries().iter().map(|(key, value)| [value, output.after.get(key)]);
                let whole = output.before.entries().is_empty().then_some([&output.before, &output.after]);
                let sign = || Sign::Output(output.name.clone());
                holders.extend(
                    entries.chain(whole).filter_map(|values| holder(sign(), stack, None, &output.name, values)),
                );
            }
        }
        holders
    }
}
