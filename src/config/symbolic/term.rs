//! What an expression comes to when the variables, the data sources and the objects' attributes are left open.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

use super::part_id::PartId;
use crate::value::{Text, Value};

/// A deeper term is unknown, which bounds every walk of one.
const MAX_DEPTH: usize = 300;

/// It may hold a secret that the code spells out, so it cannot be printed.
#[derive(Clone)]
pub(crate) struct Term(Rc<Node>);

struct Node {
    form: Form,
    shape: u64,
    depth: usize,
    has_parts: bool,
    has_open_key: bool,
    is_sure: bool,
    /// For a number, the list whose length it is. It is no part of its value.
    measures: Option<Term>,
}

pub(crate) enum Form {
    /// Null, a bool, a number or a string.
    Scalar(Value),
    Map(BTreeMap<Text, Term>),
    /// A resource instance or a module instance, with its type or its source.
    Part(PartId, Text),
    Compound(Operation, Vec<Term>),
    /// Surely an error, which `try` and `can` catch.
    Invalid,
    /// Too much work. It equals nothing.
    Unknown,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Operation {
    List,
    /// Of distinct strings, sorted.
    Set,
    Template,
    /// A variable of the root module, with the value that it has unless a caller gives one.
    Variable(Text),
    /// `each.key` or `count.index`, where the keys are not known. The number is of such keys further out.
    Key(usize),
    /// A collection and a key. An attribute is a key too.
    Index,
    /// A part that stands for many instances, and the key of one.
    Instance,
    Conditional,
    /// A `for` over an unknown collection: the collection, the condition, the key and the value.
    For,
    /// The key or the value of such a loop, by how many names were bound before it.
    Bound(usize),
    /// A `for` over a known collection with unknown conditions: for each item its condition, its key and its value.
    Filtered,
    /// A function, an operator, a data source, or a name such as `terraform.workspace`.
    Call(Text),
}

impl Term {
    pub(super) fn new(form: Form) -> Self {
        let mut hasher = DefaultHasher::new();
        match &form {
            Form::Scalar(value) => value.scalar().hash(&mut hasher),
            Form::Map(entries) => entries.keys().for_each(|key| key.hash(&mut hasher)),
            Form::Part(_, kind) => kind.hash(&mut hasher),
            Form::Compound(operation, _) => operation.hash(&mut hasher),
            Form::Invalid | Form::Unknown => {}
        }
        let (mut depth, mut has_parts) = (0, matches!(form, Form::Part(..)));
        let mut is_sure = !matches!(form, Form::Invalid | Form::Unknown);
        let mut has_open_key = matches!(form, Form::Compound(Operation::Key(_), _));
        for child in form.children() {
            has_open_key |= child.0.has_open_key;
            is_sure &= child.0.is_sure;
            child.0.shape.hash(&mut hasher);
            (depth, has_parts) = (depth.max(child.0.depth + 1), has_parts || child.0.has_parts);
        }
        if depth > MAX_DEPTH {
            return Self::new(Form::Unknown);
        }
        Self(Rc::new(Node { form, shape: hasher.finish(), depth, has_parts, has_open_key, is_sure, measures: None }))
    }

    pub(super) fn length_of(list: &Self) -> Option<Self> {
        let mut number = Self::number(list.operands_of(&Operation::List)?.len());
        Rc::get_mut(&mut number.0)?.measures = Some(list.clone());
        Some(number)
    }

    /// The list whose length it is, if need be under a condition.
    pub(super) fn measured(&self) -> Option<&Self> {
        match self.operands_of(&Operation::Conditional) {
            Some([_, branches @ ..]) => branches.iter().find_map(Self::measured),
            _ => self.0.measures.as_ref(),
        }
    }

    pub(super) fn of(operation: Operation, operands: impl Into<Vec<Self>>) -> Self {
        Self::new(Form::Compound(operation, operands.into()))
    }

    pub(super) fn call(function: &str, arguments: impl Into<Vec<Self>>) -> Self {
        Self::of(Operation::Call(function.into()), arguments)
    }

    pub(crate) fn null() -> Self {
        Self::new(Form::Scalar(Value::Null))
    }

    pub(super) fn text(text: &str) -> Self {
        Self::new(Form::Scalar(Value::text(text)))
    }

    pub(super) fn number(number: usize) -> Self {
        Self::new(Form::Scalar(Value::Number(number.to_string().into())))
    }

    pub(super) fn flag(flag: bool) -> Self {
        Self::new(Form::Scalar(Value::Bool(flag)))
    }

    pub(super) fn list(items: impl IntoIterator<Item = Self>) -> Self {
        Self::of(Operation::List, Vec::from_iter(items))
    }

