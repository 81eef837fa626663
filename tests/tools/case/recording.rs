//! Applies the old code, plans the new, and tries the answer.

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use serde::Deserialize;

use super::expected::{Action, Address, Expected, Pair, Pending, Via};
use super::vault::Servers;
use super::workspace::Workspace;
use super::{Case, files};

/// The old state under the new code, and the plan that they gave.
pub struct Recording<'a> {
    workspace: Workspace<'a>,
    plan: Plan,
}

impl<'a> Recording<'a> {
    /// Writes the case's `plan.json`, `plan.txt` and `state.json`.
    pub fn make(case: &Case, expected: &Expected, servers: Option<&'a Servers>) -> Result<Self> {
        let workspace = Workspace::new(expected.engine, servers)?;
        workspace.load(&case.before())?;
        workspace.run(&["apply", "-auto-approve", "-no-color", "-parallelism=50"])?;
        let script = case.folder.join("between.sh");
        if script.exists() {
            workspace.run_script(&script)?;
        }
        workspace.load(&case.after())?;
        let plan = workspace.plan(&expected.plan_args)?;
        files::write(&case.plan(), &plan)?;
        files::write(&case.folder.join("plan.txt"), workspace.printed_plan(&expected.plan_args)?)?;
        files::write(&case.folder.join("state.json"), files::read(&workspace.folder().join("terraform.tfstate"))?)?;
        Ok(Self { workspace, plan: serde_json::from_str(&plan)? })
    }

    /// Carries out the answer, and returns what the engine still plans.
    pub fn replan(self, expected: &Expected) -> Result<Pending> {
        let pairs = expected.answer();
        if pairs.is_empty() {
            return Ok(self.plan.pending());
        }
        match expected.via {
            Via::Blocks => self.write_blocks(&pairs)?,
            Via::State => self.move_in_state(&pairs)?,
        }
        Ok(serde_json::from_str::<Plan>(&self.workspace.plan(&expected.replan_args)?)?.pending())
    }

    fn write_blocks(&self, pairs: &[Pair]) -> Result<()> {
        let blocks = pairs.iter().map(|(from, to)| format!("moved {{\n  from = {from}\n  to   = {to}\n}}\n"));
        files::write(&self.workspace.folder().join("zz_answer.tf"), blocks.collect::<String>())
    }

    /// `state mv` refuses an occupied address, so every object is parked before any arrives.
    fn move_in_state(&self, pairs: &[Pair]) -> Result<()> {
        let relocate = |from: &str, to: &str| self.workspace.run(&["state", "mv", from, to]);
        let listing = self.workspace.run(&["state", "list"])?;
        let mut occupied: BTreeSet<&str> = listing.lines().collect();
        let mut parked = Vec::new();
        for (number, (from, to)) in pairs.iter().enumerate() {
            let spot = format!("{}.parked_{number}", self.plan.type_of(to)?);
            relocate(&from.0, &spot)?;
            occupied.remove(from.0.as_str());
            parked.push((spot, to.0.as_str()));
        }
        for (spot, to) in parked {
            if occupied.contains(to) {
                relocate(to, &format!("{spot}_evicted"))?;
            }
            relocate(&spot, to)?;
        }
        Ok(())
    }
}

/// The little that recording needs of a plan. tfmoved's own reader is what the cases test.
#[derive(Deserialize)]
struct Plan {
    #[serde(default)]
    resource_changes: Vec<Entry>,
}

#[derive(Deserialize)]
struct Entry {
    address: Address,
    r#type: String,
    change: Change,
}

#[derive(Deserialize)]
struct Change {
    actions: Vec<String>,
}

impl Plan {
    fn type_of(&self, address: &Address) -> Result<&str> {
        let entry = self.resource_changes.iter().find(|entry| entry.address == *address);
        entry.map(|entry| entry.r#type.as_str()).with_context(|| format!("the plan has no {address} to move to"))
    }

    fn pending(&self) -> Pending {
        let mut pending = Pending::new();
        for entry in &self.resource_changes {
            let action = match entry.change.actions.iter().map(String::as_str).collect::<Vec<_>>()[..] {
                ["delete"] => Action::Delete,
                ["create"] => Action::Create,
                ["update"] => Action::Update,
                ["forget"] => Action::Forget,
                [_, _] => Action::Replace,
                _ => continue,
            };
            pending.entry(action).or_default().push(entry.address.clone());
        }
        pending
    }
}
