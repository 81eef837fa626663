//! Whether the keys of a `for_each` are the module's own, or come from whoever runs it.

use rustc_hash::FxHashSet;

use super::expr::{Binding, Expr};
use super::{Module, Repetition};

impl Module {
    /// Whether every caller gets the same keys.
    pub(crate) fn decides_keys(&self, repetition: &Repetition) -> bool {
        let parts = self.parts_of_keys(repetition);
        let bound = parts.iter().flat_map(|part| match part {
            Expr::For(each) => match &each.binding {
                Binding::Variables { key, value } => [key.as_deref(), Some(&**value)],
                Binding::Iterator(name) => [Some(&**name), None],
            },
            _ => [None, None],
        });
        let own: FxHashSet<&str> = bound.flatten().chain(["local"]).collect();
        let is_own = |part: &&Expr| match part {
            Expr::Word(word) => own.contains(&**word),
            _ => true,
        };
        self.folder.is_some() && !parts.is_empty() && parts.iter().all(is_own)
    }

    pub(crate) fn spells_key(&self, repetition: &Repetition, key: &str) -> bool {
        let is_spelled = |part: &&Expr| match part {
            Expr::Literal(value) => {
                value.find(key).is_some()
                    || [value].into_iter().chain(value.items()).any(|own| own.as_str() == Some(key))
            }
            _ => false,
        };
        self.parts_of_keys(repetition).iter().any(is_spelled)
    }

    /// Where the key stands in a list that is written out.
    pub(crate) fn place_of_key(&self, repetition: &Repetition, key: &str) -> Option<usize> {
        self.parts_of_keys(repetition).into_iter().find_map(|part| match part {
            Expr::Literal(value) => value.items().iter().position(|own| own.as_str() == Some(key)),
            Expr::List(items) => items.iter().position(|own| own.as_str() == Some(key)),
            _ => None,
        })
    }

    /// The parts of the collection, followed through locals. The values of a map that is written out make no key.
    fn parts_of_keys<'a>(&'a self, repetition: &'a Repetition) -> Vec<&'a Expr> {
        let Repetition::ForEach(collection) = repetition else { return Vec::new() };
        let local = |part: &Expr| {
            part.head().filter(|(word, _)| *word == "local").and_then(|(_, name)| self.locals.get_key_value(name))
        };
        let is_plain_name = |part: &Expr| matches!(part, Expr::Traverse(_, accesses) if accesses.len() == 1);
        let named = local(collection).filter(|_| is_plain_name(collection));
        let mut waiting: Vec<&Expr> = match named.map_or(collection, |(_, value)| value) {
            Expr::Object(entries) => entries.iter().map(|(key, _)| key).collect(),
            other => vec![other],
        };
        let (mut parts, mut seen) = (Vec::new(), FxHashSet::default());
        while let Some(next) = waiting.pop() {
            next.walk(&mut |part| {
                parts.push(part);
                waiting.extend(local(part).filter(|(name, _)| seen.insert(*name)).map(|(_, value)| value));
            });
        }
        parts
    }
}
