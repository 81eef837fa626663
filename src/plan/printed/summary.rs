//! The sentences that open and close a plan.

use super::PrintedError;
use crate::plan::{Action, Change, Role, Totals};

const ENGINES: [&str; 2] = ["Terraform", "OpenTofu"];
const ACTIONS: &str = " will perform the following actions:";
const ACTIONS_THEN_ERROR: &str = " planned the following actions, but then encountered a problem:";
const FAILED: &str = "Planning failed. ";
const NO_CHANGES: [&str; 3] =
    ["No changes. Your infrastructure", "No changes. No objects need", "No changes. Infrastructure is"];
/// These two start the last words of a plan that changes only the state.
const ONLY_OUTPUTS: &str = "You can apply this plan to save these new output values";
pub(super) const REFRESH_ONLY: &str = "This is a refresh-only plan, so";

/// Where the line has a sentence that no plan has two of.
pub(super) fn find_opening(line: &str) -> Option<usize> {
    let after_engine = [ACTIONS, ACTIONS_THEN_ERROR].into_iter().find_map(|end| line.trim_end().strip_suffix(end));
    let before_engine = after_engine.and_then(|start| ENGINES.into_iter().find_map(|name| start.strip_suffix(name)));
    // GitHub Actions repeats all of stdout in one line, with its line ends escaped.
    let others = NO_CHANGES.into_iter().chain([FAILED]);
    let other = || others.into_iter().find_map(|words| line.find(words)).filter(|_| !line.contains("%0A"));
    before_engine.map(str::len).or_else(other)
}

pub(super) fn says_it_failed(line: &str) -> bool {
    line.starts_with(FAILED) || line.trim_end().ends_with(ACTIONS_THEN_ERROR)
}

/// Such a plan has no `Plan:` line.
pub(super) fn says_no_resource_changes(line: &str) -> bool {
    NO_CHANGES.into_iter().chain([ONLY_OUTPUTS, REFRESH_ONLY]).any(|words| line.starts_with(words))
}

/// `Plan: 1 to import, 2 to add, 0 to change, 2 to destroy.`
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Summary {
    totals: Totals,
    imported: usize,
    /// Only OpenTofu counts these.
    forgotten: Option<usize>,
}

impl Summary {
    /// Where the line has a plan's closing words.
    pub(super) fn find(line: &str) -> Option<usize> {
        let counts = line.find("Plan: ").filter(|start| Self::read(&line[*start..]).is_some());
        counts.or_else(|| line.find(ONLY_OUTPUTS)).or_else(|| line.find(REFRESH_ONLY))
    }

    pub(super) fn read(line: &str) -> Option<Self> {
        let (counts, _) = line.strip_prefix("Plan: ")?.split_once('.')?;
        let count = |verb: &str| counts.split(", ").find_map(|part| part.strip_suffix(verb)?.parse::<usize>().ok());
        let totals = Totals { add: count(" to add")?, change: count(" to change")?, destroy: count(" to destroy")? };
        Some(Self { totals, imported: count(" to import").unwrap_or(0), forgotten: count(" to forget") })
    }

    pub(super) fn check(self, changes: &[Change]) -> Result<(), PrintedError> {
        let listed: Totals = changes.iter().map(|change| change.action).collect();
        let imported = changes.iter().filter(|change| change.role == Role::Imported).count();
        let forgotten = changes.iter().filter(|own| matches!(own.action, Action::Forget | Action::ForgetAndCreate));
        if listed != self.totals {
            Err(PrintedError::OtherTotals { listed, stated: self.totals })
        } else if imported != self.imported || self.forgotten.is_some_and(|stated| stated != forgotten.count()) {
            Err(PrintedError::OtherImports)
        } else {
            Ok(())
        }
    }
}
