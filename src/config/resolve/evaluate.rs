//! Evaluates expressions to symbols.

use std::collections::BTreeMap;

use super::symbol::Symbol;
use super::{Resolver, Source, functions};
use crate::address::{InstanceAddress, InstanceKey, ModuleInstance};
use crate::config::expr::{Access, Binding, Expr, For, Operator};
use crate::config::{Repetition, ResourceBlock};
use crate::value::Text;

/// It also stops locals that refer to each other in a circle.
const MAX_DEPTH: usize = 200;

/// What an expression can see besides its module's declarations.
pub(super) struct Scope<'a> {
    pub(super) module: ModuleInstance,
    pub(super) for_each: Option<&'a Expr>,
    pub(super) key: InstanceKey,
    bindings: Vec<(Text, Symbol)>,
    /// The outermost thing read so far: 0 for `each` and `count`, n for the nth binding.
    outermost_read: usize,
}

impl<'a> Scope<'a> {
    pub(super) fn of_module(module: ModuleInstance) -> Self {
        Self { module, for_each: None, key: InstanceKey::None, bindings: Vec::new(), outermost_read: usize::MAX }
    }

    pub(super) fn of_instance(module: ModuleInstance, repetition: &'a Repetition, key: InstanceKey) -> Self {
        let for_each = if let Repetition::ForEach(collection) = repetition { Some(collection) } else { None };
        Self { for_each, key, ..Self::of_module(module) }
    }

    pub(super) fn of_resource(address: &InstanceAddress, block: &'a ResourceBlock) -> Self {
        Self::of_instance(address.module.clone(), &block.repetition, address.key.clone())
    }

    pub(super) fn note_key_read(&mut self) {
        self.outermost_read = 0;
    }

    fn bound(&mut self, word: &str) -> Option<Symbol> {
        let position = self.bindings.iter().rposition(|(name, _)| &**name == word)?;
        self.outermost_read = self.outermost_read.min(position + 1);
        Some(self.bindings[position].1.clone())
    }
}

impl<'a> Resolver<'a> {
    /// Remembers what does not depend on the instance, or `element(a.b[*].id, count.index)` would be quadratic.
    pub(super) fn evaluate(&mut self, expression: &'a Expr, scope: &mut Scope<'a>) -> Symbol {
        let memo_key = (scope.module.clone(), std::ptr::from_ref(expression));
        if let Some(symbol) = self.memo.get(&memo_key) {
            return symbol.clone();
        }
        if self.depth >= MAX_DEPTH || !self.spend(1) {
            return Symbol::opaque();
        }
        let read_before = std::mem::replace(&mut scope.outermost_read, usize::MAX);
        self.depth += 1;
        let symbol = self.evaluate_afresh(expression, scope);
        self.depth -= 1;
        if scope.outermost_read > scope.bindings.len() {
            self.memo.insert(memo_key, symbol.clone());
        }
        scope.outermost_read = scope.outermost_read.min(read_before);
        symbol
    }

    pub(super) fn spend(&mut self, steps: usize) -> bool {
        self.fuel = self.fuel.saturating_sub(steps);
        self.fuel > 0
    }

    /// Pays for a whole copy. Parts are shared, so a few lines of code can stand for billions of them.
    pub(super) fn spend_on_copy(&mut self, symbol: &Symbol) -> bool {
        const BYTES_PER_STEP: usize = 16;
        let mut pending = vec![symbol];
        while let Some(part) = pending.pop() {
            let mut bytes = part.as_text().map_or(0, str::len);
            match part {
                Symbol::List(items) | Symbol::Set(items) => pending.extend(items.iter()),
                Symbol::Map(entries) => {
                    bytes += entries.keys().map(|key| key.len()).sum::<usize>();
                    pending.extend(entries.values());
                }
                _ => {}
            }
            if !self.spend(1 + bytes / BYTES_PER_STEP) {
                return false;
            }
        }
        true
    }

    fn evaluate_all(&mut self, expressions: &'a [Expr], scope: &mut Scope<'a>) -> Vec<Symbol> {
        expressions.iter().map(|expression| self.evaluate(expression, scope)).collect()
    }

