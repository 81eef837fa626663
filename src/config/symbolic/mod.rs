//! A configuration's resource and module instances, as far as the code alone gives them.
//!
//! The root module's variables stay open, so what holds here holds for every caller and every state.

mod data_source;
mod evaluate;
mod functions;
mod keys;
mod lookup;
mod term;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Index, IndexMut};

use rustc_hash::FxHashMap;

use super::expr::{Arguments, Expr};
use super::providers::{PROVIDER, PROVIDERS, instance_key};
use super::{Configuration, DEPENDS_ON, Location, ModuleCall, ProviderKey, Repetition, ResourceBlock};
use crate::address::{Endpoint, InstanceAddress, InstanceKey, Mode, ModuleInstance, Name, Resource};
use crate::value::{Text, Value};
use evaluate::Scope;
use keys::Members;
pub(crate) use term::{Form, Operation, Term};

/// Evaluation steps for one part. Past them, what is left is unknown.
const FUEL: usize = 2_000_000;
/// A block with more instances is taken as one whose keys are open.
const MAX_INSTANCES: usize = 10_000;
/// How many conditions in a `count` are opened.
const MAX_CONDITIONS: usize = 12;
/// A map of what is spelled out, and a term that stands for the other keys.
const PARTLY_SPELLED: &str = "partly spelled";

/// A part's position in its expansion.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct PartId(usize);

/// One item for each part.
#[derive(Clone)]
pub(crate) struct PerPart<T>(Vec<T>);

/// One instance of a resource or of a module call. With an [open key](InstanceKey::is_open), it stands for many.
#[derive(Clone)]
pub(crate) struct Part<'c> {
    pub(crate) address: Endpoint,
    pub(crate) declaration: Declaration<'c>,
    instance: Option<Repeated>,
}

#[derive(Clone, Copy)]
pub(crate) enum Declaration<'c> {
    Resource(&'c Resource, &'c ResourceBlock),
    Call(&'c Name, &'c ModuleCall),
}

#[derive(Clone)]
struct Repeated {
    key: InstanceKey,
    key_term: Term,
    value: Term,
    /// For an open key, where the keys come from.
    sources: Option<Term>,
}

/// What is known of a root module's variable, beyond its name.
#[derive(Clone)]
pub(crate) enum Assumed {
    Is(Value),
    /// It is open, but its default or its variable file is not that of the other side.
    Differs(Value),
}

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
    Outputs,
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
            Query::Provider(key) => evaluator.provider(key),
            Query::Outputs => {
                let (outputs, root) = (evaluator.configuration.root.outputs.iter(), ModuleInstance::root());
                Some(Term::map(outputs.map(|(name, own)| (name.clone(), evaluator.once(own, &root, None)))))
            }
        }
    }
}

struct Evaluator<'c> {
    configuration: &'c Configuration,
    assumed: BTreeMap<Text, Assumed>,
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
    pub(crate) fn new(configuration: &'c Configuration, assumed: BTreeMap<Text, Assumed>) -> Self {
        let (ids, families, memo, variables, bodies, taken_as_usual) = Default::default();
        let parts = PerPart(Vec::new());
        let mut evaluator = Evaluator {
            configuration,
            assumed,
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
        evaluator.expand(&ModuleInstance::root());
        let mut next = 0;
        while let Some(address) = evaluator.parts.0.get(next).map(|part| part.address.clone()) {
            if let Endpoint::Module(module) = address {
                evaluator.expand(&module);
            }
            next += 1;
        }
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

    /// The root module's, as a map.
    pub(crate) fn outputs(&self) -> Term {
        self.evaluator.answer(Query::Outputs).unwrap_or_else(Term::null)
    }

    /// The settings of a provider configuration, unless a caller supplies it.
    pub(crate) fn provider(&self, key: &ProviderKey) -> Option<Term> {
        self.evaluator.answer(Query::Provider(key))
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

impl<T> Index<PartId> for PerPart<T> {
    type Output = T;

    fn index(&self, id: PartId) -> &T {
        &self.0[id.0]
    }
}

impl<T> IndexMut<PartId> for PerPart<T> {
    fn index_mut(&mut self, id: PartId) -> &mut T {
        &mut self.0[id.0]
    }
}

impl Part<'_> {
    pub(crate) fn stands_for_many(&self) -> bool {
        self.address.last_key().is_open()
    }

    /// A module whose files are not at hand.
    pub(crate) fn is_unread(&self) -> bool {
        matches!(self.declaration, Declaration::Call(_, call) if call.module.folder.is_none())
    }
}

impl<'c> Declaration<'c> {
    fn repetition(self) -> &'c Repetition {
        match self {
            Self::Resource(_, block) => &block.repetition,
            Self::Call(_, call) => &call.repetition,
        }
    }

    fn arguments(self) -> &'c Arguments {
        match self {
            Self::Resource(_, block) => &block.arguments,
            Self::Call(_, call) => &call.arguments,
        }
    }

    pub(crate) fn location(self) -> Option<&'c Location> {
        match self {
            Self::Resource(_, block) => block.location.as_ref(),
            Self::Call(_, call) => call.location.as_ref(),
        }
    }
}

impl<'c> Evaluator<'c> {
    fn expand(&mut self, module: &ModuleInstance) {
        let Some(declared) = self.declared(module) else { return };
        let managed = declared.resources.iter().filter(|(resource, _)| resource.mode == Mode::Managed);
        let resources = managed.map(|(resource, block)| Declaration::Resource(resource, block));
        for declaration in resources.chain(declared.calls.iter().map(|(name, call)| Declaration::Call(name, call))) {
            self.fuel = FUEL;
            self.family(module, declaration);
        }
    }

