//! Helpers for the unit tests.

use proptest::test_runner::{Config, RngSeed};

/// Runs the same `cases` inputs every time. `PROPTEST_CASES` raises the number, for fuzzing.
pub(crate) fn seeded(cases: u32) -> Config {
    let cases = std::env::var("PROPTEST_CASES").ok().and_then(|cases| cases.parse().ok()).unwrap_or(cases);
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