    fn evaluate_afresh(&mut self, expression: &'a Expr, scope: &mut Scope<'a>) -> Symbol {
        match expression {
            Expr::Literal(value) => Symbol::known(value),
            Expr::List(items) => {
                let items = self.evaluate_all(items, scope);
                if items.iter().any(Symbol::is_invalid) { Symbol::Invalid } else { Symbol::list(items) }
            }
            Expr::Object(entries) => {
                let entries = entries
                    .iter()
                    .map(|(key, value)| (self.evaluate(key, scope), self.evaluate(value, scope)))
                    .collect();
                self.object(entries)
            }
            Expr::Template(parts) => {
                let parts = self.evaluate_all(parts, scope);
                Symbol::joined(&parts).unwrap_or_else(|| self.derived_unless_invalid(&parts))
            }
            Expr::Word(word) => scope.bound(word).unwrap_or_else(Symbol::opaque),
            Expr::Traverse(base, accesses) => {
                let (base, accesses) = match &**base {
                    Expr::Word(word) if scope.bound(word).is_none() => self.reference(word, accesses, scope),
                    _ => (self.evaluate(base, scope), accesses.as_slice()),
                };
                self.traverse(base, accesses, scope)
            }
            Expr::Call { function, arguments, expands_last } => {
                let arguments = self.evaluate_all(arguments, scope);
                self.call(function, arguments, *expands_last)
            }
            Expr::Conditional(parts) => match self.evaluate(&parts[0], scope).as_flag() {
                Some(condition) => self.evaluate(&parts[if condition { 1 } else { 2 }], scope),
                None => {
                    let parts = self.evaluate_all(&**parts, scope);
                    self.derived(&parts)
                }
            },
            Expr::Not(operand) => {
                let operand = self.evaluate(operand, scope);
                operand.as_flag().map_or_else(|| self.derived_unless_invalid(&[operand]), |flag| Symbol::flag(!flag))
            }
            Expr::Binary(operator, operands) => {
                let operands = self.evaluate_all(&**operands, scope);
                binary(*operator, &operands[0], &operands[1]).unwrap_or_else(|| self.derived_unless_invalid(&operands))
            }
            Expr::For(each) => self.evaluate_for(each, scope),
            Expr::Opaque(parts) => {
                let parts = self.evaluate_all(parts, scope);
                self.derived(&parts)
            }
            Expr::Mentions(references) => self.mentions(references, scope),
        }
    }

    fn object(&mut self, entries: Vec<(Symbol, Symbol)>) -> Symbol {
        let known: Option<BTreeMap<Text, Symbol>> =
            entries.iter().map(|(key, value)| Some((key.as_text()?.into(), value.clone()))).collect();
        known.map_or_else(
            || self.derived(&entries.into_iter().flat_map(<[Symbol; 2]>::from).collect::<Vec<_>>()),
            Symbol::map,
        )
    }

    fn call(&mut self, function: &str, arguments: Vec<Symbol>, expands_last: bool) -> Symbol {
        let mut arguments: Vec<Symbol> = arguments.into_iter().map(|argument| self.unfolded(argument)).collect();
        if expands_last {
            let Some(items) = arguments.last().and_then(Symbol::as_items).map(<[Symbol]>::to_vec) else {
                return self.derived(&arguments);
            };
            arguments.pop();
            arguments.extend(items);
        }
        self.has_numbered |= matches!(function, "range" | "index");
        if let ("length", Some(measured)) = (function, &mut self.measured) {
            measured.extend(arguments.iter().cloned());
        }
        if let Some(document) = self.is_replaying().then(|| self.replay_call(function, &arguments)).flatten() {
            return document;
        }
        let result = match (function, arguments.as_slice()) {
            ("try", _) => {
                let mut valid = arguments.iter().skip_while(|argument| argument.is_invalid()).peekable();
                match valid.peek() {
                    Some(first) if first.is_derived() => Some(self.derived(&valid.cloned().collect::<Vec<_>>())),
                    first => Some(first.map_or(Symbol::Invalid, |first| (*first).clone())),
                }
            }
            ("can", [only]) => (!only.is_derived()).then(|| Symbol::flag(!only.is_invalid())),
            ("lookup", [collection, key, default @ ..]) => match (self.index(collection, key), default) {
                (Symbol::Invalid, [default]) if !collection.is_invalid() => Some(default.clone()),
                (found, _) => (!found.is_derived()).then_some(found),
            },
            ("jsonencode" | "yamlencode", [document]) if !document.is_invalid() => {
                let mut sources = self.sources(&arguments);
                if sources.iter().any(|source| !source.is_word()) {
                    sources.extend(document.quoted().into_iter().map(Source::Quoted));
                }
                Some(Symbol::Derived(sources.into()))
            }
            _ => functions::call(function, &arguments),
        };
        self.spend(result.as_ref().and_then(Symbol::as_items).map_or(0, <[Symbol]>::len));
        result.unwrap_or_else(|| self.derived_unless_invalid(&arguments))
    }