    pub(super) fn map(entries: impl IntoIterator<Item = (Text, Self)>) -> Self {
        Self::new(Form::Map(entries.into_iter().collect()))
    }

    pub(super) fn known(value: &Value) -> Self {
        match value {
            Value::List(items) => Self::list(items.iter().map(Self::known)),
            Value::Map(entries) => Self::map(entries.iter().map(|(key, own)| (key.clone(), Self::known(own)))),
            Value::Unknown => Self::new(Form::Unknown),
            scalar => Self::new(Form::Scalar(scalar.clone())),
        }
    }

    pub(crate) fn form(&self) -> &Form {
        &self.0.form
    }

    /// Equal for two terms that differ at most in which parts of a kind they refer to.
    pub(crate) fn shape(&self) -> u64 {
        self.0.shape
    }

    /// Tells one term from an equal one, for remembering what was found of it.
    pub(crate) fn address(&self) -> usize {
        Rc::as_ptr(&self.0).addr()
    }

    pub(crate) fn has_parts(&self) -> bool {
        self.0.has_parts
    }

    pub(crate) fn has_open_key(&self) -> bool {
        self.0.has_open_key
    }

    /// Whether it reads a collection at an open key, as `var.names[count.index]` does.
    pub(crate) fn is_open_item(&self) -> bool {
        self.pieces().any(|own| matches!(own.operands_of(&Operation::Index), Some([_, key]) if key.has_open_key()))
    }

    /// Whether all of it was worked out. Otherwise it equals nothing.
    pub(crate) fn is_sure(&self) -> bool {
        self.0.is_sure
    }

    /// A plain value, or a list of them.
    pub(crate) fn value(&self) -> Option<Value> {
        let scalar = |term: &Self| if let Form::Scalar(value) = term.form() { Some(value.clone()) } else { None };
        scalar(self).or_else(|| Some(Value::List(self.items()?.iter().map(scalar).collect::<Option<_>>()?)))
    }

    /// Of a `merge`, what the last map that is written out with this key gives it.
    pub(crate) fn merged_entry(&self, key: &str) -> Option<&Self> {
        let (_, maps) = self.as_call().filter(|(function, _)| *function == "merge")?;
        maps.iter().rev().find_map(|map| map.entries().map_or_else(|| map.merged_entry(key), |own| own.get(key)))
    }

    pub(crate) fn is_null(&self) -> bool {
        matches!(self.form(), Form::Scalar(Value::Null))
    }

    pub(super) fn is_invalid(&self) -> bool {
        matches!(self.form(), Form::Invalid)
    }

    /// As an argument, it leaves nothing for the provider to fill in.
    pub(super) fn is_surely_set(&self) -> bool {
        self.as_text().is_some()
            || matches!(self.form(), Form::Compound(Operation::Template | Operation::Variable(_), _))
    }

    /// Null, or a value that providers take for none.
    pub(crate) fn is_empty(&self) -> bool {
        match self.form() {
            Form::Scalar(value) => value.is_empty(),
            Form::Map(entries) => entries.is_empty(),
            _ => self.items().is_some_and(<[Self]>::is_empty),
        }
    }

    /// As a `count`, a `for_each` or a filter.
    pub(super) fn lets_nothing_through(&self) -> bool {
        self.as_text().map_or_else(|| self.is_empty(), |text| matches!(text, "false" | "0"))
    }

    pub(crate) fn as_text(&self) -> Option<&str> {
        if let Form::Scalar(value) = self.form() { value.scalar() } else { None }
    }

    pub(super) fn as_flag(&self) -> Option<bool> {
        self.as_text()?.parse().ok()
    }

    pub(crate) fn items(&self) -> Option<&[Self]> {
        self.operands_of(&Operation::List).or_else(|| self.operands_of(&Operation::Set))
    }

    /// If it is a list or a set, and the code spells out every item.
    pub(super) fn spelled_items(&self) -> Option<Vec<Text>> {
        self.items()?.iter().map(|item| item.as_text().map(Text::from)).collect()
    }

    pub(crate) fn entries(&self) -> Option<&BTreeMap<Text, Self>> {
        if let Form::Map(entries) = self.form() { Some(entries) } else { None }
    }

    pub(crate) fn operands_of(&self, wanted: &Operation) -> Option<&[Self]> {
        match self.form() {
            Form::Compound(operation, operands) if operation == wanted => Some(operands),
            _ => None,
        }
    }

    pub(super) fn as_call(&self) -> Option<(&str, &[Self])> {
        if let Form::Compound(Operation::Call(name), arguments) = self.form() { Some((name, arguments)) } else { None }
    }

