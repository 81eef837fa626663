//! State moves as a migration file for tfmigrate.

use std::fmt::Write;

use super::script::{Target, eviction_comment};
use crate::address::HclString;
use crate::moves::StatePlan;
use crate::stack::Stack;

#[derive(Debug, thiserror::Error)]
pub(crate) enum MigrationError {
    #[error(
        "a tfmigrate file holds either moves within one state, or moves from one state to one other, and these are mixed; \
         drop --tfmigrate for a script that does them all"
    )]
    Mixed,
    #[error("a tfmigrate file cannot lead to the state of {0}; drop --tfmigrate for a script that can")]
    Unreachable(String),
}

pub(crate) fn tfmigrate(plan: &StatePlan, stacks: &[Stack], targets: &[Target<'_>]) -> Result<String, MigrationError> {
    let commands = plan.commands(stacks);
    let Some(first) = commands.first() else { return Ok(String::new()) };
    if commands.iter().any(|own| (own.from_stack, own.to_stack) != (first.from_stack, first.to_stack)) {
        return Err(MigrationError::Mixed);
    }
    let (source, destination) = (&targets[first.from_stack], &targets[first.to_stack]);
    let (kind, sides) = match first.crosses_states() {
        true => ("multi_state", vec![("from_", source), ("to_", destination)]),
        false => ("state", vec![("", source)]),
    };
    let mut settings = Vec::new();
    for (prefix, target) in sides {
        if !target.access.is_ordinary() || target.stack.state_file.is_some() {
            return Err(MigrationError::Unreachable(target.stack.label.clone()));
        }
        settings.extend(target.folders.first().map(|folder| (format!("{prefix}dir"), folder.to_string_lossy())));
        settings
            .extend(target.access.workspace.as_ref().map(|workspace| (format!("{prefix}workspace"), workspace.into())));
    }
    let width = settings.iter().map(|(name, _)| name.len()).max().unwrap_or(0);

    let mut text = format!(
        "# Written by tfmoved. tfmigrate refuses to push while the plan still has changes, unless `force = true`.\n\
         {}migration \"{kind}\" \"tfmoved\" {{\n",
        eviction_comment(plan, stacks)
    );
    for (name, value) in &settings {
        let _ = writeln!(text, "  {name:width$} = {}", HclString(value));
    }
    text.push_str("\n  actions = [\n");
    for command in &commands {
        let action = format!("mv {} {}", source.word(&command.from), destination.word(&command.to));
        let _ = writeln!(text, "    {},", HclString(&action));
    }
    Ok(text + "  ]\n}\n")
}
