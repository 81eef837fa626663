//! Tests against the real engines, providers and an AWS emulator: `.ci/lab cargo test --test live -- --ignored`.
#![cfg(unix)]

mod blocks;
#[path = "../tools/case/mod.rs"]
mod case;
mod catalog;
mod dns;
mod engines;
mod generated;
#[path = "../tools/generator/mod.rs"]
mod generator;
mod hazards;
mod imports;
mod interrupt;
mod lab;
mod moving;
mod recorder;
mod script;
mod split;
mod trials;
mod verify;
