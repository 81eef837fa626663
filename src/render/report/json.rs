//! The report for programs. `docs/report.schema.json` describes it, and its keys are a contract.

use std::io::{self, Write};

use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::Report;
use super::destroys::objection_text;
use super::grounds::evidence_kind;
use crate::analysis::{
    BeforeAndAfter, Cause, Deletion, DeletionReason, Effect, Hazard, Move, Replacement, Undecided, ValueChange,
};
use crate::config::SourceLine;
use crate::render::json::Object;
use crate::stack::{ChangeId, Stack, StackId};
use crate::value::AttributePath;

pub(super) const FORMAT_VERSION: &str = "1.0";

#[derive(Serialize)]
struct MoveEntry<'a> {
    from: String,
    to: String,
    from_source: StackId,
    to_source: StackId,
    evidence: &'static str,
    evidence_id: &'static str,
    explanation: String,
    effect: Effect,
    certain: bool,
    changes: &'a [ValueChange],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    may_change: &'a [AttributePath],
    #[serde(skip_serializing_if = "Option::is_none")]
    unconfirmed_scope: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    location: Option<SourceLine>,
}

#[derive(Serialize)]
struct DeletionEntry {
    address: String,
    source: StackId,
    reason: DeletionReason,
    nearest: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    waits_on: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    location: Option<SourceLine>,
}

impl Serialize for AttributePath {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl Serialize for SourceLine {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut members = serializer.serialize_struct("SourceLine", 2)?;
        members.serialize_field("path", &self.path.to_string_lossy())?;
        members.serialize_field("line", &self.line)?;
        members.end()
    }
}

