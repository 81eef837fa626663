//! Which instances of a resource a value comes from, where the expression itself is not known.

use rustc_hash::FxHashSet;

use super::evaluate::Scope;
use super::symbol::Symbol;
use super::{Resolver, Source};
use crate::address::InstanceKey;
use crate::config::expr::Expr;
use crate::plan::family_range;
use crate::value::Value;

/// Past this many instances, a value is said to come from their families.
const MAX_LISTED_INSTANCES: usize = 64;

impl<'a> Resolver<'a> {
    /// The outline lists `a.b` and `count.index` for `a.b[count.index].id`: take them together.
    pub(super) fn mentions(&mut self, references: &'a [Expr], scope: &mut Scope<'a>) -> Symbol {
        let (mut symbols, mut keys) = (Vec::new(), Vec::new());
        for reference in references {
            let symbol = self.evaluate(reference, scope);
            if matches!(reference.head(), Some(("each" | "count", _))) {
                let is_own_key = reference.as_path().is_some_and(|path| path.steps().len() == 2);
                keys.push(match &symbol {
                    Symbol::Scalar(Value::Text(key)) => Some(InstanceKey::text(key)),
                    Symbol::Scalar(Value::Number(index)) => index.parse().ok().map(InstanceKey::Index),
                    Symbol::Derived(sources) if is_own_key && sources.iter().all(Source::is_word) => {
                        Some(scope.key.clone())
                    }
                    _ => None,
                });
            }
            let word = symbol
                .as_text()
                .filter(|_| matches!((&symbol, reference.head()), (Symbol::Scalar(Value::Text(_)), Some(("var", _)))))
                .and_then(Source::word);
            symbols.push(word.map_or(symbol, |word| Symbol::Derived([word].into())));
        }
        keys.dedup();
        let key = match keys.as_slice() {
            [Some(key)] => key,
            [] => return self.derived(&symbols),
            _ => {
                return Symbol::Derived(
                    self.sources(&symbols).iter().map(|source| self.narrowed_by_prefix(source, &scope.key)).collect(),
                );
            }
        };
        for symbol in &mut symbols {
            if let (Symbol::List(_) | Symbol::Map(_), module @ Symbol::Module(_)) =
                (&*symbol, self.index(symbol, &Symbol::key(key)))
            {
                *symbol = module;
            }
        }
        Symbol::Derived(self.sources(&symbols).iter().map(|source| self.narrowed(source, key)).collect())
    }

    pub(super) fn narrowed(&self, source: &Source, key: &InstanceKey) -> Source {
        match source {
            Source::Family(family) => self
                .member(family, key)
                .map_or_else(|| source.clone(), |instance| Source::SameKey { instance, family: family.clone() }),
            Source::Local { module, key: InstanceKey::None } => {
                Source::Local { module: module.clone(), key: key.clone() }
            }
            _ => source.clone(),
        }
    }

    /// Flattened collections are keyed `"${parent_key}/${own_key}"`.
    fn narrowed_by_prefix(&self, source: &Source, key: &InstanceKey) -> Source {
        let InstanceKey::Text(key) = key else { return source.clone() };
        let prefixes = key.match_indices(['/', ':', '.', '|', '#']).map(|(end, _)| InstanceKey::text(&key[..end]));
        let mut found = prefixes
            .map(|prefix| self.narrowed(source, &prefix))
            .filter(|narrowed| matches!(narrowed, Source::SameKey { .. }) && narrowed != source);
        found.next().filter(|_| found.next().is_none()).unwrap_or_else(|| source.clone())
    }

    /// Each source once, and whole resources in place of a long list of their instances.
    pub(super) fn condensed(&self, mut sources: Vec<Source>) -> Vec<Source> {
        let mut seen = FxHashSet::default();
        sources.retain(|source| seen.insert(source.clone()));
        if sources.iter().filter(|source| !source.is_word()).count() > MAX_LISTED_INSTANCES {
            for source in &mut sources {
                if let Source::Instance(position) = source {
                    let address = &self.plan.changes[*position].address;
                    *source = Source::Family(family_range(
                        &self.plan.changes,
                        |change| &change.address,
                        &address.module,
                        &address.resource,
                    ));
                }
            }
            seen.clear();
            sources.retain(|source| seen.insert(source.clone()));
        }
        sources
    }
}
