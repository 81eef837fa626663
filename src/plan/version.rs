//! Which engine made a plan, and what it can do.

use std::fmt;

use crate::address::Quoting;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Dialect {
    Terraform,
    #[serde(rename = "tofu")]
    OpenTofu,
}

impl Dialect {
    pub(crate) fn command(self) -> &'static str {
        match self {
            Self::Terraform => "terraform",
            Self::OpenTofu => "tofu",
        }
    }
}

impl fmt::Display for Dialect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Terraform => "Terraform",
            Self::OpenTofu => "OpenTofu",
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Deserialize)]
#[serde(from = "[u32; 2]")]
pub(crate) struct EngineVersion {
    major: u32,
    minor: u32,
    patch: u32,
}

impl EngineVersion {
    pub(crate) const fn new(major: u32, minor: u32) -> Self {
        Self { major, minor, patch: 0 }
    }

    /// Reads `1.15.5` or `1.6.0-beta2`.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let mut parts = text.trim_start_matches('v').split(['.', '-', '+']).map(|part| part.parse().ok());
        Some(Self { major: parts.next()??, minor: parts.next()??, patch: parts.next().flatten().unwrap_or(0) })
    }
}

impl Quoting {
    /// How that engine spells the keys in an address.
    pub(crate) fn of(version: Option<EngineVersion>) -> Self {
        const FIRST_WITH_HCL_QUOTING: EngineVersion = EngineVersion::new(1, 3);
        if version.is_some_and(|version| version < FIRST_WITH_HCL_QUOTING) { Self::Go } else { Self::Hcl }
    }
}

impl From<[u32; 2]> for EngineVersion {
    fn from([major, minor]: [u32; 2]) -> Self {
        Self::new(major, minor)
    }
}

impl fmt::Display for EngineVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}.{}", self.major, self.minor, self.patch)
    }
}
