//! The report on a plan as findings for a review: one for each resource, however many instances it has.

use rustc_hash::FxHashMap;

use super::Report;
use super::carriers::Carried;
use super::outline::{Entry, grouped};
use crate::analysis::{Deletion, DeletionReason, Hazard, Replacement, Undecided, Verdict};
use crate::config::SourceLine;
use crate::moves::Written;
use crate::plan::Role;
use crate::render::blocks;
use crate::render::review::{Finding, Fix, Rule, Standing};
use crate::settings::FindingKind;
use crate::stack::{ChangeId, Pair};
use crate::text::counted;

/// A finding about a whole module words only so many of its resources.
const MAX_GROUPS: usize = 5;

struct Review<'r, 'a> {
    report: &'r Report<'a>,
    standings: FxHashMap<(FindingKind, ChangeId), Standing>,
}

impl Report<'_> {
    pub(crate) fn findings(&self, verdict: &Verdict) -> Vec<Finding> {
        let failures = verdict.failures.iter().map(|own| (*own, Standing::Fails));
        let accepted = verdict.accepted.iter().map(|(kind, id, why)| ((*kind, *id), Standing::Accepted(why.clone())));
        let report = Report { shows_hcl: false, ..self.clone() };
        let review = Review { report: &report, standings: failures.chain(accepted).collect() };
        let analysis = self.analysis;
        let mut findings = review.hazards(Rule::Hazard, &analysis.hazards);
        findings.extend(review.faulty_blocks());
        findings.extend(review.hazards(Rule::PossibleHazard, &analysis.possible_hazards));
        findings.extend(
            [review.questions(), review.deletions(), review.replacements(), review.moves()].into_iter().flatten(),
        );
        findings
    }
}

