//! `tfmoved blocks`.

use clap::Args;
use rustc_hash::FxHashSet;

use super::append::{self, Addition, FileName};
use super::common::CommonArgs;
use super::error::CliError;
use super::session::Session;
use super::status::Status;
use super::{listing, output, verify};
use crate::analysis::{Hazard, is_accepted};
use crate::moves::{BlockOptions, BlockPlan, Cost, FolderBlocks, StatePlan};
use crate::render::blocks::{BlockFile, files};
use crate::render::report::Report;
use crate::stack::{Pair, Stack};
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
    #[arg(long, value_name = "NAME", default_value = "moved.tf", requires = "write")]
    file: FileName,
    /// One block for each instance, even where one for a whole resource or module would do
    #[arg(long)]
    instances: bool,
    /// Put a rename inside a local module into that module, so that every caller gets it
    #[arg(long)]
    in_modules: bool,
}

pub(super) fn run(arguments: &BlocksArgs) -> Result<Status, CliError> {
    let options = BlockOptions { instances_only: arguments.instances, in_modules: arguments.in_modules };
    let mut session = arguments.common.open()?;
    if arguments.common.verify {
        verify::verify(&mut session, &Carrier::Blocks(&options))?;
    }
    let (stacks, analysis) = (session.stacks(), &session.analysis);
    let (pairs, repairs) = (analysis.pairs(), &analysis.repairs);
    let plan = BlockPlan::new(stacks, &pairs, repairs, &analysis.catalog, &analysis.secrets, &options);

    if arguments.write {
        write(stacks, &plan, &arguments.file)?;
    } else {
        print(stacks, &plan)?;
    }
    if plan.folders.is_empty() && plan.unexpressed.is_empty() {
        let is_empty = pairs.is_empty() && repairs.is_empty();
        output::note(&if is_empty { "nothing to move" } else { "the configuration already has blocks for every move" });
    }
    listing::warn_of_doomed(plan.displaced.iter().map(|change| change.of(stacks).stored_address().to_string()));
    advise(&plan, &options);
    advise_on_speed(&session, &plan);
    let is_repair = |pair: Pair| repairs.binary_search_by_key(&pair, |(own, _)| *own).is_ok();
    let (unrepaired, moves): (Vec<_>, Vec<_>) = plan.unexpressed.iter().copied().partition(|own| is_repair(own.pair));
    listing::warn_of_unexpressed(stacks, &moves, |obstacle| match obstacle.yields_to_state_moves() {
        true => "`tfmoved script` can make these moves in the state",
        false => listing::REFRESH,
    });
    // A hazard is named below, with its own remedy.
    let hazards: FxHashSet<Pair> = analysis.hazards.iter().map(Hazard::pair).collect();
    let retyped: Vec<_> = unrepaired.iter().copied().filter(|own| !hazards.contains(&own.pair)).collect();
    listing::warn_of_unexpressed(stacks, &retyped, |_| "`import` the new address, then `state rm` the old one");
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

fn is_unread(stack: &Stack) -> bool {
    stack.configuration.root.folder.is_none()
}

fn print(stacks: &[Stack], plan: &BlockPlan) -> Result<(), CliError> {
    let needs_heading = |file: &BlockFile| stacks.len() > 1 || file.folder != stacks[file.stack].folder;
    let files = files(plan);
    let has_headings = files.iter().any(needs_heading);
    let section = |BlockFile { folder, hcl, .. }| match has_headings {
        true => format!("# In {}:\n\n{hcl}", printable(&folder.to_string_lossy())),
        false => hcl,
    };
    output::result(&files.into_iter().map(section).collect::<Vec<_>>().join("\n"))?;
    for blocks in &plan.folders {
        output::note(&format_args!("{} for {}", summary(blocks), blocks.folder.display()));
        if is_unread(&stacks[blocks.stack]) {
            output::warning(
                &"without the configuration, its moved blocks could not be seen, and these may clash with them; pass --dir",
            );
        }
    }
    Ok(())
}

fn write(stacks: &[Stack], plan: &BlockPlan, name: &FileName) -> Result<(), CliError> {
    if let Some(blocks) = plan.folders.iter().find(|blocks| is_unread(&stacks[blocks.stack])) {
        return Err(CliError::Unread(blocks.folder.clone()));
    }
    let mut files: Vec<_> = plan.folders.iter().zip(files(plan)).collect();
    // Should a later file fail, an import without its removal loses nothing.
    files.sort_by_key(|(blocks, _)| !blocks.removed.is_empty());
    let path = |blocks: &FolderBlocks| {
        let stack = &stacks[blocks.stack];
        let copy = stack.configuration.root.folder.as_ref().unwrap_or(&stack.folder);
        name.apart_from_source(&stack.folder, copy).in_folder(&blocks.folder, blocks.dialect)
    };
    let additions: Vec<_> =
        files.iter().map(|(blocks, file)| Addition { path: path(blocks), hcl: &file.hcl }).collect();
    let changed = append::append_all(&additions)?;
    for (((blocks, _), Addition { path, .. }), changed) in files.iter().zip(&additions).zip(changed) {
        let verb = if changed { "now has" } else { "already has" };
        output::note(&format_args!("{} {verb} {}", path.display(), summary(blocks)));
    }
    Ok(())
}

fn summary(blocks: &FolderBlocks) -> String {
    let kinds = [
        (blocks.moved.len(), "moved block"),
        (blocks.removed.len(), "removed block"),
        (blocks.imports.len(), "import block"),
    ];
    kinds
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, kind)| counted(*count, kind))
        .collect::<Vec<_>>()
        .join(", ")
}

fn advise(plan: &BlockPlan, options: &BlockOptions) {
    if plan.folders.iter().any(|blocks| blocks.imports.is_empty() != blocks.removed.is_empty())
        && plan.folders.len() > 1
    {
        output::note(&"apply the imports before the removals, so that every object is always in some state");
    }
    if !options.in_modules && !plan.module_folders.is_empty() {
        let folders = listing::folded(plan.module_folders.iter().map(|folder| folder.display().to_string()));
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

fn advise_on_speed(session: &Session, plan: &BlockPlan) {
    let (stacks, count) = (session.stacks(), plan.moved_blocks());
    let cost = Cost::of_blocks(count);
    if !cost.is_noticeable() {
        return;
    }
    let calls = StatePlan::new(stacks, &session.analysis.pairs()).commands(stacks).len();
    let remedy = match Cost::of_state_moves(calls, stacks).is_far_below(cost) {
        true => format!("`tfmoved script` is much faster here, with {}", counted(calls, "step")),
        false => "Delete them once every state has been applied".to_owned(),
    };
    output::note(&format_args!("{count} moved blocks add {cost} to every plan. {remedy}"));
}
