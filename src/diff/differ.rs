//! Reads both versions of a module and of the local modules beneath it, and has each compared.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::blocks::Blocks;
use super::callers::CallerEdits;
use super::edited_files::EditedFiles;
use super::gate::{InnerModule, ModuleDiff};
use super::inputs::Inputs;
use super::origins::{LocalModules, Origin, Origins};
use super::reach::{Gap, Reach};
use super::sides::{self, Sides};
use super::state::State;
use super::{DiffError, Explanation, Findings, given, solve};
use crate::address::{Endpoint, ModuleInstance};
use crate::base::Base;
use crate::catalog::Catalog;
use crate::config::symbolic::{Assumed, Expansion, Types};
use crate::config::{
    ConfigWarning, Configuration, DataFiles, Disk, Files, Installed, Lock, Presets, Reader, SyntaxError, Tree,
};
use crate::engine::Layout;
use crate::moves::Statement;
use crate::plan::{Dialect, Plan};
use crate::settings::{Directions, SettingsError};
use crate::stack::OldCode;
use crate::value::Text;

pub(crate) struct Differ<'a> {
    base: &'a Base,
    old: Reader<'a>,
    new: Reader<'a>,
    /// What the settings file of a folder says.
    settings_of: &'a dyn Fn(&Path) -> Result<Directions, SettingsError>,
    done: FxHashMap<PathBuf, Rc<Findings>>,
    /// For each module, as far as its callers have been compared.
    callers: FxHashMap<PathBuf, CallerEdits>,
    /// Some module was compared before a caller's edits were known.
    is_outdated: bool,
    /// The old folders of all that was compared, with those of the modules that they called.
    accounted: BTreeSet<PathBuf>,
    origins: Origins<'a>,
}

/// What one module is compared with.
#[derive(Clone)]
struct Task {
    folder: PathBuf,
    /// For the old code and the new.
    installed: [Installed; 2],
    directions: Directions,
}

impl<'a> Differ<'a> {
    pub(crate) fn new(
        base: &'a Base,
        dialect: Dialect,
        settings_of: &'a dyn Fn(&Path) -> Result<Directions, SettingsError>,
    ) -> Self {
        let (old, new) = (Reader::new(base.files(), dialect), Reader::new(&Disk, dialect));
        Self {
            base,
            old,
            new,
            settings_of,
            done: FxHashMap::default(),
            callers: FxHashMap::default(),
            is_outdated: false,
            accounted: BTreeSet::new(),
            origins: Origins::new(base),
        }
    }

    /// Those whose code or data are not those of the base. A new folder has nothing to lose, so it is not among them.
    pub(crate) fn changed_modules(&mut self, reach: &Reach<'_>) -> Vec<PathBuf> {
        let folders = reach.modules(&self.new);
        let with_origin = |folder: PathBuf| Some((self.origins.of(&Disk.real(&folder)?, &[])?, folder));
        let folders: Vec<(Origin, PathBuf)> = folders.into_iter().filter_map(with_origin).collect();
        // A root whose variables have other values may pass those to a module that has changed.
        let any_differs = folders.iter().any(|(origin, _)| origin.differs);
        let passing = if any_differs { reach.callers_with_changed_values() } else { BTreeSet::new() };
        let is_changed =
            |(origin, own): &(Origin, PathBuf)| origin.differs || reach.has_changed_data(own) || passing.contains(own);
        folders.into_iter().filter(is_changed).map(|(_, own)| own).collect()
    }

    pub(crate) fn gaps(&self, reach: &Reach<'_>) -> BTreeSet<Gap> {
        reach.gaps(&self.new, |folder, file| self.done.get(folder).is_none_or(|own| own.unfollowed.includes(file)))
    }

    /// A module's blocks serve all its callers, so what one of them has edited bears on the others.
    pub(crate) fn compare(&mut self, folders: &[(&Path, Directions)]) -> Result<Vec<ModuleDiff>, DiffError> {
        loop {
            let each = folders.iter().map(|(folder, directions)| self.diff(&self.task(folder, directions)?));
            let modules = each.collect::<Result<Vec<ModuleDiff>, DiffError>>()?;
            if !std::mem::take(&mut self.is_outdated) {
                return Ok(modules);
            }
            self.done.clear();
        }
    }

    fn note_callers(&mut self, sides: &Sides<'_>, folder: &Path) {
        let edits = self.callers.entry(folder.to_owned()).or_default();
        let known = edits.clone();
        edits.add(sides, folder);
        self.is_outdated |= *edits != known && self.done.remove(folder).is_some();
    }

