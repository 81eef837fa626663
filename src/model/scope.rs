//! Regions, accounts, projects and clusters: the same name in another one is another object.
//!
//! Plan JSON does not say which provider configuration made an object, so the old side is read from
//! the object's own ARN or id, and the new side from the configuration that the instance will use.

use rustc_hash::FxHashMap;

use super::{Model, New, Old, Veto};
use crate::catalog::ScopeRule;
use crate::config::{ProviderKey, Resolver};
use crate::plan::{Action, Role};
use crate::stack::StackId;
use crate::value::{Text, Value};

/// The value of each scope, by stack, provider configuration and the scope's name.
#[derive(Default)]
pub(super) struct ProviderScopes<'a>(FxHashMap<(StackId, &'a ProviderKey, &'a str), Text>);

impl<'a> ProviderScopes<'a> {
    pub(super) fn new(model: &Model<'a>, resolvers: &mut [Resolver<'a>]) -> Self {
        let mut configured = FxHashMap::default();
        // Objects that stay show where their configuration points, as long as they all agree.
        let mut observed: FxHashMap<_, Option<&str>> = FxHashMap::default();
        for (stack, resolver) in StackId::enumerate(resolvers) {
            for key in model.stacks[stack].configuration.provider_keys() {
                for rule in
                    model.catalog.provider_named(key.provider_name()).into_iter().flat_map(|provider| &provider.scope)
                {
                    let setting = rule.settings.iter().find_map(|path| resolver.provider_setting(key, path));
                    let value = setting.and_then(|setting| {
                        Some(Text::from(if setting.starts_with("arn:") {
                            arn_field(rule, &setting)?
                        } else {
                            &setting
                        }))
                    });
                    configured.extend(value.map(|value| ((stack, key, &*rule.name), value)));
                }
            }
        }
        for (index, node) in model.nodes.iter().enumerate() {
            let stays =
                matches!(node.change.action, Action::NoOp | Action::Update) && node.change.role == Role::Current;
            let Some(key) = model.provider_key(index).filter(|_| stays) else { continue };
            for rule in model
                .scope_rules(index)
                .iter()
                .filter(|rule| rule.attribute.as_ref().is_none_or(|name| node.before.find(name).is_none()))
            {
                if let Some(value) = stored_scope(rule, &node.change.before, &node.change.identity) {
                    let seen = observed.entry((node.id.stack, key, &*rule.name)).or_insert(Some(value));
                    *seen = seen.filter(|seen| *seen == value);
                }
            }
        }
        for (key, value) in observed {
            if let Some(value) = value {
                configured.entry(key).or_insert_with(|| value.into());
            }
        }
        Self(configured)
    }
}

