//! The report for a terminal. Its colour codes are stripped where they are not wanted.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};

use super::Report;
use super::outline::{Section, Tone};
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

/// The parts of a report, with an empty line between two.
pub(super) struct Page {
    text: String,
    is_coloured: bool,
}

impl Page {
    pub(super) fn new(is_coloured: bool) -> Self {
        Self { text: String::new(), is_coloured }
    }

    fn line(&mut self, style: Style, text: &str) {
        let style = if self.is_coloured { style } else { Style::new() };
        let _ = writeln!(self.text, "{style}{}{style:#}", text.trim_end());
    }

    fn paragraph(&mut self, style: Style, lines: impl IntoIterator<Item = String>) {
        for (position, line) in lines.into_iter().enumerate() {
            if position == 0 && !self.text.is_empty() {
                self.text.push('\n');
            }
            self.line(style, &line);
        }
    }

    pub(super) fn plain(&mut self, lines: impl IntoIterator<Item = String>) {
        self.paragraph(Style::new(), lines);
    }

    pub(super) fn section(&mut self, section: &Section) {
        self.paragraph(style(section.tone), [section.title.clone()]);
        for (depth, text) in section.lines() {
            self.line(if depth == 1 { BOLD } else { Style::new() }, &format!("{}{text}", "  ".repeat(depth)));
        }
    }

    pub(super) fn no_moves(&mut self) {
        self.paragraph(BOLD, ["No moves found".to_owned()]);
    }

    pub(super) fn ending(mut self, verdict: Option<(bool, String)>, next_step: Option<String>) -> String {
        if let Some((has_passed, line)) = verdict {
            self.paragraph(style(if has_passed { Tone::Good } else { Tone::Danger }), [line]);
        }
        self.paragraph(BOLD, next_step.map(|command| format!("Next: {command}")));
        self.text
    }
}

impl Report<'_> {
    pub(crate) fn text(&self, is_coloured: bool) -> String {
        let mut page = Page::new(is_coloured);
        let notices = self.analysis.notices.iter().map(|notice| format!("Note: {}", printable(&notice.to_string())));
        let engines = self.stacks.iter().filter_map(|stack| {
            Some(format!("Read {} with {}", printable(&stack.label), printable(stack.engine.as_ref()?)))
        });
        page.plain(engines.chain(notices));
        self.sections().iter().for_each(|section| page.section(section));
        if self.analysis.moves.is_empty() {
            page.no_moves();
        }
        page.plain(self.totals().into_iter().map(|(label, totals)| {
            let label = format!("{label}:");
            format!("{label:19} {} to add, {} to change, {} to destroy", totals.add, totals.change, totals.destroy)
        }));
        page.plain(self.totals_by_state().iter().map(|text| format!("  {text}")));
        page.ending(self.verdict_line(), self.next_step())
    }
}
