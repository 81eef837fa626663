//! What the plan will still do once the moves are made.

use std::borrow::Cow;
use std::sync::OnceLock;

use super::Context;
use crate::catalog::{CONVENTIONS, Spelling};
use crate::model::{Comparison, Difference, Link, New, Node, Old, PerNode, ReferenceCheck, Shape, dns_name};
use crate::parallel;
use crate::plan::{Action, Order, ReplaceReason, Totals};
use crate::stack::StackId;
use crate::value::AttributePath;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Effect {
    Unchanged,
    Updated,
    Replaced,
}

/// The effect on each instance that has an object. The others are created.
pub(super) struct Forecast {
    effects: PerNode<Option<Effect>>,
    /// Each instance's comparison with its object, once it is made. They are costly, and the predictions need them too.
    comparisons: PerNode<OnceLock<Box<Comparison>>>,
}

impl Forecast {
    /// Starts from no change at all, and follows each replacement to the instances that refer to it.
    pub(super) fn new(context: &Context<'_>, known: Vec<(New, Box<Comparison>)>) -> Self {
        let all: Vec<New> = context.model.ids().map(New).collect();
        let unchanged: Vec<_> = all.iter().map(|new| context.object_of(*new).map(|_| Effect::Unchanged)).collect();
        let mut comparisons: PerNode<OnceLock<Box<Comparison>>> = vec![OnceLock::new(); all.len()].into();
        for (new, comparison) in known {
            debug_assert!(
                context.pairing.new_side(new).partner().is_some_and(|old| context.compare(old, new) == *comparison)
            );
            comparisons[new] = comparison.into();
        }
        let mut forecast = Self { effects: unchanged.into(), comparisons };
        let pairs: Vec<(Old, New)> = all.iter().filter_map(|new| Some((context.object_of(*new)?, *new))).collect();
        let assess = |(old, new): &(Old, New)| Some((*new, forecast.assess(context, *old, *new)));
        for (new, effect) in context.model.filter_map_pairs(&pairs, |pair| *pair, assess) {
            forecast.effects[new.0] = Some(effect);
        }
        let replaced = all.into_iter().filter(|new| forecast.effect(*new) == Some(Effect::Replaced));
        let mut pending: Vec<New> = replaced.flat_map(|new| context.model.new_dependants(new)).copied().collect();
        while let Some(new) = pending.pop() {
            let Some(old) = context.object_of(new).filter(|_| forecast.effect(new) != Some(Effect::Replaced)) else {
                continue;
            };
            let effect = forecast.assess(context, old, new);
            forecast.effects[new.0] = Some(effect);
            if effect == Effect::Replaced {
                pending.extend(context.model.new_dependants(new));
            }
        }
        forecast
    }

    pub(super) fn effect(&self, new: New) -> Option<Effect> {
        self.effects[new.0]
    }

    /// Whether the object is gone after apply.
    pub(super) fn destroys(&self, context: &Context<'_>, old: Old) -> bool {
        let change = context.model[old].change;
        match context.instance_of(old) {
            _ if !change.is_stored() || matches!(change.action, Action::Forget | Action::ForgetAndCreate) => false,
            Some(new) => self.effect(new) == Some(Effect::Replaced),
            None => true,
        }
    }

    fn renews_parent(&self, link: &Link) -> bool {
        link.parents().any(|parent| self.effect(parent).is_none_or(|effect| effect == Effect::Replaced))
    }

    /// The comparison's differences, and those that matching sees through but the engine does not.
    pub(super) fn differences(
        &self,
        context: &Context<'_>,
        old: Old,
        new: New,
        comparison: &Comparison,
    ) -> Vec<Difference> {
        let (from, to) = (&context.model[old], &context.model[new]);
        let mut differences = comparison.differences.clone();
        let mut add = |path: &AttributePath, shape: Shape| {
            if !to.ignores(path) && !differences.iter().any(|known| known.path.overlaps(path)) {
                differences.push(Difference { path: path.clone(), shape });
            }
        };
        for (link, check) in to.links.iter().zip(&comparison.references) {
            if self.renews_parent(link)
                && (link.is_exact() || *check != ReferenceCheck::Silent || !from.before.at(&link.path).is_empty())
                || matches!(check, ReferenceCheck::Pending | ReferenceCheck::Waiting)
            {
                add(&link.path, Shape::Repointed);
            }
        }
        for (path, _) in context
            .model
            .kind_of(new)
            .rule
            .into_iter()
            .flat_map(|rule| &rule.spellings)
            .filter(|(_, spelling)| **spelling == Spelling::Dns)
        {
            if from
                .before
                .at(path)
                .as_str()
                .zip(to.after.at(path).as_str())
                .is_some_and(|(before, after)| before != after && dns_name(before) != dns_name(after))
            {
                add(path, Shape::Changed);
            }
        }
        for (merged, own) in &CONVENTIONS.merged_labels {
            let (before, after) = (from.before.get(merged), to.after.get(merged));
            if after.is_known()
                && !before.is_null()
                && before.entries() != after.entries()
                && from.before.get(own).entries() == to.after.get(own).entries()
                && to.ignored_paths().is_empty()
            {
                add(&AttributePath::of_attribute(merged), Shape::Changed);
            }
        }
        differences
    }

