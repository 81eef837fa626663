//! Tests against the real engines, providers and an AWS emulator: `.ci/lab cargo test --test live -- --ignored`.
#![cfg(unix)]

mod catalog;
mod lab;
