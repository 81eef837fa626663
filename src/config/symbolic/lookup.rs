//! What names stand for: variables, locals, resources, data sources, module outputs, `each` and `count`.

use rustc_hash::FxHashMap;

use super::evaluate::Scope;
use super::term::{Form, Operation, Term};
use super::{Declaration, Evaluator, PartId, functions, keys};
use crate::address::{Endpoint, InstanceKey, Mode, ModuleInstance, Name, Resource, ResourceType};
use crate::catalog::CONVENTIONS;
use crate::config::expr::{Access, Expr};
use crate::config::{Module, ProviderKey};
use crate::value::Text;

impl<'c> Evaluator<'c> {
    /// Resolves the start of a reference, and returns the accesses that are left.
    pub(super) fn reference(&mut self, word: &str, accesses: &'c [Access], scope: &Scope) -> (Term, &'c [Access]) {
        let module = &scope.module;
        match (word, accesses) {
            ("data" | "resource" | "ephemeral", [Access::Attribute(kind), Access::Attribute(name), rest @ ..]) => {
                let mode = match word {
                    "data" => Mode::Data,
                    "ephemeral" => Mode::Ephemeral,
                    _ => Mode::Managed,
                };
                (self.resource(module, mode, kind, name), rest)
            }
            (_, [Access::Attribute(name), rest @ ..]) => {
                let term = match (word, &**name, &scope.instance) {
                    ("var", ..) => Some(self.variable(module, name)),
                    ("local", ..) => self
                        .declared(module)
                        .and_then(|own| own.locals.get(name))
                        .map(|own| self.once(own, module, None)),
                    ("module", ..) => self.module_call(module, name),
                    ("each", "value", Some(instance)) => Some(instance.value.clone()),
                    ("each" | "count", _, Some(instance)) => Some(instance.key_term.clone()),
                    ("self", ..) => Some(Term::call(&format!("self.{}", self.types.own_attribute(name)), [])),
                    ("path", "module", _) => Some(Term::text(&self.path_of(module))),
                    ("path", "root", _) => Some(Term::text(".")),
                    _ => Some(self.resource(module, Mode::Managed, word, name)),
                };
                (term.unwrap_or_else(|| Term::call(&format!("{word}.{name}"), [])), rest)
            }
            _ => (Term::call(word, []), accesses),
        }
    }

