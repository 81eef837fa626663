//! What a condition says of the values and the keys that pass it.

use std::collections::BTreeSet;

use super::functions;
use super::term::{Form, Operation, Term};
use crate::value::Text;

/// How many operands of `&&`, or conditions within one another, are opened.
const MAX_OPENED: usize = 32;
/// How many templates and conditions within one another are narrowed.
const MAX_NESTED: usize = 4;

/// All that is true where the condition is.
fn facts(condition: &Term) -> Vec<Term> {
    let (mut found, mut waiting) = (Vec::new(), vec![condition.clone()]);
    while let Some(term) = waiting.pop() {
        match term.as_call() {
            Some(("And", both)) if found.len() + waiting.len() < MAX_OPENED => waiting.extend_from_slice(both),
            _ => found.push(term),
        }
    }
    found
}

pub(super) fn is_same(a: &Term, b: &Term) -> bool {
    a.address() == b.address() || a.is_sure() && !a.has_parts() && a.shape() == b.shape()
}

fn negated(term: &Term) -> Option<&Term> {
    if let Some(("!", [inner])) = term.as_call() { Some(inner) } else { None }
}

/// The open side and the spelled side of an `==`.
fn equation(term: &Term) -> Option<(&Term, &Term)> {
    match term.as_call()? {
        ("Eq", [open, spelled] | [spelled, open]) if matches!(spelled.form(), Form::Scalar(_)) => Some((open, spelled)),
        _ => None,
    }
}

fn decided(condition: &Term, facts: &[Term]) -> Option<bool> {
    facts.iter().find_map(|fact| match (equation(fact), equation(condition)) {
        _ if is_same(fact, condition) => Some(true),
        _ if negated(fact).is_some_and(|own| is_same(own, condition)) => Some(false),
        (Some((a, known)), Some((b, asked))) if is_same(a, b) => Some(is_same(known, asked)),
        _ => None,
    })
}

/// The value of an item that a filter lets through, without the branches that it cannot have taken.
pub(super) fn narrowed(value: &Term, filter: &Term) -> Term {
    let mut facts = facts(filter);
    let barred = facts.iter().filter_map(|fact| equation(negated(fact)?)).filter(|(open, _)| is_same(open, value));
    let barred: Vec<Term> = barred.map(|(_, spelled)| spelled.clone()).collect();
    let is_barred = |branch: &Term| barred.iter().any(|own| is_same(own, branch));
    let mut value = value;
    for _ in 0..MAX_OPENED {
        let Some([condition, then, otherwise]) = value.operands_of(&Operation::Conditional) else { break };
        value = match decided(condition, &facts) {
            Some(true) => then,
            Some(false) => otherwise,
            None if is_barred(otherwise) => {
                facts.extend(self::facts(condition));
                then
            }
            None if is_barred(then) => {
                facts.push(Term::call("!", [condition.clone()]));
                otherwise
            }
            None => break,
        };
    }
    value.clone()
}

/// What is true in every run that has some object, since its `count` or `for_each` is empty in the others.
#[derive(Default)]
pub(crate) struct Circumstances(Vec<Term>);

impl Circumstances {
    fn behind(gates: &[Term]) -> Self {
        Self(gates.iter().filter_map(switch).flat_map(|(condition, _)| facts(&condition)).collect())
    }

    /// From the gates of two objects, whether no run has both.
    pub(crate) fn exclude(gates: [&[Term]; 2]) -> bool {
        let [one, other] = gates.map(Self::behind);
        let denies = |a: &Self, b: &Self| b.0.iter().any(|fact| decided(fact, &a.0) == Some(false));
        denies(&one, &other) || denies(&other, &one)
    }

    /// From the gates of an old object and a new one. None unless the new one is there whenever the old is.
    pub(crate) fn of([old, new]: [&[Term]; 2]) -> Option<Self> {
        Some(Self::behind(old)).filter(|own| new.iter().all(|gate| own.opens(gate)))
    }

    /// Whether a gate lets all its instances through.
    fn opens(&self, gate: &Term) -> bool {
        match switch(gate) {
            Some((condition, inner)) => self.decide(&condition) == Some(true) && self.opens(inner),
            None => gate.as_text().is_some() || gate.entries().is_some() || gate.items().is_some(),
        }
    }

