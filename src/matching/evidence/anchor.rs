//! `anchor`: settings changed, but a value agrees that in practice names the object, though twins are allowed.
//!
//! ```hcl
//! -resource "aws_instance" "a" { instance_type = "t3.small", tags = { Name = "bastion" } }
//! +resource "aws_instance" "b" { instance_type = "t3.large", tags = { Name = "bastion" } }
//! ```

use std::slice::from_ref;

use super::join::{by_kind, joined, known_among};
use crate::catalog::CONVENTIONS;
use crate::matching::round::{Candidate, Proposals, Round};
use crate::matching::state::State;
use crate::model::{Comparison, Difference, Evidence, New, Old, Rarity, Shape};
use crate::value::AttributePath;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Source {
    Name,
    /// The type's rule lists it, as it does a network's address range.
    Rule,
    /// The prefix of a generated name.
    Prefix,
}

pub(in crate::matching) fn propose(round: &Round<'_>) -> Proposals {
    let (state, model) = (round.state, round.state.model);
    let mut candidates = Vec::new();
    for pool in by_kind(state, &round.trace.unclaimed(round.pool)) {
        let names = CONVENTIONS.names.iter().map(|path| (from_ref(path), Source::Name));
        let listed = model.kind_of(pool.olds[0]).anchors().iter().map(|paths| (paths.as_slice(), Source::Rule));
        for (paths, source) in
            names.chain([(from_ref(&CONVENTIONS.generated_name.prefix), Source::Prefix)]).chain(listed)
        {
            let is_set = |new: New| paths.iter().any(|path| !model.new_value(new).at(path).is_null());
            let shape = |new: New| known_among(state, new, paths).filter(|_| is_set(new));
            let candidate = |old: Old, new: New, comparison: Comparison| {
                holds(state, (paths, source), (old, new), &comparison).then(|| {
                    Candidate::new(old, new, Evidence::Anchor(paths[..].into()), comparison).at_home_first(state)
                })
            };
            candidates.extend(joined(state, &pool, shape, candidate).candidates);
        }
    }
    candidates.into_iter().collect()
}

fn holds(
    state: &State<'_>,
    (paths, source): (&[AttributePath], Source),
    (old, new): (Old, New),
    comparison: &Comparison,
) -> bool {
    let (model, kind) = (state.model, state.model.kind_of(new));
    let is_default = source == Source::Name && !model.is_configured(new, paths[0].attribute());
    if is_default || !model.agree_on(paths, old, new, comparison) {
        return false;
    }
    let settings = || comparison.differences.iter().filter(|difference| !CONVENTIONS.is_cosmetic(&difference.path));
    let is_rewritten = |difference: &&Difference| {
        difference.shape == Shape::Changed && model[new].after.at(&difference.path).as_str().is_some()
    };
    // Any text may be the name of a parent, for all that is known of the type.
    if !kind.is_fully_described() && settings().filter(is_rewritten).count() > 1 {
        return false;
    }
    let is_new_design = |difference: &Difference| {
        difference.shape == Shape::Changed && !model.new_value(new).at(&difference.path).items().is_empty()
    };
    // Copies of one design share their anchors, and are told apart by their modules.
    let is_in_one_copy =
        || state.modules_correspond(old, new) || state.home(old.0).is_some_and(|home| state.home(new.0) == Some(home));
    match model.rarity(old, paths) {
        _ if source == Source::Name && !CONVENTIONS.is_label(&paths[0]) => true,
        Rarity::Shared => is_in_one_copy(),
        Rarity::Alone if kind.is_logical() => is_in_one_copy() || state.keeps_its_address_name(old, new),
        _ if source == Source::Prefix => state.modules_correspond(old, new) || !settings().any(is_new_design),
        _ => true,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::matching::scene::Scene;

    fn resized() -> Scene {
        Scene::default()
            .delete("aws_instance.a", json!({"instance_type": "t3.small", "tags": {"Name": "web"}}))
            .create("aws_instance.b", json!({"instance_type": "t3.large", "tags": {"Name": "web"}}))
    }

    #[test]
    fn a_name_tag_holds_an_object_whose_settings_changed() {
        assert_eq!(resized().moves(), ["aws_instance.a → aws_instance.b [anchor]"]);
    }

    #[test]
    fn a_tag_that_a_sibling_has_too_holds_nothing() {
        assert!(
            resized()
                .keep("aws_instance.c", json!({"instance_type": "t3.small", "tags": {"Name": "web"}}))
                .moves()
                .is_empty()
        );
    }
}
