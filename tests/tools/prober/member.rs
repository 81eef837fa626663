//! A schema as one tree, in which blocks, nested attributes and attributes that hold objects look alike.

use std::collections::BTreeMap;

use super::schema::{Attribute, Block, Nested, Nesting, Type, join};

/// It says how long the provider waits, and nothing about the object.
const TIMEOUTS: &str = "timeouts";

pub struct Member {
    pub name: String,
    pub path: String,
    pub is_required: bool,
    /// The code can set it, and the state keeps it.
    pub is_argument: bool,
    pub is_computed: bool,
    pub shape: Shape,
}

pub enum Shape {
    Leaf(Type),
    Nest(Nest),
}

pub struct Nest {
    pub nesting: Nesting,
    pub members: Vec<Member>,
    pub is_block: bool,
    pub is_repeatable: bool,
}

impl Member {
    pub fn nest(&self) -> Option<&Nest> {
        if let Shape::Nest(nest) = &self.shape { Some(nest) } else { None }
    }

    /// It and the arguments beneath it, or nothing if it is no argument.
    pub fn arguments(&self) -> Vec<&Self> {
        let inner = self.nest().into_iter().flat_map(|nest| &nest.members).flat_map(Self::arguments);
        if self.is_argument { [self].into_iter().chain(inner).collect() } else { Vec::new() }
    }

    pub fn depth(&self) -> usize {
        self.path.matches('.').count()
    }
}

/// Whether `path` is `ancestor` or lies beneath it.
pub fn is_within(path: &str, ancestor: &str) -> bool {
    path.strip_prefix(ancestor).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

pub fn of(block: &Block) -> Vec<Member> {
    in_block("", block)
}

fn in_block(parent: &str, block: &Block) -> Vec<Member> {
    let mut members = in_attributes(parent, &block.attributes);
    members.extend(block.block_types.iter().map(|(name, nested)| {
        let path = join(parent, name);
        Member {
            name: name.clone(),
            is_required: nested.min_items > 0,
            is_argument: path != TIMEOUTS,
            is_computed: false,
            shape: nest(nested, in_block(&path, &nested.block), true),
            path,
        }
    }));
    members
}

fn in_attributes(parent: &str, attributes: &BTreeMap<String, Attribute>) -> Vec<Member> {
    let member = |(name, attribute): (&String, &Attribute)| {
        let path = join(parent, name);
        let is_own_id = path == "id" && attribute.computed;
        Member {
            name: name.clone(),
            is_required: attribute.required,
            is_argument: (attribute.required || attribute.optional)
                && !attribute.write_only
                && !is_own_id
                && path != TIMEOUTS,
            is_computed: attribute.computed,
            shape: match &attribute.nested_type {
                Some(nested) => nest(nested, in_attributes(&path, &nested.attributes), false),
                None => shape_of(&path, &attribute.value_type),
            },
            path,
        }
    };
    attributes.iter().map(member).collect()
}

fn nest(nested: &Nested, members: Vec<Member>, is_block: bool) -> Shape {
    let is_repeatable = nested.nesting_mode != Nesting::Single && nested.max_items != Some(1);
    Shape::Nest(Nest { nesting: nested.nesting_mode, members, is_block, is_repeatable })
}

fn shape_of(path: &str, value_type: &Type) -> Shape {
    let (nesting, item) = match value_type {
        Type::Collection(nesting, item) => (*nesting, &**item),
        other => (Nesting::Single, other),
    };
    let Type::Object(fields) = item else { return Shape::Leaf(value_type.clone()) };
    let members = fields.iter().map(|(name, field)| {
        let path = join(path, name);
        let shape = shape_of(&path, field);
        Member { name: name.clone(), path, is_required: false, is_argument: true, is_computed: false, shape }
    });
    let is_repeatable = nesting != Nesting::Single;
    Shape::Nest(Nest { nesting, members: members.collect(), is_block: false, is_repeatable })
}
