//! Tests against the real engines, providers and an AWS emulator: `.ci/lab cargo test --test live -- --ignored`.
#![cfg(unix)]

mod blocks;
#[path = "../tools/case/mod.rs"]
mod case;
mod catalog;
mod differential;
mod dns;
mod engines;
mod environments;
mod facts;
mod generated;
#[path = "../tools/generator/mod.rs"]
mod generator;
mod hazards;
mod import_ids;
mod imports;
mod interrupt;
mod lab;
mod migrate;
mod moving;
mod no_plan;
mod pinning;
mod printed;
#[expect(dead_code, reason = "only the generator counts how many types it could answer")]
#[path = "../tools/prober/mod.rs"]
mod prober;
mod prune;
mod recorder;
mod renamed_folder;
#[cfg(unix)]
mod schemas;
mod script;
mod split;
mod state_server;
mod surroundings;
mod trials;
mod verify;
mod versions;
mod written_blocks;
