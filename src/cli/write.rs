//! `blocks --write`: which file gets each folder's blocks.

use super::error::CliError;
use super::output;
use crate::edit::{self, Addition, FileName};
use crate::moves::{BlockPlan, FolderBlocks};
use crate::render::blocks::files;
use crate::stack::Stack;
use crate::text::counted;

pub(super) fn write(stacks: &[Stack], plan: &BlockPlan, name: &FileName) -> Result<(), CliError> {
    if let Some(blocks) = plan.folders.iter().find(|blocks| stacks[blocks.stack].is_unread()) {
        return Err(CliError::Unread(blocks.folder.clone()));
    }
    let mut files: Vec<_> = plan.folders.iter().zip(files(plan)).collect();
    // Should a later file fail, an import without its removal loses nothing.
    files.sort_by_key(|(blocks, _)| !blocks.removed.is_empty());
    let path = |blocks: &FolderBlocks| name_for(stacks, plan, blocks, name).in_folder(&blocks.folder, blocks.dialect);
    let additions: Vec<_> =
        files.iter().map(|(blocks, file)| Addition { path: path(blocks), hcl: &file.hcl }).collect();
    additions.iter().try_for_each(|addition| check_links(stacks, addition, &additions))?;
    for (((blocks, _), Addition { path, .. }), has) in files.iter().zip(&additions).zip(append(&additions)?) {
        output::note(&format_args!("{} {has} {}", path.display(), summary(blocks)));
    }
    Ok(())
}

/// Gives the verb for each file's note. One that was there may hold more blocks than those that are counted.
pub(super) fn append(additions: &[Addition<'_>]) -> Result<Vec<&'static str>, CliError> {
    let existed: Vec<bool> = additions.iter().map(|addition| addition.path.exists()).collect();
    let verb = |(changed, existed)| match (changed, existed) {
        (false, _) => "already has",
        (true, true) => "now also has",
        (true, false) => "now has",
    };
    Ok(edit::append_all(additions)?.into_iter().zip(existed).map(verb).collect())
}

/// Terragrunt copies a unit's files over those of its source, so neither may take a name of the other's.
fn name_for(stacks: &[Stack], plan: &BlockPlan, blocks: &FolderBlocks, name: &FileName) -> FileName {
    let is_source_of = |blocks: &FolderBlocks, unit: &Stack| {
        blocks.in_module && unit.configuration.root.home.as_ref() == Some(&blocks.real_folder)
    };
    if blocks.in_module {
        let units = stacks.iter().filter(|unit| is_source_of(blocks, unit));
        return name.avoiding("module_", |name| units.clone().any(|unit| name.is_in(&unit.folder)));
    }
    let unit = &stacks[blocks.stack];
    let copy = unit.configuration.root.folder.as_ref().unwrap_or(&unit.folder);
    let source = plan.folders.iter().find(|other| is_source_of(other, unit));
    let taken = source.map(|source| name_for(stacks, plan, source, name));
    // The copy comes first: it may be the folder itself, where another run can make the file between the two looks.
    name.avoiding("unit_", |name| (name.is_in(copy) || taken.as_ref() == Some(name)) && !name.is_in(&unit.folder))
}

/// Environments may share a file through links, and then every one of them reads what is added to it.
fn check_links(stacks: &[Stack], addition: &Addition<'_>, all: &[Addition<'_>]) -> Result<(), CliError> {
    let (Ok(file), Some(name)) = (addition.path.canonicalize(), addition.path.file_name()) else { return Ok(()) };
    let real_folder = |addition: &Addition<'_>| addition.path.with_file_name(".").canonicalize().ok();
    let gets_the_same = |stack: &Stack| {
        all.iter().any(|other| other.hcl == addition.hcl && real_folder(other).as_ref() == Some(&stack.real_folder))
    };
    let mut others = stacks.iter().filter(|stack| !gets_the_same(stack)).map(|stack| stack.folder.join(name));
    match others.find(|path| path.canonicalize().is_ok_and(|own| own == file)) {
        Some(other) => Err(CliError::SharedFile(addition.path.clone(), other)),
        None if addition.path.is_symlink() => {
            let (link, file) = (addition.path.display(), file.display());
            output::note(&format_args!("{link} is a link, so whatever else reads {file} gets the blocks too"));
            Ok(())
        }
        None => Ok(()),
    }
}

pub(super) fn summary(blocks: &FolderBlocks) -> String {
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
