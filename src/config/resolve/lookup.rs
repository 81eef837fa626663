//! What names stand for: variables, locals, resources, data sources, module outputs, `each` and `count`.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::evaluate::Scope;
use super::symbol::Symbol;
use super::{Resolver, Source};
use crate::address::{InstanceAddress, InstanceKey, Mode, ModuleInstance, Name, Resource, ResourceType};
use crate::config::Repetition;
use crate::config::expr::Access;
use crate::plan::{PlanKind, family_range};
use crate::value::Text;

/// The keys of each module call, as far as the plan's addresses show them.
pub(super) type CallKeys = FxHashMap<(ModuleInstance, Name), BTreeSet<InstanceKey>>;

impl<'a> Resolver<'a> {
    /// Resolves the start of a reference, and returns the accesses that are left.
    pub(super) fn reference(
        &mut self,
        word: &str,
        accesses: &'a [Access],
        scope: &mut Scope<'a>,
    ) -> (Symbol, &'a [Access]) {
        let module = scope.module.clone();
        match (word, accesses) {
            ("data", [Access::Attribute(kind), Access::Attribute(name), rest @ ..]) => {
                (self.data_source(&module, kind, name), rest)
            }
            ("resource", [Access::Attribute(kind), Access::Attribute(name), rest @ ..]) => {
                (self.resource(&module, kind, name), rest)
            }
            (_, [Access::Attribute(name), rest @ ..]) => {
                let symbol = match word {
                    "var" => self.variable(&module, name),
                    "local" => self.local(module, name),
                    "module" => self.module_call(&module, name),
                    "each" | "count" => self.repetition(name, scope),
                    "path" if self.is_replaying() => self.replay_path(name, &module).unwrap_or_else(Symbol::unseen),
                    "path" | "terraform" | "tofu" => Symbol::Derived([].into()),
                    _ => self.resource(&module, word, name),
                };
                (symbol, rest)
            }
            _ => (Symbol::opaque(), &[]),
        }
    }

    pub(super) fn variable(&mut self, module: &ModuleInstance, name: &Text) -> Symbol {
        let memo_key = (module.clone(), name.clone());
        if let Some(symbol) = self.variables.get(&memo_key) {
            return symbol.clone();
        }
        let declared = self.configuration.module(module).and_then(|declared| declared.variables.get(name));
        let given = match module.split_last() {
            // A printed plan does not say whether the default was used.
            None if self.plan.printed.is_some() => Some(Symbol::unseen()),
            None => self.plan.variables.find(name).map(Symbol::known),
            Some((caller, step)) => {
                self.configuration.module(&caller).and_then(|declared| declared.calls.get(&step.name)).and_then(
                    |call| {
                        Some(self.evaluate(
                            call.arguments.get(name)?,
                            &mut Scope::of_instance(caller, &call.repetition, step.key.clone()),
                        ))
                    },
                )
            }
        };
        let scope = &mut Scope::of_module(module.clone());
        let value = given
            .filter(|given| !(given.is_null() && declared.is_some_and(|declared| declared.rejects_null)))
            .or_else(|| Some(self.evaluate(declared?.default.as_ref()?, scope)))
            .unwrap_or(Symbol::Derived([].into()));
        let value = match declared.and_then(|declared| declared.constraint.as_ref()) {
            Some(constraint) => self.conform_once(value, constraint, scope),
            None => value,
        };
        self.variables.insert(memo_key, value.clone());
        value
    }

    fn local(&mut self, module: ModuleInstance, name: &str) -> Symbol {
        match self.configuration.module(&module).and_then(|declared| declared.locals.get(name)) {
            Some(definition) => self.evaluate(definition, &mut Scope::of_module(module)),
            None => Symbol::Derived([Source::Local { module, key: InstanceKey::None }].into()),
        }
    }

    fn repetition(&mut self, name: &str, scope: &mut Scope<'a>) -> Symbol {
        scope.note_key_read();
        let key = Symbol::key(&scope.key);
        if name != "value" {
            return key;
        }
        // The outline omits a `for_each` that refers to nothing, and so holds nothing unknown.
        let Some(collection) = scope.for_each else { return Symbol::Derived([].into()) };
        match self.evaluate(collection, &mut Scope::of_module(scope.module.clone())) {
            Symbol::Set(_) | Symbol::List(_) => key,
            Symbol::Derived(sources) => {
                // What a local is made of may be keyed in any way.
                let narrowed = |source: &Source| {
                    if matches!(source, Source::Family(_)) { self.narrowed(source, &scope.key) } else { source.clone() }
                };
                Symbol::Derived(sources.iter().map(narrowed).collect())
            }
            collection => {
                Some(self.index(&collection, &key)).filter(|value| !value.is_invalid()).unwrap_or_else(Symbol::opaque)
            }
        }
    }

