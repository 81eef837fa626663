//! Builds stacks from a few lines of text.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::json;

use crate::address::{Endpoint, InstanceAddress, InstanceKey, ModuleInstance};
use crate::catalog::Catalog;
use crate::config::{Module, MovedBlock, Record, RecordSubject, Repetition};
use crate::moves::{BlockOptions, BlockPlan, Obstacle};
use crate::plan::{EngineVersion, Plan};
use crate::stack::{ChangeId, Pair, Stack, StackId};

#[derive(Default)]
pub(super) struct Scene {
    pub(super) stacks: Vec<Stack>,
    pub(super) pairs: Vec<Pair>,
    pub(super) handovers: Vec<Pair>,
    pub(super) options: BlockOptions,
}

/// Each change is `ACTIONS ADDRESS [PREVIOUS_ADDRESS]`. The code declares whatever is not deleted.
pub(super) fn stack<S: AsRef<str>>(changes: &[S]) -> Stack {
    let entry = |(number, line): (usize, &S)| {
        let words: Vec<_> = line.as_ref().split(' ').collect();
        let before = (words[0] != "create").then(|| json!({ "id": format!("id-{number}") }));
        json!({
            "address": words[1],
            "previous_address": words.get(2),
            "action_reason": "delete_because_no_resource_config",
            "change": { "actions": words[0].split(',').collect::<Vec<_>>(), "before": before, "after": {} },
        })
    };
    let entries: Vec<_> = changes.iter().enumerate().map(entry).collect();
    let json = json!({ "format_version": "1.2", "terraform_version": "1.15.5", "complete": true, "resource_changes": entries });
    let plan = Plan::from_json(&json.to_string()).unwrap();
    static ROOTS: AtomicUsize = AtomicUsize::new(0);
    let folder = PathBuf::from(format!("root-{}", ROOTS.fetch_add(1, Ordering::Relaxed)));
    let mut stack = Stack::new("plan".to_owned(), plan, folder, Path::new(""));
    stack.configuration.root.folder = Some(stack.folder.clone());
    for change in stack.plan.changes.iter().filter(|change| change.is_desired()) {
        declare(&mut stack.configuration.root, &change.address);
    }
    stack
}

fn repetition(key: &InstanceKey) -> Repetition {
    match key {
        InstanceKey::None => Repetition::Single,
        InstanceKey::Index(_) => Repetition::of_unknown_count(),
        InstanceKey::Text(_) => Repetition::over_unknown_keys(),
    }
}

fn declare(root: &mut Module, address: &InstanceAddress) {
    let block = module(root, &address.module).resources.entry(address.resource.clone()).or_default();
    block.repetition = repetition(&address.key);
}

fn module<'a>(root: &'a mut Module, instance: &ModuleInstance) -> &'a mut Module {
    instance.steps().iter().fold(root, |caller, step| {
        let call = caller.calls.entry(step.name.clone()).or_default();
        if call.module.folder.is_none() {
            call.repetition = repetition(&step.key);
            call.module.folder = Some(step.name.to_string().into());
        }
        &mut call.module
    })
}

impl Scene {
    pub(super) fn new<S: AsRef<str>>(changes: &[S]) -> Self {
        Self { stacks: vec![stack(changes)], ..Self::default() }
    }

    /// A delete and a create for each move, beside the other changes.
    pub(super) fn renaming<S: AsRef<str>>(moves: &[(S, S)], others: &[&str]) -> Self {
        let renames = moves
            .iter()
            .flat_map(|(from, to)| [format!("delete {}", from.as_ref()), format!("create {}", to.as_ref())]);
        let changes: Vec<String> = renames.chain(others.iter().map(|&line| line.to_owned())).collect();
        moves.iter().fold(Self::new(&changes), |scene, (from, to)| scene.pair(from.as_ref(), to.as_ref()))
    }

    /// Adds a state that runs the same root module.
    pub(super) fn with_workspace(mut self, other: Self) -> Self {
        let stack = StackId::at(self.stacks.len());
        let moved = |id: ChangeId| ChangeId { stack, ..id };
        self.pairs.extend(other.pairs.iter().map(|pair| Pair { from: moved(pair.from), to: moved(pair.to) }));
        self.handovers.extend(other.handovers.iter().map(|pair| Pair { from: moved(pair.from), to: moved(pair.to) }));
        let real_folder = self.stacks[0].real_folder.clone();
        self.stacks.extend(other.stacks.into_iter().map(|own| Stack { real_folder: real_folder.clone(), ..own }));
        self
    }

    pub(super) fn change(&self, stack: usize, address: &str) -> ChangeId {
        let address: InstanceAddress = address.parse().unwrap();
        ChangeId {
            stack: StackId::at(stack),
            position: self.stacks[stack].plan.changes.partition_point(|change| change.address < address),
        }
    }

    /// From the first stack to the last.
    pub(super) fn pair(mut self, from: &str, to: &str) -> Self {
        self.pairs.push(Pair { from: self.change(0, from), to: self.change(self.stacks.len() - 1, to) });
        self
    }

    /// Declares a resource that has no instance, as `count = 0` does.
    pub(super) fn declaring(mut self, address: &str) -> Self {
        declare(&mut self.stacks[0].configuration.root, &address.parse().unwrap());
        self
    }

    pub(super) fn with_block(mut self, in_module: &str, from: &str, to: &str) -> Self {
        let instance =
            if let Ok(Endpoint::Module(instance)) = in_module.parse() { instance } else { ModuleInstance::root() };
        let block = MovedBlock { from: from.parse().unwrap(), to: to.parse().unwrap() };
        module(&mut self.stacks[0].configuration.root, &instance).records.push(Record::of(RecordSubject::Moved(block)));
        self
    }

    pub(super) fn on_version(mut self, minor: u32) -> Self {
        self.stacks.iter_mut().for_each(|stack| stack.plan.version = Some(EngineVersion::new(1, minor)));
        self
    }

    pub(super) fn plan(&self) -> BlockPlan {
        let secrets = &self.stacks[0].plan.secrets;
        let repairs: Vec<_> = self.handovers.iter().map(|pair| (*pair, crate::moves::Repair::HandOver)).collect();
        BlockPlan::new(&self.stacks, &self.pairs, &repairs, &Catalog::with_rules(&[]), secrets, &self.options)
    }

    /// Every block in brief, then the obstacles.
    pub(super) fn outcome(&self) -> (Vec<String>, Vec<Obstacle>) {
        let plan = self.plan();
        let mut blocks = Vec::new();
        for folder in &plan.folders {
            blocks.extend(folder.moved.iter().map(|block| format!("{} > {}", block.from, block.to)));
            blocks.extend(folder.removed.iter().map(|from| format!("removed {from}")));
            blocks.extend(folder.imports.iter().map(|import| format!("import {}", import.to)));
        }
        (blocks, plan.unexpressed.iter().map(|own| own.obstacle).collect())
    }

    #[track_caller]
    pub(super) fn gives(&self, blocks: &[&str], obstacles: &[Obstacle]) {
        let outcome = self.outcome();
        assert_eq!(outcome.0, blocks);
        assert_eq!(outcome.1, obstacles);
    }
}
