//! Records a case with the real engine: `.ci/lab cargo run --example record -- testdata/cases/NAME`.

mod case;

use std::path::PathBuf;

use clap::Parser;

/// Applies before/, plans after/, and tries the answer in expected.json.
#[derive(Parser)]
struct Arguments {
    /// The folder that holds before/, after/ and expected.json
    case: PathBuf,
}

fn main() -> anyhow::Result<()> {
    let folder = Arguments::parse().case;
    let replan = case::Case::at(&folder)?.record()?;
    println!("{}: left after the moves: {}", folder.display(), serde_json::to_string(&replan)?);
    Ok(())
}