impl Report<'_> {
    pub(crate) fn json(&self, out: impl Write) -> io::Result<()> {
        let analysis = self.analysis;
        let located = |ids: &[ChangeId]| ids.iter().map(|id| self.located(*id)).collect::<Vec<Value>>();
        let source = |(stack, totals): (&Stack, &BeforeAndAfter)| {
            json!({
                "name": stack.label,
                "environment": stack.environment,
                "workspace": stack.workspace,
                "totals": totals,
                "engine": stack.plan.dialect,
                "engine_version": stack.plan.version.map(|version| version.to_string()),
                "plan_kind": stack.plan.kind,
                "printed": stack.plan.printed.is_some(),
                "configuration_used": !stack.is_unread(),
            })
        };
        let finding = |kind, id: ChangeId| json!({ "finding": kind, "address": self.address(id), "source": id.stack });
        let verification = self.verification.map(|verification| {
            let replaced: Vec<ChangeId> = verification.replaced.iter().map(|pair| pair.to).collect();
            json!({ "rounds": verification.rounds, "replaced": located(&replaced), "totals": verification.totals })
        });
        let check = self.verdict.map(|verdict| {
            json!({
                "passed": verdict.failures.is_empty(),
                "failures": verdict.failures.iter().map(|(kind, id)| finding(*kind, *id)).collect::<Vec<Value>>(),
                "accepted": verdict.accepted.iter().map(|(kind, id, _)| finding(*kind, *id)).collect::<Vec<Value>>(),
            })
        });
        let mut report = Object::new(out);
        report.member("format_version", &FORMAT_VERSION)?;
        report.member("sources", &self.stacks.iter().zip(&analysis.totals).map(source).collect::<Vec<Value>>())?;
        report.list("moves", &analysis.moves, |found| self.move_json(found))?;
        report.list("hazards", &analysis.hazards, |own| self.placed(self.hazard_json(own), own.other))?;
        report.list("possible_hazards", &analysis.possible_hazards, |own| {
            self.placed(self.possible_hazard_json(own), own.other)
        })?;
        report.list("faulty_blocks", &analysis.faulty_blocks, |faulty| self.faulty_block_json(faulty))?;
        report.list("undecided", &analysis.undecided, |own| self.placed(self.question_json(own), own.suggestion.to))?;
        report.list("destroyed", &analysis.deletions, |deletion| self.deletion_json(deletion))?;
        report.list("replaced", &analysis.replacements, |own| self.placed(self.replacement_json(own), own.id))?;
        report.member("totals", &analysis.grand_totals())?;
        report.list("notices", &analysis.notices, ToString::to_string)?;
        report.member("verification", &verification)?;
        report.member("check", &check)?;
        report.close()
    }

    pub(super) fn located(&self, id: ChangeId) -> Value {
        json!({ "address": self.address(id), "source": id.stack })
    }

    /// With the location of the instance's declaration, if that is known.
    fn placed(&self, mut finding: Value, declared: ChangeId) -> Value {
        if let Some(location) = self.location(declared) {
            finding["location"] = json!(location);
        }
        finding
    }

    fn move_json<'m>(&self, found: &'m Move) -> MoveEntry<'m> {
        MoveEntry {
            from: self.address(found.pair.from),
            to: self.address(found.pair.to),
            from_source: found.pair.from.stack,
            to_source: found.pair.to.stack,
            evidence: evidence_kind(&found.reason),
            evidence_id: found.reason.id,
            explanation: self.evidence(&found.reason, true),
            effect: found.prediction.effect,
            certain: found.prediction.is_certain,
            changes: &found.prediction.changes,
            may_change: &found.prediction.may_change,
            unconfirmed_scope: found.unconfirmed_scope.as_deref(),
            location: self.location(found.pair.to),
        }
    }

    fn hazard_json(&self, hazard: &Hazard) -> Value {
        let remedy = self.remedy(hazard);
        json!({
            "address": self.address(hazard.address),
            "other": self.address(hazard.other),
            "source": hazard.address.stack,
            "other_source": hazard.other.stack,
            "kind": hazard.kind,
            "consequence": self.consequence(hazard),
            "remedy": remedy.text,
            "hcl": remedy.hcl,
        })
    }

    fn possible_hazard_json(&self, hazard: &Hazard) -> Value {
        json!({
            "address": self.address(hazard.address),
            "other": self.address(hazard.other),
            "source": hazard.address.stack,
            "other_source": hazard.other.stack,
            "kind": hazard.kind,
            "unknown_scope": hazard.unknown_scope,
        })
    }

    fn question_json(&self, question: &Undecided) -> Value {
        let located = |ids: &[ChangeId]| ids.iter().map(|id| self.located(*id)).collect::<Value>();
        json!({
            "from": located(&question.from),
            "to": located(&question.to),
            "suggestion": { "from": self.located(question.suggestion.from), "to": self.located(question.suggestion.to) },
            "guard": question.refused.as_ref().map(|refused| refused.id),
            "explanation": question.refused.as_ref().map(|refused| self.refusal(refused)),
            "waiting": located(&question.waiting),
        })
    }

    fn deletion_json(&self, deletion: &Deletion) -> DeletionEntry {
        let nearest = deletion.nearest.as_ref().map(|nearest| {
            json!({
                "address": self.address(nearest.id),
                "source": nearest.id.stack,
                "suggested": deletion.suggestion().is_some(),
                "explanation": objection_text(&nearest.objection),
                "differences": nearest.differences,
            })
        });
        DeletionEntry {
            address: self.address(deletion.id),
            source: deletion.id.stack,
            reason: deletion.reason,
            nearest,
            waits_on: deletion.waits_on.map(|parent| self.located(parent)),
            location: self.location(deletion.id),
        }
    }

    fn replacement_json(&self, replacement: &Replacement) -> Value {
        let (cause, forced_by) = match &replacement.cause {
            Cause::Requested => ("requested", &[][..]),
            Cause::Tainted => ("tainted", &[][..]),
            Cause::Triggered => ("triggered", &[][..]),
            Cause::Forced(forcing) => ("forced", &forcing[..]),
        };
        let cascade = replacement
            .cascade
            .iter()
            .map(|(id, path)| json!({ "address": self.address(*id), "source": id.stack, "attribute": path }));
        json!({ "address": self.address(replacement.id), "source": replacement.id.stack, "cause": cause, "forced_by": forced_by, "cascade": cascade.collect::<Vec<Value>>() })
    }
}
