//! One old part and one new part, with all that the evidence and the guards ask about them.

use std::cell::OnceCell;

use super::compare::{Agreement, Comparer, Comparison, Difference, Likeness, at};
use super::sides::{New, Old, call_of, lies_in, type_of};
use super::state::State;
use super::tally::Tally;
use crate::address::{Endpoint, InstanceKey};
use crate::catalog::CONVENTIONS;
use crate::config::symbolic::{Part, Term};
use crate::model::{Kind, Scope, is_designation, is_place};
use crate::value::AttributePath;

/// What a logical resource runs is what it is.
const PROVISIONER: &str = "provisioner";

pub(super) struct Proposal<'p> {
    pub(super) state: &'p State<'p>,
    pub(super) old: Old,
    pub(super) new: New,
    pub(super) comparison: Comparison,
    /// The pairs for whose sake it is tried.
    assumed: &'p [(Old, New)],
    /// Filled on demand, as it evaluates all the code.
    pub(super) users: OnceCell<Tally>,
}

impl<'p> Proposal<'p> {
    pub(super) fn new(state: &'p State<'p>, old: Old, new: New) -> Self {
        Self::assuming(state, old, new, &[])
    }

    pub(super) fn assuming(state: &'p State<'p>, old: Old, new: New, assumed: &'p [(Old, New)]) -> Self {
        let comparison = Comparer::new(state, old, new, assumed).compare();
        Self { state, old, new, comparison, assumed, users: OnceCell::new() }
    }

    pub(super) fn from(&self) -> &'p Part<'p> {
        &self.state.sides.old[self.old.0]
    }

    pub(super) fn to(&self) -> &'p Part<'p> {
        &self.state.sides.new[self.new.0]
    }

