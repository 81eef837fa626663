//! A configuration's resource and module instances, as far as the code alone gives them.
//!
//! The root module's variables stay open, so what holds here holds for every caller and every state.

mod conditions;
mod data_source;
mod documents;
mod evaluate;
mod expand;
mod functions;
mod input;
mod keys;
mod lookup;
mod novelties;
mod part;
mod part_id;
mod term;
mod text;
mod types;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Index;

use rustc_hash::FxHashMap;

use super::expr::Expr;
pub(crate) use super::providers::PROVIDER;
use super::{Configuration, DataFiles, ProviderKey, Repetition};
use crate::address::{Endpoint, InstanceKey, ModuleInstance};
use crate::value::{Text, Value};
pub(crate) use conditions::{Circumstances, Sieve};
pub(crate) use input::Input;
use keys::numbered_items;
pub(crate) use novelties::Novelties;
use part::Repeated;
pub(crate) use part::{Declaration, Part};
pub(crate) use part_id::{PartId, PerPart};
pub(crate) use term::{Form, Operation, Term};
pub(crate) use types::Types;

/// Evaluation steps for one part. Past them, what is left is unknown.
const FUEL: usize = 2_000_000;
/// A map of what is spelled out, and a term that stands for the other keys.
const PARTLY_SPELLED: &str = "partly spelled";

/// What is known of a root module's variable, beyond its name.
#[derive(Clone)]
pub(crate) enum Assumed {
    Is(Value),
    /// It is open, but its default or its variable file is not that of the other side.
    Differs(Value),
}

/// For a block whose `for_each` is open, some keys that are to be parts of their own.
pub(crate) type SingledOut = BTreeMap<Endpoint, BTreeSet<Text>>;

pub(crate) struct Expansion<'c> {
    pub(crate) configuration: &'c Configuration,
    /// The attributes of data sources whose usual values went into keys.
    pub(crate) usual_in_keys: BTreeSet<&'static str>,
    parts: PerPart<Part<'c>>,
    ids: FxHashMap<Endpoint, PartId>,
    /// Behind a trait, as a cell that names `'c` would keep that lifetime from being shortened.
    evaluator: Box<dyn Answers + 'c>,
}

enum Query<'q> {
    Body(PartId),
    Count(PartId),
    Gates(PartId),
    Outputs,
    Variables(PartId),
    Provider(&'q ProviderKey),
}

trait Answers {
    fn answer(&self, query: Query<'_>) -> Option<Term>;
}

impl Answers for RefCell<Evaluator<'_>> {
    fn answer(&self, query: Query<'_>) -> Option<Term> {
        let mut evaluator = self.borrow_mut();
        evaluator.fuel = FUEL;
        match query {
            Query::Body(id) => Some(evaluator.body(id)),
            Query::Count(id) => {
                let part = &evaluator.parts[id];
                let (Repetition::Count(count), module) = (part.declaration.repetition(), part.address.container())
                else {
                    return None;
                };
                Some(evaluator.once(count, &module, None))
            }
            Query::Gates(id) => Some(Term::list(evaluator.gates(id))),
            Query::Provider(key) => evaluator.provider(key),
            Query::Variables(id) => {
                let Endpoint::Module(module) = evaluator.parts[id].address.clone() else { return None };
                let names = evaluator.declared(&module)?.variables.keys();
                Some(Term::map(names.map(|name| (name.clone(), evaluator.variable(&module, name)))))
            }
            Query::Outputs => {
                let (outputs, root) = (evaluator.configuration.root.outputs.iter(), ModuleInstance::root());
                Some(Term::map(outputs.map(|(name, own)| (name.clone(), evaluator.once(own, &root, None)))))
            }
        }
    }
}

struct Evaluator<'c> {
    configuration: &'c Configuration,
    types: Types<'c>,
    data: DataFiles<'c>,
    /// By the decoder and the path.
    documents: FxHashMap<[Text; 2], Option<Term>>,
    assumed: BTreeMap<Text, Assumed>,
    singled_out: SingledOut,
    parts: PerPart<Part<'c>>,
    ids: FxHashMap<Endpoint, PartId>,
    families: FxHashMap<(ModuleInstance, *const Repetition), Term>,
    memo: FxHashMap<(ModuleInstance, Option<PartId>, *const Expr), Term>,
    variables: FxHashMap<(ModuleInstance, Text), Term>,
    bodies: FxHashMap<PartId, Term>,
    taken_as_usual: BTreeSet<&'static str>,
    depth: usize,
    fuel: usize,
}

