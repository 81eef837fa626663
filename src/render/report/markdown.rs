//! The report as a pull request comment.
//!
//! Addresses and values only ever stand inside code fences longer than any run of backticks in them,
//! so nothing from a plan can open a tag, a link or a mention.

use super::Report;
use super::outline::{Tone, verdict_line};
use crate::render::blocks;
use crate::text::{counted, printable};

/// GitHub takes 65,536 characters. Bytes are counted, which can only be more.
const MAX_BYTES: usize = 65_000;
/// Room for each part's heading, fence and note.
const OVERHEAD: usize = 300;
const MAX_UNFOLDED_LINES: usize = 20;

struct Part {
    title: String,
    language: &'static str,
    /// What may be left out only as a whole: an entry, or a block.
    pieces: Vec<String>,
    is_urgent: bool,
}

impl Report<'_> {
    pub(crate) fn markdown(&self) -> String {
        let mut out = self.summary();
        let parts = self.parts();
        let ending = self
            .next_step()
            .map(|command| format!("\nNext:\n\n{}", fenced("sh", &format!("{command}\n"))))
            .filter(|ending| ending.len() < MAX_BYTES / 10)
            .unwrap_or_default();
        for (position, part) in parts.iter().enumerate() {
            // Earlier parts matter more, but each later one keeps room for its first lines.
            let reserved: usize = parts[position + 1..]
                .iter()
                .map(|later| OVERHEAD + later.size().min(MAX_BYTES / 2 / parts.len()))
                .sum();
            out.push_str(&part.render(MAX_BYTES.saturating_sub(out.len() + reserved + ending.len() + OVERHEAD)));
        }
        out + &ending
    }

    fn summary(&self) -> String {
        let analysis = self.analysis;
        let counts = [
            (analysis.hazards.len(), "hazard"),
            (analysis.faulty_blocks.len(), "faulty moved block"),
            (analysis.moves.len(), "move"),
            (analysis.open_questions().count(), "undecided object"),
        ];
        let found: Vec<String> =
            counts.into_iter().filter(|(count, _)| *count > 0).map(|(count, noun)| counted(count, noun)).collect();
        let mut out = format!(
            "### tfmoved: {}\n\n",
            if found.is_empty() { "no moves and no hazards".to_owned() } else { found.join(", ") }
        );
        out.extend(self.verdict.map(|verdict| format!("**{}**\n\n", verdict_line(verdict))));
        out.push_str("| | Add | Change | Destroy |\n| --- | ---: | ---: | ---: |\n");
        out.extend(
            self.totals().iter().map(|(label, totals)| {
                format!("| {label} | {} | {} | {} |\n", totals.add, totals.change, totals.destroy)
            }),
        );
        out
    }

    fn parts(&self) -> Vec<Part> {
        let notes = self.analysis.notices.iter().map(|notice| format!("{}\n", printable(&notice.to_string())));
        let mut parts =
            vec![Part { title: "Notes".to_owned(), language: "text", pieces: notes.collect(), is_urgent: false }];
        for (position, section) in self.sections().into_iter().enumerate() {
            if section.tone == Tone::Good {
                parts.push(Part {
                    title: "Blocks to paste".to_owned(),
                    language: "hcl",
                    pieces: self.block_pieces(),
                    is_urgent: false,
                });
            }
            let piece = |entry: &super::outline::Entry| {
                entry
                    .details
                    .iter()
                    .fold(format!("{}\n", entry.headline), |piece, line| piece + format!("  {line}").trim_end() + "\n")
            };
            let is_urgent = position
                < usize::from(!self.analysis.hazards.is_empty()) + usize::from(!self.analysis.faulty_blocks.is_empty());
            parts.push(Part {
                title: section.title,
                language: "text",
                pieces: section.entries.iter().map(piece).collect(),
                is_urgent,
            });
        }
        let pieces = self.totals_by_state().into_iter().map(|line| line + "\n").collect();
        parts.push(Part { title: "Each state".to_owned(), language: "text", pieces, is_urgent: false });
        parts.retain(|part| !part.pieces.is_empty());
        parts
    }

    fn block_pieces(&self) -> Vec<String> {
        let mut pieces = Vec::new();
        let left_out = self.blocks().unexpressed.len();
        let source = if self.has_printed_plan() { " on the folder or the plan JSON" } else { "" };
        pieces.extend((left_out > 0).then(|| {
            format!("# Blocks cannot express {}: use `tfmoved script`{source}.\n", counted(left_out, "move"))
        }));
        for file in blocks::files(self.blocks()) {
            pieces.extend(
                (self.stacks.len() > 1 || file.folder != self.stacks[file.stack].folder)
                    .then(|| format!("# In {}\n", printable(&file.folder.display().to_string()))),
            );
            pieces.extend(file.hcl.split_terminator("\n\n").map(|block| format!("{}\n", block.trim_end())));
        }
        pieces
    }
}

impl Part {
    fn size(&self) -> usize {
        self.pieces.iter().map(|piece| cost(piece)).sum()
    }

    fn render(&self, room: usize) -> String {
        let mut used = 0;
        let kept: Vec<&str> = self
            .pieces
            .iter()
            .map(String::as_str)
            .take_while(|piece| {
                used += cost(piece);
                used <= room
            })
            .collect();
        let mut body = fenced(self.language, &kept.join("\n"));
        if kept.len() < self.pieces.len() {
            body += &format!(
                "\n**Cut to fit a comment:** {} of {} are left out. Run `tfmoved` for all of them.\n",
                self.pieces.len() - kept.len(),
                self.pieces.len()
            );
        }
        if self.is_urgent || body.lines().count() <= MAX_UNFOLDED_LINES {
            format!("\n#### {}\n\n{body}", self.title)
        } else {
            format!("\n<details><summary>{}</summary>\n\n{body}\n</details>\n", self.title)
        }
    }
}

/// Backticks count three times, as each may lengthen both fences.
fn cost(piece: &str) -> usize {
    piece.len() + 1 + 2 * piece.matches('`').count()
}

fn fenced(language: &str, text: &str) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat((longest_run + 1).max(3));
    format!("{fence}{language}\n{text}{fence}\n")
}
