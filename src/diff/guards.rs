//! The reasons to refuse a pair, as far as the code shows them. They have the ids of the guards for plans.

use std::collections::BTreeSet;

use super::compare::Likeness;
use super::evidence::{self, Consumer};
use super::proposal::Proposal;
use super::scope::Scope;
use super::sides::{self, New, Old, as_instance, type_of, without_keys, without_open_keys};
use super::state::Status;
use super::users::User;
use crate::address::{Endpoint, InstanceKey};
use crate::catalog::CONVENTIONS;
use crate::config::symbolic::Term;
use crate::model::Kind;
use crate::value::{AttributePath, Text};
use crate::words::{Words, is_placeholder, next_generation};

/// How many parts that stay are compared with a new one.
const MAX_SIBLINGS: usize = 256;

#[derive(Clone, Copy)]
pub(crate) struct Guard {
    pub(crate) id: &'static str,
    /// What its objection means, to follow "but".
    pub(crate) says: &'static str,
    check: fn(&Proposal<'_>) -> Option<(Force, Detail)>,
}

/// What an objection does beyond stopping the pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Force {
    /// The pair may well be right, so it remains a rival to others.
    Doubts,
    /// The pair is no rival, but the user is still asked.
    SpeaksAgainst,
    /// They are two objects.
    RulesOut,
}

/// What an objection is about. It never holds a value of the code.
#[derive(Clone)]
pub(crate) enum Detail {
    None,
    Argument(AttributePath),
    Scope(Text),
    Part(Endpoint),
    Users {
        lost: Option<Consumer>,
        gained: Option<Consumer>,
    },
    /// The word of the address that went, and the one that came.
    Words([String; 2]),
}

#[derive(Clone)]
pub(crate) struct Refusal {
    pub(crate) guard: Guard,
    pub(crate) detail: Detail,
    pub(super) force: Force,
}

/// The first that objects gives the report its wording, so the plainest come first.
pub(super) const GUARDS: &[Guard] = &[
    OTHER_TYPE,
    OPEN_KEYS,
    OTHER_SCOPE,
    OTHER_IDENTITY,
    DEFINING_DIFFERENCE,
    UNKNOWN_SCOPE,
    BLUE_GREEN,
    ROTATION,
    OTHER_NAME,
    RELABELLED,
    REPOINTED_USER,
    UNRELATED_USERS,
    KEY_EXCHANGED,
    OTHER_KEY,
    OTHER_OWNER,
    WAITING_PARENT,
    NOTHING_TELLING,
];

/// Every refusal, in the table's order.
pub(super) fn refusals<'p>(proposal: &'p Proposal<'_>, waives: &'p [Guard]) -> impl Iterator<Item = Refusal> + 'p {
    let heeded = GUARDS.iter().filter(|guard| waives.iter().all(|own| own.id != guard.id));
    heeded.filter_map(|guard| (guard.check)(proposal).map(|(force, detail)| Refusal { guard: *guard, detail, force }))
}

/// The refusal that counts: the first of the strongest.
pub(super) fn judge(proposal: &Proposal<'_>, waives: &[Guard]) -> Option<Refusal> {
    refusals(proposal, waives).min_by_key(|refusal| std::cmp::Reverse(refusal.force))
}

