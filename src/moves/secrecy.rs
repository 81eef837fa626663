//! Whether an object's id may be written into a block or a script.

use crate::plan::Change;
use crate::value::{Secrets, Value};

/// `Secrets` overlooks a short secret inside a longer text. An id is built from its object's own
/// attributes, so there even the shortest counts.
pub(super) fn may_reveal(id: &str, owner: &Change, secrets: &Secrets) -> bool {
    let mut found = secrets.appear_in(id);
    for path in &owner.sensitive {
        owner.before.at(path).for_each_leaf(&mut |_, leaf| {
            found |= matches!(leaf, Value::Text(secret) if secrets.include(secret) && id.contains(&**secret));
        });
    }
    found
}
