//! Refusals that rest on the words which the address loses and gains.

use crate::address::Endpoint;
use crate::catalog::CONVENTIONS;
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
        // Nor is it the one that is now called old.
        let is_retired =
            change.gone.is_empty() && change.come.iter().all(|word| CONVENTIONS.predecessors.contains(word));
        let is_tidied = (change.come.is_empty() || is_retired) && !proposal.is_generated();
        (!is_tidied).then(|| (Force::Doubts, Detail::Words(change.spelled())))
    });

pub(super) const OTHER_OWNER: Guard =
    Guard::new("other-owner", "each is named after another object, and those two differ", |proposal| {
        if !proposal.exchanges_words() || !is_nameless(proposal) || proposal.users().shared.is_some() {
            return None;
        }
        let (state, sides, renaming) = (proposal.state, proposal.state.sides, proposal.renaming());
        let is_other_block = |a: &Endpoint, b: &Endpoint| a.without_keys() != b.without_keys();
        let olds = state.open_olds().filter(|old| is_other_block(&state.places[old.0], proposal.place()));
        let news = state.open_news().filter(|new| is_other_block(&sides.new[new.0].address, &proposal.to().address));
        let news: Vec<New> = news.filter(|new| has_any(&sides.new[new.0].address, &renaming.come)).collect();
        let mut olds = olds.filter(|old| has_any(&state.places[old.0], &renaming.gone)).take(MAX_SIBLINGS);
        let owners = olds.find_map(|old| {
            let alike = news.iter().filter(|new| type_of(&sides.old[old.0]) == type_of(&sides.new[new.0]));
            let others: Vec<Proposal<'_>> =
                alike.take(MAX_SIBLINGS).map(|new| Proposal::new(state, old, *new)).collect();
            let is_another = |own: &Proposal<'_>| {
                own.comparison.identity.difference().or(own.comparison.name.difference()).is_some()
            };
            let first = others.first().filter(|_| others.iter().all(is_another))?;
            Some([first.from(), first.to()].map(|own| without_open_keys(&own.address)))
        });
        Some((Force::Doubts, Detail::Exchange(owners?)))
    });

fn has_any(address: &Endpoint, words: &[String]) -> bool {
    let own = Words::of_address(&as_instance(&without_open_keys(address)));
    words.iter().any(|word| own.has(word))
}
