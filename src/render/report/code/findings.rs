//! The report on two versions of the code as findings for a review.

use std::path::Path;

use rustc_hash::FxHashMap;

use super::CodeReport;
use crate::address::Endpoint;
use crate::config::SourceLine;
use crate::diff::{PlacedMove, Question, Removal, SourceId, Verdict};
use crate::render::blocks::moved_hcl;
use crate::render::report::outline::Entry;
use crate::render::review::{Finding, Fix, Rule, Standing};
use crate::settings::FindingKind;

impl CodeReport<'_> {
    pub(crate) fn findings(&self, verdict: &Verdict) -> Vec<Finding> {
        let standings = Standings::new(verdict);
        let (stranded, removed): (Vec<_>, Vec<_>) = self.all_removals().partition(|(_, own)| own.stranded_at.is_some());
        let mut findings: Vec<Finding> = stranded.iter().map(|(id, own)| self.removal(&standings, *id, own)).collect();
        findings.extend(self.questions().map(|(id, own)| self.question(&standings, id, own)));
        let removed = removed.iter().map(|(id, own)| (own.is_undecided, self.removal(&standings, *id, own)));
        // A question tells of an undecided one, unless it fails the check in its own right.
        findings
            .extend(removed.filter(|(is_asked, own)| !is_asked || own.standing == Standing::Fails).map(|(_, own)| own));
        findings.extend(self.diff.moves().iter().map(|own| self.unrecorded_move(&standings, own)));
        findings
    }

    fn removal(&self, standings: &Standings<'_>, source: SourceId, removal: &Removal) -> Finding {
        let mut entry = self.removal_entry(source, removal);
        let (rule, kind, location) = match removal.stranded_at {
            Some(_) => (Rule::FaultyBlock, FindingKind::Block, removal.block_location.as_ref()),
            None if removal.is_switched_off => (Rule::Destroyed, FindingKind::Destroy, removal.location.as_ref()),
            None => {
                entry.details.push("no block moves it, so it is destroyed wherever the change is applied".to_owned());
                (Rule::Destroyed, FindingKind::Destroy, removal.location.as_ref())
            }
        };
        let destroyed = standings.of(FindingKind::Destroy, source, &removal.address);
        let standing =
            if destroyed == Standing::Fails { destroyed } else { standings.of(kind, source, &removal.address) };
        finding(rule, standing, entry, &self.diff.source(source).folder, &removal.address, location)
    }

    fn question(&self, standings: &Standings<'_>, source: SourceId, question: &Question) -> Finding {
        let (rule, kind) = if question.is_crossed() {
            (Rule::FaultyBlock, FindingKind::Block)
        } else {
            (Rule::Undecided, FindingKind::Undecided)
        };
        let standing = standings.of(kind, source, &question.from);
        let (entry, folder) = (self.question_entry(source, question), &self.diff.source(source).folder);
        finding(rule, standing, entry, folder, &question.from, question.location.as_ref())
    }

    fn unrecorded_move(&self, standings: &Standings<'_>, placed: &PlacedMove<'_>) -> Finding {
        let standing = standings.of(FindingKind::Move, placed.source, &placed.ends()[0].from);
        let (mut entry, found) = (self.move_entry(placed), placed.found);
        entry.details.push("`tfmoved blocks --write` with the same --base and --no-plan records it".to_owned());
        let finding =
            finding(Rule::UnrecordedMove, standing, entry, placed.folder, &found.block.from, found.location.as_ref());
        Finding { fixes: vec![Fix { folder: placed.folder.to_owned(), hcl: moved_hcl(&found.blocks()) }], ..finding }
    }
}

struct Standings<'a>(FxHashMap<(FindingKind, SourceId, &'a Endpoint), Standing>);

impl<'a> Standings<'a> {
    fn new(Verdict { failures, accepted }: &'a Verdict) -> Self {
        let failures = failures.iter().map(|own| (own, Standing::Fails));
        let all = failures.chain(accepted.iter().map(|(own, reason)| (own, Standing::Accepted(reason.clone()))));
        Self(all.map(|(own, standing)| ((own.kind, own.source, &own.address), standing)).collect())
    }

    fn of(&self, kind: FindingKind, source: SourceId, address: &Endpoint) -> Standing {
        self.0.get(&(kind, source, address)).cloned().unwrap_or(Standing::Passes)
    }
}

fn finding(
    rule: Rule,
    standing: Standing,
    entry: Entry,
    folder: &Path,
    subject: &Endpoint,
    location: Option<&SourceLine>,
) -> Finding {
    Finding {
        rule,
        standing,
        message: [entry.headline].into_iter().chain(entry.details).collect(),
        subject: subject.to_string(),
        location: location.cloned(),
        source: folder.to_owned(),
        fixes: Vec::new(),
    }
}
