//! Whether two provider configurations, and the arguments that overrule them, select the same objects.

use super::compare::{Comparer, Likeness, at};
use super::sides::{New, Old};
use super::state::State;
use crate::catalog::{Replacement, ScopeRule};
use crate::config::ProviderKey;
use crate::config::symbolic::{Declaration, PROVIDER, Term};
use crate::model::{Kind, Scope};
use crate::value::{AttributePath, Text};

const ANY_SCOPE: &str = "provider configuration";

/// The provider configurations of an old part and a new one.
struct Configurations {
    /// None for one that a caller supplies.
    settings: [Option<Term>; 2],
    /// They are two, and a caller supplies one of them.
    is_open: bool,
    /// They are one, which at most is written otherwise.
    is_kept: bool,
}

impl Configurations {
    fn new(state: &State<'_>, keys: [&ProviderKey; 2]) -> Self {
        // An alias with no settings is one that a caller fills.
        let is_own = |key: &ProviderKey, settings: &Term| !settings.is_empty() || !key.0.contains('.');
        let settings = [(&state.sides.old, keys[0]), (&state.sides.new, keys[1])]
            .map(|(side, key)| side.provider(key).filter(|settings| is_own(key, settings)));
        let (is_one, is_supplied) = (keys[0] == keys[1], settings.iter().any(Option::is_none));
        // One configuration may be edited. It is only rewritten if objects stay under it, or if a caller supplies it now.
        let is_edited = settings[0].as_ref().map(Term::shape) != settings[1].as_ref().map(Term::shape);
        let is_kept = is_one && (!is_edited || is_supplied || state.keeps_an_object_under(keys[0]));
        Self { settings, is_open: !is_one && is_supplied, is_kept }
    }

    fn setting(&self, side: usize, path: &AttributePath) -> Option<Term> {
        at(self.settings[side].as_ref()?, path)
    }

    fn lenient(&self, likeness: Likeness) -> Likeness {
        if self.is_kept && likeness < Likeness::Different { Likeness::Same } else { likeness }
    }
}

impl Comparer<'_> {
    pub(super) fn scope(&mut self, old: Old, new: New, bodies: &[Term; 2]) -> Scope {
        let sides = self.state.sides;
        let scopes = match (sides.old[old.0].declaration, sides.new[new.0].declaration) {
            (Declaration::Resource(_, from), Declaration::Resource(_, to)) => {
                let kind = sides.kind_of(&sides.new[new.0]).filter(|kind| !kind.is_logical());
                let keys = from.provider.as_ref().zip(to.provider.as_ref());
                kind.zip(keys).map(|(kind, keys)| self.of_resources(kind, keys.into(), bodies)).unwrap_or_default()
            }
            (Declaration::Call(_, from), Declaration::Call(_, to)) => {
                // A module takes its caller's default configurations, unless the call passes some.
                let defaults = sides.new.configuration.provider_keys().map(|key| &key.0);
                let inherited = defaults.filter(|name| !name.contains('.') && to.providers.is_empty());
                let passed = from.providers.keys().chain(to.providers.keys()).chain(inherited).flat_map(|name| {
                    let [a, b] =
                        [from, to].map(|call| call.providers.get(name).cloned().unwrap_or(ProviderKey(name.clone())));
                    let rules = sides.catalog.provider_named(b.family()).map(|own| own.scope.iter().collect());
                    self.of_configurations(rules, [&a, &b], [None, None])
                });
                passed.collect()
            }
            _ => Vec::new(),
        };
        match scopes.into_iter().max() {
            Some((Likeness::Different, name)) => Scope::Other(name),
            Some((Likeness::Pending(..) | Likeness::Rewritten, name)) => Scope::Unknown(name),
            Some((Likeness::Same, _)) | None => Scope::Same,
        }
    }

    fn of_resources(&mut self, kind: &Kind<'_>, keys: [&ProviderKey; 2], bodies: &[Term; 2]) -> Vec<(Likeness, Text)> {
        let has_attribute = |name: &Text| {
            kind.facts.is_none_or(|facts| facts.replacement(&AttributePath::of_attribute(name)) != Replacement::Unknown)
        };
        let applies = |rule: &&ScopeRule| !rule.only_where_shown || rule.attribute.as_ref().is_none_or(has_attribute);
        let rules = kind.provider.map(|_| kind.scope_rules.iter().copied().filter(applies).collect());
        let mut scopes = self.of_configurations(rules, keys, [Some(&bodies[0]), Some(&bodies[1])]);
        // A namespace that only one side names may be the default, and an unnamed parent the default one.
        for path in kind.scope.iter().chain([&AttributePath::dotted(PROVIDER)]) {
            let values = [0, 1].map(|side| at(&bodies[side], path));
            let is_left_to_identity = kind.scope.contains(path) && values.iter().all(Option::is_some);
            scopes.extend((!is_left_to_identity).then(|| (self.optional(values), path.to_string().into())));
        }
        scopes
    }

    /// Without rules, any setting may select other objects.
    fn of_configurations(
        &mut self,
        rules: Option<Vec<&ScopeRule>>,
        keys: [&ProviderKey; 2],
        bodies: [Option<&Term>; 2],
    ) -> Vec<(Likeness, Text)> {
        let both = Configurations::new(self.state, keys);
        let Some(rules) = rules else {
            let likeness = if both.is_open { Likeness::Rewritten } else { self.optional(both.settings.clone()) };
            return vec![(both.lenient(likeness.min(Likeness::Rewritten)), ANY_SCOPE.into())];
        };
        rules.into_iter().map(|rule| (self.by_rule(rule, &both, bodies), rule.name.clone())).collect()
    }

    fn by_rule(&mut self, rule: &ScopeRule, both: &Configurations, bodies: [Option<&Term>; 2]) -> Likeness {
        let own = bodies.map(|body| at(body?, &AttributePath::of_attribute(rule.attribute.as_ref()?)));
        let spelled = [0, 1]
            .map(|side| own[side].clone().or_else(|| rule.settings.iter().find_map(|path| both.setting(side, path))));
        let likeness = match &own {
            [None, _] | [_, None] if both.is_open => Likeness::Rewritten,
            _ if spelled.iter().any(Option::is_some) => self.optional(spelled),
            _ => self.by_selectors(rule, both),
        };
        if own.iter().all(Option::is_none) { both.lenient(likeness) } else { likeness }
    }

    fn by_selectors(&mut self, rule: &ScopeRule, both: &Configurations) -> Likeness {
        let selectors = rule.selectors.iter().map(AttributePath::of_attribute);
        let each = selectors.map(|path| self.optional([0, 1].map(|side| both.setting(side, &path))));
        let likeness = each.max().unwrap_or(Likeness::Same);
        // Another profile or role may well lead to the same account.
        if both.is_kept { likeness.min(Likeness::Rewritten) } else { likeness }
    }

    fn optional(&mut self, values: [Option<Term>; 2]) -> Likeness {
        match values {
            [None, None] => Likeness::Same,
            [Some(old), Some(new)] => self.terms(&old, &new),
            _ => Likeness::Rewritten,
        }
    }
}
