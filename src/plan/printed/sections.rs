//! Goes through the engine's lines once, and sorts out resources, outputs and what is said of the whole plan.

use super::PrintedError;
use super::diff::{Body, Mark, Member, Parser};
use super::heading::{Heading, Subject, split_address};
use super::log::Line;
use super::summary::{self, Summary};
use crate::address::InstanceAddress;
use crate::plan::{Dialect, EngineVersion, PlanKind};
use crate::value::Text;

#[derive(Default)]
pub(super) struct Sections {
    pub(super) entries: Vec<(Heading, Body)>,
    pub(super) outputs: Vec<Member>,
    /// Each object that the log shows being refreshed, with its id.
    pub(super) refreshed: Vec<(InstanceAddress, Option<Text>)>,
    pub(super) summary: Option<Summary>,
    pub(super) dialect: Option<Dialect>,
    pub(super) version: Option<EngineVersion>,
    pub(super) kind: Option<PlanKind>,
}

impl Sections {
    pub(super) fn read(lines: &[Line<'_>]) -> Result<Self, PrintedError> {
        let (mut sections, mut parser) = (Self::default(), Parser::new(lines));
        while let Some(line) = parser.next_line() {
            if let Some(heading) = Heading::read(line) {
                sections.add_entry(heading, &mut parser)?;
            } else if line.trim_end() == "Changes to Outputs:" {
                sections.add_outputs(&mut parser)?;
            } else if opens_a_resource(line) {
                // Its heading is missing or not understood, and the totals do not count every kind of entry.
                return Err(parser.damaged());
            } else {
                sections.add_prose(line)?;
            }
        }
        Ok(sections)
    }

    fn add_entry(&mut self, mut heading: Heading, parser: &mut Parser<'_, '_>) -> Result<(), PrintedError> {
        let body = loop {
            let line = parser.next_line().ok_or(PrintedError::Unfinished)?;
            match heading.open(line) {
                Some("{") => break parser.resource()?,
                Some("{}") => break Body::default(),
                None if line.trim_start().starts_with(['#', '(']) || line.trim().is_empty() => heading.add_remark(line),
                _ => return Err(parser.damaged()),
            }
        };
        if heading.subject == Subject::Deferred {
            self.kind = Some(PlanKind::Deferred);
        }
        self.entries.push((heading, body));
        Ok(())
    }

    fn add_outputs(&mut self, parser: &mut Parser<'_, '_>) -> Result<(), PrintedError> {
        while let Some((mark, text)) = parser.peek().map(Mark::split) {
            if text.starts_with("# ") {
                parser.next_line();
            } else if mark != Mark::None && text.contains(" = ") {
                self.outputs.push(parser.output()?);
            } else {
                break;
            }
        }
        Ok(())
    }

    fn add_prose(&mut self, line: &str) -> Result<(), PrintedError> {
        if summary::says_it_failed(line) {
            return Err(PrintedError::Failed);
        }
        let stated = Summary::read(line);
        // Atlantis repeats the line beneath the plan.
        if stated.zip(self.summary).is_some_and(|(own, earlier)| own != earlier) {
            return Err(PrintedError::Several);
        }
        self.summary = self.summary.or(stated).or(summary::says_no_resource_changes(line).then(Summary::default));
        if line.contains("Warning: Resource targeting is in effect") {
            self.kind = Some(PlanKind::Partial);
        } else if line.starts_with(summary::REFRESH_ONLY) {
            self.kind = Some(PlanKind::RefreshOnly);
        } else if line.contains(": Refreshing state...") {
            self.refreshed.extend(refreshed(line));
        }
        for dialect in [Dialect::Terraform, Dialect::OpenTofu] {
            let Some(rest) = line.strip_prefix(&format!("{dialect} ")) else { continue };
            if rest.starts_with("will perform") || self.dialect.is_none() {
                self.dialect = Some(dialect);
            }
            self.version = self.version.or(rest.strip_prefix('v').and_then(|rest| EngineVersion::parse(rest.trim())));
        }
        Ok(())
    }
}

fn opens_a_resource(line: &str) -> bool {
    let text = line.trim_start_matches([' ', '+', '-', '~', '!', '/', '.']);
    let is_marked = !line[..line.len() - text.len()].trim().is_empty();
    is_marked && text.starts_with("resource \"") && text.trim_end().ends_with("\" {")
}

/// `aws_vpc.main: Refreshing state... [id=vpc-1]`. A deposed object's line has more after the address.
fn refreshed(line: &str) -> Option<(InstanceAddress, Option<Text>)> {
    let (address, rest) = split_address(line)?;
    let id = rest.strip_prefix(": Refreshing state...")?.trim().strip_prefix("[id=");
    // A long id may be shortened.
    Some((address, id.and_then(|id| id.strip_suffix(']')).filter(|id| !id.contains("...")).map(Text::from)))
}
