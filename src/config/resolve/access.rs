//! What an attribute or an index gives, as in `a.b` and `a[b]`.

use std::ops::Range;

use super::evaluate::Scope;
use super::symbol::Symbol;
use super::{Resolver, Source};
use crate::address::InstanceKey;
use crate::value::{Step, Text};

impl Resolver<'_> {
    pub(super) fn attribute(&mut self, symbol: &Symbol, name: &Text) -> Symbol {
        let steps = &mut vec![Step::Key(name.clone())];
        match symbol {
            Symbol::Map(entries) => entries.get(name).cloned().unwrap_or(Symbol::Invalid),
            Symbol::Instance(position) => match self.plan.changes[*position].after.find(name) {
                Some(value) => Symbol::of_value(value, steps, &mut |steps| match self.assumed.get(position) {
                    Some(object) => Symbol::known(object.at(&steps.into())),
                    None => Symbol::Attribute(*position, steps.into()),
                }),
                None => self.unlisted(),
            },
            Symbol::Data(position) => match self.plan.data_sources[*position].1.find(name) {
                Some(value) => Symbol::of_value(value, steps, &mut |_| self.deferred_read(*position)),
                None => self.unlisted(),
            },
            Symbol::Module(module) => {
                match self.configuration.module(module).and_then(|declared| declared.outputs.get(name)) {
                    Some(output) => self.evaluate(output, &mut Scope::of_module(module.clone())),
                    // Neither its files nor an outline are at hand.
                    None if self.plan.printed.is_some() => Symbol::opaque(),
                    None => Symbol::Invalid,
                }
            }
            Symbol::Family(_) => self.index(symbol, &Symbol::text(name)),
            Symbol::Attribute(position, path) => Symbol::Attribute(*position, path.child(Step::Key(name.clone()))),
            Symbol::Derived(_) => symbol.clone(),
            Symbol::Scalar(_) | Symbol::List(_) | Symbol::Set(_) | Symbol::Template(_) | Symbol::Invalid => {
                Symbol::Invalid
            }
        }
    }

    /// An attribute that an instance lacks. A printed plan leaves out those that are null or unchanged.
    fn unlisted(&self) -> Symbol {
        if self.plan.printed.is_some() { Symbol::unseen() } else { Symbol::Invalid }
    }

    pub(super) fn index(&mut self, collection: &Symbol, key: &Symbol) -> Symbol {
        if collection.is_invalid() || key.is_invalid() || key.is_null() {
            return Symbol::Invalid;
        }
        let Some(text) = key.as_text() else { return self.derived(&[collection.clone(), key.clone()]) };
        match (collection, text.parse::<usize>()) {
            (Symbol::Family(range), index) => {
                let by_index = index.ok().and_then(|index| self.member(range, &InstanceKey::Index(index as u64)));
                by_index.or_else(|| self.member(range, &InstanceKey::text(text))).map_or_else(
                    || if self.plan.lists_every_object() { Symbol::Invalid } else { Symbol::unseen() },
                    Symbol::Instance,
                )
            }
            (Symbol::List(items), Ok(index)) => items.get(index).cloned().unwrap_or(Symbol::Invalid),
            (Symbol::Attribute(position, path), Ok(index)) => {
                Symbol::Attribute(*position, path.child(Step::Index(index)))
            }
            _ => self.attribute(collection, &text.into()),
        }
    }

    pub(super) fn member(&self, family: &Range<usize>, key: &InstanceKey) -> Option<usize> {
        let position =
            family.start + self.plan.changes[family.clone()].partition_point(|change| change.address.key < *key);
        let change = self.plan.changes[..family.end].get(position)?;
        (change.address.key == *key && change.is_desired()).then_some(position)
    }

    pub(super) fn unfolded(&mut self, symbol: Symbol) -> Symbol {
        let Symbol::Family(range) = symbol else { return symbol };
        if let Some(known) = self.unfolded.get(&range) {
            return known.clone();
        }
        if !self.plan.lists_every_object() || !self.spend(range.len()) {
            return Symbol::Derived([Source::Family(range)].into());
        }
        let desired = range
            .clone()
            .map(|position| (position, &self.plan.changes[position]))
            .filter(|(_, change)| change.is_desired());
        let members = Symbol::repeated(
            desired.map(|(position, change)| (&change.address.key, Symbol::Instance(position))).collect(),
        );
        self.unfolded.entry(range).or_insert(members).clone()
    }
}
