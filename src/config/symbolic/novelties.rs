//! What only the new code lets a caller set. No caller sets it yet, so its default holds for all of them.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::functions;
use super::term::{Form, Operation, Term};
use crate::config::expr::{Access, Expr};
use crate::config::{Configuration, Module};
use crate::value::{Text, Value};

#[derive(Clone)]
pub(crate) struct Novelties {
    /// The new variables, with their defaults.
    variables: BTreeMap<Text, Value>,
    /// Every name that the old code has for an attribute or a key, and those that are given a value already.
    known_names: BTreeSet<Text>,
    /// The attributes that the new variables' types name, with the default if all agree on one.
    typed: BTreeMap<Text, Option<Value>>,
}

impl Novelties {
    /// `is_given` says of an attribute's name that some caller sets it.
    pub(crate) fn between(old: &Configuration, new: &Configuration, is_given: impl Fn(&Text) -> bool) -> Self {
        let added = new.root.variables_beyond(&old.root);
        let variables = added.filter_map(|name| Some((name.clone(), new.root.default_of(name)?))).collect();
        let names =
            |code: &Configuration| Vec::from_iter(code.modules().into_iter().flat_map(|(_, own)| names_in(own)));
        let known_names = names(old).into_iter().chain(names(new).into_iter().filter(is_given)).collect();
        Self { variables, known_names, typed: agreed_defaults(&new.root) }
    }

    /// With some of the new variables set.
    pub(crate) fn given(&self, values: &BTreeMap<Text, Value>) -> Self {
        let mut own = self.clone();
        own.variables.extend(values.iter().map(|(name, value)| (name.clone(), value.clone())));
        own
    }

    /// Whether a `count`, a `for_each` or a filter lets nothing through.
    pub(super) fn shuts(&self, gate: &Term) -> bool {
        let attribute = |object: &Term, name: &str| match self.typed.get(name) {
            Some(_) => self.default_of(object, name),
            None => self.is_novel(object, name).then(|| Term::new(Form::Invalid)),
        };
        self.applied(gate, &attribute, &mut FxHashMap::default()).lets_nothing_through()
    }

    /// What a value comes to for a caller that sets nothing new. A key of a map may be there already, as in `var.tags`.
    pub(crate) fn at_defaults(&self, term: &Term) -> Term {
        self.applied(term, &|object, name| self.default_of(object, name), &mut FxHashMap::default())
    }

    fn applied(
        &self,
        term: &Term,
        attribute: &impl Fn(&Term, &str) -> Option<Term>,
        done: &mut FxHashMap<usize, Term>,
    ) -> Term {
        if let Some(known) = done.get(&term.address()) {
            return known.clone();
        }
        let result = match term.form() {
            Form::Compound(Operation::Variable(name), _) if let Some(default) = self.variables.get(name) => {
                Term::known(default)
            }
            Form::Compound(Operation::Index, operands)
                if let Some(own) = operands[1].as_text().and_then(|name| attribute(&operands[0], name)) =>
            {
                own
            }
            form => functions::rebuilt(term, form.children().map(|own| self.applied(own, attribute, done)).collect()),
        };
        done.insert(term.address(), result.clone());
        result
    }

    /// For a new attribute that a type names.
    fn default_of(&self, object: &Term, name: &str) -> Option<Term> {
        self.typed.get(name)?.as_ref().filter(|_| self.is_novel(object, name)).map(Term::known)
    }

    /// Whether it is of a caller's object, and the old code knows no such attribute.
    fn is_novel(&self, object: &Term, name: &str) -> bool {
        let mut holders = std::iter::successors(Some(object), |own| own.operands_of(&Operation::Index)?.first());
        let is_given = holders.any(|own| {
            matches!(own.form(), Form::Compound(Operation::Variable(name), _) if !self.variables.contains_key(name))
        });
        is_given && !self.known_names.contains(name) && name.parse::<usize>().is_err()
    }
}

fn names_in(module: &Module) -> Vec<Text> {
    let mut names = Vec::new();
    for expression in module.expressions() {
        expression.walk(&mut |own| match own {
            Expr::Traverse(_, accesses) => names.extend(attribute_names(accesses)),
            _ => names.extend(own.as_str().map(Text::from)),
        });
    }
    names
}

fn attribute_names(accesses: &[Access]) -> Vec<Text> {
    let names = accesses.iter().flat_map(|access| match access {
        Access::Attribute(name) => vec![name.clone()],
        Access::Splat(inner) => attribute_names(inner),
        Access::Index(_) => Vec::new(),
    });
    names.collect()
}

fn agreed_defaults(module: &Module) -> BTreeMap<Text, Option<Value>> {
    let mut typed: BTreeMap<Text, Option<Value>> = BTreeMap::new();
    for (name, default) in module.variables.values().flat_map(|own| own.typed_attributes()) {
        let known = typed.entry(name).or_insert_with(|| default.clone());
        known.take_if(|own| Some(&*own) != default.as_ref());
    }
    typed
}
