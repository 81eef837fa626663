//! The layout and colours of a report on a terminal.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};

use super::outline::{Section, Tone};
use super::verdict::Conclusion;

const PLAIN: Style = Style::new();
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

    fn line(&mut self, style: Style, depth: usize, text: &str) {
        let (style, indent) = (if self.is_coloured { style } else { PLAIN }, "  ".repeat(depth));
        let _ = writeln!(self.text, "{style}{}{style:#}", format!("{indent}{text}").trim_end());
    }

    fn title(&mut self, style: Style, text: &str) {
        if !self.text.is_empty() {
            self.text.push('\n');
        }
        self.line(style, 0, text);
    }

    pub(super) fn heading(&mut self, lines: &[String]) {
        for (position, line) in lines.iter().enumerate() {
            self.line(if position == 0 { BOLD } else { PLAIN }, 0, line);
        }
    }

    pub(super) fn section(&mut self, section: &Section) {
        self.title(style(section.tone), &section.title);
        for entry in &section.entries {
            self.line(BOLD, 1, &entry.headline);
            entry.details.iter().for_each(|line| self.line(PLAIN, 2, line));
        }
    }

    pub(super) fn table(&mut self, title: &str, rows: &[String]) {
        if !rows.is_empty() {
            self.title(BOLD, title);
            rows.iter().for_each(|row| self.line(PLAIN, 1, row));
        }
    }

    pub(super) fn ending(mut self, conclusion: Option<Conclusion>, next_step: Option<String>) -> String {
        conclusion.iter().for_each(|own| self.title(style(own.tone), &own.line));
        next_step.iter().for_each(|command| self.title(BOLD, &format!("Next: {command}")));
        self.text
    }
}
