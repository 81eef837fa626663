//! Functions, operators and indexing on terms. What cannot be worked out stays, in one spelling where it has several.

use std::net::Ipv4Addr;

use super::term::{Form, Operation, Term};
use super::text;
use crate::catalog::CONVENTIONS;
use crate::config::expr::Operator;
use crate::config::resolve::{self, Source, Symbol};
use crate::value::Text;

/// They change a value's type or its marks, and nothing that a provider would store.
const CONVERSIONS: [&str; 7] = ["sensitive", "nonsensitive", "tolist", "tomap", "tostring", "tonumber", "tobool"];
const MAX_TEMPLATE_PARTS: usize = 4096;
const MAX_MERGED: usize = 32;
const MAX_TEXT_BYTES: usize = 1 << 20;

pub(super) fn call(function: &str, arguments: Vec<Term>) -> Term {
    match (function, arguments.as_slice()) {
        ("try", _) => first_valid(arguments),
        ("can", [only]) if only.is_invalid() => Term::flag(false),
        ("can", [only]) if is_present(only) || only.is_null() => Term::flag(true),
        _ if arguments.iter().any(Term::is_invalid) => Term::new(Form::Invalid),
        ("lookup", [collection, key, default @ ..]) => {
            first_valid([index(collection, key)].into_iter().chain(default.iter().cloned()).collect())
        }
        ("length", [list]) if let Some(length) = Term::length_of(list) => length,
        ("cidrsubnet", [prefix, bits, number]) if let Some(subnet) = subnet(prefix, bits, number) => subnet,
        _ if let Some(result) = text::call(function, &arguments) => result,
        ("concat" | "merge", [only]) => only.clone(),
        ("element", [list, position]) if list.items().is_none() => index(list, position),
        _ => known_call(function, &arguments).unwrap_or_else(|| match (function, arguments.as_slice()) {
            (_, [only]) if CONVERSIONS.contains(&function) => only.clone(),
            ("coalesce" | "merge" | "concat", _) if arguments.iter().any(is_blank) => {
                let filled: Vec<Term> = arguments.iter().filter(|own| !is_blank(own)).cloned().collect();
                if let [only] = &*filled { only.clone() } else { Term::call(function, filled) }
            }
            _ => Term::call(function, arguments.clone()),
        }),
    }
}

/// Of an IPv4 range that is spelled out.
fn subnet(prefix: &Term, bits: &Term, number: &Term) -> Option<Term> {
    let (address, length) = prefix.as_text()?.split_once('/')?;
    let [length, bits, number] = [length, bits.as_text()?, number.as_text()?].map(|own| own.parse::<u32>().ok());
    let (length, bits, number) = (length?, bits?, u64::from(number?));
    let host_bits = Ipv4Addr::BITS.checked_sub(length)?.checked_sub(bits).filter(|_| number >> bits == 0)?;
    let network = u64::from(address.parse::<Ipv4Addr>().ok()?.to_bits()) >> (host_bits + bits);
    let first = u32::try_from((network << bits | number) << host_bits).ok()?;
    Some(Term::text(&format!("{}/{}", Ipv4Addr::from_bits(first), length + bits)))
}

fn is_blank(term: &Term) -> bool {
    term.is_empty() && term.as_text().is_none_or(str::is_empty)
}

/// Whether it is surely neither null nor an error.
fn is_present(term: &Term) -> bool {
    match term.form() {
        Form::Scalar(_) => !term.is_null(),
        Form::Map(_) | Form::Part(..) => true,
        Form::Compound(Operation::List | Operation::Set | Operation::Template | Operation::Key(_), _) => true,
        Form::Compound(Operation::Index, operands) => matches!(operands[0].form(), Form::Part(..)),
        _ => false,
    }
}

/// `try(var.a.b, null)` is `var.a.b`, as it is written once the type has `optional`.
fn first_valid(mut alternatives: Vec<Term>) -> Term {
    alternatives.retain(|own| !own.is_invalid());
    let sure = alternatives.iter().position(|own| is_present(own) || own.is_null());
    alternatives.truncate(sure.map_or(usize::MAX, |position| position + 1));
    // A key that is not in the code's own map is no error here.
    if alternatives.len() > 1 && alternatives.iter().all(|own| own.only_outcome().is_none()) {
        alternatives.pop_if(|last| is_blank(last));
    }
    match alternatives.len() {
        0 => Term::new(Form::Invalid),
        1 => alternatives.remove(0),
        _ => Term::call("try", alternatives),
    }
}

pub(super) fn index(collection: &Term, key: &Term) -> Term {
    let invalid = || Term::new(Form::Invalid);
    match (collection.form(), collection.items(), key.as_text()) {
        (Form::Invalid | Form::Scalar(_), ..) => invalid(),
        _ if key.is_invalid() || key.is_null() => invalid(),
        (Form::Map(entries), _, Some(key)) => entries.get(key).cloned().unwrap_or_else(invalid),
        (_, Some(items), Some(key)) => {
            key.parse().ok().and_then(|position: usize| items.get(position)).cloned().unwrap_or_else(invalid)
        }
        (_, _, Some(_)) if let Some(maps) = merged_maps(collection) => merged_entry(&maps, key),
        _ => Term::of(Operation::Index, [collection.clone(), key.clone()]),
    }
}

