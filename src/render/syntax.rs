//! Addresses as an engine wants them in blocks and commands, which is not always as its plans print them.

use std::fmt::{self, Display};

use crate::address::{Endpoint, InstanceAddress, Mode};
use crate::plan::{Dialect, EngineVersion, Plan};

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

/// What one version of one engine accepts.
#[derive(Clone, Copy)]
pub(super) struct Syntax {
    pub(super) dialect: Dialect,
    pub(super) version: Option<EngineVersion>,
}

impl Syntax {
    pub(super) fn of(plan: &Plan) -> Self {
        Self { dialect: plan.dialect, version: plan.version }
    }

    pub(super) fn predates(self, first: EngineVersion) -> bool {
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

    pub(super) fn endpoint(self, endpoint: &Endpoint) -> impl Display {
        fmt::from_fn(move |f| match endpoint {
            Endpoint::Module(module) => module.fmt(f),
            Endpoint::Resource(address) => self.address(address).fmt(f),
        })
    }
}
