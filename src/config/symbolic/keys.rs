//! The keys that a `count` or a `for_each` can have, whatever the variables are.

use std::collections::{BTreeMap, BTreeSet};

use super::conditions::{is_same, narrowed};
use super::functions;
use super::term::{Form, Operation, Term};
use crate::address::{InstanceKey, Numbering};
use crate::value::Text;

/// How many collections are opened to find the keys of one.
const MAX_OPENED: usize = 10_000;

/// What a collection may hold.
#[derive(Default)]
pub(super) struct Members {
    /// Under the keys that the code spells out. A condition may leave any of them out.
    pub(super) spelled: BTreeMap<Text, Term>,
    /// The collections, or single keys, that come from elsewhere.
    pub(super) open: Vec<Term>,
    /// The spelled keys that are only defaults, since one of those collections would override them.
    pub(super) defaults: BTreeSet<Text>,
    opened: usize,
}

impl Members {
    /// Of a map, or of a set of strings.
    pub(super) fn of(collection: &Term) -> Self {
        let mut members = Self::default();
        members.add(collection);
        members
    }

    fn add(&mut self, collection: &Term) {
        self.opened += 1;
        match collection.form() {
            _ if self.opened > MAX_OPENED => self.open.push(Term::new(Form::Unknown)),
            Form::Scalar(_) => {}
            Form::Map(entries) => entries.iter().for_each(|(key, value)| self.insert(key, value)),
            Form::Compound(Operation::List | Operation::Set, items) => {
                items.iter().for_each(|item| self.add_item(item))
            }
            Form::Compound(Operation::Conditional, operands) => self.add_alternatives(&operands[1..]),
            Form::Compound(Operation::Filtered, operands) => {
                for [filter, key, value] in operands.as_chunks().0 {
                    let value = &narrowed(value, filter);
                    match key.as_text() {
                        Some(key) => self.insert(key, value),
                        None if key.is_null() => self.add_item(value),
                        None => {
                            self.open.push(Term::map([("key".into(), key.clone()), ("value".into(), value.clone())]))
                        }
                    }
                }
            }
            Form::Compound(Operation::Call(function), arguments) => match &**function {
                "merge" => self.add_merged(arguments),
                "coalesce" | "try" => self.add_alternatives(arguments),
                "concat" | "setunion" | "toset" | "distinct" | "sort" => arguments.iter().for_each(|own| self.add(own)),
                "compact" if let [all] = &**arguments => self.add_but(all, &[Text::default()]),
                "setsubtract"
                    if let [all, taken] = &**arguments
                        && let Some(taken) = taken.spelled_items() =>
                {
                    self.add_but(all, &taken)
                }
                _ => self.open.push(collection.clone()),
            },
            // A filter takes keys away, and leaves the others as they are.
            Form::Compound(Operation::For, operands) => match &**operands {
                [source, _, key, value] if key.is_bound(source, 0) && value.is_bound(source, 1) => self.add(source),
                [source, _, key, value] if key.is_null() && value.is_bound(source, 1) => self.add(source),
                [source, _, key, value] => self
                    .open
                    .push(Term::of(Operation::For, [source.clone(), Term::flag(true), key.clone(), value.clone()])),
                _ => self.open.push(collection.clone()),
            },
            _ => self.open.push(collection.clone()),
        }
    }

    /// A later collection overrides the entries so far.
    fn add_merged(&mut self, collections: &[Term]) {
        for collection in collections {
            let mut later = Self { opened: self.opened, ..Self::default() };
            later.add(collection);
            if !later.open.is_empty() {
                self.defaults.extend(self.spelled.keys().cloned());
            }
            later.spelled.iter().for_each(|(key, value)| self.insert(key, value));
            self.defaults.append(&mut later.defaults);
            self.open.append(&mut later.open);
            self.opened = later.opened;
        }
    }

    /// Any of them may take the place of the others, so those that are spelled out count as the first.
    fn add_alternatives(&mut self, collections: &[Term]) {
        let mut ordered = collections.to_vec();
        ordered.sort_by_key(|own| own.entries().is_none() && own.items().is_none());
        self.add_merged(&ordered);
    }

    fn add_but(&mut self, all: &Term, taken: &[Text]) {
        let others = std::mem::take(&mut self.spelled);
        self.add(all);
        self.spelled.retain(|key, _| !taken.contains(key));
        others.iter().for_each(|(key, value)| self.insert(key, value));
    }

    fn add_item(&mut self, item: &Term) {
        self.opened += usize::from(item.as_text().is_none());
        match (item.as_text(), item.operands_of(&Operation::Conditional)) {
            (Some(key), _) => self.insert(key, item),
            (_, Some(operands)) if self.opened <= MAX_OPENED => {
                // An empty text in a branch is how an item is switched off.
                operands[1..].iter().filter(|own| own.as_text() != Some("")).for_each(|own| self.add_item(own))
            }
            _ if item.is_null() => {}
            _ => self.open.push(Term::list([item.clone()])),
        }
    }

