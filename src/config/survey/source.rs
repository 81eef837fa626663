//! Where a module call or a Terragrunt unit takes its code from, as far as the files tell.

use std::path::{Path, PathBuf};

use crate::config::expr::Expr;
use crate::config::local_folder;
use crate::config::syntax;

pub(super) const UNIT_FILE: &str = "terragrunt.hcl";

#[derive(PartialEq, Eq)]
pub(super) enum Source {
    Folder(PathBuf),
    /// What follows a part that only Terragrunt can work out, as in `${get_repo_root()}/modules/app`.
    Ending(PathBuf),
    /// This folder of a git repository, which may be the one at hand.
    Revision(PathBuf),
    Unknown,
}

impl Source {
    pub(super) fn of_text(caller: &Path, text: &str) -> Option<Self> {
        if let Some(folder) = local_folder(caller, text).or_else(|| Path::new(text).is_absolute().then(|| text.into()))
        {
            return folder.canonicalize().ok().map(Self::Folder);
        }
        let address = text.split('?').next().filter(|address| address.contains("git"))?;
        let (repository, folder) = address.rsplit_once("//")?;
        (!repository.ends_with(':')).then(|| Self::Revision(names_in(folder)))
    }

    /// What the unit's file gives, or else a file that it includes.
    pub(super) fn of_unit(unit: &Path) -> Option<Self> {
        let source_in = |file: PathBuf| {
            syntax::parse_file(&file).ok()?.take_blocks("terraform").pop()?.body.attributes.remove("source")
        };
        let includes = syntax::parse_file(&unit.join(UNIT_FILE)).ok()?.take_blocks("include");
        let endings = includes.iter().map(|own| own.body.attributes.get("path").and_then(last_text));
        let included = endings.filter_map(|ending| {
            let ending = ending.unwrap_or(UNIT_FILE).trim_start_matches('/');
            unit.ancestors()
                .map(|folder| folder.join(ending))
                .find(|file| file.is_file() && *file != unit.join(UNIT_FILE))
        });
        let source = [unit.join(UNIT_FILE)].into_iter().chain(included).find_map(source_in)?;
        if let Some(text) = source.as_str() {
            return Self::of_text(unit, text);
        }
        let ending = matches!(source, Expr::Template(_)).then(|| last_text(&source)).flatten();
        let ending = ending.and_then(|text| text.split('?').next()).map(names_in);
        Some(ending.filter(|ending| ending.file_name().is_some()).map_or(Self::Unknown, Self::Ending))
    }
}

/// The text with which a path ends, as in `"${dirname(…)}/app.hcl"` or `find_in_parent_folders("root.hcl")`.
fn last_text(path: &Expr) -> Option<&str> {
    match path {
        Expr::Template(parts) => parts.last()?.as_str(),
        Expr::Call { arguments, .. } => arguments.first()?.as_str(),
        path => path.as_str(),
    }
}

fn names_in(path: &str) -> PathBuf {
    path.split('/').filter(|name| !["", ".", ".."].contains(name)).collect()
}
