//! Which stacks a setting is for.

use crate::address::{Endpoint, InstanceAddress};
use crate::stack::StackId;

/// Something said about some stacks, as in their own settings file, or about any.
#[derive(Clone, Debug)]
pub(crate) struct Scoped<T> {
    pub(crate) stacks: Option<Vec<StackId>>,
    pub(crate) item: T,
}

impl<T> Scoped<T> {
    pub(crate) fn applies_to(&self, stack: StackId) -> bool {
        self.stacks.as_ref().is_none_or(|own| own.contains(&stack))
    }
}

impl Scoped<Endpoint> {
    pub(crate) fn instance(stack: StackId, address: &InstanceAddress) -> Self {
        Self { stacks: Some(vec![stack]), item: Endpoint::Resource(address.clone()) }
    }
}
