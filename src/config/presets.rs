//! The values that a root module's variables have unless a caller gives others.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::expr::Expr;
use super::symbolic::{Assumed, Input};
use super::{Disk, Files, Module, is_code, syntax};
use crate::value::{Step, Text, Value};

/// As in `environments/prod/eu/terraform.tfvars`.
const DEEPEST_FILE: usize = 4;
const REORDERING: [&str; 3] = ["sort", "toset", "reverse"];

pub(crate) struct Presets {
    variables: BTreeMap<Text, Preset>,
    files: Vec<VariableFile>,
    /// The module is applied by itself, and all its variable files could be read.
    is_deployed: bool,
}

struct Preset {
    /// Null unless it is a plain value.
    default: Value,
    /// What its type gives each attribute.
    typed: Vec<(Text, Option<Value>)>,
    /// It is all that some setting of a provider is made of.
    sets_a_provider: bool,
    /// Its type or the module's code may give its items another order than they are written in.
    may_be_sorted: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct ListEdit {
    /// An item may have another place now. Otherwise lists have only grown or shrunk at their ends.
    pub(crate) shifts: bool,
    /// The variable itself is a list, and not a map or an object.
    pub(crate) is_list: bool,
}

struct VariableFile {
    /// From the module's folder.
    name: PathBuf,
    /// Unknown unless they are plain.
    values: BTreeMap<Text, Value>,
}

impl Presets {
    /// `beneath` names further variable files, in folders under the module's.
    pub(crate) fn read(files: &dyn Files, module: &Module, beneath: &[PathBuf]) -> Self {
        let providers = module.providers.iter().filter(|(key, _)| key.is_in_root());
        let settings: Vec<&Expr> = providers.flat_map(|(_, arguments)| arguments.values()).collect();
        let sorts = module
            .with_descendants()
            .iter()
            .flat_map(|(_, own)| own.expressions())
            .any(|own| own.calls_any(&REORDERING));
        let preset = |(name, own): (&Text, &super::Variable)| {
            let default = own.default.as_ref().and_then(Expr::as_value).unwrap_or(Value::Null);
            let sets_a_provider = settings.iter().any(|own| own.head() == Some(("var", name)));
            let may_be_sorted = sorts || own.constraint.as_ref().is_some_and(|own| own.calls_any(&["set"]));
            (name.clone(), Preset { default, typed: own.typed_attributes(), sets_a_provider, may_be_sorted })
        };
        let variables: BTreeMap<Text, Preset> = module.variables.iter().map(preset).collect();
        let folder = module.folder.as_deref().unwrap_or(Path::new(""));
        let mut names: Vec<PathBuf> =
            files.names_in(folder).into_iter().filter(|name| is_variable_file(name)).map(PathBuf::from).collect();
        names.sort();
        names.extend(beneath.iter().filter(|name| files.real(&folder.join(name)).is_some()).cloned());
        let mut is_deployed =
            module.backend.is_some() || !settings.is_empty() && names.iter().any(|own| is_loaded(own));
        let read = |name: PathBuf| {
            let file = folder.join(&name);
            let body = syntax::read_from(files, &file).and_then(|text| syntax::parse(&file, &text));
            is_deployed &= body.is_ok();
            let given = body.unwrap_or_default().attributes.into_iter();
            let declared = given.filter(|(variable, _)| variables.contains_key(variable));
            let values = declared.map(|(variable, own)| (variable, own.as_value().unwrap_or(Value::Unknown))).collect();
            VariableFile { name, values }
        };
        let files = names.into_iter().map(read).collect();
        Self { variables, files, is_deployed }
    }

    /// Such as `envs/prod.tfvars`, from the module's folder. A folder with code is another module, and has its own.
    pub(crate) fn files_beneath(module: &Module) -> Vec<PathBuf> {
        let Some(folder) = &module.folder else { return Vec::new() };
        let belongs = |entry: &DirEntry| {
            let is_foreign = || Disk.names_in(entry.path()).iter().any(|name| is_code(name));
            let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
            entry.depth() == 0 || !entry.file_type().is_dir() || !is_hidden && !is_foreign()
        };
        let entries =
            WalkDir::new(folder).max_depth(DEEPEST_FILE).sort_by_file_name().into_iter().filter_entry(belongs);
        let files =
            entries.flatten().filter(|own| own.depth() > 1 && is_variable_file(&own.file_name().to_string_lossy()));
        files.filter_map(|own| Some(own.path().strip_prefix(folder).ok()?.to_owned())).collect()
    }

    /// What each variable file gives the variables that `earlier` lacks, where it gives any.
    pub(crate) fn runs_beyond(&self, earlier: &Self) -> Vec<BTreeMap<Text, Value>> {
        let is_new = |(name, _): &(&Text, &Value)| !earlier.variables.contains_key(*name);
        let run = |file: &VariableFile| -> BTreeMap<Text, Value> {
            file.values.iter().filter(is_new).map(|(name, value)| (name.clone(), value.clone())).collect()
        };
        self.files.iter().map(run).filter(|run| !run.is_empty()).collect()
    }

