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
        self.at_defaults(gate).lets_nothing_through()
    }

    /// What the term comes to for a caller that sets nothing new.
    pub(crate) fn at_defaults(&self, term: &Term) -> Term {
        self.applied(term, &mut FxHashMap::default())
    }

    fn applied(&self, term: &Term, done: &mut FxHashMap<usize, Term>) -> Term {
        if let Some(known) = done.get(&term.address()) {
            return known.clone();
        }
        let result = match term.form() {
            Form::Compound(Operation::Variable(name), _) if let Some(default) = self.variables.get(name) => {
                Term::known(default)
            }
            Form::Compound(Operation::Index, operands)
                if let Some(own) = self.attribute(&operands[0], &operands[1]) =>
            {
                own
            }
            form => functions::rebuilt(term, form.children().map(|own| self.applied(own, done)).collect()),
        };
        done.insert(term.address(), result.clone());
        result
    }

    /// Of a caller's object, where the old code knows no such attribute.
    fn attribute(&self, object: &Term, key: &Term) -> Option<Term> {
        let name = key.as_text().filter(|name| !self.known_names.contains(*name))?;
        let mut holders = std::iter::successors(Some(object), |own| own.operands_of(&Operation::Index)?.first());
        let is_given = holders.any(|own| {
            matches!(own.form(), Form::Compound(Operation::Variable(name), _) if !self.variables.contains_key(name))
        });
        let value = self.typed.get(name).map_or(Some(Term::new(Form::Invalid)), |own| own.as_ref().map(Term::known));
        value.filter(|_| is_given)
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
