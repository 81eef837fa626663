//! Takes blocks out of configuration files.

use std::io;
use std::ops::Range;
use std::path::Path;

use super::files::{BYTE_ORDER_MARK, EditError, lock, read, replacement};
use crate::config::Record;

pub(crate) struct Removal<'a> {
    /// Without links.
    pub(crate) path: &'a Path,
    /// As they were read, in the file's order.
    pub(crate) records: Vec<&'a Record>,
    pub(crate) may_delete_file: bool,
}

/// Prepares every file before it changes any. Says for each whether it was deleted, as nothing was left.
pub(crate) fn cut_all(removals: &[Removal<'_>], own_comment: &str) -> Result<Vec<bool>, EditError> {
    let _locks = lock(removals.iter().map(|removal| removal.path));
    let mut staged = Vec::new();
    for Removal { path, records, may_delete_file } in removals {
        let unwritable =
            |cause: io::Error| EditError::Unwritable { path: path.into(), cause, remedy: "Mend that, or drop --write" };
        let old = read(path).map_err(unwritable)?;
        let (mark, text) = old.split_at(old.len() - old.trim_start_matches(BYTE_ORDER_MARK).len());
        let present = Record::all_in(path, text).unwrap_or_default();
        let mut rest = present.iter();
        if !records.iter().all(|record| rest.any(|own| own.subject == record.subject && own.span == record.span)) {
            return Err(EditError::Changed(path.into()));
        }
        let new = without(text, records.iter().filter_map(|record| record.span.clone()), own_comment);
        // It is prepared even for a file that goes, as that shows whether the file may be changed.
        let file = replacement(path, &[mark, &new].concat()).map_err(unwritable)?;
        staged.push((path, Some(file).filter(|_| !(*may_delete_file && new.trim().is_empty()))));
    }
    let commit = |(path, file): (&&Path, Option<tempfile::NamedTempFile>)| {
        let outcome = match file {
            Some(file) => file.persist(path).map(|_| false).map_err(|failure| failure.error),
            None => std::fs::remove_file(path).map(|()| true),
        };
        outcome.map_err(|cause| EditError::Interrupted { path: path.into(), cause })
    };
    staged.into_iter().map(commit).collect()
}

/// A block goes with its line end, and with the one empty line that set it off. Comments stay, but for `own_comment`.
fn without(text: &str, blocks: impl Iterator<Item = Range<usize>>, own_comment: &str) -> String {
    let (mut kept, mut position) = (String::new(), 0);
    for block in blocks {
        kept.push_str(&text[position.min(block.start)..block.start]);
        position = block.end;
        let line_start = kept.trim_end_matches([' ', '\t']).len();
        let Some(after) = after_blank(&text[position..]).filter(|_| is_at_line_start(&kept[..line_start])) else {
            continue;
        };
        kept.truncate(line_start);
        if let Some(before) = without_line_end(&kept).and_then(|own| own.strip_suffix(own_comment)) {
            kept.truncate(before.len());
        }
        let empty_line = without_line_end(&kept).filter(|own| is_at_line_start(own)).map(str::len);
        position = text.len() - after.len();
        match (empty_line, after_blank(after)) {
            (Some(start), Some(_)) => kept.truncate(start),
            (None, Some(rest)) if kept.is_empty() => position = text.len() - rest.len(),
            _ => {}
        }
    }
    kept + &text[position..]
}

fn is_at_line_start(before: &str) -> bool {
    before.is_empty() || before.ends_with('\n')
}

fn without_line_end(text: &str) -> Option<&str> {
    text.strip_suffix("\r\n").or(text.strip_suffix('\n'))
}

/// What follows the first line, if that holds nothing.
fn after_blank(text: &str) -> Option<&str> {
    let (line, rest) = text.split_once('\n').unwrap_or((text, ""));
    line.trim().is_empty().then_some(rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_block_and_its_empty_line_go() {
        for (text, left) in [
            ("a {}\n\nM\n", "a {}\n"),
            ("a {}\n\nM\n\nM\n\nb {}\n", "a {}\n\nb {}\n"),
            ("M\n\nM\n\nb {}", "b {}"),
            ("a {}\nM\n\nb {}\n", "a {}\n\nb {}\n"),
            ("a {}\n\n  M\nb {}\n", "a {}\n\nb {}\n"),
            ("# why\nM\n", "# why\n"),
            ("a {}\n\n# ours\nM", "a {}\n"),
            ("/* one */ M # two\n", "/* one */  # two\n"),
        ] {
            for line_end in ["\n", "\r\n"] {
                let text = text.replace('\n', line_end);
                let blocks = text.match_indices('M').map(|(start, _)| start..start + 1);
                assert_eq!(without(&text, blocks, "# ours"), left.replace('\n', line_end));
            }
        }
    }
}