    /// The variables whose default is a collection that has lost an entry, which may have been an instance's key.
    pub(crate) fn narrowed_from(&self, earlier: &Self) -> Vec<Text> {
        let is_narrowed =
            |name: &&Text| match (earlier.variables.get(*name).map(|own| &own.default), &self.variables[*name].default)
            {
                (Some(Value::Map(old)), Value::Map(new)) => {
                    old.iter().any(|(key, _)| new.iter().all(|(own, _)| own != key))
                }
                (Some(Value::List(old)), Value::List(new)) => !new.starts_with(old),
                _ => false,
            };
        self.variables.keys().filter(is_narrowed).cloned().collect()
    }

    /// The variables whose collections were edited, in the default, in a variable file or by a caller.
    pub(crate) fn list_edits(&self, earlier: &Self, by_callers: &BTreeMap<Text, ListEdit>) -> BTreeMap<Text, ListEdit> {
        let edit = |(name, own): (&Text, &Preset)| {
            let in_files = earlier.files.iter().filter_map(|old| {
                old.values.get(name).zip(self.files.iter().find(|new| new.name == old.name)?.values.get(name))
            });
            let all: Vec<(&Value, &Value)> =
                earlier.values(name).zip(self.values(name)).take(1).chain(in_files).collect();
            let given = by_callers.get(name);
            let is_resized = given.is_some() || all.iter().copied().any(is_resized);
            let shifts = given.is_some_and(|edit| edit.shifts)
                || all.iter().copied().any(is_shifted)
                || is_resized && own.may_be_sorted;
            let is_list = given.is_some_and(|edit| edit.is_list) || all.iter().any(|(_, new)| !new.items().is_empty());
            (shifts || is_resized).then(|| (name.clone(), ListEdit { shifts, is_list }))
        };
        self.variables.iter().filter_map(edit).collect()
    }

    /// Each variable with an attribute, at any depth, whose text was edited in a default or in a variable file.
    pub(crate) fn edited_attributes(&self, earlier: &Self) -> BTreeSet<(Text, Text)> {
        let mut edited = BTreeSet::new();
        for name in self.variables.keys() {
            let (before, after) = (earlier.attributes(name), self.attributes(name));
            let differs = |(place, texts): &(&Vec<Text>, &BTreeSet<Text>)| {
                before.get(*place).is_some_and(|old| !old.is_subset(texts))
            };
            edited.extend(
                after.iter().filter(differs).filter_map(|(place, _)| Some((name.clone(), place.last()?.clone()))),
            );
        }
        edited
    }

    /// The names of the attributes, at any depth, that a default or a variable file gives.
    pub(crate) fn given_attributes(&self) -> BTreeSet<Text> {
        let mut names = BTreeSet::new();
        for value in self.variables.keys().flat_map(|name| self.values(name)) {
            value.for_each_leaf(&mut |steps, _| names.extend(steps.iter().map(Step::as_key)));
        }
        names
    }

    /// If it is a text.
    pub(crate) fn default_of(&self, input: &Input) -> Option<&str> {
        let (variable, attributes) = input.names().split_first()?;
        within(&self.variables.get(variable)?.default, attributes)?.as_str().filter(|own| !own.is_empty())
    }

    /// Whether every run that the folder describes gives the second input what it gave the first.
    ///
    /// Defaults show nothing, as a run may set a variable in ways that leave no file.
    pub(crate) fn carries_over(&self, earlier: &Self, [old, new]: [&Input; 2]) -> bool {
        let (before, after) = (earlier.files.iter(), self.files.iter());
        let agree = |(a, b): (&VariableFile, &VariableFile)| {
            a.name == b.name
                && (!a.sets(old) && !b.sets(new) || a.value(old).is_some_and(|own| Some(own) == b.value(new)))
        };
        self.is_deployed
            && earlier.is_deployed
            && self.always_gives(new)
            && before.len() == after.len()
            && before.zip(after).all(agree)
    }

    /// A file that loads by itself sets it, or every file does.
    pub(crate) fn always_gives(&self, input: &Input) -> bool {
        self.files.iter().any(|file| is_loaded(&file.name) && file.sets(input))
            || !self.files.is_empty() && self.files.iter().all(|file| file.sets(input))
    }

    /// The texts that a deployed module's variables have in every run that its folder describes.
    ///
    /// A default is there to be overridden, so by itself it counts only where it says where the provider works.
    pub(crate) fn settled(&self) -> BTreeMap<Text, Text> {
        let settled = |(name, own): (&Text, &Preset)| {
            let is_given = self.files.iter().any(|file| is_loaded(&file.name) && file.values.contains_key(name));
            let value =
                if is_given { self.given(name).next()? } else { own.sets_a_provider.then_some(&own.default)? };
            let text = value.as_str().filter(|_| self.is_deployed && self.given(name).all(|other| other == value))?;
            Some((name.clone(), text.into()))
        };
        self.variables.iter().filter_map(settled).collect()
    }

