//! `tfmoved explain`, as text and as JSON.

use std::fmt::Write;

use serde_json::{Value, json};

use super::Report;
use super::grounds::change_line;
use super::json::FORMAT_VERSION;
use crate::analysis::{Candidate, Decision, Explanation};
use crate::render::json::pretty;
use crate::text::{counted, shell_word};

impl Report<'_> {
    pub(crate) fn explanation_text(&self, explanation: &Explanation) -> String {
        let mut out = format!("{}\n", self.decision_line(explanation));
        for candidate in &explanation.candidates {
            let _ = writeln!(out, "\n  {}", self.name(candidate.id));
            for (label, line) in self.candidate_lines(candidate) {
                let _ = writeln!(out, "    {label:9}{line}");
            }
        }
        if explanation.unlisted > 0 {
            let count = counted(explanation.unlisted, "less likely candidate");
            let _ = writeln!(out, "\n  … and {count}; --to ADDRESS shows any of them");
        }
        if let Some((_, pair)) = explanation.waits_on {
            let _ = writeln!(out, "\nSettle this first, if it is right: {}", self.pair_flag(pair.from, pair.to));
        }
        if let Some(flag) = self.keep_apart_flag(explanation) {
            let _ = writeln!(out, "\nTo pair it with nothing: {flag}");
        }
        out
    }

    fn decision_line(&self, explanation: &Explanation) -> String {
        let name = self.name(explanation.id);
        let moved = self.analysis.moves.iter().map(|found| found.pair);
        let moved = moved
            .clone()
            .find(|pair| pair.from == explanation.id)
            .or(moved.clone().find(|pair| pair.to == explanation.id));
        let none = if explanation.candidates.is_empty() { ", as the plan has no candidate of its type" } else { "" };
        match (explanation.decision, moved, explanation.waits_on) {
            (Decision::Moves, Some(pair), _) if pair.from == explanation.id => {
                format!("{name} moves to {}", self.name(pair.to))
            }
            (Decision::Moves, Some(pair), _) => format!("{name} gets the object of {}", self.name(pair.from)),
            (_, _, Some((parent, _))) => format!("{name} waits on {}, which is undecided", self.name(parent)),
            (Decision::Moves | Decision::Waits | Decision::Undecided, ..) => format!("{name} is undecided"),
            (Decision::Retyped, ..) => format!("{name} is destroyed, as no move can reach the type that stands for it"),
            (Decision::Stays, ..) => format!("{name} keeps its object"),
            (Decision::Replaced, ..) => format!("{name} keeps its address, and the plan replaces its object"),
            (Decision::Destroyed, ..) => format!("{name} is destroyed{none}"),
            (Decision::Forgotten, ..) => format!("{name} is forgotten, and its object left alone"),
            (Decision::Created, ..) => format!("{name} is created{none}"),
        }
    }

    fn candidate_lines(&self, candidate: &Candidate) -> Vec<(&'static str, String)> {
        let evidence =
            candidate.evidence.iter().map(|own| ("for", format!("[{}] {}", own.id, self.evidence(own, false))));
        let against = candidate.against.iter().map(|own| ("against", format!("[{}] {}", own.id, self.refusal(own))));
        let same = candidate.agreements.iter().map(|change| ("same", format!("{} {}", change.path, change.after)));
        let differences = candidate.differences.iter().map(|change| ("differs", change_line(change)));
        let flag = self.settling_flag(candidate).map(|flag| ("to move", flag));
        evidence.chain(against).chain(same).chain(differences).chain(flag).collect()
    }

    fn settling_flag(&self, candidate: &Candidate) -> Option<String> {
        candidate.can_be_paired.then(|| self.pair_flag(candidate.pair.from, candidate.pair.to))
    }

    fn keep_apart_flag(&self, explanation: &Explanation) -> Option<String> {
        matches!(explanation.decision, Decision::Moves | Decision::Undecided | Decision::Waits)
            .then(|| format!("--keep-apart {}", shell_word(&self.address(explanation.id))))
    }

    pub(crate) fn explanation_json(&self, explanation: &Explanation) -> Result<String, serde_json::Error> {
        let candidate = |candidate: &Candidate| {
            let evidence = candidate.evidence.iter().map(|own| (own.id, self.evidence(own, false)));
            let against = candidate.against.iter().map(|own| (own.id, self.refusal(own)));
            let same = candidate.agreements.iter().map(|own| json!({ "attribute": own.path, "value": own.after }));
            json!({
                "address": self.address(candidate.id),
                "source": candidate.id.stack,
                "chosen": candidate.is_chosen,
                "for": candidate.evidence.iter().map(|own| own.id).collect::<Value>(),
                "against": candidate.against.iter().map(|own| own.id).collect::<Value>(),
                "explanations": evidence.chain(against).collect::<Value>(),
                "agreements": same.collect::<Value>(),
                "differences": candidate.differences,
                "flag": self.settling_flag(candidate),
            })
        };
        pretty(&json!({
            "format_version": FORMAT_VERSION,
            "address": self.address(explanation.id),
            "source": explanation.id.stack,
            "decision": explanation.decision,
            "waits_on": explanation.waits_on.map(|(parent, _)| self.located(parent)),
            "candidates": explanation.candidates.iter().map(candidate).collect::<Value>(),
            "unlisted_candidates": explanation.unlisted,
        }))
    }
}
