//! The same keys as the report on a plan has. What only a plan can show is empty.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::{CodeReport, wording};
use crate::address::Endpoint;
use crate::analysis::Effect;
use crate::config::SourceLine;
use crate::diff::{Doubt, Finding, Findings, PlacedMove, Question, SourceId};
use crate::plan::{Dialect, Totals};
use crate::render::json::Object;
use crate::render::report::json::FORMAT_VERSION;

pub(super) fn located(source: SourceId, address: &Endpoint) -> Value {
    json!({ "address": address.to_string(), "source": source })
}

/// Blocks count once, however many instances a caller's data gives them.
fn totals<'a>(all: impl Iterator<Item = &'a Findings>) -> Value {
    let (mut before, mut after) = (Totals::default(), Totals::default());
    for own in all {
        before = before + Totals { add: own.additions, change: 0, destroy: own.removals.len() + own.moved };
        after = after + Totals { add: own.additions - own.moved, change: 0, destroy: own.removals.len() };
    }
    json!({ "before": before, "after": after })
}

impl CodeReport<'_> {
    pub(crate) fn json(&self, dialect: Dialect, out: impl Write) -> io::Result<()> {
        let modules = &self.diff.modules;
        let sources = modules.iter().map(|module| {
            json!({
                "name": self.path(&module.folder),
                "environment": null,
                "workspace": null,
                "totals": totals([&*module.findings].into_iter()),
                "engine": dialect,
                "engine_version": null,
                "plan_kind": "code",
                "configuration_used": true,
                "base": self.base,
            })
        });
        let destroyed = self.all_removals().map(|(id, own)| {
            let reason = if own.is_undecided { "undecided" } else { "removed" };
            let location = self.location_json(own.location.as_ref());
            json!({ "address": own.address.to_string(), "source": id, "reason": reason, "nearest": null, "location": location })
        });
        let stranded = self.all_removals().filter_map(|(id, own)| {
            let (from, to) = (own.address.to_string(), own.stranded_at.as_ref()?.to_string());
            Some(json!({
                "kind": "undeclared",
                "from": from,
                "to": to,
                "source": id,
                "location": self.location_json(own.block_location.as_ref()),
                "objects": [from],
                "explanation": format!("a moved block takes it to {to}, which the code does not declare"),
                "remedy": "correct the block's `to`, or delete the block",
            }))
        });
        let finding =
            |own: &Finding| json!({ "finding": own.kind, "address": own.address.to_string(), "source": own.source });
        let check = self.verdict.map(|verdict| {
            json!({
                "passed": verdict.failures.is_empty(),
                "partial": self.is_partial(),
                "failures": verdict.failures.iter().map(finding).collect::<Value>(),
                "accepted": verdict.accepted.iter().map(|(own, _)| finding(own)).collect::<Value>(),
            })
        });
        let mut report = Object::new(out);
        report.member("format_version", &FORMAT_VERSION)?;
        report.member("sources", &sources.collect::<Value>())?;
        report.member("moves", &self.diff.moves().iter().flat_map(|own| self.move_json(own)).collect::<Value>())?;
        report.member("hazards", &json!([]))?;
        report.member("possible_hazards", &json!([]))?;
        report.member("faulty_blocks", &stranded.collect::<Value>())?;
        report
            .member("undecided", &self.questions().map(|(id, own)| self.question_json(id, own)).collect::<Value>())?;
        report.member("destroyed", &destroyed.collect::<Value>())?;
        report.member("replaced", &json!([]))?;
        report.member("totals", &totals(modules.iter().map(|module| &*module.findings)))?;
        report.member("notices", &self.notices())?;
        report.member("verification", &Value::Null)?;
        report.member("check", &check)?;
        report.close()
    }

    fn location_json(&self, location: Option<&SourceLine>) -> Value {
        location.map(|own| json!({ "path": self.path(&own.path), "line": own.line })).into()
    }

    fn move_json(&self, placed: &PlacedMove<'_>) -> Vec<Value> {
        let found = placed.found;
        let effect = match (found.may_replace, found.differences.is_empty()) {
            (true, _) => Effect::Replaced,
            (false, true) => Effect::Unchanged,
            (false, false) => Effect::Updated,
        };
        let entry = |ends: crate::config::MovedBlock| {
            json!({
                "from": ends.from.to_string(),
                "to": ends.to.to_string(),
                "from_source": placed.source,
                "to_source": placed.source,
                "evidence": wording::evidence_kind(&found.evidence),
                "evidence_id": found.evidence.id(),
                "explanation": wording::evidence(&found.evidence),
                "effect": effect,
                "certain": false,
                "changes": [],
                "may_change": found.differences,
                "module": self.path(placed.folder),
                "location": self.location_json(found.location.as_ref()),
            })
        };
        placed.ends().into_iter().map(entry).collect()
    }

    fn question_json(&self, source: SourceId, question: &Question) -> Value {
        json!({
            "from": [located(source, &question.from)],
            "to": question.to.iter().map(|own| located(source, own)).collect::<Value>(),
            "suggestion": { "from": located(source, &question.from), "to": located(source, &question.to[0]) },
            "guard": if let Doubt::Refused(refusal) = &question.doubt { Some(refusal.guard.id) } else { None },
            "explanation": wording::doubt(&question.doubt),
            "waiting": [],
            "location": self.location_json(question.location.as_ref()),
        })
    }
}
