//! The provider configurations of each stack, and whether two of them select the same objects.

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{Verdict, shown_by};
use crate::catalog::ScopeRule;
use crate::config::{ProviderKey, Resolver, Setting};
use crate::model::{FamilyId, Model, Node};
use crate::plan::{Action, Role};
use crate::stack::StackId;
use crate::value::{AttributePath, Text, Value};

pub(super) struct Configuration<'a> {
    pub(super) stack: StackId,
    pub(super) key: &'a ProviderKey,
    pub(super) settings: BTreeMap<Text, Setting>,
    /// Every object of its provider in the stack must be from it.
    pub(super) is_alone: bool,
    /// By the scope's name: as a setting spells it, or else as the objects that stay under it all show.
    scopes: FxHashMap<&'a str, Option<Text>>,
}

#[derive(Default)]
pub(in crate::model) struct Configurations<'a> {
    /// Those of one provider in one stack are together.
    list: Vec<Configuration<'a>>,
    providers: FxHashMap<(StackId, &'a str), Range<usize>>,
    /// The place in the list of each resource's configuration.
    families: FxHashMap<FamilyId, usize>,
}

impl<'a> Configurations<'a> {
    pub(in crate::model) fn new(model: &Model<'a>, resolvers: &mut [Resolver<'a>]) -> Self {
        let mut all = Self::default();
        for (stack, resolver) in StackId::enumerate(resolvers) {
            for key in model.stacks[stack].configuration.provider_keys() {
                let settings = resolver.provider_settings(key);
                // A module that only requires a provider is listed too, though it inherits its configuration.
                if key.is_in_root() || !settings.is_empty() {
                    let configuration =
                        Configuration { stack, key, settings, scopes: FxHashMap::default(), is_alone: false };
                    all.list.push(configuration);
                }
            }
        }
        all.list.sort_by_key(|own| (own.stack, own.key.family()));
        let mut start = 0;
        for siblings in all.list.chunk_by_mut(|a, b| (a.stack, a.key.family()) == (b.stack, b.key.family())) {
            siblings[0].is_alone = siblings.len() == 1 && !siblings[0].varies();
            all.providers.insert((siblings[0].stack, siblings[0].key.family()), start..start + siblings.len());
            start += siblings.len();
        }
        for family in model.nodes.0.chunk_by(|a, b| a.family == b.family) {
            all.families.extend(all.find(&family[0]).map(|place| (family[0].family, place)));
        }
        all.observe(model);
        for configuration in &mut all.list {
            let provider = model.catalog.provider_named(configuration.key.family());
            for rule in provider.into_iter().flat_map(|provider| &provider.scope) {
                let spelled = configuration.spelled(rule);
                configuration.scopes.extend(spelled.map(|value| (&*rule.name, Some(value))));
            }
        }
        all
    }

    /// Objects that stay show where their configuration points, as long as they all agree.
    fn observe(&mut self, model: &Model<'a>) {
        let stays = |node: &&Node<'a>| {
            matches!(node.change.action, Action::NoOp | Action::Update) && node.change.role == Role::Current
        };
        for node in model.nodes().filter(stays) {
            let configuration = self.families.get(&node.family).map(|place| &mut self.list[*place]);
            let Some(configuration) = configuration.filter(|own| Some(own.key) == node.provider_key()) else {
                continue;
            };
            let rules = model.kinds[node.kind.0].provider.into_iter().flat_map(|provider| &provider.scope);
            // An attribute may overrule the configuration.
            for rule in rules.filter(|rule| rule.attribute.as_ref().is_none_or(|name| node.before.find(name).is_none()))
            {
                if let Some(value) = shown_by(rule, node.change) {
                    let seen = configuration.scopes.entry(&rule.name).or_insert_with(|| Some(value.into()));
                    seen.take_if(|seen| **seen != *value);
                }
            }
        }
    }

    pub(super) fn of(&self, stack: StackId, provider: &'a str) -> &[Configuration<'a>] {
        self.providers.get(&(stack, provider)).map_or(&[], |places| &self.list[places.clone()])
    }

    pub(super) fn of_family(&self, family: FamilyId) -> Option<&Configuration<'a>> {
        self.families.get(&family).map(|place| &self.list[*place])
    }

    fn find(&self, node: &Node<'a>) -> Option<usize> {
        let key = node.provider_key()?;
        let places = self.providers.get(&(node.id.stack, key.family()))?;
        let named = |name: &str| places.clone().find(|place| *self.list[*place].key.0 == *name);
        // Old plans give each module a key of its own for what it inherits.
        named(&key.0).or_else(|| named(key.provider_name()))
    }
}

