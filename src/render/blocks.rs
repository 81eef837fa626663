//! Moved, removed and import blocks as HCL, laid out as `terraform fmt` would.

use std::path::PathBuf;

use super::syntax::Syntax;
use crate::address::{Endpoint, HclString};
use crate::config::MovedBlock;
use crate::moves::{BlockPlan, FolderBlocks, Import, ImportKey};
use crate::plan::{Dialect, EngineVersion};
use crate::stack::StackId;

pub(crate) const OPENTOFU_ONLY: &str = "# For OpenTofu only, which forgets the object. Terraform would destroy it.";
const FIRST_TOFU_WITH_REMOVED_LIFECYCLE: EngineVersion = EngineVersion::new(1, 10);

/// The new blocks for a root module, or for one of its local modules.
pub(crate) struct BlockFile {
    pub(crate) stack: StackId,
    pub(crate) folder: PathBuf,
    pub(crate) hcl: String,
}

pub(crate) fn files(plan: &BlockPlan) -> Vec<BlockFile> {
    let file =
        |blocks: &FolderBlocks| BlockFile { stack: blocks.stack, folder: blocks.folder.clone(), hcl: hcl(blocks) };
    plan.folders.iter().map(file).collect()
}

pub(crate) fn hcl(blocks: &FolderBlocks) -> String {
    each(blocks).map(|block| block.hcl).collect::<Vec<String>>().join("\n")
}

pub(super) struct SpelledBlock {
    /// The addresses that it names.
    pub(super) ends: Vec<Endpoint>,
    pub(super) hcl: String,
}

pub(super) fn each(blocks: &FolderBlocks) -> impl Iterator<Item = SpelledBlock> {
    let syntax = Syntax { dialect: blocks.dialect, version: blocks.version };
    let spelled = |ends: Vec<Endpoint>, hcl: String| SpelledBlock { ends, hcl };
    let moved = (blocks.moved.iter())
        .map(move |own| spelled(vec![own.from.clone(), own.to.clone()], syntax.moved(&own.from, &own.to)));
    let removed = blocks.removed.iter().map(move |from| spelled(vec![from.clone()], syntax.removed(from)));
    let imports =
        blocks.imports.iter().map(move |own| spelled(vec![Endpoint::Resource(own.to.clone())], syntax.import(own)));
    moved.chain(removed).chain(imports)
}

/// For when there is no plan yet to say which engine will read them.
pub(crate) fn moved_hcl<'a>(blocks: impl IntoIterator<Item = &'a MovedBlock>) -> String {
    let syntax = Syntax { dialect: Dialect::Terraform, version: None };
    blocks.into_iter().map(|block| syntax.moved(&block.from, &block.to)).collect::<Vec<String>>().join("\n")
}

impl Syntax {
    fn moved(self, from: &Endpoint, to: &Endpoint) -> String {
        format!("moved {{\n  from = {}\n  to   = {}\n}}\n", self.endpoint(from), self.endpoint(to))
    }

    fn removed(self, from: &Endpoint) -> String {
        let from = self.endpoint(from);
        if self.dialect == Dialect::OpenTofu && self.predates(FIRST_TOFU_WITH_REMOVED_LIFECYCLE) {
            format!("{OPENTOFU_ONLY}\nremoved {{\n  from = {from}\n}}\n")
        } else {
            format!("removed {{\n  from = {from}\n\n  lifecycle {{\n    destroy = false\n  }}\n}}\n")
        }
    }

    fn import(self, import: &Import) -> String {
        let key = match &import.key {
            ImportKey::Id(id) => format!("id = {}", HclString(id)),
            ImportKey::Identity(members) => {
                let members: Vec<_> =
                    members.iter().map(|(name, value)| (member_name(name), HclString(value))).collect();
                let width = members.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
                let lines: String =
                    members.iter().map(|(name, value)| format!("    {name:width$} = {value}\n")).collect();
                format!("identity = {{\n{lines}  }}")
            }
        };
        format!("import {{\n  to = {}\n  {key}\n}}\n", self.address(&import.to))
    }
}

fn member_name(name: &str) -> String {
    let is_identifier = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        && !["for", "null"].contains(&name);
    if is_identifier { name.to_owned() } else { HclString(name).to_string() }
}
