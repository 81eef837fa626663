//! The report for a terminal. Its colour codes are stripped where they are not wanted.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};

use super::Report;
use super::outline::{Tone, verdict_line};
use crate::text::printable;

const BOLD: Style = Style::new().bold();

fn style(tone: Tone) -> Style {
    let colour = match tone {
        Tone::Danger => AnsiColor::Red,
        Tone::Doubt => AnsiColor::Yellow,
        Tone::Good => AnsiColor::Green,
    };
    colour.on_default().bold()
}

impl Report<'_> {
    pub(crate) fn text(&self, is_coloured: bool) -> String {
        let mut out = String::new();
        let mut line = |style: Style, text: &str| {
            let style = if is_coloured { style } else { Style::new() };
            let _ = writeln!(out, "{style}{}{style:#}", text.trim_end());
        };
        let notices = self.analysis.notices.iter().map(|notice| format!("Note: {}", printable(&notice.to_string())));
        let engines = self.stacks.iter().filter_map(|stack| {
            Some(format!("Read {} with {}", printable(&stack.label), printable(stack.engine.as_ref()?)))
        });
        let preface: Vec<String> = engines.chain(notices).collect();
        for text in preface.iter().map(String::as_str).chain((!preface.is_empty()).then_some("")) {
            line(Style::new(), text);
        }
        for section in self.sections() {
            line(style(section.tone), &section.title);
            for (depth, text) in section.lines() {
                line(if depth == 1 { BOLD } else { Style::new() }, &format!("{}{text}", "  ".repeat(depth)));
            }
            line(Style::new(), "");
        }
        if self.analysis.moves.is_empty() {
            line(BOLD, "No moves found");
            line(Style::new(), "");
        }
        for (label, totals) in self.totals() {
            let label = format!("{label}:");
            line(
                Style::new(),
                &format!(
                    "{label:19} {} to add, {} to change, {} to destroy",
                    totals.add, totals.change, totals.destroy
                ),
            );
        }
        for (position, text) in self.totals_by_state().iter().enumerate() {
            if position == 0 {
                line(Style::new(), "");
            }
            line(Style::new(), &format!("  {text}"));
        }
        let verdict = self.verdict.map(|verdict| {
            (style(if verdict.failures.is_empty() { Tone::Good } else { Tone::Danger }), verdict_line(verdict))
        });
        for (style, text) in
            verdict.into_iter().chain(self.next_step().map(|command| (BOLD, format!("Next: {command}"))))
        {
            line(Style::new(), "");
            line(style, &text);
        }
        out
    }
}
