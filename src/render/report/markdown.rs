//! The report as a pull request comment.
//!
//! Addresses and values only ever stand inside code fences longer than any run of backticks in them,
//! so nothing from a plan can open a tag, a link or a mention.

use super::Report;
use super::outline::{Entry, Section, Tone};
use super::verdict::found;
use crate::analysis::Analysis;
use crate::moves::BlockPlan;
use crate::render::blocks;
use crate::text::{counted, printable};

/// GitHub takes 65,536 characters. Bytes are counted, which can only be more.
const MAX_BYTES: usize = 65_000;
/// Room for each part's heading, fence and note.
const OVERHEAD: usize = 300;
const MAX_UNFOLDED_LINES: usize = 20;

pub(super) struct Part {
    title: String,
    language: &'static str,
    /// What may be left out only as a whole: an entry, or a block.
    pieces: Vec<String>,
    is_urgent: bool,
}

impl Report<'_> {
    pub(crate) fn markdown(&self) -> String {
        fitted(self.summary(), self.parts(), self.next_step())
    }

    fn summary(&self) -> String {
        let mut out = title(&self.dangers(), self.analysis.moves.len(), "no moves and no hazards");
        out.extend(self.conclusion().map(|own| format!("**{}**\n\n", own.line)));
        out.push_str("| | Add | Change | Destroy |\n| --- | ---: | ---: | ---: |\n");
        out.extend(
            self.totals().iter().map(|(label, totals)| {
                format!("| {label} | {} | {} | {} |\n", totals.add, totals.change, totals.destroy)
            }),
        );
        out
    }

    fn parts(&self) -> Vec<Part> {
        let mut parts = vec![Part::of_lines("Notes", self.notes())];
        let sections = Report { shows_hcl: false, ..self.clone() }.sections();
        parts.extend(sections.into_iter().map(Part::of_section));
        parts.push(self.blocks_part());
        parts.push(Part::of_lines("Each state", self.totals_by_state()));
        parts
    }

    fn blocks_part(&self) -> Part {
        let Analysis { repairs, catalog, secrets, .. } = self.analysis;
        let with_repairs = (!repairs.is_empty()).then(|| {
            BlockPlan::new(self.stacks, &self.analysis.pairs(), repairs, catalog, secrets, &self.block_options)
        });
        let left_out = self.blocks().unexpressed.len();
        let source = if self.has_printed_plan() { " on the folder or the plan JSON" } else { "" };
        let warning = (left_out > 0)
            .then(|| format!("Blocks cannot express {}: use `tfmoved script`{source}.", counted(left_out, "move")));
        let files = blocks::files(with_repairs.as_ref().unwrap_or(self.blocks())).into_iter().map(|file| {
            let needs_heading = self.stacks.len() > 1 || file.folder != self.stacks[file.stack].folder;
            let place = match self.stacks[file.stack].is_unread() {
                true => "the root module".to_owned(),
                false => printable(&file.folder.display().to_string()).into_owned(),
            };
            (needs_heading.then_some(place), file.hcl)
        });
        Part::of_blocks(warning, files)
    }
}

pub(super) fn title(dangers: &[(usize, &str)], moves: usize, otherwise: &str) -> String {
    let found = found(&[dangers, &[(moves, "move")]].concat());
    format!("### tfmoved: {}\n\n", found.as_deref().unwrap_or(otherwise))
}

/// The whole comment, with its parts cut so that it is not too long.
pub(super) fn fitted(mut out: String, mut parts: Vec<Part>, next_step: Option<String>) -> String {
    parts.retain(|part| !part.pieces.is_empty());
    let ending = next_step
        .map(|command| format!("\nNext:\n\n{}", fenced("sh", &format!("{command}\n"))))
        .filter(|ending| ending.len() < MAX_BYTES / 10)
        .unwrap_or_default();
    for (position, part) in parts.iter().enumerate() {
        // Earlier parts matter more, but each later one keeps room for its first lines.
        let reserved: usize =
            parts[position + 1..].iter().map(|later| OVERHEAD + later.size().min(MAX_BYTES / 2 / parts.len())).sum();
        out.push_str(&part.render(MAX_BYTES.saturating_sub(out.len() + reserved + ending.len() + OVERHEAD)));
    }
    out + &ending
}

impl Part {
    pub(super) fn of_lines(title: &str, lines: impl IntoIterator<Item = String>) -> Self {
        let pieces = lines.into_iter().map(|line| line + "\n").collect();
        Self { title: title.to_owned(), language: "text", pieces, is_urgent: false }
    }

    pub(super) fn of_section(section: Section) -> Self {
        let is_urgent = section.tone != Tone::Good;
        let piece = |entry: &Entry| {
            entry
                .details
                .iter()
                .fold(format!("{}\n", entry.headline), |piece, line| piece + format!("  {line}").trim_end() + "\n")
        };
        Self { pieces: section.entries.iter().map(piece).collect(), title: section.title, language: "text", is_urgent }
    }

    /// Each file's blocks, under its folder where that needs saying.
    pub(super) fn of_blocks(warning: Option<String>, files: impl Iterator<Item = (Option<String>, String)>) -> Self {
        let mut pieces = Vec::from_iter(warning.map(|line| format!("# {line}\n")));
        for (folder, hcl) in files {
            pieces.extend(folder.map(|folder| format!("# In {folder}\n")));
            pieces.extend(hcl.split_terminator("\n\n").map(|block| format!("{}\n", block.trim_end())));
        }
        Self { title: "Blocks to paste".to_owned(), language: "hcl", pieces, is_urgent: false }
    }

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
        let mut body = fenced(self.language, &kept.join(if self.language == "hcl" { "\n" } else { "" }));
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