    /// Where the old part is once the blocks so far have moved it.
    pub(super) fn place(&self) -> &'p Endpoint {
        &self.state.places[self.old.0]
    }

    pub(super) fn kind(&self) -> Option<&'p Kind<'p>> {
        self.state.sides.kind_of(self.to())
    }

    pub(super) fn bodies(&self) -> [Term; 2] {
        [self.state.sides.old.body(self.old.0), self.state.sides.new.body(self.new.0)]
    }

    /// This pair, with those that it is tried for. For two modules, also their parts of one name.
    pub(super) fn assumptions(&self) -> Vec<(Old, New)> {
        self.assumed.iter().copied().chain([(self.old, self.new)]).chain(self.namesakes()).collect()
    }

    /// For two modules, the parts that a block for them would take from the one to the other.
    pub(super) fn namesakes(&self) -> Vec<(Old, New)> {
        let (Endpoint::Module(from), Endpoint::Module(to)) = (self.place(), &self.to().address) else {
            return Vec::new();
        };
        let inside = self.state.sides.olds().filter(|old| *old != self.old && lies_in(&self.state.places[old.0], from));
        let landing = |old: Old| {
            self.state.lands_on(&crate::moves::rebased(&self.state.places[old.0], from.steps().len(), to.steps()))
        };
        inside.filter_map(|old| Some((old, landing(old)?))).collect()
    }

    /// Some of those that are resources, each as a pair.
    pub(super) fn contents(&self) -> impl Iterator<Item = Proposal<'p>> + use<'p> {
        const MAX_CONTENTS: usize = 64;
        let (state, namesakes) = (self.state, self.namesakes().into_iter());
        let resources = namesakes.filter(|(old, _)| type_of(&state.sides.old[old.0]).is_some());
        resources.take(MAX_CONTENTS).map(|(old, new)| Proposal::new(state, old, new))
    }

    /// Their addresses differ at most in the last key.
    pub(super) fn is_one_block(&self) -> bool {
        self.place().with_last_key(InstanceKey::None) == self.to().address.with_last_key(InstanceKey::None)
    }

    /// They are of one block, which has no other instance on either side.
    pub(super) fn is_only_instance(&self) -> bool {
        let (state, to) = (self.state, &self.to().address);
        let is_sibling =
            |other: &&Endpoint| other.with_last_key(InstanceKey::None) == to.with_last_key(InstanceKey::None);
        let news = state.sides.new_block(to).iter().map(|new| &state.sides.new[new.0].address);
        let olds = state.sides.olds().map(|old| &state.places[old.0]);
        self.is_one_block() && news.filter(is_sibling).nth(1).is_none() && olds.filter(is_sibling).nth(1).is_none()
    }

    /// Whether the instance's key goes into something that defines the object, and does so alike on both sides.
    pub(super) fn is_defined_by_key(&self) -> bool {
        let [body, _] = self.bodies();
        let has_key = |path: &AttributePath| at(&body, path).is_some_and(|own| own.has_open_key());
        match &self.comparison.identity {
            Agreement::Same(paths) => paths.iter().any(has_key),
            _ => {
                let mut defining = self.comparison.agreements.iter().filter(|path| self.is_defining(path));
                self.kind().is_some() && self.comparison.fits() && defining.any(has_key)
            }
        }
    }

    /// One side takes an argument from a list by an open index, and the other has it otherwise. So it may be any item.
    pub(super) fn may_be_any_item(&self) -> bool {
        let is_listed = [self.from(), self.to()].iter().any(|own| *own.address.last_key() == InstanceKey::OPEN_INDEX);
        let is_item = |path: &AttributePath| {
            self.bodies().iter().any(|body| at(body, path).is_some_and(|own| own.is_open_item()))
        };
        is_listed && self.comparison.changes().any(|own| is_item(&own.path))
    }

    /// The old part is one of several under a `count`, its own or a module's.
    pub(super) fn is_in_a_list(&self) -> bool {
        let address = &self.from().address;
        let has_second =
            |own: &Endpoint| self.state.sides.old.find(&own.with_last_key(InstanceKey::Index(1))).is_some();
        let mut places = [address.clone(), Endpoint::Module(address.container())].into_iter();
        places.any(|own| {
            matches!(own.last_key(), InstanceKey::Index(_)) && (own.last_key().is_open() || has_second(&own))
        })
    }

    pub(super) fn is_generated(&self) -> bool {
        self.state.sides.is_generated(self.to())
    }

    pub(super) fn has_same_code(&self) -> bool {
        call_of(self.from()).zip(call_of(self.to())).is_none_or(|(old, new)| self.state.sides.has_same_code(old, new))
    }

    /// Whether what agrees singles the object out.
    pub(super) fn is_named(&self) -> bool {
        let is_proper =
            |path: &AttributePath| !CONVENTIONS.is_label(path) && *path != CONVENTIONS.generated_name.prefix;
        let has_name = matches!(&self.comparison.name, Agreement::Same(paths) if paths.iter().any(is_proper));
        match self.kind() {
            // Nothing stops two tokens from having one name.
            Some(_) => self.comparison.identity.is_same() || has_name && !self.is_generated(),
            None if self.from().is_unread() || self.to().is_unread() => has_name,
            None => self.comparison.fits() && self.namesakes().into_iter().any(|(_, new)| self.has_fixed_identity(new)),
        }
    }

    /// Whether no two calls with the same arguments could both make the part.
    fn has_fixed_identity(&self, new: New) -> bool {
        let (sides, body) = (self.state.sides, self.state.sides.new.body(new.0));
        sides.kind_of(&sides.new[new.0]).is_some_and(|kind| {
            let is_fixed = |path: &AttributePath| at(&body, path).is_some_and(|own| !own.has_parts());
            !kind.identity.is_empty() && kind.identity.iter().all(is_fixed)
        })
    }

    /// A name, or an anchor of the type's rule, that agrees.
    pub(super) fn anchor(&self) -> Option<Vec<AttributePath>> {
        let anchors = self.kind().into_iter().flat_map(Kind::anchors);
        let (mut comparer, bodies) = (Comparer::new(self.state, self.old, self.new, self.assumed), self.bodies());
        let agreements = anchors.map(|paths| comparer.agreement(paths, &bodies, self.kind()));
        [self.comparison.name.clone()].into_iter().chain(agreements).find_map(|own| match own {
            // Any number of objects may share a prefix.
            Agreement::Same(paths)
                if paths == [CONVENTIONS.generated_name.prefix.clone()] && self.exchanges_words() =>
            {
                None
            }
            Agreement::Same(paths) => Some(paths),
            _ => None,
        })
    }

    /// Whether another value at the path makes another object, or looks as if it could where no rule says what does.
    pub(super) fn is_defining(&self, path: &AttributePath) -> bool {
        let looks_so = || !CONVENTIONS.is_cosmetic(path) && (is_place(path) || is_designation(path));
        self.kind().map_or_else(looks_so, |kind| {
            kind.forces_replacement(path)
                || kind.identifies(path)
                || kind.is_logical() && path.attribute() == PROVISIONER
                || !kind.is_fully_described() && looks_so()
        })
    }

    fn defining_differences(&self) -> impl Iterator<Item = &Difference> {
        let is_unruled = self.kind().is_none_or(|kind| !kind.is_fully_described());
        self.comparison.changes().filter(move |own| {
            self.is_defining(&own.path) && !self.is_setting(own)
                || is_unruled && own.is_reference && own.likeness == Likeness::Different
        })
    }

    pub(super) fn defining_difference(&self) -> Option<&Difference> {
        self.defining_differences().next()
    }

    /// An argument of a resource with a name that stays, which is only written otherwise and says nothing of where it is.
    fn is_setting(&self, difference: &Difference) -> bool {
        let path = &difference.path;
        let is_elsewhere = |kind: &Kind<'_>| kind.identifies(path) || kind.is_logical() || is_place(path);
        let is_optional = |kind: &Kind<'_>| difference.is_one_sided && !kind.forces_replacement(path);
        difference.likeness == Likeness::Rewritten
            && self.kind().is_some_and(|kind| {
                !is_elsewhere(kind)
                    && (is_optional(kind)
                        || !is_designation(path)
                            && (self.is_named() || !self.is_generated() && self.anchor().is_some()))
            })
    }

    /// The code shows another value, not just another expression, in something that makes it what it is.
    pub(super) fn is_surely_another(&self) -> bool {
        let names = [&self.comparison.identity, &self.comparison.name].map(Agreement::difference);
        let likenesses = names.into_iter().flatten().map(|(_, likeness)| likeness);
        likenesses.chain(self.defining_differences().map(|own| own.likeness)).any(|own| own == Likeness::Different)
    }

    /// They may be one object with some settings changed.
    pub(super) fn is_plausible(&self) -> bool {
        let Comparison { identity, name, scope, .. } = &self.comparison;
        *scope == Scope::Same
            && self.has_same_code()
            && identity.difference().is_none()
            && (identity.is_same() || name.difference().is_none() && self.defining_difference().is_none())
    }
}
