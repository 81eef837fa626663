//! Follows sensitive variables back to where their values are written, through locals and module calls.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::expr::Expr;
use super::{Module, load, syntax};
use crate::plan::Dialect;
use crate::value::{Secrets, Text};

/// Their last or only argument says where to find a value, and is no part of it.
const POINTING_FUNCTIONS: [&str; 3] = ["file", "filebase64", "element"];

pub(super) struct SecretSearch {
    pub(super) secrets: Secrets,
    /// By dotted call names, as in `network.subnets`.
    installed: FxHashMap<String, PathBuf>,
    /// The calls that lead to the module being searched, each with its real folder.
    callers: Vec<(String, PathBuf)>,
}

/// What some expressions are made from, within one module.
pub(super) struct Behind<'a> {
    pub(super) variables: BTreeSet<&'a str>,
    /// The expressions themselves, and the locals that they use.
    expressions: Vec<&'a Expr>,
}

impl Module {
    /// A file that does not parse is left out, since the engine's error about it must be masked too.
    pub(super) fn as_far_as_it_parses(folder: &Path) -> Self {
        let mut module = Self::default();
        syntax::files_in(folder, Dialect::OpenTofu).iter().for_each(|file| drop(module.declare(file)));
        module
    }

    pub(super) fn behind<'a>(&'a self, mut waiting: Vec<&'a Expr>) -> Behind<'a> {
        let (mut found, mut locals) = (Behind { variables: BTreeSet::new(), expressions: Vec::new() }, BTreeSet::new());
        while let Some(next) = waiting.pop() {
            found.expressions.push(next);
            next.walk(&mut |part| match part.head() {
                Some(("var", name)) => drop(found.variables.insert(name)),
                Some(("local", name)) if locals.insert(name) => waiting.extend(self.locals.get(name)),
                _ => {}
            });
        }
        found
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

impl SecretSearch {
    pub(super) fn new(root: &Path, data_folder: &Path) -> Self {
        Self { secrets: Secrets::default(), installed: load::installed_modules(root, data_folder), callers: Vec::new() }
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
            let key = self.callers.last().map_or_else(|| name.to_string(), |(caller, _)| format!("{caller}.{name}"));
            let inner = call.is_local().then(|| folder.join(&*call.source)).or(self.installed.get(&key).cloned());
            let Some(inner) = inner.and_then(|own| own.canonicalize().ok()) else { continue };
            if self.callers.iter().all(|(_, caller)| *caller != inner) {
                self.callers.push((key, inner.clone()));
                let secret = self.secret_variables(&Module::as_far_as_it_parses(&inner), &inner, BTreeSet::new());
                self.callers.pop();
                passed_on.extend(secret.iter().filter_map(|name| call.arguments.get(name)));
            }
        }
        let Behind { variables, expressions } = module.behind(passed_on);
        names.extend(variables);
        names.extend(module.variables.iter().filter(|(_, own)| own.is_sensitive).map(|(name, _)| &**name));
        let defaults = names.iter().filter_map(|name| module.variables.get(*name)?.default.as_ref());
        defaults.chain(expressions).for_each(|own| self.add(own));
        names.into_iter().map(Text::from).collect()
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