impl Configuration<'_> {
    pub(super) fn scope(&self, rule: &ScopeRule) -> Option<&str> {
        self.scopes.get(&*rule.name)?.as_deref()
    }

    /// Whether it stands for several, as a provider with `for_each` does.
    pub(super) fn varies(&self) -> bool {
        self.settings.values().any(|setting| setting.varies)
    }

    fn spelled(&self, rule: &ScopeRule) -> Option<Text> {
        let text = rule.settings.iter().find_map(|path| self.text_at(path))?;
        match rule.field.as_ref().filter(|field| field.is_in(text)) {
            Some(field) => field.read(text).map(Text::from),
            None => Some(text.into()),
        }
    }

    /// Blocks, and lists of one item, are looked into.
    fn text_at(&self, path: &AttributePath) -> Option<&str> {
        fn only(value: &Value) -> &Value {
            if let [only] = value.items() { only } else { value }
        }
        let setting = only(&self.settings.get(path.attribute())?.value);
        path.keys().skip(1).fold(setting, |value, key| only(value.get(key))).scalar().filter(|text| !text.is_empty())
    }

    /// Whether the two agree on a scope.
    pub(super) fn compare_on(&self, other: &Self, rule: &ScopeRule) -> Verdict {
        let arguments =
            rule.settings.iter().map(AttributePath::attribute).chain(rule.selectors.iter().map(|own| &**own));
        let settings = arguments.map(|name| self.compare_setting(other, name)).max().unwrap_or(Verdict::Same);
        match (self.scope(rule), other.scope(rule)) {
            (Some(own), Some(theirs)) => Verdict::of(own, theirs),
            // Two profiles may well lead to one account.
            _ if !rule.is_invisible() => settings.min(Verdict::Unknown),
            _ => settings,
        }
    }

    /// Whether both name the scope, and name it alike.
    pub(super) fn spells(&self, other: &Self, rule: &ScopeRule) -> bool {
        if !rule.is_invisible() {
            return self.scope(rule).zip(other.scope(rule)).is_some_and(|(a, b)| Verdict::of(a, b) == Verdict::Same);
        }
        let is_exact = |setting: &Setting| setting.is_exact && setting.value.is_known();
        !self.leaves_unset(rule)
            && self.compare_on(other, rule) == Verdict::Same
            && rule
                .selectors
                .iter()
                .flat_map(|name| [self, other].map(|own| own.settings.get(name)))
                .flatten()
                .all(is_exact)
    }

    pub(super) fn leaves_unset(&self, rule: &ScopeRule) -> bool {
        rule.selectors.iter().all(|name| !self.settings.contains_key(name))
    }

    /// The first setting on which the two may differ, for a provider of which nothing says what its settings do.
    pub(super) fn first_difference<'s>(&'s self, other: &'s Self) -> Option<&'s Text> {
        self.settings
            .keys()
            .chain(other.settings.keys())
            .find(|name| self.compare_setting(other, name) != Verdict::Same)
    }

    fn compare_setting(&self, other: &Self, name: &str) -> Verdict {
        match (self.settings.get(name), other.settings.get(name)) {
            (None, None) => Verdict::Same,
            (Some(own), Some(theirs)) if !own.varies && !theirs.varies => {
                let is_sure = own.is_exact && theirs.is_exact && own.value.is_known();
                // Two states usually spell one provider alike. Two aliases in one are there because they differ.
                if own.value == theirs.value && (is_sure || self.stack != other.stack || self.key == other.key) {
                    Verdict::Same
                } else if own.value != theirs.value && own.value.scalar().and(theirs.value.scalar()).is_some() {
                    Verdict::Other
                } else {
                    Verdict::Unknown
                }
            }
            _ => Verdict::Unknown,
        }
    }
}
