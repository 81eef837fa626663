//! Judges tfmoved on random changes: `.ci/lab cargo run --example generate -- --seeds 0..500`.

#[expect(dead_code, reason = "only the recorder starts from an answer on disk")]
mod case;
mod generator;

use std::ops::Range;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, ensure};
use clap::Parser;

use generator::Seed;
use generator::run::Run;

/// Makes changes whose true moves are known, plans them with the real engine, and fails on a wrong move.
#[derive(Parser)]
struct Arguments {
    /// One seed, or a range without its end, such as 0..500
    #[arg(long, value_parser = seeds)]
    seeds: Range<u64>,
    /// Keep each change as a case in this folder, and reuse the cases that are there
    #[arg(long, value_name = "DIR")]
    keep: Option<PathBuf>,
    /// How many seeds to work on at once [default: one for each core]
    #[arg(long, value_name = "N")]
    jobs: Option<usize>,
    /// Also carry out the true moves, and fail if the engine's next plan contradicts them
    #[arg(long)]
    prove: bool,
}

fn seeds(text: &str) -> anyhow::Result<Range<u64>> {
    let number = |digits: &str| digits.parse::<u64>().context("expected a seed, or a range such as 0..500");
    let range = match text.split_once("..") {
        Some((start, end)) => number(start)?..number(end)?,
        None => number(text)?..number(text)?.saturating_add(1),
    };
    ensure!(!range.is_empty(), "the range holds no seed");
    Ok(range)
}

fn main() -> anyhow::Result<ExitCode> {
    let Arguments { seeds, keep, jobs, prove } = Arguments::parse();
    let score = Run { keep, jobs, prove }.judge(&seeds.map(Seed).collect::<Vec<_>>())?;
    print!("{score}");
    Ok(if score.passes() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