/// The maps of a `merge` and of those within it, the last first. None with a resource, whose keys may be of instances.
fn merged_maps(collection: &Term) -> Option<Vec<&Term>> {
    let (_, maps) = collection.as_call().filter(|(function, _)| *function == "merge")?;
    let (mut found, mut waiting) = (Vec::new(), Vec::from_iter(maps));
    for _ in 0..MAX_MERGED {
        let Some(map) = waiting.pop() else { return Some(found) };
        match (map.form(), map.as_call()) {
            (Form::Part(..), _) => break,
            (_, Some(("merge", inner))) => waiting.extend(inner),
            _ => found.push(map),
        }
    }
    None
}

/// `merge(defaults, item).size` is `try(item.size, defaults.size)`, whatever else the defaults hold.
fn merged_entry(maps: &[&Term], key: &Term) -> Term {
    let mut found = Vec::new();
    for map in maps {
        let entry = index(map, key);
        let is_final = map.entries().is_some() && !entry.is_invalid();
        found.push(entry);
        if is_final {
            break;
        }
    }
    first_valid(found)
}

pub(super) fn template(pieces: &[Term]) -> Term {
    let mut parts: Vec<Term> = Vec::new();
    let flat = pieces.iter().flat_map(|own| own.operands_of(&Operation::Template).unwrap_or(std::slice::from_ref(own)));
    for piece in flat.filter(|own| own.as_text() != Some("")) {
        if piece.is_invalid() || piece.is_null() {
            return Term::new(Form::Invalid);
        }
        match piece.as_text().and_then(|text| Some((parts.pop_if(|last| last.as_text().is_some())?, text))) {
            Some((last, text)) if text.len() + last.as_text().map_or(0, str::len) <= MAX_TEXT_BYTES => {
                parts.push(Term::text(&[last.as_text().unwrap_or_default(), text].concat()))
            }
            None if parts.len() < MAX_TEMPLATE_PARTS => parts.push(piece.clone()),
            _ => return Term::new(Form::Unknown),
        }
    }
    match parts.as_slice() {
        [] => Term::text(""),
        [only] => only.as_text().map_or_else(|| only.clone(), Term::text),
        _ => Term::of(Operation::Template, parts),
    }
}

pub(super) fn conditional(condition: Term, then: Term, otherwise: Term) -> Term {
    let is_one = !then.has_parts() && then.shape() == otherwise.shape() || then.address() == otherwise.address();
    match condition.as_call() {
        _ if is_one || otherwise.is_invalid() => then,
        _ if then.is_invalid() => otherwise,
        Some(("!", [inner])) => Term::of(Operation::Conditional, [inner.clone(), otherwise, then]),
        _ => Term::of(Operation::Conditional, [condition, then, otherwise]),
    }
}

pub(super) fn not(operand: Term) -> Term {
    match (operand.as_flag(), operand.as_call()) {
        (Some(flag), _) => Term::flag(!flag),
        (_, Some(("!", [inner]))) => inner.clone(),
        _ => call("!", vec![operand]),
    }
}

pub(super) fn binary(operator: Operator, left: Term, right: Term) -> Term {
    let mut bridge = Bridge::default();
    if let Some(result) = resolve::binary(operator, &bridge.symbol(&left, 0), &bridge.symbol(&right, 0)) {
        return bridge.term(&result);
    }
    let is_unequal = |a: &Term, b: &Term| is_present(a) && b.is_null();
    match operator {
        Operator::NotEq => not(binary(Operator::Eq, left, right)),
        Operator::Eq if is_unequal(&left, &right) || is_unequal(&right, &left) => Term::flag(false),
        // A known operand that decides nothing.
        Operator::And | Operator::Or if left.as_flag().is_some() => right,
        Operator::And | Operator::Or if right.as_flag().is_some() => left,
        _ => call(&format!("{operator:?}"), vec![left, right]),
    }
}

/// The term with other children, worked out as far as they allow.
pub(super) fn rebuilt(term: &Term, children: Vec<Term>) -> Term {
    let operator = |name: &str| Operator::TESTS.into_iter().find(|own| format!("{own:?}") == name);
    match (term.form(), children.as_slice()) {
        (form, _) if form.children().map(Term::address).eq(children.iter().map(Term::address)) => term.clone(),
        (Form::Map(entries), _) => Term::map(entries.keys().cloned().zip(children)),
        (Form::Compound(operation, _), operands) => match (operation, operands) {
            (Operation::Index, [collection, key]) => index(collection, key),
            (Operation::Template, pieces) => template(pieces),
            (Operation::Conditional, [condition, then, otherwise]) => match condition.as_flag() {
                Some(flag) => if flag { then } else { otherwise }.clone(),
                None => conditional(condition.clone(), then.clone(), otherwise.clone()),
            },
            (Operation::Call(name), [operand]) if &**name == "!" => not(operand.clone()),
            (Operation::Call(name), [left, right]) if let Some(operator) = operator(name) => {
                binary(operator, left.clone(), right.clone())
            }
            (Operation::Call(name), _) => call(name, children),
            _ => Term::of(operation.clone(), children),
        },
        _ => term.clone(),
    }
}

