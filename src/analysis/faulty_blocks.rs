//! The moved blocks in the code that do harm.

use std::cell::LazyCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Consumer, Context};
use crate::config::{MovedBlock, RecordSubject, SourceLine};
use crate::model::{New, Old, Sign};
use crate::moves::{Trace, Traced};
use crate::plan::{Action, Change};
use crate::stack::{ChangeId, Stack, StackId};
use crate::value::AttributePath;

pub(crate) struct FaultyBlock {
    pub(crate) fault: BlockFault,
    /// The objects that it harms, all in one state.
    pub(crate) objects: Vec<ChangeId>,
    /// Unknown where only the plan was read.
    pub(crate) block: Option<MovedBlock>,
    pub(crate) location: Option<SourceLine>,
}

pub(crate) enum BlockFault {
    /// The address that the object gets belongs to `rightful`, or the object belongs at `wanted_at`.
    Crossed {
        rightful: Option<ChangeId>,
        wanted_at: Option<ChangeId>,
        user: Option<Consumer>,
    },
    /// Where matching finds its objects an address, only the next link of the chain is missing.
    Undeclared {
        lacks_link: bool,
    },
    Skipped,
}

pub(super) fn find(context: &Context<'_>) -> Vec<FaultyBlock> {
    let stacks = context.model.stacks;
    let traces: Vec<Trace<'_>> = StackId::all(stacks).map(|stack| Trace::new(stacks, stack)).collect();
    let describe = |fault: BlockFault, objects: Vec<ChangeId>, traced: Option<&Traced<'_>>| {
        let block = traced.and_then(|traced| match &traced.record.subject {
            RecordSubject::Moved(block) => Some(block.clone()),
            _ => None,
        });
        let location = traced.and_then(|traced| location(&stacks[objects[0].stack], traced));
        FaultyBlock { fault, objects, block, location }
    };
    let blocks = || traces.iter().flat_map(|trace| &trace.blocks);
    let moved = || blocks().filter(|traced| matches!(traced.record.subject, RecordSubject::Moved(_)));
    let carriers: FxHashMap<ChangeId, &Traced<'_>> =
        moved().flat_map(|traced| traced.acts_on.iter().map(move |object| (*object, traced))).collect();
    let removals = blocks().filter(|traced| matches!(traced.record.subject, RecordSubject::Removed(_)));
    let removed: FxHashSet<&ChangeId> = removals.flat_map(|traced| &traced.acts_on).collect();
    let is_lost = |id: &ChangeId| id.of(stacks).action == Action::Delete && !removed.contains(id);
    let is_unread = |id: ChangeId| stacks[id.stack].is_unread();

    let mut found: Vec<FaultyBlock> = Vec::new();
    // A block for a whole list is one fault, however many of its items it crosses.
    let mut described: FxHashMap<*const Traced<'_>, usize> = FxHashMap::default();
    for (object, fault) in crossings(context) {
        let carrier = carriers.get(&object).copied();
        match carrier.map(|own| *described.entry(own).or_insert(found.len())).and_then(|at| found.get_mut(at)) {
            Some(known) => known.objects.push(object),
            None if carrier.is_some() || is_unread(object) && is_renamed(object.of(stacks)) => {
                found.push(describe(fault, vec![object], carrier))
            }
            None => {}
        }
    }
    // A key may be gone in one environment only. It is a slip where a sibling is created instead.
    let created = LazyCell::new(|| {
        let created = context.model.nodes().filter(|node| node.change.action == Action::Create);
        created.map(|node| (node.id.stack, &node.change.address.resource)).collect::<FxHashSet<_>>()
    });
    let is_undeclared = |id: &ChangeId| stacks[id.stack].configuration.block_of(&id.of(stacks).address).is_none();
    let is_slip = |id: &ChangeId| is_undeclared(id) || created.contains(&(id.stack, &id.of(stacks).address.resource));
    let useful: FxHashSet<_> = moved()
        .filter(|traced| traced.acts_on.iter().any(|id| id.of(stacks).is_desired()))
        .map(|traced| (&traced.module.home, &traced.record.file, &traced.record.span))
        .collect();
    let placed = context.model.ids().map(Old).filter(|old| context.instance_of(*old).is_some());
    let placed: FxHashSet<ChangeId> = placed.map(|old| context.id(old)).collect();
    let undeclared =
        |objects: &[ChangeId]| BlockFault::Undeclared { lacks_link: objects.iter().all(|id| placed.contains(id)) };
    for traced in moved() {
        let serves_others = useful.contains(&(&traced.module.home, &traced.record.file, &traced.record.span));
        let is_stranded = |id: &ChangeId| is_lost(id) && is_slip(id) && !serves_others;
        let stranded: Vec<ChangeId> = traced.strands.iter().copied().filter(is_stranded).collect();
        let skipped: Vec<ChangeId> = traced.skips.iter().copied().filter(is_lost).collect();
        for (fault, objects) in [(undeclared(&stranded), stranded), (BlockFault::Skipped, skipped)] {
            found.extend((!objects.is_empty()).then(|| describe(fault, objects, Some(traced))));
        }
    }
    let unread = context.model.nodes().map(|node| node.id).filter(|id| is_unread(*id));
    let has_new_name = |change: &Change| change.stored_address().resource != change.address.resource;
    let stranded = unread.filter(|id| is_lost(id) && has_new_name(id.of(stacks)) && is_undeclared(id));
    found.extend(stranded.map(|id| describe(undeclared(&[id]), vec![id], None)));
    found.sort_by_key(|faulty| faulty.objects[0]);
    found
}

/// Whether the move needs a block. The engine moves `a.b` to `a.b[0]`, and back, by itself.
fn is_renamed(change: &Change) -> bool {
    let from = change.stored_address();
    from.family() != change.address.family() || !from.key.is_none() && !change.address.key.is_none()
}

fn location(stack: &Stack, traced: &Traced<'_>) -> Option<SourceLine> {
    let installed = || Some(traced.module.folder.as_ref()?.join(&traced.record.file));
    let path = stack.file_of(traced.module, &traced.record.file).or_else(installed)?;
    Some(SourceLine { path, line: traced.record.line })
}

/// Each carried object that matching, its users or its settings show to be at another's address.
fn crossings(context: &Context<'_>) -> Vec<(ChangeId, BlockFault)> {
    let model = context.model;
    let mut exchanges: FxHashMap<Old, _> = model.exchanges().into_iter().map(|own| (own.carried, own)).collect();
    let crossing = |old: Old| {
        let wanted_at = context.instance_of(old).filter(|new| !old.is_at(*new));
        let partner = context.pairing.new_side(New(old.0)).partner().filter(|own| *own != old);
        let exchange = exchanges.remove(&old);
        let rightful = partner.or(exchange.as_ref().map(|exchange| exchange.rightful));
        let user = exchange.and_then(|exchange| match exchange.sign {
            Sign::User(user) => Some(Consumer::Resource(context.id(user))),
            Sign::Output(name) => Some(Consumer::Output(AttributePath::of_attribute(&name))),
            Sign::Settings => None,
        });
        let (rightful, wanted_at) = (rightful.map(|own| context.id(own)), wanted_at.map(|own| context.id(own)));
        rightful.or(wanted_at).map(|_| (context.id(old), BlockFault::Crossed { rightful, wanted_at, user }))
    };
    model.ids().filter(|node| model.is_carried(*node)).map(Old).filter_map(crossing).collect()
}
