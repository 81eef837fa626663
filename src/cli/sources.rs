//! From the command line's sources to stacks.

use std::path::{Path, PathBuf};

use clap::Args;

use crate::plan::{Input, Plan, PlanError};
use crate::stack::Stack;

#[derive(Args)]
pub(super) struct SourceArgs {
    #[arg(value_name = "SOURCE")]
    sources: Vec<PathBuf>,
    #[arg(long)]
    dir: Option<PathBuf>,
    #[arg(long)]
    engine: Option<String>,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum SourceError {
    #[error("{label} {cause}")]
    Plan { label: String, cause: PlanError },
}

pub(super) struct Sources {
    pub(super) stacks: Vec<Stack>,
    engine: Option<String>,
}

impl Sources {
    /// The words that start a stack's engine in a shell, as in `terraform` or `terragrunt run --`.
    pub(super) fn engine_command(&self, stack: usize) -> Vec<String> {
        vec![self.engine.clone().unwrap_or_else(|| self.stacks[stack].plan.dialect.command().to_owned())]
    }

    /// The workspace that was planned, where tfmoved made the plan itself.
    pub(super) fn workspace(&self, _stack: usize) -> Option<&str> {
        None
    }
}

pub(super) fn load(arguments: &SourceArgs) -> Result<Sources, SourceError> {
    let read = |path: &PathBuf| {
        let label = path.display().to_string();
        let plan = Input::open(path).and_then(|input| match input {
            Input::Text(text) => Plan::from_json(&text),
            Input::Saved(_) => Err(PlanError::NotAPlan),
        });
        let folder = arguments.dir.clone().unwrap_or_else(|| path.with_file_name("."));
        plan.map(|plan| Stack::new(label.clone(), plan, folder, Path::new(".terraform")))
            .map_err(|cause| SourceError::Plan { label, cause })
    };
    Ok(Sources {
        stacks: arguments.sources.iter().map(read).collect::<Result<_, _>>()?,
        engine: arguments.engine.clone(),
    })
}
