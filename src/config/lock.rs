//! The provider versions that `init` selected, as the root module's lock file records them.

use std::path::Path;

use super::syntax::{self, Block};
use crate::catalog::{ProviderRequirement, Release};

#[derive(Clone, Default)]
pub(crate) struct Lock(Vec<LockedProvider>);

#[derive(Clone)]
pub(crate) struct LockedProvider {
    /// With its host.
    pub(crate) address: String,
    pub(crate) version: String,
    release: Release,
}

impl Lock {
    pub(crate) const FILE: &str = ".terraform.lock.hcl";

    /// A missing or broken file locks nothing.
    pub(crate) fn read(folder: &Path) -> Self {
        let body = syntax::parse_file(&folder.join(Self::FILE));
        Self(body.unwrap_or_default().take_blocks("provider").iter().filter_map(LockedProvider::of).collect())
    }

    pub(crate) fn providers(&self) -> &[LockedProvider] {
        &self.0
    }

    pub(crate) fn meets(&self, wanted: &ProviderRequirement) -> bool {
        let is_wanted = |own: &&LockedProvider| {
            own.address.split_once('/').is_some_and(|(_, source)| source.eq_ignore_ascii_case(&wanted.source))
        };
        let mut locked = self.0.iter().filter(is_wanted).peekable();
        // A beta may lack some of what its release has.
        locked.peek().is_some()
            && locked.all(|own| own.release > wanted.since || own.release == wanted.since && !own.version.contains('-'))
    }
}

impl LockedProvider {
    fn of(block: &Block) -> Option<Self> {
        let address = block.labels.first()?.to_string();
        let version = block.body.attributes.get("version")?.as_str()?;
        let mut numbers = version.split('.').map(|number| number.parse().ok());
        let release = Release(numbers.next()??, numbers.next()??);
        Some(Self { address, version: version.to_owned(), release })
    }
}
