//! From blocks to their instances, by `count` and `for_each`.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::evaluate::Scope;
use super::keys::{self, Members};
use super::term::{Form, Operation, Term};
use crate::address::{Endpoint, InstanceAddress, InstanceKey, Mode, ModuleInstance, ResourceType};
use crate::config::expr::Expr;
use crate::config::providers::{PROVIDER, PROVIDERS, instance_key};
use crate::config::{DEPENDS_ON, Repetition};
use crate::value::Text;

use super::{Declaration, Evaluator, FUEL, PARTLY_SPELLED, Part, PartId, Repeated, Sieve};

/// A block with more instances is taken as one whose keys are open.
const MAX_INSTANCES: usize = 10_000;
/// How many conditions in a `count` are opened.
const MAX_CONDITIONS: usize = 12;

impl<'c> Evaluator<'c> {
    pub(super) fn expand_all(&mut self) {
        self.expand(&ModuleInstance::root());
        let mut next = 0;
        while let Some(address) = self.parts.0.get(next).map(|part| part.address.clone()) {
            if let Endpoint::Module(module) = address {
                self.expand(&module);
            }
            next += 1;
        }
    }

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
    pub(super) fn family(&mut self, module: &ModuleInstance, declaration: Declaration<'c>) -> Term {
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
        self.single_out(module, declaration, &term);
        term
    }

    /// Such a part is beside the family, so that what refers to the whole block reads as it does without it.
    fn single_out(&mut self, module: &ModuleInstance, declaration: Declaration<'c>, family: &Term) {
        let others = if let Some((PARTLY_SPELLED, [_, others])) = family.as_call() { others } else { family };
        let (Form::Part(id, _), Repetition::ForEach(collection)) = (others.form(), declaration.repetition()) else {
            return;
        };
        let open = self.parts[*id].clone();
        let wanted = self.singled_out.get(&open.address.with_last_key(InstanceKey::None));
        let Some((wanted, sieve)) = wanted.zip(open.sieve()) else { return };
        let keys: Vec<Text> = wanted.difference(&sieve.barred).cloned().collect();
        let collection = self.once(collection, module, None);
        let members = Members::of(&collection);
        let Some(rest) = members.rest() else { return };
        for key in keys.iter().filter(|key| !members.spelled.contains_key(*key)) {
            let value = if keys::is_set(&collection) { Term::text(key) } else { self.member(&rest, &Term::text(key)) };
            self.instance(module, declaration, Some(Repeated::spelled(key, value)));
        }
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
                    sieve: None,
                    is_default: false,
                };
                match keys::most_of(&count, MAX_CONDITIONS).filter(|most| *most <= MAX_INSTANCES) {
                    Some(most) => (0..most).map(numbered).collect(),
                    None => {
                        let sources = Some(Term::list([keys::open_count(&count)]));
                        vec![Repeated {
                            key: InstanceKey::OPEN_INDEX,
                            key_term,
                            value: Term::null(),
                            sources,
                            sieve: None,
                            is_default: false,
                        }]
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
                        Some([source, _, key, value]) if !key.is_null() && !key.is_bound(source, 0) => value.clone(),
                        _ => self.member(&rest, &key_term),
                    };
                    Repeated {
                        key: InstanceKey::open_text(),
                        key_term,
                        value,
                        sources: Some(members.keys()),
                        sieve: Some(Sieve::of(&collection)),
                        is_default: false,
                    }
                });
                let spelled = |(key, value): (Text, Term)| Repeated {
                    is_default: members.defaults.contains(&key),
                    ..Repeated::spelled(&key, value)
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
                (Endpoint::Resource(address), Some(self.types.kind(&resource.resource_type)))
            }
            Declaration::Call(name, _) => (Endpoint::Module(module.child(name.clone(), key)), None),
        };
        let id = PartId(self.parts.0.len());
        self.ids.insert(address.clone(), id);
        self.parts.0.push(Part { address, declaration, kind, instance });
        Term::new(Form::Part(id, kind.map_or("module", ResourceType::as_str).into()))
    }

    /// Its `count`, or its `for_each` and each filter in that, as it reads for the part's own item.
    pub(super) fn gates(&mut self, id: PartId) -> Vec<Term> {
        let part = self.parts[id].clone();
        let (Repetition::Count(whole) | Repetition::ForEach(whole), Some(own)) =
            (part.declaration.repetition(), &part.instance)
        else {
            return Vec::new();
        };
        let mut collection = self.once(whole, &part.address.container(), None);
        let mut gates = vec![collection.clone()];
        while let Some([source, filter, key, _]) = collection.operands_of(&Operation::For)
            && key.is_bound(source, 0)
        {
            let element = [own.key_term.clone(), self.member(source, &own.key_term)];
            gates.push(self.unbind(filter, key, &element, &mut FxHashMap::default()));
            collection = source.clone();
        }
        gates
    }

    pub(super) fn body(&mut self, id: PartId) -> Term {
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
            _ if let Declaration::Resource(own, _) = declaration => {
                Some((self.types.argument(&own.resource_type, name), evaluate(self, argument)))
            }
            _ => Some((name.clone(), evaluate(self, argument))),
        };
        declaration.arguments().iter().filter_map(argument).collect()
    }
}