    fn traverse(&mut self, base: Symbol, accesses: &'a [Access], scope: &mut Scope<'a>) -> Symbol {
        accesses.iter().fold(base, |symbol, access| match access {
            Access::Attribute(name) => self.attribute(&symbol, name),
            Access::Index(index) => {
                let index = self.evaluate(index, scope);
                self.index(&symbol, &index)
            }
            Access::Splat(inner) => match self.unfolded(symbol) {
                Symbol::List(items) | Symbol::Set(items) if self.spend(items.len()) => {
                    let items: Vec<Symbol> =
                        items.iter().map(|item| self.traverse(item.clone(), inner, scope)).collect();
                    if items.iter().any(Symbol::is_invalid) { Symbol::Invalid } else { Symbol::list(items) }
                }
                single if single.is_null() => Symbol::list([]),
                single @ (Symbol::Scalar(_)
                | Symbol::Map(_)
                | Symbol::Instance(_)
                | Symbol::Data(_)
                | Symbol::Module(_)) => Symbol::list([self.traverse(single, inner, scope)]),
                other => self.derived_unless_invalid(&[other]),
            },
        })
    }

    fn evaluate_for(&mut self, each: &'a For, scope: &mut Scope<'a>) -> Symbol {
        let collection = self.evaluate(&each.collection, scope);
        let (elements, mut is_exact): (Vec<(Symbol, Symbol)>, bool) = match self.unfolded(collection) {
            Symbol::Invalid => return Symbol::Invalid,
            Symbol::List(items) => {
                self.has_numbered |= matches!(each.binding, Binding::Variables { key: Some(_), .. });
                (items.iter().enumerate().map(|(index, item)| (Symbol::count(index), item.clone())).collect(), true)
            }
            Symbol::Set(items) => (items.iter().map(|item| (item.clone(), item.clone())).collect(), true),
            Symbol::Map(entries) => {
                (entries.iter().map(|(key, value)| (Symbol::text(key), value.clone())).collect(), true)
            }
            // One pass with a stand-in element still shows what the result is made of.
            other => (vec![(Symbol::Derived([].into()), self.derived(&[other]))], false),
        };
        let mut results = Vec::new();
        for (key, value) in elements {
            let outer = scope.bindings.len();
            bind(&each.binding, key, value, &mut scope.bindings);
            let is_kept =
                each.condition.as_ref().map_or(Some(true), |condition| self.evaluate(condition, scope).as_flag());
            is_exact &= is_kept.is_some();
            if is_kept != Some(false) {
                results.push((
                    each.key.as_ref().map_or(Symbol::NULL, |key| self.evaluate(key, scope)),
                    self.evaluate(&each.value, scope),
                ));
            }
            scope.bindings.truncate(outer);
            if self.fuel == 0 {
                return Symbol::opaque();
            }
        }
        let values =
            |results: Vec<(Symbol, Symbol)>| results.into_iter().map(|(_, value)| value).collect::<Vec<Symbol>>();
        match (&each.key, each.groups) {
            (None, _) if is_exact => Symbol::list(values(results)),
            (Some(_), false) if is_exact => self.object(results),
            (Some(_), true) if is_exact => grouped(&results).unwrap_or_else(|| self.derived(&values(results))),
            _ => self.derived(&values(results)),
        }
    }

    pub(super) fn derived(&mut self, symbols: &[Symbol]) -> Symbol {
        Symbol::Derived(self.sources(symbols).into())
    }

