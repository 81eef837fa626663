//! Works out where each unknown value in a plan will come from.
//!
//! A general HCL evaluator does not serve, as it has no notion of "this instance's `id`". This one
//! follows the constructs that route references, and for the rest keeps only what they are made of.

mod access;
mod constraint;
mod evaluate;
mod functions;
mod items;
mod lookup;
mod narrowing;
mod providers;
mod reference;
mod replay;
mod symbol;

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Configuration;
use super::expr::Expr;
use crate::address::ModuleInstance;
use crate::plan::{Output, Plan};
use crate::value::{AttributePath, Step, Text, Value};
use evaluate::Scope;
pub(super) use evaluate::binary;
pub(super) use functions::call;
pub(crate) use providers::Setting;
pub(crate) use reference::{Part, Reference, Source};
pub(crate) use replay::Replay;
pub(super) use symbol::Symbol;
pub(crate) use symbol::survives_encoding;

pub(crate) struct Resolver<'a> {
    plan: &'a Plan,
    configuration: &'a Configuration,
    /// Results that hold for a whole module instance, by the address of their expression.
    memo: FxHashMap<(ModuleInstance, *const Expr), Symbol>,
    variables: FxHashMap<(ModuleInstance, Text), Symbol>,
    /// The instances of each resource, as one collection.
    unfolded: FxHashMap<Range<usize>, Symbol>,
    conformed: constraint::Conformed,
    calls: Option<lookup::CallKeys>,
    /// The deferred data sources that were evaluated, by their position in the plan.
    deferred: Vec<usize>,
    /// In a replay, the objects whose values stand in for the unknown ones of the instances at these positions.
    assumed: FxHashMap<usize, &'a Value>,
    /// If they are wanted, the collections whose `length` was taken.
    measured: Option<Vec<Symbol>>,
    /// Places in a list were asked for, by a loop or a function.
    has_numbered: bool,
    depth: usize,
    fuel: usize,
}

/// Evaluation steps for one argument. Past them, what is left counts as opaque.
const FUEL: usize = 5_000_000;

impl<'a> Resolver<'a> {
    pub(crate) fn new(plan: &'a Plan, configuration: &'a Configuration) -> Self {
        Self {
            plan,
            configuration,
            memo: FxHashMap::default(),
            variables: FxHashMap::default(),
            unfolded: FxHashMap::default(),
            conformed: FxHashMap::default(),
            calls: None,
            deferred: Vec::new(),
            assumed: FxHashMap::default(),
            measured: None,
            has_numbered: false,
            depth: 0,
            fuel: FUEL,
        }
    }

    /// The references behind the unknown values of the change at `position`.
    pub(crate) fn references(&mut self, position: usize) -> Vec<Reference> {
        let change = &self.plan.changes[position];
        let Some(block) = self.configuration.block_of(&change.address) else { return Vec::new() };
        let mut references = Vec::new();
        for (name, value) in change.after.entries().iter().filter(|(_, value)| !value.is_known()) {
            if let Some(argument) = block.arguments.get(name) {
                self.fuel = FUEL;
                let mut scope = Scope::of_resource(&change.address, block);
                let symbol = self.evaluate(argument, &mut scope);
                self.attach(value, &symbol, AttributePath::of_attribute(name), &mut references);
            }
        }
        references
    }

    /// What the instance uses without an unknown value to show it: in a write-only or ignored argument, a
    /// provisioner, or `depends_on`.
    pub(crate) fn hidden_sources(&mut self, position: usize) -> Vec<Source> {
        let change = &self.plan.changes[position];
        let Some(block) = self.configuration.block_of(&change.address) else { return Vec::new() };
        self.fuel = FUEL;
        let mut scope = Scope::of_resource(&change.address, block);
        let hidden = block.arguments.iter().filter(|(name, argument)| {
            !matches!(argument, Expr::Literal(_)) && &***name != "provider" && change.after.get(name).is_known()
        });
        let mut sources = Vec::new();
        for (name, argument) in hidden {
            let symbol = self.evaluate(argument, &mut scope);
            // An unread local behind a value that the plan shows holds nothing unknown.
            let is_shown = !change.after.get(name).is_null();
            let is_useful = |source: &Source| match source {
                Source::Local { .. } | Source::Opaque => !is_shown,
                _ => !source.is_word(),
            };
            sources.extend(self.sources(&[symbol]).into_iter().filter(is_useful));
        }
        sources
    }

