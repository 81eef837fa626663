//! An undecided object beside each instance that it may be.

use std::fmt::Write;

use super::Report;
use crate::analysis::{Choice, value_change};
use crate::stack::{ChangeId, Pair};
use crate::text::counted;
use crate::value::AttributePath;

const MAX_ROWS: usize = 12;

impl Report<'_> {
    /// Each choice comes with its number.
    pub(crate) fn side_by_side(&self, object: ChangeId, choices: &[(usize, &Choice)]) -> String {
        let mut out = format!("{} will be destroyed, unless it is one of these:\n", self.name(object));
        for (number, choice) in choices {
            let mut rows = self.difference_rows(Pair { from: object, to: choice.to });
            let unshown = rows.drain(rows.len().min(MAX_ROWS)..).count();
            let _ = writeln!(
                out,
                "\n  {number}) {}{}",
                self.name(choice.to),
                if rows.is_empty() { "  (no known difference)" } else { "" }
            );
            if let Some(refused) = &choice.refused {
                let _ = writeln!(out, "     but {}", self.refusal(refused));
            }
            let header = (!rows.is_empty()).then(|| [String::new(), "exists".to_owned(), "wanted".to_owned()]);
            let rows: Vec<[String; 3]> = header.into_iter().chain(rows).collect();
            let [name_width, old_width] =
                [0, 1].map(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0));
            for [name, old, new] in rows {
                let _ = writeln!(out, "     {name:name_width$}  {old:old_width$}  {new}");
            }
            if unshown > 0 {
                let _ = writeln!(out, "     … and {}", counted(unshown, "more difference"));
            }
        }
        out
    }

    fn difference_rows(&self, pair: Pair) -> Vec<[String; 3]> {
        let (before, after) = (&pair.from.of(self.stacks).before, &pair.to.of(self.stacks).after);
        let differing = after.entries().iter().filter(|(name, new)| {
            !new.is_unknown() && before.get(name) != new && !(new.is_empty() && before.get(name).is_empty())
        });
        let changes = differing.map(|(name, new)| {
            value_change(
                self.stacks,
                &self.analysis.secrets,
                pair,
                &AttributePath::of_attribute(name),
                [before.get(name), new],
            )
        });
        changes.map(|change| [change.path.to_string(), change.before.to_string(), change.after.to_string()]).collect()
    }
}
