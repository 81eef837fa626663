//! One resource type of a running provider: made-up objects of it, and what the provider plans for them.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use rmpv::Value;

use super::member::{Member, Shape, is_within};
use super::plugin::{Method, Plugin};
use super::samples::{PLAIN_TEXTS, Samples};
use super::value;
use super::wire::{ConfigReply, ConfigRequest, Path, PlanReply, PlanRequest, first_error};

/// A restart takes seconds, and a type that has crashed the provider this often will go on doing so.
const MAX_CRASHES: usize = 4;

#[derive(Clone, Debug)]
pub enum Setting {
    Value(Value),
    /// So many items of a block.
    Items(usize),
}

pub type Settings<'m> = [(&'m Member, Setting)];

pub struct Plan {
    pub planned: Value,
    pub replacing: BTreeSet<String>,
    pub is_refused: bool,
}

pub struct Resource<'p, 'a> {
    plugin: &'p mut Plugin<'a>,
    name: &'p str,
    pub members: &'p [Member],
    pub samples: Samples,
    /// The optional arguments that every object gets, because the provider plans none without them.
    pub needed: Vec<&'p Member>,
    /// The top-level values that the provider fills in.
    pub defaults: Value,
    pub id: &'static str,
    is_legacy: bool,
    crash_limit: usize,
}

impl<'p, 'a> Resource<'p, 'a> {
    pub fn new(plugin: &'p mut Plugin<'a>, name: &'p str, members: &'p [Member]) -> Self {
        let crash_limit = plugin.crashes + MAX_CRASHES;
        let (samples, needed) = (Samples::default(), Vec::new());
        Self {
            plugin,
            name,
            members,
            samples,
            needed,
            defaults: Value::Nil,
            id: PLAIN_TEXTS[0],
            is_legacy: false,
            crash_limit,
        }
    }

    pub fn is_abandoned(&self) -> bool {
        self.plugin.crashes >= self.crash_limit
    }

    /// The code of an object that has these settings, and otherwise only what it must have.
    pub fn config(&self, settings: &Settings<'_>) -> Value {
        let given: BTreeMap<&str, &Setting> = settings.iter().map(|(member, own)| (&*member.path, own)).collect();
        let mut wanted: BTreeSet<&str> = self.needed.iter().map(|member| &*member.path).collect();
        for path in given.keys().copied().chain(wanted.clone()) {
            wanted.extend(path.match_indices('.').map(|(end, _)| &path[..end]));
        }
        self.item(self.members, &given, &wanted, 0)
    }

    fn item(
        &self,
        members: &[Member],
        given: &BTreeMap<&str, &Setting>,
        wanted: &BTreeSet<&str>,
        index: usize,
    ) -> Value {
        value::object(members, |member| {
            let is_wanted = member.is_required && member.is_argument || wanted.contains(&*member.path);
            let count = match given.get(&*member.path) {
                Some(Setting::Value(value)) => return value.clone(),
                Some(Setting::Items(count)) => *count,
                None => usize::from(is_wanted),
            };
            match &member.shape {
                _ if count == 0 => value::omitted(member),
                Shape::Leaf(_) => self.samples.of(member).swap_remove(index),
                Shape::Nest(nest) => {
                    let items = (0..count).map(|own| self.item(&nest.members, given, wanted, own.max(index)));
                    value::collection(nest.nesting, items.collect())
                }
            }
        })
    }

    /// A likely state of the object that this code made.
    pub fn state(&self, config: &Value) -> Value {
        self.completed(self.members, config, &self.defaults)
    }

    /// The state after a plan for `prior` is applied.
    pub fn applied(&self, planned: &Value, prior: &Value) -> Value {
        self.completed(self.members, planned, prior)
    }

    fn completed(&self, members: &[Member], object: &Value, fallback: &Value) -> Value {
        value::object(members, |member| match (&object[&*member.name], &fallback[&*member.name], member.nest()) {
            (Value::Nil | Value::Ext(..), Value::Nil, _) => match member.path.as_str() {
                "id" if matches!(value::zero(member), Value::String(_)) => self.id.into(),
                // The older SDK takes a null for a value that is still to be computed.
                _ if self.is_legacy && member.is_computed => value::zero(member),
                _ => Value::Nil,
            },
            (Value::Nil | Value::Ext(..), known, _) => known.clone(),
            (own, _, Some(nest)) => {
                let items = value::items(nest.nesting, own).into_iter();
                value::collection(
                    nest.nesting,
                    items.map(|item| self.completed(&nest.members, item, &Value::Nil)).collect(),
                )
            }
            (own, _, None) => own.clone(),
        })
    }

    /// The path and text of each error, or nothing after a crash.
    pub fn validate(&mut self, settings: &Settings<'_>) -> Result<Option<Vec<(String, String)>>> {
        if self.is_abandoned() {
            return Ok(None);
        }
        let request = ConfigRequest { subject: self.name.to_owned(), config: value::pack(&self.config(settings)) };
        let reply: Option<ConfigReply> = self.plugin.call(Method::VALIDATE, &request)?;
        Ok(reply.map(|reply| {
            let errors = reply.diagnostics.iter().filter(|diagnostic| diagnostic.is_error());
            errors.map(|error| (error.path.as_ref().map(Path::dotted).unwrap_or_default(), error.text())).collect()
        }))
    }

    pub fn plan(&mut self, prior: &Value, config: &Value) -> Result<Plan> {
        let request = PlanRequest {
            resource_type: self.name.to_owned(),
            prior: value::pack(prior),
            proposed: value::pack(&proposed(self.members, prior, config)),
            config: value::pack(config),
        };
        let reply: Option<PlanReply> =
            if self.is_abandoned() { None } else { self.plugin.call(Method::PLAN, &request)? };
        let Some(reply) = reply else {
            return Ok(Plan { planned: Value::Nil, replacing: BTreeSet::new(), is_refused: true });
        };
        self.is_legacy |= reply.is_legacy;
        let planned = value::unpack(reply.planned.as_ref());
        // As in the engine, a path counts only if its value changes. The older SDK adds `id` to any others.
        let counts = |path: &String| {
            let (old, new) = (value::at(self.members, prior, path), value::at(self.members, &planned, path));
            // A real state would have a value here, which the provider would keep.
            let was_left_out = old.iter().all(|old| old.is_nil())
                && new.iter().all(|new| new.is_ext())
                && value::at(self.members, config, path).iter().all(|own| own.is_nil());
            old != new && !was_left_out && !(reply.is_legacy && is_within(path, "id") && reply.replacing.len() > 1)
        };
        let replacing = reply.replacing.iter().map(Path::dotted).filter(counts).collect();
        Ok(Plan { is_refused: first_error(&reply.diagnostics).is_some() || planned.is_nil(), planned, replacing })
    }
}

/// What the engine proposes: the code, with the state's value for each computed attribute that it omits.
fn proposed(members: &[Member], prior: &Value, config: &Value) -> Value {
    value::object(members, |member| match (&config[&*member.name], &prior[&*member.name], member.nest()) {
        (Value::Nil, old, _) if member.is_computed => old.clone(),
        (new @ (Value::Array(_) | Value::Map(_)), old, Some(nest)) => {
            let olds = value::items(nest.nesting, old).into_iter().chain(std::iter::repeat(&Value::Nil));
            let items = value::items(nest.nesting, new).into_iter().zip(olds);
            value::collection(nest.nesting, items.map(|(new, old)| proposed(&nest.members, old, new)).collect())
        }
        (new, ..) => new.clone(),
    })
}
