//! The report on two versions of the code as findings for a review.

use std::path::Path;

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
        let removals =
            self.diff.sources().flat_map(|(id, module)| module.findings.removals.iter().map(move |own| (id, own)));
        let (stranded, removed): (Vec<_>, Vec<_>) = removals.partition(|(_, own)| own.stranded_at.is_some());
        let mut findings: Vec<Finding> = stranded.iter().map(|(id, own)| self.removal(verdict, *id, own)).collect();
        findings.extend(self.questions().map(|(id, own)| self.question(verdict, id, own)));
        let removed = removed.iter().map(|(id, own)| (own.is_undecided, self.removal(verdict, *id, own)));
        // A question tells of an undecided one, unless it fails the check in its own right.
        findings
            .extend(removed.filter(|(is_asked, own)| !is_asked || own.standing == Standing::Fails).map(|(_, own)| own));
        findings.extend(self.diff.moves().iter().map(|own| self.unrecorded_move(verdict, own)));
        findings
    }

    fn removal(&self, verdict: &Verdict, source: SourceId, removal: &Removal) -> Finding {
        let mut entry = self.removal_entry(source, removal);
        let (rule, kind, location) = match removal.stranded_at {
            Some(_) => (Rule::FaultyBlock, FindingKind::Block, removal.block_location.as_ref()),
            None => {
                entry.details.push("no block moves it, so it is destroyed wherever the change is applied".to_owned());
                (Rule::Destroyed, FindingKind::Destroy, removal.location.as_ref())
            }
        };
        let destroyed = standing(verdict, FindingKind::Destroy, source, &removal.address);
        let standing =
            if destroyed == Standing::Fails { destroyed } else { standing(verdict, kind, source, &removal.address) };
        finding(rule, standing, entry, &self.diff.source(source).folder, &removal.address, location)
    }

    fn question(&self, verdict: &Verdict, source: SourceId, question: &Question) -> Finding {
        let standing = standing(verdict, FindingKind::Undecided, source, &question.from);
        let (entry, folder) = (self.question_entry(source, question), &self.diff.source(source).folder);
        finding(Rule::Undecided, standing, entry, folder, &question.from, question.location.as_ref())
    }

    fn unrecorded_move(&self, verdict: &Verdict, placed: &PlacedMove<'_>) -> Finding {
        let standing = standing(verdict, FindingKind::Move, placed.source, &placed.ends()[0].from);
        let (mut entry, found) = (self.move_entry(placed), placed.found);
        entry.details.push("`tfmoved blocks --write` with the same --base and --no-plan records it".to_owned());
        let finding =
            finding(Rule::UnrecordedMove, standing, entry, placed.folder, &found.block.from, found.location.as_ref());
        Finding { fixes: vec![Fix { folder: placed.folder.to_owned(), hcl: moved_hcl([&found.block]) }], ..finding }
    }
}

fn standing(verdict: &Verdict, kind: FindingKind, source: SourceId, address: &Endpoint) -> Standing {
    let is_it = |own: &crate::diff::Finding| own.kind == kind && own.source == source && own.address == *address;
    match verdict.accepted.iter().find(|(own, _)| is_it(own)) {
        Some((_, reason)) => Standing::Accepted(reason.clone()),
        None if verdict.failures.iter().any(is_it) => Standing::Fails,
        None => Standing::Passes,
    }
}

fn finding(
    rule: Rule,
    standing: Standing,
    entry: Entry,
    folder: &Path,
    subject: &Endpoint,
    location: Option<&crate::diff::SourceLine>,
) -> Finding {
    Finding {
        rule,
        standing,
        message: [entry.headline].into_iter().chain(entry.details).collect(),
        subject: subject.to_string(),
        location: location.map(|own| SourceLine { path: own.path.clone(), line: own.line }),
        source: folder.to_owned(),
        fixes: Vec::new(),
    }
}
