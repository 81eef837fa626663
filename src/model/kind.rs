//! A kind of object: one type, or several that manage the same thing, with the rules that apply to it.
//!
//! Each environment has its own kinds, so that a copy's objects are neither rivals nor siblings of those at home.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::address::ResourceType;
use crate::catalog::{CONVENTIONS, Catalog, Conversion, Facts, Provider, Replacement, Rule, ScopeRule};
use crate::plan::{Action, Change};
use crate::settings::IgnoreRule;
use crate::stack::{Copies, EnvironmentId, Stack, StackId};
use crate::value::{AttributePath, Step};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct KindId(pub(super) usize);

pub(crate) struct Kind<'a> {
    /// The same for this kind in every environment.
    pub(crate) anywhere: KindId,
    pub(super) environment: EnvironmentId,
    pub(crate) rule: Option<&'a Rule>,
    /// Its `identity` may be too weak to tell two objects apart, so matching does not use it.
    pub(crate) facts: Option<&'a Facts>,
    pub(crate) provider: Option<&'a Provider>,
    pub(crate) identity: &'a [AttributePath],
    pub(crate) scope: &'a [AttributePath],
    /// Those of the provider's that apply to it.
    pub(crate) scope_rules: Vec<&'a ScopeRule>,
    pub(crate) ignore: Vec<&'a IgnoreRule>,
    /// The provider makes up a secret for each new object, as for an access token.
    pub(super) has_computed_secret: bool,
}

impl<'a> Kind<'a> {
    /// As the catalog alone describes it.
    pub(crate) fn of_type(catalog: &'a Catalog, name: &'a ResourceType, ignore: &'a [IgnoreRule]) -> Self {
        let name = catalog.object_kind(name);
        let (rule, provider) = (catalog.rule(name), catalog.provider(name));
        let complete = rule.filter(|rule| rule.is_complete());
        Self {
            anywhere: KindId(0),
            environment: EnvironmentId::default(),
            rule,
            facts: catalog.facts(name),
            provider,
            identity: complete.map(|rule| &*rule.identity).or(provider.map(|own| &*own.identity)).unwrap_or_default(),
            has_computed_secret: false,
            scope: rule
                .filter(|rule| rule.is_complete() || !rule.scope.is_empty())
                .map(|rule| &*rule.scope)
                .or(provider.map(|provider| &*provider.namespace))
                .unwrap_or_default(),
            scope_rules: provider.iter().flat_map(|own| &own.scope).filter(|own| own.applies_to(name)).collect(),
            ignore: ignore.iter().filter(|rule| catalog.object_kind(&rule.resource_type) == name).collect(),
        }
    }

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

    /// Whether a difference at the path is to be taken for another object. [`Kind::replacement`] says how surely.
    pub(crate) fn forces_replacement(&self, path: &AttributePath) -> bool {
        self.is_listed_as_forcing(path)
            || self
                .probed()
                .is_some_and(|facts| facts.replacement(path) == Replacement::Always || facts.is_fixed_in_number(path))
    }

    pub(crate) fn replacement(&self, path: &AttributePath) -> Replacement {
        match self.probed().map(|facts| facts.replacement(path)) {
            // Rules cannot say "sometimes", so the probe wins if it saw such a change made in place.
            Some(Replacement::Sometimes) => Replacement::Sometimes,
            _ if self.is_listed_as_forcing(path) => Replacement::Always,
            Some(answer) => answer,
            None if self.rule.is_some_and(|rule| rule.overrules(self.facts)) => Replacement::Never,
            None => Replacement::Unknown,
        }
    }

    fn is_listed_as_forcing(&self, path: &AttributePath) -> bool {
        self.rule.is_some_and(|rule| rule.forces_replacement(path))
    }

    /// The facts, unless the rule has the last word on replacement.
    fn probed(&self) -> Option<&Facts> {
        self.facts.filter(|_| !self.rule.is_some_and(|rule| rule.overrules(self.facts)))
    }

    pub(crate) fn is_set(&self, steps: &[Step]) -> bool {
        self.rule.is_some_and(|rule| rule.sets.iter().any(|set| set.names(steps)))
            || self.facts.is_some_and(|facts| !facts.sets.is_empty() && facts.is_set(&steps.into()))
    }

    /// Whether the path is part of what an object is called, by the provider or by people.
    pub(crate) fn names(&self, path: &AttributePath) -> bool {
        CONVENTIONS.names.iter().chain(self.anchors().iter().flatten()).any(|own| path.starts_with(own))
    }

