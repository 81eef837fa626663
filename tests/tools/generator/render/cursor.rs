//! How the code at one spot speaks of "this member".

use super::hcl::Expression;
use crate::generator::model::{Member, Part, Repetition};

#[derive(Clone)]
pub struct Cursor {
    pub name: Expression,
    pub rotation: Expression,
    /// Follows a label where it is declared: `_acme`.
    pub suffix: String,
    /// Follows that in a reference: `[each.key]`.
    pub index: String,
    /// The `count` or `for_each` argument.
    pub repeat: Option<(&'static str, Expression)>,
}

impl Cursor {
    /// Inside a module that is called for each member.
    pub fn in_module() -> Self {
        Self::plain(Expression::code("var.name"), Expression::code("var.rotation"))
    }

    /// One for each block that a resource needs outside the members' modules. `list` holds the members' names.
    pub fn of_blocks(part: &Part, list: &Expression) -> Vec<Self> {
        let spelled = |member: &Member| Self::plain(Expression::text(&member.name), Expression::text(member.rotation));
        match part.repetition {
            Repetition::Single => part.members.iter().map(spelled).collect(),
            Repetition::Copies => {
                part.members.iter().map(|member| Self { suffix: member.suffix(), ..spelled(member) }).collect()
            }
            Repetition::Count => {
                let cursor = Self::indexed(part, &format!("{list}[count.index]"), "count.index");
                vec![Self { repeat: Some(("count", list.through("length"))), ..cursor }]
            }
            Repetition::ForEach => {
                let cursor = Self::indexed(part, "each.key", "each.key");
                vec![Self { repeat: Some(("for_each", list.through("toset"))), ..cursor }]
            }
        }
    }

    /// The head of a `for` expression over the members, and the cursor inside it.
    pub fn of_loop(part: &Part, list: &Expression) -> (String, Self) {
        match part.repetition {
            Repetition::Count => (format!("for i, name in {list}"), Self::indexed(part, "name", "i")),
            _ => (format!("for name in {list}"), Self::indexed(part, "name", "name")),
        }
    }

    /// This member's instance of a resource, a module call or a local.
    pub fn select(&self, address: &str) -> String {
        format!("{address}{}{}", self.suffix, self.index)
    }

    fn plain(name: Expression, rotation: Expression) -> Self {
        Self { name, rotation, suffix: String::new(), index: String::new(), repeat: None }
    }

    fn indexed(part: &Part, name: &str, key: &str) -> Self {
        let rotation = Expression::Code(format!("local.{}[{name}]", rotation_table(part)));
        Self { index: format!("[{key}]"), ..Self::plain(Expression::code(name), rotation) }
    }
}

/// The local that maps each member to its rotation.
pub fn rotation_table(part: &Part) -> String {
    format!("{}_rotation", part.topic)
}
