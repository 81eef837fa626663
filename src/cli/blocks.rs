//! `tfmoved blocks`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use clap::Args;
use rustc_hash::FxHashSet;

use super::code_session::CodeSession;
use super::common::CommonArgs;
use super::error::CliError;
use super::session::Session;
use super::status::Status;
use super::write::{summary, write};
use super::{code_blocks, listing, output, verify};
use crate::analysis::{Hazard, is_accepted};
use crate::config::declares_objects;
use crate::edit::FileName;
use crate::engine;
use crate::moves::{BlockOptions, BlockPlan, Cost, Obstacle};
use crate::render::blocks::{BlockFile, files};
use crate::render::report::Report;
use crate::stack::{Pair, Stack, StackId, by_root_module};
use crate::text::{counted, printable};
use crate::verify::Carrier;

#[derive(Args)]
pub(super) struct BlocksArgs {
    #[command(flatten)]
    common: CommonArgs,
    /// Add the blocks to the configuration instead of printing them
    #[arg(long)]
    write: bool,
    /// The file that --write adds to, in each folder
    #[arg(long, value_name = "NAME", default_value = FileName::DEFAULT, requires = "write")]
    file: FileName,
    /// One block for each instance, even where one for a whole resource or module would do
    #[arg(long, conflicts_with = "no_plan")]
    instances: bool,
    /// Put a rename inside a local module into that module, so that every caller gets it [default with
    /// --recursive and the flags that choose workspaces or environments]
    #[arg(long)]
    in_modules: bool,
}

pub(super) fn run(arguments: &BlocksArgs) -> Result<Status, CliError> {
    if let Some(base) = arguments.common.code_only() {
        let session = CodeSession::open(&arguments.common, base)?;
        return code_blocks::deliver(&arguments.common, &session, arguments.write.then_some(&arguments.file));
    }
    let mut session = arguments.common.open(arguments.in_modules)?;
    let options = BlockOptions { instances_only: arguments.instances, ..session.block_options };
    if arguments.common.verify {
        verify::verify(&mut session, &Carrier::Blocks(&options))?;
    }
    deliver(&session, &options, arguments.write.then_some(&arguments.file), arguments.in_modules)
}

/// What `blocks --write` does, for a session that is open already.
pub(super) fn write_now(session: &Session) -> Result<Status, CliError> {
    deliver(session, &session.block_options, Some(&FileName::default()), false)
}

/// Prints the blocks, unless there is a file for them. `wants_modules` says that the user asked for those.
fn deliver(
    session: &Session,
    options: &BlockOptions,
    file: Option<&FileName>,
    wants_modules: bool,
) -> Result<Status, CliError> {
    let (stacks, analysis) = (session.stacks(), &session.analysis);
    let (pairs, repairs) = (analysis.pairs(), &analysis.repairs);
    let plan = BlockPlan::new(stacks, &pairs, repairs, &analysis.catalog, &analysis.secrets, options);

    if let Some(file) = file {
        write(stacks, &plan, file)?;
    } else {
        print(stacks, &plan)?;
    }
    if plan.folders.is_empty() && plan.unexpressed.is_empty() {
        let is_empty = pairs.is_empty() && repairs.is_empty();
        output::note(&if is_empty { "nothing to move" } else { "the configuration already has blocks for every move" });
    }
    listing::warn_of_doomed(plan.displaced.iter().map(|change| change.of(stacks).stored_address().to_string()));
    advise(&plan, options);
    if wants_modules && plan.module_folders.is_empty() && !plan.folders.is_empty() {
        output::note(&"--in-modules did nothing: no move lies within one local module and holds for any caller of it");
    }
    let modules: Vec<&Path> = plan.module_folders.iter().map(|(real, _)| &**real).collect();
    let code = plan.folders.iter().flat_map(|blocks| engine::configuration_files(&blocks.folder));
    let code: Vec<PathBuf> = code.filter_map(|file| file.canonicalize().ok()).collect();
    let unchecked =
        [session.sources.unchecked_callers(&modules), session.sources.unchecked_links(&code, declares_objects)];
    unchecked.iter().flatten().for_each(|unchecked| output::warning(unchecked));
    let left_out: FxHashSet<Pair> = plan.unexpressed.iter().map(|own| own.pair).collect();
    let written: Vec<Pair> = pairs.iter().copied().filter(|pair| !left_out.contains(pair)).collect();
    listing::note_state_files(stacks, &written);
    listing::note_apply_order(stacks, &written, "so that every object is always in some state, apply");
    advise_on_speed(stacks, &plan);
    let is_repair = |pair: Pair| repairs.binary_search_by_key(&pair, |(own, _)| *own).is_ok();
    let (unrepaired, moves): (Vec<_>, Vec<_>) = plan.unexpressed.iter().copied().partition(|own| is_repair(own.pair));
    listing::warn_of_unexpressed(stacks, &moves, |obstacle, pairs| match obstacle {
        _ if obstacle.yields_to_state_moves() && stacks.iter().any(|stack| stack.plan.printed.is_some()) => {
            "`tfmoved script` can make these moves in the state, given the folder or the plan JSON".to_owned()
        }
        Obstacle::OtherEnvironment => scripts_for(session, pairs),
        _ if obstacle.yields_to_state_moves() => {
            let arguments = session.arguments_for(None);
            format!(
                "move in the state instead, with one of:\n  tfmoved migrate{arguments}\n  tfmoved script{arguments} > moves.sh"
            )
        }
        _ => listing::REFRESH.to_owned(),
    });
    // A hazard is named below, with its own remedy.
    let hazards: FxHashSet<Pair> = analysis.hazards.iter().map(Hazard::pair).collect();
    let retyped: Vec<_> = unrepaired.iter().copied().filter(|own| !hazards.contains(&own.pair)).collect();
    listing::warn_of_unexpressed(stacks, &retyped, |_, _| {
        "`import` the new address, then `state rm` the old one".to_owned()
    });
    let unrepaired: FxHashSet<Pair> = unrepaired.iter().map(|own| own.pair).collect();
    let remains = |hazard: &&Hazard| {
        (!is_repair(hazard.pair()) || unrepaired.contains(&hazard.pair()))
            && !is_accepted(hazard, stacks, &session.settings.accepted)
    };
    let remaining: Vec<&Hazard> = analysis.hazards.iter().filter(remains).collect();
    if !remaining.is_empty() {
        let report = Report::new(stacks, analysis);
        let lines = listing::folded(remaining.iter().map(|hazard| report.hazard_in_brief(hazard)));
        output::warning(&format_args!("blocks cannot remove {}:\n{lines}", counted(remaining.len(), "hazard")));
    }
    Ok(if plan.unexpressed.is_empty() && remaining.is_empty() { Status::Done } else { Status::NeedsAttention })
}

