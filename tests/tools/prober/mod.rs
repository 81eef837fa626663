//! Asks the pinned providers about their resource types. `docs/facts.md` describes the method.

#[path = "../../../src/catalog/facts/data.rs"]
pub mod facts;
mod grpc;
pub mod member;
mod moves;
pub mod plugin;
pub mod providers;
mod resource;
pub mod samples;
#[path = "../../../src/catalog/schema.rs"]
pub mod schema;
mod search;
mod stand_in;
pub mod table;
mod trial;
pub mod value;
mod verdict;
pub mod wire;

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::thread;

use anyhow::Result;

use facts::Facts;
use plugin::Plugin;
use providers::Provider;
use resource::Resource;

/// Their schemas unroll a recursive grammar, which makes every plan slow. They get only the schema's facts.
const TOO_SLOW: [&str; 8] = [
    "aws_lexv2models_intent",
    "aws_lexv2models_slot",
    "aws_quicksight_analysis",
    "aws_quicksight_dashboard",
    "aws_quicksight_template",
    "aws_wafv2_rule_group",
    "aws_wafv2_web_acl",
    "aws_wafv2_web_acl_rule",
];

/// The facts of the wanted types, from `jobs` processes of the provider.
pub fn probe(provider: &Provider, is_wanted: impl Fn(&str) -> bool, jobs: usize) -> Result<BTreeMap<String, Facts>> {
    let mut types = schema::facts(&provider.schema);
    types.retain(|name, _| is_wanted(name));
    if provider.program.is_some() {
        let queue = Mutex::new(types.iter_mut());
        let next = || queue.lock().ok()?.next();
        let work = || {
            let mut plugin = Plugin::new(provider)?;
            std::iter::from_fn(next).try_for_each(|(name, facts)| probe_type(&mut plugin, name, facts))
        };
        thread::scope(|scope| {
            let workers: Vec<_> = (0..jobs).map(|_| scope.spawn(work)).collect();
            workers.into_iter().try_for_each(|worker| worker.join().expect("a worker panicked"))
        })?;
    }
    Ok(types)
}

fn probe_type(plugin: &mut Plugin<'_>, name: &str, facts: &mut Facts) -> Result<()> {
    if TOO_SLOW.contains(&name) {
        return Ok(());
    }
    let members = member::of(&plugin.provider.schema.resource_schemas[name].block);
    let tallies = search::tallies(&mut Resource::new(plugin, name, &members))?;
    verdict::record(&members, &tallies, facts);
    facts.moves_from = moves::sources(plugin, name)?;
    Ok(())
}
