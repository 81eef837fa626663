//! The arguments of provider configurations, which say where their objects are.

use std::collections::BTreeMap;

use super::evaluate::Scope;
use super::symbol::Symbol;
use super::{FUEL, Resolver};
use crate::address::ModuleInstance;
use crate::config::ProviderKey;
use crate::config::expr::Expr;
use crate::value::{Text, Value};

/// One argument or block of a provider configuration.
pub(crate) struct Setting {
    /// Unknown in the parts that are not worked out.
    pub(crate) value: Value,
    /// The outline shows `"a.${var.domain}"` as just `var.domain`, so a value read from it may be only a part.
    pub(crate) is_exact: bool,
    /// It differs between the instances of a provider with `for_each`.
    pub(crate) varies: bool,
}

impl<'a> Resolver<'a> {
    pub(crate) fn provider_settings(&mut self, key: &ProviderKey) -> BTreeMap<Text, Setting> {
        let arguments = self.configuration.root.providers.get(key).into_iter().flatten();
        let arguments = arguments.filter(|(name, _)| !matches!(&***name, "alias" | "version" | "for_each"));
        let setting = |(name, argument): (&Text, &'a Expr)| {
            let (mut is_exact, mut varies) = (true, false);
            argument.walk(&mut |part| {
                is_exact &= !matches!(part, Expr::Mentions(_));
                varies |= matches!(part.head(), Some(("each", _)));
            });
            self.fuel = FUEL;
            let value = if varies { Value::Unknown } else { self.provider_value(argument, key.is_in_root()) };
            (!value.is_null()).then(|| (name.clone(), Setting { value, is_exact, varies }))
        };
        arguments.filter_map(setting).collect()
    }

    /// Opens blocks itself, so that one argument which is not worked out leaves the others known.
    fn provider_value(&mut self, argument: &'a Expr, is_in_root: bool) -> Value {
        match argument {
            Expr::Literal(value) => value.clone(),
            Expr::List(items) => Value::List(items.iter().map(|item| self.provider_value(item, is_in_root)).collect()),
            Expr::Object(entries) if entries.iter().all(|(key, _)| key.as_str().is_some()) => {
                let entry = |(key, value): &'a (Expr, Expr)| {
                    Some((key.as_str()?.into(), self.provider_value(value, is_in_root)))
                };
                Value::map(entries.iter().filter_map(entry).collect())
            }
            _ if !is_in_root => Value::Unknown,
            Expr::Mentions(references) if references.len() == 1 => self.provider_value(&references[0], is_in_root),
            _ => {
                let symbol = self.evaluate(argument, &mut Scope::of_module(ModuleInstance::root()));
                if self.spend_on_copy(&symbol) { known_parts(&symbol) } else { Value::Unknown }
            }
        }
    }
}

fn known_parts(symbol: &Symbol) -> Value {
    match symbol {
        Symbol::Scalar(value) => value.clone(),
        Symbol::List(items) | Symbol::Set(items) => Value::List(items.iter().map(known_parts).collect()),
        Symbol::Map(entries) => Value::map(entries.iter().map(|(key, own)| (key.clone(), known_parts(own))).collect()),
        _ => Value::Unknown,
    }
}
