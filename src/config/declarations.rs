//! From a file's blocks to a module's declarations.
//!
//! A later block of the same name is merged into the earlier one, which is what override files need.

use std::path::Path;
use std::sync::Arc;

use super::expr::Expr;
use super::syntax::{self, Block, Body, SyntaxError};
use super::{Files, IgnoreChanges, Location, Module, ProviderKey, Record, Repetition};
use crate::address::{Mode, Name, Resource, ResourceType};
use crate::value::{AttributePath, Value};

impl Module {
    pub(super) fn declare(&mut self, files: &dyn Files, file: &Path) -> Result<(), SyntaxError> {
        let text = syntax::read_from(files, file)?;
        let body = syntax::parse(file, &text)?;
        self.records.extend(Record::all_among(&body, file, &text));
        let name: Arc<Path> = Path::new(file.file_name().unwrap_or_default()).into();
        let lines = syntax::Lines::new(&text);
        for block in body.blocks {
            let line = lines.at(block.start);
            self.declare_block(block, &Location { file: name.clone(), line });
        }
        Ok(())
    }

    fn declare_block(&mut self, Block { kind, labels, mut body, .. }: Block, location: &Location) {
        match (&*kind, labels.as_slice()) {
            ("resource", [resource_type, name]) => {
                self.declare_resource(Mode::Managed, resource_type, name, body, location)
            }
            ("data", [resource_type, name]) => self.declare_resource(Mode::Data, resource_type, name, body, location),
            // Its scoped data sources appear in the outline like any other.
            ("check", _) => body.take_blocks("data").into_iter().for_each(|block| self.declare_block(block, location)),
            ("module", [name]) => {
                let call = self.calls.entry(Name::new(name)).or_default();
                call.location.get_or_insert_with(|| location.clone());
                take_repetition(&mut body, &mut call.repetition);
                call.source = body.attributes.get("source").and_then(Expr::as_str).unwrap_or(&call.source).into();
                self.early.extend(["source", "version"].iter().filter_map(|name| body.attributes.get(*name)).cloned());
                call.arguments.extend(body.attributes);
            }
            ("variable", [name]) => {
                let variable = self.variables.entry(name.clone()).or_default();
                variable.default = body.attributes.remove("default").or(variable.default.take());
                variable.constraint = body.attributes.remove("type").or(variable.constraint.take());
                let is_on = |name: &str| matches!(body.attributes.get(name), Some(Expr::Literal(Value::Bool(true))));
                variable.is_sensitive |= is_on("sensitive") || is_on("ephemeral");
                variable.is_const |= is_on("const");
                variable.rejects_null |=
                    matches!(body.attributes.get("nullable"), Some(Expr::Literal(Value::Bool(false))));
            }
            ("output", [name]) => {
                self.outputs.extend(body.attributes.remove("value").map(|value| (name.clone(), value)))
            }
            ("provider", [name]) => {
                let alias = body.attributes.get("alias").and_then(Expr::as_str);
                let key = ProviderKey(alias.map_or_else(|| name.clone(), |alias| format!("{name}.{alias}").into()));
                self.providers.entry(key).or_default().extend(body.into_arguments());
            }
            ("terraform", _) => {
                for Block { kind, labels, body, .. } in body.blocks {
                    let settings = Expr::object(body.into_arguments());
                    if &*kind == "encryption" {
                        self.encryption = Some(settings);
                    } else if ["backend", "cloud"].contains(&&*kind) {
                        self.backend = labels.into_iter().next().or(Some(kind));
                        self.early.push(settings);
                    }
                }
            }
            ("locals", _) => self.locals.extend(body.attributes),
            _ => {}
        }
    }

    fn declare_resource(&mut self, mode: Mode, resource_type: &str, name: &str, mut body: Body, location: &Location) {
        let resource = Resource { mode, resource_type: ResourceType::new(resource_type), name: Name::new(name) };
        let block = self.resources.entry(resource).or_default();
        block.location.get_or_insert_with(|| location.clone());
        take_repetition(&mut body, &mut block.repetition);
        for lifecycle in body.take_blocks("lifecycle") {
            // OpenTofu's `enabled` can leave a resource without instances, as `count` can.
            block.may_be_disabled |= lifecycle.body.attributes.contains_key("enabled");
            if let Some(Expr::Literal(flag)) = lifecycle.body.attributes.get("create_before_destroy") {
                block.creates_first = flag.scalar() == Some("true");
            }
            let paths = lifecycle.body.attributes.get("ignore_changes").map(ignored_paths).unwrap_or_default();
            if !paths.is_empty() {
                block.ignore_changes = IgnoreChanges(paths);
            }
        }
        block.arguments.extend(body.into_arguments());
    }
}

fn take_repetition(body: &mut Body, repetition: &mut Repetition) {
    if let Some(collection) = body.attributes.remove("for_each") {
        *repetition = Repetition::ForEach(collection);
    } else if let Some(count) = body.attributes.remove("count") {
        *repetition = Repetition::Count(count);
    }
}

fn ignored_paths(list: &Expr) -> Vec<AttributePath> {
    // Quoted names and "*" are the spellings from before Terraform 0.12, which still work.
    let path = |item: &Expr| match item.as_str() {
        Some("*") => Some(AttributePath::default()),
        Some(quoted) => syntax::parse_expression(quoted)?.as_path(),
        None => item.as_path(),
    };
    match list {
        Expr::Word(word) if &**word == "all" => vec![AttributePath::default()],
        Expr::List(items) => items.iter().filter_map(path).collect(),
        _ => Vec::new(),
    }
}
