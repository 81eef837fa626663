//! The schemas of a root module's providers. Reading them takes seconds, so each version's facts are cached.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Deserialize;
use sha2::{Digest, Sha256};

use super::root::Place;
use super::{EngineError, Observer, RootModule, Step};
use crate::catalog::FactsByType;
use crate::catalog::schema::{self, ProviderSchema};
use crate::config::{Lock, LockedProvider};

#[derive(Deserialize)]
struct Document {
    #[serde(rename = "format_version")]
    _format_version: String,
    #[serde(default)]
    provider_schemas: BTreeMap<String, ProviderSchema>,
}

impl RootModule {
    pub(crate) fn schemas(&self, lock: &Lock, observer: Observer<'_>) -> Result<FactsByType, EngineError> {
        let cached: Option<Vec<FactsByType>> = lock.providers().iter().map(read_cached).collect();
        if let Some(cached) = cached.filter(|cached| !cached.is_empty()) {
            return Ok(cached.into_iter().flatten().collect());
        }
        observer(Step::ReadingSchemas);
        let command = self.command(&Place::Real, &["providers", "schema"]).args(["-json"]);
        let document = self.run(command.args(self.variables_for_reading()))?.json::<Document>()?;
        let (document, _) = document.ok_or(EngineError::BadOutput { command: "providers schema".to_owned() })?;
        let facts = |address: &str| document.provider_schemas.get(address).map(schema::facts).unwrap_or_default();
        for provider in lock.providers() {
            // Without a cache the next run is only slower.
            let _ = write_cached(provider, &facts(&provider.address));
        }
        Ok(document.provider_schemas.values().flat_map(schema::facts).collect())
    }
}

fn cache_folder() -> Option<PathBuf> {
    Some(dirs::cache_dir()?.join("tfmoved").join("schemas"))
}

fn cache_file(provider: &LockedProvider) -> Option<PathBuf> {
    let key = format!("{} {} {}", env!("CARGO_PKG_VERSION"), provider.address, provider.version);
    Some(cache_folder()?.join(hex::encode(Sha256::digest(key))).with_extension("json"))
}

fn read_cached(provider: &LockedProvider) -> Option<FactsByType> {
    serde_json::from_slice(&std::fs::read(cache_file(provider)?).ok()?).ok()
}

fn write_cached(provider: &LockedProvider, facts: &FactsByType) -> Option<()> {
    std::fs::create_dir_all(cache_folder()?).ok()?;
    std::fs::write(cache_file(provider)?, serde_json::to_vec(facts).ok()?).ok()
}
