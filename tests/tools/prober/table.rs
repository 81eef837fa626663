//! The files of the table: a line for the provider and its version, then one for each type.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::json;

use super::facts::Facts;
use super::providers::Provider;

pub fn path(provider: &Provider) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("src/catalog/facts/{}.jsonl", provider.name()))
}

pub fn text(provider: &Provider, types: &BTreeMap<String, Facts>) -> Result<String> {
    let mut text = format!("{}\n", json!({"provider": provider.source, "version": provider.version}));
    for entry in types {
        text += &serde_json::to_string(&entry)?;
        text.push('\n');
    }
    Ok(text)
}
