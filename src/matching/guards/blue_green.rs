//! `blue-green`: the word that changed in the address changed in the values too, so a second object may be meant.
//!
//! For a password or a key, the values are those of its users.
//!
//! ```hcl
//! -resource "aws_instance" "blue" { tags = { Name = "shop", Colour = "blue" } }
//! +resource "aws_instance" "green" { tags = { Name = "shop", Colour = "green" } }
//! ```

use crate::matching::check::{Check, Detail, Force};
use crate::matching::guard::Guard;
use crate::matching::proposal::Proposal;
use crate::model::{Comparison, Model, New, Old, Shape, readings};
use crate::value::Value;
use crate::words::{WordChange, Words};

pub(in crate::matching) const GUARD: Guard = Guard {
    id: "blue-green",
    force: Force::Doubts,
    says: "the word that changed in the address changed in the values too",
    check,
};

fn check(proposal: &Proposal<'_>) -> Check {
    let (model, old, new, comparison) = (proposal.model, proposal.old, proposal.new, proposal.comparison);
    let users = model.old_users(old).iter().filter(|_| proposal.is_generated());
    let mut users =
        users.filter_map(|user| Some((user.other, proposal.state.pairing.old(user.other).partner()?))).peekable();
    let has_text = model[new].links.iter().any(|link| link.known_text().next().is_some());
    if comparison.differences.is_empty()
        && comparison.tolerated_differences.is_empty()
        && !has_text
        && users.peek().is_none()
    {
        return Check::Clear;
    }
    let address = WordChange::between(model.address(old), model.address(new));
    if address.gone.is_empty() || address.come.is_empty() {
        return Check::Clear;
    }
    let in_user = |(old, new): (Old, New)| echo(model, &address, (old, new), &proposal.state.compare(old, new));
    echo(model, &address, (old, new), comparison)
        .or_else(|| users.find_map(in_user))
        .map_or(Check::Clear, Check::Objects)
}

/// A value that loses a word which the address lost, and gains one which it gained.
fn echo(model: &Model<'_>, address: &WordChange, (old, new): (Old, New), comparison: &Comparison) -> Option<Detail> {
    let (from, to) = (&model[old], &model[new]);
    let differences = comparison.differences.iter().chain(&comparison.tolerated_differences);
    let changed = differences.filter(|difference| difference.shape == Shape::Changed).map(|difference| {
        Words::of_value(from.before.at(&difference.path)).to(&Words::of_value(to.after.at(&difference.path)))
    });
    let unknown = to.links.iter().map(|link| {
        let held: &Value = from.before.at(&link.path);
        let (mut before, mut after) = (Words::of_value(held), Words::default());
        readings(held.as_str().unwrap_or_default()).iter().for_each(|reading| before.add(reading));
        link.known_text().for_each(|text| after.add(text));
        before.to(&after)
    });
    changed.chain(unknown).find_map(|value| {
        let gone = address.gone.iter().find(|word| value.gone.contains(word))?.clone();
        let come = address.come.iter().find(|word| value.come.contains(word))?.clone();
        Some(Detail::Words { gone, come })
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::GUARD;
    use crate::matching::scene::Scene;

    fn recoloured(from: &str, to: &str) -> Scene {
        Scene::default()
            .delete(from, json!({"user_data": "serve --slot east", "tags": {"Name": "shop"}}))
            .create(to, json!({"user_data": "serve --slot west", "tags": {"Name": "shop"}}))
    }

    #[test]
    fn a_word_that_changes_in_the_address_and_the_values_raises_doubt() {
        recoloured("aws_instance.east", "aws_instance.west").is_stopped_by(GUARD);
        assert_eq!(recoloured("aws_instance.web", "aws_instance.shop").moves().len(), 1);
    }
}
