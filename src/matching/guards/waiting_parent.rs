//! `waiting-parent`: what tells the object apart hangs on a parent, so it waits until the parent is paired.
//!
//! It may go first where its parents would be a pair that no guard refuses: that is how children identify parents.
//!
//! ```hcl
//! -resource "aws_route_table" "a" { vpc_id = aws_vpc.staging.id }
//! +resource "aws_route_table" "b" { vpc_id = aws_vpc.sandbox.id }
//! ```

use crate::matching::check::{Bound, Check, Force};
use crate::matching::guard::Guard;
use crate::matching::proposal::{Naming, Proposal};
use crate::model::{Link, New, Old, ReferenceCheck};

pub(in crate::matching) const GUARD: Guard =
    Guard { id: "waiting-parent", force: Force::Doubts, says: "it refers to an object that is not paired", check };

/// How many generations of unpaired parents are judged.
const MAX_GENERATIONS: usize = 4;

fn check(proposal: &Proposal<'_>) -> Check {
    let (model, node) = (proposal.model, &proposal.model[proposal.new]);
    for (link, found) in model.checked_links(proposal.new, proposal.comparison) {
        let is_open = matches!(found, ReferenceCheck::Waiting | ReferenceCheck::Pending | ReferenceCheck::Doubtful);
        if !is_open || node.ignores(&link.path) && !proposal.kind().identifies(&link.path) {
            continue;
        }
        let is_proved_otherwise = || {
            proposal.naming() == Naming::Named
                || proposal.comparison.supporting_parent().is_some()
                || found == ReferenceCheck::Doubtful
                || !proposal.witnesses().users.is_empty() && proposal.child.is_none()
        };
        if !model.is_defined_by_parent(proposal.old, proposal.new, &link.path) && is_proved_otherwise() {
            continue;
        }
        let check = match found {
            ReferenceCheck::Pending => judge_parents(proposal, link),
            // The old parent has come into the module, where the plan does not show which of several is meant.
            ReferenceCheck::Doubtful
                if proposal.state.keeps_its_address_name(proposal.old, proposal.new)
                    && proposal.modules_correspond() =>
            {
                Check::Clear
            }
            _ => {
                let mut open = link
                    .possible_parents()
                    .filter(|parent| proposal.state.pairing.new_side(*parent).partner().is_none());
                open.next().map_or(Check::Inconclusive(Bound::Parents), |parent| Check::Wait(parent.0))
            }
        };
        if check != Check::Clear {
            return check;
        }
    }
    Check::Clear
}

fn judge_parents(child: &Proposal<'_>, link: &Link) -> Check {
    let state = child.state;
    if std::iter::successors(Some(child), |own| own.child).count() > MAX_GENERATIONS {
        return Check::Inconclusive(Bound::Parents);
    }
    let passes = |old: Old, new: New| {
        // An instance holds its address and the address its instance, so the way may lead back.
        let is_assumed =
            std::iter::successors(Some(child), |own| own.child).any(|own| (own.old, own.new) == (old, new));
        let comparison = state.compare(old, new);
        let mut parents = child.other(old, new, &comparison);
        parents.child = Some(child);
        is_assumed || parents.passes()
    };
    for (parent, candidates) in child.model.open_parents(&state.pairing, link, child.old) {
        match candidates {
            None => return Check::Inconclusive(Bound::Parents),
            Some(candidates) if !candidates.iter().any(|candidate| passes(parent, *candidate)) => {
                return Check::Wait(parent.0);
            }
            Some(_) => {}
        }
    }
    Check::Clear
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::GUARD;
    use crate::matching::scene::Scene;

    fn network_of(environment: &str) -> Scene {
        let vpc = |environment: &str| json!({"cidr_block": "10.0.0.0/16", "tags": {"Environment": environment}});
        Scene::default()
            .delete("aws_vpc.a", vpc("staging"))
            .create("aws_vpc.b", vpc(environment))
            .delete("aws_route_table.a", json!({"vpc_id": "${aws_vpc.a.id}", "tags": {"Tier": "private"}}))
            .create("aws_route_table.b", json!({"vpc_id": "${aws_vpc.b.id}", "tags": {"Tier": "private"}}))
    }

    #[test]
    fn a_child_does_not_move_before_a_parent_that_is_in_doubt() {
        network_of("sandbox").is_stopped_by(GUARD);
        assert_eq!(network_of("staging").moves().len(), 2);
    }
}