    pub(super) fn declared(&self, module: &ModuleInstance) -> Option<&'c Module> {
        self.configuration.module(module).filter(|declared| declared.folder.is_some())
    }

    /// For an expression of a module, or of one of its parts. One that leads back to itself is unknown.
    pub(super) fn once(&mut self, expression: &'c Expr, module: &ModuleInstance, part: Option<PartId>) -> Term {
        let key = (module.clone(), part, std::ptr::from_ref(expression));
        if let Some(known) = self.memo.get(&key) {
            return known.clone();
        }
        self.memo.insert(key.clone(), Term::new(Form::Unknown));
        let instance = part.and_then(|id| self.parts[id].instance.clone());
        let term = self.evaluate(expression, &mut Scope::new(module, instance.as_ref()));
        self.memo.insert(key, term.clone());
        term
    }

    fn path_of(&self, module: &ModuleInstance) -> String {
        let call = self.configuration.call(module).zip(module.split_last());
        match call {
            Some((call, (caller, _))) if call.is_local() => {
                format!("{}/{}", self.path_of(&caller), call.source.replace('\\', "/"))
            }
            Some((call, _)) => call.source.to_string(),
            None => ".".to_owned(),
        }
    }

    pub(super) fn variable(&mut self, module: &ModuleInstance, name: &Text) -> Term {
        let key = (module.clone(), name.clone());
        if let Some(known) = self.variables.get(&key) {
            return known.clone();
        }
        let term = self.variable_afresh(module, name);
        self.variables.insert(key, term.clone());
        term
    }

    fn variable_afresh(&mut self, module: &ModuleInstance, name: &Text) -> Term {
        let Some((caller, _)) = module.split_last() else {
            return match self.assumed.get(name) {
                Some(super::Assumed::Is(value)) => {
                    let (value, declared) = (Term::known(value), self.configuration.root.variables.get(name));
                    match declared.and_then(|own| own.constraint.as_ref()) {
                        Some(constraint) => self.conform(value, constraint, module),
                        None => value,
                    }
                }
                Some(super::Assumed::Differs(value)) => {
                    Term::of(Operation::Variable(name.clone()), [Term::known(value)])
                }
                None => Term::of(Operation::Variable(name.clone()), []),
            };
        };
        let declared = self.declared(module).and_then(|own| own.variables.get(name));
        let argument = self.configuration.call(module).and_then(|call| call.arguments.get(name));
        let call = self.ids.get(&Endpoint::Module(module.clone())).copied();
        let given = argument.map(|argument| self.once(argument, &caller, call));
        let given = given.filter(|own| !(own.is_null() && declared.is_some_and(|declared| declared.rejects_null)));
        let value = given.or_else(|| Some(self.once(declared?.default.as_ref()?, module, None)));
        let value = value.unwrap_or_else(|| Term::new(Form::Unknown));
        match declared.and_then(|declared| declared.constraint.as_ref()) {
            Some(constraint) => self.conform(value, constraint, module),
            None => value,
        }
    }

    /// A type can add attributes, with `optional`, and make a list a set.
    fn conform(&mut self, value: Term, constraint: &'c Expr, module: &ModuleInstance) -> Term {
        let Expr::Call { function, arguments, .. } = constraint else { return value };
        if !self.spend(1) {
            return Term::new(Form::Unknown);
        }
        match (&**function, arguments.as_slice(), value.items(), value.entries()) {
            ("optional", [inner, default], ..) if value.is_null() => {
                let default = self.once(default, module, None);
                self.conform(default, inner, module)
            }
            ("optional", [inner, ..], ..) => self.conform(value.clone(), inner, module),
            ("list" | "set", [element], Some(items), _) => {
                let list = Term::list(items.iter().map(|item| self.conform(item.clone(), element, module)));
                let set = (&**function == "set").then(|| functions::call("toset", vec![list.clone()]));
                set.filter(|set| set.items().is_some() || items.iter().all(|own| own.entries().is_none()))
                    .unwrap_or(list)
            }
            ("map", [element], _, Some(entries)) => {
                Term::map(entries.iter().map(|(key, own)| (key.clone(), self.conform(own.clone(), element, module))))
            }
            ("object", [Expr::Object(attributes)], _, Some(given)) => {
                Term::map(attributes.iter().filter_map(|(name, constraint)| {
                    let own = given.get(name.as_str()?).cloned().unwrap_or_else(Term::null);
                    Some((name.as_str()?.into(), self.conform(own, constraint, module)))
                }))
            }
            _ => value,
        }
    }

    fn resource(&mut self, module: &ModuleInstance, mode: Mode, kind: &str, name: &str) -> Term {
        let resource = Resource { mode, resource_type: ResourceType::new(kind), name: Name::new(name) };
        match self.declared(module).and_then(|declared| declared.resources.get_key_value(&resource)) {
            Some((resource, block)) => self.family(module, Declaration::Resource(resource, block)),
            None => Term::call(&resource.to_string(), []),
        }
    }

    fn module_call(&mut self, caller: &ModuleInstance, name: &str) -> Option<Term> {
        let (name, call) = self.declared(caller)?.calls.get_key_value(&Name::new(name))?;
        Some(self.family(caller, Declaration::Call(name, call)))
    }

    /// An attribute, an output, an item or an instance.
    pub(super) fn member(&mut self, term: &Term, key: &Term) -> Term {
        match (term.form(), term.as_call()) {
            (Form::Part(id, _), _) if self.parts[*id].stands_for_many() => {
                let is_own_key =
                    self.parts[*id].instance.as_ref().is_some_and(|own| own.key_term.shape() == key.shape());
                Term::of(
                    Operation::Instance,
                    if is_own_key { vec![term.clone()] } else { vec![term.clone(), key.clone()] },
                )
            }
            (Form::Part(id, _), _) => self.attribute(*id, term, key),
            (Form::Compound(Operation::Instance, operands), _) => match (operands[0].form(), operands.get(1)) {
                (Form::Part(id, _), None) => self.attribute(*id, &operands[0], key),
                (Form::Part(id, _), Some(own)) => {
                    Term::call("instance", [self.attribute(*id, &operands[0], key), own.clone()])
                }
                _ => functions::index(term, key),
            },
            // A loop that keeps the keys gives, for one of them, its body for that key.
            (Form::Compound(Operation::For, operands), _) if operands[2].is_bound(&operands[0], 0) => {
                let element = [key.clone(), self.member(&operands[0], key)];
                self.unbind(&operands[3], &operands[2], &element, &mut FxHashMap::default())
            }
            // So does one that makes keys of the items, for an item that is surely there.
            (Form::Compound(Operation::For, operands), _)
                if let [source, filter, own, value] = &**operands
                    && own.is_bound(source, 1)
                    && filter.as_flag() == Some(true)
                    && keys::surely_lists(source, key) =>
            {
                self.unbind(value, own, &[Term::new(Form::Unknown), key.clone()], &mut FxHashMap::default())
            }
            (_, Some((super::PARTLY_SPELLED, [spelled, others]))) => Some(functions::index(spelled, key))
                .filter(|own| key.as_text().is_some() && !own.is_invalid())
                .unwrap_or_else(|| self.member(others, key)),
            (_, Some((source, _)))
                if let Some((name, value)) = key.as_text().and_then(|key| CONVENTIONS.usual_value(source, key)) =>
            {
                self.taken_as_usual.insert(name);
                Term::text(value)
            }
            (_, Some((source, _)))
                if let Some(name) = key.as_text().and_then(|key| CONVENTIONS.present_name(source, key)) =>
            {
                functions::index(term, &Term::text(name))
            }
            _ => self.own_value(functions::index(term, key)),
        }
    }

    /// Puts a key and a value in place of those of the loop whose key is `bound`.
    pub(super) fn unbind(
        &mut self,
        term: &Term,
        bound: &Term,
        element: &[Term; 2],
        done: &mut FxHashMap<usize, Term>,
    ) -> Term {
        if let Some(known) = done.get(&term.address()) {
            return known.clone();
        }
        let Form::Compound(level, own) = bound.form() else { return term.clone() };
        let role = [0, 1].into_iter().find(|role| term.operands_of(level).is_some() && term.is_bound(&own[0], *role));
        let result = match (role, term.form()) {
            _ if !self.spend(1) => Term::new(Form::Unknown),
            (Some(role), _) => element[role].clone(),
            (None, form) => {
                let children: Vec<Term> =
                    form.children().map(|child| self.unbind(child, bound, element, done)).collect();
                match (form, children.as_slice()) {
                    _ if form.children().map(Term::address).eq(children.iter().map(Term::address)) => term.clone(),
                    (Form::Compound(Operation::Index, _), [collection, key]) => self.member(collection, key),
                    (Form::Compound(Operation::Call(name), _), _) => self.call(name, children),
                    _ => functions::rebuilt(term, children),
                }
            }
        };
        done.insert(term.address(), result.clone());
        result
    }

    fn attribute(&mut self, id: PartId, part: &Term, key: &Term) -> Term {
        let reference = Term::of(Operation::Index, [part.clone(), key.clone()]);
        match (self.parts[id].address.clone(), key.as_text()) {
            (Endpoint::Module(module), Some(name)) if let Some(declared) = self.declared(&module) => {
                let output = declared.outputs.get(name);
                output.map_or_else(|| Term::new(Form::Invalid), |output| self.once(output, &module, None))
            }
            _ => self.own_value(reference),
        }
    }

    /// An argument that the code surely sets is its own value, so `aws_iam_role.ci.name` equals `"ci"`.
    fn own_value(&mut self, reference: Term) -> Term {
        self.argument_behind(&reference).filter(Term::is_surely_set).unwrap_or(reference)
    }

    /// What the code gives for a reference to a resource, down to `metadata[0].name`.
    fn argument_behind(&mut self, reference: &Term) -> Option<Term> {
        let [object, key] = reference.operands_of(&Operation::Index)? else { return None };
        let Form::Part(id, _) = object.form() else {
            return Some(functions::index(&self.argument_behind(object)?, key));
        };
        let Declaration::Resource(_, block) = self.parts[*id].declaration else { return None };
        Some(self.once(block.arguments.get(key.as_text()?)?, &self.parts[*id].address.container(), Some(*id)))
    }

    /// The settings of a provider configuration, unless a caller supplies it.
    pub(super) fn provider(&mut self, key: &ProviderKey) -> Option<Term> {
        let arguments = self.configuration.root.providers.get(key)?;
        let calls = key.0.rsplit_once(':').map_or("", |(path, _)| path).split('.').skip(1).step_by(2);
        let module =
            calls.fold(ModuleInstance::root(), |module, name| module.child(Name::new(name), InstanceKey::None));
        let settings = arguments.iter().filter(|(name, _)| !matches!(&***name, "alias" | "version"));
        Some(Term::map(settings.map(|(name, own)| (name.clone(), self.once(own, &module, None)))))
    }
}
