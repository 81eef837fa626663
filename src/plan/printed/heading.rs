//! The remarks above a resource, which give its address and its action.

use crate::address::{InstanceAddress, Quoting};
use crate::plan::{Action, Order, ReplaceReason, Role};

pub(super) struct Heading {
    pub(super) address: InstanceAddress,
    pub(super) previous_address: Option<InstanceAddress>,
    pub(super) subject: Subject,
    pub(super) role: Role,
    pub(super) is_tainted: bool,
    pub(super) reason: Option<Reason>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Subject {
    Change(Action),
    Read,
    /// What the refresh found, which is no part of the plan.
    Drift {
        is_gone: bool,
    },
    Deferred,
}

/// Why an object is destroyed or forgotten.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reason {
    NoBlock,
    NoModule,
    /// `lifecycle { destroy = false }`.
    Spared,
    Other,
}

impl Heading {
    pub(super) fn of_unchanged(address: &InstanceAddress) -> Self {
        let (address, subject) = (address.clone(), Subject::Change(Action::NoOp));
        Self { address, previous_address: None, subject, role: Role::Current, is_tainted: false, reason: None }
    }

    /// `# aws_vpc.main will be created`.
    pub(super) fn read(line: &str) -> Option<Self> {
        let (mut address, rest) = split_address(line.trim().strip_prefix("# ")?)?;
        let deposed = rest.strip_prefix("(deposed object ").and_then(|rest| rest.split_once(") "));
        let words = deposed.map_or(rest, |(_, words)| words);
        let says = |phrase: &str| words.contains(phrase);
        let (mut previous_address, mut role) = (None, if deposed.is_some() { Role::Deposed } else { Role::Current });
        let subject = if let Some(destination) = words.strip_prefix("has moved to ") {
            let (destination, rest) = split_address(destination)?;
            previous_address = Some(std::mem::replace(&mut address, destination));
            role = if rest.starts_with("(deposed") { Role::Deposed } else { role };
            Subject::Change(Action::NoOp)
        } else if says("replaced") && says("not be destroyed") {
            Subject::Change(Action::ForgetAndCreate)
        } else if says("replaced") {
            let reasons = [
                ("tainted", ReplaceReason::Tainted),
                ("as requested", ReplaceReason::Requested),
                ("replace_triggered_by", ReplaceReason::Triggered),
            ];
            let reason = reasons.into_iter().find(|(phrase, _)| says(phrase));
            Subject::Change(Action::Replace(Order::DeleteFirst, reason.map_or(ReplaceReason::Forced, |own| own.1)))
        } else if says("will no longer be managed") || says("will be removed from") {
            Subject::Change(Action::Forget)
        } else {
            match words {
                "will be created" => Subject::Change(Action::Create),
                "will be destroyed" => Subject::Change(Action::Delete),
                "will be updated in-place" => Subject::Change(Action::Update),
                "will be imported" => {
                    role = Role::Imported;
                    Subject::Change(Action::NoOp)
                }
                "will be read during apply" => Subject::Read,
                "has changed" | "has been changed" => Subject::Drift { is_gone: false },
                "has been deleted" => Subject::Drift { is_gone: true },
                "was deferred" => Subject::Deferred,
                _ => return None,
            }
        };
        Some(Self { address, previous_address, subject, role, is_tainted: says("is tainted"), reason: None })
    }

    /// A further line, such as `# (moved from aws_vpc.old)`.
    pub(super) fn add_remark(&mut self, line: &str) {
        let remark = line.trim().trim_start_matches(['#', ' ', '(']).trim_end_matches(')');
        if let Some(origin) = remark.strip_prefix("moved from ") {
            self.previous_address = split_address(origin).map(|(address, _)| address);
        } else if ["imported ", "will be imported"].iter().any(|start| remark.starts_with(start)) {
            self.role = Role::Imported;
        } else if let Some(cause) = remark.strip_prefix("because ") {
            self.reason = Some(match cause.strip_suffix(" is not in configuration") {
                _ if cause.starts_with("lifecycle.destroy") => Reason::Spared,
                Some(subject) if subject.ends_with(", which") => Reason::Other,
                Some(subject) if subject.starts_with("module.") => Reason::NoModule,
                Some(_) => Reason::NoBlock,
                None => Reason::Other,
            });
        }
    }

    /// Takes the line that opens the body, as in `+/- resource "aws_vpc" "main" {`, and gives what follows the name.
    pub(super) fn open<'t>(&mut self, line: &'t str) -> Option<&'t str> {
        let (symbol, rest) = line.split_once("resource \"").or_else(|| line.split_once("data \""))?;
        let (symbol, resource) = (symbol.replace(' ', ""), &self.address.resource);
        if symbol.len() > 3 {
            return None;
        }
        if let Subject::Change(action @ Action::Replace(..)) = &mut self.subject {
            *action = match (&*symbol, *action) {
                ("+/-", Action::Replace(_, reason)) => Action::Replace(Order::CreateFirst, reason),
                ("./+" | "+/.", _) => Action::ForgetAndCreate,
                (_, action) => action,
            };
        }
        Some(rest.strip_prefix(&format!("{}\" \"{}\" ", resource.resource_type, resource.name))?.trim_end())
    }
}

/// The address that the text starts with, and the words after it. A key may hold spaces, colons and quotes.
pub(super) fn split_address(text: &str) -> Option<(InstanceAddress, &str)> {
    let (mut is_quoted, mut is_escaped) = (false, false);
    let end = text.find(|c: char| {
        is_quoted ^= c == '"' && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        !is_quoted && matches!(c, ' ' | ':')
    });
    let (address, rest) = text.split_at(end.unwrap_or(text.len()));
    let parse = |quoting| InstanceAddress::parse(address, quoting).ok();
    Some((parse(Quoting::Hcl).or_else(|| parse(Quoting::Go))?, rest.trim_start()))
}
