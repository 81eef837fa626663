//! What is decided so far: where the blocks take each old part, and which new part it is.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;

use super::evidence::Evidence;
use super::sides::{self, New, Old, Sides, as_instance, from_instance, has_open_key, is_named_by, may_be_one};
use super::uses::Uses;
use super::variants::{Merge, survivors};
use crate::address::{Endpoint, InstanceKey, ModuleInstance};
use crate::config::symbolic::{Declaration, PerPart};
use crate::config::{Configuration, MovedBlock, ProviderKey};
use crate::moves::{Mentions, Statement, rebased, simulate};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Status<T> {
    Open,
    /// The blocks so far take the one to the other, if it has to move at all.
    Stays(T),
    Paired(T),
    /// The code or the user has dealt with it in a way that cannot be followed.
    Aside,
}

#[derive(Clone)]
pub(super) struct Pair {
    pub(super) old: Old,
    pub(super) new: New,
    pub(super) evidence: Evidence,
}

/// A block that is settled while matching goes on, as it takes other parts along: one for a module, or a given one.
#[derive(Clone)]
pub(super) struct Carrier {
    pub(super) pair: Pair,
    pub(super) block: MovedBlock,
    /// Where the part was before, and with its keys as the code has them.
    pub(super) from: Endpoint,
}

pub(super) struct State<'s> {
    pub(super) sides: &'s Sides<'s>,
    /// The new code's blocks.
    pub(super) existing: Vec<Statement>,
    /// The ends of those that the old code lacks, from the root and without the keys of their own module.
    recent: Vec<MovedBlock>,
    kept_apart: &'s [Endpoint],
    /// Those that gain a `count`, and are another instance than the first.
    released: FxHashSet<Old>,
    pub(super) carriers: Vec<Carrier>,
    pub(super) pairs: Vec<Pair>,
    pub(super) merges: Vec<Merge>,
    pub(super) places: PerPart<Endpoint>,
    olds: PerPart<Status<New>>,
    news: PerPart<Status<Old>>,
    uses: OnceCell<[Uses; 2]>,
}

impl<T> Status<T> {
    pub(super) fn partner(self) -> Option<T> {
        if let Self::Stays(partner) | Self::Paired(partner) = self { Some(partner) } else { None }
    }

    pub(super) fn is_open(&self) -> bool {
        matches!(self, Self::Open)
    }
}

pub(super) fn statements_of(configuration: &Configuration) -> Vec<Statement> {
    let modules = configuration.modules();
    modules.iter().flat_map(|(calls, module)| module.moved().map(|block| Statement::of(calls, block))).collect()
}

impl<'s> State<'s> {
    /// `inner` are the blocks that its modules are to get. `None` if the blocks form a cycle.
    pub(super) fn new(sides: &'s Sides<'s>, inner: Vec<Statement>, kept_apart: &'s [Endpoint]) -> Option<Self> {
        let existing: Vec<Statement> = statements_of(sides.new.configuration).into_iter().chain(inner).collect();
        let earlier: FxHashSet<Statement> = statements_of(sides.old.configuration).into_iter().collect();
        let recent = existing.iter().filter(|own| !earlier.contains(own)).map(|own| {
            let (from, to) = own.ends_in(&ModuleInstance::of_calls(&*own.scope));
            MovedBlock { from, to }
        });
        let mut state = Self {
            sides,
            recent: recent.collect(),
            existing,
            kept_apart,
            released: FxHashSet::default(),
            carriers: Vec::new(),
            pairs: Vec::new(),
            merges: Vec::new(),
            places: sides.old.per_part(|id| sides.old[id].address.clone()),
            olds: sides.old.per_part(|_| Status::Open),
            news: sides.new.per_part(|_| Status::Open),
            uses: OnceCell::new(),
        };
        state.places = state.run([])?;
        state.review();
        Some(state)
    }

    pub(super) fn old(&self, old: Old) -> Status<New> {
        self.olds[old.0]
    }

    pub(super) fn new_side(&self, new: New) -> Status<Old> {
        self.news[new.0]
    }

    pub(super) fn open_olds(&self) -> impl Iterator<Item = Old> {
        self.sides.olds().filter(|old| self.old(*old).is_open())
    }

    pub(super) fn open_news(&self) -> impl Iterator<Item = New> {
        self.sides.news().filter(|new| self.new_side(*new).is_open())
    }

    /// Of the old code and of the new. Finding them evaluates all of both.
    pub(super) fn uses(&self) -> &[Uses; 2] {
        self.uses.get_or_init(|| [&self.sides.old, &self.sides.new].map(Uses::new))
    }

