//! What one module's two versions come to: blocks, questions, and what disappears.

mod calls;
mod data;
mod questions;
mod removals;

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use crate::address::{Endpoint, InstanceKey};
use crate::base::Base;
use crate::catalog::Conversion;
use crate::config::MovedBlock;
use crate::config::SourceLine;
use crate::config::symbolic::{Expansion, PartId};
use crate::diff::blocks::{Blocks, Draft, stop_for};
use crate::diff::evidence::Evidence;
use crate::diff::location;
use crate::diff::proposal::Proposal;
use crate::diff::sides::{New, Old, is_named_by, lies_in, type_of, without_open_keys};
use crate::diff::state::{State, Status};
use crate::value::{AttributePath, Text};
pub(super) use questions::prospect;
pub(crate) use questions::{Doubt, Question};
use questions::{displaced, open_questions, question, rekeyed};
pub(crate) use removals::Removal;
use removals::is_switched_off;

/// Its addresses are relative to the module, and have no open keys.
#[derive(Default)]
pub(crate) struct Findings {
    pub(crate) moves: Vec<Move>,
    pub(crate) questions: Vec<Question>,
    /// What no block takes anywhere, undecided parts included.
    pub(crate) removals: Vec<Removal>,
    /// How many resources only the new code has, and how many of those the moves give an object.
    pub(crate) additions: usize,
    pub(crate) moved: usize,
    /// Calls that are new or changed, and whose code is not at hand on some side.
    pub(crate) unread: Vec<Endpoint>,
    /// Those of them that keep their name, and call another package.
    pub(crate) repackaged: Vec<Endpoint>,
    /// Calls whose code is not at hand, each with an argument that has lost an entry.
    pub(crate) narrowed: Vec<(Endpoint, Text)>,
    pub(crate) unused_pairs: Vec<MovedBlock>,
    /// The attributes of data sources that were taken to have their usual value in the keys that move.
    pub(crate) assumed: Vec<&'static str>,
    pub(super) unfollowed: data::Unfollowed,
}

pub(crate) struct Move {
    pub(crate) block: MovedBlock,
    /// An unused address, if the engine needs two blocks for it.
    stop: Option<Endpoint>,
    pub(crate) evidence: Evidence,
    /// The arguments that are written differently.
    pub(crate) differences: Vec<Text>,
    pub(crate) may_replace: bool,
    /// The arguments that keep their value unless a caller sets a new variable.
    pub(crate) overridable: Vec<Text>,
    /// If it changes the type.
    pub(crate) conversion: Option<Conversion>,
    /// Of the new declaration.
    pub(crate) location: Option<SourceLine>,
}

impl Move {
    /// As they are written.
    pub(crate) fn blocks(&self) -> Vec<MovedBlock> {
        let places = Vec::from_iter([&self.block.from].into_iter().chain(&self.stop).chain([&self.block.to]));
        places.windows(2).map(|own| MovedBlock { from: own[0].clone(), to: own[1].clone() }).collect()
    }
}

impl Findings {
    pub(super) fn losing(old: &Expansion<'_>, base: &Base) -> Self {
        let leaves = old.ids().filter(|id| is_leaf(old, *id));
        Self { removals: Removal::listed(leaves.map(|id| Removal::of(old, id, base))), ..Self::default() }
    }

