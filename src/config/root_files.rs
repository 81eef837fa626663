//! What a root module's files say about running it, before there is any plan.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::expr::Expr;
use super::presets::is_loaded;
use super::secret_search::SecretSearch;
use super::{Module, syntax};
use crate::value::{Secrets, Text, Value};

pub(crate) struct RootFiles {
    folder: PathBuf,
    module: Module,
}

impl RootFiles {
    pub(crate) fn read(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), module: Module::as_far_as_it_parses(folder) }
    }

    /// The backend's type, or `cloud`.
    pub(crate) fn backend(&self) -> Option<&str> {
        self.module.backend.as_deref()
    }

    pub(crate) fn has_encryption(&self) -> bool {
        self.module.encryption.is_some()
    }

    /// The variables that the engine needs to reach the state: the plain ones, then those that may be secrets.
    pub(crate) fn early_variables(&self) -> [BTreeSet<&str>; 2] {
        let variables = &self.module.variables;
        let mut early = self.variables_behind(self.module.early.iter().collect());
        early.extend(variables.iter().filter(|(_, own)| own.is_const).map(|(name, _)| &**name));
        let mut secret = self.variables_behind(self.module.encryption.iter().collect());
        secret.extend(early.iter().filter(|name| variables.get(**name).is_some_and(|own| own.is_sensitive)));
        [&early - &secret, secret]
    }

    fn variables_behind<'a>(&'a self, expressions: Vec<&'a Expr>) -> BTreeSet<&'a str> {
        self.module.behind(expressions).variables
    }

    /// Every value that reaches a sensitive variable of any module: from the code, a variable file, or the `given`.
    pub(crate) fn secrets(&self, data_folder: &Path, var_files: &[PathBuf], given: &[(String, Value)]) -> Secrets {
        let mut search = SecretSearch::new(&self.folder, data_folder);
        let names = search.secret_variables(&self.module, &self.folder, self.early_variables()[1].clone());
        let files = self.automatic_files().into_iter().chain(var_files.iter().cloned());
        for (name, value) in files.flat_map(|file| assignments(&self.folder.join(file))) {
            if names.contains(&name) {
                search.add(&value);
            }
        }
        for (_, value) in given.iter().filter(|(name, _)| names.contains(&**name)) {
            search.add(&Expr::Literal(value.clone()));
            let collection = value.as_str().filter(|text| text.starts_with(['{', '[']));
            collection.and_then(syntax::parse_expression).inspect(|own| search.add(own));
        }
        search.secrets.with_parts()
    }

    fn automatic_files(&self) -> Vec<PathBuf> {
        let names = std::fs::read_dir(&self.folder).into_iter().flatten().flatten().map(|entry| entry.file_name());
        names.map(PathBuf::from).filter(|name| is_loaded(name)).collect()
    }
}

/// Of a file with an error, such as a value without quotes, the engine quotes a line. Each line is then taken as it
/// stands, and belongs to the variable that it is indented under.
fn assignments(file: &Path) -> Vec<(Text, Expr)> {
    let text = syntax::read_file(file).unwrap_or_default();
    if let Ok(document) = serde_json::from_str::<Value>(&text) {
        return document.entries().iter().map(|(name, value)| (name.clone(), Expr::Literal(value.clone()))).collect();
    }
    let parsed = syntax::parse(Path::new(""), &text).map(|body| body.attributes.into_iter().collect::<Vec<_>>());
    let mut has_error = parsed.is_err();
    let mut found = parsed.unwrap_or_default();
    for (_, value) in &found {
        value.walk(&mut |part| has_error |= matches!(part, Expr::Word(_) | Expr::Call { .. }));
    }
    let mut variable: Option<(usize, &str)> = None;
    for line in text.lines().filter(|_| has_error) {
        let indent = line.len() - line.trim_start().len();
        let (name, value) = line.split_once(['=', ':']).unwrap_or(("", line));
        let name = name.trim().trim_matches(['{', '"', ' ']);
        if !name.is_empty() && variable.is_none_or(|(outer, _)| indent <= outer) {
            variable = Some((indent, name));
        }
        let owners = variable.map(|(_, own)| own).into_iter().chain([name]);
        found.extend(owners.map(|own| (own.into(), Expr::text(value.trim().trim_matches(['"', ','])))));
    }
    found
}