    /// Whether a rule says all that makes another object. One that only names a set or an anchor does not.
    ///
    /// Nor do the provider's facts: many a name changes in place.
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
    stacks: &'a [Stack],
    environments: Vec<EnvironmentId>,
    catalog: &'a Catalog,
    ignore: &'a [IgnoreRule],
    /// For each stack, the conversions that its engine supports and its plan has a use for.
    conversions: Vec<Vec<&'a Conversion>>,
    ids: FxHashMap<(EnvironmentId, &'a ResourceType), KindId>,
    first_ids: FxHashMap<&'a ResourceType, KindId>,
    types: FxHashSet<&'a ResourceType>,
    list: Vec<Kind<'a>>,
}

impl<'a> Kinds<'a> {
    pub(super) fn new(stacks: &'a [Stack], copies: &Copies, catalog: &'a Catalog, ignore: &'a [IgnoreRule]) -> Self {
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
            stacks,
            environments: StackId::all(stacks).map(|stack| copies.environment(stack)).collect(),
            catalog,
            ignore,
            conversions: stacks.iter().map(usable).collect(),
            ids: FxHashMap::default(),
            first_ids: FxHashMap::default(),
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
        let environment = self.environments[stack];
        let id = *self.ids.entry((environment, name)).or_insert_with(|| {
            let kind = Kind::of_type(catalog, name, self.ignore);
            let object = if change.before.is_null() { &change.after } else { &change.before };
            let has_identity = kind.is_fully_described() || kind.identity.iter().all(|path| !object.at(path).is_null());
            self.list.push(Kind {
                anywhere: *self.first_ids.entry(name).or_insert(KindId(self.list.len())),
                environment,
                facts: kind.facts.or_else(|| self.stacks[stack].schemas.get(name.as_str())),
                identity: if has_identity { kind.identity } else { &[] },
                ..kind
            });
            KindId(self.list.len() - 1)
        });
        (id, conversion)
    }

    pub(super) fn has_mixed_types(&self) -> bool {
        self.types.len() > self.first_ids.len()
    }

    pub(super) fn into_list(self) -> Vec<Kind<'a>> {
        self.list
    }
}

#[cfg(test)]
mod tests {
    use super::Replacement::*;
    use super::*;

    /// Runs the check on a type, under the user's rule for it if there is one.
    fn with_kind(name: &str, rule: Option<&str>, check: impl Fn(&Kind<'_>)) {
        let rule = rule.map(|keys| toml::from_str::<Rule>(&format!("types = ['{name}']\n{keys}")).unwrap());
        let (catalog, name) = (Catalog::with_rules(rule.as_slice()), serde_json::from_value(name.into()).unwrap());
        check(&Kind {
            anywhere: KindId(0),
            environment: EnvironmentId::default(),
            rule: catalog.rule(&name),
            facts: catalog.facts(&name),
            provider: None,
            identity: &[],
            scope: &[],
            scope_rules: Vec::new(),
            ignore: Vec::new(),
            has_computed_secret: false,
        });
    }

    fn answers<const N: usize>(kind: &Kind<'_>, paths: [&str; N]) -> [Replacement; N] {
        paths.map(|path| kind.replacement(&AttributePath::dotted(path)))
    }

    #[test]
    fn the_table_adds_to_a_built_in_rule() {
        with_kind("aws_vpc", None, |kind| {
            assert_eq!(
                answers(kind, ["cidr_block", "instance_tenancy", "tags", "new"]),
                [Always, Sometimes, Never, Unknown]
            );
            assert!(kind.is_fully_described() && kind.forces_replacement(&AttributePath::dotted("instance_tenancy")));
        });
    }

    #[test]
    fn a_users_forces_is_the_whole_answer() {
        with_kind("aws_vpc", Some("forces = ['tags']"), |kind| {
            assert_eq!(answers(kind, ["cidr_block", "instance_tenancy", "tags"]), [Never, Never, Always]);
            assert!(kind.is_fully_described() && !kind.forces_replacement(&AttributePath::dotted("cidr_block")));
        });
    }

    #[test]
    fn facts_fill_the_fields_that_a_rule_omits_and_lift_no_caution() {
        with_kind("aws_db_instance", Some("sets = ['mine']"), |kind| {
            assert_eq!(answers(kind, ["engine"]), [Always]);
            let paths = ["mine", "vpc_security_group_ids", "tags.Owner", "password"].map(AttributePath::dotted);
            assert_eq!(paths.each_ref().map(|path| kind.is_set(path.steps())), [true, true, false, false]);
            assert!(!kind.is_fully_described() && !kind.has_identity());
        });
    }

    #[test]
    fn without_facts_only_a_rule_can_answer() {
        with_kind("acme_db", None, |kind| assert_eq!(answers(kind, ["name"]), [Unknown]));
        with_kind("terraform_data", None, |kind| {
            assert_eq!(answers(kind, ["triggers_replace", "input"]), [Always, Never]);
        });
    }
}
