//! A case folder, and how the real engine fills it.

pub mod expected;
pub mod files;
pub mod recording;
pub mod vault;
mod workspace;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use expected::{Expected, Pending};
use recording::Recording;
use vault::Servers;

pub struct Case {
    folder: PathBuf,
}

impl Case {
    pub fn at(folder: &Path) -> Result<Self> {
        // The engine and `between.sh` run in another folder.
        let folder = folder.canonicalize().with_context(|| format!("cannot open {}", folder.display()))?;
        Ok(Self { folder })
    }

    pub fn before(&self) -> PathBuf {
        self.folder.join("before")
    }

    pub fn after(&self) -> PathBuf {
        self.folder.join("after")
    }

    pub fn plan(&self) -> PathBuf {
        self.folder.join("plan.json")
    }

    pub fn expected(&self) -> PathBuf {
        self.folder.join("expected.json")
    }

    /// Writes the plan and the state, and stores what is left to do once the answer is carried out.
    pub fn record(&self) -> Result<Pending> {
        let mut expected: Expected = files::read_json(&self.expected())?;
        let servers = self.uses_vault()?.then(Servers::start).transpose()?;
        let replan = Recording::make(self, &expected, servers.as_ref())?.replan(&expected)?;
        expected.replan = Some(replan.clone());
        files::write_json(&self.expected(), &expected)?;
        Ok(replan)
    }

    fn uses_vault(&self) -> Result<bool> {
        let sides = [files::read_tree(&self.before())?, files::read_tree(&self.after())?];
        Ok(sides.iter().flat_map(|tree| tree.values()).any(|file| String::from_utf8_lossy(file).contains("\"vault_")))
    }
}