impl<'c> Expansion<'c> {
    pub(crate) fn new(
        configuration: &'c Configuration,
        types: Types<'c>,
        data: DataFiles<'c>,
        assumed: BTreeMap<Text, Assumed>,
        singled_out: SingledOut,
    ) -> Self {
        let (documents, ids, families, memo, variables, bodies, taken_as_usual) = Default::default();
        let parts = PerPart(Vec::new());
        let mut evaluator = Evaluator {
            configuration,
            types,
            data,
            documents,
            assumed,
            singled_out,
            parts,
            ids,
            families,
            memo,
            variables,
            bodies,
            taken_as_usual,
            depth: 0,
            fuel: FUEL,
        };
        evaluator.expand_all();
        Self {
            configuration,
            usual_in_keys: evaluator.taken_as_usual.clone(),
            parts: evaluator.parts.clone(),
            ids: evaluator.ids.clone(),
            evaluator: Box::new(RefCell::new(evaluator)),
        }
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = PartId> + Clone + use<> {
        (0..self.parts.0.len()).map(PartId)
    }

    pub(crate) fn per_part<T>(&self, item: impl FnMut(PartId) -> T) -> PerPart<T> {
        PerPart(self.ids().map(item).collect())
    }

    pub(crate) fn find(&self, address: &Endpoint) -> Option<PartId> {
        self.ids.get(address).copied()
    }

    /// Its arguments, as a map.
    pub(crate) fn body(&self, id: PartId) -> Term {
        self.evaluator.answer(Query::Body(id)).unwrap_or_else(Term::null)
    }

    /// The `count` of its block, which is what switches many a resource on.
    pub(crate) fn count(&self, id: PartId) -> Option<Term> {
        self.evaluator.answer(Query::Count(id))
    }

    /// The list behind the innermost `count` or numbered keys of its address, with its place, if the code spells that out.
    pub(crate) fn listed_in(&self, id: PartId) -> Option<(Term, usize)> {
        let key = self[id].address.last_key();
        let own = match key {
            InstanceKey::Index(index) if !key.is_open() => {
                return Some((self.count(id)?.measured()?.clone(), usize::try_from(*index).ok()?));
            }
            InstanceKey::Text(text) if key.numbered().is_some() => {
                self.gates(id).first().and_then(|all| numbered_items(all, text))
            }
            _ => None,
        };
        own.or_else(|| self.listed_in(self.find(&Endpoint::Module(self[id].address.container()))?))
    }

    /// The item of that list which it is for.
    pub(crate) fn item_of(&self, id: PartId) -> Option<Term> {
        let (list, place) = self.listed_in(id)?;
        list.items()?.get(place).cloned()
    }

    /// Its `for_each`, if the keys are open and may be places in a list.
    pub(crate) fn numbered_collection(&self, id: PartId) -> Option<Term> {
        self[id].sieve().and_then(|_| self.gates(id).into_iter().next()).filter(Term::may_number_a_list)
    }

    /// Whether it has no instance until a caller sets something new.
    pub(crate) fn is_dormant(&self, id: PartId, novelties: &Novelties) -> bool {
        self.gates(id).iter().any(|own| novelties.shuts(own))
    }

    /// Each `count`, `for_each` and filter that it must pass, with those of the modules that it lies in.
    pub(crate) fn gates(&self, id: PartId) -> Vec<Term> {
        let caller = |id: &PartId| self.find(&Endpoint::Module(self[*id].address.container()));
        let lists = std::iter::successors(Some(id), caller).filter_map(|id| self.evaluator.answer(Query::Gates(id)));
        lists.flat_map(|list| list.items().unwrap_or_default().to_vec()).collect()
    }

    /// Those of the module that it calls, as a map of what they come to there.
    pub(crate) fn variables(&self, id: PartId) -> Term {
        self.evaluator.answer(Query::Variables(id)).unwrap_or_else(Term::null)
    }

    /// The root module's, as a map.
    pub(crate) fn outputs(&self) -> Term {
        self.evaluator.answer(Query::Outputs).unwrap_or_else(Term::null)
    }

    /// The settings of a provider configuration, unless a caller supplies it.
    pub(crate) fn provider(&self, key: &ProviderKey) -> Option<Term> {
        self.evaluator.answer(Query::Provider(key))
    }

    /// The keys that its open collections leave out by name. Another version may have had them.
    pub(crate) fn barred_keys(&self) -> SingledOut {
        let barred = |part: &Part<'_>| {
            let keys = Some(&part.sieve()?.barred).filter(|keys| !keys.is_empty())?;
            Some((part.address.with_last_key(InstanceKey::None), keys.clone()))
        };
        self.parts.0.iter().filter_map(barred).collect()
    }

    /// For each open key of its address, from the outermost, the list of what the keys come from.
    pub(crate) fn key_sources(&self, id: PartId) -> Vec<Term> {
        let own = self[id].instance.as_ref().and_then(|instance| instance.sources.clone());
        let caller = self.find(&Endpoint::Module(self[id].address.container()));
        caller.map(|caller| self.key_sources(caller)).unwrap_or_default().into_iter().chain(own).collect()
    }
}

impl<'c> Index<PartId> for Expansion<'c> {
    type Output = Part<'c>;

    fn index(&self, id: PartId) -> &Part<'c> {
        &self.parts[id]
    }
}