    /// The references behind the unknown values of a root output. Their paths start with its name.
    pub(crate) fn output_references(&mut self, output: &Output) -> Vec<Reference> {
        let mut references = Vec::new();
        if let Some(expression) = self.configuration.root.outputs.get(&output.name) {
            self.fuel = FUEL;
            let symbol = self.evaluate(expression, &mut Scope::of_module(ModuleInstance::root()));
            self.attach(&output.after, &symbol, AttributePath::of_attribute(&output.name), &mut references);
        }
        references
    }

    /// Descends value and symbol together, as far as their shapes surely correspond.
    fn attach(&mut self, value: &Value, symbol: &Symbol, path: AttributePath, references: &mut Vec<Reference>) {
        match (value, symbol) {
            _ if value.is_known() => {}
            (Value::Map(entries), Symbol::Map(symbols)) => {
                for (key, value) in entries.iter() {
                    if let Some(symbol) = symbols.get(key) {
                        self.attach(value, symbol, path.child(Step::Key(key.clone())), references);
                    }
                }
            }
            // Longer lists may be sets, whose order in the plan is not that of the code.
            (Value::List(items), Symbol::List(symbols)) if items.len() == 1 && symbols.len() == 1 => {
                self.attach(&items[0], &symbols[0], path.child(Step::Index(0)), references);
            }
            (Value::List(items), Symbol::Map(_)) if items.len() == 1 => {
                self.attach(&items[0], symbol, path.child(Step::Index(0)), references)
            }
            _ => {
                let mut sources = self.sources(std::slice::from_ref(symbol));
                // Some providers plan a whole map as unknown if one member is.
                if let (Value::Unknown, Symbol::Map(_), false) = (value, symbol, sources.is_empty()) {
                    sources.extend(symbol.quoted().into_iter().map(Source::Quoted));
                }
                let parts = if value.is_unknown() { symbol.parts().unwrap_or_default() } else { Vec::new() };
                if !sources.is_empty() || parts.len() > 1 {
                    references.push(Reference { path, parts, sources });
                }
            }
        }
    }

    /// Whether the code gives the attribute a value. Modules pass null for most arguments.
    pub(crate) fn configures(&mut self, position: usize, attribute: &str) -> bool {
        let address = &self.plan.changes[position].address;
        let Some(block) = self.configuration.block_of(address).filter(|block| !block.arguments.is_empty()) else {
            return true;
        };
        let Some(argument) = block.arguments.get(attribute) else { return false };
        let expressions = match argument {
            Expr::Mentions(references) if !references.is_empty() => references.as_slice(),
            _ => std::slice::from_ref(argument),
        };
        self.fuel = FUEL;
        let mut scope = Scope::of_resource(address, block);
        !expressions.iter().all(|expression| self.evaluate(expression, &mut scope).is_null())
    }

    /// Whether the code puts anything into the attribute. A dynamic block may give nothing.
    pub(crate) fn fills(&mut self, position: usize, attribute: &str) -> bool {
        let symbol = self.argument(position, attribute);
        symbol.is_some_and(|own| !own.is_null() && own.as_items().is_none_or(|items| !items.is_empty()))
    }

    /// The known arguments of the deferred reads behind a value, if nothing else keeps it unknown.
    pub(crate) fn deferred_arguments(mut self, position: usize, path: &AttributePath) -> Option<Vec<Text>> {
        let symbol = self.argument(position, path.attribute())?;
        let is_settled = self.sources(&[symbol]).iter().all(|source| source.is_word() || *source == Source::Opaque);
        let mut arguments = Vec::new();
        for read in &self.deferred {
            self.plan.data_sources[*read]
                .1
                .for_each_leaf(&mut |_, leaf| arguments.extend(leaf.as_str().map(Text::from)));
        }
        (is_settled && !self.deferred.is_empty()).then_some(arguments)
    }

    fn argument(&mut self, position: usize, attribute: &str) -> Option<Symbol> {
        let address = &self.plan.changes[position].address;
        let block = self.configuration.block_of(address)?;
        let mut scope = Scope::of_resource(address, block);
        self.fuel = FUEL;
        Some(self.evaluate(block.arguments.get(attribute)?, &mut scope))
    }

    /// All that a module's callers pass into it, and hence what its locals can hold from outside.
    pub(crate) fn inputs(&mut self, module: &ModuleInstance) -> Vec<Source> {
        self.fuel = FUEL;
        let names = self.configuration.module(module).into_iter().flat_map(|declared| declared.variables.keys());
        let values: Vec<Symbol> = names.map(|name| self.variable(module, name)).collect();
        self.sources(&values)
    }
}

#[cfg(test)]
mod tests;