impl Guard {
    const fn new(id: &'static str, says: &'static str, check: fn(&Proposal<'_>) -> Option<(Force, Detail)>) -> Self {
        Self { id, says, check }
    }

    /// For what the solver or the user holds against a pair.
    pub(super) fn refusal(self) -> Refusal {
        Refusal { guard: self, detail: Detail::None, force: Force::Doubts }
    }
}

pub(super) const RIVAL: Guard = Guard::new("rival", "another pair is as good", |_| None);
pub(super) const TAKEN: Guard = Guard::new("taken", "one of the two is paired otherwise", |_| None);
pub(super) const KEPT_APART: Guard = Guard::new("kept-apart", "you keep one of the two apart", |_| None);
pub(super) const NO_EVIDENCE: Guard = Guard::new("no-evidence", "nothing shows that they are one object", |_| None);

const OTHER_TYPE: Guard = Guard::new("other-type", "they are of two types", |proposal| {
    (type_of(proposal.from()) != type_of(proposal.to())).then_some((Force::RulesOut, Detail::None))
});

pub(super) const OPEN_KEYS: Guard = Guard::new(
    "open-keys",
    "the keys come from the caller's data, so no block can be derived; a plan can",
    |proposal| {
        // Where the key itself gives the identity, one key is one object, however the collection is built.
        let is_keyed_alike =
            || has_same_open_keys(proposal) && proposal.is_defined_by_key() && keeps_its_variables(proposal);
        (!has_same_keys(proposal) && !is_keyed_alike()).then_some((Force::SpeaksAgainst, Detail::None))
    },
);

/// Whether the new keys come from all the variables that the old ones did.
fn keeps_its_variables(proposal: &Proposal<'_>) -> bool {
    let sides = proposal.state.sides;
    let (before, after) = (sides.old.key_sources(proposal.old.0), sides.new.key_sources(proposal.new.0));
    let [before, after] = [&before, &after].map(|own| own.iter().flat_map(Term::variables).collect::<BTreeSet<&str>>());
    !before.is_empty() && before.is_subset(&after)
}

fn has_same_open_keys(proposal: &Proposal<'_>) -> bool {
    let open = |address| sides::keys(address).filter(|key| key.is_open());
    open(&proposal.from().address).eq(open(&proposal.to().address))
}

/// Whether the open keys of the two come from the same collections.
pub(super) fn has_same_keys(proposal: &Proposal<'_>) -> bool {
    let sides = proposal.state.sides;
    let (before, after) = (sides.old.key_sources(proposal.old.0), sides.new.key_sources(proposal.new.0));
    let mut comparer = super::compare::Comparer::new(proposal.state, &[]);
    // Where further collections join, the old keys are still there.
    let mut is_kept = |old: &_, all: &Term| {
        all.items().into_iter().flatten().any(|new| comparer.terms(old, new) < Likeness::Rewritten)
    };
    has_same_open_keys(proposal)
        && before
            .iter()
            .zip(&after)
            .all(|(olds, news)| olds.items().into_iter().flatten().all(|old| is_kept(old, news)))
}

pub(super) const OTHER_SCOPE: Guard = Guard::new("other-scope", "they lie in different scopes", |proposal| {
    let Scope::Other(name) = &proposal.comparison.scope else { return None };
    Some((Force::RulesOut, Detail::Scope(name.clone())))
});

pub(super) const UNKNOWN_SCOPE: Guard =
    Guard::new("unknown-scope", "the code does not show that they lie in one scope", |proposal| {
        let Scope::Unknown(name) = &proposal.comparison.scope else { return None };
        Some((Force::Doubts, Detail::Scope(name.clone())))
    });

pub(super) const OTHER_IDENTITY: Guard =
    Guard::new("other-identity", "an argument by which the provider knows it is not the same", |proposal| {
        let (path, likeness) = proposal.comparison.identity.difference()?;
        let force = if likeness == Likeness::Different { Force::RulesOut } else { Force::SpeaksAgainst };
        Some((force, Detail::Argument(path.clone())))
    });

pub(super) const DEFINING_DIFFERENCE: Guard =
    Guard::new("defining-difference", "an argument differs that may make it another object", |proposal| {
        // Even if it must be replaced, only a move makes the delete come before the create.
        let collides = proposal.comparison.identity.is_same() && proposal.comparison.has_whole_identity;
        let difference = proposal.defining_difference().filter(|_| !collides)?;
        Some((Force::SpeaksAgainst, Detail::Argument(difference.path.clone())))
    });

pub(super) const OTHER_NAME: Guard = Guard::new("other-name", "they have different names", |proposal| {
    let (path, _) = proposal.comparison.name.difference()?;
    Some((Force::SpeaksAgainst, Detail::Argument(path.clone())))
});

pub(super) const RELABELLED: Guard =
    Guard::new("relabelled", "a label or description says something else", |proposal| {
        let mut changed = proposal.comparison.changes().filter(|own| !own.is_one_sided);
        let label = changed.find(|own| CONVENTIONS.is_cosmetic(&own.path) && !proposal.is_named())?;
        let is_open = proposal.is_generated() || proposal.users().shared.is_none() || !proposal.users().is_firm;
        is_open.then(|| (Force::SpeaksAgainst, Detail::Argument(label.path.clone())))
    });

pub(super) const BLUE_GREEN: Guard =
    Guard::new("blue-green", "the word that changed in the address changed in the arguments too", |proposal| {
        let sides = proposal.state.sides;
        let counts = || sides.old.count(proposal.old.0).zip(sides.new.count(proposal.new.0));
        let in_count = || proposal.echo_in(&counts().filter(|_| is_nameless(proposal))?.into());
        Some((Force::Doubts, Detail::Words(proposal.echo_in(&proposal.bodies()).or_else(in_count)?)))
    });

/// A module whose paired contents name it is as good as named.
fn is_nameless(proposal: &Proposal<'_>) -> bool {
    !proposal.is_named() && (type_of(proposal.to()).is_some() || evidence::module(proposal).is_none())
}

pub(super) const ROTATION: Guard =
    Guard::new("rotation", "the names differ only by a date, version or generation, as in a rotation", |proposal| {
        let [from, to] = proposal.addresses();
        let change = next_generation(&from, &to).filter(|_| is_nameless(proposal))?;
        // The next generation is never the one without a number, and what is not generated loses nothing by a move.
        let is_tidied = change.come.is_empty() && !proposal.is_generated();
        (!is_tidied).then(|| (Force::Doubts, Detail::Words(change.spelled())))
    });

fn users(proposal: &Proposal<'_>, lost: Option<&User>, gained: Option<&User>) -> Detail {
    let sides = proposal.state.sides;
    Detail::Users {
        lost: lost.map(|own| Consumer::of(own, &sides.old)),
        gained: gained.map(|own| Consumer::of(own, &sides.new)),
    }
}

const REPOINTED_USER: Guard = Guard::new("repointed-user", "what used it now uses another", |proposal| {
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

const UNRELATED_USERS: Guard = Guard::new(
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

const OTHER_KEY: Guard =
    Guard::new("other-key", "it was held under a key or name that is not shown to stay", |proposal| {
        let tally = (proposal.is_generated() && is_nameless(proposal)).then(|| proposal.users())?;
        // In a list, a name that stays says which one it is.
        let user = tally.altered.as_ref().filter(|_| proposal.exchanges_words() && tally.shared.is_none())?;
        Some((Force::Doubts, Detail::Users { lost: Some(Consumer::of(user, &proposal.state.sides.new)), gained: None }))
    });

pub(super) const KEY_EXCHANGED: Guard =
    Guard::new("key-exchanged", "one leaves and another joins, and nothing tells them from their like", |proposal| {
        if !is_nameless(proposal) || proposal.users().shared.is_some() {
            return None;
        }
        let texts = |own| sides::keys(own).filter(|key| matches!(key, InstanceKey::Text(_))).collect::<Vec<_>>();
        let (before, after) = (texts(proposal.place()), texts(&proposal.to().address));
        let changes_key =
            before.iter().any(|key| !after.contains(key)) && after.iter().any(|key| !before.contains(key));
        if changes_key && proposal.anchor().is_none() {
            return Some((Force::Doubts, Detail::None));
        }
        // One that keeps its own name and keys has only changed its module.
        let keeps_its_name = proposal.keeps_its_name() && before == after;
        let twin = staying_twin(proposal).filter(|_| !keeps_its_name)?;
        Some((Force::Doubts, Detail::Part(without_open_keys(&proposal.state.sides.new[twin.0].address))))
    });

/// A part that stays, and that fits the new one as well as the old part does.
fn staying_twin(proposal: &Proposal<'_>) -> Option<New> {
    let (state, sides) = (proposal.state, proposal.state.sides);
    let is_near = |old: &Old| {
        let part = &sides.old[old.0];
        type_of(part) == type_of(proposal.from()) && part.address.container() == proposal.from().address.container()
    };
    let staying = sides.olds().filter(is_near).filter_map(|old| match state.old(old) {
        Status::Stays(new) if state.places[old.0] == sides.old[old.0].address => Some((old, new)),
        _ => None,
    });
    let fits_as_well = |(old, _): &(Old, New)| {
        let other = Proposal::new(state, *old, proposal.new);
        other.is_plausible() && other.comparison.differences.len() <= proposal.comparison.differences.len()
    };
    staying.take(MAX_SIBLINGS).find(fits_as_well).map(|(_, new)| new)
}

const OTHER_OWNER: Guard = Guard::new(
    "other-owner",
    "its name goes from that of an object which leaves to that of one which joins",
    |proposal| {
        let renaming = proposal.renaming();
        if renaming.gone.is_empty()
            || renaming.come.is_empty()
            || !is_nameless(proposal)
            || proposal.users().shared.is_some()
        {
            return None;
        }
        let (state, sides) = (proposal.state, proposal.state.sides);
        let word_of = |words: &[String], address: &Endpoint| {
            let own = Words::of_address(&as_instance(&without_open_keys(address)));
            words.iter().find(|word| own.has(word)).cloned()
        };
        let is_other_block = |a: &Endpoint, b: &Endpoint| without_keys(a) != without_keys(b);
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

pub(super) const WAITING_PARENT: Guard =
    Guard::new("waiting-parent", "it refers to an object that is not paired", |proposal| {
        // A name that agrees leaves only the parent that it lives in to be settled.
        let is_named =
            proposal.is_named() && proposal.kind().is_some() || proposal.to().is_unread() && proposal.is_named();
        let (_, parent, _) =
            proposal.comparison.pending().find(|(path, ..)| !is_named || proposal.is_defining(path))?;
        Some((Force::Doubts, Detail::Part(without_open_keys(&proposal.state.sides.old[parent.0].address))))
    });

pub(super) const NOTHING_TELLING: Guard = Guard::new("nothing-telling", "no argument agrees", |proposal| {
    let keeps_its_name = proposal.keeps_its_name() && !Words::of_names(&proposal.addresses()[0]).is_empty();
    let says_nothing = proposal.comparison.agreements.is_empty() && !keeps_its_name && is_nameless(proposal);
    (says_nothing && proposal.users().shared.is_none()).then_some((Force::Doubts, Detail::None))
});
