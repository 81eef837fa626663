//! From an address that the user types to the instance that it means.

use crate::address::{AddressError, Endpoint};
use crate::settings::{Qualified, UnknownState};
use crate::stack::{ChangeId, Stack, StackId};

#[derive(Debug, thiserror::Error)]
pub(super) enum Fault {
    #[error("{0} is neither an address nor one of the choices; ? lists them")]
    NoAddress(String),
    #[error(transparent)]
    Malformed(#[from] AddressError),
    #[error(transparent)]
    UnknownState(#[from] UnknownState),
    #[error("the plan has no instance at {0}")]
    Absent(Endpoint),
    #[error("the plan has no instance at {0}. Addresses are case-sensitive, and it has {1}")]
    OtherCase(Endpoint, String),
    #[error("{0} is not one instance; name one, such as {1}")]
    Whole(Endpoint, String),
    #[error("the plan does not create {0}, so it has its object already")]
    NotCreated(Endpoint),
    #[error("{0} is not in the object's own state; say which is meant, as in {1}:{0}")]
    OtherState(Endpoint, String),
}

pub(super) fn names_a_state(typed: &str, stacks: &[Stack]) -> bool {
    typed.parse::<Qualified>().is_ok_and(|own| own.state.is_some() && own.resolve(stacks, None).is_ok())
}

/// The object's own state is looked at first.
pub(super) fn find(typed: &str, object: ChangeId, stacks: &[Stack]) -> Result<ChangeId, Fault> {
    // The report quotes addresses for the shell.
    let typed = typed.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\'')).unwrap_or(typed);
    if !typed.contains('.') {
        return Err(Fault::NoAddress(typed.to_owned()));
    }
    let address: Qualified = typed.parse()?;
    let (scope, endpoint) = (address.resolve(stacks, None)?, address.endpoint);
    let desired = StackId::all(stacks).filter(|stack| scope.applies_to(*stack)).flat_map(|stack| {
        let all = (0..stacks[stack].plan.changes.len()).map(move |position| ChangeId { stack, position });
        all.filter(|id| id.of(stacks).is_desired())
    });
    let spelled = |id: ChangeId| id.of(stacks).address.to_string();
    let is_exact = |id: &ChangeId| matches!(&endpoint, Endpoint::Resource(own) if *own == id.of(stacks).address);
    if !desired.clone().any(|id| is_exact(&id)) {
        let lower = endpoint.to_string().to_lowercase();
        let within = desired.clone().find(|id| endpoint.covers(&id.of(stacks).address));
        return Err(match (within, desired.map(spelled).find(|own| own.to_lowercase() == lower)) {
            (Some(id), _) => Fault::Whole(endpoint, spelled(id)),
            (None, Some(other)) => Fault::OtherCase(endpoint, other),
            (None, None) => Fault::Absent(endpoint),
        });
    }
    let created: Vec<ChangeId> = desired.filter(|id| is_exact(id) && id.of(stacks).action.creates()).collect();
    match (created.iter().find(|id| id.stack == object.stack), &created[..]) {
        (Some(at_home), _) => Ok(*at_home),
        (None, []) => Err(Fault::NotCreated(endpoint)),
        (None, [only]) if address.state.is_some() || stacks[only.stack].environment.is_none() => Ok(*only),
        (None, [first, ..]) => Err(Fault::OtherState(endpoint, stacks[first.stack].label.clone())),
    }
}
