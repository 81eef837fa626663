//! Moved, removed and import blocks as HCL, laid out as `terraform fmt` would.

use std::fmt::{self, Display};
use std::path::PathBuf;

use crate::address::{Endpoint, HclString, InstanceAddress, Mode};
use crate::moves::{BlockPlan, FolderBlocks, Import, ImportKey};
use crate::plan::{Dialect, EngineVersion};

const FIRST_TOFU_WITH_REMOVED_LIFECYCLE: EngineVersion = EngineVersion::new(1, 10);
const FIRST_TERRAFORM_WITH_RESOURCE_PREFIX: EngineVersion = EngineVersion::new(1, 10);
const KEYWORDS: [&str; 14] = [
    "arg",
    "count",
    "data",
    "each",
    "ephemeral",
    "lazy",
    "local",
    "module",
    "path",
    "resource",
    "self",
    "template",
    "terraform",
    "var",
];

/// The new blocks for a root module, or for one of its local modules.
pub(crate) struct BlockFile {
    pub(crate) stack: usize,
    pub(crate) folder: PathBuf,
    pub(crate) hcl: String,
}

pub(crate) fn files(plan: &BlockPlan) -> Vec<BlockFile> {
    let file =
        |blocks: &FolderBlocks| BlockFile { stack: blocks.stack, folder: blocks.folder.clone(), hcl: hcl(blocks) };
    plan.folders.iter().map(file).collect()
}

fn hcl(blocks: &FolderBlocks) -> String {
    let syntax = Syntax { dialect: blocks.dialect, version: blocks.version };
    let moved = blocks.moved.iter().map(|block| {
        format!("moved {{\n  from = {}\n  to   = {}\n}}\n", syntax.endpoint(&block.from), syntax.endpoint(&block.to))
    });
    let removed = blocks.removed.iter().map(|from| syntax.removed(from));
    let imports = blocks.imports.iter().map(|import| syntax.import(import));
    moved.chain(removed).chain(imports).collect::<Vec<_>>().join("\n")
}

/// What one version of one engine accepts.
#[derive(Clone, Copy)]
pub(super) struct Syntax {
    pub(super) dialect: Dialect,
    pub(super) version: Option<EngineVersion>,
}

impl Syntax {
    fn predates(self, first: EngineVersion) -> bool {
        self.version.is_some_and(|version| version < first)
    }

    pub(super) fn address(self, address: &InstanceAddress) -> impl Display {
        let InstanceAddress { module, resource, key } = address;
        let needs_prefix = self.dialect == Dialect::Terraform
            && !self.predates(FIRST_TERRAFORM_WITH_RESOURCE_PREFIX)
            && resource.mode == Mode::Managed
            && KEYWORDS.contains(&resource.resource_type.as_str());
        fmt::from_fn(move |f| match (needs_prefix, module.is_root()) {
            (false, _) => address.fmt(f),
            (true, true) => write!(f, "resource.{resource}{key}"),
            (true, false) => write!(f, "{module}.resource.{resource}{key}"),
        })
    }

    fn endpoint(self, endpoint: &Endpoint) -> impl Display {
        fmt::from_fn(move |f| match endpoint {
            Endpoint::Module(module) => module.fmt(f),
            Endpoint::Resource(address) => self.address(address).fmt(f),
        })
    }

    fn removed(self, from: &Endpoint) -> String {
        let from = self.endpoint(from);
        if self.dialect == Dialect::OpenTofu && self.predates(FIRST_TOFU_WITH_REMOVED_LIFECYCLE) {
            format!(
                "# For OpenTofu only, which forgets the object. Terraform would destroy it.\nremoved {{\n  from = {from}\n}}\n"
            )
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
