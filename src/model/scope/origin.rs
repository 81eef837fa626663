//! Which provider configurations may have made an existing object.

use super::configurations::Configuration;
use super::{Verdict, filled, shown_by};
use crate::catalog::CONVENTIONS;
use crate::config::ProviderKey;
use crate::model::{Model, New, NodeId, Old, Pairing};
use crate::value::Value;

/// An id that the server made up has at least this many characters, and a digit.
const SHORTEST_GENERATED_ID: usize = 8;
/// How many objects of a module or a resource are looked at. The rest show nothing.
const MAX_INSTANCES: usize = 256;

impl<'a> Model<'a> {
    pub(super) fn configuration_of(&self, node: NodeId) -> Option<&Configuration<'a>> {
        self.configurations.of_family(self[node].family)
    }

    /// Empty where the object can only be from the instance's own configuration.
    pub(super) fn origins(&self, old: Old, new: New, own: &Configuration<'a>) -> Vec<&Configuration<'a>> {
        let (from, to) = (&self[old], &self[new]);
        let is_home = from.id.stack == to.id.stack;
        // The engine looks for an object whose block remains with that block's provider.
        if is_home
            && (own.is_alone || self.address(old).is_same_block(self.address(new)) && !own.varies() || old.is_at(new))
        {
            return Vec::new();
        }
        let all = self.configurations.of(from.id.stack, own.key.family());
        let stack = &self.stacks[from.id.stack];
        let recorded = stack.plan.stored_providers.get(&self.address(old).family());
        let in_old_code = || Some(&stack.old_code.objects.get(self.address(old))?.provider.as_ref()?.0);
        let known = recorded
            .or_else(in_old_code)
            .map(|key| &**key)
            .or_else(|| Some(&*from.provider_key().or_else(|| self.only_key_in_module(old, own))?.0));
        if let Some(origin) = all.iter().find(|origin| Some(&*origin.key.0) == known) {
            return vec![origin];
        }
        // A module's own configuration serves nothing outside it.
        let can_serve = |origin: &&Configuration<'a>| origin.key.serves(&self.address(old).module);
        all.iter().filter(can_serve).filter(|origin| self.fits_configuration(old, new, origin)).collect()
    }

    /// A module with one configuration of the provider had the same one before, if an object was found under it.
    fn only_key_in_module(&self, old: Old, own: &Configuration<'a>) -> Option<&'a ProviderKey> {
        let instance = Some(&self.address(old).module).filter(|instance| !instance.is_root())?;
        let configuration = &self.stacks[self[old].id.stack].configuration;
        let mut keys = configuration.module(instance)?.provider_keys_in_use().into_iter();
        let first = keys.find(|key| key.family() == own.key.family())?;
        let was_found = |node: NodeId| self[node].change.is_stored() && self[node].provider_key() == Some(first);
        let is_only = keys.all(|key| key == first || key.family() != first.family());
        (is_only && self.in_module(self[old].module).take(MAX_INSTANCES).any(was_found)).then_some(first)
    }

    /// Whether what the object shows of its scope leaves this configuration possible.
    fn fits_configuration(&self, old: Old, new: New, configuration: &Configuration<'a>) -> bool {
        let is_overruled = |name: &str| self[new].block.and_then(|block| block.sets(name)) == Some(true);
        let agree = |shown: Option<&str>, set: Option<&str>| {
            shown.zip(set).is_none_or(|(a, b)| Verdict::of(a, b) == Verdict::Same)
        };
        match self.kind_of(old).provider {
            Some(provider) => provider.scope.iter().all(|rule| {
                rule.attribute.as_deref().is_some_and(is_overruled)
                    || agree(shown_by(rule, self[old].change), configuration.scope(rule))
            }),
            None => configuration.settings.iter().all(|(name, setting)| {
                is_overruled(name)
                    || !setting.is_exact
                    || agree(filled(self[old].before.get(name)), filled(&setting.value))
            }),
        }
    }

    /// Whether both hold an id that a server made up, and that therefore exists in one scope only.
    pub(super) fn shares_generated_id(&self, old: Old, new: New) -> bool {
        let (before, after) = (&self[old].before, &self[new].after);
        let is_generated_id = |value: &Value| {
            filled(value).is_some_and(|id| {
                id.len() >= SHORTEST_GENERATED_ID && id.contains(|c: char| c.is_ascii_digit()) && !id.contains(':')
            })
        };
        let kind = self.kind_of(new);
        let shares_an_id = kind.identity.iter().chain(kind.scope).any(|path| {
            CONVENTIONS.holds_a_handle(path.attribute())
                && is_generated_id(before.at(path))
                && before.at(path) == after.at(path)
        });
        let shares_a_serial = CONVENTIONS
            .serials
            .iter()
            .any(|path| filled(before.at(path)).is_some() && before.at(path) == after.at(path));
        shares_an_id || shares_a_serial
    }

    /// Whether both lie in one parent, which can be in only one scope.
    pub(super) fn is_pinned_by_parent(&self, pairing: &Pairing, old: Old, new: New, own: &Configuration<'a>) -> bool {
        let (before, after) = (&self[old].before, &self[new].after);
        // The old object held the id of one that is still wanted under the instance's own configuration.
        let holds_a_parent = || {
            let mut parents = self.recorded_parents(old).filter(|parent| {
                let id = self[*parent].before.get("id");
                let held = before.entries().iter().filter(|(name, value)| &**name != "id" && value == id);
                held.into_iter().any(|(name, _)| after.get(name) == id || after.get(name).is_unknown())
            });
            parents.any(|parent| {
                let partner = pairing.old(parent).partner();
                partner
                    .and_then(|partner| self.configuration_of(partner.0))
                    .is_some_and(|theirs| std::ptr::eq(theirs, own))
                    && !own.varies()
            })
        };
        self.shares_generated_id(old, new) || holds_a_parent()
    }

    /// The objects that the state records the old one as depending on, in its own module or in the root.
    fn recorded_parents(&self, old: Old) -> impl Iterator<Item = Old> {
        let (stack, own) = (self[old].id.stack, &self.address(old).module);
        self[old].change.dependencies.iter().flat_map(move |resource| {
            let is_own = resource.module.calls().eq(own.calls());
            let module = if is_own { own } else { &resource.module };
            self.in_resource(stack, module, &resource.resource).take(MAX_INSTANCES).map(Old)
        })
    }
}
