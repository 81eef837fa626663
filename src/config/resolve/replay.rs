//! Works a value out again as if some instances were given objects, to see whether it would stay what it was.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use rustc_hash::FxHashMap;
use serde_json::Value as Json;

use super::evaluate::Scope;
use super::{FUEL, Resolver, Symbol};
use crate::address::ModuleInstance;
use crate::config::{Configuration, syntax};
use crate::plan::{Output, Plan};
use crate::text::html_escaped;
use crate::value::{Decoder, HASH_FUNCTIONS, Value};

/// Of several values, the greatest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Replay {
    Same,
    /// A part is still unknown, or comes from a function that is not worked out.
    Unseen,
    Other,
}

impl<'a> Resolver<'a> {
    /// `objects` gives the values of the instances at some positions of the plan.
    pub(crate) fn assuming(
        plan: &'a Plan,
        configuration: &'a Configuration,
        objects: FxHashMap<usize, &'a Value>,
    ) -> Self {
        Self { assumed: objects, ..Self::new(plan, configuration) }
    }

    pub(crate) fn replay_argument(&mut self, position: usize, attribute: &str, before: &Value) -> Replay {
        self.argument(position, attribute).map_or(Replay::Unseen, |symbol| compare(&symbol, before))
    }

    pub(crate) fn replay_output(&mut self, output: &Output) -> Replay {
        self.fuel = FUEL;
        self.configuration.root.outputs.get(&output.name).map_or(Replay::Unseen, |expression| {
            compare(&self.evaluate(expression, &mut Scope::of_module(ModuleInstance::root())), &output.before)
        })
    }

    /// Files are read and documents made only to see whose a list's values are.
    pub(super) fn is_replaying(&self) -> bool {
        !self.assumed.is_empty() || self.measured.is_some()
    }

    /// What a replay makes of a call that is otherwise left open.
    pub(super) fn replay_call(&mut self, function: &str, arguments: &[Symbol]) -> Option<Symbol> {
        match (function, arguments) {
            ("file", [path]) => {
                let path = self.configuration.root.folder.as_ref()?.join(path.as_text()?);
                path.is_file().then(|| syntax::read_file(&path).ok())?.map(|text| Symbol::text(&text))
            }
            ("jsondecode" | "yamldecode", [text]) => {
                let document: Json = serde_norway::from_str(text.as_text()?).ok()?;
                Some(Symbol::known(&Decoder::default().decode(&document.to_string()).ok()?))
            }
            ("jsonencode", [document]) if !self.spend_on_copy(document) => None,
            _ => encode(function, arguments),
        }
    }

    /// `path.module` or `path.root`, from the root module's folder.
    pub(super) fn replay_path(&self, name: &str, module: &ModuleInstance) -> Option<Symbol> {
        let module = if name == "module" { self.configuration.module(module)? } else { &self.configuration.root };
        let folder = module.folder.as_ref()?.strip_prefix(self.configuration.root.folder.as_ref()?).ok()?.to_str()?;
        (name != "cwd").then(|| Symbol::text(if folder.is_empty() { "." } else { folder }))
    }
}

/// The functions that make documents.
fn encode(function: &str, arguments: &[Symbol]) -> Option<Symbol> {
    let text = match (function, arguments) {
        ("base64encode", [text]) => STANDARD.encode(text.as_text()?),
        ("chomp", [text]) => text.as_text()?.trim_end_matches(['\r', '\n']).to_owned(),
        ("jsonencode", [document]) => html_escaped(&json(document)?.to_string()),
        (_, [text]) => {
            let (_, hash) = HASH_FUNCTIONS.iter().find(|(name, _)| *name == function)?;
            hash(text.as_text()?)
        }
        _ => return None,
    };
    Some(Symbol::text(&text))
}

fn json(symbol: &Symbol) -> Option<Json> {
    match symbol {
        Symbol::Scalar(Value::Null) => Some(Json::Null),
        Symbol::Scalar(Value::Text(text)) => Some(text.as_str().into()),
        Symbol::Scalar(value) => value.scalar()?.parse().ok(),
        Symbol::List(items) | Symbol::Set(items) => items.iter().map(json).collect(),
        Symbol::Map(entries) => entries.iter().map(|(key, value)| Some((key.to_string(), json(value)?))).collect(),
        _ => None,
    }
}

fn compare(symbol: &Symbol, before: &Value) -> Replay {
    let all = |parts: &mut dyn Iterator<Item = Replay>| parts.max().unwrap_or(Replay::Same);
    match (symbol, before) {
        // The provider may fill in what the code leaves out.
        (Symbol::Scalar(Value::Null), _) => Replay::Same,
        (Symbol::Scalar(value), _) if value.scalar() == before.scalar() || is_same_json(value, before) => Replay::Same,
        (Symbol::Scalar(_), _) => Replay::Other,
        (Symbol::Map(entries), Value::Map(_)) => {
            all(&mut entries.iter().map(|(key, entry)| compare(entry, before.get(key))))
        }
        (Symbol::List(items) | Symbol::Set(items), Value::List(olds)) if items.len() == olds.len() => {
            // Records may be a set, whose order is not that of the code. Each carries its own names.
            let best = |(item, old): (&Symbol, &Value)| match (compare(item, old), item) {
                (Replay::Other, Symbol::Map(_)) => olds.iter().map(|old| compare(item, old)).min(),
                (in_place, _) => Some(in_place),
            };
            let mut results = items.iter().zip(olds.iter()).filter_map(best);
            let worst = results.try_fold(Replay::Same, |worst, own| (own != Replay::Other).then(|| worst.max(own)));
            worst.unwrap_or(Replay::Other)
        }
        (Symbol::List(_) | Symbol::Set(_), Value::List(_)) => Replay::Other,
        _ => Replay::Unseen,
    }
}

/// Providers store a document in their own layout.
fn is_same_json(a: &Value, b: &Value) -> bool {
    let [a, b] = [a, b].map(|own| own.as_str()?.parse::<Json>().ok());
    a.is_some() && a == b
}
