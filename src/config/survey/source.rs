//! Where a module call or a Terragrunt unit takes its code from, as far as the files tell.

use std::path::{Path, PathBuf};

use crate::config::expr::Expr;
use crate::config::local_folder;
use crate::config::syntax::{self, Body};
use crate::config::unit::unit_file;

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
        let own = unit_file(unit)?;
        let included = included_paths(syntax::parse_file(&own).ok()?).into_iter().filter_map(|path| {
            let file_in = |folder: &Path| match last_text(&path) {
                Some(ending) => Some(folder.join(ending.trim_start_matches('/'))),
                None => unit_file(folder),
            };
            unit.ancestors().filter_map(file_in).find(|file| file.is_file() && *file != own)
        });
        let source = [own.clone()].into_iter().chain(included).find_map(source_in)?;
        if let Some(text) = source.as_str() {
            return Self::of_text(unit, text);
        }
        let ending = matches!(source, Expr::Template(_)).then(|| last_text(&source)).flatten();
        let ending = ending.and_then(|text| text.split('?').next()).map(names_in);
        Some(ending.filter(|ending| ending.file_name().is_some()).map_or(Self::Unknown, Self::Ending))
    }
}

/// The `path` of each `include`. In the JSON syntax those are objects, with or without a label around them.
fn included_paths(mut unit: Body) -> Vec<Expr> {
    let blocks = unit.take_blocks("include").into_iter();
    let mut paths: Vec<Expr> = blocks.filter_map(|mut block| block.body.attributes.remove("path")).collect();
    if let Some(objects) = unit.attributes.get("include") {
        objects.walk(&mut |part| {
            let Expr::Object(entries) = part else { return };
            paths.extend(entries.iter().filter(|(key, _)| key.as_str() == Some("path")).map(|(_, path)| path.clone()));
        });
    }
    paths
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

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_unit_in_either_syntax_has_its_own_source_or_an_included_one() {
        for (name, text) in [
            ("terragrunt.hcl", "include {\n path = find_in_parent_folders()\n}"),
            ("terragrunt.hcl.json", r#"{"terraform": {"source": "../app"}}"#),
            ("terragrunt.hcl.json", r#"{"include": {"path": "${find_in_parent_folders()}"}}"#),
            ("terragrunt.hcl.json", r#"{"include": {"root": {"path": "../terragrunt.hcl.json"}}}"#),
        ] {
            let top = tempfile::tempdir().unwrap();
            let [unit, app] = ["dev", "app"].map(|own| top.path().canonicalize().unwrap().join(own));
            [&unit, &app].iter().for_each(|folder| fs::create_dir(folder).unwrap());
            fs::write(top.path().join("terragrunt.hcl.json"), r#"{"terraform": {"source": "../app"}}"#).unwrap();
            fs::write(unit.join(name), text).unwrap();
            assert!(Source::of_unit(&unit) == Some(Source::Folder(app)), "{text}");
        }
    }
}