    /// Itself and all that it is made of, each once.
    fn pieces(&self) -> impl Iterator<Item = &Self> {
        let (mut seen, mut waiting) = (rustc_hash::FxHashSet::default(), vec![self]);
        std::iter::from_fn(move || {
            let term = waiting.pop()?;
            waiting.extend(term.form().children().filter(|own| seen.insert(own.address())));
            Some(term)
        })
    }

    fn as_variable(&self) -> Option<&str> {
        if let Form::Compound(Operation::Variable(name), _) = self.form() { Some(name) } else { None }
    }

    /// The root module's variables that it depends on.
    pub(crate) fn variables(&self) -> impl Iterator<Item = &str> {
        self.pieces().filter_map(Self::as_variable)
    }

    /// The path or the pattern of each file that it reads.
    pub(crate) fn read_paths(&self) -> impl Iterator<Item = &Self> {
        self.pieces().filter_map(|own| match own.as_call()? {
            ("fileset", [_, pattern]) => Some(pattern),
            ("data.local_file" | "data.local_sensitive_file", [arguments, ..]) => arguments.entries()?.get("filename"),
            (function, [path, ..]) if function.starts_with("file") || function == "templatefile" => Some(path),
            _ => None,
        })
    }

    /// The arguments of each call of one of the functions that was not worked out.
    pub(crate) fn open_calls<'t>(&'t self, functions: &'t [&str]) -> impl Iterator<Item = &'t [Self]> {
        self.pieces().filter_map(Self::as_call).filter(|(name, _)| functions.contains(name)).map(|(_, own)| own)
    }

    /// The text that it surely ends with.
    pub(crate) fn ending(&self) -> Option<&str> {
        self.operands_of(&Operation::Template).and_then(<[_]>::last).unwrap_or(self).as_text()
    }

    /// Whether it is the earlier term, but for further entries in maps and further items at the end of lists.
    pub(crate) fn extends(&self, earlier: &Self) -> bool {
        let (mut seen, mut waiting) = (rustc_hash::FxHashSet::default(), vec![(self, earlier)]);
        while let Some((new, old)) = waiting.pop() {
            match (new.form(), old.form()) {
                _ if new.shape() == old.shape() && old.is_sure() || !seen.insert((new.address(), old.address())) => {}
                (Form::Map(news), Form::Map(olds)) if olds.keys().all(|key| news.contains_key(key)) => {
                    waiting.extend(olds.iter().map(|(key, own)| (&news[key], own)))
                }
                (Form::Compound(a, news), Form::Compound(b, olds))
                    if a == b && (news.len() == olds.len() || *a == Operation::List && news.len() > olds.len()) =>
                {
                    waiting.extend(news.iter().zip(olds))
                }
                _ => return false,
            }
        }
        true
    }

    /// Whether it is the key (0) or the value (1) of a loop over the source.
    pub(super) fn is_bound(&self, source: &Self, wanted: usize) -> bool {
        matches!(self.form(), Form::Compound(Operation::Bound(_), operands)
            if operands[0].address() == source.address() && operands[1].shape() == Self::number(wanted).shape())
    }

    pub(super) fn has_number(&self) -> bool {
        self.pieces().any(|own| matches!(own.form(), Form::Scalar(Value::Number(_))))
    }

    /// Whether a collection's keys may be made of places in a list. A loop does not show whether it is over one or a map.
    pub(crate) fn may_number_a_list(&self) -> bool {
        self.pieces().any(|own| match (own.operands_of(&Operation::For), own.as_call()) {
            (Some([source, _, key, _]), _) => key.pieces().any(|piece| piece.is_bound(source, 0)),
            (_, call) => matches!(call, Some(("range" | "index", _))),
        })
    }

    /// For `length(list)`.
    pub(crate) fn counted(&self) -> Option<&Self> {
        if let Some(("length", [list])) = self.as_call() { Some(list) } else { None }
    }

    pub(super) fn has_loop_variable(&self) -> bool {
        self.pieces().any(|own| matches!(own.form(), Form::Compound(Operation::Bound(_), _)))
    }

    /// Every string that it spells out, with map keys and the names of variables.
    pub(crate) fn texts(&self) -> impl Iterator<Item = &str> {
        self.pieces().flat_map(|own| {
            let keys = own.entries().into_iter().flatten().map(|(key, _)| &**key);
            own.as_text().or(own.as_variable()).into_iter().chain(keys)
        })
    }
}

impl Form {
    pub(crate) fn children(&self) -> impl Iterator<Item = &Term> {
        let entries = if let Self::Map(entries) = self { Some(entries.values()) } else { None };
        let operands = if let Self::Compound(_, operands) = self { &**operands } else { &[] };
        entries.into_iter().flatten().chain(operands)
    }
}