    fn resource(&mut self, module: &ModuleInstance, kind: &str, name: &str) -> Symbol {
        let resource = Resource { mode: Mode::Managed, resource_type: ResourceType::new(kind), name: Name::new(name) };
        let range = family_range(&self.plan.changes, |change| &change.address, module, &resource);
        let is_declared =
            self.configuration.module(module).is_some_and(|declared| declared.resources.contains_key(&resource));
        match range.clone().find(|position| self.plan.changes[*position].is_desired()) {
            Some(only) if self.plan.changes[only].address.key.is_none() => Symbol::Instance(only),
            Some(_) => Symbol::Family(range),
            None if is_declared && !self.plan.lists_every_object() => Symbol::unseen(),
            None if is_declared && self.plan.kind == PlanKind::Full => Symbol::list([]),
            None => Symbol::opaque(),
        }
    }

    fn data_source(&mut self, module: &ModuleInstance, kind: &str, name: &str) -> Symbol {
        let resource = Resource { mode: Mode::Data, resource_type: ResourceType::new(kind), name: Name::new(name) };
        let all = &self.plan.data_sources;
        let range = family_range(all, |(address, _)| address, module, &resource);
        let block = self.configuration.module(module).and_then(|declared| declared.resources.get(&resource));
        let is_single = block.is_none_or(|block| matches!(block.repetition, Repetition::Single));
        if range.is_empty() && (is_single || self.plan.printed.is_some()) {
            return Symbol::unseen();
        }
        // A printed plan lists only the instances that are read at apply.
        if !is_single && self.plan.printed.is_some() {
            return Symbol::opaque();
        }
        Symbol::repeated(range.map(|position| (&all[position].0.key, Symbol::Data(position))).collect())
    }

    /// A data source that is read at apply is made of whatever its arguments are.
    pub(super) fn deferred_read(&mut self, position: usize) -> Symbol {
        let (address, values) = &self.plan.data_sources[position];
        let Some(block) = self.configuration.block_of(address).filter(|_| !values.is_known()) else {
            return Symbol::NULL;
        };
        self.deferred.push(position);
        let mut scope = Scope::of_resource(address, block);
        let arguments = block.arguments.iter().filter(|(name, _)| !matches!(&***name, "depends_on" | "provider"));
        let mut symbols: Vec<Symbol> = arguments.map(|(_, argument)| self.evaluate(argument, &mut scope)).collect();
        if self.configuration.module(&address.module).is_some_and(|module| module.folder.is_none())
            && self.sources(&symbols).iter().all(Source::is_word)
        {
            // The outline hides dynamic blocks.
            symbols.push(Symbol::opaque());
        }
        self.derived(&symbols)
    }

    fn module_call(&mut self, caller: &ModuleInstance, name: &str) -> Symbol {
        let name = Name::new(name);
        let Some(call) = self.configuration.module(caller).and_then(|declared| declared.calls.get(&name)) else {
            return Symbol::opaque();
        };
        let instance = |key: &InstanceKey| Symbol::Module(caller.child(name.clone(), key.clone()));
        let plan = self.plan;
        let calls = self.calls.get_or_insert_with(|| {
            let desired = plan.changes.iter().filter(|change| change.is_desired()).map(|change| &change.address);
            call_keys(desired.chain(plan.data_sources.iter().map(|(address, _)| address)))
        });
        match (calls.get(&(caller.clone(), name.clone())), &call.repetition) {
            (_, Repetition::Count(_) | Repetition::ForEach(_)) if !plan.lists_every_object() => Symbol::opaque(),
            // A list with gaps means instances that hold no resource.
            (Some(keys), _)
                if keys
                    .last()
                    .is_some_and(|last| matches!(last, InstanceKey::Index(index) if *index >= keys.len() as u64)) =>
            {
                Symbol::opaque()
            }
            (Some(keys), _) => Symbol::repeated(keys.iter().map(|key| (key, instance(key))).collect()),
            (None, Repetition::Single) => instance(&InstanceKey::None),
            (None, _) => Symbol::opaque(),
        }
    }

    pub(super) fn outputs(&mut self, module: &ModuleInstance) -> Vec<Symbol> {
        let outputs = self.configuration.module(module).into_iter().flat_map(|declared| declared.outputs.values());
        outputs.map(|output| self.evaluate(output, &mut Scope::of_module(module.clone()))).collect()
    }
}

fn call_keys<'a>(addresses: impl Iterator<Item = &'a InstanceAddress>) -> CallKeys {
    let mut calls = CallKeys::default();
    let modules: FxHashSet<&ModuleInstance> = addresses.map(|address| &address.module).collect();
    for module in modules {
        for (depth, step) in module.steps().iter().enumerate() {
            let caller = module.steps()[..depth].iter().cloned().collect();
            calls.entry((caller, step.name.clone())).or_default().insert(step.key.clone());
        }
    }
    calls
}
