//! The evidence for a pair and the refusals of it, in terms that outlive the model and hold no secret.

use super::{Context, ValueChange};
use crate::matching::{Bound, Check, Detail, Refusal, User};
use crate::model::{Evidence, New, Old, Shape};
use crate::stack::{ChangeId, Pair};
use crate::value::{AttributePath, Text};

/// Why a pair was, or could be, made.
pub(crate) struct Reason {
    pub(crate) id: &'static str,
    pub(crate) ground: Ground,
}

pub(crate) enum Ground {
    Given,
    Revealed,
    Identity(Vec<AttributePath>),
    IdName(Vec<AttributePath>),
    IdParts(Vec<AttributePath>),
    Attributes,
    /// Any two of one length have the same attributes, so the users have decided.
    AttributesAndUsers,
    RefersTo(ChangeId),
    /// The user before, and after.
    UsedBy(Pair),
    Output(AttributePath),
    Anchor(Vec<AttributePath>),
    Settings,
    Position,
    Module,
    OldCode,
}

/// Why a pair was not made.
pub(crate) struct Refused {
    pub(crate) id: &'static str,
    pub(crate) says: &'static str,
    pub(crate) subject: Subject,
}

pub(crate) enum Subject {
    None,
    Change(ValueChange),
    Scope(Text),
    Other(ChangeId),
    Users { lost: Option<Consumer>, gained: Option<Consumer> },
    Words { gone: String, come: String },
    WaitsOn(ChangeId),
    TooMany(Bound),
}

pub(crate) enum Consumer {
    Resource(ChangeId),
    Output(AttributePath),
}

impl Context<'_> {
    /// `None` for an object that stays.
    pub(super) fn reason(&self, old: Old, new: New, evidence: &Evidence) -> Option<Reason> {
        let filled = |paths: &[AttributePath]| {
            let filled = paths.iter().filter(|path| !self.model.old_value(old).at(path).is_empty());
            filled.map(|path| self.model[new].own_path(path)).collect()
        };
        let is_known_by_its_users = self.model.is_generated(old)
            && self.pairing.old(old).partner() == Some(new)
            && self.model.old_users(old).len() + self.model.old_outputs(old).len() > 0
            && self.model.new_users(new).len() + self.model.new_outputs(new).len() > 0;
        let ground = match evidence {
            Evidence::Stays | Evidence::Renewed => return None,
            Evidence::Given => Ground::Given,
            Evidence::Revealed => Ground::Revealed,
            Evidence::Identity => Ground::Identity(filled(self.model.kind_of(new).identity)),
            Evidence::IdName(paths) => Ground::IdName(filled(paths)),
            Evidence::IdParts(paths) => Ground::IdParts(filled(paths)),
            Evidence::Attributes if is_known_by_its_users => Ground::AttributesAndUsers,
            Evidence::Attributes => Ground::Attributes,
            Evidence::Parent(parent) => Ground::RefersTo(self.id(*parent)),
            Evidence::User(user) => {
                Ground::UsedBy(self.pair(*user, self.pairing.old(*user).partner().unwrap_or(New(user.0))))
            }
            Evidence::Output(name) => Ground::Output(name.clone()),
            Evidence::Anchor(paths) => Ground::Anchor(filled(paths)),
            Evidence::Settings => Ground::Settings,
            Evidence::Position => Ground::Position,
            Evidence::Module => Ground::Module,
            Evidence::OldCode => Ground::OldCode,
        };
        Some(Reason { id: evidence.id(), ground })
    }

    pub(super) fn refused(&self, old: Old, new: New, refusal: &Refusal) -> Refused {
        let consumer = |user: &Option<User>| match user.as_ref()? {
            User::Node(node) => Some(Consumer::Resource(self.id(*node))),
            User::Output(name) => Some(Consumer::Output(self.secrets.showable(name))),
        };
        let subject = match &refusal.check {
            Check::Clear | Check::Objects(Detail::None) => Subject::None,
            Check::Objects(Detail::Attribute(path)) => Subject::Change(self.change_at(old, new, path, Shape::Changed)),
            Check::Objects(Detail::Scope(name)) => Subject::Scope(name.clone()),
            Check::Objects(Detail::Node(node)) => Subject::Other(self.id(*node)),
            Check::Objects(Detail::Users { lost, gained }) => {
                Subject::Users { lost: consumer(lost), gained: consumer(gained) }
            }
            Check::Objects(Detail::Words { gone, come }) => Subject::Words { gone: gone.clone(), come: come.clone() },
            Check::Wait(node) => Subject::WaitsOn(self.id(*node)),
            Check::Inconclusive(bound) => Subject::TooMany(*bound),
        };
        Refused { id: refusal.id, says: refusal.says, subject }
    }
}
