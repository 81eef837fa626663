//! Evaluates expressions to terms.

use std::collections::BTreeMap;

use super::keys::{self, Members};
use super::term::{Form, Operation, Term};
use super::{Evaluator, Repeated, functions};
use crate::address::ModuleInstance;
use crate::config::expr::{Access, Binding, Expr, For};
use crate::value::Text;

const MAX_DEPTH: usize = 200;

/// What an expression can see besides its module's declarations.
pub(super) struct Scope {
    pub(super) module: ModuleInstance,
    pub(super) instance: Option<Repeated>,
    bindings: Vec<(Text, Term)>,
}

impl Scope {
    pub(super) fn new(module: &ModuleInstance, instance: Option<&Repeated>) -> Self {
        Self { module: module.clone(), instance: instance.cloned(), bindings: Vec::new() }
    }

    fn bound(&self, word: &str) -> Option<Term> {
        self.bindings.iter().rfind(|(name, _)| &**name == word).map(|(_, term)| term.clone())
    }

    fn bind(&mut self, binding: &Binding, key: Term, value: Term) {
        match binding {
            Binding::Variables { key: key_name, value: value_name } => {
                self.bindings.push((key_name.clone().unwrap_or_default(), key));
                self.bindings.push((value_name.clone(), value));
            }
            Binding::Iterator(name) => {
                self.bindings.push((name.clone(), Term::map([("key".into(), key), ("value".into(), value)])))
            }
        }
    }
}

impl<'c> Evaluator<'c> {
    pub(super) fn evaluate(&mut self, expression: &'c Expr, scope: &mut Scope) -> Term {
        if self.depth >= MAX_DEPTH || !self.spend(1) {
            return Term::new(Form::Unknown);
        }
        self.depth += 1;
        let term = self.evaluate_within_limits(expression, scope);
        self.depth -= 1;
        term
    }

    pub(super) fn spend(&mut self, steps: usize) -> bool {
        self.fuel = self.fuel.saturating_sub(steps);
        self.fuel > 0
    }

    fn evaluate_all(&mut self, expressions: &'c [Expr], scope: &mut Scope) -> Vec<Term> {
        expressions.iter().map(|expression| self.evaluate(expression, scope)).collect()
    }

    fn evaluate_within_limits(&mut self, expression: &'c Expr, scope: &mut Scope) -> Term {
        match expression {
            Expr::Literal(value) => Term::known(value),
            Expr::List(items) => Term::list(self.evaluate_all(items, scope)),
            Expr::Object(entries) => {
                let entries = entries.iter().map(|(key, value)| [key, value].map(|own| self.evaluate(own, scope)));
                object(entries.map(|[key, value]| [Term::flag(true), key, value]).collect())
            }
            Expr::Template(parts) => functions::template(&self.evaluate_all(parts, scope)),
            Expr::Word(word) => scope.bound(word).unwrap_or_else(|| Term::call(word, [])),
            Expr::Traverse(base, accesses) => {
                let (base, accesses) = match &**base {
                    Expr::Word(word) if scope.bound(word).is_none() => self.reference(word, accesses, scope),
                    _ => (self.evaluate(base, scope), accesses.as_slice()),
                };
                self.traverse(base, accesses, scope)
            }
            Expr::Call { function, arguments, expands_last } => {
                let mut arguments = self.evaluate_all(arguments, scope);
                if let Some(last) = arguments.pop_if(|_| *expands_last) {
                    arguments
                        .extend(last.items().map_or_else(|| vec![Term::call("...", [last.clone()])], <[Term]>::to_vec));
                }
                let result = self.call(function, arguments);
                self.spend(result.form().children().count());
                result
            }
            Expr::Conditional(parts) => {
                let condition = self.evaluate(&parts[0], scope);
                match condition.as_flag() {
                    Some(flag) => self.evaluate(&parts[if flag { 1 } else { 2 }], scope),
                    None => functions::conditional(
                        condition,
                        self.evaluate(&parts[1], scope),
                        self.evaluate(&parts[2], scope),
                    ),
                }
            }
            Expr::Not(operand) => functions::not(self.evaluate(operand, scope)),
            Expr::Binary(operator, operands) => {
                functions::binary(*operator, self.evaluate(&operands[0], scope), self.evaluate(&operands[1], scope))
            }
            Expr::For(each) => self.evaluate_for(each, scope),
            Expr::Opaque(parts) | Expr::Mentions(parts) => Term::call("", self.evaluate_all(parts, scope)),
        }
    }

    pub(super) fn call(&mut self, function: &str, arguments: Vec<Term>) -> Term {
        self.document(function, &arguments).unwrap_or_else(|| functions::call(function, arguments))
    }

    fn traverse(&mut self, base: Term, accesses: &'c [Access], scope: &mut Scope) -> Term {
        accesses.iter().fold(base, |term, access| match access {
            Access::Attribute(name) => self.member(&term, &Term::text(name)),
            Access::Index(key) => {
                let key = self.evaluate(key, scope);
                self.member(&term, &key)
            }
            Access::Splat(inner) => match (term.items(), term.form()) {
                (Some(items), _) => Term::list(items.iter().map(|item| self.traverse(item.clone(), inner, scope))),
                _ if term.is_null() => Term::list([]),
                (_, Form::Invalid) => term,
                (_, Form::Scalar(_) | Form::Map(_)) => Term::list([self.traverse(term.clone(), inner, scope)]),
                (_, Form::Part(id, _)) if !self.parts[*id].stands_for_many() => {
                    Term::list([self.traverse(term.clone(), inner, scope)])
                }
                _ => {
                    let value = self.traverse(bound(scope, &term, 1), inner, scope);
                    Term::of(Operation::For, [term, Term::flag(true), Term::null(), value])
                }
            },
        })
    }