    fn assess(&self, context: &Context<'_>, old: Old, new: New) -> Effect {
        let (node, stays) = (&context.model[new], old.is_at(new));
        let planned = match node.change.action {
            Action::Replace(..) | Action::ForgetAndCreate => Effect::Replaced,
            Action::Update => Effect::Updated,
            _ => Effect::Unchanged,
        };
        let is_forced = matches!(node.change.action, Action::Update | Action::Replace(_, ReplaceReason::Forced));
        let is_moved = |parent: New| context.pairing.new_side(parent).partner().is_some_and(|old| old.0 != parent.0);
        // The plan is right about an object that stays, unless it refers to one that moves.
        if stays && (node.links.is_empty() || !is_forced) {
            return planned;
        }
        // Most moves change nothing, and need no second comparison to show it.
        if node.links.is_empty() && is_untouched(&context.model[old], node) {
            return Effect::Unchanged;
        }
        let comparison = self.comparisons[new.0].get_or_init(|| context.compare(old, new).into());
        let follows_a_move = node.links.iter().flat_map(Link::parents).any(is_moved)
            || comparison
                .references
                .iter()
                .filter_map(|check| check.supporting_parent())
                .any(|parent| context.pairing.old(parent).partner().is_some_and(is_moved));
        if stays && !follows_a_move {
            return planned;
        }
        let differences = self.differences(context, old, new, comparison);
        let forces = |difference: &Difference| match stays {
            true => planned == Effect::Replaced && node.forces_replacement_in_plan(&difference.path),
            false => context.model.kind_of(new).forces_replacement(&difference.path),
        };
        let is_unexplained =
            |blamed: &AttributePath| !node.links.iter().any(|link| link.path.overlaps(&node.model_path(blamed)));
        if context.model[old].change.tainted
            || differences.iter().any(forces)
            || stays && node.change.replace_paths.iter().any(is_unexplained)
        {
            Effect::Replaced
        } else if differences.is_empty() {
            Effect::Unchanged
        } else {
            Effect::Updated
        }
    }

    pub(super) fn comparison(&self, context: &Context<'_>, old: Old, new: New) -> Cow<'_, Comparison> {
        let known = self.comparisons[new.0].get().filter(|_| context.object_of(new) == Some(old));
        known.map_or_else(|| Cow::Owned(context.compare(old, new)), |known| Cow::Borrowed(&**known))
    }

    /// Frees its memory without waiting for that.
    pub(super) fn discard(self) {
        parallel::discard(self.comparisons.into_list());
    }

    pub(super) fn totals(&self, context: &Context<'_>, stack: StackId) -> Totals {
        let actions = context.model.in_stack(stack).flat_map(|id| {
            let node = &context.model[id];
            let instance = match self.effect(New(id)) {
                _ if !node.change.is_desired() => Action::NoOp,
                None => Action::Create,
                Some(Effect::Replaced) if node.change.action == Action::ForgetAndCreate => Action::Create,
                Some(Effect::Replaced) => Action::Replace(Order::DeleteFirst, ReplaceReason::Forced),
                Some(Effect::Updated) => Action::Update,
                Some(Effect::Unchanged) => Action::NoOp,
            };
            let is_deleted = context.instance_of(Old(id)).is_none() && self.destroys(context, Old(id));
            [instance, if is_deleted { Action::Delete } else { Action::NoOp }]
        });
        actions.collect()
    }
}

fn is_untouched(from: &Node<'_>, to: &Node<'_>) -> bool {
    let (before, after) = (from.before.entries(), to.after.entries());
    !from.change.tainted
        && before.len() == after.len()
        && before.iter().zip(after).all(|(old, new)| old.0 == new.0 && (new.1.is_unknown() || old.1 == new.1))
}