    /// `is_edited` says whether a module's own files have changed.
    pub(super) fn new(state: &State<'_>, blocks: &Blocks, base: &Base, is_edited: impl Fn(&Endpoint) -> bool) -> Self {
        let sides = state.sides;
        let mut asked: BTreeMap<Old, Question> = open_questions(state);
        let blocked = blocks.refused.iter().map(|(pair, obstacle)| (pair.old, pair.new, *obstacle));
        let displaced = displaced(state);
        // The object whose address another takes, and that goes nowhere itself.
        let mut ousted: FxHashSet<Old> =
            displaced.iter().filter_map(|(_, new, _)| state.new_side(*new).partner()).collect();
        displaced.iter().for_each(|(old, ..)| _ = ousted.remove(old));
        for (old, new, obstacle) in blocked.chain(displaced) {
            asked.insert(old, question(state, old, &[new], Doubt::Blocked(obstacle)));
        }
        let refused: FxHashSet<Old> = blocks.refused.iter().map(|(pair, _)| pair.old).collect();
        let undecided: Vec<&Endpoint> = asked.keys().map(|old| &sides.old[old.0].address).collect();
        let modules: Vec<_> = undecided
            .iter()
            .filter_map(|own| if let Endpoint::Module(module) = own { Some(module) } else { None })
            .collect();
        let is_lost = |old: &Old| {
            state.old(*old).is_open() || refused.contains(old) || ousted.contains(old) || is_switched_off(state, *old)
        };
        let removal = |old: Old| Removal {
            is_undecided: asked.contains_key(&old) || modules.iter().any(|own| lies_in(&sides.old[old.0].address, own)),
            ..Removal::after_blocks(state, old, ousted.contains(&old), base)
        };
        let removals =
            Removal::listed(sides.olds().filter(|old| is_leaf(&sides.old, old.0)).filter(is_lost).map(removal));
        // The answer for a module settles all that is in it.
        let waits = |old: &Old| {
            modules.iter().any(|module| lies_in(&Endpoint::Module(sides.old[old.0].address.container()), module))
        };
        let waiting: Vec<Old> = asked.keys().copied().filter(waits).collect();
        waiting.iter().for_each(|old| drop(asked.remove(old)));
        let mut questions: Vec<Question> = asked.into_values().chain(rekeyed(state, is_edited)).collect();
        questions.sort_by(|a, b| a.from.cmp(&b.from));
        questions.dedup_by(|a, b| a.from == b.from);
        let has_moved = |new: &New| {
            state.new_side(*new).partner().is_some_and(|old| is_carried(state, blocks, old) && !is_lost(&old))
        };
        let leaves = || sides.news().filter(|new| is_leaf(&sides.new, new.0));
        let moved = leaves().filter(has_moved).count();
        let moves_a_key = blocks.drafts.iter().any(|own| matches!(own.block.from.last_key(), InstanceKey::Text(_)));
        Self {
            assumed: sides.old.usual_in_keys.iter().copied().filter(|_| moves_a_key).collect(),
            moves: blocks.drafts.iter().map(|draft| describe(state, draft)).collect(),
            questions,
            removals,
            additions: leaves().filter(|new| state.new_side(*new).is_open()).count() + refused.len() + moved,
            moved,
            unread: calls::unread(state),
            repackaged: calls::repackaged(state),
            narrowed: calls::narrowed(state),
            unused_pairs: Vec::new(),
            unfollowed: data::Unfollowed::of(state),
        }
    }
}

/// A resource, or a module that stands for whatever is in it.
fn is_leaf(side: &Expansion<'_>, id: PartId) -> bool {
    type_of(&side[id]).is_some() || side[id].is_unread()
}

fn is_carried(state: &State<'_>, blocks: &Blocks, old: Old) -> bool {
    let address = &state.sides.old[old.0].address;
    matches!(state.old(old), Status::Paired(_))
        || !blocks.drafts.is_empty()
            && state
                .carriers
                .iter()
                .any(|own| is_named_by(address, &without_open_keys(&state.sides.old[own.pair.old.0].address)))
}

fn describe(state: &State<'_>, Draft { block, pairs }: &Draft) -> Move {
    let (sides, first) = (state.sides, &pairs[0]);
    let (mut differences, mut may_replace, mut overridable) = (BTreeSet::new(), false, BTreeSet::new());
    for proposal in pairs.iter().map(|pair| Proposal::new(state, pair.old, pair.new)) {
        let paths: Vec<&AttributePath> = proposal.comparison.differences.iter().map(|own| &own.path).collect();
        differences.extend(paths.iter().map(|path| Text::from(path.attribute())));
        may_replace |= proposal.kind().is_some_and(|kind| paths.iter().any(|path| kind.forces_replacement(path)));
        overridable.extend(proposal.comparison.overridable.iter().map(|path| Text::from(path.attribute())));
    }
    Move {
        block: block.clone(),
        stop: stop_for(state, block, first.old),
        evidence: first.evidence.clone(),
        differences: differences.into_iter().collect(),
        may_replace,
        overridable: overridable.into_iter().collect(),
        conversion: sides.conversion(first.old, first.new).cloned(),
        location: location::of_part(&sides.new, first.new.0),
    }
}