    fn evaluate_for(&mut self, each: &'c For, scope: &mut Scope) -> Term {
        let collection = self.evaluate(&each.collection, scope);
        let (is_there, elements): (Term, Vec<[Term; 2]>) = match collection.form() {
            Form::Invalid | Form::Scalar(_) => return Term::new(Form::Invalid),
            Form::Map(entries) => (Term::flag(true), keyed(entries)),
            Form::Compound(Operation::List, items) => (
                Term::flag(true),
                items.iter().enumerate().map(|(at, item)| [Term::number(at), item.clone()]).collect(),
            ),
            Form::Compound(Operation::Set, items) => {
                (Term::flag(true), items.iter().map(|item| [item.clone(), item.clone()]).collect())
            }
            _ => match Some(Members::of(&collection)).filter(|own| own.open.is_empty() && has_text_keys(&collection)) {
                Some(members) => (Term::call("contains", [collection.clone()]), keyed(&members.spelled)),
                None => {
                    let value = keys::listed_object(&collection).cloned();
                    let element = [bound(scope, &collection, 0), value.unwrap_or_else(|| bound(scope, &collection, 1))];
                    let [condition, key, value] = self.evaluate_round(each, element, scope);
                    let value = if each.groups { Term::call("...", [value]) } else { value };
                    return Term::of(Operation::For, [collection, condition, key, value]);
                }
            },
        };
        let mut rounds = Vec::new();
        for element in elements {
            let [condition, key, value] = self.evaluate_round(each, element, scope);
            if condition.as_flag() != Some(false) {
                let condition = functions::binary(crate::config::expr::Operator::And, is_there.clone(), condition);
                rounds.push([condition, key, value]);
            }
        }
        match &each.key {
            _ if self.fuel == 0 => Term::new(Form::Unknown),
            Some(_) if each.groups => grouped(rounds),
            Some(_) => object(rounds),
            None if rounds.iter().all(is_sure) => Term::list(rounds.into_iter().map(|[_, _, value]| value)),
            None => Term::of(Operation::Filtered, rounds.concat()),
        }
    }

    /// The condition, the key and the value for one element.
    fn evaluate_round(&mut self, each: &'c For, [key, value]: [Term; 2], scope: &mut Scope) -> [Term; 3] {
        let outer = scope.bindings.len();
        scope.bind(&each.binding, key, value);
        let condition = each.condition.as_ref().map_or_else(|| Term::flag(true), |own| self.evaluate(own, scope));
        let round = match condition.as_flag() {
            Some(false) => [condition, Term::null(), Term::null()],
            _ => {
                let key = each.key.as_ref().map_or_else(Term::null, |own| self.evaluate(own, scope));
                [condition, key, self.evaluate(&each.value, scope)]
            }
        };
        scope.bindings.truncate(outer);
        round
    }
}

fn keyed(entries: &BTreeMap<Text, Term>) -> Vec<[Term; 2]> {
    entries.iter().map(|(key, value)| [Term::text(key), value.clone()]).collect()
}

/// Whether it is a map or a set. In a list, a key would depend on what is left out before it.
fn has_text_keys(collection: &Term) -> bool {
    match collection.form() {
        Form::Map(_) | Form::Compound(Operation::Set, _) => true,
        Form::Compound(Operation::Conditional, operands) => operands[1..].iter().any(has_text_keys),
        Form::Compound(Operation::Filtered, operands) => operands.get(1).is_some_and(|key| !key.is_null()),
        _ => matches!(collection.as_call(), Some(("merge" | "toset" | "setunion", _))),
    }
}

/// The key (0) or the value (1) of a loop over an unknown collection.
fn bound(scope: &Scope, collection: &Term, role: usize) -> Term {
    Term::of(Operation::Bound(scope.bindings.len()), [collection.clone(), Term::number(role)])
}

fn is_sure([condition, ..]: &[Term; 3]) -> bool {
    condition.as_flag() == Some(true)
}

fn object(rounds: Vec<[Term; 3]>) -> Term {
    let entry = |round: &[Term; 3]| Some((round[1].as_text().filter(|_| is_sure(round))?.into(), round[2].clone()));
    match rounds.iter().map(entry).collect::<Option<BTreeMap<Text, Term>>>() {
        Some(entries) => Term::map(entries),
        None => Term::of(Operation::Filtered, rounds.concat()),
    }
}

fn grouped(rounds: Vec<[Term; 3]>) -> Term {
    let mut groups: BTreeMap<Text, Vec<Term>> = BTreeMap::new();
    for round in &rounds {
        match round[1].as_text().filter(|_| is_sure(round)) {
            Some(key) => groups.entry(key.into()).or_default().push(round[2].clone()),
            None => return Term::call("...", rounds.concat()),
        }
    }
    Term::map(groups.into_iter().map(|(key, values)| (key, Term::list(values))))
}
