//! `rotation`: a key or password is often rotated by renaming it, and a move would cancel that without a trace.
//!
//! ```hcl
//! -resource "tls_private_key" "signing_2025" { algorithm = "ED25519" }
//! +resource "tls_private_key" "signing_2026" { algorithm = "ED25519" }
//! ```

use crate::address::{InstanceAddress, InstanceKey};
use crate::catalog::CONVENTIONS;
use crate::matching::judge::{Check, Detail, Force, Guard};
use crate::matching::proposal::{Naming, Proposal};
use crate::matching::words::Words;
use crate::model::Shape;

pub(in crate::matching) const GUARD: Guard = Guard {
    id: "rotation",
    force: Force::Doubts,
    says: "the names differ only by a date, version or generation, as in a rotation",
    check,
};

fn check(proposal: &Proposal<'_>) -> Check {
    let (from, to) = (&proposal.model[proposal.old], &proposal.model[proposal.new]);
    if !proposal.is_generated() && proposal.naming() > Naming::Nameless {
        return Check::Clear;
    }
    let addresses = [&from.change.address, &to.change.address];
    // From `count` to `for_each`, or back, numbers come and go for that reason alone.
    let is_index = |key: &&InstanceKey| matches!(key, InstanceKey::Index(_));
    let [before, after] = addresses.map(|address: &InstanceAddress| address.keys().filter(is_index).count());
    let own_names = addresses.map(|address| {
        let mut words = Words::default();
        words.add(address.resource.name.as_str());
        words
    });
    let [old, new] = addresses.map(Words::of_address);
    // A rotation may come with a move into a module, so the resource's own name is also looked at by itself.
    let changes = [
        (before == after).then(|| old.to(&new)),
        (from.change.address.key == to.change.address.key).then(|| own_names[0].to(&own_names[1])),
    ];
    if let Some(change) = changes.into_iter().flatten().find(|change| change.is_next_generation()) {
        return Check::Objects(Detail::Words { gone: change.gone.join(" "), come: change.come.join(" ") });
    }
    let mut labels = proposal
        .comparison
        .differences
        .iter()
        .filter(|own| own.shape == Shape::Changed && CONVENTIONS.is_cosmetic(&own.path));
    let dated = labels.find(|own| {
        proposal.is_generated()
            && Words::of_value(from.before.at(&own.path))
                .to(&Words::of_value(to.after.at(&own.path)))
                .is_next_generation()
    });
    Check::at(dated.map(|difference| &difference.path))
}
