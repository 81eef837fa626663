//! The one ordered table of what may pair two, from the surest evidence to the weakest.

use super::evidence;
use super::guard::Waiver;
use super::guards::*;
use super::round::{Proposals, Round};
use super::stayers;

#[derive(Clone, Copy)]
pub(super) struct Stage {
    pub(super) propose: fn(&Round<'_>) -> Proposals,
    pub(super) reach: Reach,
    /// Every other guard applies.
    pub(super) waives: &'static [Waiver],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reach {
    /// It runs on everything, once nothing surer finds a pair.
    Rounds,
    /// It also runs at once on the children of each new pair, so that a chain costs only its length.
    Children,
    /// Likewise on their parents.
    Parents,
}

pub(super) const STAGES: &[Stage] = &[
    Stage {
        propose: evidence::identity::propose,
        reach: Reach::Children,
        waives: &[ONE_OBJECT, FORCED_ANYWAY, ONLY_ONE],
    },
    Stage { propose: evidence::attributes::propose, reach: Reach::Children, waives: &[] },
    Stage { propose: evidence::id_name::propose, reach: Reach::Rounds, waives: &[ONE_OBJECT, SAME_SECRET] },
    Stage { propose: evidence::users::propose, reach: Reach::Parents, waives: &[] },
    Stage { propose: evidence::anchor::propose, reach: Reach::Rounds, waives: &[] },
    Stage { propose: evidence::id_parts::propose, reach: Reach::Rounds, waives: &[] },
    Stage { propose: evidence::settings::propose, reach: Reach::Rounds, waives: &[] },
    Stage { propose: evidence::position::propose, reach: Reach::Rounds, waives: &[PLACED] },
    Stage { propose: evidence::module::propose, reach: Reach::Rounds, waives: &[PLACED] },
    Stage { propose: evidence::old_code::propose, reach: Reach::Rounds, waives: &[SEEN_IN_CODE] },
    Stage { propose: evidence::identity::propose_across, reach: Reach::Rounds, waives: &[] },
    Stage { propose: stayers::as_planned, reach: Reach::Rounds, waives: &[] },
];

const ONE_OBJECT: Waiver = Waiver {
    guards: &[
        other_name::GUARD,
        relabelled::GUARD,
        other_module::GUARD,
        changed_in_place::GUARD,
        blue_green::GUARD,
        other_successor::GUARD,
    ],
    because: "the provider allows one object of that name, so the delete and the create would collide",
};

const FORCED_ANYWAY: Waiver = Waiver {
    guards: &[defining_difference::GUARD, waiting_parent::GUARD],
    because: "even if it must be replaced, only a move makes the delete come before the create",
};

const ONLY_ONE: Waiver =
    Waiver { guards: &[nothing_telling::GUARD], because: "a scope has one such object, so defaults are all it needs" };

const SAME_SECRET: Waiver = Waiver {
    guards: &[rotation::GUARD],
    because: "a secret that is stored under one name is one object, even if its value is rotated",
};

const PLACED: Waiver = Waiver {
    guards: &[nothing_telling::GUARD],
    because: "the objects around it have moved the same way, which says what its own values cannot",
};

const SEEN_IN_CODE: Waiver = Waiver {
    guards: &[unseen_command::GUARD, other_key::GUARD, unproven_name::GUARD, nothing_telling::GUARD],
    because: "these doubts are about what no state records, and the old code shows it",
};
