//! The arguments with which another command finds the same moves as this session.

use rustc_hash::FxHashSet;

use super::session::Session;
use crate::address::Endpoint;
use crate::plan::{Action, Change};
use crate::settings::{GivenPair, Origin, Qualified, Scoped};
use crate::stack::StackId;

impl Session {
    /// For all stacks or for one. Each argument is quoted, and follows a space.
    pub(super) fn arguments_for(&self, only: Option<StackId>) -> String {
        let (stacks, invocation) = (self.stacks(), &self.invocation);
        let meant: Vec<StackId> = StackId::all(stacks).filter(|id| only.is_none_or(|own| own == *id)).collect();
        let mut words = only.map_or_else(|| invocation.sources.clone(), |stack| self.sources.words_for(stack));
        if meant.iter().any(|stack| self.sources.is_planned(*stack)) {
            words.extend(invocation.workspace.iter().cloned());
        }
        let spell = |address: &Scoped<Endpoint>| match only {
            Some(_) => address.item.to_string(),
            None => Qualified::of(address, stacks).to_string(),
        };

        let pairs = self.settings.pairs.iter().filter(|pair| pair.origin == Origin::Command);
        let pairs = pairs.filter(|pair| self.bears_on(pair, &meant) && !self.is_saved(pair));
        let pairs = pairs.map(|pair| [spell(&pair.from), spell(&pair.to)]);
        // Only a flag can give these.
        let blocks = meant.iter().flat_map(|stack| &stacks[*stack].given_blocks);
        let pairs = pairs.chain(blocks.map(|block| [block.from.to_string(), block.to.to_string()]));
        let pairs = pairs.map(|[from, to]| vec!["--pair".to_owned(), from, to]);

        let apart = self.settings.keep_apart.iter().filter(|address| {
            meant.iter().any(|stack| address.applies_to(*stack))
                && !self.saved.keep_apart.iter().any(|saved| self.includes(saved, address))
        });
        let apart = apart.map(|address| vec!["--keep-apart".to_owned(), spell(address)]);
        let mut seen = FxHashSet::default();
        words.extend(pairs.chain(apart).filter(|flag| seen.insert(flag.clone())).flatten());
        invocation.line(words)
    }

    /// A flag that matches nothing, or pairs nothing, is an error.
    fn bears_on(&self, pair: &GivenPair, meant: &[StackId]) -> bool {
        let pairs_nothing = |stack: StackId| {
            self.shortfalls().any(|own| {
                (own.stack, own.paired) == (stack, 0)
                    && (&own.given.from.item, &own.given.to.item) == (&pair.from.item, &pair.to.item)
            })
        };
        meant.iter().any(|&stack| self.changes_at(&pair.from, stack).next().is_some() && !pairs_nothing(stack))
    }

    /// Whether a settings file says the same. Unlike a flag, it would displace nothing that has settled, and would not
    /// lead into another environment.
    fn is_saved(&self, pair: &GivenPair) -> bool {
        let is_the_same =
            |saved: &GivenPair| self.includes(&saved.from, &pair.from) && self.includes(&saved.to, &pair.to);
        let displaces = || {
            let stacks = StackId::all(self.stacks());
            let mut changes =
                stacks.flat_map(|id| self.changes_at(&pair.from, id).chain(self.changes_at(&pair.to, id)));
            changes.any(|own| own.action == Action::NoOp && own.previous_address.is_none())
        };
        let may_cross = || {
            let mut moves = self.analysis.moves.iter();
            pair.to.stacks.is_none() && self.analysis.has_copies && moves.any(|own| own.pair.crosses_states())
        };
        self.saved.pairs.iter().any(is_the_same) && !displaces() && !may_cross()
    }

    /// Whether the one is the same address as the other, in every state that has it.
    fn includes(&self, wide: &Scoped<Endpoint>, narrow: &Scoped<Endpoint>) -> bool {
        wide.item == narrow.item
            && StackId::all(self.stacks()).all(|id| wide.applies_to(id) || self.changes_at(narrow, id).next().is_none())
    }

    fn changes_at<'a>(&'a self, end: &'a Scoped<Endpoint>, stack: StackId) -> impl Iterator<Item = &'a Change> {
        let changes = if end.applies_to(stack) { &self.stacks()[stack].plan.changes[..] } else { &[] };
        changes.iter().filter(|own| end.item.covers(&own.address) || end.item.covers(own.stored_address()))
    }
}