    /// What the block's name gives: one instance, a list or a map. It makes the block's parts.
    fn family(&mut self, module: &ModuleInstance, declaration: Declaration<'c>) -> Term {
        let key = (module.clone(), std::ptr::from_ref(declaration.repetition()));
        if let Some(known) = self.families.get(&key) {
            return known.clone();
        }
        self.families.insert(key.clone(), Term::new(Form::Unknown));
        let term = match declaration.repetition() {
            Repetition::Single => self.instance(module, declaration, None),
            repetition => {
                let (mut spelled, mut others) = (Vec::new(), None);
                for own in self.repeated(module, repetition) {
                    let (key, is_open) = (own.key_term.clone(), own.key.is_open());
                    let term = self.instance(module, declaration, Some(own));
                    if is_open {
                        others = Some(term)
                    } else {
                        spelled.push((key.as_text().unwrap_or_default().into(), term))
                    }
                }
                match (others, repetition) {
                    (Some(others), _) if spelled.is_empty() => others,
                    (Some(others), _) => Term::call(PARTLY_SPELLED, [Term::map(spelled), others]),
                    (None, Repetition::Count(_)) => Term::list(spelled.into_iter().map(|(_, term)| term)),
                    (None, _) => Term::map(spelled),
                }
            }
        };
        self.families.insert(key, term.clone());
        term
    }

    fn repeated(&mut self, module: &ModuleInstance, repetition: &'c Repetition) -> Vec<Repeated> {
        let level = module.steps().iter().filter(|step| step.key.is_open()).count();
        let key_term = Term::of(Operation::Key(level), []);
        match repetition {
            Repetition::Single => Vec::new(),
            Repetition::Count(count) => {
                let count = self.once(count, module, None);
                let numbered = |index: usize| Repeated {
                    key: InstanceKey::Index(index as u64),
                    key_term: Term::number(index),
                    value: Term::null(),
                    sources: None,
                };
                match keys::most_of(&count, MAX_CONDITIONS).filter(|most| *most <= MAX_INSTANCES) {
                    Some(most) => (0..most).map(numbered).collect(),
                    None => {
                        let sources = Some(Term::list([keys::open_count(&count)]));
                        vec![Repeated { key: InstanceKey::OPEN_INDEX, key_term, value: Term::null(), sources }]
                    }
                }
            }
            Repetition::ForEach(collection) => {
                let collection = self.once(collection, module, None);
                let mut members = Members::of(&collection);
                if members.spelled.len() > MAX_INSTANCES {
                    (members.spelled, members.open) = (BTreeMap::new(), vec![collection.clone()]);
                }
                let others = members.rest().map(|rest| {
                    let value = match rest.operands_of(&Operation::For) {
                        _ if keys::is_set(&collection) => key_term.clone(),
                        // The keys are made from the items, so the item stands for each of them.
                        Some([source, _, key, value]) if !key.is_null() && !keys::is_bound(key, source, 0) => {
                            value.clone()
                        }
                        _ => self.member(&rest, &key_term),
                    };
                    Repeated { key: InstanceKey::open_text(), key_term, value, sources: Some(members.keys()) }
                });
                let spelled = |(key, value): (Text, Term)| Repeated {
                    key: InstanceKey::text(&key),
                    key_term: Term::text(&key),
                    value,
                    sources: None,
                };
                members.spelled.into_iter().map(spelled).chain(others).collect()
            }
        }
    }

    fn instance(&mut self, module: &ModuleInstance, declaration: Declaration<'c>, instance: Option<Repeated>) -> Term {
        let key = instance.as_ref().map_or(InstanceKey::None, |own| own.key.clone());
        let (address, kind) = match declaration {
            Declaration::Resource(resource, block) if resource.mode != Mode::Managed => {
                let mut scope = Scope::new(module, instance.as_ref());
                let arguments = Term::map(self.arguments(declaration, |it, own| it.evaluate(own, &mut scope)));
                let sources = instance.and_then(|own| own.sources);
                return self.data_source(resource, block, arguments, sources);
            }
            Declaration::Resource(resource, _) => {
                let address = InstanceAddress { module: module.clone(), resource: resource.clone(), key };
                (Endpoint::Resource(address), resource.resource_type.as_str().into())
            }
            Declaration::Call(name, _) => (Endpoint::Module(module.child(name.clone(), key)), "module".into()),
        };
        let id = PartId(self.parts.0.len());
        self.ids.insert(address.clone(), id);
        self.parts.0.push(Part { address, declaration, instance });
        Term::new(Form::Part(id, kind))
    }

    fn body(&mut self, id: PartId) -> Term {
        if !self.bodies.contains_key(&id) {
            let (module, declaration) = (self.parts[id].address.container(), self.parts[id].declaration);
            let arguments = self.arguments(declaration, |it, own| it.once(own, &module, Some(id)));
            self.bodies.insert(id, Term::map(arguments));
        }
        self.bodies[&id].clone()
    }

    /// Without those that only steer the engine. The key of a provider's instance stays, as it says where the object is.
    fn arguments(
        &mut self,
        declaration: Declaration<'c>,
        mut evaluate: impl FnMut(&mut Self, &'c Expr) -> Term,
    ) -> Vec<(Text, Term)> {
        let is_call = matches!(declaration, Declaration::Call(..));
        let argument = |(name, argument): (&Text, &'c Expr)| match &**name {
            PROVIDER if !is_call => Some((name.clone(), evaluate(self, instance_key(argument)?))),
            "source" | "version" | PROVIDERS if is_call => None,
            DEPENDS_ON => None,
            _ => Some((name.clone(), evaluate(self, argument))),
        };
        declaration.arguments().iter().filter_map(argument).collect()
    }
}