    fn decide(&self, condition: &Term) -> Option<bool> {
        let each: Vec<Option<bool>> = facts(condition).iter().map(|own| decided(own, &self.0)).collect();
        if each.contains(&Some(false)) { Some(false) } else { (!each.contains(&None)).then_some(true) }
    }

    /// What a value comes to in those runs, if anything is known of them.
    pub(crate) fn narrow(&self, value: &Term) -> Option<Term> {
        (!self.0.is_empty()).then(|| self.applied(value, MAX_NESTED))
    }

    fn applied(&self, value: &Term, depth: usize) -> Term {
        let mut equations = self.0.iter().filter_map(equation);
        if let Some((_, spelled)) = equations.find(|(open, spelled)| is_same(open, value) && !spelled.is_null()) {
            return spelled.clone();
        }
        match (value.form(), depth.checked_sub(1)) {
            (Form::Compound(Operation::Conditional, operands), Some(depth))
                if let Some(flag) = self.decide(&operands[0]) =>
            {
                self.applied(&operands[if flag { 1 } else { 2 }], depth)
            }
            (Form::Compound(Operation::Template, pieces), Some(depth)) if pieces.len() <= MAX_OPENED => {
                functions::template(&Vec::from_iter(pieces.iter().map(|own| self.applied(own, depth))))
            }
            _ => value.clone(),
        }
    }
}

/// The condition under which a gate lets anything through, and what that is.
fn switch(gate: &Term) -> Option<(Term, &Term)> {
    match gate.operands_of(&Operation::Conditional)? {
        [condition, on, off] if off.lets_nothing_through() => Some((condition.clone(), on)),
        [condition, off, on] if off.lets_nothing_through() => Some((functions::not(condition.clone()), on)),
        _ => None,
    }
}

/// What stands between a `for_each` and the collection that it comes from.
#[derive(Clone, Default)]
pub(crate) struct Sieve {
    /// The keys that it leaves out by name.
    pub(crate) barred: BTreeSet<Text>,
    /// How many other tests each item must pass.
    pub(crate) tests: usize,
}

impl Sieve {
    pub(super) fn of(collection: &Term) -> Self {
        let mut sieve = Self::default();
        sieve.add(collection, true);
        sieve
    }

    /// `keeps_keys` says that what is left out here is also left out of the whole under that name.
    fn add(&mut self, collection: &Term, keeps_keys: bool) {
        let is_none = |own: &Term| own.is_empty();
        match (collection.form(), collection.as_call()) {
            (_, Some(("toset" | "compact" | "distinct" | "sort", [inner]))) => self.add(inner, keeps_keys),
            (_, Some(("setsubtract", [inner, taken]))) => {
                match taken.spelled_items().filter(|_| keeps_keys) {
                    Some(keys) => self.barred.extend(keys),
                    None => self.tests += 1,
                }
                self.add(inner, keeps_keys);
            }
            (Form::Compound(Operation::Conditional, operands), _) => match &**operands {
                [_, on, off] | [_, off, on] if is_none(off) => self.add(on, keeps_keys),
                _ => {}
            },
            (Form::Compound(Operation::For, operands), _) => {
                let [source, filter, key, value] = &**operands else { return };
                let name = if key.is_null() { value } else { key };
                for fact in facts(filter).iter().filter(|own| own.has_loop_variable()) {
                    match barred_by(fact, name).filter(|_| keeps_keys) {
                        Some(keys) => self.barred.extend(keys),
                        None => self.tests += 1,
                    }
                }
                self.add(source, keeps_keys && name.is_bound(source, usize::from(key.is_null())));
            }
            _ => {}
        }
    }
}

/// For `name != "a"` and `!contains(["a", "b"], name)`.
fn barred_by(fact: &Term, name: &Term) -> Option<Vec<Text>> {
    let test = negated(fact)?;
    match (equation(test), test.as_call()) {
        (Some((open, spelled)), _) if is_same(open, name) => {
            Some(spelled.as_text().filter(|own| !own.is_empty()).map(Text::from).into_iter().collect())
        }
        (_, Some(("contains", [list, item]))) if is_same(item, name) => list.spelled_items(),
        _ => None,
    }
}
