//! Saved plans. Their layout is internal to the engines, so whatever is read here is optional.

use std::io::{BufReader, Cursor, Read};

use rustc_hash::FxHashMap;
use serde::Deserialize;
use zip::ZipArchive;

use super::{MAX_INPUT_BYTES, PlanError};
use crate::address::{InstanceAddress, ResourceAddress};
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

/// The provider configuration of each stored resource, where that configuration is in the root module.
pub(super) fn stored_providers(archive: &[u8]) -> Option<FxHashMap<ResourceAddress, Text>> {
    let mut archive = ZipArchive::new(Cursor::new(archive)).ok()?;
    let member = archive.by_name("tfstate").ok()?.take(MAX_INPUT_BYTES);
    let state: State = serde_json::from_reader(BufReader::new(member)).ok()?;
    let entries = state.resources.iter().filter(|resource| resource.mode == "managed").filter_map(|resource| {
        let module = resource.module.as_ref().map_or_else(String::new, |module| format!("{module}."));
        let address: InstanceAddress = format!("{module}{}.{}", resource.resource_type, resource.name).parse().ok()?;
        let (source, alias) = resource.provider.as_ref()?.strip_prefix("provider[\"")?.split_once("\"]")?;
        Some((address.family(), format!("{}{alias}", source.rsplit('/').next()?).into()))
    });
    Some(entries.collect())
}
