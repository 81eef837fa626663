//! `module`: what is left of a module that has plainly become another, which a move of the module would carry along.
//!
//! ```hcl
//! -module "a" { source = "./app" }  # its bucket pairs by name, and its `random_uuid.this` has no settings at all
//! +module "b" { source = "./app" }
//! ```

use crate::address::InstanceAddress;
use crate::catalog::CONVENTIONS;
use crate::matching::round::{Candidate, Proposals, Round};
use crate::matching::state::State;
use crate::model::{Evidence, ModuleId, New, Old};

pub(in crate::matching) fn propose(round: &Round<'_>) -> Proposals {
    let (state, model) = (round.state, round.state.model);
    let open =
        model.ids().map(Old).filter(|old| state.pairing.old(*old).is_open() && !model.address(*old).module.is_root());
    let namesakes: Vec<(Old, New)> = open.filter_map(|old| Some((old, namesake(state, old)?))).collect();
    if namesakes.is_empty() {
        return Proposals::default();
    }
    let (olds, news) = round.trace.claimed();
    let candidate = |(old, new): (Old, New)| {
        let comparison = state.compare(old, new);
        let is_claimed = olds.contains(&old) || news.contains(&new);
        let settings_may_differ = !is_claimed && model.kind_of(new).is_fully_described();
        let labels_may_differ = |path| !is_claimed && CONVENTIONS.is_cosmetic(path);
        let holds = comparison.differences.iter().all(|own| settings_may_differ || labels_may_differ(&own.path));
        holds.then(|| Candidate::new(old, new, Evidence::Module, comparison))
    };
    namesakes.into_iter().filter_map(candidate).collect()
}

fn namesake(state: &State<'_>, old: Old) -> Option<New> {
    let model = state.model;
    let member = &model[model.in_module(successor(state, model[old].module)?).next()?];
    let module = Some(&member.change.address.module).filter(|module| !module.is_root())?.clone();
    let new = New(model.find(member.id.stack, &InstanceAddress { module, ..model.address(old).clone() })?);
    (!old.is_at(new) && state.pairing.new_side(new).is_open()).then_some(new)
}

/// The module to which all of this one's paired objects went, and which got nothing from elsewhere.
fn successor(state: &State<'_>, module: ModuleId) -> Option<ModuleId> {
    let mut destinations = state.pairing.destinations(module);
    let target = (destinations.len() == 1).then(|| destinations.next())??;
    (state.pairing.origins(target).len() == 1).then_some(target)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::matching::scene::Scene;

    fn resized() -> Scene {
        Scene::default()
            .delete("module.a.aws_ebs_volume.this", json!({"size": 40}))
            .create("module.b.aws_ebs_volume.this", json!({"size": 80}))
    }

    #[test]
    fn what_is_left_follows_the_rest_of_its_module() {
        let scene = resized().rename("module.a.aws_iam_role.this", "module.b.aws_iam_role.this", json!({"name": "ci"}));
        assert_eq!(scene.moves()[0], "module.a.aws_ebs_volume.this → module.b.aws_ebs_volume.this [module]");
    }

    #[test]
    fn the_same_name_alone_is_no_evidence() {
        assert!(resized().moves().is_empty());
    }
}