    /// For an old folder whose code is gone, unless it was renamed or a module that called it was compared.
    pub(crate) fn lost(&self, old: &Path, directions: &Directions) -> Option<ModuleDiff> {
        let is_followed = self.origins.include(old);
        let configuration = self.old.configuration(old, &Installed::default()).unwrap_or_default();
        if is_followed || self.accounted.contains(configuration.root.home.as_deref().unwrap_or(old)) {
            return None;
        }
        let catalog = Catalog::default();
        let types = Types::new(&catalog, [&configuration; 2]);
        let expansion = Expansion::new(&configuration, types, DataFiles::default(), BTreeMap::new(), BTreeMap::new());
        Some(ModuleDiff {
            folder: self.base.place_of(old),
            findings: Rc::new(Findings::losing(&expansion, self.base)),
            inner: Vec::new(),
            renamed: BTreeMap::new(),
            passed_over: Vec::new(),
            narrowed: Vec::new(),
            is_new: false,
            is_gone: true,
            accepted: directions.accepted.clone(),
        })
    }

    fn diff(&mut self, task: &Task) -> Result<ModuleDiff, DiffError> {
        Ok(self.examine(task, |_, _| ())?.0)
    }

    pub(crate) fn explain(
        &mut self,
        folder: &Path,
        directions: &Directions,
        address: &Endpoint,
        to: Option<&Endpoint>,
    ) -> Result<Explanation, DiffError> {
        let explain = |state: &State<'_>, findings: &Findings| Explanation::new(state, findings, address, to);
        self.examine(&self.task(folder, directions)?, explain)?.1
    }

    /// For a plan that was made from the folder.
    pub(crate) fn old_code(
        &mut self,
        folder: &Path,
        directions: &Directions,
        plan: &Plan,
    ) -> Result<OldCode, DiffError> {
        Ok(self.examine(&self.task(folder, directions)?, |state, _| OldCode::new(state, plan))?.1)
    }

    fn task(&self, folder: &Path, directions: &Directions) -> Result<Task, DiffError> {
        let real = Disk.real(folder).filter(|real| !self.new.code_files(real).is_empty());
        let folder = real.ok_or_else(|| DiffError::NoCode(folder.to_owned()))?;
        let data_folder = Layout::at(folder.clone()).data_folder;
        let [old, new] = [&self.base.twin(&folder), &folder].map(|own| Installed::read(own, &data_folder));
        Ok(Task { folder, installed: [old.clone().with(&new), new.with(&old)], directions: directions.clone() })
    }

    fn read(&mut self, task: &Task) -> Result<[Configuration; 2], DiffError> {
        let new = self.new.configuration(&task.folder, &task.installed[1]).map_err(|fault| match fault {
            ConfigWarning::Unparsed { file, cause } => DiffError::Unparsed { file, cause },
            _ => DiffError::NoCode(task.folder.clone()),
        })?;
        let new = Configuration { lock: Lock::read(&task.folder), ..new };
        let origin =
            self.origins.of(&task.folder, &[]).map(|own| self.old.configuration(&own.folder, &task.installed[0]));
        match origin {
            Some(Err(ConfigWarning::Unparsed {
                file,
                cause: SyntaxError::Unreadable(std::io::ErrorKind::NotFound),
            })) => Err(DiffError::OldAbsent { base: self.base.to_string(), file }),
            Some(Err(ConfigWarning::Unparsed { file, cause })) => {
                Err(DiffError::OldUnparsed { base: self.base.to_string(), file, cause })
            }
            origin => Ok([origin.and_then(Result::ok).unwrap_or_default(), new]),
        }
    }

    /// For the old code and the new. A file that the base lacks is one that git ignores, and the same for both.
    fn data_files(&self, old: &Configuration, folder: &Path) -> [DataFiles<'a>; 2] {
        let new = Tree { files: &Disk, folder: folder.to_owned(), top: self.base.top().to_owned() };
        let old =
            old.root.home.clone().map(|folder| Tree { files: self.old.files, folder, top: self.base.twin(&new.top) });
        [DataFiles(old.into_iter().chain([new.clone()]).collect()), DataFiles(vec![new])]
    }

