//! What the code that made a state's objects says of those that the plan destroys.

use rustc_hash::FxHashMap;

use crate::address::InstanceAddress;
use crate::config::ProviderKey;

#[derive(Clone, Default)]
pub(crate) struct OldCode {
    /// By their address in the plan.
    pub(crate) objects: FxHashMap<InstanceAddress, Ancestry>,
    /// Objects that it does not declare, so that it is not the code that was applied.
    pub(crate) undeclared: Vec<InstanceAddress>,
}

#[derive(Clone)]
pub(crate) struct Ancestry {
    /// The instance that its block has become, by the two versions of the code alone.
    pub(crate) successor: Option<InstanceAddress>,
    pub(crate) provider: Option<ProviderKey>,
}
