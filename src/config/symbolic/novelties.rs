//! What only the new code lets a caller set. No caller sets it yet, so it decides some conditions for all of them.

use std::collections::{BTreeMap, BTreeSet};

use super::functions;
use super::term::{Form, Operation, Term};
use crate::config::expr::{Access, Expr, Operator};
use crate::config::{Configuration, Module};
use crate::value::{Text, Value};

/// How many operators within one another are worked out.
const MAX_DEPTH: usize = 8;

#[derive(Clone)]
pub(crate) struct Novelties {
    /// The new variables, with their defaults.
    variables: BTreeMap<Text, Value>,
    /// Every name that the old code has for an attribute or a key.
    old_names: BTreeSet<Text>,
    /// The attributes that the new variables' types name, with the default if all agree on one.
    typed: BTreeMap<Text, Option<Value>>,
}

impl Novelties {
    /// None if a variable is gone, as callers may give its value to a new one.
    pub(crate) fn between(old: &Configuration, new: &Configuration) -> Option<Self> {
        let (before, after) = (&old.root.variables, &new.root.variables);
        if before.keys().any(|name| !after.contains_key(name)) {
            return None;
        }
        let added = after.iter().filter(|(name, _)| !before.contains_key(*name));
        let variables =
            added.filter_map(|(name, own)| Some((name.clone(), own.default.as_ref()?.as_value()?))).collect();
        let old_names = old.modules().into_iter().flat_map(|(_, module)| names_in(module)).collect();
        Some(Self { variables, old_names, typed: agreed_defaults(&new.root) })
    }

    /// With some of the new variables set.
    pub(crate) fn given(&self, values: &BTreeMap<Text, Value>) -> Self {
        let mut own = self.clone();
        own.variables.extend(values.iter().map(|(name, value)| (name.clone(), value.clone())));
        own
    }

    /// Whether a `count`, a `for_each` or a filter lets nothing through.
    pub(super) fn shuts(&self, gate: &Term) -> bool {
        self.applied(gate, MAX_DEPTH).lets_nothing_through()
    }

    fn applied(&self, term: &Term, depth: usize) -> Term {
        let (Form::Compound(operation, operands), Some(depth)) = (term.form(), depth.checked_sub(1)) else {
            return term.clone();
        };
        let inner = |own: &Term| self.applied(own, depth);
        match (operation, operands.as_slice()) {
            (Operation::Variable(name), _) if let Some(default) = self.variables.get(name) => Term::known(default),
            (Operation::Index, [object, key]) => self.attribute(object, key).unwrap_or_else(|| term.clone()),
            (Operation::Conditional, [condition, then, otherwise]) => inner(condition)
                .as_flag()
                .map_or_else(|| term.clone(), |flag| inner(if flag { then } else { otherwise })),
            (Operation::Call(name), _) => match (&**name, operands.as_slice()) {
                ("!", [operand]) => functions::not(inner(operand)),
                ("Eq", [left, right]) => functions::binary(Operator::Eq, inner(left), inner(right)),
                ("And", [left, right]) => functions::binary(Operator::And, inner(left), inner(right)),
                ("Or", [left, right]) => functions::binary(Operator::Or, inner(left), inner(right)),
                ("try" | "coalesce", _) => functions::call(name, operands.iter().map(inner).collect()),
                _ => term.clone(),
            },
            _ => term.clone(),
        }
    }

    /// Of a caller's object, where the old code knows no such attribute.
    fn attribute(&self, object: &Term, key: &Term) -> Option<Term> {
        let name = key.as_text().filter(|name| !self.old_names.contains(*name))?;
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