    /// `then` gets to see what was decided.
    fn examine<T>(
        &mut self,
        task: &Task,
        then: impl FnOnce(&State<'_>, &Findings) -> T,
    ) -> Result<(ModuleDiff, T), DiffError> {
        let mut directions = task.directions.clone();
        directions.extend((self.settings_of)(&task.folder)?);
        let [old, new] = self.read(task)?;
        let old_homes: Vec<&Path> = old.modules().into_iter().filter_map(|(_, own)| own.home.as_deref()).collect();
        self.accounted.extend(old_homes.iter().map(|home| home.to_path_buf()));
        let modules = self.origins.of_modules(&new, &old_homes);

        let files = EditedFiles::of(self.base, &task.folder, &modules);
        let changed: Vec<_> = (modules.called_by(&task.folder).into_iter())
            .filter(|(home, own)| files.are_read_by(home) || modules.has_edits_within(&new, own))
            .collect();
        let beneath = Presets::files_beneath(&new.root);
        let presets = [Presets::read(self.old.files, &old.root, &beneath), Presets::read(&Disk, &new.root, &beneath)];
        let callers = self.callers.get(&task.folder).cloned().unwrap_or_default();
        let inputs = Inputs::new([&old.root, &new.root], &presets, files, &callers);
        let (catalog, ignore) = (Catalog::with_rules(&directions.rules), directions.ignore.clone());
        let expansions =
            self.expand(&task.folder, &catalog, [&old, &new], Presets::assumptions(&presets, &inputs.may_be_set));
        let sides = Sides::new(expansions, inputs, &modules, &catalog, &ignore);

        let (mut inner, mut statements) = (Vec::new(), Vec::new());
        // A pair that the user gives belongs to the innermost module that holds both ends.
        for (home, module) in changed {
            self.note_callers(&sides, home);
            let directions = given::hand_down(&mut directions, &module.scopes);
            let findings = self.findings_of(&Task { folder: home.to_owned(), directions, ..task.clone() })?;
            for calls in &module.scopes {
                statements.extend(findings.moves.iter().map(|own| Statement::of(calls, &own.block)));
            }
            if !findings.moves.is_empty() {
                inner.push(InnerModule { instances: instances_of(&sides, home), folder: home.to_owned(), findings });
            }
        }

        let mut state = State::new(&sides, statements, &directions.keep_apart)
            .ok_or_else(|| DiffError::Cycle(task.folder.clone()))?;
        let unused_pairs = given::apply(&mut state, &directions)?;
        solve::solve(&mut state);
        let is_edited = |address: &Endpoint| new.module(&address.container()).is_some_and(|own| modules.is_edited(own));
        let findings =
            Rc::new(Findings { unused_pairs, ..Findings::new(&state, &Blocks::new(&state), self.base, is_edited) });
        self.done.insert(task.folder.clone(), findings.clone());

        let outcome = then(&state, &findings);
        let passed_over = new.modules().into_iter().flat_map(|(_, own)| &own.passed_over);
        let diff = ModuleDiff {
            folder: task.folder.clone(),
            inner,
            renamed: self.renamed(&modules),
            passed_over: passed_over.filter_map(|file| Disk.real(file)).collect(),
            narrowed: presets[1].narrowed_from(&presets[0]),
            is_gone: false,
            is_new: old.root.folder.is_none(),
            accepted: directions.accepted.clone(),
            findings,
        };
        Ok((diff, outcome))
    }

    fn expand<'c>(
        &self,
        folder: &Path,
        catalog: &'c Catalog,
        [old, new]: [&'c Configuration; 2],
        [before, after]: [BTreeMap<Text, Assumed>; 2],
    ) -> [Expansion<'c>; 2]
    where
        'a: 'c,
    {
        let [old_data, new_data] = self.data_files(old, folder);
        let types = Types::new(catalog, [old, new]);
        let after = Expansion::new(new, types.clone(), new_data, after, BTreeMap::new());
        [Expansion::new(old, types, old_data, before, after.barred_keys()), after]
    }

    /// A module is compared once for all its callers, unless one of them hands it directions.
    fn findings_of(&mut self, task: &Task) -> Result<Rc<Findings>, DiffError> {
        let is_plain = task.directions.pairs.is_empty() && task.directions.keep_apart.is_empty();
        match self.done.get(&task.folder).filter(|_| is_plain) {
            Some(known) => Ok(known.clone()),
            None => Ok(self.diff(task)?.findings),
        }
    }

    /// Each folder that was compared with one of another name, and that one.
    fn renamed(&self, modules: &LocalModules<'_>) -> BTreeMap<PathBuf, PathBuf> {
        let is_renamed = |new: &Path, old: &Path| self.old.files.real(&self.base.twin(new)).as_deref() != Some(old);
        let renamed = modules.iter().filter(|(new, own)| is_renamed(new, &own.origin.folder));
        renamed.map(|(new, own)| (new.to_owned(), self.base.place_of(&own.origin.folder))).collect()
    }
}

fn instances_of(sides: &Sides<'_>, folder: &Path) -> Vec<ModuleInstance> {
    let is_of_folder = |new: &sides::New| {
        sides::call_of(&sides.new[new.0]).is_some_and(|call| call.module.home.as_deref() == Some(folder))
    };
    let modules = sides
        .news()
        .filter(is_of_folder)
        .map(|new| sides::as_instance(&sides::without_open_keys(&sides.new[new.0].address)).module);
    modules.collect::<BTreeSet<ModuleInstance>>().into_iter().collect()
}
