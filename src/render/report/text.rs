//! The report for a terminal.

use super::Report;
use super::page::Page;

impl Report<'_> {
    pub(crate) fn text(&self, is_coloured: bool) -> String {
        let mut page = Page::new(is_coloured);
        page.heading(&self.heading());
        self.sections().iter().for_each(|section| page.section(section));
        page.table("Each state", &self.totals_by_state());
        page.ending(self.conclusion(), self.next_step())
    }
}
