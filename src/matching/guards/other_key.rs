//! `other-key`: a user that stays held the password under a key, or beside a name, that it may no longer have.
//!
//! ```hcl
//!  resource "kubernetes_secret_v1" "env" {
//! -  data = { REDIS_PASSWORD = random_password.redis.result }
//! +  data = { RABBITMQ_PASSWORD = random_password.rabbitmq.result }
//!  }
//! ```

use crate::address::InstanceKey;
use crate::catalog::CONVENTIONS;
use crate::matching::check::{Check, Detail, Force, User};
use crate::matching::guard::Guard;
use crate::matching::proposal::{Naming, Proposal};
use crate::model::{Holding, New, NodeId, Old, Outline};
use crate::words::{WordChange, Words};

pub(in crate::matching) const GUARD: Guard = Guard {
    id: "other-key",
    force: Force::Doubts,
    says: "it was held under a key or name that is not shown to stay",
    check,
};

/// How many other instances are looked for in one document.
const MAX_SIBLINGS: usize = 8;
const MAX_PARENTS: usize = 256;
const SHORTEST_VALUE: usize = 8;

fn check(proposal: &Proposal<'_>) -> Check {
    let (state, model, old, new) = (proposal.state, proposal.model, proposal.old, proposal.new);
    if model.holdings(old).is_empty() || proposal.naming() == Naming::Named {
        return Check::Clear;
    }
    let address = WordChange::between(model.address(old), model.address(new));
    // A word that only goes, as when a module is unwrapped, does not name another object.
    let gone = if address.come.is_empty() { &[][..] } else { &address.gone };
    let is_lost = |holding: &&Holding| match holding.user {
        Some(user) => {
            let successor = state.successor(user);
            successor.filter(|own| model.uses(*own, new) || model.may_use(*own, new)).is_some_and(|successor| {
                let gone = if joins_its_user(proposal, &address, (user, successor)) { &[][..] } else { gone };
                let outline = model.outline_in_user(successor, holding.path.attribute());
                let is_relabelled = |outline: &Outline<'_>| {
                    let user = Words::of_address(model.address(successor));
                    !gone.is_empty()
                        && !address.come.iter().any(|word| user.has(word))
                        && lacks_label(holding, outline, &address.come)
                };
                !gone.is_empty() && user.is_at(successor) && is_called_otherwise(proposal, user)
                    || outline.is_some_and(|outline| {
                        has_lost(holding, &outline, gone)
                            || is_relabelled(&outline)
                            || is_for_another_item(proposal, holding, (user, successor), &outline)
                    })
            })
        }
        None => match model.outline_in_output(model[old].id.stack, holding.path.attribute()) {
            Some(outline) => has_lost(holding, &outline, gone),
            None => is_renamed_along(proposal, holding, gone, &address.come),
        },
    };
    model.holdings(old).iter().find(|own| is_lost(own) || is_only_left_over(proposal, own)).map_or(
        Check::Clear,
        |holding| {
            let user = holding.user.map_or_else(|| User::Output(holding.path.clone()), |user| User::Node(user.0));
            Check::Objects(Detail::Users { lost: Some(user), gained: None })
        },
    )
}

