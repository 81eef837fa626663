//! Why an object and an instance were paired.

use super::{Model, NodeId, Old};
use crate::slice::Slice;
use crate::value::AttributePath;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Evidence {
    /// The object stays at its address.
    Stays,
    /// The address stays, but gets another object.
    Renewed,
    Given,
    /// Found in a trial plan, once other moves had made its values known.
    Revealed,
    Identity,
    /// Attributes that the old object's own id shows to be its name, in a type without a rule.
    IdName(Slice<AttributePath>),
    /// Attributes that together make up the old object's id, in a type without a rule.
    IdParts(Slice<AttributePath>),
    Attributes,
    /// The same attributes, and it refers to this paired object.
    Parent(Old),
    /// This paired object uses it.
    User(Old),
    Output(AttributePath),
    Anchor(Slice<AttributePath>),
    /// All agrees but labels and descriptions.
    Settings,
    /// Of several that fit equally, the one whose address corresponds.
    Position,
    /// What is left of a module that has become another.
    Module,
    /// Its block in the old code has become the instance's.
    OldCode,
}

impl Evidence {
    /// Stable: `explain` prints it, and the manual defines it.
    pub(crate) fn id(&self) -> &'static str {
        match self {
            Self::Stays | Self::Renewed => "address",
            Self::Given => "given",
            Self::Revealed => "trial",
            Self::Identity => "identity",
            Self::IdName(_) => "id-name",
            Self::IdParts(_) => "id-parts",
            Self::Attributes => "attributes",
            Self::Parent(_) => "parent",
            Self::User(_) => "user",
            Self::Output(_) => "output",
            Self::Anchor(_) => "anchor",
            Self::Settings => "settings",
            Self::Position => "position",
            Self::Module => "module",
            Self::OldCode => "old-code",
        }
    }

    /// For a node that is left at its address, to fare as the plan says.
    pub(crate) fn as_planned(model: &Model<'_>, node: NodeId) -> Self {
        if model[node].change.action.creates() { Self::Renewed } else { Self::Stays }
    }
}
