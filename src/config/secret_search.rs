//! Follows sensitive variables back to where their values are written, through locals, resources and module calls.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::expr::{Access, Arguments, Expr};
use super::{Disk, Installed, Module, ModuleCall, Repetition, syntax};
use crate::address::{Mode, Name};
use crate::plan::Dialect;
use crate::value::{Secrets, Text, Value};

/// Their last or only argument says where to find a value, and is no part of it.
const POINTING_FUNCTIONS: [&str; 3] = ["file", "filebase64", "element"];
/// Their first argument names a file that the value is read from.
const READING_FUNCTIONS: [&str; 3] = ["file", "filebase64", "templatefile"];

pub(super) struct SecretSearch {
    root: PathBuf,
    pub(super) secrets: Secrets,
    /// By dotted call names, as in `network.subnets`.
    installed: FxHashMap<String, PathBuf>,
    /// The calls that lead to the module being searched, each with its real folder.
    callers: Vec<(String, PathBuf)>,
}

/// What some expressions are made from, within one module.
pub(super) struct Behind<'a> {
    pub(super) variables: BTreeSet<&'a str>,
    /// The expressions themselves, and the locals and the resources' arguments that they use.
    expressions: Vec<&'a Expr>,
    /// Module calls, each with the output that is used, unless all may be.
    outputs: BTreeSet<(&'a str, Option<&'a str>)>,
}

impl Module {
    /// A file that does not parse is left out, since the engine's error about it must be masked too.
    pub(super) fn as_far_as_it_parses(folder: &Path) -> Self {
        let mut module = Self::default();
        syntax::files_in(&Disk, folder, Dialect::OpenTofu).iter().for_each(|file| drop(module.declare(&Disk, file)));
        module
    }

    pub(super) fn behind<'a>(&'a self, mut waiting: Vec<&'a Expr>) -> Behind<'a> {
        let (variables, expressions, outputs) = Default::default();
        let (mut found, mut seen) = (Behind { variables, expressions, outputs }, BTreeSet::new());
        while let Some(next) = waiting.pop() {
            if !seen.insert(std::ptr::from_ref(next)) {
                continue;
            }
            found.expressions.push(next);
            next.walk(&mut |part| match part.head() {
                Some(("var", name)) => drop(found.variables.insert(name)),
                Some(("local", name)) => waiting.extend(self.locals.get(name)),
                Some(("module", name)) => drop(found.outputs.insert((name, attributes(part).nth(1)))),
                Some((word, _)) => waiting.extend(self.copied_by(word, part)),
                None => {}
            });
        }
        found
    }

    /// The argument that a reference to a resource reads back.
    fn copied_by<'a>(&'a self, word: &'a str, reference: &'a Expr) -> Vec<&'a Expr> {
        let (mode, mut words) = (if word == "data" { Mode::Data } else { Mode::Managed }, attributes(reference));
        let names = (if mode == Mode::Data { words.next() } else { Some(word) }).zip(words.next());
        let mut blocks = self.resources.iter();
        let block =
            blocks.find(|(own, _)| own.mode == mode && names == Some((own.resource_type.as_str(), own.name.as_str())));
        let attribute = words.next().map(|name| if name == "output" { "input" } else { name });
        block
            .zip(attribute)
            .map_or(Vec::new(), |((_, block), name)| argument(&block.arguments, &block.repetition, name))
    }

    /// The arguments of its calls of `sensitive`.
    fn marked(&self) -> Vec<&Expr> {
        let arguments = self.resources.values().map(|block| &block.arguments);
        let arguments = arguments.chain(self.calls.values().map(|call| &call.arguments)).chain(self.providers.values());
        let mut marked = Vec::new();
        for expression in arguments.chain([&self.locals, &self.outputs]).flat_map(|own| own.values()) {
            expression.walk(&mut |part| match part {
                Expr::Call { function, arguments, .. } if &**function == "sensitive" => marked.extend(arguments),
                _ => {}
            });
        }
        marked
    }
}

/// An argument, and the collection that it takes `each.value` from.
fn argument<'a>(arguments: &'a Arguments, repetition: &'a Repetition, name: &str) -> Vec<&'a Expr> {
    let Some(expression) = arguments.get(name) else { return Vec::new() };
    let mut takes_a_value = false;
    expression.walk(&mut |part| takes_a_value |= part.head() == Some(("each", "value")));
    match repetition {
        Repetition::ForEach(collection) if takes_a_value => vec![expression, collection],
        _ => vec![expression],
    }
}

/// The names in a reference, after its first word.
fn attributes(reference: &Expr) -> impl Iterator<Item = &str> {
    let accesses = if let Expr::Traverse(_, accesses) = reference { &accesses[..] } else { &[] };
    accesses.iter().filter_map(|access| if let Access::Attribute(name) = access { Some(&**name) } else { None })
}

impl SecretSearch {
    pub(super) fn new(root: &Path, data_folder: &Path) -> Self {
        let installed = Installed::read(root, data_folder).by_key();
        Self { root: root.to_owned(), secrets: Secrets::default(), installed, callers: Vec::new() }
    }

