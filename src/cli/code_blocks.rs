//! `tfmoved blocks --no-plan`.

use std::path::Path;

use super::code_session::CodeSession;
use super::common::CommonArgs;
use super::error::CliError;
use super::status::Status;
use super::{listing, output, write};
use crate::diff::Doubt;
use crate::edit::{Addition, FileName};
use crate::plan::Dialect;
use crate::text::counted;

/// Prints the blocks, unless there is a file for them.
pub(super) fn deliver(common: &CommonArgs, session: &CodeSession, file: Option<&FileName>) -> Result<Status, CliError> {
    let report = session.report(common);
    report.notices().iter().for_each(|notice| output::warning(notice));
    let files = report.block_files();
    let moves = session.diff.moves();
    let count = |folder: &Path| {
        let own = moves.iter().filter(|own| own.folder == folder);
        counted(own.map(|own| own.found.blocks().len()).sum(), "moved block")
    };
    if let Some(name) = file {
        // Where a `.tofu` file hides its `.tf` twin, the blocks must be in the one that is read.
        let dialect = common.sources.dialect().unwrap_or(Dialect::OpenTofu);
        let additions: Vec<_> =
            files.iter().map(|(folder, hcl)| Addition { path: name.in_folder(folder, dialect), hcl }).collect();
        for (((folder, _), Addition { path, .. }), has) in files.iter().zip(&additions).zip(write::append(&additions)?)
        {
            output::note(&format_args!("{} {has} {}", report.path(path), count(folder)));
        }
    } else {
        let is_plain = matches!((&*files, &*session.diff.modules), ([(folder, _)], [only]) if *folder == only.folder);
        let section = |(folder, hcl): &(&Path, String)| {
            if is_plain { hcl.clone() } else { format!("# In {}:\n\n{hcl}", report.path(folder)) }
        };
        output::result(&files.iter().map(section).collect::<Vec<String>>().join("\n"))?;
        files
            .iter()
            .for_each(|(folder, _)| output::note(&format_args!("{} for {}", count(folder), report.path(folder))));
    }
    if files.is_empty() {
        output::note(&"no block is needed, or none can be derived");
    }
    let (blocked, open): (Vec<_>, Vec<_>) =
        report.questions().partition(|(_, own)| matches!(own.doubt, Doubt::Blocked(_)));
    for (source, question) in &blocked {
        if let Doubt::Blocked(obstacle) = question.doubt {
            output::warning(&format_args!("{}, but {obstacle}", report.question_headline(*source, question)));
        }
    }
    if !open.is_empty() {
        let lines = listing::folded(open.iter().map(|(source, own)| report.question_headline(*source, own)));
        output::warning(&format_args!(
            "{}:\n{lines}\nThe report says why:\n  tfmoved report{}",
            counted(open.len(), "undecided object"),
            report.arguments
        ));
    }
    let removed: Vec<String> = report.removals().map(|(source, own)| report.name(source, &own.address)).collect();
    if !removed.is_empty() {
        let count = counted(removed.len(), "removed resource");
        output::warning(&format_args!(
            "{count} with no block, destroyed wherever the change is applied:\n{}",
            listing::folded(removed.into_iter())
        ));
    }
    Ok(if blocked.is_empty() { Status::Done } else { Status::NeedsAttention })
}
