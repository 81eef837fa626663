//! Saved plans. Their layout is internal to the engines, so whatever is read here is optional.

use std::io::{BufReader, Cursor, Read};

use prost::Message;
use rustc_hash::FxHashMap;
use serde::Deserialize;
use zip::ZipArchive;

use super::error::MAX_INPUT_BYTES;
use super::{Plan, PlanError};
use crate::address::{InstanceAddress, ModuleInstance, ResourceAddress};
use crate::value::Text;

pub(super) fn check(archive: &[u8]) -> Result<(), PlanError> {
    let mut archive = ZipArchive::new(Cursor::new(archive)).map_err(|_| PlanError::CutOff)?;
    archive.index_for_name("tfplan").ok_or(PlanError::OtherArchive)?;
    let sizes = (0..archive.len()).filter_map(|member| Some(archive.by_index_raw(member).ok()?.size()));
    if sizes.max() > Some(MAX_INPUT_BYTES) { Err(PlanError::TooLarge) } else { Ok(()) }
}

/// Which state a plan was made from, and how far its history had come.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default)]
pub(crate) struct Revision {
    /// Empty for a state that was never written.
    pub(crate) lineage: String,
    pub(crate) serial: u64,
}

/// What only a saved plan knows.
pub(super) fn learn(plan: &mut Plan, archive: &[u8]) {
    let refreshed = state(archive, "tfstate");
    plan.stored_providers = refreshed.as_ref().map(stored_providers).unwrap_or_default();
    plan.revision = refreshed.map(|state| Revision { lineage: state.lineage, serial: state.serial });
    plan.stored_data_modules = stored_data_modules(archive);
    plan.workspace = workspace(archive);
}

/// The two fields of the plan's own file that lead to its workspace.
#[derive(Message)]
struct PlanFile {
    #[prost(message, optional, tag = "13")]
    backend: Option<PlanBackend>,
}

#[derive(Message)]
struct PlanBackend {
    #[prost(string, tag = "3")]
    workspace: String,
}

fn workspace(archive: &[u8]) -> Option<String> {
    let mut bytes = Vec::new();
    ZipArchive::new(Cursor::new(archive))
        .ok()?
        .by_name("tfplan")
        .ok()?
        .take(MAX_INPUT_BYTES)
        .read_to_end(&mut bytes)
        .ok()?;
    Some(PlanFile::decode(&*bytes).ok()?.backend?.workspace).filter(|name| !name.is_empty())
}

#[derive(Deserialize)]
struct State {
    #[serde(default)]
    lineage: String,
    #[serde(default)]
    serial: u64,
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
fn stored_providers(state: &State) -> FxHashMap<ResourceAddress, Text> {
    let entries = state.resources.iter().filter(|resource| resource.mode == "managed").filter_map(|resource| {
        let (source, alias) = resource.provider.as_ref()?.strip_prefix("provider[\"")?.split_once("\"]")?;
        Some((resource.address()?.family(), format!("{}{alias}", source.rsplit('/').next()?).into()))
    });
    entries.collect()
}

/// The modules that held data sources before the plan read the new code's.
fn stored_data_modules(archive: &[u8]) -> Option<Vec<ModuleInstance>> {
    let state = state(archive, "tfstate-prev")?;
    let data_sources = state.resources.iter().filter(|resource| resource.mode == "data");
    data_sources.map(|resource| Some(resource.address()?.module)).collect()
}
