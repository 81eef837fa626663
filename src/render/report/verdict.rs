//! The wording of what `check` concludes.

use super::outline::{Tone, grouped};
use crate::settings::FindingKind;
use crate::text::{counted, joined};

pub(super) const POSSIBLE_HAZARD: &str = "possible hazard";

pub(crate) struct Conclusion {
    pub(super) tone: Tone,
    pub(crate) line: String,
}

/// What a check that passes leaves open.
#[derive(Default)]
pub(super) struct Doubts {
    pub(super) undecided: usize,
    pub(super) possible_hazards: usize,
    /// The settings let them through, so that `--fail-on` would change nothing.
    pub(super) are_accepted: bool,
    /// Some of the change was not compared.
    pub(super) is_partial: bool,
}

impl Conclusion {
    /// From the noun of each failure.
    pub(super) fn new(failures: impl Iterator<Item = &'static str>, doubts: &Doubts) -> Self {
        let failures: Vec<String> =
            grouped(failures, |noun| *noun).iter().map(|own| counted(own.len(), own[0])).collect();
        let open =
            found(&[(doubts.undecided, noun(FindingKind::Undecided)), (doubts.possible_hazards, POSSIBLE_HAZARD)]);
        let (tone, line) = match (failures.is_empty(), open) {
            (false, _) => (Tone::Danger, format!("Check failed: {}", failures.join(", "))),
            (true, None) if doubts.is_partial => {
                (Tone::Doubt, "Check passed, but not everything was compared; see the notes".to_owned())
            }
            (true, None) => (Tone::Good, "Check passed".to_owned()),
            (true, Some(open)) if doubts.are_accepted => {
                (Tone::Doubt, format!("Check passed with {open}, which the settings accept"))
            }
            (true, Some(open)) => {
                (Tone::Doubt, format!("Check passed, but leaves {open}; with `--fail-on undecided` it fails"))
            }
        };
        Self { tone, line }
    }
}

/// `1 hazard and 2 moves`, without what there is none of.
pub(super) fn found(counts: &[(usize, &str)]) -> Option<String> {
    let some: Vec<String> = counts.iter().filter(|(count, _)| *count > 0).map(|(n, noun)| counted(*n, noun)).collect();
    (!some.is_empty()).then(|| joined(&some))
}

/// The report's first line, from what is dangerous and the number of moves.
pub(super) fn headline(dangers: &[(usize, &str)], moves: usize) -> String {
    match (moves, found(dangers)) {
        (0, None) => "No moves found".to_owned(),
        (0, Some(dangers)) => format!("No moves found, but {dangers}"),
        _ => format!("Found {}", found(&[dangers, &[(moves, "move")]].concat()).unwrap_or_default()),
    }
}

pub(super) fn noun(kind: FindingKind) -> &'static str {
    match kind {
        FindingKind::Move => "unrecorded move",
        FindingKind::Hazard => "hazard",
        FindingKind::Undecided => "undecided object",
        FindingKind::Block => "faulty moved block",
        FindingKind::Destroy => "destroyed object",
    }
}
