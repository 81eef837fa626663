//! `other-module`: two calls of one module hold the same nameless objects, and their other objects tell them apart.
//!
//! ```hcl
//! -module "billing" { source = "./service", queue = "billing" }  # a queue, and a password that nothing uses
//! +module "search" { source = "./service", queue = "search" }
//! ```

use crate::address::{InstanceAddress, ModuleInstance, ModuleStep};
use crate::matching::judge::{Bound, Check, Detail, Force, Guard};
use crate::matching::proposal::{Naming, Proposal};
use crate::matching::state::State;
use crate::model::{Difference, New, NodeId, Old, Shape};

pub(in crate::matching) const GUARD: Guard = Guard {
    id: "other-module",
    force: Force::SpeaksAgainst,
    says: "their modules hold namesakes that are different objects",
    check,
};

/// How many nodes of a module are looked up in the other.
const MAX_NAMESAKES: usize = 1024;

fn check(proposal: &Proposal<'_>) -> Check {
    let (state, model) = (proposal.state, proposal.model);
    let modules = (model[proposal.old].module, model[proposal.new].module);
    if modules.0 == modules.1
        || state.pairing.connects(modules.0, modules.1)
        || proposal.comparison.name.is_same() && proposal.naming() == Naming::Named
    {
        return Check::Clear;
    }
    let memo = || state.memo.module_checks.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
    let known = memo().get(&modules).cloned();
    let check = known.unwrap_or_else(|| {
        let check = compare_namesakes(state, proposal.old, proposal.new);
        memo().insert(modules, check.clone());
        check
    });
    if check != Check::Clear && proposal.witnesses().exist() { Check::Clear } else { check }
}

/// Compares the resources of one name under the outermost modules in which the two addresses differ.
fn compare_namesakes(state: &State<'_>, old: Old, new: New) -> Check {
    let model = state.model;
    let (from, to) = (model.address(old).module.steps(), model.address(new).module.steps());
    let shared = from.iter().rev().zip(to.iter().rev()).take_while(|(a, b)| a == b).count();
    let shared = shared.min(from.len().min(to.len()).saturating_sub(1));
    let sides = [(old.0, &from[..from.len() - shared]), (new.0, &to[..to.len() - shared])];
    let [sources, targets] =
        sides.map(|(node, steps)| model.subtree(model[node].id.stack, &steps.iter().cloned().collect()));
    let namesake = |node: NodeId, own: &[ModuleStep], (beside, other): (NodeId, &[ModuleStep])| {
        let address = model.address(node);
        let module: ModuleInstance = other.iter().chain(&address.module.steps()[own.len()..]).cloned().collect();
        model.find(model[beside].id.stack, &InstanceAddress { module, ..address.clone() })
    };
    let (is_from_sources, size) = (sources.len() <= targets.len(), sources.len().min(targets.len()));
    let pair = |node: NodeId| match is_from_sources {
        true => Some((Old(node), New(namesake(node, sides[0].1, sides[1])?))),
        false => Some((Old(namesake(node, sides[1].1, sides[0])?), New(node))),
    };
    let mut check = if size > MAX_NAMESAKES { Check::Inconclusive(Bound::Namesakes) } else { Check::Clear };
    let smaller = if is_from_sources { sources } else { targets };
    for (sibling, namesake) in smaller.take(MAX_NAMESAKES).filter_map(pair).filter(|pair| *pair != (old, new)) {
        let differs = match state.pairing.old(sibling).partner().filter(|partner| !sibling.is_at(*partner)) {
            Some(partner) if partner == namesake => return Check::Clear,
            Some(partner) => model[namesake].change.is_desired() && model[partner].module != model[namesake].module,
            None if state.pairing.are_open(sibling, namesake) => {
                let comparison = state.compare(sibling, namesake);
                let is_name =
                    |own: &Difference| own.shape == Shape::Changed && model.kind_of(namesake).is_called_by(&own.path);
                comparison.is_ruled_out()
                    || comparison.name.difference().is_some()
                    || comparison.differences.iter().any(is_name)
            }
            None => false,
        };
        if differs && !matches!(check, Check::Objects(_)) {
            check = Check::Objects(Detail::Node(sibling.0));
        }
    }
    check
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::GUARD;
    use crate::matching::scene::Scene;

    fn with_queue(name: &str) -> Scene {
        Scene::default()
            .rename("module.a.random_password.this", "module.b.random_password.this", json!({"length": 24}))
            .delete("module.a.aws_sqs_queue.this", json!({"name": "billing"}))
            .create("module.b.aws_sqs_queue.this", json!({"name": name}))
    }

    #[test]
    fn a_nameless_object_does_not_pass_between_two_services() {
        with_queue("search").is_stopped_by(GUARD);
        assert_eq!(with_queue("billing").moves().len(), 2);
    }
}
