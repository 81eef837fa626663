//! `other-scope`: the same name in another region, account, server, database or cluster is another object.
//!
//! ```hcl
//! -resource "postgresql_schema" "a" { name = "reports", provider = postgresql.orders }
//! +resource "postgresql_schema" "b" { name = "reports", provider = postgresql.warehouse }
//! ```

use crate::matching::judge::{Check, Detail, Force, Guard};
use crate::matching::proposal::Proposal;
use crate::model::Scope;

pub(in crate::matching) const GUARD: Guard =
    Guard { id: "other-scope", force: Force::RulesOut, says: "they are in different scopes", check };

fn check(proposal: &Proposal<'_>) -> Check {
    match &proposal.comparison.scope {
        Scope::Other(name) => Check::Objects(Detail::Scope(name.clone())),
        Scope::Same | Scope::Unknown(_) => Check::Clear,
    }
}
