//! Refusals that rest on who uses the old part and the new one.

use crate::catalog::CONVENTIONS;
use crate::diff::evidence::Consumer;
use crate::diff::proposal::Proposal;
use crate::diff::uses::User;
use crate::model::Kind;
use crate::words::is_placeholder;

use super::{Detail, Force, Guard, is_nameless};

fn users(proposal: &Proposal<'_>, lost: Option<&User>, gained: Option<&User>) -> Detail {
    let sides = proposal.state.sides;
    Detail::Users {
        lost: lost.map(|own| Consumer::of(own, &sides.old)),
        gained: gained.map(|own| Consumer::of(own, &sides.new)),
    }
}

pub(super) const REPOINTED_USER: Guard = Guard::new("repointed-user", "what used it now uses another", |proposal| {
    let tally = is_nameless(proposal).then(|| proposal.users())?;
    let user = tally.repointed.as_ref().filter(|_| tally.shared.is_none() || proposal.is_generated())?;
    Some((
        Force::SpeaksAgainst,
        Detail::Users { lost: Some(Consumer::of(user, &proposal.state.sides.new)), gained: None },
    ))
});

/// Only its name says whose an unused password is. One such as `a` or `this` names nobody.
fn is_anothers_secret(proposal: &Proposal<'_>) -> bool {
    let is_secret = |kind: &Kind<'_>| kind.is_logical() && kind.facts.is_some_and(|facts| !facts.sensitive.is_empty());
    let names_someone =
        |words: &[String]| words.iter().any(|word| !is_placeholder(word) && !CONVENTIONS.fillers.contains(word));
    let renaming = proposal.renaming();
    proposal.kind().is_some_and(is_secret) && names_someone(&renaming.gone) && names_someone(&renaming.come)
}

pub(super) const UNRELATED_USERS: Guard = Guard::new(
    "unrelated-users",
    "nothing names it, and its users are not shown to be the same before and after",
    |proposal| {
        let (tally, is_generated) = (is_nameless(proposal).then(|| proposal.users())?, proposal.is_generated());
        let is_shared = tally.shared.is_some() || tally.altered.is_some();
        let is_clear = match (is_generated, is_shared) {
            (true, true) => !tally.is_exchanged(),
            (true, false) => tally.is_unused() && !is_anothers_secret(proposal),
            (false, true) => tally.is_firm || !tally.is_exchanged(),
            (false, false) => tally.lost.is_empty() || tally.gained.is_empty() || proposal.anchor().is_some(),
        };
        let force = if is_clear { Force::Doubts } else { Force::SpeaksAgainst };
        (!is_clear || tally.is_incomplete && is_generated)
            .then(|| (force, users(proposal, tally.lost.first(), tally.gained.first())))
    },
);

pub(super) const OTHER_KEY: Guard =
    Guard::new("other-key", "it was held under a key or name that is not shown to stay", |proposal| {
        let tally = (proposal.is_generated() && is_nameless(proposal)).then(|| proposal.users())?;
        // In a list, a name that stays says which one it is.
        let user = tally
            .altered
            .as_ref()
            .filter(|_| (proposal.exchanges_words() || proposal.is_in_a_list()) && tally.shared.is_none())?;
        Some((Force::Doubts, Detail::Users { lost: Some(Consumer::of(user, &proposal.state.sides.new)), gained: None }))
    });
