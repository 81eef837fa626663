//! From pairs to moved blocks that fit those in the code. Each set is simulated before it is trusted.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::evidence::Evidence;
use super::sides::{self, Old, has_open_key, is_named_by, may_be_one};
use super::state::{Pair, State, Status};
use super::variants::Merge;
use crate::address::{Endpoint, InstanceKey, ModuleInstance, Name, Resource};
use crate::config::MovedBlock;
use crate::config::symbolic::PerPart;
use crate::moves::{Mentions, Reach, Statement, changes_provider, detour, rebased};

/// Why no block can be derived for a pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Obstacle {
    #[error("the keys come from the caller's data, so no block can be derived; a plan can")]
    OpenKeys,
    #[error(
        "one of the addresses holds an object before and after, so no block can be derived; with a plan, `tfmoved migrate` can move it"
    )]
    StillDeclared,
    #[error(
        "a block would clash with the moved blocks that are already there; a plan can say which of those are spent"
    )]
    ExistingBlocks,
    #[error("no moved block joins these two types; with a plan, `tfmoved blocks` writes a removed and an import block")]
    OtherType,
    #[error("a moved block in the code takes it to the address of another object; correct that block")]
    MovedElsewhere,
}

/// One block, and the pairs that it is there for.
#[derive(Clone)]
pub(super) struct Draft {
    pub(super) block: MovedBlock,
    pub(super) pairs: Vec<Pair>,
}

pub(super) struct Blocks {
    pub(super) drafts: Vec<Draft>,
    pub(super) refused: Vec<(Pair, Obstacle)>,
}

/// The block for one pair. Between two open keys, it is for the whole resource or call.
pub(super) fn block_between(state: &State<'_>, pair: &Pair) -> Result<MovedBlock, Obstacle> {
    let (from, to) = (&state.places[pair.old.0], &state.sides.new[pair.new.0].address);
    let first = |key: &InstanceKey| if *key == InstanceKey::OPEN_INDEX { InstanceKey::Index(0) } else { key.clone() };
    let (from, to) = match (from.last_key(), to.last_key()) {
        (a, b) if a.is_open() && a == b => (from.with_last_key(InstanceKey::None), to.with_last_key(InstanceKey::None)),
        (a, b) if pair.evidence == Evidence::Address => (from.with_last_key(first(a)), to.with_last_key(first(b))),
        _ => (from.clone(), to.clone()),
    };
    if state.sides.is_inconvertible(pair.old, pair.new) {
        Err(Obstacle::OtherType)
    } else if has_open_key(&from) || has_open_key(&to) {
        Err(Obstacle::OpenKeys)
    } else if is_declared(state, &from, Reach::between(&from, &to)) {
        Err(Obstacle::StillDeclared)
    } else {
        Ok(aimed(state, MovedBlock { from, to }))
    }
}

/// Terraform takes the new provider from the declaration, so it cannot convert to the start of a chain.
fn converts_to_nothing(state: &State<'_>, block: &MovedBlock) -> bool {
    let (Endpoint::Resource(from), Endpoint::Resource(to)) = (&block.from, &block.to) else { return false };
    changes_provider(from, to) && !is_declared(state, &block.to, Reach::Whole)
}

/// For one of several instances that goes to another provider.
pub(super) fn stop_for(state: &State<'_>, block: &MovedBlock, old: Old) -> Option<Endpoint> {
    let (Endpoint::Resource(from), Endpoint::Resource(to)) = (&block.from, &block.to) else { return None };
    let is_sibling = |other: Old| {
        let place = &state.places[other.0];
        (other != old || place.last_key().is_open()) && whole(place) == whole(&state.places[old.0])
    };
    let unused = |like: &Resource| Resource { name: Name::new(&format!("tfmoved_via_{}", like.name)), ..like.clone() };
    (changes_provider(from, to) && block.from.has_key() && state.sides.olds().any(is_sibling))
        .then(|| Endpoint::Resource(detour(from, to, unused)))
}

/// The engine rejects a block that moves from what the code still has. `count = 0` declares the whole, but no instance.
pub(super) fn is_declared(state: &State<'_>, from: &Endpoint, reach: Reach) -> bool {
    let container = from.container();
    let module = state.sides.new.configuration.module(&container);
    let has_block = module.is_some_and(|module| match from {
        Endpoint::Resource(address) => module.resources.contains_key(&address.resource),
        Endpoint::Module(own) => own.steps().last().is_some_and(|step| module.calls.contains_key(&step.name)),
    });
    match reach {
        Reach::Instance => state.lands_on(from).is_some(),
        Reach::Whole => has_block && (container.is_root() || state.lands_on(&Endpoint::Module(container)).is_some()),
    }
}

