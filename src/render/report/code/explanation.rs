//! `tfmoved explain --no-plan`, as text and as JSON.

use std::fmt::Write;

use serde_json::{Value, json};

use super::wording;
use crate::diff::{Candidate, Decision, Explanation};
use crate::render::json::pretty;
use crate::render::report::json::FORMAT_VERSION;
use crate::text::{counted, printable, shell_word};
use crate::value::Text;

fn flag(candidate: &Candidate) -> Option<String> {
    let [from, to] = candidate.pair.as_ref()?.each_ref().map(ToString::to_string);
    Some(format!("--pair {} {}", shell_word(&from), shell_word(&to)))
}

pub(crate) fn explanation_text(Explanation { address, decision, candidates, unlisted }: &Explanation) -> String {
    let chosen = candidates.iter().find(|own| own.is_chosen);
    let mut out = match (decision, chosen) {
        (Decision::Moves, Some(other)) => format!("{address} is the same object as {}\n", other.address),
        (Decision::Moves, None) => format!("{address} moves\n"),
        (Decision::Undecided, _) => format!("{address} is undecided\n"),
        (Decision::Stays, _) => format!("{address} keeps its object\n"),
        (Decision::Destroyed, _) => format!("{address} disappears with no block\n"),
        (Decision::Created, _) => format!("{address} is new\n"),
        (Decision::Covered, _) => {
            format!("{address} is left to a block in the code, or to a module that was not read\n")
        }
    };
    for candidate in candidates {
        let names = |all: &[Text]| (!all.is_empty()).then(|| printable(&all.join(", ")).into_owned());
        let evidence =
            candidate.evidence.iter().map(|own| ("for", format!("[{}] {}", own.id(), wording::evidence(own))));
        let against =
            candidate.against.iter().map(|own| ("against", format!("[{}] {}", own.guard.id, wording::refusal(own))));
        let rest = [
            ("same", names(&candidate.agreements)),
            ("differs", names(&candidate.differences)),
            ("to move", flag(candidate)),
        ];
        let _ = writeln!(out, "\n  {}", candidate.address);
        for (label, line) in
            evidence.chain(against).chain(rest.into_iter().filter_map(|(label, line)| Some((label, line?))))
        {
            let _ = writeln!(out, "    {label:9}{line}");
        }
    }
    if *unlisted > 0 {
        let _ =
            writeln!(out, "\n  … and {}; --to ADDRESS shows any of them", counted(*unlisted, "less likely candidate"));
    }
    out
}

pub(crate) fn explanation_json(explanation: &Explanation) -> Result<String, serde_json::Error> {
    let candidate = |candidate: &Candidate| {
        let evidence = candidate.evidence.iter().map(|own| (own.id(), wording::evidence(own)));
        let against = candidate.against.iter().map(|own| (own.guard.id, wording::refusal(own)));
        let names = |all: &[Text]| all.iter().map(|name| json!({ "attribute": name })).collect::<Value>();
        json!({
            "address": candidate.address.to_string(),
            "source": 0,
            "chosen": candidate.is_chosen,
            "for": candidate.evidence.iter().map(|own| own.id()).collect::<Value>(),
            "against": candidate.against.iter().map(|own| own.guard.id).collect::<Value>(),
            "explanations": evidence.chain(against).collect::<Value>(),
            "agreements": names(&candidate.agreements),
            "differences": names(&candidate.differences),
            "flag": flag(candidate),
        })
    };
    pretty(&json!({
        "format_version": FORMAT_VERSION,
        "address": explanation.address.to_string(),
        "source": 0,
        "decision": explanation.decision,
        "waits_on": null,
        "candidates": explanation.candidates.iter().map(candidate).collect::<Value>(),
        "unlisted_candidates": explanation.unlisted,
    }))
}
