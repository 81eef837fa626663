//! Puts a part's resources into their modules, and carries each value to its user by variables, outputs and locals.

use std::collections::BTreeSet;

use super::ALIAS;
use super::cursor::{Cursor, rotation_table};
use super::hcl::{Block, Code, Expression};
use super::resources::{self, Ingredients};
use crate::generator::Seed;
use crate::generator::model::{
    Encoding, Keepers, Layout, List, Module, Mount, Object, Part, Reading, Repetition, Server, Source, SourceKind,
    Spread, Use, User, UserKind,
};
use crate::generator::names::snake;

/// Adds the part to the root module, and returns the code of the part's own modules.
pub fn write<'a>(part: &'a Part, seed: Seed, root: &mut Code) -> Vec<(&'a Module, Code)> {
    let list = Expression::Code(match (&part.wrapper, part.list) {
        (Some(_), _) => "var.names".to_owned(),
        (None, List::Local) => format!("local.{}", part.topic),
        (None, List::Variable) => format!("var.{}", part.topic),
    });
    let scopes = (0..=part.modules.len()).map(|_| Scope::default()).collect();
    let mut wiring = Wiring { part, seed, list, scopes, exports: Vec::new() };
    part.mount.iter().for_each(|mount| wiring.add_mount(mount));
    part.sources.iter().for_each(|source| wiring.add_source(source));
    part.users.iter().for_each(|user| wiring.add_user(user));
    // A call's arguments may need variables of the calling module, so the deepest comes first.
    (0..part.modules.len()).rev().for_each(|depth| wiring.add_call(depth));
    wiring.finish(root)
}

/// A value that may have to cross module boundaries.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Flow {
    Name,
    Rotation,
    Mount,
    Source(Reading),
}

#[derive(Default)]
struct Scope {
    code: Code,
    inputs: BTreeSet<Flow>,
    outputs: BTreeSet<Reading>,
}

struct Wiring<'a> {
    part: &'a Part,
    seed: Seed,
    /// The members' names.
    list: Expression,
    /// By depth. The first is the root module's share, or the wrapper.
    scopes: Vec<Scope>,
    /// The outputs that must reach the root module, and whether each is sensitive.
    exports: Vec<(String, bool)>,
}

impl<'a> Wiring<'a> {
    fn add_mount(&mut self, mount: &Mount) {
        let block = self.resource(Mount::TYPE, &mount.object, None).with_all(self.provider(0));
        self.scopes[0].code.blocks.push(resources::mount(block, &mount.role, self.seed));
    }

    fn add_source(&mut self, source: &Source) {
        let depth = source.object.depth;
        for cursor in self.cursors(depth) {
            let is_prefixed = source.kind == SourceKind::Pet { prefixed: true };
            let prefix = is_prefixed.then(|| self.value(Flow::Name, depth, &cursor));
            let keeper = match source.keepers {
                Keepers::None => None,
                Keepers::MemberName => Some(Flow::Name),
                Keepers::Rotation => Some(Flow::Rotation),
            };
            let keepers = keeper.map(|flow| Expression::object(&[(self.port(flow), self.value(flow, depth, &cursor))]));
            let block = self.resource(source.kind.resource_type(), &source.object, Some(&cursor));
            self.scopes[depth].code.blocks.push(resources::source(block, source, prefix, keepers));
        }
    }

    fn add_user(&mut self, user: &User) {
        let depth = user.object.depth;
        let cursors = match user.object.spread {
            Spread::PerMember => self.cursors(depth).into_iter().map(Some).collect(),
            Spread::Shared => vec![None],
        };
        for cursor in cursors.iter().map(Option::as_ref) {
            let ingredients = Ingredients {
                seed: self.seed,
                name: cursor.map(|cursor| self.value(Flow::Name, depth, cursor)),
                values: user.uses.iter().map(|used| self.used_value(user, used, cursor)).collect(),
                mount: cursor
                    .filter(|_| user.kind == UserKind::VaultSecret)
                    .map(|at| self.value(Flow::Mount, depth, at)),
            };
            if let Some(resource_type) = user.kind.resource_type() {
                let provider = self.provider(depth).filter(|_| user.kind.is_in_vault());
                let block = self.resource(resource_type, &user.object, cursor).with_all(provider);
                self.scopes[depth].code.blocks.push(resources::user(block, user, &ingredients));
            } else {
                let name = snake(&user.role) + cursor.map_or("", |cursor| &cursor.suffix);
                let is_secret = user.uses.iter().any(|used| self.is_secret(used.reading));
                let block = resources::user(Block::new("output", &[&name]), user, &ingredients);
                self.scopes[0].code.outputs.push(block.with_all(sensitive(is_secret)));
                self.exports.push((name, is_secret));
            }
        }
    }

