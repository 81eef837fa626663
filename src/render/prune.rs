//! The list that `prune` prints.

use std::fmt::Write;

use rustc_hash::FxHashSet;
use serde_json::{Value, json};

use super::json::pretty;
use crate::config::{Record, RecordSubject};
use crate::moves::{BlockStanding, Judged};
use crate::stack::Stack;
use crate::text::printable;

const FORMAT_VERSION: &str = "1.0";

pub(crate) struct Listing<'a> {
    pub(crate) stacks: &'a [Stack],
    pub(crate) blocks: &'a [Judged<'a>],
    pub(crate) deleted: &'a [&'a Judged<'a>],
    /// What is known of states that were not looked at.
    pub(crate) unchecked: &'a [String],
}

impl Listing<'_> {
    pub(crate) fn text(&self) -> String {
        let mut out = String::new();
        for file in self.blocks.chunk_by(|a, b| a.real_path == b.real_path) {
            let _ = writeln!(out, "{}", printable(&file[0].path.to_string_lossy()));
            for block in file {
                let line = line_of(block.record).map_or_else(String::new, |line| format!("{line}: "));
                let _ = writeln!(out, "  {line}{}\n    {}", subject(block.record), printable(&self.standing(block)));
            }
            out.push('\n');
        }
        let count = |is_wanted: fn(&BlockStanding) -> bool| {
            self.blocks.iter().filter(|block| is_wanted(&block.standing)).count()
        };
        let _ = match self.blocks {
            [] => writeln!(out, "No moved, removed or import blocks"),
            _ => writeln!(
                out,
                "{} spent, {} pending, {} not judged",
                count(|own| matches!(own, BlockStanding::Spent)),
                count(|own| matches!(own, BlockStanding::Pending(_))),
                count(|own| matches!(own, BlockStanding::NotJudged(_)))
            ),
        };
        out
    }

    fn standing(&self, block: &Judged<'_>) -> String {
        match &block.standing {
            BlockStanding::Spent if self.unchecked.is_empty() => "spent".to_owned(),
            BlockStanding::Spent => "spent in the states that were looked at".to_owned(),
            BlockStanding::Pending(_) if self.stacks.len() == 1 && self.stacks[0].label == "." => "pending".to_owned(),
            BlockStanding::Pending(_) => format!("pending in {}", self.pending_in(block).join(", ")),
            BlockStanding::NotJudged(doubt) => format!("not judged: {doubt}"),
        }
    }

    fn pending_in(&self, block: &Judged<'_>) -> Vec<&str> {
        let BlockStanding::Pending(stacks) = &block.standing else { return Vec::new() };
        stacks.iter().map(|stack| &*self.stacks[*stack].label).collect()
    }

    pub(crate) fn json(&self) -> Result<String, serde_json::Error> {
        let place = |block: &Judged<'_>| (block.real_path.clone(), block.record.span.clone());
        let deleted: FxHashSet<_> = self.deleted.iter().map(|block| place(block)).collect();
        let entry = |block: &Judged<'_>| {
            let (kind, from, to) = match &block.record.subject {
                RecordSubject::Moved(block) => ("moved", Some(&block.from), Some(&block.to)),
                RecordSubject::Removed(block) => ("removed", Some(&block.from), None),
                RecordSubject::Import { to, .. } => ("import", None, Some(to)),
            };
            let reason =
                if let BlockStanding::NotJudged(doubt) = block.standing { Some(doubt.to_string()) } else { None };
            json!({
                "kind": kind,
                "from": from.map(ToString::to_string),
                "to": to.map(ToString::to_string),
                "location": { "path": block.path.to_string_lossy(), "line": line_of(block.record) },
                "status": status(block),
                "pending_in": self.pending_in(block),
                "reason": reason,
                "shared": block.is_shared,
                "deleted": deleted.contains(&place(block)),
            })
        };
        let blocks: Vec<Value> = self.blocks.iter().map(entry).collect();
        pretty(&json!({ "format_version": FORMAT_VERSION, "blocks": blocks, "unchecked": self.unchecked }))
    }
}

fn status(block: &Judged<'_>) -> &'static str {
    match block.standing {
        BlockStanding::Spent => "spent",
        BlockStanding::Pending(_) => "pending",
        BlockStanding::NotJudged(_) => "not_judged",
    }
}

fn line_of(record: &Record) -> Option<usize> {
    record.span.is_some().then_some(record.line)
}

fn subject(record: &Record) -> String {
    match &record.subject {
        RecordSubject::Moved(block) => format!("moved {} → {}", block.from, block.to),
        RecordSubject::Removed(block) => format!("removed {}", block.from),
        RecordSubject::Import { to, .. } => format!("import {to}"),
    }
}