impl Term {
    /// With texts in place of some variables, if it is a variable or a template.
    pub(crate) fn with_variables(&self, value_of: &mut impl FnMut(&Text) -> Option<Text>) -> Self {
        match self.form() {
            Form::Compound(Operation::Variable(name), _) if let Some(value) = value_of(name) => Self::text(&value),
            Form::Compound(Operation::Template, pieces) => {
                template(&Vec::from_iter(pieces.iter().map(|own| own.with_variables(value_of))))
            }
            _ => self.clone(),
        }
    }

    /// The link of which it only cuts off the API's address. The provider takes both for the same object.
    pub(crate) fn whole_link(&self) -> Option<&Self> {
        let (link, start) = match self.as_call()? {
            ("trimprefix", [link, start]) => (link, start),
            ("replace", [link, start, other]) if other.as_text() == Some("") => (link, start),
            _ => return None,
        };
        CONVENTIONS.link_starts.contains(start.as_text()?).then_some(link)
    }

    /// For a lookup by an open key in a map with one entry, that entry. Any other key would fail the run.
    pub(crate) fn only_outcome(&self) -> Option<Self> {
        let [collection, key] = self.operands_of(&Operation::Index)? else { return None };
        match (collection.only_outcome(), collection.entries()) {
            (Some(entry), _) => Some(index(&entry, key)).map(|own| own.only_outcome().unwrap_or(own)),
            (None, Some(entries)) if entries.len() == 1 => entries.values().next().cloned(),
            _ => None,
        }
    }
}

/// By the resolver's functions, to which each open term is a value that is not worked out.
fn known_call(function: &str, arguments: &[Term]) -> Option<Term> {
    const FLATTENED_DEPTH: usize = 8;
    let (mut bridge, depth) = (Bridge::default(), if function == "flatten" { FLATTENED_DEPTH } else { 1 });
    let symbols: Vec<Symbol> = arguments.iter().map(|argument| bridge.symbol(argument, depth)).collect();
    resolve::call(function, &symbols).map(|result| bridge.term(&result))
}

/// The terms that stand behind the placeholders in some symbols.
#[derive(Default)]
struct Bridge(Vec<Term>);

impl Bridge {
    /// Collections are opened to this depth.
    fn symbol(&mut self, term: &Term, depth: usize) -> Symbol {
        match term.form() {
            Form::Scalar(value) => Symbol::Scalar(value.clone()),
            Form::Invalid => Symbol::Invalid,
            Form::Map(entries) if depth == 1 => {
                Symbol::map(entries.iter().map(|(key, value)| (key.clone(), self.symbol(value, 0))))
            }
            Form::Compound(Operation::List, items) if depth > 0 => {
                Symbol::list(items.iter().map(|item| self.symbol(item, depth - 1)))
            }
            Form::Compound(Operation::Set, items) if depth > 0 => {
                Symbol::Set(items.iter().map(|item| self.symbol(item, 0)).collect())
            }
            Form::Compound(Operation::Template, parts) if parts.iter().any(|part| part.as_text().is_some()) => {
                Symbol::Template(parts.iter().map(|part| self.symbol(part, 0)).collect())
            }
            _ => {
                self.0.push(term.clone());
                let position = self.0.len() - 1;
                // `flatten` must know that a map is no list.
                match term.form() {
                    Form::Map(_) | Form::Part(..) => Symbol::Instance(position),
                    _ => Symbol::Derived([Source::Instance(position)].into()),
                }
            }
        }
    }

    fn term(&self, symbol: &Symbol) -> Term {
        let all = |items: &[Symbol]| items.iter().map(|item| self.term(item)).collect::<Vec<Term>>();
        match symbol {
            Symbol::Scalar(value) => Term::known(value),
            Symbol::List(items) => Term::list(all(items)),
            Symbol::Set(items) => Term::of(Operation::Set, all(items)),
            Symbol::Map(entries) => Term::map(entries.iter().map(|(key, value)| (key.clone(), self.term(value)))),
            Symbol::Template(parts) => template(&all(parts)),
            Symbol::Instance(position) => self.0[*position].clone(),
            Symbol::Derived(sources) if let [Source::Instance(position)] = &**sources => self.0[*position].clone(),
            Symbol::Invalid => Term::new(Form::Invalid),
            _ => Term::new(Form::Unknown),
        }
    }
}