impl<'a> Review<'_, 'a> {
    fn standing(&self, kind: FindingKind, ids: impl IntoIterator<Item = ChangeId>) -> Standing {
        let own = |id: ChangeId| self.standings.get(&(kind, id)).cloned().unwrap_or(Standing::Passes);
        ids.into_iter().map(own).max().unwrap_or(Standing::Passes)
    }

    /// `--fail-on destroy` also fails on the object of a question or of a hazard.
    fn or_destroyed(&self, standing: Standing, ids: impl IntoIterator<Item = ChangeId>) -> Standing {
        Some(self.standing(FindingKind::Destroy, ids)).filter(|own| *own == Standing::Fails).unwrap_or(standing)
    }

    /// About the object `subject`, and shown where `declared` is.
    fn finding(&self, rule: Rule, standing: Standing, entry: Entry, subject: ChangeId, declared: ChangeId) -> Finding {
        let stack = &self.report.stacks[declared.stack];
        let is_at_hand = !stack.is_unread() || stack.engine.is_some();
        let deposed = subject.of(self.report.stacks).role == Role::Deposed;
        Finding {
            rule,
            standing,
            message: [entry.headline].into_iter().chain(entry.details).collect(),
            subject: format!("{} {} {deposed}", self.report.name(subject), self.report.address(declared)),
            location: self.report.location(declared),
            source: if is_at_hand { stack.folder.clone() } else { stack.label.clone().into() },
            fixes: Vec::new(),
        }
    }

    fn hazards(&self, rule: Rule, hazards: &'a [Hazard]) -> Vec<Finding> {
        let report = self.report;
        let kind = if rule == Rule::Hazard { FindingKind::Hazard } else { FindingKind::Undecided };
        let standing = |own: &Hazard| self.or_destroyed(self.standing(kind, [own.address]), [own.address]);
        let alike = grouped(hazards, |own| {
            (report.hazard_sort(own), report.block(own.address), report.block(own.other), standing(own))
        });
        let finding = |alike: Vec<&'a Hazard>| {
            let (first, entry) = (alike[0], report.hazard_entry(&alike));
            let written = alike.iter().filter_map(|own| report.written_repairs().get(&own.pair()));
            let plans = written.filter_map(|own| if let Written::Here(plan) = own { Some(plan) } else { None });
            let files = grouped(plans.flat_map(blocks::files), |file| file.folder.clone());
            let fixes = files.iter().map(|same| Fix {
                folder: same[0].folder.clone(),
                hcl: same.iter().map(|file| &*file.hcl).collect::<Vec<&str>>().join("\n"),
            });
            Finding { fixes: fixes.collect(), ..self.finding(rule, standing(first), entry, first.address, first.other) }
        };
        alike.into_iter().map(finding).collect()
    }

    fn faulty_blocks(&self) -> impl Iterator<Item = Finding> {
        self.report.analysis.faulty_blocks.iter().map(|faulty| {
            let (object, entry) = (faulty.objects[0], self.report.faulty_block_entry(faulty));
            let finding =
                self.finding(Rule::FaultyBlock, self.standing(FindingKind::Block, [object]), entry, object, object);
            Finding { location: faulty.location.clone().or(finding.location), ..finding }
        })
    }

    fn questions(&self) -> Vec<Finding> {
        let standing = |own: &Undecided| {
            let asked = self.standing(FindingKind::Undecided, own.from.iter().copied());
            self.or_destroyed(asked, own.from.iter().chain(&own.waiting).copied())
        };
        let alike = grouped(&self.report.analysis.undecided, |own| (self.report.question_sort(own), standing(own)));
        let finding = |alike: Vec<&Undecided>| {
            let (first, entry) = (alike[0], self.report.question_entry(&alike));
            let (Pair { from, to }, stacks) = (first.suggestion, self.report.stacks);
            let finding = self.finding(Rule::Undecided, standing(first), entry, first.from[0], to);
            let call =
                self.report.declarations()[to.stack].of_renamed_call(&from.of(stacks).address, &to.of(stacks).address);
            Finding { location: call.filter(|_| from.stack == to.stack).or(finding.location), ..finding }
        };
        alike.into_iter().map(finding).collect()
    }

    fn deletions(&self) -> Vec<Finding> {
        let report = self.report;
        let standing = |own: &Deletion| self.standing(FindingKind::Destroy, [own.id]);
        let is_untold = |own: &&Deletion| own.reason != DeletionReason::Undecided && !report.is_hazard(own.id);
        let alike = grouped(report.analysis.deletions.iter().filter(is_untold), |own| {
            (report.deletion_sort(own), standing(own))
        });
        let finding = |alike: Vec<&Deletion>| {
            let (first, entry) = (alike[0], report.deletion_entry(&alike));
            let finding = self.finding(Rule::Destroyed, standing(first), entry, first.id, first.id);
            let beside = || report.location(first.nearest.as_ref()?.id);
            Finding { location: finding.location.or_else(beside), ..finding }
        };
        alike.into_iter().map(finding).collect()
    }

    fn replacements(&self) -> Vec<Finding> {
        let standing = |own: &Replacement| {
            self.standing(FindingKind::Destroy, own.cascade.iter().map(|(id, _)| *id).chain([own.id]))
        };
        let alike =
            grouped(&self.report.analysis.replacements, |own| (self.report.replacement_sort(own), standing(own)));
        let finding = |alike: Vec<&Replacement>| {
            let (first, entry) = (alike[0], self.report.replacement_entry(&alike));
            self.finding(Rule::Replaced, standing(first), entry, first.id, first.id)
        };
        alike.into_iter().map(finding).collect()
    }

    fn moves(&self) -> Vec<Finding> {
        let report = self.report;
        let unexpressed: FxHashMap<_, _> =
            report.blocks().unexpressed.iter().map(|own| (own.pair, own.obstacle)).collect();
        let finding = |Carried { groups, fixes, call }| {
            let pairs: Vec<_> = groups.iter().flat_map(|group| &group.moves).map(|found| found.pair).collect();
            let mut entry = report.lone_move_entry(&groups[0]);
            for other in groups[1..].iter().take(MAX_GROUPS - 1).map(|group| report.lone_move_entry(group)) {
                entry.details.extend([other.headline].into_iter().chain(other.details));
            }
            let left: usize = groups.iter().skip(MAX_GROUPS).map(|group| group.moves.len()).sum();
            entry.details.extend((left > 0).then(|| format!("… and {}", counted(left, "more move"))));
            entry.details.push(match pairs.iter().find_map(|pair| unexpressed.get(pair)) {
                Some(obstacle) => {
                    format!("blocks cannot express it all, as {obstacle}; `tfmoved report` gives the next step")
                }
                None => "`tfmoved blocks --write` records it".to_owned(),
            });
            let standing = self.standing(FindingKind::Move, pairs.iter().map(|pair| pair.from));
            let finding = self.finding(Rule::UnrecordedMove, standing, entry, pairs[0].from, pairs[0].to);
            let call = call.and_then(|(stack, steps)| report.declarations()[stack].of_call(steps));
            let location = call.or_else(|| self.common_location(pairs.iter().map(|pair| pair.to).collect()));
            Finding { location, fixes, ..finding }
        };
        let groups = report.move_groups(report.analysis.moves.iter());
        report.with_carriers(groups).into_iter().map(finding).collect()
    }

    fn common_location(&self, ids: Vec<ChangeId>) -> Option<SourceLine> {
        let at_home = ids.iter().filter(|id| id.stack == ids[0].stack);
        let addresses: Vec<_> = at_home.map(|id| &id.of(self.report.stacks).address).collect();
        self.report.declarations()[ids[0].stack].of_all(&addresses)
    }
}
