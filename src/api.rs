//! The library's own entry point, for programs that want the findings without the command line.

use std::path::Path;

use crate::analysis::Analysis;
use crate::plan::{Input, Plan, PlanError};
use crate::settings::Settings;
use crate::stack::{ChangeId, Stack};

/// What [`analyse`] found in a plan.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Findings {
    /// The objects that the plan would destroy or disturb, but that only changed address.
    pub moves: Vec<Move>,
    /// The collisions that no listed move fixes.
    pub hazards: Vec<Hazard>,
}

/// One object's old and new instance address, as the plan prints them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Move {
    /// Where the object is.
    pub from: String,
    /// Where the new code wants it.
    pub to: String,
}

/// A delete that hits an object which another address creates, imports or keeps.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hazard {
    /// The address that is deleted.
    pub address: String,
    /// The address whose object the delete destroys or collides with.
    pub other: String,
}

/// Why a plan could not be analysed. Its message names the cause and the remedy, and holds no secret.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct Error(Cause);

#[derive(Debug, thiserror::Error)]
enum Cause {
    #[error("the input {0}")]
    Plan(#[from] PlanError),
    #[error("the input is a saved plan; pass the output of `terraform show -json` for it")]
    Saved,
    #[error(transparent)]
    Direction(#[from] crate::matching::DirectionError),
}

/// Finds the moves and hazards in the output of `terraform show -json PLAN`.
///
/// `configuration` is the root module's folder. More moves can be found with it. No engine is run, no
/// settings file is read and nothing is written.
///
/// ```
/// let plan = std::fs::read("testdata/cases/route53-record-renamed/plan.json")?;
/// let findings = tfmoved::analyse(&plan, None)?;
/// assert_eq!(findings.moves[0].to, "aws_route53_record.gold_endpoint_lb");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// If the bytes are not the JSON of a complete, successful plan.
pub fn analyse(plan: &[u8], configuration: Option<&Path>) -> Result<Findings, Error> {
    find(plan, configuration).map_err(Error)
}

fn find(plan: &[u8], configuration: Option<&Path>) -> Result<Findings, Cause> {
    let Input::Text(text) = Input::read(plan)? else { return Err(Cause::Saved) };
    // The empty path names no folder, so that only the plan is used.
    let folder = configuration.unwrap_or(Path::new("")).to_owned();
    let stacks =
        [Stack::new("the plan".to_owned(), Plan::from_encoded_or_printed(text)?, folder, Path::new(".terraform"))];
    let analysis = Analysis::new(&stacks, &Settings::default())?;
    let address = |id: ChangeId| id.of(&stacks).address.to_string();
    Ok(Findings {
        moves: analysis
            .moves
            .iter()
            .map(|found| Move { from: address(found.pair.from), to: address(found.pair.to) })
            .collect(),
        hazards: analysis
            .hazards
            .iter()
            .map(|hazard| Hazard { address: address(hazard.address), other: address(hazard.other) })
            .collect(),
    })
}
