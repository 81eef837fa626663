//! A kind of object: one type, or several that manage the same thing, with the rules that apply to it.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::address::ResourceType;
use crate::catalog::{CONVENTIONS, Catalog, Conversion, Provider, Rule};
use crate::plan::{Action, Change};
use crate::settings::IgnoreRule;
use crate::stack::{Stack, StackId};
use crate::value::AttributePath;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct KindId(pub(super) usize);

pub(crate) struct Kind<'a> {
    pub(crate) rule: Option<&'a Rule>,
    pub(crate) provider: Option<&'a Provider>,
    pub(crate) identity: &'a [AttributePath],
    pub(crate) scope: &'a [AttributePath],
    pub(super) ignore: Vec<&'a IgnoreRule>,
    /// The provider makes up a secret for each new object, as for an access token.
    pub(super) has_computed_secret: bool,
}

impl Kind<'_> {
    pub(crate) fn has_identity(&self) -> bool {
        !self.identity.is_empty() || self.rule.is_some_and(|rule| rule.singleton)
    }

    pub(crate) fn anchors(&self) -> &[Vec<AttributePath>] {
        self.rule.map_or(&[], |rule| &rule.anchors)
    }

    /// Whether a known difference at the path means another object.
    pub(crate) fn identifies(&self, path: &AttributePath) -> bool {
        self.identity.iter().chain(self.scope).any(|own| own.overlaps(path))
    }

    /// Whether the path is a name that people choose, rather than a parent or a setting.
    pub(crate) fn is_called_by(&self, path: &AttributePath) -> bool {
        self.is_logical() && self.names(path)
            || self.identity.contains(path)
                && path.keys().last().is_some_and(|key| CONVENTIONS.chosen_names.iter().any(|end| key.ends_with(end)))
    }

    pub(crate) fn forces_replacement(&self, path: &AttributePath) -> bool {
        self.rule.is_some_and(|rule| rule.forces_replacement(path))
    }

    /// Whether the path is part of what an object is called, by the provider or by people.
    pub(crate) fn names(&self, path: &AttributePath) -> bool {
        CONVENTIONS.names.iter().chain(self.anchors().iter().flatten()).any(|own| path.starts_with(own))
    }

    /// Whether a rule says all that makes another object. One that only names a set or an anchor does not.
    pub(crate) fn is_fully_described(&self) -> bool {
        self.rule.is_some_and(Rule::is_complete)
    }

    pub(crate) fn holds_no_data(&self) -> bool {
        self.rule.is_some_and(|rule| rule.holds_no_data)
    }

    pub(crate) fn is_logical(&self) -> bool {
        self.provider.is_some_and(|provider| provider.logical)
    }
}

pub(super) struct Kinds<'a> {
    catalog: &'a Catalog,
    ignore: &'a [IgnoreRule],
    /// For each stack, the conversions that its engine supports and its plan has a use for.
    conversions: Vec<Vec<&'a Conversion>>,
    ids: FxHashMap<&'a ResourceType, KindId>,
    types: FxHashSet<&'a ResourceType>,
    list: Vec<Kind<'a>>,
}

impl<'a> Kinds<'a> {
    pub(super) fn new(stacks: &'a [Stack], catalog: &'a Catalog, ignore: &'a [IgnoreRule]) -> Self {
        let usable = |stack: &'a Stack| {
            let plan = &stack.plan;
            let has = |action: Action, wanted: &ResourceType| {
                plan.changes.iter().any(|change| change.action == action && change.address.resource_type() == wanted)
            };
            let conversions =
                catalog.conversions().iter().filter(|conversion| conversion.works_in(plan.dialect, plan.version));
            conversions
                .filter(|conversion| conversion.provider.iter().all(|wanted| stack.configuration.lock.meets(wanted)))
                .filter(|conversion| has(Action::Delete, &conversion.from) && has(Action::Create, &conversion.to))
                .collect()
        };
        Self {
            catalog,
            ignore,
            conversions: stacks.iter().map(usable).collect(),
            ids: FxHashMap::default(),
            types: FxHashSet::default(),
            list: Vec::new(),
        }
    }

    pub(super) fn classify(&mut self, stack: StackId, change: &'a Change) -> (KindId, Option<&'a Conversion>) {
        let own_type = change.address.resource_type();
        self.types.insert(own_type);
        let conversion = self.conversions[stack].iter().copied().find(|conversion| conversion.from == *own_type);
        let catalog = self.catalog;
        let name = catalog.object_kind(conversion.map_or(own_type, |conversion| &conversion.to));
        let id = *self.ids.entry(name).or_insert_with(|| {
            let (rule, provider) = (catalog.rule(name), catalog.provider(name));
            let complete = rule.filter(|rule| rule.is_complete());
            let object = if change.before.is_null() { &change.after } else { &change.before };
            let conventional = provider
                .map(|provider| &*provider.identity)
                .filter(|paths| paths.iter().all(|path| !object.at(path).is_null()));
            self.list.push(Kind {
                rule,
                provider,
                identity: complete.map(|rule| &*rule.identity).or(conventional).unwrap_or_default(),
                has_computed_secret: false,
                scope: rule
                    .filter(|rule| rule.is_complete() || !rule.scope.is_empty())
                    .map(|rule| &*rule.scope)
                    .or(provider.map(|provider| &*provider.namespace))
                    .unwrap_or_default(),
                ignore: self.ignore.iter().filter(|rule| catalog.object_kind(&rule.resource_type) == name).collect(),
            });
            KindId(self.list.len() - 1)
        });
        (id, conversion)
    }

    pub(super) fn has_mixed_types(&self) -> bool {
        self.types.len() > self.list.len()
    }

    pub(super) fn into_list(self) -> Vec<Kind<'a>> {
        self.list
    }
}
