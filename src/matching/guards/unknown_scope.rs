//! `unknown-scope`: the provider's configurations select different objects, and nothing shows the old object's.
//!
//! A folder or a saved plan says which configuration made each object. Plan JSON does not.
//!
//! ```hcl
//!  provider "vault" { address = "https://a.test" }
//!  provider "vault" { address = "https://b.test", alias = "standby" }
//! -resource "vault_policy" "a" { name = "ci" }
//! +resource "vault_policy" "b" { name = "ci", provider = vault.standby }
//! ```

use crate::matching::judge::{Check, Detail, Force, Guard};
use crate::matching::proposal::Proposal;
use crate::model::Scope;

pub(in crate::matching) const GUARD: Guard = Guard {
    id: "unknown-scope",
    force: Force::Doubts,
    says: "the provider's configurations differ, and the plan does not show which one made the object",
    check,
};

fn check(proposal: &Proposal<'_>) -> Check {
    match &proposal.comparison.scope {
        Scope::Unknown(name) => Check::Objects(Detail::Scope(name.clone())),
        Scope::Same | Scope::Other(_) => Check::Clear,
    }
}
