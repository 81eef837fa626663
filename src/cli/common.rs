//! The arguments that the commands share.

use std::path::{Path, PathBuf};

use clap::{ArgAction, Args};

use super::invocation::Invocation;
use super::sources::SourceArgs;
use crate::config::MovedBlock;
use crate::render::report::Detail;
use crate::settings::{IgnoreRule, Qualified};

#[derive(Args)]
pub(super) struct CommonArgs {
    #[command(flatten)]
    pub(super) sources: SourceArgs,
    /// The old code: a git revision (for a branch, the merge base), or a folder with the old copy of SOURCE
    #[arg(long, value_name = "REV|DIR")]
    pub(super) base: Option<PathBuf>,
    /// With --base: run no engine, and judge by the code alone. With --recursive, every changed module
    #[arg(long, requires = "base", conflicts_with_all = ["dir", "states", "plan_arguments", "interactive", "verify"])]
    no_plan: bool,
    /// Take FROM and TO to be one object. For two resources or two modules, their instances are paired by key or by evidence. Write
    /// STATE:FROM to mean one workspace, environment or source
    #[arg(long, num_args = 2, value_names = ["FROM", "TO"])]
    pub(super) pair: Vec<Qualified>,
    /// Pair nothing at or under this address
    #[arg(long, value_name = "ADDRESS")]
    pub(super) keep_apart: Vec<Qualified>,
    /// Overlook a difference: everything:TYPE:ATTRIBUTE, whitespace:TYPE:ATTRIBUTE or prefix:TYPE:ATTRIBUTE:PREFIX
    #[arg(long, value_name = "RULE")]
    pub(super) ignore: Vec<IgnoreRule>,
    /// The settings file [default: .tfmoved.toml in each root module's folder and in the current one]
    #[arg(long, value_name = "FILE", value_hint = clap::ValueHint::FilePath)]
    config: Option<PathBuf>,
    /// Ask about each undecided object
    #[arg(long)]
    pub(super) interactive: bool,
    /// Prove the moves with a real plan, without touching the folder or the state
    #[arg(long)]
    pub(super) verify: bool,
    /// More evidence: -v lists every object, -vv every difference, -vvv also the values that agree
    #[arg(short, long, action = ArgAction::Count)]
    verbose: u8,
}

impl CommonArgs {
    /// The base, under `--no-plan`.
    pub(super) fn code_only(&self) -> Option<&Path> {
        self.base.as_deref().filter(|_| self.no_plan)
    }

    pub(super) fn given_blocks(&self) -> Vec<MovedBlock> {
        let block = |ends: &[Qualified]| MovedBlock { from: ends[0].endpoint.clone(), to: ends[1].endpoint.clone() };
        self.pair.chunks_exact(2).map(block).collect()
    }

    pub(super) fn invocation(&self) -> Invocation {
        let mut invocation = self.sources.invocation();
        let flags = &mut invocation.flags;
        flags.extend(self.ignore.iter().flat_map(|rule| ["--ignore".to_owned(), rule.to_string()]));
        for (flag, path) in [("--config", &self.config), ("--base", &self.base)] {
            flags.extend(path.iter().flat_map(|path| [flag.to_owned(), path.display().to_string()]));
        }
        flags.extend(self.no_plan.then(|| "--no-plan".to_owned()));
        flags.extend(self.verify.then(|| "--verify".to_owned()));
        if self.no_plan {
            invocation.workspace.clear();
        }
        invocation
    }

    /// For a follow-up command where no plan says which of them are still needed. Each follows a space.
    pub(super) fn arguments_as_given(&self) -> String {
        let invocation = self.invocation();
        let mut words = [&invocation.sources[..], &invocation.workspace].concat();
        for ends in self.pair.chunks_exact(2) {
            words.extend(["--pair".to_owned(), ends[0].to_string(), ends[1].to_string()]);
        }
        words.extend(self.keep_apart.iter().flat_map(|address| ["--keep-apart".to_owned(), address.to_string()]));
        invocation.line(words)
    }

    pub(super) fn settings_file(&self) -> Option<&Path> {
        self.config.as_deref()
    }

    pub(super) fn detail(&self) -> Detail {
        match self.verbose {
            0 => Detail::Folded,
            1 => Detail::EveryObject,
            2 => Detail::EveryDifference,
            _ => Detail::AgreeingValues,
        }
    }
}
