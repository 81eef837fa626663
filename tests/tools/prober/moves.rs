//! The types from which a provider moves objects to another.

use anyhow::Result;

use super::plugin::{Method, Plugin};
use super::wire::{MoveReply, MoveRequest, Packed, first_error};

/// How the plugin framework answers for a type that takes moves, but not from this source.
const OTHER_SOURCE: &str = "does not include support for the given source resource";

pub fn sources(plugin: &mut Plugin<'_>, to: &str) -> Result<Vec<String>> {
    let provider = plugin.provider;
    let mut is_other_source = |from: &str, schema_version: i64| {
        let request = MoveRequest {
            provider: provider.source.to_owned(),
            from: from.to_owned(),
            schema_version,
            state: Some(Packed { bytes: br#"{"id":"alpha"}"#.to_vec() }),
            to: to.to_owned(),
        };
        let reply: Option<MoveReply> = plugin.call(Method::MOVE, &request)?;
        anyhow::Ok(
            reply.and_then(|reply| first_error(&reply.diagnostics)).is_some_and(|text| text.contains(OTHER_SOURCE)),
        )
    };
    let mut sources = Vec::new();
    if is_other_source("no_such_type", 0)? {
        // Any other answer, even a complaint about the made-up state, shows that the provider took up the move.
        for (from, schema) in provider.schema.resource_schemas.iter().filter(|(from, _)| *from != to) {
            if !is_other_source(from, schema.version)? {
                sources.push(from.clone());
            }
        }
    }
    Ok(sources)
}
