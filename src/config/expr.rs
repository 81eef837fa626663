//! One expression tree for native HCL, JSON HCL and the plan's outline, so that one resolver serves all.

use std::collections::BTreeMap;

use crate::address::{Endpoint, HclString};
use crate::value::{AttributePath, Step, Text, Value};

pub(super) type Arguments = BTreeMap<Text, Expr>;

#[derive(Clone)]
pub(crate) enum Expr {
    Literal(Value),
    List(Vec<Expr>),
    Object(Vec<(Expr, Expr)>),
    Template(Vec<Expr>),
    /// The first word of a reference: `var`, `each`, a resource type, a `for` variable.
    Word(Text),
    Traverse(Box<Expr>, Vec<Access>),
    Call {
        function: Text,
        arguments: Vec<Expr>,
        expands_last: bool,
    },
    Conditional(Box<[Expr; 3]>),
    Not(Box<Expr>),
    Binary(Operator, Box<[Expr; 2]>),
    For(Box<For>),
    /// Something made of these, in a way that is not modelled.
    Opaque(Vec<Expr>),
    /// All that the outline keeps of an expression: what it refers to.
    Mentions(Vec<Expr>),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Operator {
    Or,
    And,
    Eq,
    NotEq,
    Less,
    LessEq,
    Greater,
    GreaterEq,
    Plus,
    Minus,
    Mul,
    Div,
    Mod,
}

impl Operator {
    /// Those that give a condition.
    pub(crate) const TESTS: [Self; 7] =
        [Self::Or, Self::And, Self::Eq, Self::Less, Self::LessEq, Self::Greater, Self::GreaterEq];
}

#[derive(Clone)]
pub(crate) enum Access {
    Attribute(Text),
    Index(Expr),
    /// Applies the accesses inside to each element.
    Splat(Vec<Access>),
}

#[derive(Clone)]
pub(crate) struct For {
    pub(super) binding: Binding,
    pub(super) collection: Expr,
    pub(super) key: Option<Expr>,
    pub(super) value: Expr,
    pub(super) condition: Option<Expr>,
    pub(super) groups: bool,
}

#[derive(Clone)]
pub(super) enum Binding {
    Variables {
        key: Option<Text>,
        value: Text,
    },
    /// A dynamic block's iterator, which has `.key` and `.value`.
    Iterator(Text),
}

impl Expr {
    pub(super) fn text(text: &str) -> Self {
        Self::Literal(Value::text(text))
    }

    pub(super) fn object(arguments: Arguments) -> Self {
        Self::Object(arguments.into_iter().map(|(key, value)| (Self::Literal(Value::Text(key)), value)).collect())
    }

    pub(super) fn call(function: &str, arguments: Vec<Expr>) -> Self {
        Self::Call { function: function.into(), arguments, expands_last: false }
    }

    pub(super) fn as_str(&self) -> Option<&str> {
        match self {
            Self::Literal(value) => value.as_str(),
            _ => None,
        }
    }

    /// A literal, or a list or an object of nothing but literals.
    pub(super) fn as_value(&self) -> Option<Value> {
        match self {
            Self::Literal(value) => Some(value.clone()),
            Self::List(items) => items.iter().map(Self::as_value).collect::<Option<_>>().map(Value::List),
            Self::Object(entries) => {
                let entries = entries.iter().map(|(key, own)| Some((Text::from(key.as_str()?), own.as_value()?)));
                Some(Value::Map(entries.collect::<Option<BTreeMap<Text, Value>>>()?.into_iter().collect()))
            }
            _ => None,
        }
    }

    /// The word and the first attribute of a reference, as in `var.name` or `aws_vpc.main`.
    pub(super) fn head(&self) -> Option<(&str, &str)> {
        let Self::Traverse(base, accesses) = self else { return None };
        match (&**base, accesses.first()?) {
            (Self::Word(word), Access::Attribute(name)) => Some((word, name)),
            _ => None,
        }
    }

    /// Reads a reference with constant keys as a path.
    pub(super) fn as_path(&self) -> Option<AttributePath> {
        match self {
            Self::Word(word) => Some(AttributePath::of_attribute(word)),
            Self::Traverse(base, accesses) => accesses.iter().try_fold(base.as_path()?, |path, access| match access {
                Access::Attribute(key) | Access::Index(Self::Literal(Value::Text(key))) => {
                    Some(path.child(Step::Key(key.clone())))
                }
                Access::Index(Self::Literal(Value::Number(index))) => {
                    Some(path.child(Step::Index(index.parse().ok()?)))
                }
                Access::Index(_) | Access::Splat(_) => None,
            }),
            _ => None,
        }
    }

    pub(super) fn as_endpoint(&self) -> Option<Endpoint> {
        let Self::Traverse(base, accesses) = self else { return None };
        let Self::Word(word) = &**base else { return None };
        let spell = |text: String, access: &Access| match access {
            Access::Attribute(name) => Some(format!("{text}.{name}")),
            Access::Index(Self::Literal(Value::Text(key))) => Some(format!("{text}[{}]", HclString(key))),
            Access::Index(Self::Literal(Value::Number(index))) => Some(format!("{text}[{index}]")),
            Access::Index(_) | Access::Splat(_) => None,
        };
        accesses.iter().try_fold(word.to_string(), spell)?.parse().ok()
    }

    /// Calls `visit` with this expression and every one inside it.
    pub(super) fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
        visit(self);
        self.for_each_part(&mut |part| part.walk(visit));
    }

    pub(super) fn calls_any(&self, functions: &[&str]) -> bool {
        let mut found = false;
        self.walk(&mut |own| found |= matches!(own, Self::Call { function, .. } if functions.contains(&&**function)));
        found
    }

    /// The number of levels in its tree.
    pub(super) fn height(&self) -> usize {
        let mut tallest = 0;
        self.for_each_part(&mut |part| tallest = tallest.max(part.height()));
        tallest + 1
    }

    fn for_each_part<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
        match self {
            Self::Literal(_) | Self::Word(_) => {}
            Self::List(parts) | Self::Template(parts) | Self::Opaque(parts) | Self::Mentions(parts) => {
                parts.iter().for_each(visit)
            }
            Self::Call { arguments, .. } => arguments.iter().for_each(visit),
            Self::Conditional(parts) => parts.iter().for_each(visit),
            Self::Binary(_, operands) => operands.iter().for_each(visit),
            Self::Not(operand) => visit(operand),
            Self::Object(entries) => entries.iter().flat_map(|(key, value)| [key, value]).for_each(visit),
            Self::Traverse(base, accesses) => {
                visit(base);
                for_each_index(accesses, visit);
            }
            Self::For(each) => {
                [&each.collection, &each.value].into_iter().chain(&each.key).chain(&each.condition).for_each(visit)
            }
        }
    }
}

fn for_each_index<'a>(accesses: &'a [Access], visit: &mut dyn FnMut(&'a Expr)) {
    for access in accesses {
        match access {
            Access::Attribute(_) => {}
            Access::Index(index) => visit(index),
            Access::Splat(inner) => for_each_index(inner, visit),
        }
    }
}