    /// Adds the call of the module that lies below `depth`.
    fn add_call(&mut self, depth: usize) {
        let module = &self.part.modules[depth];
        let inputs = self.scopes[depth + 1].inputs.clone();
        for flow in &inputs {
            let variable = Block::new("variable", &[&self.port(*flow)]).with("type", Expression::code("string"));
            self.scopes[depth + 1].code.variables.push(variable);
        }
        for cursor in self.cursors(depth) {
            let arguments: Vec<_> =
                inputs.iter().map(|flow| (self.port(*flow), self.value(*flow, depth, &cursor))).collect();
            let call = self.call(module, &cursor.suffix, self.is_root(depth));
            self.scopes[depth].code.blocks.push(call.with_all(cursor.repeat).with_all(arguments));
        }
    }

    fn finish(mut self, root: &mut Code) -> Vec<(&'a Module, Code)> {
        let part = self.part;
        let mut list = None;
        if self.is_looped(0) {
            list = Some(Expression::list(part.members.iter().map(|member| Expression::text(&member.name))));
            if part.sources.iter().any(|source| source.keepers == Keepers::Rotation) {
                let entries = part.members.iter().map(|it| (format!("\"{}\"", it.name), Expression::text(it.rotation)));
                let table = Expression::object(&entries.collect::<Vec<_>>());
                self.scopes[0].code.locals.push((rotation_table(part), table));
            }
        }
        let list_variable = |name| Block::new("variable", &[name]).with("type", Expression::code("list(string)"));
        match (&part.wrapper, list, part.list) {
            (Some(wrapper), list, _) => {
                self.scopes[0].code.variables.extend(list.is_some().then(|| list_variable("names")));
                root.blocks.push(self.call(wrapper, "", true).with_all(list.map(|list| ("names", list))));
                for (name, is_secret) in &self.exports {
                    let value = Expression::Code(format!("module.{}.{name}", wrapper.label));
                    root.outputs.push(output(name, value, *is_secret));
                }
            }
            (None, Some(list), List::Local) => root.locals.push((part.topic.clone(), list)),
            (None, Some(list), List::Variable) => root.variables.push(list_variable(&part.topic).with("default", list)),
            (None, None, _) => {}
        }

        let mut codes: Vec<_> = self.scopes.into_iter().map(|scope| scope.code).collect();
        if part.wrapper.is_none() {
            let Code { locals, blocks, outputs, .. } = codes.remove(0);
            root.locals.extend(locals);
            root.blocks.extend(blocks);
            root.outputs.extend(outputs);
        }
        if part.uses_vault() {
            let vault = Expression::object(&[("source".to_owned(), Expression::text("hashicorp/vault"))]);
            for code in &mut codes {
                let providers = Block::new("required_providers", &[]).with("vault", vault.clone());
                code.blocks.insert(0, Block::new("terraform", &[]).holding(providers));
            }
        }
        part.wrapper.iter().chain(&part.modules).zip(codes).collect()
    }

    /// One of a user's values, and a key for it. A shared user, which has no cursor, gets every member's.
    fn used_value(&mut self, user: &User, used: &Use, cursor: Option<&Cursor>) -> (String, Expression) {
        let depth = user.object.depth;
        let key = self.part.sources[used.reading.source].port.clone();
        let local = format!("{}_{key}", snake(&user.role));
        let value = match cursor {
            Some(cursor) if used.through_local => {
                let value = if self.is_looped(depth) { self.by_index(used) } else { self.encoded(used, depth, cursor) };
                self.scopes[depth].code.locals.push((format!("{local}{}", cursor.suffix), value));
                Expression::Code(cursor.select(&format!("local.{local}")))
            }
            Some(cursor) => self.encoded(used, depth, cursor),
            None => {
                let mut value = self.by_name(used);
                if used.through_local {
                    self.scopes[0].code.locals.push((local.clone(), value));
                    value = Expression::Code(format!("local.{local}"));
                }
                let is_map = self.part.repetition != Repetition::Single;
                let takes_map =
                    matches!((user.kind, user.layout), (UserKind::Record, _) | (UserKind::Output, Layout::Bare))
                        || matches!(user.layout, Layout::Json | Layout::Base64Json);
                if is_map && !takes_map { value.through("jsonencode") } else { value }
            }
        };
        (key, value)
    }

    /// Every member's value, under the same keys as the instances have.
    fn by_index(&mut self, used: &Use) -> Expression {
        if self.part.repetition != Repetition::Count {
            return self.by_name(used);
        }
        let (head, cursor) = Cursor::of_loop(self.part, &self.list);
        Expression::Code(format!("[{head} : {}]", self.encoded(used, 0, &cursor)))
    }

