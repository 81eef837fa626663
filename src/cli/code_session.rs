//! What every command starts with under `--no-plan`: the base opened, the modules found and compared.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::common::CommonArgs;
use super::error::{CliError, CodeError};
use crate::address::Endpoint;
use crate::base::Base;
use crate::config::{Disk, Files, MovedBlock};
use crate::diff::{Diff, DiffError, Differ, Explanation, Reach};
use crate::plan::Dialect;
use crate::render::report::CodeReport;
use crate::settings::{self, DirectedPair, Directions, Qualified};
use crate::text::relative_to;

pub(super) struct CodeSession {
    pub(super) diff: Diff,
    pub(super) dialect: Dialect,
    base: String,
    here: PathBuf,
}

/// The base and the folders to compare with it.
struct Comparison<'a> {
    common: &'a CommonArgs,
    base: Base,
    here: PathBuf,
}

impl CodeSession {
    pub(super) fn open(common: &CommonArgs, base: &Path) -> Result<Self, CliError> {
        let comparison = Comparison::new(common, base)?;
        let settings_of = |folder: &Path| comparison.settings_in(folder);
        let mut differ = comparison.differ(&settings_of);
        let reach = comparison.reach();
        let folders = comparison.modules(&mut differ, &reach);
        let directed = folders.iter().map(|folder| Ok((folder.as_path(), comparison.directions(folder, &folders)?)));
        let mut modules = differ.compare(&directed.collect::<Result<Vec<_>, CliError>>()?)?;
        // Among several modules, a pair must fit one.
        let is_unused = |block: &MovedBlock| modules.iter().all(|own| own.findings.unused_pairs.contains(block));
        if let Some(block) = common.given_blocks().into_iter().find(is_unused) {
            return Err(DiffError::Pair(block.into(), "it fits none of the changed modules").into());
        }
        let sources: Vec<PathBuf> = common.sources.paths().iter().filter_map(|own| Disk.real(own)).collect();
        for old in if common.sources.is_recursive() { comparison.base.vanished() } else { &[] } {
            let place = comparison.base.place_of(old);
            if sources.iter().any(|top| place.starts_with(top)) {
                modules.extend(differ.lost(old, &comparison.directions(&place, &folders)?));
            }
        }
        Ok(Self {
            diff: Diff { modules, gaps: differ.gaps(&reach) },
            dialect: common.sources.dialect().unwrap_or(Dialect::Terraform),
            base: comparison.base.to_string(),
            here: comparison.here.clone(),
        })
    }

    pub(super) fn report(&self, common: &CommonArgs) -> CodeReport<'_> {
        CodeReport {
            diff: &self.diff,
            base: self.base.clone(),
            here: &self.here,
            verdict: None,
            detail: common.detail(),
            arguments: common.arguments_as_given(),
        }
    }
}

pub(super) fn explain(
    common: &CommonArgs,
    base: &Path,
    address: &Qualified,
    to: Option<&Endpoint>,
) -> Result<Explanation, CliError> {
    let comparison = Comparison::new(common, base)?;
    let settings_of = |folder: &Path| comparison.settings_in(folder);
    let mut differ = comparison.differ(&settings_of);
    let all = comparison.modules(&mut differ, &comparison.reach());
    comparison.check_source_of(address, &all)?;
    match all.iter().filter(|folder| comparison.is_about(address, folder)).collect::<Vec<_>>()[..] {
        [folder] => Ok(differ.explain(folder, &comparison.directions(folder, &all)?, &address.endpoint, to)?),
        ref several => Err(CodeError::SeveralModules(several.len()).into()),
    }
}

impl<'a> Comparison<'a> {
    fn new(common: &'a CommonArgs, base: &Path) -> Result<Self, CliError> {
        let paths: Vec<&Path> = common.sources.paths().iter().map(PathBuf::as_path).collect();
        if let Some(other) = paths.iter().find(|path| !path.is_dir()) {
            return Err(CodeError::NoFolder(other.to_path_buf()).into());
        }
        let base = Base::open(base, &paths)?;
        if let Some(other) = paths.iter().find(|path| Disk.real(path).is_some_and(|real| !base.reaches(&real))) {
            return Err(CodeError::OtherRepository(other.to_path_buf()).into());
        }
        Ok(Self { common, base, here: Disk.real(Path::new(".")).unwrap_or_default() })
    }

    /// OpenTofu reads all that Terraform does, so its way serves unless the user names the engine.
    fn differ<'d>(
        &'d self,
        settings_of: &'d dyn Fn(&Path) -> Result<Directions, settings::SettingsError>,
    ) -> Differ<'d> {
        Differ::new(&self.base, self.common.sources.dialect().unwrap_or(Dialect::OpenTofu), settings_of)
    }

    fn reach(&self) -> Reach<'_> {
        Reach::new(&self.base, self.common.sources.paths(), self.common.sources.is_recursive())
    }

    fn modules(&self, differ: &mut Differ<'_>, reach: &Reach<'_>) -> Vec<PathBuf> {
        let (sources, mut seen) = (&self.common.sources, BTreeSet::new());
        let mut folders = if sources.is_recursive() { differ.changed_modules(reach) } else { sources.paths().to_vec() };
        folders.retain(|folder| seen.insert(Disk.real(folder)));
        folders
    }

    fn settings_in(&self, folder: &Path) -> Result<Directions, settings::SettingsError> {
        let file = folder.join(settings::FILE_NAME);
        if self.common.settings_file().is_none() && file.exists() {
            settings::directions(&file)
        } else {
            Ok(Directions::default())
        }
    }

    fn is_about(&self, address: &Qualified, folder: &Path) -> bool {
        address.state.as_ref().is_none_or(|name| Disk.real(Path::new(name)) == Disk.real(folder))
    }

    fn check_source_of(&self, address: &Qualified, all: &[PathBuf]) -> Result<(), CodeError> {
        let unknown = address.state.as_ref().filter(|_| !all.iter().any(|folder| self.is_about(address, folder)));
        unknown.map_or(Ok(()), |name| {
            Err(CodeError::UnknownSource(relative_to(Path::new(name), &self.here).display().to_string()))
        })
    }

    /// The flags, and a settings file that is for every source.
    fn directions(&self, folder: &Path, all: &[PathBuf]) -> Result<Directions, CliError> {
        let CommonArgs { pair, keep_apart, ignore, .. } = self.common;
        pair.iter().chain(keep_apart).try_for_each(|address| self.check_source_of(address, all))?;
        let pairs =
            pair.chunks_exact(2).zip(self.common.given_blocks()).filter(|(ends, _)| self.is_about(&ends[0], folder));
        let mut directions = Directions {
            pairs: pairs
                .map(|(ends, block)| DirectedPair { block, must_fit: all.len() == 1 || ends[0].state.is_some() })
                .collect(),
            keep_apart: keep_apart
                .iter()
                .filter(|own| self.is_about(own, folder))
                .map(|own| own.endpoint.clone())
                .collect(),
            ignore: ignore.clone(),
            ..Directions::default()
        };
        match self.common.settings_file() {
            Some(file) => directions.extend(settings::directions(file)?),
            None if !all.iter().any(|own| Disk.real(own).as_ref() == Some(&self.here)) => {
                directions.extend(self.settings_in(&self.here)?)
            }
            None => {}
        }
        Ok(directions)
    }
}
