//! A pair before the guards, with the facts that several of them ask for.

use std::cell::OnceCell;

use super::state::State;
use super::witnesses::Witnesses;
use crate::catalog::CONVENTIONS;
use crate::model::{Comparison, Kind, Model, New, NodeId, Old, Rarity, Standing};
use crate::value::AttributePath;

pub(super) struct Proposal<'p> {
    pub(super) state: &'p State<'p>,
    pub(super) model: &'p Model<'p>,
    pub(super) old: Old,
    pub(super) new: New,
    pub(super) comparison: &'p Comparison,
    /// Set where the pair is only tried as the parents of another.
    pub(super) child: Option<&'p Proposal<'p>>,
    /// The judge, for a guard that must have the parents judged too.
    judge: fn(&Proposal<'_>) -> bool,
    naming: OnceCell<Naming>,
    witnesses: OnceCell<Witnesses>,
}

/// How far a value that agrees singles the object out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Naming {
    /// Only settings agree, or a value that siblings have too.
    Nameless,
    /// A free value agrees, such as a trigger, but nothing shows that another object would have another.
    Anchored,
    Named,
}

impl<'p> Proposal<'p> {
    pub(super) fn new(
        state: &'p State<'p>,
        old: Old,
        new: New,
        comparison: &'p Comparison,
        judge: fn(&Proposal<'_>) -> bool,
    ) -> Self {
        let (naming, witnesses) = Default::default();
        Self { state, model: state.model, old, new, comparison, child: None, judge, naming, witnesses }
    }

    /// Another pair in the same state, such as the users or the parents of this one.
    pub(super) fn other(&self, old: Old, new: New, comparison: &'p Comparison) -> Self {
        Self::new(self.state, old, new, comparison, self.judge)
    }

    /// Whether no guard refuses it.
    pub(super) fn passes(&self) -> bool {
        (self.judge)(self)
    }

    pub(super) fn kind(&self) -> &'p Kind<'p> {
        self.model.kind_of(self.new)
    }

    pub(super) fn is_generated(&self) -> bool {
        self.model.is_generated(self.old)
    }

    /// For the object and for the instance, whether its address is on both sides of the plan.
    pub(super) fn contested(&self) -> [bool; 2] {
        [self.old.0, self.new.0].map(|node| self.model[node].standing == Standing::Contested)
    }

    pub(super) fn modules_correspond(&self) -> bool {
        self.state.modules_correspond(self.old, self.new)
    }

    pub(super) fn witnesses(&self) -> &Witnesses {
        self.witnesses.get_or_init(|| {
            let mut witnesses = Witnesses::new(self.state, self.old, self.new, |user| self.may_carry_along(user));
            // Only a child that another parent pins down says more than that the two look alike.
            if let Some(child) = self.child {
                witnesses.assume(child.old, child.new, child.comparison.supporting_parent().is_some());
            }
            witnesses
        })
    }

    pub(super) fn naming(&self) -> Naming {
        *self.naming.get_or_init(|| {
            let (model, old, new, comparison) = (self.model, self.old, self.new, self.comparison);
            let is_own_name = |path: &AttributePath| {
                !CONVENTIONS.is_label(path) || model.rarity(old, std::slice::from_ref(path)) != Rarity::Shared
            };
            if comparison.identity.is_same() || model.shared_shown_name(old, new, comparison).is_some() {
                return Naming::Named;
            }
            // Nothing stops two tokens from having one name.
            let name = model.shared_name(old, new).filter(|path| comparison.name.is_same() && is_own_name(path));
            if name.is_some() && !self.is_generated() {
                return Naming::Named;
            }
            let is_free = self.kind().is_logical() || self.is_generated();
            let by_anchor = |paths: &[AttributePath]| match model.rarity(old, paths) {
                Rarity::Shared => Naming::Nameless,
                Rarity::Alone if is_free => Naming::Anchored,
                _ if self.is_generated() => Naming::Anchored,
                _ => Naming::Named,
            };
            self.anchors().chain(name.map(std::slice::from_ref)).map(by_anchor).max().unwrap_or(Naming::Nameless)
        })
    }

    /// The anchors of the type's rule that agree, and the prefix of a generated name.
    pub(super) fn anchors(&self) -> impl Iterator<Item = &'p [AttributePath]> {
        let listed = self.kind().anchors().iter().map(Vec::as_slice);
        let all = listed.chain([std::slice::from_ref(&CONVENTIONS.generated_name.prefix)]);
        all.filter(|paths| self.model.agree_on(paths, self.old, self.new, self.comparison))
    }

    /// Whether known values agree that no other object of the kind has all of.
    pub(super) fn has_own_values(&self) -> bool {
        let (before, mut paths) = (self.model.old_value(self.old), Vec::new());
        self.model.new_value(self.new).for_each_leaf(&mut |steps, leaf| {
            let path = AttributePath::from(steps);
            if leaf.as_str().is_some()
                && before.at(&path) == leaf
                && self.model.is_configured(self.new, path.attribute())
            {
                paths.push(path);
            }
        });
        !paths.is_empty() && self.model.rarity(self.old, &paths) != Rarity::Shared
    }

    /// In a list that shrinks or grows, a user that only its index holds in place may shift with its parent.
    pub(super) fn may_carry_along(&self, user: NodeId) -> bool {
        let (model, old, new) = (self.model, self.old, self.new);
        self.state.is_held(user)
            && !old.is_at(new)
            && model.address(old).differs_by_index(model.address(new))
            && [old.0, new.0].iter().any(|parent| model.address(*parent).keys().eq(model.address(user).keys()))
            && model.is_in_resized_list(old.0)
            && model.is_in_resized_list(user)
            && self.comparison.fits()
            && self.has_own_values()
    }

    /// Whether a parent has moved that had only this child of its kind, and has only this one now.
    pub(super) fn is_only_child(&self) -> bool {
        const MAX_CHILDREN: usize = 1024;
        let (model, kind) = (self.model, self.model[self.old].kind);
        self.comparison.references.iter().filter_map(|check| check.supporting_parent()).any(|parent| {
            let olds = model.old_dependants(parent);
            let news = self.state.new_self(parent).map_or(&[][..], |parent| model.new_dependants(parent));
            olds.len().max(news.len()) <= MAX_CHILDREN
                && olds.iter().filter(|child| model[**child].kind == kind).eq([&self.old])
                && news.iter().filter(|child| model[**child].kind == kind).eq([&self.new])
        })
    }
}