    fn insert(&mut self, key: &str, value: &Term) {
        let value = match self.spelled.get(key) {
            Some(other) => functions::conditional(Term::null(), other.clone(), value.clone()),
            None => value.clone(),
        };
        self.spelled.insert(key.into(), value);
    }

    /// One term for each source of keys that the code does not spell out.
    pub(super) fn keys(&self) -> Term {
        Term::list(self.open.iter().flat_map(|own| {
            let keys = keys_of(own);
            if own.operands_of(&Operation::For).is_some() {
                keys.items().map_or(vec![keys.clone()], <[Term]>::to_vec)
            } else {
                vec![keys]
            }
        }))
    }

    /// All that comes from elsewhere, as one collection.
    pub(super) fn rest(&self) -> Option<Term> {
        match self.open.as_slice() {
            [] => None,
            [only] => Some(only.clone()),
            several => Some(Term::call("merge", several)),
        }
    }
}

/// The object that each item is, in a list that loops over unknown collections make, flattened or not.
pub(super) fn listed_object(list: &Term) -> Option<&Term> {
    fn item(term: &Term, is_flat: bool) -> Option<&Term> {
        match (term.operands_of(&Operation::For), term.as_call()) {
            (Some([_, _, key, value]), _) if key.is_null() && value.entries().is_some() => Some(value),
            (Some([_, _, key, value]), _) if key.is_null() && is_flat => item(value, true),
            (_, Some(("flatten", [inner]))) => item(inner, true),
            _ => None,
        }
    }
    item(list, false)
}

/// Whether a list or a set has the item whatever the variables are.
pub(super) fn surely_lists(list: &Term, item: &Term) -> bool {
    let mut waiting = vec![list];
    let lists = std::iter::from_fn(|| {
        let list = waiting.pop()?;
        if let Some(("concat" | "setunion" | "toset" | "distinct" | "sort", inner)) = list.as_call() {
            waiting.extend(inner);
        }
        Some(list)
    });
    lists.take(MAX_OPENED).filter_map(Term::items).flatten().any(|own| is_same(own, item))
}

/// What decides the keys of a collection, without its values.
pub(super) fn keys_of(collection: &Term) -> Term {
    match collection.form() {
        Form::Compound(Operation::For, operands) => match &**operands {
            [source, _, key, _] if key.is_bound(source, 0) => Members::of(source).keys(),
            [source, _, key, _] if !key.is_null() => Term::list([key.clone()]),
            _ => collection.clone(),
        },
        // A key that is made of a number may be a place in a list, and then only the item says whose it is.
        Form::Map(entries) => entries.get("key").filter(|own| !own.has_number()).unwrap_or(collection).clone(),
        _ => collection.clone(),
    }
}

/// The values of a map whose keys differ only in a number, as in `{ for i, user in users : i => user }`, and the place of one.
pub(super) fn numbered_items(collection: &Term, key: &str) -> Option<(Term, usize)> {
    // Each instance of a block asks.
    const MAX_ITEMS: usize = 512;
    let items = Some(Members::of(collection).spelled).filter(|own| own.len() <= MAX_ITEMS)?;
    let keys: Vec<InstanceKey> = items.keys().map(|own| InstanceKey::text(own)).collect();
    let numberings: Vec<Numbering<'_>> = keys.iter().map(|own| Some(own.numbered()?.0)).collect::<Option<_>>()?;
    let is_a_set = items.iter().all(|(key, item)| item.as_text() == Some(key));
    let place = items.keys().position(|own| **own == *key)?;
    (!is_a_set && numberings.iter().all(|own| *own == numberings[0])).then(|| (Term::list(items.into_values()), place))
}

/// The greatest that a `count` can be, if the code bounds it.
pub(super) fn most_of(count: &Term, depth: usize) -> Option<usize> {
    let most = |own: &Term| most_of(own, depth.checked_sub(1)?);
    if let Some(operands) = count.operands_of(&Operation::Conditional) {
        return Some(most(&operands[1])?.max(most(&operands[2])?));
    }
    match count.as_call() {
        Some(("signum", _)) => Some(1),
        Some(("min", arguments)) => arguments.iter().filter_map(most).min(),
        Some(("Mul", [left, right])) => most(left)?.checked_mul(most(right)?),
        _ => count.as_text()?.parse().ok(),
    }
}

/// What a `count` that the code does not bound comes to, where it is not switched off.
pub(super) fn open_count(count: &Term) -> Term {
    match count.operands_of(&Operation::Conditional) {
        Some([_, on, off] | [_, off, on]) if off.as_text() == Some("0") => open_count(on),
        _ => count.clone(),
    }
}

/// Whether `each.value` is `each.key`.
pub(super) fn is_set(collection: &Term) -> bool {
    match collection.form() {
        Form::Compound(Operation::Conditional, operands) => operands[1..].iter().any(is_set),
        Form::Compound(Operation::For, operands) => operands[3].is_bound(&operands[0], 1) && is_set(&operands[0]),
        _ => matches!(collection.as_call(), Some(("toset" | "setunion" | "setsubtract" | "setintersection", _))),
    }
}