impl<'a> Model<'a> {
    fn scope_rules(&self, node: usize) -> &'a [ScopeRule] {
        self.kind_of(node).provider.map_or(&[], |provider| &provider.scope)
    }

    fn provider_key(&self, node: usize) -> Option<&'a ProviderKey> {
        self.nodes[node].block?.provider.as_ref()
    }

    fn stored_scope(&self, rule: &ScopeRule, old: Old) -> Option<&'a str> {
        let change = self.nodes[old.0].change;
        stored_scope(rule, &change.before, &change.identity)
    }

    fn desired_scope(&self, rule: &'a ScopeRule, new: New) -> Option<&str> {
        let node = &self.nodes[new.0];
        let own = rule
            .attribute
            .as_ref()
            .and_then(|name| node.change.after.get(name).as_str())
            .filter(|value| !value.is_empty());
        let is_linked = node.links.iter().any(|link| rule.attribute.as_deref() == Some(link.path.attribute()));
        own.or_else(|| self.stored_scope(rule, Old(new.0)).filter(|_| !node.change.action.creates())).or_else(|| {
            self.scopes
                .0
                .get(&(node.id.stack, self.provider_key(new.0)?, &*rule.name))
                .map(|value| &**value)
                .filter(|_| !is_linked)
        })
    }

    pub(crate) fn scope_conflict(&self, old: Old, new: New) -> Option<Veto> {
        self.scope_rules(new.0).iter().find_map(|rule| {
            let differs = match (self.stored_scope(rule, old), self.desired_scope(rule, new)) {
                _ if rule.is_invisible() => self.changes_provider(old, new),
                (Some(stored), Some(desired)) => !stored
                    .rsplit('/')
                    .next()
                    .zip(desired.rsplit('/').next())
                    .is_some_and(|(a, b)| a.eq_ignore_ascii_case(b)),
                (Some(stored), None) => old.0 != new.0 && self.belongs_to_another_provider(rule, stored, new),
                (None, _) => false,
            };
            differs.then(|| Veto::Scope(rule.name.clone()))
        })
    }

    /// Whether the old value is that of a sibling configuration, while the instance's own is not known.
    fn belongs_to_another_provider(&self, rule: &'a ScopeRule, stored: &str, new: New) -> bool {
        let stack = self.nodes[new.0].id.stack;
        let is_own_attribute = rule
            .attribute
            .as_ref()
            .is_some_and(|name| self.nodes[new.0].block.and_then(|block| block.sets(name)) == Some(true));
        let mut others =
            self.stacks[stack].configuration.provider_keys().filter(|key| Some(*key) != self.provider_key(new.0));
        !is_own_attribute
            && self.provider_key(new.0).is_some()
            && others.any(|key| {
                self.scopes.0.get(&(stack, key, &*rule.name)).is_some_and(|value| &**value == stored)
                    && self.stacks[stack].configuration.provider_sets(key, &rule.settings)
            })
    }

    fn stored_provider(&self, old: Old) -> Option<&'a Text> {
        let node = &self.nodes[old.0];
        self.stacks[node.id.stack].plan.stored_providers.get(&node.change.address.family())
    }

    /// An alias that is gone may only have been renamed, so it proves nothing.
    fn changes_provider(&self, old: Old, new: New) -> bool {
        let stack = self.nodes[new.0].id.stack;
        let (Some(stored), Some(desired)) = (self.stored_provider(old), self.provider_key(new.0)) else { return false };
        stack == self.nodes[old.0].id.stack
            && *stored != desired.0
            && self.stacks[stack].configuration.provider_keys().any(|key| key.0 == *stored)
    }

    /// A scope that the plan cannot confirm for this pair, though the code has a choice of several.
    pub(crate) fn unconfirmed_scope(&self, old: Old, new: New) -> Option<&'a str> {
        let rule = self.scope_rules(new.0).iter().find(|rule| rule.is_invisible())?;
        let (stack, provider) = (self.nodes[new.0].id.stack, self.provider_key(new.0)?.provider_name());
        let choices =
            self.stacks[stack].configuration.provider_keys().filter(|key| key.provider_name() == provider).count();
        (stack != self.nodes[old.0].id.stack || choices > 1 && self.stored_provider(old).is_none())
            .then_some(&rule.name)
    }
}

fn stored_scope<'v>(rule: &ScopeRule, object: &'v Value, identity: &'v Value) -> Option<&'v str> {
    let member =
        |value: &'v Value, name: &Option<Text>| value.get(name.as_ref()?).as_str().filter(|text| !text.is_empty());
    let from_id = || {
        object.get("id").as_str()?.split('/').skip_while(|segment| Some(*segment) != rule.id_segment.as_deref()).nth(1)
    };
    member(object, &rule.attribute)
        .or_else(|| member(identity, &rule.identity))
        .or_else(|| arn_field(rule, object.get("arn").as_str()?))
        .or_else(|| rule.id_segment.as_ref().and_then(|_| from_id()))
}

fn arn_field<'v>(rule: &ScopeRule, arn: &'v str) -> Option<&'v str> {
    arn.split(':').nth(rule.arn_field?).filter(|field| !field.is_empty() && *field != "aws")
}
