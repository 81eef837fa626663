//! The committed table against the providers that it came from.

use std::collections::BTreeSet;

use crate::prober::providers::{Provider, SOURCES};
use crate::prober::{probe, table};

/// So many types of each provider, evenly spread over its names.
const SAMPLE: usize = 12;
/// A nested block, a change that replaces in one direction, and a move between types.
const ALWAYS: [&str; 3] =
    ["azurerm_linux_virtual_machine", "google_compute_disk", "aws_vpc_security_group_ingress_rule"];

#[test]
#[ignore = "needs terraform and the providers: run .ci/lab cargo test --test live -- --ignored"]
fn a_sample_of_every_provider_regenerates_as_committed() {
    let advice = "run .ci/lab --no-servers cargo run --example facts";
    for source in SOURCES {
        let provider = Provider::load(source).unwrap();
        let names = provider.schema.resource_schemas.keys().map(String::as_str);
        let committed = std::fs::read_to_string(table::path(&provider)).unwrap();
        let listed = committed.lines().skip(1).map(|line| line.split('"').nth(1).unwrap());
        assert!(listed.eq(names.clone()), "{source} has other types than the table: {advice}");

        let sample: BTreeSet<&str> = names.clone().step_by(names.len().div_ceil(SAMPLE)).chain(ALWAYS).collect();
        let facts = probe(&provider, |name| sample.contains(name), 1).unwrap();
        assert!(!facts.is_empty());
        for line in table::text(&provider, &facts).unwrap().lines() {
            assert!(committed.lines().any(|own| own == line), "the table lacks this line: {advice}\n{line}");
        }
    }
}