    fn derived_unless_invalid(&mut self, symbols: &[Symbol]) -> Symbol {
        if symbols.iter().any(Symbol::is_invalid) { Symbol::Invalid } else { self.derived(symbols) }
    }

    /// Everything unknown that the symbols are made of, each once.
    pub(super) fn sources(&mut self, symbols: &[Symbol]) -> Vec<Source> {
        let mut sources = Vec::new();
        let mut pending = symbols.to_vec();
        while let Some(symbol) = pending.pop() {
            if !self.spend(1) {
                return vec![Source::Opaque];
            }
            match symbol {
                Symbol::Scalar(_) | Symbol::Invalid => {}
                Symbol::List(items) | Symbol::Set(items) => pending.extend(items.iter().cloned()),
                Symbol::Template(parts) => {
                    sources.extend(parts.iter().filter_map(Symbol::as_text).filter_map(Source::word));
                    pending.extend(parts.iter().cloned());
                }
                Symbol::Map(entries) => pending.extend(entries.values().cloned()),
                Symbol::Instance(position) | Symbol::Attribute(position, _) => sources.push(Source::Instance(position)),
                Symbol::Family(range) => sources.push(Source::Family(range)),
                Symbol::Data(position) => pending.push(self.deferred_read(position)),
                Symbol::Module(module) => pending.extend(self.outputs(&module)),
                Symbol::Derived(inner) => sources.extend(inner.iter().cloned()),
            }
        }
        self.condensed(sources)
    }
}

fn bind(binding: &Binding, key: Symbol, value: Symbol, bindings: &mut Vec<(Text, Symbol)>) {
    match binding {
        Binding::Variables { key: key_name, value: value_name } => {
            bindings.extend(key_name.clone().map(|name| (name, key)));
            bindings.push((value_name.clone(), value));
        }
        Binding::Iterator(name) => {
            bindings.push((name.clone(), Symbol::map([("key".into(), key), ("value".into(), value)])))
        }
    }
}

fn grouped(entries: &[(Symbol, Symbol)]) -> Option<Symbol> {
    let mut groups: BTreeMap<Text, Vec<Symbol>> = BTreeMap::new();
    for (key, value) in entries {
        groups.entry(key.as_text()?.into()).or_default().push(value.clone());
    }
    Some(Symbol::map(groups.into_iter().map(|(key, values)| (key, Symbol::list(values)))))
}

pub(in crate::config) fn binary(operator: Operator, left: &Symbol, right: &Symbol) -> Option<Symbol> {
    let flags = [left.as_flag(), right.as_flag()];
    let short_circuit = |decisive: bool| match flags {
        _ if flags.contains(&Some(decisive)) => Some(Symbol::flag(decisive)),
        [Some(_), Some(_)] => Some(Symbol::flag(!decisive)),
        _ => None,
    };
    let integers = left.as_integer().zip(right.as_integer());
    match operator {
        Operator::And => short_circuit(false),
        Operator::Or => short_circuit(true),
        Operator::Eq => left.equals(right).map(Symbol::flag),
        Operator::NotEq => left.equals(right).map(|equal| Symbol::flag(!equal)),
        Operator::Less => integers.map(|(a, b)| Symbol::flag(a < b)),
        Operator::LessEq => integers.map(|(a, b)| Symbol::flag(a <= b)),
        Operator::Greater => integers.map(|(a, b)| Symbol::flag(a > b)),
        Operator::GreaterEq => integers.map(|(a, b)| Symbol::flag(a >= b)),
        Operator::Plus => integers.and_then(|(a, b)| a.checked_add(b)).map(Symbol::integer),
        Operator::Minus => integers.and_then(|(a, b)| a.checked_sub(b)).map(Symbol::integer),
        Operator::Mul => integers.and_then(|(a, b)| a.checked_mul(b)).map(Symbol::integer),
        Operator::Mod => integers.and_then(|(a, b)| a.checked_rem(b)).map(Symbol::integer),
        Operator::Div => integers.filter(|(a, b)| a.checked_rem(*b) == Some(0)).map(|(a, b)| Symbol::integer(a / b)),
    }
}
