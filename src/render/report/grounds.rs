//! The wording of evidence, refusals and differences.

use super::{Detail, Report};
use crate::analysis::{Consumer, Ground, Reason, Refused, Subject, ValueChange};
use crate::matching::Bound;
use crate::text::printable;
use crate::value::AttributePath;

const MAX_DIFFERENCES: usize = 4;

/// The coarse kind that the JSON report has always given, beside the evidence's id.
pub(super) fn evidence_kind(reason: &Reason) -> &'static str {
    match reason.ground {
        Ground::Given => "given",
        Ground::Revealed => "trial",
        Ground::Identity(_) => "identity",
        Ground::Attributes | Ground::AttributesAndUsers | Ground::Settings | Ground::OldCode => "attributes",
        Ground::RefersTo(_) | Ground::UsedBy(_) | Ground::Output(_) => "references",
        Ground::IdName(_) | Ground::IdParts(_) | Ground::Anchor(_) => "anchor",
        Ground::Position | Ground::Module => "position",
    }
}

pub(super) fn change_line(change: &ValueChange) -> String {
    match change.before == change.after {
        true => format!("{} {}", change.path, change.before),
        false => format!("{} {} → {}", change.path, change.before, change.after),
    }
}

impl Report<'_> {
    pub(super) fn change_lines<'c>(&self, changes: impl ExactSizeIterator<Item = &'c ValueChange>) -> Vec<String> {
        self.limited(changes.map(change_line))
    }

    /// The first lines of some differences.
    pub(super) fn limited(&self, lines: impl ExactSizeIterator<Item = String>) -> Vec<String> {
        let is_whole = self.detail >= Detail::EveryDifference || lines.len() <= MAX_DIFFERENCES + 1;
        let left = if is_whole { 0 } else { lines.len() - MAX_DIFFERENCES };
        let shown = lines.len() - left;
        lines.take(shown).chain((left > 0).then(|| format!("… and {left} more; -vv shows them"))).collect()
    }

    /// `is_made` says that the pair had no rival.
    pub(super) fn evidence(&self, reason: &Reason, is_made: bool) -> String {
        let listed =
            |paths: &[AttributePath]| paths.iter().map(ToString::to_string).collect::<Vec<String>>().join(", ");
        let unrivalled = if is_made { ", and no rival" } else { "" };
        match &reason.ground {
            Ground::Given => "paired by you".to_owned(),
            Ground::Revealed => "found by planning again with the other moves".to_owned(),
            Ground::Identity(paths) if paths.is_empty() => "same identity: there is only one in its scope".to_owned(),
            Ground::Identity(paths) => format!("same identity: {}", listed(paths)),
            Ground::IdName(paths) => format!("same {}, by which its id knows it", listed(paths)),
            Ground::IdParts(paths) => format!("same {}, of which its id is made{unrivalled}", listed(paths)),
            Ground::Attributes => format!("same attributes{unrivalled}"),
            Ground::RefersTo(parent) => format!("same attributes and references, such as to {}", self.name(*parent)),
            Ground::AttributesAndUsers => "same attributes, and its users fit".to_owned(),
            Ground::UsedBy(user) if user.from == user.to => format!("{} uses it, before and after", self.name(user.to)),
            Ground::UsedBy(user) => format!("used by {}, which becomes {}", self.name(user.from), self.name(user.to)),
            Ground::Output(name) => format!("the output {name} shows it, before and after"),
            Ground::Anchor(paths) => format!("same {}{unrivalled}", listed(paths)),
            Ground::Settings => format!("same attributes but for labels and descriptions{unrivalled}"),
            Ground::Position => "fits, and its module, name or key corresponds".to_owned(),
            Ground::Module => "same name, in a module that has become the other".to_owned(),
            Ground::OldCode => "its block in the old code has become this one".to_owned(),
        }
    }

    pub(super) fn refusal(&self, refused: &Refused) -> String {
        let says = refused.says;
        let user = |user: &Consumer| match user {
            Consumer::Resource(id) => self.name(*id),
            Consumer::Output(name) => format!("the output {name}"),
        };
        match &refused.subject {
            Subject::None => says.to_owned(),
            Subject::Change(change) => format!("{says}: {}", change_line(change)),
            Subject::Scope(name) => format!("{says} ({})", printable(name)),
            Subject::Other(id) => format!("{says}: see {}", self.name(*id)),
            Subject::Users { lost: Some(lost), gained: Some(gained) } if user(lost) == user(gained) => {
                format!("{says}: {} is replaced by another object", user(lost))
            }
            Subject::Users { lost, gained } => {
                let lost = lost.iter().map(|own| format!("{} used the old one", user(own)));
                let gained = gained.iter().map(|own| format!("{} uses the new one", user(own)));
                format!("{says}: {}", lost.chain(gained).collect::<Vec<String>>().join(", and "))
            }
            Subject::Words { gone, come } if gone.is_empty() || come.is_empty() => format!("{says}: {gone}{come}"),
            Subject::Words { gone, come } => format!("{says}: {gone} → {come}"),
            Subject::WaitsOn(id) => format!("that depends on {}, which is not paired", self.name(*id)),
            Subject::TooMany(bound) => {
                let what = match bound {
                    Bound::Candidates => "candidates",
                    Bound::Users => "users",
                    Bound::UnlistedUsers => return "the printed plan does not show what used it".to_owned(),
                    Bound::Parents => "unpaired parents",
                    Bound::Siblings => "siblings",
                };
                format!("there are too many {what} to check")
            }
        }
    }
}