    /// Every member's value by the member's name, or just the value of a single member.
    fn by_name(&mut self, used: &Use) -> Expression {
        let cursors = self.cursors(0);
        match self.part.repetition {
            Repetition::Single => self.encoded(used, 0, &cursors[0]),
            Repetition::Copies => {
                let entries = cursors.iter().map(|cursor| (cursor.name.to_string(), self.encoded(used, 0, cursor)));
                Expression::object(&entries.collect::<Vec<_>>())
            }
            Repetition::Count | Repetition::ForEach => {
                let (head, cursor) = Cursor::of_loop(self.part, &self.list);
                Expression::Code(format!("{{ {head} : name => {} }}", self.encoded(used, 0, &cursor)))
            }
        }
    }

    fn encoded(&mut self, used: &Use, depth: usize, cursor: &Cursor) -> Expression {
        let value = self.value(Flow::Source(used.reading), depth, cursor);
        match used.encoding {
            Encoding::Plain => value,
            Encoding::Base64 => value.through("base64encode"),
            Encoding::Url => value.through("urlencode"),
            Encoding::Sha256 => value.through("sha256"),
        }
    }

    /// The flow as the code at `depth` sees it. Notes the variables, and adds the outputs, that this takes.
    fn value(&mut self, flow: Flow, depth: usize, cursor: &Cursor) -> Expression {
        let part = self.part;
        let home = if let Flow::Source(reading) = flow { part.sources[reading.source].object.depth } else { 0 };
        if home < depth {
            self.scopes[depth].inputs.insert(flow);
            return Expression::Code(format!("var.{}", self.port(flow)));
        }
        match flow {
            Flow::Name => cursor.name.clone(),
            Flow::Rotation => cursor.rotation.clone(),
            Flow::Mount => {
                let mount = part.mount.as_ref().expect("only a part with a mount asks for it");
                Expression::Code(format!("{}.{}.path", Mount::TYPE, mount.object.label))
            }
            Flow::Source(reading) if home == depth => {
                let Source { kind, object, .. } = &part.sources[reading.source];
                let instance = cursor.select(&format!("{}.{}", kind.resource_type(), object.shown_label()));
                Expression::Code(format!("{instance}.{}", reading.attribute))
            }
            Flow::Source(reading) => {
                if self.scopes[depth + 1].outputs.insert(reading) {
                    let value = self.value(flow, depth + 1, &Cursor::in_module());
                    let output = output(&self.port(flow), value, self.is_secret(reading));
                    self.scopes[depth + 1].code.outputs.push(output);
                }
                let call = cursor.select(&format!("module.{}", part.modules[depth].label));
                Expression::Code(format!("{call}.{}", self.port(flow)))
            }
        }
    }

    /// The name of the variable or output that carries a flow.
    fn port(&self, flow: Flow) -> String {
        match flow {
            Flow::Name => "name".to_owned(),
            Flow::Rotation => "rotation".to_owned(),
            Flow::Mount => "mount".to_owned(),
            Flow::Source(reading) => format!("{}_{}", self.part.sources[reading.source].port, reading.attribute),
        }
    }

    fn resource(&self, resource_type: &str, object: &Object, cursor: Option<&Cursor>) -> Block {
        let label = object.shown_label().to_owned() + cursor.map_or("", |cursor| &cursor.suffix);
        Block::new("resource", &[resource_type, &label]).with_all(cursor.and_then(|cursor| cursor.repeat.clone()))
    }

    fn call(&self, module: &Module, suffix: &str, from_root: bool) -> Block {
        let source = format!("{}/{}", if from_root { "./modules" } else { ".." }, module.folder);
        let providers = Expression::Code(format!("{{ vault = vault.{ALIAS} }}"));
        Block::new("module", &[&format!("{}{suffix}", module.label)])
            .with("source", Expression::Text(source))
            .with_all((from_root && self.part.server == Server::Aliased).then_some(("providers", providers)))
    }

    /// Inside a module, the call has already chosen the server.
    fn provider(&self, depth: usize) -> Option<(&'static str, Expression)> {
        let is_aliased = self.is_root(depth) && self.part.server == Server::Aliased;
        is_aliased.then(|| ("provider", Expression::Code(format!("vault.{ALIAS}"))))
    }

    fn cursors(&self, depth: usize) -> Vec<Cursor> {
        if depth == 0 { Cursor::of_blocks(self.part, &self.list) } else { vec![Cursor::in_module()] }
    }

    fn is_root(&self, depth: usize) -> bool {
        depth == 0 && self.part.wrapper.is_none()
    }

    fn is_looped(&self, depth: usize) -> bool {
        depth == 0 && matches!(self.part.repetition, Repetition::Count | Repetition::ForEach)
    }

    fn is_secret(&self, reading: Reading) -> bool {
        self.part.sources[reading.source].kind.is_credential() && !reading.attribute.starts_with("public_")
    }
}

fn output(name: &str, value: Expression, is_secret: bool) -> Block {
    Block::new("output", &[name]).with("value", value).with_all(sensitive(is_secret))
}

fn sensitive(is_secret: bool) -> Option<(&'static str, Expression)> {
    is_secret.then(|| ("sensitive", Expression::code(true)))
}
