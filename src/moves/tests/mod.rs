//! Tests on made-up states. `tests/live` puts the same traps to the real engines.

mod blocks;
mod properties;
mod scene;
mod transfers;
mod workspaces;
