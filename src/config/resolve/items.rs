//! The items of the list that a block has an instance for each of.

use rustc_hash::FxHashSet;

use super::evaluate::Scope;
use super::{Resolver, Symbol};
use crate::address::{InstanceAddress, InstanceKey, ModuleInstance};
use crate::config::expr::Expr;
use crate::config::{Configuration, Repetition};
use crate::plan::Plan;
use crate::value::{Text, Value};

impl<'a> Resolver<'a> {
    /// It notes the collections that are measured or numbered, which one that remembers results would skip.
    fn watching(plan: &'a Plan, configuration: &'a Configuration) -> Self {
        Self { measured: Some(Vec::new()), ..Self::new(plan, configuration) }
    }

    /// Whether the `for_each` behind one of the address's keys takes them from places in a list. None without the code.
    pub(crate) fn numbers_a_list(
        plan: &'a Plan,
        configuration: &'a Configuration,
        address: &InstanceAddress,
        level: usize,
    ) -> Option<bool> {
        let (module, Repetition::ForEach(collection)) = repetition(configuration, address, level)? else { return None };
        let (has_files, mut own) = (configuration.has_files(&module), Self::watching(plan, configuration));
        let is_known = has_files && {
            let keyed = own.evaluate(collection, &mut Scope::of_module(module));
            keyed.as_entries().is_some() || keyed.as_items().is_some()
        };
        (is_known || own.has_numbered).then_some(own.has_numbered)
    }

    /// The texts that tell apart the items of the list behind the innermost key of the address: the items themselves,
    /// or each attribute that they all have.
    pub(crate) fn item_names(
        plan: &'a Plan,
        configuration: &'a Configuration,
        address: &InstanceAddress,
        count: usize,
    ) -> Vec<Vec<Text>> {
        let innermost = address.keys().enumerate().filter(|(_, key)| !key.is_none()).last();
        let repeated = innermost.and_then(|(level, _)| repetition(configuration, address, level));
        let lists = repeated.map(|(module, own)| Self::watching(plan, configuration).lists_behind(own, module));
        let Some(items) = lists.iter().flatten().filter_map(Symbol::as_items).rfind(|items| items.len() == count)
        else {
            return Vec::new();
        };
        let text = |symbol: &Symbol| match symbol {
            Symbol::Scalar(Value::Text(text)) if !text.is_empty() => Some(text.clone()),
            _ => None,
        };
        let attributes = items.first().and_then(Symbol::as_entries).unwrap_or_default();
        let column = |name: &Text| items.iter().map(|item| text(item.as_entries()?.get(name)?)).collect();
        let columns = attributes.keys().map(column).chain([items.iter().map(text).collect::<Option<Vec<Text>>>()]);
        columns.flatten().filter(|names| names.iter().collect::<FxHashSet<&Text>>().len() == count).collect()
    }

    /// The likeliest comes last.
    fn lists_behind(mut self, repetition: &'a Repetition, module: ModuleInstance) -> Vec<Symbol> {
        let (Repetition::Count(expression) | Repetition::ForEach(expression)) = repetition else { return Vec::new() };
        let scope = &mut Scope::of_module(module);
        let whole = self.evaluate(expression, scope);
        // The outline has only what the expression refers to.
        let references = if let Expr::Mentions(references) = expression { &references[..] } else { &[] };
        let mentioned: Vec<Symbol> = references.iter().map(|own| self.evaluate(own, scope)).collect();
        let numbered = whole.as_entries().map(|entries| {
            let mut entries = Vec::from_iter(entries.iter());
            entries.sort_by_key(|(key, _)| InstanceKey::text(key).numbered().map(|(_, number)| number));
            Symbol::list(entries.into_iter().map(|(_, item)| item.clone()))
        });
        self.measured.into_iter().flatten().chain(mentioned).chain(numbered).collect()
    }
}

/// The `count` or `for_each` behind one of the address's keys, with the module that it is written in.
fn repetition<'a>(
    configuration: &'a Configuration,
    address: &InstanceAddress,
    level: usize,
) -> Option<(ModuleInstance, &'a Repetition)> {
    let steps = address.module.steps();
    let module: ModuleInstance = steps.get(..level)?.iter().cloned().collect();
    let repetition = match steps.get(level) {
        Some(step) => &configuration.module(&module)?.calls.get(&step.name)?.repetition,
        None => &configuration.block_of(address)?.repetition,
    };
    Some((module, repetition))
}
