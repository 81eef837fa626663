//! Refusals that rest on what two modules hold.

use crate::config::symbolic::Term;
use crate::diff::compare::{Likeness, at};
use crate::diff::proposal::Proposal;
use crate::diff::sides::{call_of, without_open_keys};

use super::{Detail, Force, Guard};

/// The folder of one service gives way to a like one of another. Equal arguments say nothing of the names inside.
pub(super) const OTHER_MODULE: Guard =
    Guard::new("other-module", "their modules hold namesakes that are different objects", |proposal| {
        call_of(proposal.from()).zip(call_of(proposal.to())).filter(|(old, new)| old.source != new.source)?;
        let is_another = |own: &Proposal<'_>| {
            let naming = own.comparison.identity.difference().or(own.comparison.name.difference());
            // The path of a file that went along with the folder is all that differs, unless the file was edited.
            let reads_a_kept_file =
                |term: Term| term.read_paths().next().is_some() && own.state.sides.inputs.files.behind(&term).is_none();
            naming.is_some_and(|(path, likeness)| {
                likeness == Likeness::Different || !at(&own.bodies()[1], path).is_some_and(reads_a_kept_file)
            })
        };
        let other = proposal.contents().find(is_another)?;
        let is_one = proposal.contents().any(|own| own.comparison.identity.is_same());
        (!is_one).then(|| (Force::SpeaksAgainst, Detail::Part(without_open_keys(&other.from().address))))
    });
