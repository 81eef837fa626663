//! What each `moved`, `removed` and `import` block in the code does to one state.

use rustc_hash::FxHashMap;

use super::existing::{self, Mentions};
use super::release::keyless_names;
use super::site::Site;
use super::statement::{Statement, module_at, rebased};
use crate::address::{Endpoint, ModuleInstance, Name};
use crate::config::{Module, Record, RecordSubject};
use crate::moves::inventory::ObjectId;
use crate::plan::{Change, Role};
use crate::stack::{ChangeId, Stack, StackId};

pub(crate) struct Trace<'a> {
    /// A module's blocks are listed once for each call of it.
    pub(crate) blocks: Vec<Traced<'a>>,
    /// Whether the plan moves objects by blocks that were not read, of which any other may be a link.
    pub(crate) is_incomplete: bool,
}

pub(crate) struct Traced<'a> {
    pub(crate) module: &'a Module,
    pub(crate) record: &'a Record,
    /// The objects that it moves, lets go or imports.
    pub(crate) acts_on: Vec<ChangeId>,
    /// Those that it would move, were their destination free.
    pub(crate) skips: Vec<ChangeId>,
    /// Those that it leaves at a `to` which the code does not declare.
    pub(crate) strands: Vec<ChangeId>,
    /// Without it, the engine would make a move that adding or dropping `count` implies.
    pub(crate) prevents_implied_move: bool,
}

impl<'a> Trace<'a> {
    pub(crate) fn new(stacks: &'a [Stack], id: StackId) -> Self {
        let stack = &stacks[id];
        let modules = stack.configuration.modules();
        if modules.iter().all(|(_, module)| module.records.is_empty()) {
            return Self { blocks: Vec::new(), is_incomplete: false };
        }
        let site = Site::new(stack);
        let change = |object: ObjectId| ChangeId { stack: id, position: site.inventory.objects[object].position };
        let outcome = site.run(&[], |_| true).ok();
        let (mut carried, mut blocked): (ByStatement, ByStatement) = Default::default();
        let mut last_carriers = FxHashMap::default();
        if let Some(outcome) = &outcome {
            last_carriers.extend(outcome.carried.iter().copied());
            outcome.carried.iter().for_each(|&(object, own)| carried.entry(own).or_default().push(object));
            outcome.blocked.iter().for_each(|&(object, own)| blocked.entry(own).or_default().push(object));
        }
        let mut covered: FxHashMap<Endpoint, Vec<ChangeId>> = FxHashMap::default();
        if modules.iter().any(|(_, module)| module.removed().next().is_some()) {
            for (object, place) in site.places.iter().enumerate() {
                keyless_names(place).into_iter().for_each(|name| covered.entry(name).or_default().push(change(object)));
            }
        }
        let mut imported: FxHashMap<Endpoint, Vec<ChangeId>> = FxHashMap::default();
        // A plan that is older than the block shows a create.
        for (position, own) in stack.plan.changes.iter().enumerate().filter(|(_, own)| is_without_object(own)) {
            imported
                .entry(Endpoint::Resource(own.address.clone()).without_keys())
                .or_default()
                .push(ChangeId { stack: id, position });
        }
        let mut silenced = existing::implied(stack, &site.inventory);
        let mentions = Mentions::of(&site.existing);
        silenced.retain(|implied| mentions.silence(implied));

        let (mut blocks, mut position) = (Vec::new(), stack.given_blocks.len());
        for (calls, module) in &modules {
            for record in &module.records {
                let (acts_on, skips, strands) = Default::default();
                let mut traced = Traced { module, record, acts_on, skips, strands, prevents_implied_move: false };
                match &record.subject {
                    RecordSubject::Moved(_) => {
                        let statement = &site.existing[position];
                        let objects = |all: &ByStatement| all.get(&position).cloned().unwrap_or_default().into_iter();
                        let is_stranded = |object: &ObjectId| {
                            last_carriers[object] == position && strands_at(&site, statement, *object)
                        };
                        traced.acts_on = objects(&carried).map(change).collect();
                        traced.skips = objects(&blocked).map(change).collect();
                        traced.strands = objects(&carried).filter(is_stranded).map(change).collect();
                        let own = Mentions::of([statement]);
                        traced.prevents_implied_move = silenced.iter().any(|implied| own.silence(implied));
                        position += 1;
                    }
                    RecordSubject::Removed(block) => {
                        traced.acts_on = covered.get(&in_module(calls, &block.from)).cloned().unwrap_or_default();
                    }
                    RecordSubject::Import { to: Endpoint::Resource(to), is_exact } => {
                        let all = imported
                            .get(&in_module(calls, &Endpoint::Resource(to.clone()).without_keys()))
                            .into_iter()
                            .flatten()
                            .copied();
                        let is_exact = *is_exact && calls.is_empty();
                        traced.acts_on = all.filter(|own| !is_exact || own.of(stacks).address == *to).collect();
                    }
                    RecordSubject::Import { .. } => {}
                }
                [&mut traced.acts_on, &mut traced.skips, &mut traced.strands].into_iter().for_each(|own| own.sort());
                blocks.push(traced);
            }
        }
        let mut objects = site.inventory.objects.iter().zip(&site.places);
        let is_unexplained = objects.any(|(own, place)| own.change.previous_address.is_some() && place == own.stored());
        Self { blocks, is_incomplete: outcome.is_none() || site.existing.len() > position || is_unexplained }
    }
}

type ByStatement = FxHashMap<usize, Vec<ObjectId>>;

fn is_without_object(change: &Change) -> bool {
    change.role != Role::Deposed && !change.is_stored()
}

fn in_module(calls: &[Name], end: &Endpoint) -> Endpoint {
    rebased(end, 0, ModuleInstance::of_calls(calls).steps())
}

/// A module that is gone as a whole takes its objects with it, whatever its own blocks say.
fn strands_at(site: &Site<'_>, statement: &Statement, object: ObjectId) -> bool {
    let module = site.places[object].module.steps().get(..statement.scope.len()).map(module_at).unwrap_or_default();
    site.declared.instances_of(&statement.scope).contains(&module)
        && !site.declared.may_include(&statement.ends_in(&module).1, statement.reach)
}
