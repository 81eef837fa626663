//! `tfmoved prune`.

use std::path::{Path, PathBuf};

use clap::Args;

use super::error::CliError;
use super::format::Format;
use super::output::{self, OutputError};
use super::sources::{Shown, SourceArgs, Sources};
use super::status::Status;
use crate::edit::{self, Removal};
use crate::moves::{BlockStanding, Judged, judge_blocks};
use crate::render::blocks::OPENTOFU_ONLY;
use crate::render::prune::Listing;
use crate::settings;
use crate::text::counted;

#[derive(Args)]
pub(super) struct PruneArgs {
    #[command(flatten)]
    sources: SourceArgs,
    /// Delete the blocks that are spent in every state
    #[arg(long)]
    write: bool,
    /// Delete them from local modules too. Callers that are not among the sources lose them as well
    #[arg(long)]
    in_modules: bool,
    /// The settings file [default: .tfmoved.toml in each root module's folder and in the current one]
    #[arg(long, value_name = "FILE", value_hint = clap::ValueHint::FilePath)]
    config: Option<PathBuf>,
    /// The list's format
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

impl PruneArgs {
    /// Those that `blocks` takes too.
    fn as_given(&self) -> String {
        let invocation = self.sources.invocation();
        let config = self.config.iter().flat_map(|path| ["--config".to_owned(), path.display().to_string()]);
        invocation.line(invocation.sources.iter().chain(&invocation.workspace).cloned().chain(config).collect())
    }
}

pub(super) fn run(arguments: &PruneArgs) -> Result<Status, CliError> {
    let mut sources = Sources::load(&arguments.sources, arguments.config.as_deref(), &[], Shown::Other)
        .map_err(|error| error.with_remedy(&arguments.as_given()))?;
    sources.refuse_printed("`prune`")?;
    sources.find_unit_sources();
    let stacks = &sources.stacks;
    // They list the other environments, which may still need the blocks.
    settings::read_all(arguments.config.as_deref(), stacks)?;
    if let Some(stack) = stacks.iter().find(|stack| stack.is_unread()) {
        return Err(CliError::NothingToPrune(stack.folder.clone()));
    }
    stacks.iter().flat_map(|stack| &stack.configuration.warnings).for_each(|warning| output::warning(warning));
    let blocks = judge_blocks(stacks);
    let spent = blocks.iter().filter(|block| block.standing == BlockStanding::Spent);
    let (doomed, shared): (Vec<&Judged<'_>>, Vec<_>) =
        spent.partition(|block| arguments.in_modules || !block.is_shared);

    let mut modules: Vec<&Path> = doomed.iter().map(|block| block.real_folder()).collect();
    modules.sort();
    modules.dedup();
    let mut unchecked = sources.unchecked_states(|_| !doomed.is_empty());
    unchecked.extend(sources.unchecked_callers(&modules));
    unchecked.extend(
        sources.unchecked_links(&doomed.iter().map(|block| block.real_path.clone()).collect::<Vec<_>>(), |_| true),
    );
    let unchecked: Vec<String> = unchecked.iter().map(ToString::to_string).collect();

    let is_writing = arguments.write && unchecked.is_empty();
    if is_writing {
        delete(&doomed)?;
    }
    let listing =
        Listing { stacks, blocks: &blocks, deleted: if is_writing { &doomed } else { &[] }, unchecked: &unchecked };
    output::result(&match arguments.format {
        Format::Text => listing.text(),
        Format::Json => listing.json().map_err(|error| OutputError(error.into()))?,
    })?;
    unchecked.iter().for_each(|warning| output::warning(warning));
    if !shared.is_empty() {
        let count = counted(shared.len(), "spent block");
        output::note(&format_args!(
            "--write leaves {count} in modules, whose callers may be elsewhere; add --in-modules"
        ));
    } else if arguments.in_modules && !doomed.iter().any(|block| block.is_shared) {
        output::note(&"--in-modules does nothing, since no local module has a spent block");
    }
    if arguments.write && !is_writing {
        output::warning(&"nothing was deleted, since those states may still need the blocks");
        return Ok(Status::NeedsAttention);
    }
    if arguments.write && doomed.is_empty() {
        output::note(&"nothing was deleted");
    }
    Ok(Status::Done)
}

fn delete(blocks: &[&Judged<'_>]) -> Result<(), CliError> {
    let files: Vec<&[&Judged<'_>]> = blocks.chunk_by(|a, b| a.real_path == b.real_path).collect();
    let removals = files.iter().map(|blocks| Removal {
        path: &blocks[0].real_path,
        records: blocks.iter().map(|block| block.record).collect(),
        may_delete_file: !blocks[0].is_linked,
    });
    for (blocks, is_gone) in files.iter().zip(edit::cut_all(&removals.collect::<Vec<_>>(), OPENTOFU_ONLY)?) {
        let rest = if is_gone { ", and the file, which held nothing else" } else { "" };
        output::note(&format_args!(
            "deleted {} from {}{rest}",
            counted(blocks.len(), "block"),
            blocks[0].path.display()
        ));
    }
    Ok(())
}
