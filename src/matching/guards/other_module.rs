//! `other-module`: two calls of one module hold the same nameless objects, and their other objects tell them apart.
//!
//! ```hcl
//! -module "billing" { source = "./service", queue = "billing" }  # a queue, and a password that nothing uses
//! +module "search" { source = "./service", queue = "search" }
//! ```

use crate::address::{InstanceAddress, ModuleInstance, ModuleStep};
use crate::matching::check::{Check, Detail, Force};
use crate::matching::guard::Guard;
use crate::matching::proposal::{Naming, Proposal};
use crate::matching::state::State;
use crate::model::{Difference, New, NodeId, Nodes, Old, Shape};

pub(in crate::matching) const GUARD: Guard = Guard {
    id: "other-module",
    force: Force::SpeaksAgainst,
    says: "their modules hold namesakes that are different objects",
    check,
};

fn check(proposal: &Proposal<'_>) -> Check {
    let (state, model) = (proposal.state, proposal.model);
    let modules = (model[proposal.old].module, model[proposal.new].module);
    if modules.0 == modules.1
        || state.pairing.connects(modules.0, modules.1)
        || proposal.comparison.name.is_same() && proposal.naming() == Naming::Named
    {
        return Check::Clear;
    }
    let differing = differing_namesakes(state, proposal.old, proposal.new).into_iter().find(|own| *own != proposal.old);
    differing.filter(|_| !proposal.witnesses().exist()).map_or(Check::Clear, |own| Check::Objects(Detail::Node(own.0)))
}

/// Compares the resources of one name under the outermost modules in which the two addresses differ.
///
/// It gives two at most, as one of them may be the object itself, and none if some namesakes are a pair.
fn differing_namesakes(state: &State<'_>, old: Old, new: New) -> Vec<Old> {
    let model = state.model;
    let (from, to) = (model.address(old).module.steps(), model.address(new).module.steps());
    let shared = from.iter().rev().zip(to.iter().rev()).take_while(|(a, b)| a == b).count();
    let shared = shared.min(from.len().min(to.len()).saturating_sub(1));
    let sides = [(old.0, &from[..from.len() - shared]), (new.0, &to[..to.len() - shared])];
    let modules = sides.map(|(node, steps)| model.subtree(model[node].id.stack, &steps.iter().cloned().collect()));
    let key = (modules.clone(), sides.map(|(_, steps)| steps.len()));
    let memo = || state.memo.differing_namesakes.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
    let known = memo().get(&key).cloned();
    known.unwrap_or_else(|| {
        let found = compare_namesakes(state, sides, modules);
        memo().insert(key, found.clone());
        found
    })
}

/// Each side is a node, and the steps to the module around it.
fn compare_namesakes(
    state: &State<'_>,
    sides: [(NodeId, &[ModuleStep]); 2],
    [sources, targets]: [Nodes; 2],
) -> Vec<Old> {
    let model = state.model;
    let mut unmatched = None;
    let mut namesake = |node: NodeId, own: &[ModuleStep], (beside, other): (NodeId, &[ModuleStep])| {
        if unmatched == Some(model[node].family) {
            return None;
        }
        let (address, stack) = (model.address(node), model[beside].id.stack);
        let module: ModuleInstance = other.iter().chain(&address.module.steps()[own.len()..]).cloned().collect();
        let wanted = InstanceAddress { module, ..address.clone() };
        let found = model.find(stack, &wanted);
        if found.is_none() && model.in_resource(stack, &wanted.module, &wanted.resource).len() == 0 {
            unmatched = Some(model[node].family);
        }
        found
    };
    let is_from_sources = sources.len() <= targets.len();
    let pair = |node: NodeId| match is_from_sources {
        true => Some((Old(node), New(namesake(node, sides[0].1, sides[1])?))),
        false => Some((Old(namesake(node, sides[1].1, sides[0])?), New(node))),
    };
    let mut differing = Vec::new();
    let smaller = if is_from_sources { sources } else { targets };
    for (sibling, namesake) in smaller.filter_map(pair) {
        let differs = match state.pairing.old(sibling).partner().filter(|partner| !sibling.is_at(*partner)) {
            Some(partner) if partner == namesake => return Vec::new(),
            Some(partner) => model[namesake].change.is_desired() && model[partner].module != model[namesake].module,
            None if differing.len() < 2 && state.pairing.are_open(sibling, namesake) => {
                let comparison = state.compare(sibling, namesake);
                let is_name =
                    |own: &Difference| own.shape == Shape::Changed && model.kind_of(namesake).is_called_by(&own.path);
                comparison.is_ruled_out()
                    || comparison.name.difference().is_some()
                    || comparison.differences.iter().any(is_name)
            }
            None => false,
        };
        differing.extend((differs && differing.len() < 2).then_some(sibling));
    }
    differing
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

    #[test]
    fn a_large_module_is_compared_whole() {
        let fleet = (0..1100).fold(Scene::default(), |scene, index| {
            let [from, to] = ["a", "b"].map(|name| format!("module.{name}.aws_ebs_volume.this[{index}]"));
            scene.rename(&from, &to, json!({"size": 8}))
        });
        assert_eq!(fleet.moves().len(), 1100);
    }
}
