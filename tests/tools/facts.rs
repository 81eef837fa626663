//! Writes the table of facts: `.ci/lab --no-servers cargo run --example facts`.

#[expect(dead_code, reason = "only a live test imports")]
mod prober;

use std::time::Instant;

use anyhow::ensure;
use clap::Parser;

use prober::facts::Coverage;
use prober::providers::{Provider, SOURCES, name_of};
use prober::table;

/// Asks the pinned providers about their resource types, and writes src/catalog/facts/.
#[derive(Parser)]
struct Arguments {
    /// The providers to ask [default: all]
    #[arg(value_parser = SOURCES.map(name_of))]
    providers: Vec<String>,
    /// Print the facts of this type, and write nothing
    #[arg(long = "type", value_name = "TYPE")]
    types: Vec<String>,
    /// How many processes of a provider to run at once
    #[arg(long, value_name = "N", default_value_t = 2)]
    jobs: usize,
}

fn main() -> anyhow::Result<()> {
    let Arguments { providers, types, jobs } = Arguments::parse();
    ensure!(jobs > 0, "--jobs must be at least 1");
    for source in
        SOURCES.into_iter().filter(|source| providers.is_empty() || providers.iter().any(|own| own == name_of(source)))
    {
        let start = Instant::now();
        let provider = Provider::load(source)?;
        let facts = prober::probe(&provider, |name| types.is_empty() || types.iter().any(|own| own == name), jobs)?;
        let text = table::text(&provider, &facts)?;
        if types.is_empty() {
            std::fs::write(table::path(&provider), text)?;
        } else {
            print!("{text}");
        }
        let [complete, partial, absent] = [Coverage::Complete, Coverage::Partial, Coverage::Absent]
            .map(|coverage| facts.values().filter(|facts| facts.coverage() == coverage).count());
        let seconds = start.elapsed().as_secs();
        eprintln!("{}: {complete} complete, {partial} partial, {absent} absent, in {seconds} s", provider.name());
    }
    Ok(())
}