/// Two blocks may not share a destination, so a new one aims at the start of any chain that ends there.
pub(super) fn aimed(state: &State<'_>, MovedBlock { from, mut to }: MovedBlock) -> MovedBlock {
    for _ in &state.existing {
        let steps = to.container();
        let earlier = state.existing.iter().filter(|own| own.reach == Reach::between(&from, &to)).find_map(|own| {
            let module: ModuleInstance = steps.steps().get(..own.scope.len())?.iter().cloned().collect();
            let is_in_scope = module.steps().iter().map(|step| &step.name).eq(own.scope.iter());
            is_in_scope.then(|| own.ends_in(&module)).filter(|(start, end)| *end == to && *start != from)
        });
        let Some((start, _)) = earlier else { break };
        to = start;
    }
    MovedBlock { from, to }
}

impl Blocks {
    pub(super) fn new(state: &State<'_>) -> Self {
        let carried =
            state.carriers.iter().map(|own| Draft { block: own.block.clone(), pairs: vec![own.pair.clone()] });
        let mut blocks = Self { drafts: carried.collect(), refused: Vec::new() };
        let sizes = family_sizes(state);
        blocks.fold_carriers(state, &sizes);
        let families = families(state).into_values();
        let choices: Vec<Vec<Vec<Draft>>> = families.map(|pairs| blocks.choices(state, pairs, &sizes)).collect();
        let best = choices.iter().flat_map(|own| own.first()).flatten();
        if blocks.holds(state, best) {
            blocks.drafts.extend(choices.into_iter().flat_map(|own| own.into_iter().next()).flatten());
        } else {
            choices.into_iter().for_each(|own| blocks.take_first_that_holds(state, own));
        }
        blocks.leave_by_the_old_key(state);
        blocks.add_merges(state);
        blocks.spell_out_implied_moves(state);
        blocks
    }

    /// The instances of one call that all keep their keys need one block.
    fn fold_carriers(&mut self, state: &State<'_>, sizes: &FxHashMap<Endpoint, usize>) {
        let mut groups: BTreeMap<[Endpoint; 2], Vec<Pair>> = BTreeMap::new();
        for own in state.carriers.iter().filter(|own| own.pair.evidence != Evidence::Given && own.block.from.has_key())
        {
            let to = &state.sides.new[own.pair.new.0].address;
            if own.from.last_key() == to.last_key() {
                groups.entry([whole(&own.from), whole(to)]).or_default().push(own.pair.clone());
            }
        }
        for ([from, to], pairs) in groups {
            let old = whole(&state.sides.old[pairs[0].old.0].address);
            if state.sides.olds().filter(|own| whole(&state.sides.old[own.0].address) == old).count() > pairs.len()
                || sizes.get(&to) != Some(&pairs.len())
                || is_declared(state, &from, Reach::Whole)
            {
                continue;
            }
            let is_folded = |draft: &Draft| pairs.iter().any(|pair| pair.old == draft.pairs[0].old);
            let Some(position) = self.drafts.iter().position(is_folded) else { continue };
            let (single, rest): (Vec<Draft>, Vec<Draft>) =
                std::mem::take(&mut self.drafts).into_iter().partition(is_folded);
            self.drafts = rest;
            let folded = vec![Draft { block: aimed(state, MovedBlock { from, to }), pairs }];
            let kept = if self.holds(state, folded.iter()) { folded } else { single };
            self.drafts.splice(position..position, kept);
        }
    }

    /// For the pairs of one resource, the sets of blocks that may do: the fewest first.
    fn choices(&mut self, state: &State<'_>, pairs: Vec<Pair>, sizes: &FxHashMap<Endpoint, usize>) -> Vec<Vec<Draft>> {
        let ends = |pair: &Pair| (&state.places[pair.old.0], &state.sides.new[pair.new.0].address);
        let (from, to) = (whole(ends(&pairs[0]).0), whole(ends(&pairs[0]).1));
        let keeps_key = |pair: &Pair| *ends(pair).1 == to.with_last_key(ends(pair).0.last_key().clone());
        let is_whole = pairs.iter().all(keeps_key)
            && !state.sides.is_inconvertible(pairs[0].old, pairs[0].new)
            && sizes.get(&from) == Some(&pairs.len())
            && !sizes.contains_key(&to)
            && !(has_open_key(&from) || has_open_key(&to) || is_declared(state, &from, Reach::Whole));
        let whole =
            is_whole.then(|| vec![Draft { block: aimed(state, MovedBlock { from, to }), pairs: pairs.clone() }]);
        let mut single = Vec::new();
        for pair in pairs {
            match block_between(state, &pair) {
                Ok(block) => single.push(Draft { block, pairs: vec![pair] }),
                Err(obstacle) => self.refused.push((pair, obstacle)),
            }
        }
        whole.into_iter().chain([single]).collect()
    }

    fn take_first_that_holds(&mut self, state: &State<'_>, mut choices: Vec<Vec<Draft>>) {
        match choices.iter().position(|own| self.holds(state, own.iter())) {
            Some(position) => self.drafts.append(&mut choices[position]),
            None => {
                let pairs = choices.pop().into_iter().flatten().flat_map(|draft| draft.pairs);
                let obstacle = |pair: &Pair| {
                    if has_open_key(&state.places[pair.old.0]) { Obstacle::OpenKeys } else { Obstacle::ExistingBlocks }
                };
                self.refused.extend(pairs.map(|pair| (pair.clone(), obstacle(&pair))));
            }
        }
    }

