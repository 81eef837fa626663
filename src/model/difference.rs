//! Walks an old and a new value together.

use super::Kind;
use crate::value::{AttributePath, Step, Text, Value};

/// Longer lists with unknown parts are only compared in order.
const LONGEST_SEARCHED_LIST: usize = 256;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Difference {
    pub(crate) path: AttributePath,
    pub(crate) shape: Shape,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    Added,
    Removed,
    Changed,
    /// The same items in another order, in a list that may or may not be a set.
    Reordered,
    /// It refers to another object.
    Repointed,
}

/// Compares canonical values. Unknown agrees with anything and counts for nothing.
pub(super) struct Walk<'k> {
    kind: &'k Kind<'k>,
    steps: Vec<Step>,
    pub(super) differences: Vec<Difference>,
    /// Known, non-empty scalars that agree.
    pub(super) agreements: usize,
}

impl<'k> Walk<'k> {
    pub(super) fn new(kind: &'k Kind<'k>) -> Self {
        Self { kind, steps: Vec::new(), differences: Vec::new(), agreements: 0 }
    }

    pub(super) fn attribute(&mut self, key: &Text, old: &Value, new: &Value) {
        if old == new {
            self.agreements += new.scalar_count();
        } else {
            self.member(Step::Key(key.clone()), old, new);
        }
    }

    fn member(&mut self, step: Step, old: &Value, new: &Value) {
        self.steps.push(step);
        self.compare(old, new);
        self.steps.pop();
    }

    fn compare(&mut self, old: &Value, new: &Value) {
        match (old, new) {
            (Value::Unknown, _) | (_, Value::Unknown) | (Value::Null, Value::Null) => {}
            (Value::Map(_) | Value::Null, Value::Map(_) | Value::Null) => {
                for (key, value) in new.entries() {
                    self.attribute(key, old.get(key), value);
                }
                for (key, value) in old.entries().iter().filter(|(key, _)| new.find(key).is_none()) {
                    self.attribute(key, value, &Value::Null);
                }
            }
            (Value::Null, _) => self.differ(Shape::Added),
            (_, Value::Null) => self.differ(Shape::Removed),
            (Value::List(old), Value::List(new))
                if old.len() == 1 && new.len() == 1 && !new[0].entries().is_empty() =>
            {
                self.member(Step::Index(0), &old[0], &new[0]);
            }
            (Value::List(olds), Value::List(news)) if olds.len() == news.len() => {
                if !olds.iter().zip(news.iter()).all(|(old, new)| self.agree(old, new)) {
                    if !self.agree_in_some_order(olds, news) {
                        return self.differ(Shape::Changed);
                    }
                    if !self.kind.is_set(&self.steps) {
                        self.differ(Shape::Reordered);
                    }
                }
                self.agreements += new.scalar_count();
            }
            _ if old == new => self.agreements += 1,
            _ => self.differ(Shape::Changed),
        }
    }

    fn differ(&mut self, shape: Shape) {
        self.differences.push(Difference { path: self.steps.as_slice().into(), shape });
    }

    fn agree(&self, old: &Value, new: &Value) -> bool {
        if old == new {
            return true;
        }
        // Inside the blocks of a set, lists are sets more often than rules say.
        if new.is_known() && old.is_known() && !(matches!(new, Value::Map(_)) && self.kind.is_set(&self.steps)) {
            return false;
        }
        let mut inner = Self { steps: [self.steps.as_slice(), &[Step::Index(0)]].concat(), ..Self::new(self.kind) };
        inner.compare(old, new);
        inner.differences.iter().all(|difference| difference.shape == Shape::Reordered)
    }

    fn agree_in_some_order(&self, olds: &[Value], news: &[Value]) -> bool {
        let (mut olds, mut news): (Vec<&Value>, Vec<&Value>) = (olds.iter().collect(), news.iter().collect());
        olds.sort();
        news.sort();
        if olds == news || olds.len() > LONGEST_SEARCHED_LIST {
            return olds == news;
        }
        // The most exacting items choose first.
        news.sort_by_cached_key(|new| {
            let mut unknowns = 0;
            new.for_each_leaf(&mut |steps, leaf| {
                unknowns += if leaf.is_unknown() { 1 + 1000 * usize::from(steps.is_empty()) } else { 0 }
            });
            unknowns
        });
        news.iter()
            .all(|new| olds.iter().position(|old| self.agree(old, new)).map(|position| olds.remove(position)).is_some())
    }
}