    /// Whether a resource under the provider configuration keeps its address, or a module whose code is not at hand.
    pub(super) fn keeps_an_object_under(&self, key: &ProviderKey) -> bool {
        self.sides.olds().any(|old| {
            let part = &self.sides.old[old.0];
            let is_under = match part.declaration {
                Declaration::Resource(_, block) => block.provider.as_ref() == Some(key),
                Declaration::Call(_, call) => part.is_unread() && call.providers.values().any(|own| own == key),
            };
            is_under && self.sides.new.find(&part.address).is_some()
        })
    }

    /// Whether one of the code's blocks starts at an instance with the key of the address.
    pub(super) fn names_its_key(&self, address: &Endpoint) -> bool {
        self.recent.iter().any(|own| own.from.has_key() && is_named_by(address, &own.from))
    }

    /// Where the blocks end that the old code lacks, and that start at the part or at what it lies in.
    pub(super) fn recent_goals(&self, old: Old) -> impl Iterator<Item = &Endpoint> {
        self.recent.iter().filter(move |own| is_named_by(&self.sides.old[old.0].address, &own.from)).map(|own| &own.to)
    }

    pub(super) fn is_kept_apart(&self, address: &Endpoint) -> bool {
        self.kept_apart.iter().any(|name| is_named_by(address, name))
    }

    /// Whether the new resource is the first of several in the block of the old one, which had no key.
    pub(super) fn gains_a_count(&self, old: Old, new: New) -> bool {
        let (from, to) = (&self.sides.old[old.0].address, &self.sides.new[new.0].address);
        matches!(from, Endpoint::Resource(_))
            && !from.has_key()
            && *to == from.with_last_key(InstanceKey::Index(0))
            && self.sides.new.find(&from.with_last_key(InstanceKey::Index(1))).is_some()
    }

    /// Takes them from the first index, where the engines would put them. True if any was still there.
    pub(super) fn release(&mut self, olds: Vec<Old>) -> bool {
        let is_any_new = olds.iter().any(|old| !self.released.contains(old));
        if is_any_new {
            self.released.extend(olds);
            self.review();
        }
        is_any_new
    }

    pub(super) fn pair(&mut self, pair: Pair) {
        let Pair { old, new, .. } = pair;
        // The engines make this move by themselves, unless a block names the resource.
        let is_implied = self.gains_a_count(old, new) && !Mentions::of(&self.existing).name(&self.places[old.0]);
        (self.olds[old.0], self.news[new.0]) = if is_implied {
            (Status::Stays(new), Status::Stays(old))
        } else {
            (Status::Paired(new), Status::Paired(old))
        };
        self.pairs.push(pair);
    }

    /// The last step of matching, since a new part has one partner until then. True if there are any.
    pub(super) fn merge(&mut self, merges: Vec<Merge>) -> bool {
        let are_any = !merges.is_empty();
        merges.iter().for_each(|own| self.olds[own.pair.old.0] = Status::Paired(own.pair.new));
        self.merges.extend(merges);
        are_any
    }

