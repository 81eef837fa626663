//! Refusals that rest on the words which the address loses and gains.

use crate::address::Endpoint;
use crate::diff::proposal::Proposal;
use crate::diff::sides::{New, as_instance, type_of, without_open_keys};
use crate::words::{Words, next_generation};

use super::{Detail, Force, Guard, MAX_SIBLINGS, is_nameless};

pub(in crate::diff) const BLUE_GREEN: Guard =
    Guard::new("blue-green", "the word that changed in the address changed in the arguments too", |proposal| {
        let sides = proposal.state.sides;
        let counts = || sides.old.count(proposal.old.0).zip(sides.new.count(proposal.new.0));
        let in_count = || proposal.echo_in(&counts().filter(|_| is_nameless(proposal))?.into());
        Some((Force::Doubts, Detail::Words(proposal.echo_in(&proposal.bodies()).or_else(in_count)?)))
    });

pub(in crate::diff) const ROTATION: Guard =
    Guard::new("rotation", "the names differ only by a date, version or generation, as in a rotation", |proposal| {
        let [from, to] = proposal.addresses();
        let change = next_generation(&from, &to).filter(|_| is_nameless(proposal))?;
        // The next generation is never the one without a number, and what is not generated loses nothing by a move.
        let is_tidied = change.come.is_empty() && !proposal.is_generated();
        (!is_tidied).then(|| (Force::Doubts, Detail::Words(change.spelled())))
    });

pub(super) const OTHER_OWNER: Guard = Guard::new(
    "other-owner",
    "its name goes from that of an object which leaves to that of one which joins",
    |proposal| {
        if !proposal.exchanges_words() || !is_nameless(proposal) || proposal.users().shared.is_some() {
            return None;
        }
        let (state, sides, renaming) = (proposal.state, proposal.state.sides, proposal.renaming());
        let word_of = |words: &[String], address: &Endpoint| {
            let own = Words::of_address(&as_instance(&without_open_keys(address)));
            words.iter().find(|word| own.has(word)).cloned()
        };
        let is_other_block = |a: &Endpoint, b: &Endpoint| a.without_keys() != b.without_keys();
        let olds = state.open_olds().filter(|old| is_other_block(&state.places[old.0], proposal.place()));
        let news = state.open_news().filter(|new| is_other_block(&sides.new[new.0].address, &proposal.to().address));
        let news: Vec<(New, String)> =
            news.filter_map(|new| Some((new, word_of(&renaming.come, &sides.new[new.0].address)?))).collect();
        let mut olds =
            olds.filter_map(|old| Some((old, word_of(&renaming.gone, &state.places[old.0])?))).take(MAX_SIBLINGS);
        let words = olds.find_map(|(old, gone)| {
            let alike = news.iter().filter(|(new, _)| type_of(&sides.old[old.0]) == type_of(&sides.new[new.0]));
            let others: Vec<(Proposal<'_>, &String)> =
                alike.take(MAX_SIBLINGS).map(|(new, come)| (Proposal::new(state, old, *new), come)).collect();
            let is_another = |own: &Proposal<'_>| {
                own.comparison.identity.difference().or(own.comparison.name.difference()).is_some()
            };
            let (_, come) = others.first().filter(|_| others.iter().all(|(own, _)| is_another(own)))?;
            Some([gone, (*come).clone()])
        });
        Some((Force::Doubts, Detail::Words(words?)))
    },
);
