//! Tests against the real engines, providers and an AWS emulator: `.ci/lab cargo test --test live -- --ignored`.
#![cfg(unix)]

mod catalog;
mod engines;
mod interrupt;
mod lab;
mod trials;
mod verify;