/// One command for each state, or for each set of states that objects travel between.
fn scripts_for(session: &Session, pairs: &[Pair]) -> String {
    let states: BTreeSet<_> = pairs.iter().map(|pair| pair.from.stack).collect();
    let command = |stack: Option<StackId>, name: &str| {
        let name: String = name.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '-' }).collect();
        format!("\n  tfmoved script{} > moves{}.sh", session.arguments_for(stack), name.trim_end_matches('-'))
    };
    let commands: String = match session.analysis.moves.iter().any(|found| found.pair.crosses_states()) {
        true => command(None, ""),
        false => {
            states.iter().map(|&stack| command(Some(stack), &format!("-{}", session.stacks()[stack].label))).collect()
        }
    };
    format!("make these moves in each state, by running the script that its command writes:{commands}")
}

fn print(stacks: &[Stack], plan: &BlockPlan) -> Result<(), CliError> {
    let needs_heading = |file: &BlockFile| by_root_module(stacks).len() > 1 || file.folder != stacks[file.stack].folder;
    let files = files(plan);
    let has_headings = files.iter().any(needs_heading);
    let section = |BlockFile { folder, hcl, .. }| match has_headings {
        true => format!("# In {}:\n\n{hcl}", printable(&folder.to_string_lossy())),
        false => hcl,
    };
    output::result(&files.into_iter().map(section).collect::<Vec<_>>().join("\n"))?;
    for blocks in &plan.folders {
        output::note(&format_args!("{} for {}", summary(blocks), blocks.folder.display()));
        if stacks[blocks.stack].is_unread() {
            output::warning(
                &"without the configuration, its moved blocks could not be seen, and these may clash with them; pass --dir",
            );
        }
    }
    Ok(())
}

fn advise(plan: &BlockPlan, options: &BlockOptions) {
    if !options.in_modules && !plan.module_folders.is_empty() {
        let folders = listing::folded(plan.module_folders.iter().map(|(_, folder)| folder.display().to_string()));
        output::note(&format_args!(
            "--in-modules would put blocks into these modules, for all their callers:\n{folders}"
        ));
    }
    if plan.doubted_modules > 0 {
        output::note(&format_args!(
            "{} could not move in one block: a data source already stored at the destination would stop it, and \
             plan JSON does not tell. Pass the folder or the saved plan for fewer blocks",
            counted(plan.doubted_modules, "module")
        ));
    }
}

/// A plan reads only the blocks of its own root module and of the modules that it calls.
fn advise_on_speed(stacks: &[Stack], plan: &BlockPlan) {
    let mut read = vec![0; stacks.len()];
    for blocks in &plan.folders {
        blocks.readers(stacks).into_iter().for_each(|(stack, _)| read[stack] += blocks.moved.len());
    }
    let count = read.into_iter().max().unwrap_or(0);
    let cost = Cost::of_blocks(count);
    if cost.is_noticeable() {
        output::note(&format_args!(
            "{count} moved blocks add {cost} to every plan that reads them. Prune them once every state has been applied, or use `tfmoved migrate`, which needs none"
        ));
    }
}