/// A counted user keeps its index, but the word that told it from the next one, as `ana` in `ana-ID`, is not shown to stay.
fn is_for_another_item(
    proposal: &Proposal<'_>,
    holding: &Holding,
    (old, new): (Old, New),
    outline: &Outline<'_>,
) -> bool {
    let model = proposal.model;
    let (from, user) = (model.address(proposal.old), model.address(old));
    if !matches!((&from.key, &user.key), (InstanceKey::Index(_), InstanceKey::Index(_)))
        || model.address(new).key != user.key
    {
        return false;
    }
    let words = |parent: Old, own: &Holding| {
        let mut words = Words::default();
        own.beside.iter().for_each(|text| words.add_legible(text));
        // Without the code the list's names are not known, so any other line may hold one.
        let whole = own
            .user
            .filter(|_| !model.has_files(&model[new]))
            .and_then(|user| model[user].before.at(&own.path).as_str());
        let values = model[parent].before.entries().iter().filter_map(|(_, value)| value.as_str());
        let values: Vec<&str> = values.flat_map(str::lines).filter(|line| line.len() >= SHORTEST_VALUE).collect();
        let lines = whole.into_iter().flat_map(str::lines);
        lines.filter(|line| !values.iter().any(|own| line.contains(own))).for_each(|line| words.add_legible(line));
        words
    };
    let mut siblings = model.in_resource(model[proposal.old].id.stack, &from.module, &from.resource);
    let theirs = siblings.find(|own| *own != proposal.old.0).and_then(|sibling| {
        let is_alike =
            |own: &&Holding| own.user.is_some_and(|other| other != old && model.address(other).is_same_block(user));
        let found = model.holdings(Old(sibling)).iter().filter(is_alike).find(|own| own.path == holding.path);
        found.map(|own| words(Old(sibling), own))
    });
    let is_shown = |word: &str| {
        outline.any_text(|text| Words::of(text).has(word)) || Words::of_value(model.new_value(new)).has(word)
    };
    let is_telling = |word: &&String| !word.bytes().all(|byte| byte.is_ascii_digit());
    theirs.is_some_and(|theirs| {
        words(proposal.old, holding).to(&theirs).gone.iter().filter(is_telling).any(|word| !is_shown(word))
    })
}

/// One document held each item of a list beside its name. That the others are paired does not make the item that left
/// the one that joined.
fn is_only_left_over(proposal: &Proposal<'_>, holding: &Holding) -> bool {
    let (model, old) = (proposal.model, proposal.old);
    let is_in_it = |sibling: &NodeId| {
        *sibling != old.0 && model.holdings(Old(*sibling)).iter().any(|own| own.shares_a_document_with(holding))
    };
    let (from, to) = (model.address(old), model.address(proposal.new));
    let fits_as_well = |sibling: NodeId| {
        proposal.state.compare(Old(sibling), proposal.new).differences.len() <= proposal.comparison.differences.len()
    };
    // Those in other instances of a counted module are found through the user.
    let parents = holding.user.iter().flat_map(|user| model.old_parents(*user)).map(|own| own.other.0);
    let in_resource = || model.in_resource(model[old].id.stack, &from.module, &from.resource).take(MAX_SIBLINGS);
    let in_modules = parents.take(MAX_PARENTS).filter(|own| model.address(*own).is_same_block(from));
    from.keys().any(|key| matches!(key, InstanceKey::Index(_)))
        && !from.given_keys().eq(to.given_keys())
        && in_resource().chain(in_modules).any(|own| is_in_it(&own) && fits_as_well(own))
        && !proposal.witnesses().has_output
        && !proposal.witnesses().users.iter().any(|(user, _)| model.used_only(*user, old))
}

/// Whether the address only takes on its user's words, as when both move into a module.
fn joins_its_user(proposal: &Proposal<'_>, address: &WordChange, (old, new): (Old, New)) -> bool {
    let [before, after] = [old.0, new.0].map(|user| Words::of_address(proposal.model.address(user)));
    !old.is_at(new)
        && address.come.iter().all(|word| after.has(word))
        && !address.gone.iter().any(|word| before.has(word))
}

fn has_lost(holding: &Holding, outline: &Outline<'_>, gone: &[String]) -> bool {
    let keys = holding.path.keys().skip(1).filter(|_| !outline.has_path(&holding.path));
    let mut before = Words::default();
    keys.chain(holding.beside.iter().map(|text| &**text)).for_each(|text| before.add_legible(text));
    let is_dropped = |word: &String| before.has(word) && !outline.any_text(|text| Words::of(text).has(word));
    outline.lacks_key(holding) || gone.iter().any(is_dropped)
}