    /// Whether, with these too, every part that is to move arrives, and no other part goes anywhere.
    fn holds<'d>(&'d self, state: &State<'_>, further: impl Iterator<Item = &'d Draft>) -> bool {
        let drafts: Vec<&Draft> = self.drafts.iter().chain(further).collect();
        let mut is_moved: PerPart<bool> = state.sides.old.per_part(|_| false);
        drafts.iter().flat_map(|draft| &draft.pairs).for_each(|pair| is_moved[pair.old.0] = true);
        let arrive = |places: PerPart<Endpoint>| {
            state.sides.olds().all(|old| match state.old(old) {
                Status::Paired(new) if is_moved[old.0] => may_be_one(&places[old.0], &state.sides.new[new.0].address),
                _ => places[old.0] == state.places[old.0],
            })
        };
        let blocks = || drafts.iter().map(|draft| &draft.block);
        !blocks().any(|own| converts_to_nothing(state, own)) && state.run(blocks()).is_some_and(arrive)
    }

    /// What leaves a call that gains `count` starts at `module.app.…`, as in the state, rather than at `module.app[0].…`.
    fn leave_by_the_old_key(&mut self, state: &State<'_>) {
        for MovedBlock { from, to } in state.carriers.iter().map(|own| &own.block) {
            let (Endpoint::Module(before), Endpoint::Module(after)) = (from, to) else { continue };
            let leaves = |own: &MovedBlock| after.contains(&own.from.container()) && !is_named_by(&own.to, &whole(to));
            if whole(from) != whole(to) || !self.drafts.iter().any(|own| leaves(&own.block)) {
                continue;
            }
            let chained = self.drafts.clone();
            for draft in self.drafts.iter_mut().filter(|own| leaves(&own.block)) {
                draft.block.from = rebased(&draft.block.from, after.steps().len(), before.steps());
            }
            if !self.holds(state, std::iter::empty()) {
                self.drafts = chained;
            }
        }
    }

    /// Each goes to where the other variant was, and from there the same way. Two blocks may not share a destination.
    fn add_merges(&mut self, state: &State<'_>) {
        for Merge { pair, survivor } in &state.merges {
            let [from, to] = [pair.old, *survivor].map(|own| state.places[own.0].clone());
            let added: Vec<Statement> = self.drafts.iter().map(|draft| Statement::of(&[], &draft.block)).collect();
            let mentions = Mentions::of(state.existing.iter().chain(&added));
            match block_between(state, pair) {
                Err(obstacle) => self.refused.push((pair.clone(), obstacle)),
                Ok(_) if mentions.name(&from) || mentions.name(&to) => {
                    self.refused.push((pair.clone(), Obstacle::ExistingBlocks))
                }
                Ok(_) => self.drafts.push(Draft { block: MovedBlock { from, to }, pairs: vec![pair.clone()] }),
            }
        }
    }

    /// A block that names a resource turns off the move between no key and `[0]` that the engine would make.
    fn spell_out_implied_moves(&mut self, state: &State<'_>) {
        let statements: Vec<Statement> = self.drafts.iter().map(|draft| Statement::of(&[], &draft.block)).collect();
        let mentions = Mentions::of(&statements);
        let silenced = |old: Old| {
            let Status::Stays(new) = state.old(old) else { return None };
            let (place, pair) = (&state.places[old.0], Pair { old, new, evidence: Evidence::Address });
            let is_implied = !may_be_one(place, &state.sides.new[new.0].address) && mentions.name(place);
            Some(Draft { block: is_implied.then(|| block_between(state, &pair).ok())??, pairs: vec![pair] })
        };
        let implied: Vec<Draft> = state.sides.olds().filter_map(silenced).collect();
        self.drafts.extend(implied);
    }
}

fn whole(address: &Endpoint) -> Endpoint {
    address.with_last_key(InstanceKey::None)
}

/// How many old parts lie in each resource or call.
fn family_sizes(state: &State<'_>) -> FxHashMap<Endpoint, usize> {
    let mut sizes = FxHashMap::default();
    state.sides.olds().for_each(|old| *sizes.entry(whole(&state.places[old.0])).or_default() += 1);
    sizes
}

/// The pairs that are not at their goal yet, by the resource that they leave.
fn families(state: &State<'_>) -> BTreeMap<Endpoint, Vec<Pair>> {
    let mut families: BTreeMap<Endpoint, Vec<Pair>> = BTreeMap::new();
    for pair in &state.pairs {
        let (place, goal) = (&state.places[pair.old.0], &state.sides.new[pair.new.0].address);
        if !sides::may_be_one(place, goal) && matches!(state.old(pair.old), Status::Paired(_)) {
            families.entry(whole(place)).or_default().push(pair.clone());
        }
    }
    families
}
