//! Saved plans. Their layout is internal to the engines, so whatever is read here is optional.

use std::io::{BufReader, Cursor, Read};

use rustc_hash::FxHashMap;
use serde::Deserialize;
use zip::ZipArchive;

use super::{MAX_INPUT_BYTES, PlanError};
use crate::address::{InstanceAddress, ModuleInstance, ResourceAddress};
use crate::value::Text;

pub(super) fn check(archive: &[u8]) -> Result<(), PlanError> {
    let archive = ZipArchive::new(Cursor::new(archive)).map_err(|_| PlanError::CutOff)?;
    archive.index_for_name("tfplan").map(drop).ok_or(PlanError::OtherArchive)
}

#[derive(Deserialize)]
struct State {
    resources: Vec<StoredResource>,
}

#[derive(Deserialize)]
struct StoredResource {
    module: Option<String>,
    mode: String,
    #[serde(rename = "type")]
    resource_type: String,
    name: String,
    /// As in `provider["HOST/hashicorp/aws"].europe`.
    provider: Option<String>,
}

impl StoredResource {
    fn address(&self) -> Option<InstanceAddress> {
        let module = self.module.as_ref().map_or_else(String::new, |module| format!("{module}."));
        format!("{module}{}.{}", self.resource_type, self.name).parse().ok()
    }
}

fn state(archive: &[u8], member: &str) -> Option<State> {
    let mut archive = ZipArchive::new(Cursor::new(archive)).ok()?;
    let member = archive.by_name(member).ok()?.take(MAX_INPUT_BYTES);
    serde_json::from_reader(BufReader::new(member)).ok()
}

/// The provider configuration of each stored resource, where that configuration is in the root module.
pub(super) fn stored_providers(archive: &[u8]) -> Option<FxHashMap<ResourceAddress, Text>> {
    let state = state(archive, "tfstate")?;
    let entries = state.resources.iter().filter(|resource| resource.mode == "managed").filter_map(|resource| {
        let (source, alias) = resource.provider.as_ref()?.strip_prefix("provider[\"")?.split_once("\"]")?;
        Some((resource.address()?.family(), format!("{}{alias}", source.rsplit('/').next()?).into()))
    });
    Some(entries.collect())
}

/// The modules that held data sources before the plan read the new code's.
pub(super) fn stored_data_modules(archive: &[u8]) -> Option<Vec<ModuleInstance>> {
    let state = state(archive, "tfstate-prev")?;
    let data_sources = state.resources.iter().filter(|resource| resource.mode == "data");
    data_sources.map(|resource| Some(resource.address()?.module)).collect()
}
