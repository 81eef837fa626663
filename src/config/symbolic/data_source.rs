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
        let settings = block.provider.as_ref().map(|key| self.provider(key).unwrap_or_else(|| Term::text(&key.0)));
        let echoed = settings.iter().filter(|_| arguments.is_empty()).flat_map(|settings| {
            let echoes = CONVENTIONS.echoed_settings(&name);
            echoes.filter_map(|(attribute, path)| Some((attribute.into(), setting(settings, path)?)))
        });
        let echoed: Vec<(Text, Term)> = echoed.collect();
        let operands = [arguments].into_iter().chain(settings.map(without_labels)).chain(key_sources);
        let open = Term::call(&name, operands.collect::<Vec<Term>>());
        if echoed.is_empty() { open } else { Term::call(PARTLY_SPELLED, [Term::map(echoed), open]) }
    }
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