    /// For the old side and the new.
    ///
    /// A variable that only the new code has is its default, unless callers may set it already. A default that switches
    /// something off stays open, so that what it would switch on is still compared. One whose text was edited is not the
    /// same on both sides.
    pub(crate) fn assumptions([old, new]: &[Self; 2], may_be_set: &BTreeSet<Text>) -> [BTreeMap<Text, Assumed>; 2] {
        let (mut before, mut after) = (BTreeMap::new(), BTreeMap::new());
        for (name, own) in &new.variables {
            if new.is_edited(name, old) {
                before.insert(name.clone(), Assumed::Differs(Value::List(old.values(name).cloned().collect())));
                after.insert(name.clone(), Assumed::Differs(Value::List(new.values(name).cloned().collect())));
            } else if !old.variables.contains_key(name)
                && new.given(name).next().is_none()
                && !may_be_set.contains(name)
                && is_switched_on(&own.default)
            {
                after.insert(name.clone(), Assumed::Is(own.default.clone()));
            }
        }
        [before, after]
    }

    /// What each variable file gives it.
    fn given(&self, variable: &str) -> impl Iterator<Item = &Value> {
        self.files.iter().filter_map(move |file| file.values.get(variable))
    }

    /// Its default, and then what it is given.
    fn values(&self, variable: &str) -> impl Iterator<Item = &Value> {
        self.variables.get(variable).map(|own| &own.default).into_iter().chain(self.given(variable))
    }

    /// The texts at each place inside it.
    fn attributes(&self, variable: &str) -> BTreeMap<Vec<Text>, BTreeSet<Text>> {
        let mut found: BTreeMap<Vec<Text>, BTreeSet<Text>> = BTreeMap::new();
        let typed = self.variables.get(variable).into_iter().flat_map(|own| &own.typed);
        let typed = typed.filter_map(|(name, value)| Some((Some(name), value.as_ref().filter(|own| !own.is_null())?)));
        for (name, value) in self.values(variable).map(|value| (None, value)).chain(typed) {
            value.for_each_leaf(&mut |steps, leaf| {
                let place = name.cloned().into_iter().chain(steps.iter().map(Step::as_key)).collect();
                found.entry(place).or_default().extend(leaf.as_str().map(Text::from));
            });
        }
        found
    }

    fn is_edited(&self, variable: &str, earlier: &Self) -> bool {
        let differs = |(old, new): (&Value, &Value)| old.as_str().zip(new.as_str()).is_some_and(|(a, b)| a != b);
        earlier.values(variable).count() == self.values(variable).count()
            && earlier.values(variable).zip(self.values(variable)).any(differs)
    }
}

impl VariableFile {
    /// Whether it sets the input's variable.
    fn sets(&self, input: &Input) -> bool {
        input.names().first().is_some_and(|variable| self.values.contains_key(variable))
    }

    /// If it is plain, and says something.
    fn value(&self, input: &Input) -> Option<&Value> {
        let (variable, attributes) = input.names().split_first()?;
        within(self.values.get(variable)?, attributes).filter(|own| own.is_known() && !own.is_empty())
    }
}

/// Any edit of a record in a list may be one of its name. A map is listed in the order of its keys.
fn is_shifted((old, new): (&Value, &Value)) -> bool {
    old.items().iter().zip(new.items()).any(|(old, new)| old != new)
        || old.entries().iter().zip(new.entries()).any(|((a, old), (b, new))| a != b || is_shifted((old, new)))
}

fn is_resized((old, new): (&Value, &Value)) -> bool {
    old.items().len() != new.items().len()
        || old.entries().len() != new.entries().len()
        || old.entries().iter().any(|(key, own)| is_resized((own, new.get(key))))
}

fn within<'v>(value: &'v Value, attributes: &[Text]) -> Option<&'v Value> {
    attributes.iter().try_fold(value, |value, name| value.find(name))
}

pub(crate) fn is_variable_file(name: &str) -> bool {
    name.trim_end_matches(".json").ends_with(".tfvars")
}

pub(super) fn is_loaded(file: &Path) -> bool {
    let name = file.to_string_lossy();
    let name = name.trim_end_matches(".json");
    file.components().count() == 1 && (name == "terraform.tfvars" || name.ends_with(".auto.tfvars"))
}

/// Nothing in it is `false` or empty.
fn is_switched_on(default: &Value) -> bool {
    match default {
        Value::List(items) => !items.is_empty() && items.iter().all(is_switched_on),
        Value::Map(entries) => !entries.is_empty() && entries.iter().all(|(_, own)| is_switched_on(own)),
        _ => default.as_str().is_some() || !default.is_empty(),
    }
}
