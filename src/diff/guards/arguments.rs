//! Refusals that rest on what the two declarations say.

use crate::catalog::CONVENTIONS;
use crate::diff::compare::Likeness;
use crate::diff::sides::{type_of, without_open_keys};
use crate::model::Scope;
use crate::words::Words;

use super::{Detail, Force, Guard, is_nameless};

pub(super) const OTHER_TYPE: Guard = Guard::new("other-type", "they are of two types", |proposal| {
    (type_of(proposal.from()) != type_of(proposal.to())).then_some((Force::RulesOut, Detail::None))
});

pub(in crate::diff) const OTHER_SCOPE: Guard = Guard::new("other-scope", "they lie in different scopes", |proposal| {
    let Scope::Other(name) = &proposal.comparison.scope else { return None };
    Some((Force::RulesOut, Detail::Scope(name.clone())))
});

pub(in crate::diff) const UNKNOWN_SCOPE: Guard =
    Guard::new("unknown-scope", "the code does not show that they lie in one scope", |proposal| {
        let Scope::Unknown(name) = &proposal.comparison.scope else { return None };
        Some((Force::Doubts, Detail::Scope(name.clone())))
    });

pub(in crate::diff) const OTHER_IDENTITY: Guard =
    Guard::new("other-identity", "an argument by which the provider knows it is not the same", |proposal| {
        let Some((path, likeness)) = proposal.comparison.identity.difference() else {
            // That the two conflict does not make them one. A user of both does.
            let path = proposal.comparison.waived.as_ref().filter(|_| proposal.users().shared.is_none())?;
            return Some((Force::Doubts, Detail::Argument(path.clone())));
        };
        Some(match likeness {
            Likeness::Different => (Force::RulesOut, Detail::Argument(path.clone())),
            _ => (Force::SpeaksAgainst, Detail::Rewritten(path.clone())),
        })
    });

pub(in crate::diff) const DEFINING_DIFFERENCE: Guard =
    Guard::new("defining-difference", "an argument differs that may make it another object", |proposal| {
        // Even if it must be replaced, only a move makes the delete come before the create.
        let collides = proposal.comparison.identity.is_same() && proposal.comparison.has_whole_identity;
        let difference = proposal.defining_difference().filter(|_| !collides)?;
        Some((Force::SpeaksAgainst, Detail::Argument(difference.path.clone())))
    });

pub(in crate::diff) const OTHER_NAME: Guard = Guard::new("other-name", "they have different names", |proposal| {
    let (path, _) = proposal.comparison.name.difference()?;
    Some((Force::SpeaksAgainst, Detail::Argument(path.clone())))
});

pub(in crate::diff) const RELABELLED: Guard =
    Guard::new("relabelled", "a label or description says something else", |proposal| {
        let mut changed = proposal.comparison.changes().filter(|own| !own.is_one_sided);
        let label = changed.find(|own| CONVENTIONS.is_cosmetic(&own.path) && !proposal.is_named())?;
        let may_be_rotated = proposal.is_generated() && !proposal.keeps_its_words();
        let is_open = may_be_rotated || proposal.users().shared.is_none() || !proposal.users().is_firm;
        is_open.then(|| (Force::SpeaksAgainst, Detail::Argument(label.path.clone())))
    });

pub(in crate::diff) const WAITING_PARENT: Guard =
    Guard::new("waiting-parent", "it refers to an object that is not paired", |proposal| {
        // A name that agrees leaves only the parent that it lives in to be settled.
        let is_named =
            proposal.is_named() && proposal.kind().is_some() || proposal.to().is_unread() && proposal.is_named();
        let (_, parent, _) =
            proposal.comparison.pending().find(|(path, ..)| !is_named || proposal.is_defining(path))?;
        Some((Force::Doubts, Detail::Part(without_open_keys(&proposal.state.sides.old[parent.0].address))))
    });

pub(in crate::diff) const NOTHING_TELLING: Guard = Guard::new("nothing-telling", "no argument agrees", |proposal| {
    let is_respelled_call = proposal.kind().is_none() && proposal.has_same_code() && proposal.keeps_its_words();
    let keeps_its_name =
        (proposal.keeps_its_name() || is_respelled_call) && !Words::of_names(&proposal.addresses()[0]).is_empty();
    let says_nothing = proposal.comparison.agreements.is_empty() && !keeps_its_name && is_nameless(proposal);
    (says_nothing && proposal.users().shared.is_none()).then_some((Force::Doubts, Detail::None))
});
