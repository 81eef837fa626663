//! Whether a state is the one that a plan was made from.

use rustc_hash::FxHashSet;

use super::State;
use crate::address::InstanceAddress;
use crate::catalog::CONVENTIONS;
use crate::plan::{Change, Plan, PlanKind, Role};

#[derive(Debug, thiserror::Error)]
pub(crate) enum Misfit {
    #[error("it has another lineage")]
    Lineage,
    #[error("someone has written to it since")]
    Written,
    #[error("{0} is missing")]
    Missing(InstanceAddress),
    #[error("{0} is another object")]
    Other(InstanceAddress),
    #[error("it holds {0}, which the plan does not know")]
    Unplanned(InstanceAddress),
}

impl State {
    /// Plan JSON has no lineage, so there the objects must tell.
    pub(crate) fn check_against(&self, plan: &Plan) -> Result<(), Misfit> {
        let (stored, own) = (plan.changes.iter().filter(|change| change.is_stored()), self.revision());
        if let Some(planned) = plan.written_revision() {
            let misfit = if planned.lineage == own.lineage { Misfit::Written } else { Misfit::Lineage };
            return if *planned == own { Ok(()) } else { Err(misfit) };
        }
        for change in stored.clone() {
            let address = || change.stored_address().clone();
            let objects = self.objects_at(change.stored_address()).ok_or_else(|| Misfit::Missing(address()))?;
            let current =
                objects.iter().find(|object| !object.contains_key("deposed")).filter(|_| change.role == Role::Current);
            if current.and_then(|object| object.get("attributes")).is_some_and(|attributes| differs(change, attributes))
            {
                return Err(Misfit::Other(address()));
            }
        }
        let known: FxHashSet<&InstanceAddress> =
            stored.map(Change::stored_address).chain(&plan.stale_entries).collect();
        let unplanned = self.managed_addresses().find(|address| !known.contains(address));
        unplanned.filter(|_| plan.kind == PlanKind::Full).map_or(Ok(()), |address| Err(Misfit::Unplanned(address)))
    }
}

/// A refresh may change any setting, but not what the object was given when it was made.
fn differs(change: &Change, attributes: &serde_json::Value) -> bool {
    let has_no_id = change.before.get("id").as_str().is_none_or(|id| CONVENTIONS.placeholder_ids.contains(id));
    let secrets = change.sensitive.iter().filter(|_| has_no_id);
    let mut names = CONVENTIONS.serials.iter().chain(secrets).map(|path| path.attribute()).chain(["id"]);
    names.any(|name| {
        let texts = change.before.get(name).as_str().zip(attributes[name].as_str());
        texts.is_some_and(|(planned, stored)| planned != stored && !stored.is_empty())
    })
}