    /// Adds the secrets that the module's code spells out, and returns the variables through which others come in.
    pub(super) fn secret_variables<'a>(
        &mut self,
        module: &'a Module,
        folder: &Path,
        mut names: BTreeSet<&'a str>,
    ) -> BTreeSet<Text> {
        let mut passed_on = module.marked();
        for (name, call) in &module.calls {
            let search =
                |own: &mut Self, inner: &Module, folder: &Path| own.secret_variables(inner, folder, BTreeSet::new());
            passed_on.extend(self.inside((name, call), folder, search));
        }
        names.extend(module.variables.iter().filter(|(_, own)| own.is_sensitive).map(|(name, _)| &**name));
        self.trace(module, folder, passed_on, names)
    }

    /// Like `secret_variables`, but starts from these expressions and variables alone.
    fn trace<'a>(
        &mut self,
        module: &'a Module,
        folder: &Path,
        mut waiting: Vec<&'a Expr>,
        mut names: BTreeSet<&'a str>,
    ) -> BTreeSet<Text> {
        let mut followed = BTreeSet::new();
        while !waiting.is_empty() {
            let Behind { variables, expressions, outputs } = module.behind(std::mem::take(&mut waiting));
            names.extend(variables);
            for expression in expressions {
                self.add(expression);
                expression.walk(&mut |part| self.add_file_read_by(part, folder));
            }
            for (call, output) in outputs.into_iter().filter(|own| followed.insert(*own)) {
                let trace = |own: &mut Self, inner: &Module, folder: &Path| {
                    let used = inner.outputs.iter().filter(|(name, _)| output.is_none_or(|output| output == *name));
                    own.trace(inner, folder, used.map(|(_, value)| value).collect(), BTreeSet::new())
                };
                let call = module.calls.get_key_value(&Name::new(call));
                waiting.extend(call.map(|call| self.inside(call, folder, trace)).unwrap_or_default());
            }
        }
        names.iter().filter_map(|name| module.variables.get(*name)?.default.as_ref()).for_each(|own| self.add(own));
        names.into_iter().map(Text::from).collect()
    }

    /// Searches a called module, and returns what the call passes to the variables that are found.
    fn inside<'a>(
        &mut self,
        (name, call): (&Name, &'a ModuleCall),
        folder: &Path,
        search: impl FnOnce(&mut Self, &Module, &Path) -> BTreeSet<Text>,
    ) -> Vec<&'a Expr> {
        let key = self.callers.last().map_or_else(|| name.to_string(), |(caller, _)| format!("{caller}.{name}"));
        let inner = call.folder_from(folder).or(self.installed.get(&key).cloned());
        let inner = inner.and_then(|own| own.canonicalize().ok());
        let Some(inner) = inner.filter(|own| self.callers.iter().all(|(_, caller)| caller != own)) else {
            return Vec::new();
        };
        self.callers.push((key, inner.clone()));
        let variables = search(self, &Module::as_far_as_it_parses(&inner), &inner);
        self.callers.pop();
        variables.iter().flat_map(|name| argument(&call.arguments, &call.repetition, name)).collect()
    }

    /// Adds the content of a file that is read as in `file("key.pem")`, if the code spells out its path.
    fn add_file_read_by(&mut self, expression: &Expr, folder: &Path) {
        let Expr::Call { function, arguments, .. } = expression else { return };
        let Some(path) = arguments.first().filter(|_| READING_FUNCTIONS.contains(&&**function)) else { return };
        let parts = if let Expr::Template(parts) = path { &parts[..] } else { std::slice::from_ref(path) };
        let spelled = parts.iter().map(|part| match part.head() {
            Some(("path", "module")) if !self.callers.is_empty() => folder.to_str(),
            Some(("path", _)) => Some("."),
            _ => part.as_str(),
        });
        let text = spelled.collect::<Option<String>>().and_then(|path| syntax::read_file(&self.root.join(path)).ok());
        self.secrets.add(&text.as_deref().map_or(Value::Null, Value::text));
    }

    /// Adds the literals that can end up in the value. Keys and conditions are words of the code.
    pub(super) fn add(&mut self, expression: &Expr) {
        let parts: Vec<&Expr> = match expression {
            Expr::Literal(value) => return self.secrets.add(value),
            Expr::Object(entries) => entries.iter().map(|(_, value)| value).collect(),
            Expr::List(items) | Expr::Template(items) | Expr::Opaque(items) => items.iter().collect(),
            Expr::Conditional(parts) => parts[1..].iter().collect(),
            Expr::Traverse(base, _) => vec![base],
            Expr::For(each) => vec![&each.collection, &each.value],
            Expr::Call { function, arguments, .. } => {
                let pointer = match &**function {
                    "lookup" => Some(1),
                    name if POINTING_FUNCTIONS.contains(&name) => arguments.len().checked_sub(1),
                    _ => None,
                };
                arguments.iter().enumerate().filter(|(at, _)| Some(*at) != pointer).map(|(_, own)| own).collect()
            }
            Expr::Word(_) | Expr::Not(_) | Expr::Binary(..) | Expr::Mentions(_) => Vec::new(),
        };
        parts.into_iter().for_each(|part| self.add(part));
    }
}
