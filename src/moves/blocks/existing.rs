//! The moves that the engine makes without any new block: written, implied, or seen only by their effect.

use rustc_hash::FxHashSet;

use super::statement::{Reach, Statement, module_at, module_of};
use crate::address::{Endpoint, InstanceAddress, InstanceKey, ModuleInstance, Name, Resource};
use crate::config::Repetition;
use crate::moves::inventory::{Inventory, Object, ObjectId};
use crate::plan::{Dialect, EngineVersion};
use crate::stack::Stack;

const FIRST_TOFU_WITH_IMPLIED_MODULE_MOVES: EngineVersion = EngineVersion::new(1, 11);

pub(super) fn written(stack: &Stack) -> Vec<Statement> {
    let mut statements: Vec<Statement> = stack.given_blocks.iter().map(|block| Statement::of(&[], block)).collect();
    for (calls, module) in stack.configuration.modules() {
        statements.extend(module.moved().map(|block| Statement::of(&calls, block)));
    }
    statements
}

pub(super) fn all_files_were_read(stack: &Stack) -> bool {
    stack.configuration.modules().iter().all(|(_, module)| module.folder.is_some())
}

/// A move that follows from adding or dropping `count`, as long as no block names its subject.
pub(super) struct Implied {
    pub(super) statement: Statement,
    /// The one object that it moves, unless it moves a module.
    pub(super) object: Option<ObjectId>,
}

pub(super) fn implied(stack: &Stack, inventory: &Inventory<'_>) -> Vec<Implied> {
    let moves_modules = stack.plan.dialect == Dialect::OpenTofu
        && stack.plan.version.is_none_or(|version| version >= FIRST_TOFU_WITH_IMPLIED_MODULE_MOVES);
    let mut found = Vec::new();
    let mut modules = FxHashSet::default();
    for (id, object) in inventory.objects.iter().enumerate() {
        if let Some(key) = implied_key(stack, object) {
            let to = InstanceAddress { key, ..object.stored().clone() };
            found.push(Implied { statement: Statement::of_instance(object.stored(), &to), object: Some(id) });
        }
        if moves_modules && object.change.previous_address.is_some() {
            let new = rekeyed_modules(object).filter(|(from, _)| modules.insert(from.clone()));
            found.extend(new.map(|(from, to)| Implied {
                statement: Statement::in_root(Endpoint::Module(from), Endpoint::Module(to)),
                object: None,
            }));
        }
    }
    found
}

fn implied_key(stack: &Stack, object: &Object<'_>) -> Option<InstanceKey> {
    let stored = object.stored();
    if !matches!(stored.key, InstanceKey::None | InstanceKey::Index(0)) {
        return None;
    }
    let module = stack.configuration.module(&stored.module)?;
    match (&module.resources.get(&stored.resource)?.repetition, &stored.key) {
        (Repetition::Count(_), InstanceKey::None) => Some(InstanceKey::Index(0)),
        (Repetition::Single, InstanceKey::Index(0)) if module.folder.is_some() || object.planned().key.is_none() => {
            Some(InstanceKey::None)
        }
        _ => None,
    }
}

fn rekeyed_modules<'a>(object: &Object<'a>) -> impl Iterator<Item = (ModuleInstance, ModuleInstance)> + 'a {
    let (stored, planned) = (object.stored().module.steps(), object.planned().module.steps());
    let steps = stored.iter().zip(planned).take_while(|(old, new)| old.name == new.name).enumerate();
    steps
        .filter(|(_, (old, new))| old.key != new.key && matches!(new.key, InstanceKey::None | InstanceKey::Index(0)))
        .map(move |(depth, (_, new))| {
            (module_at(&stored[..=depth]), module_at(&stored[..depth]).child(new.name.clone(), new.key.clone()))
        })
}

/// The resources and modules that some blocks name, which turns their implied moves off.
#[derive(Default)]
pub(crate) struct Mentions<'a> {
    resources: FxHashSet<(&'a [Name], ModuleInstance, &'a Resource)>,
    modules: FxHashSet<(&'a [Name], ModuleInstance)>,
    calls: FxHashSet<(&'a [Name], ModuleInstance)>,
}

impl<'a> Mentions<'a> {
    pub(crate) fn of(statements: impl IntoIterator<Item = &'a Statement>) -> Self {
        let mut mentions = Self::default();
        for statement in statements {
            for end in [&statement.from, &statement.to] {
                let (scope, module) = (&*statement.scope, module_of(end).clone());
                match (end, statement.reach) {
                    (Endpoint::Module(_), Reach::Whole) => mentions.calls.insert((scope, module)),
                    (Endpoint::Module(_), Reach::Instance) => mentions.modules.insert((scope, module)),
                    (Endpoint::Resource(address), _) => {
                        mentions.modules.insert((scope, module.clone()));
                        mentions.resources.insert((scope, module, &address.resource))
                    }
                };
            }
        }
        mentions
    }

    pub(super) fn silence(&self, implied: &Implied) -> bool {
        self.name(&implied.statement.from)
    }

    pub(crate) fn name(&self, subject: &Endpoint) -> bool {
        let module = module_of(subject);
        let names: Vec<Name> = module.calls().cloned().collect();
        (0..=names.len()).any(|depth| {
            let (scope, rest) = (&names[..depth], module_at(&module.steps()[depth..]));
            match subject {
                Endpoint::Resource(address) => self.resources.contains(&(scope, rest, &address.resource)),
                Endpoint::Module(_) => {
                    let call =
                        rest.split_last().map(|(caller, last)| caller.child(last.name.clone(), InstanceKey::None));
                    self.modules.contains(&(scope, rest))
                        || call.is_some_and(|call| self.calls.contains(&(scope, call)))
                }
            }
        })
    }
}
