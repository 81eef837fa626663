//! Puts findings on files that exist, by the paths that a review tool knows them by.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use crate::config::{Disk, Files, is_code, is_unit_file};
use crate::edit::FileName;
use crate::render::review::{Finding, Fix, Insertion, Placed};
use crate::text::decode;

const USUAL_FILE: &str = "main.tf";

pub(super) fn place(findings: Vec<Finding>) -> Vec<Placed> {
    let mut checkout = Checkout { here: Disk.real(Path::new(".")).unwrap_or_default(), ..Checkout::default() };
    findings.into_iter().map(|finding| checkout.place(finding)).collect()
}

#[derive(Default)]
struct Checkout {
    here: PathBuf,
    ends: FxHashMap<PathBuf, End>,
}

/// Where a file ends.
#[derive(Clone, Copy)]
struct End {
    line: usize,
    column: usize,
    uses_crlf: bool,
}

impl Checkout {
    fn place(&mut self, finding: Finding) -> Placed {
        let (file, line) = match finding.location.as_ref().filter(|own| own.path.is_file()) {
            // The line of a declaration that is gone may lie beyond the end.
            Some(own) => (own.path.clone(), own.line.min(self.end_of(&own.path).last_line())),
            None => (first_file(&finding.source), 1),
        };
        let insertions = finding.fixes.iter().map(|fix| self.insertion(fix, &file)).collect();
        Placed { path: self.spelled(&file), line, insertions, finding }
    }

    /// A review tool can only change a file that exists, so without `moved.tf` the blocks join the code.
    fn insertion(&mut self, Fix { folder, hcl }: &Fix, declaring: &Path) -> Insertion {
        let usual = folder.join(FileName::DEFAULT);
        let takes_blocks = |file: &PathBuf| {
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            name.parse::<FileName>().is_ok()
                && Disk.real(file).is_some_and(|real| real.parent() == Disk.real(folder).as_deref())
        };
        let files = [usual.with_extension("tofu"), usual.clone(), declaring.to_owned(), first_file(folder)];
        let file = files.into_iter().find(takes_blocks).unwrap_or(usual);
        let End { line, column, uses_crlf } = self.end_of(&file);
        let text = format!("{}\n{hcl}", if column > 1 { "\n" } else { "" });
        let text = if uses_crlf { text.replace('\n', "\r\n") } else { text };
        Insertion { path: self.spelled(&file), line, column, text }
    }

    fn end_of(&mut self, file: &Path) -> End {
        *self.ends.entry(file.to_owned()).or_insert_with(|| {
            let text = decode(std::fs::read(file).unwrap_or_default());
            let last = text.rsplit('\n').next().unwrap_or_default();
            End {
                line: text.split('\n').count(),
                column: last.encode_utf16().count() + 1,
                uses_crlf: text.contains("\r\n"),
            }
        })
    }

    /// From the top of the repository, or else from the current folder.
    fn spelled(&self, file: &Path) -> String {
        let folder = file.parent().filter(|own| !own.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let real =
            Disk.real(folder).unwrap_or_else(|| self.here.join(folder)).join(file.file_name().unwrap_or_default());
        let tops = [repository_of(&self.here), repository_of(&real), Some(&self.here)];
        let path = tops.into_iter().flatten().find_map(|top| real.strip_prefix(top).ok()).unwrap_or(&real);
        path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
    }
}

impl End {
    fn last_line(self) -> usize {
        if self.column > 1 { self.line } else { (self.line - 1).max(1) }
    }
}

fn repository_of(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| folder.join(".git").exists())
}

/// The file that stands for a whole module. Without any code, the source itself.
fn first_file(source: &Path) -> PathBuf {
    let names = Disk.names_in(source).into_iter().filter(|name| is_code(name) || is_unit_file(name));
    names
        .min_by_key(|name| (name != USUAL_FILE, name.clone()))
        .map_or_else(|| source.to_owned(), |name| source.join(name))
}