    /// Where the old parts end with these blocks beside the code's. `None` if one of these is skipped, or in a cycle.
    pub(super) fn run<'b>(&self, blocks: impl IntoIterator<Item = &'b MovedBlock>) -> Option<PerPart<Endpoint>> {
        let added: Vec<Statement> = blocks.into_iter().map(|block| Statement::of(&[], block)).collect();
        let old = &self.sides.old;
        let places = old.ids().map(|id| as_instance(&old[id].address)).collect();
        let outcome = simulate(places, &added.iter().chain(&self.existing).collect::<Vec<_>>()).ok()?;
        let mut places = outcome.places.into_iter().map(from_instance);
        let is_skipped = outcome.blocked.iter().any(|(_, statement)| *statement < added.len());
        (!is_skipped).then(|| old.per_part(|id| places.next().unwrap_or_else(|| old[id].address.clone())))
    }

    /// Takes the blocks, unless they would miss their goal or give an object an address that is decided otherwise.
    pub(super) fn carry(&mut self, carriers: &[Carrier]) -> bool {
        let Some(places) = self.run(self.carriers.iter().chain(carriers).map(|own| &own.block)) else { return false };
        let arrives = |own: &Carrier| {
            own.pair.evidence == Evidence::Given || self.lands_on(&places[own.pair.old.0]) == Some(own.pair.new)
        };
        let keeps_its_partner = |old: Old| {
            let landing = self.lands_on(&places[old.0]);
            match self.old(old) {
                _ if places[old.0] == self.places[old.0] => true,
                Status::Paired(partner) => landing.is_none_or(|own| own == partner),
                Status::Stays(partner) => landing == Some(partner),
                Status::Open | Status::Aside => landing.is_none_or(|own| {
                    let address = &self.sides.new[own.0].address;
                    (has_open_key(address) || self.new_side(own).partner().is_none())
                        && !self.is_kept_apart(&self.sides.old[old.0].address)
                        && !self.is_kept_apart(address)
                }),
            }
        };
        let holds = carriers.iter().all(arrives) && self.sides.olds().all(keeps_its_partner);
        if holds {
            self.places = places;
            self.carriers.extend_from_slice(carriers);
            self.review();
        }
        holds
    }

    /// Takes a block for a module in which other blocks start. Those then start where this one ends, if they are still needed.
    pub(super) fn carry_first(&mut self, outer: &Carrier) -> bool {
        let (Endpoint::Module(from), Endpoint::Module(to)) = (&outer.block.from, &outer.block.to) else { return false };
        let follow = |own: &Carrier| match own.pair.evidence != Evidence::Given && sides::lies_in(&own.from, from) {
            true => {
                let [start, place] =
                    [&own.block.from, &own.from].map(|own| rebased(own, from.steps().len(), to.steps()));
                let block = MovedBlock { from: start, to: own.block.to.clone() };
                (block.from != block.to).then(|| Carrier { pair: own.pair.clone(), block, from: place })
            }
            false => Some(own.clone()),
        };
        let following = self.carriers.iter().filter_map(follow).collect();
        let earlier = std::mem::replace(&mut self.carriers, following);
        let holds = self.carry(std::slice::from_ref(outer));
        if !holds {
            self.carriers = earlier;
        }
        holds
    }

    /// The new part that declares the address, or may.
    pub(super) fn lands_on(&self, place: &Endpoint) -> Option<New> {
        self.sides.new.find(place).map(New).or_else(|| {
            if self.is_in_a_dropped_module(place) {
                return None;
            }
            let address = |new: &New| &self.sides.new[new.0].address;
            let mut block = self.sides.new_block(place).iter().copied();
            match has_open_key(place) {
                true => block.find(|new| may_be_one(place, address(new))),
                false if self.was_spelled_beside_open_keys(place) => None,
                false => block.take_while(|new| has_open_key(address(new))).find(|new| may_be_one(place, address(new))),
            }
        })
    }

    /// Such a key was the code's own, so the caller's data does not hold it.
    fn was_spelled_beside_open_keys(&self, place: &Endpoint) -> bool {
        let had = |address: &Endpoint| self.sides.old.find(address).is_some();
        had(place) && had(&place.with_last_key(InstanceKey::open_text()))
    }

    /// As `module.team["audit"]` is, once the call's collection leaves that key out.
    fn is_in_a_dropped_module(&self, place: &Endpoint) -> bool {
        let modules = std::iter::successors(Some(place.container()), |own| Some(own.split_last()?.0));
        modules.map(Endpoint::Module).any(|module| {
            matches!(module.last_key(), InstanceKey::Text(_))
                && !module.last_key().is_open()
                && self.was_spelled_beside_open_keys(&module)
                && self.sides.new.find(&module).is_none()
        })
    }

    /// The engines move a resource between no key and `[0]` by themselves, unless a block names it or moves its module.
    fn lands_by_itself(&self, old: Old, mentions: &Mentions<'_>) -> Option<New> {
        let place = &self.places[old.0];
        let key = match place.last_key() {
            InstanceKey::None => InstanceKey::Index(0),
            &InstanceKey::Index(0) | &InstanceKey::OPEN_INDEX => InstanceKey::None,
            _ => return None,
        };
        let is_implied = matches!(place, Endpoint::Resource(_)) && *place == self.sides.old[old.0].address;
        // A password that becomes one of several need not be the first, so it is matched like any other.
        let joins_others = |new: &New| {
            self.released.contains(&old)
                || self.gains_a_count(old, *new) && self.sides.is_generated(&self.sides.old[old.0])
        };
        self.lands_on(&place.with_last_key(key)).filter(|new| is_implied && !joins_others(new) && !mentions.name(place))
    }

    /// Works out every status anew.
    fn review(&mut self) {
        let sides = self.sides;
        (self.olds, self.news) = (sides.old.per_part(|_| Status::Open), sides.new.per_part(|_| Status::Open));
        std::mem::take(&mut self.pairs).into_iter().for_each(|pair| self.pair(pair));
        let added: Vec<Statement> = self.carriers.iter().map(|own| Statement::of(&[], &own.block)).collect();
        let mentions = Mentions::of(self.existing.iter().chain(&added));
        let landings: Vec<(Old, New)> = (self.open_olds())
            .filter_map(|old| {
                Some((old, self.lands_on(&self.places[old.0]).or_else(|| self.lands_by_itself(old, &mentions))?))
            })
            .collect();
        for (old, new) in landings {
            self.olds[old.0] = Status::Stays(new);
            // Among unknown keys there may be this one, or not.
            let is_guess = sides.old[old.0].stands_for_many()
                && matches!(sides.new[new.0].address.last_key(), InstanceKey::Text(_))
                && !sides.new[new.0].stands_for_many();
            if self.news[new.0].is_open() && !is_guess {
                self.news[new.0] = Status::Stays(old);
            }
        }
        let (olds, news): (Vec<Old>, Vec<New>) = {
            let by_hand = self.moved_by_hand();
            let olds = self.open_olds().filter(|old| self.is_old_dealt_with(*old, &by_hand));
            (olds.collect(), self.open_news().filter(|new| self.is_new_dealt_with(*new, &by_hand)).collect())
        };
        olds.into_iter().for_each(|old| self.olds[old.0] = Status::Aside);
        news.into_iter().for_each(|new| self.news[new.0] = Status::Aside);
    }

    /// The recent blocks that move what no part stands for by itself: one of many instances, or a piece of an unread module.
    pub(super) fn moved_by_hand(&self) -> Vec<&MovedBlock> {
        let old = &self.sides.old;
        let given = self.carriers.iter().filter(|own| own.pair.evidence == Evidence::Given).map(|own| &own.block);
        let is_by_hand = |block: &&MovedBlock| {
            let has_keys = block.from.keys().any(|key| !key.is_none());
            old.ids().any(|id| {
                let address = &old[id].address;
                old[id].is_unread()
                    && block.from != *address
                    && is_named_by(&block.from, &sides::without_open_keys(address))
                    || has_keys
                        && has_open_key(address)
                        && is_named_by(address, &block.from)
                        && self.places[id] == *address
            })
        };
        self.recent.iter().chain(given).filter(is_by_hand).collect()
    }

    fn is_old_dealt_with(&self, old: Old, by_hand: &[&MovedBlock]) -> bool {
        let (part, place) = (&self.sides.old[old.0], &self.places[old.0]);
        let is_removed = || {
            let mut module = place.container();
            loop {
                let declared = self.sides.new.configuration.module(&module).into_iter();
                let mut removed = declared.flat_map(|own| own.removed());
                let named = |from: &Endpoint| Statement::in_root(from.clone(), from.clone()).ends_in(&module).0;
                match (removed.any(|block| is_named_by(place, &named(&block.from))), module.split_last()) {
                    (false, Some((caller, _))) => module = caller,
                    (found, _) => return found,
                }
            }
        };
        let is_in_unread_module = || {
            let mut callers = std::iter::successors(Some(place.container()), |own| Some(own.split_last()?.0));
            callers.any(|module| {
                self.lands_on(&Endpoint::Module(module)).is_some_and(|new| self.sides.new[new.0].is_unread())
            })
        };
        let is_by_hand = |block: &&MovedBlock| {
            has_open_key(&part.address) && is_named_by(&part.address, &block.from)
                || part.is_unread() && is_named_by(&block.from, &sides::without_open_keys(&part.address))
        };
        // The block only seems to be skipped, since no state has an object at both its ends.
        let is_merged = || {
            let holds = |goal: &Endpoint| {
                survivors(self, old).any(|(own, _)| is_named_by(&self.sides.old[own.0].address, goal))
            };
            *place == part.address && self.recent_goals(old).any(holds)
        };
        is_removed() || is_merged() || is_in_unread_module() || by_hand.iter().any(is_by_hand)
    }

    fn is_new_dealt_with(&self, new: New, by_hand: &[&MovedBlock]) -> bool {
        let address = &self.sides.new[new.0].address;
        let mut callers = std::iter::successors(Some(address.container()), |own| Some(own.split_last()?.0));
        let was_unread = |module: ModuleInstance| {
            let call = self.sides.new.find(&Endpoint::Module(module)).and_then(|id| self.news[id].partner());
            call.is_some_and(|old| self.sides.old[old.0].is_unread())
        };
        callers.any(was_unread) || by_hand.iter().any(|block| is_named_by(address, &block.to))
    }
}
