//! What a caller can give a module: a variable, or an attribute of one.

use std::collections::BTreeSet;
use std::fmt;

use super::term::{Form, Operation, Term};
use crate::config::Module;
use crate::config::expr::Expr;
use crate::value::Text;

/// The variable's name, then those of the attributes.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Input(Vec<Text>);

impl Input {
    pub(crate) fn of_variable(name: &Text) -> Self {
        Self(vec![name.clone()])
    }

    /// Every variable, and every attribute that an `object` type names.
    pub(crate) fn all_of(module: &Module) -> BTreeSet<Self> {
        let mut found = BTreeSet::new();
        let variables = module.variables.iter().map(|(name, own)| (Self::of_variable(name), own.constraint.as_ref()));
        let mut waiting: Vec<(Self, Option<&Expr>)> = variables.collect();
        while let Some((input, constraint)) = waiting.pop() {
            let attributes = constraint.map_or(&[][..], attributes_of).iter();
            waiting.extend(attributes.filter_map(|(name, own)| Some((input.child(name.as_str()?), Some(own)))));
            found.insert(input);
        }
        found
    }

    /// If the term is just that.
    pub(crate) fn of(term: &Term) -> Option<Self> {
        match term.form() {
            Form::Compound(Operation::Variable(name), _) => Some(Self::of_variable(name)),
            Form::Compound(Operation::Index, operands) => {
                let attribute = operands[1].as_text()?;
                Some(Self::of(&operands[0])?.child(attribute))
            }
            _ => None,
        }
    }

    pub(crate) fn names(&self) -> &[Text] {
        &self.0
    }

    fn child(&self, name: &str) -> Self {
        Self(self.0.iter().cloned().chain([name.into()]).collect())
    }
}

fn attributes_of(constraint: &Expr) -> &[(Expr, Expr)] {
    let Expr::Call { function, arguments, .. } = constraint else { return &[] };
    match (&**function, arguments.as_slice()) {
        ("optional", [inner, ..]) => attributes_of(inner),
        ("object", [Expr::Object(attributes)]) => attributes,
        _ => &[],
    }
}

impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("var")?;
        self.0.iter().try_for_each(|name| write!(f, ".{name}"))
    }
}
