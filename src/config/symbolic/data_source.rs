//! A data source is no part: it is known by what it asks for and where, whatever it is called.

use super::term::Term;
use super::{Evaluator, PARTLY_SPELLED, functions};
use crate::address::Resource;
use crate::catalog::CONVENTIONS;
use crate::config::ResourceBlock;
use crate::value::{AttributePath, Step, Text};

impl Evaluator<'_> {
    /// `key_sources` are those of an open key.
    pub(super) fn data_source(
        &mut self,
        resource: &Resource,
        block: &ResourceBlock,
        arguments: Term,
        key_sources: Option<Term>,
    ) -> Term {
        let name = format!("data.{}", resource.resource_type);
        let arguments = unwrapped(&name, arguments);
        let settings = block.provider.as_ref().map(|key| self.provider(key).unwrap_or_else(|| Term::text(&key.0)));
        let echoed = settings.iter().filter(|_| arguments.is_empty()).flat_map(|settings| {
            let echoes = CONVENTIONS.echoed_settings(&name);
            echoes.filter_map(|(attribute, path)| Some((attribute.into(), setting(settings, path)?)))
        });
        // With open keys the term stands for the whole block, whose members are instances.
        let asked = arguments.entries().filter(|_| key_sources.is_none()).into_iter().flatten();
        let given = asked.filter(|(_, own)| own.is_surely_set());
        let echoed: Vec<(Text, Term)> = echoed.chain(given.map(|(name, own)| (name.clone(), own.clone()))).collect();
        let operands = [arguments].into_iter().chain(settings.map(without_labels)).chain(key_sources);
        let open = Term::call(&name, operands.collect::<Vec<Term>>());
        if echoed.is_empty() { open } else { Term::call(PARTLY_SPELLED, [Term::map(echoed), open]) }
    }
}

/// With the settings of a block among the arguments, where another version of the provider has them there.
fn unwrapped(source: &str, arguments: Term) -> Term {
    let flat = CONVENTIONS.wrapper_of(source).and_then(|wrapper| {
        let mut entries = arguments.entries()?.clone();
        let block = entries.remove(wrapper)?;
        let inner = if let Some([only]) = block.items() { only.entries()? } else { block.entries()? };
        let is_apart = inner.keys().all(|name| !entries.contains_key(name));
        is_apart.then(|| Term::map(entries.into_iter().chain(inner.clone())))
    });
    flat.unwrap_or(arguments)
}

fn setting(settings: &Term, path: &AttributePath) -> Option<Term> {
    let found = path.steps().iter().fold(settings.clone(), |term, step| match step {
        Step::Key(key) => functions::index(&term, &Term::text(key)),
        Step::Index(index) => functions::index(&term, &Term::number(*index)),
    });
    (!found.is_invalid() && !found.is_empty()).then_some(found)
}

/// A provider's default labels do not change what it finds.
fn without_labels(settings: Term) -> Term {
    let Some(entries) = settings.entries() else { return settings };
    Term::map(
        entries.iter().filter(|(name, _)| !CONVENTIONS.labels.end(name)).map(|(name, own)| (name.clone(), own.clone())),
    )
}
