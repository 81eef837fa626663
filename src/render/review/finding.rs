//! One remark on the code: what it says, where it stands, and the blocks that settle it.

use std::path::PathBuf;

use sha2::{Digest, Sha256};

use crate::config::SourceLine;

/// In the order of the report. The ids are a contract.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Rule {
    Hazard,
    FaultyBlock,
    PossibleHazard,
    Undecided,
    Destroyed,
    Replaced,
    UnrecordedMove,
}

impl Rule {
    pub(super) const ALL: [Self; 7] = [
        Self::Hazard,
        Self::FaultyBlock,
        Self::PossibleHazard,
        Self::Undecided,
        Self::Destroyed,
        Self::Replaced,
        Self::UnrecordedMove,
    ];

    pub(super) fn id(self) -> &'static str {
        match self {
            Self::Hazard => "hazard",
            Self::FaultyBlock => "faulty-block",
            Self::PossibleHazard => "possible-hazard",
            Self::Undecided => "undecided",
            Self::Destroyed => "destroyed",
            Self::Replaced => "replaced",
            Self::UnrecordedMove => "unrecorded-move",
        }
    }

    pub(super) fn title(self) -> &'static str {
        match self {
            Self::Hazard => "A delete hits an object that is still wanted",
            Self::FaultyBlock => "A moved block does harm",
            Self::PossibleHazard => "A delete may hit an object that is still wanted",
            Self::Undecided => "A delete may be a rename",
            Self::Destroyed => "An object is destroyed",
            Self::Replaced => "An object is replaced",
            Self::UnrecordedMove => "A rename has no moved block",
        }
    }

    pub(super) fn help(self) -> &'static str {
        match self {
            Self::Hazard => "Follow the remedy in the message. `tfmoved blocks --write` writes those that are blocks.",
            Self::FaultyBlock => "The block crosses, strands or skips an object. Correct it, or delete it.",
            Self::PossibleHazard => "Check whether both addresses are in one account, server or cluster.",
            Self::Undecided => {
                "Answer with --pair or --keep-apart, or in .tfmoved.toml, or run `tfmoved --interactive`."
            }
            Self::Destroyed => "If that is meant, nothing is to be done. To keep the object, add a removed block.",
            Self::Replaced => "If that is meant, nothing is to be done. The message names what forces it.",
            Self::UnrecordedMove => "The object is destroyed and made anew. `tfmoved blocks --write` records the move.",
        }
    }

    pub(super) fn always_fails(self) -> bool {
        matches!(self, Self::Hazard | Self::FaultyBlock | Self::UnrecordedMove)
    }
}

/// What `check` makes of a finding, from the mildest to the gravest.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Standing {
    /// With the reason that the settings give.
    Accepted(Option<String>),
    Passes,
    Fails,
}

pub(crate) struct Finding {
    pub(crate) rule: Rule,
    pub(crate) standing: Standing,
    /// Printable lines: a headline, then its details.
    pub(crate) message: Vec<String>,
    /// What tells it from others, and stays the same from one run to the next.
    pub(crate) subject: String,
    pub(crate) location: Option<SourceLine>,
    /// The module's folder, or the plan's file: where it is shown if no line declares it.
    pub(crate) source: PathBuf,
    pub(crate) fixes: Vec<Fix>,
}

/// Blocks for one module.
#[derive(Clone)]
pub(crate) struct Fix {
    pub(crate) folder: PathBuf,
    pub(crate) hcl: String,
}

/// A finding in the terms of a repository, whose paths lead from its top and have forward slashes.
pub(crate) struct Placed {
    pub(crate) finding: Finding,
    pub(crate) path: String,
    pub(crate) line: usize,
    pub(crate) insertions: Vec<Insertion>,
}

pub(crate) struct Insertion {
    pub(crate) path: String,
    pub(crate) line: usize,
    /// In UTF-16 units, from 1.
    pub(crate) column: usize,
    pub(crate) text: String,
}

impl Placed {
    /// It leaves out the line and the file's name, so that an edit elsewhere makes no new finding of it.
    pub(super) fn fingerprint(&self) -> String {
        let folder = self.path.rsplit_once('/').map_or("", |(folder, _)| folder);
        hex::encode(Sha256::digest([self.finding.rule.id(), folder, &self.finding.subject].join("\n")))
    }
}