/// Whether the text before the value says whose it is, and neither the new value nor the new address says the same.
fn lacks_label(holding: &Holding, outline: &Outline<'_>, come: &[String]) -> bool {
    let mut words = Words::default();
    holding.label.iter().for_each(|label| words.add_legible(label));
    let mut words = words.into_list();
    words.retain(|word| word.len() > 1 && !CONVENTIONS.credentials.contains(word));
    let is_like = |word: &String| come.iter().any(|own| own.starts_with(&**word) || word.starts_with(&**own));
    !words.iter().any(is_like) && words.iter().any(|word| !outline.any_text(|text| Words::of(text).has(word)))
}

/// A role that keeps its address but changes its name may be for someone else.
fn is_called_otherwise(proposal: &Proposal<'_>, user: Old) -> bool {
    let comparison = proposal.state.compare(user, New(user.0));
    comparison.is_ruled_out() || comparison.name.difference().is_some()
}

/// Whether an output named after the old address gives way to one named after the new.
fn is_renamed_along(proposal: &Proposal<'_>, holding: &Holding, gone: &[String], come: &[String]) -> bool {
    let has_any = |name: &str, words: &[String]| words.iter().any(|word| Words::of(name).has(word));
    has_any(holding.path.attribute(), gone)
        && proposal.model.new_outputs(proposal.new).iter().any(|path| has_any(path.attribute(), come))
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::GUARD;
    use crate::matching::scene::Scene;

    fn held(from: &str, to: &str, before: Value, after: Value) -> Scene {
        let [from, to] = [from, to].map(|name| format!("random_password.{name}"));
        Scene::default().rename(&from, &to, json!({"length": 24})).update("acme_store.env", before, after)
    }

    #[test]
    fn another_key_in_a_map_is_another_use() {
        let before = json!({"data": {"REDIS": "${random_password.cache.result}"}});
        let after = |key: &str| json!({"data": {key: "${random_password.broker.result}"}});
        held("cache", "broker", before.clone(), after("RABBITMQ")).is_stopped_by(GUARD);
        assert_eq!(held("cache", "broker", before, after("REDIS")).moves().len(), 1);
    }

    #[test]
    fn the_old_name_beside_the_value_must_be_shown_to_stay() {
        let before = json!({"data": "{\"billing\":\"${random_password.billing.result}\"}"});
        let scene = held("billing", "search", before, json!({"data": "${random_password.search.result}"}));
        scene.is_stopped_by(GUARD);
        let code = |key: &str| {
            format!(
                "resource \"random_password\" \"search\" {{ length = 24 }}\n\
                 resource \"acme_store\" \"env\" {{ data = jsonencode({{ {key} = random_password.search.result }}) }}"
            )
        };
        assert_eq!(scene.clone().code(&code("billing")).moves().len(), 1);
        assert_eq!(scene.code(&code("mail")).moves().len(), 0);
    }

    #[test]
    fn a_label_that_is_not_shown_to_stay_must_fit_the_new_name() {
        let scene = |to: &str| {
            let before = json!({"content": "REDIS_PASSWORD=${random_password.cache.result}"});
            held("cache", to, before, json!({"content": format!("${{random_password.{to}.result}}")}))
        };
        scene("signing").is_stopped_by(GUARD);
        assert_eq!(scene("redis").moves().len(), 1);
    }

    #[test]
    fn a_user_that_changes_its_name_may_be_for_someone_else() {
        let user =
            |name: &str, label: &str| json!({"name": name, "password": format!("${{random_password.{label}.result}}")});
        held("importer", "connector", user("stitch", "importer"), user("fivetran", "connector")).is_stopped_by(GUARD);
    }

    #[test]
    fn an_output_that_is_renamed_along_outweighs_a_file_that_stays() {
        let file = |name: &str| json!({"content": format!("${{random_password.{name}.result}}")});
        held("billing", "search", file("billing"), file("search"))
            .output("billing_key", "${random_password.billing.result}", "")
            .output("search_key", "", "${random_password.search.result}")
            .is_stopped_by(GUARD);
    }
}
