//! What a root module's files say about running it, before there is any plan.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::expr::Expr;
use super::{Module, syntax};
use crate::plan::Dialect;
use crate::value::{Secrets, Text, Value};

pub(crate) struct RootFiles {
    folder: PathBuf,
    module: Module,
}

impl RootFiles {
    /// A file that does not parse is left out, since the engine's error about it must be masked too.
    pub(crate) fn read(folder: &Path) -> Self {
        let mut module = Module::default();
        syntax::files_in(folder, Dialect::OpenTofu).iter().for_each(|file| drop(module.declare(file)));
        Self { folder: folder.to_owned(), module }
    }

    /// The backend's type, or `cloud`.
    pub(crate) fn backend(&self) -> Option<&str> {
        self.module.backend.as_deref()
    }

    pub(crate) fn has_encryption(&self) -> bool {
        self.module.encryption.is_some()
    }

    /// The variables without which the engine cannot reach the state: those that are plain, and those that may be secrets.
    pub(crate) fn early_variables(&self) -> [BTreeSet<&str>; 2] {
        let variables = &self.module.variables;
        let mut early = self.variables_behind(self.module.early.iter().collect());
        early.extend(variables.iter().filter(|(_, own)| own.is_const).map(|(name, _)| &**name));
        let mut secret = self.variables_behind(self.module.encryption.iter().collect());
        secret.extend(early.iter().filter(|name| variables.get(**name).is_some_and(|own| own.is_sensitive)));
        [&early - &secret, secret]
    }

    fn variables_behind<'a>(&'a self, mut waiting: Vec<&'a Expr>) -> BTreeSet<&'a str> {
        let (mut variables, mut locals) = (BTreeSet::new(), BTreeSet::new());
        while let Some(next) = waiting.pop() {
            next.walk(&mut |part| match part.head() {
                Some(("var", name)) => drop(variables.insert(name)),
                Some(("local", name)) if locals.insert(name) => waiting.extend(self.module.locals.get(name)),
                _ => {}
            });
        }
        variables
    }

    /// Every value that a sensitive variable has from its default, from a variable file, or among the `given`.
    pub(crate) fn secrets(&self, var_files: &[PathBuf], given: &[(String, Value)]) -> Secrets {
        let [_, mut names] = self.early_variables();
        names.extend(self.module.variables.iter().filter(|(_, own)| own.is_sensitive).map(|(name, _)| &**name));
        let mut secrets = Secrets::default();
        let mut add = |expression: &Expr| {
            expression.walk(&mut |part| {
                // The keys of an object are words of the code.
                let values: Vec<&Expr> = match part {
                    Expr::Object(entries) => entries.iter().map(|(_, value)| value).collect(),
                    Expr::List(items) | Expr::Template(items) | Expr::Opaque(items) => items.iter().collect(),
                    _ => Vec::new(),
                };
                for value in values.into_iter().chain([expression]) {
                    if let Expr::Literal(value) = value {
                        secrets.add(value);
                    }
                }
            });
        };
        names.iter().filter_map(|name| self.module.variables.get(*name)?.default.as_ref()).for_each(&mut add);
        for (_, value) in given.iter().filter(|(name, _)| names.contains(&**name)) {
            add(&Expr::Literal(value.clone()));
            value
                .as_str()
                .filter(|text| text.starts_with(['{', '[']))
                .and_then(syntax::parse_expression)
                .iter()
                .for_each(&mut add);
        }
        for file in self.automatic_files().iter().chain(var_files) {
            assignments(&self.folder.join(file))
                .iter()
                .filter(|(name, _)| names.contains(&**name))
                .for_each(|(_, value)| add(value));
        }
        secrets
    }

    fn automatic_files(&self) -> Vec<PathBuf> {
        let names = std::fs::read_dir(&self.folder).into_iter().flatten().flatten().map(|entry| entry.file_name());
        let is_automatic = |name: &str| {
            let name = name.strip_suffix(".json").unwrap_or(name);
            name == "terraform.tfvars" || name.ends_with(".auto.tfvars")
        };
        names.filter(|name| is_automatic(&name.to_string_lossy())).map(PathBuf::from).collect()
    }
}

/// Of a file that does not parse, the engine quotes a line. Each line's own value is then taken as it stands.
fn assignments(file: &Path) -> Vec<(Text, Expr)> {
    let text = syntax::read_file(file).unwrap_or_default();
    if let Ok(document) = serde_json::from_str::<Value>(&text) {
        return document.entries().iter().map(|(name, value)| (name.clone(), Expr::Literal(value.clone()))).collect();
    }
    let line = |line: &str| {
        let (name, value) = line.split_once(['=', ':'])?;
        Some((name.trim_matches([' ', '"']).into(), Expr::text(value.trim_matches([' ', '"', ',']))))
    };
    let parsed = syntax::parse(Path::new(""), &text).map(|body| body.attributes.into_iter().collect());
    parsed.unwrap_or_else(|_| text.lines().filter_map(line).collect())
}
