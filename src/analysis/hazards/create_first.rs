//! `create_before_destroy` where the new object gets the old one's name, which the plan hides because a data source is
//! read late. Also finds the resources that cause that order.

use rustc_hash::FxHashSet;

use super::{Clash, HazardKind};
use crate::address::ResourceAddress;
use crate::analysis::Context;
use crate::analysis::forecast::Forecast;
use crate::config::Resolver;
use crate::model::{FamilyId, New, NodeId, Old, Pool, ReferenceCheck};
use crate::plan::{Action, Order};
use crate::value::AttributePath;

pub(super) fn find(context: &Context<'_>, _: &Forecast, pool: &Pool) -> Vec<Clash> {
    let model = context.model;
    let replaced = pool.olds.iter().filter_map(|old| Some((*old, context.instance_of(*old)?)));
    let is_hidden = |(old, new): &(Old, New)| {
        let (identity, comparison) = (model.kind_of(*new).identity, || context.compare(*old, *new));
        let is_known = |path: &&AttributePath| model[*new].after.at(path).is_known();
        !identity.iter().all(|path| is_known(&path))
            && is_created_first(context, *new)
            && !comparison().is_ruled_out()
            && !comparison().has(ReferenceCheck::Refuted)
            && identity.iter().filter(|path| !is_known(path)).all(|path| is_read_again(context, *old, *new, path))
    };
    replaced
        .filter(is_hidden)
        .map(|(old, new)| Clash { old, new, kind: HazardKind::CreateBeforeDestroy, exists: false })
        .collect()
}

/// A moved object is replaced in the order that the code asks for, which its plan does not show yet.
pub(super) fn is_created_first(context: &Context<'_>, new: New) -> bool {
    let node = &context.model[new];
    match node.change.action {
        Action::Replace(order, _) => order == Order::CreateFirst,
        _ => {
            node.block.is_some_and(|block| block.creates_first)
                || !dependants_that_create_first(context, new).is_empty()
        }
    }
}

/// Whether the value is unknown only because a data source is read late, and will come out as it was.
fn is_read_again(context: &Context<'_>, old: Old, new: New, path: &AttributePath) -> bool {
    let (id, held) = (context.id(new), context.model[old].before.at(path));
    let stack = &context.model.stacks[id.stack];
    let Some(arguments) = Resolver::new(&stack.plan, &stack.configuration).deferred_arguments(id.position, path) else {
        return false;
    };
    // The old arguments are not in the plan. A value that spells out a name must still spell out one of the new.
    let held = held.as_str().unwrap_or_default().to_lowercase();
    let is_opaque =
        held.rsplit(['/', ':', '-']).next().is_some_and(|last| last.len() >= 8 && last.contains(char::is_numeric));
    !held.is_empty()
        && (arguments.is_empty() || is_opaque || arguments.iter().any(|word| held.ends_with(&word.to_lowercase())))
}

/// One instance of each resource that depends on this one, and whose code says `create_before_destroy`.
///
/// Without the code, those that the plan replaces that way.
pub(super) fn dependants_that_create_first(context: &Context<'_>, new: New) -> Vec<NodeId> {
    let model = context.model;
    let is_block = |recorded: &ResourceAddress| {
        let own = model.address(new);
        recorded.resource == own.resource && recorded.module.calls().eq(own.module.calls())
    };
    let (mut linked, mut pending) = (FxHashSet::default(), vec![new]);
    while let Some(parent) = pending.pop() {
        pending.extend(model.new_dependants(parent).iter().filter(|own| linked.insert(own.0)));
    }
    let linked: FxHashSet<FamilyId> = linked.into_iter().map(|node| model[node].family).collect();
    let depends = |node: &NodeId| {
        linked.contains(&model[*node].family)
            || model[*node].id.stack == model[new].id.stack && model[*node].change.dependencies.iter().any(is_block)
    };
    context.creating_first().iter().copied().filter(depends).collect()
}

impl Context<'_> {
    fn creating_first(&self) -> &[NodeId] {
        self.creating_first.get_or_init(|| {
            let creates_first = |node: &NodeId| {
                let own = &self.model[*node];
                match self.model.has_files(own) {
                    true => own.change.is_desired() && own.block.is_some_and(|block| block.creates_first),
                    false => matches!(own.change.action, Action::Replace(Order::CreateFirst, _)),
                }
            };
            let mut found: Vec<NodeId> = self.model.ids().filter(creates_first).collect();
            found.dedup_by_key(|node| self.model[*node].family);
            found
        })
    }
}
