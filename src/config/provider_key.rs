//! The name of a provider configuration.

use crate::address::ModuleInstance;
use crate::value::Text;

/// As in `aws`, `aws.europe` or `module.app:aws`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct ProviderKey(pub(crate) Text);

impl ProviderKey {
    /// The provider's name without a suffix such as `-beta`, as both manage the same objects.
    pub(crate) fn family(&self) -> &str {
        self.provider_name().split('-').next().unwrap_or_default()
    }

    /// Whether resources in the module can have this configuration.
    pub(crate) fn serves(&self, module: &ModuleInstance) -> bool {
        let Some((declaring, _)) = self.0.rsplit_once(':') else { return true };
        let mut steps = module.steps().iter();
        declaring.split('.').skip(1).step_by(2).all(|name| steps.next().is_some_and(|step| step.name.as_str() == name))
    }

    pub(crate) fn is_in_root(&self) -> bool {
        !self.0.contains(':')
    }

    /// The provider's local name, without module or alias.
    pub(crate) fn provider_name(&self) -> &str {
        let local = self.0.rsplit(':').next().unwrap_or_default();
        local.split('.').next().unwrap_or_default()
    }
}
