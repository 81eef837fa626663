//! Which old object is which new instance, as far as it is decided.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Model, ModuleId, New, Old, Standing};
use crate::value::AttributePath;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Status<T> {
    /// The node has no such side, or the user keeps it apart.
    Absent,
    Open,
    Paired(T),
}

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
    /// The same identity, if each reference that could mean several parents means the old one.
    ConsistentIdentity,
    Attributes,
    /// It refers to this paired object.
    Reference(Old),
    /// This paired object refers to it.
    Dependant(Old),
    Anchor(Vec<AttributePath>),
    Position(Position),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Position {
    SameKey,
    SameName,
    OnlyOne,
    Pattern,
}

pub(crate) struct Pairing {
    olds: Vec<Status<New>>,
    news: Vec<Status<Old>>,
    evidence: Vec<Option<Evidence>>,
    /// For each module, where its objects went. One with an object that stays lists itself.
    destinations: FxHashMap<ModuleId, FxHashSet<ModuleId>>,
    origins: FxHashMap<ModuleId, FxHashSet<ModuleId>>,
}

impl<T> Status<T> {
    pub(crate) fn partner(self) -> Option<T> {
        if let Self::Paired(partner) = self { Some(partner) } else { None }
    }

    pub(crate) fn is_open(&self) -> bool {
        matches!(self, Self::Open)
    }
}

impl Evidence {
    /// For a node that is left at its address, to fare as the plan says.
    pub(crate) fn as_planned(model: &Model<'_>, index: usize) -> Self {
        if model.nodes[index].change.action.creates() { Self::Renewed } else { Self::Stays }
    }
}

impl Pairing {
    pub(crate) fn new(model: &Model<'_>) -> Self {
        let size = model.nodes.len();
        let mut pairing = Self {
            olds: vec![Status::Absent; size],
            news: vec![Status::Absent; size],
            evidence: vec![None; size],
            destinations: FxHashMap::default(),
            origins: FxHashMap::default(),
        };
        for (index, node) in model.nodes.iter().enumerate() {
            match node.standing {
                Standing::Fixed => pairing.pair(model, Old(index), New(index), Evidence::Stays),
                Standing::Leaving => pairing.olds[index] = Status::Open,
                Standing::Arriving => pairing.news[index] = Status::Open,
                Standing::Contested => (pairing.olds[index], pairing.news[index]) = (Status::Open, Status::Open),
                Standing::Aside => {}
            }
        }
        pairing
    }

    pub(crate) fn old(&self, old: Old) -> Status<New> {
        self.olds[old.0]
    }

    pub(crate) fn new_side(&self, new: New) -> Status<Old> {
        self.news[new.0]
    }

    pub(crate) fn evidence(&self, new: New) -> Option<&Evidence> {
        self.evidence[new.0].as_ref()
    }

    pub(crate) fn are_open(&self, old: Old, new: New) -> bool {
        self.old(old).is_open() && self.new_side(new).is_open()
    }

    pub(crate) fn pair(&mut self, model: &Model<'_>, old: Old, new: New, evidence: Evidence) {
        (self.olds[old.0], self.news[new.0]) = (Status::Paired(new), Status::Paired(old));
        if evidence != Evidence::Renewed {
            let (from, to) = (model.nodes[old.0].module, model.nodes[new.0].module);
            self.destinations.entry(from).or_default().insert(to);
            self.origins.entry(to).or_default().insert(from);
        }
        self.evidence[new.0] = Some(evidence);
    }

    /// Takes a node out of matching, to be dealt with as the plan says.
    pub(crate) fn withdraw(&mut self, model: &Model<'_>, index: usize) {
        if self.are_open(Old(index), New(index)) {
            self.pair(model, Old(index), New(index), Evidence::as_planned(model, index));
        } else if self.olds[index].is_open() {
            self.olds[index] = Status::Absent;
        } else if self.news[index].is_open() {
            self.news[index] = Status::Absent;
        }
    }

    /// Opens a node that matching would leave alone, because the user pairs it.
    pub(crate) fn reopen(&mut self, model: &Model<'_>, index: usize) {
        let change = model.nodes[index].change;
        self.olds[index] = if change.is_stored() { Status::Open } else { Status::Absent };
        self.news[index] = if change.is_desired() { Status::Open } else { Status::Absent };
        self.evidence[index] = None;
    }

    /// Every pair, those that stay included, by old address.
    pub(crate) fn pairs(&self) -> impl Iterator<Item = (Old, New)> {
        self.olds.iter().enumerate().filter_map(|(index, status)| Some((Old(index), status.partner()?)))
    }

    pub(crate) fn destinations(&self, module: ModuleId) -> impl ExactSizeIterator<Item = ModuleId> {
        self.destinations.get(&module).map(FxHashSet::iter).unwrap_or_default().copied()
    }

    pub(crate) fn origins(&self, module: ModuleId) -> impl ExactSizeIterator<Item = ModuleId> {
        self.origins.get(&module).map(FxHashSet::iter).unwrap_or_default().copied()
    }

    /// Whether some object of the first module is in the second.
    pub(crate) fn connects(&self, from: ModuleId, to: ModuleId) -> bool {
        self.destinations.get(&from).is_some_and(|destinations| destinations.contains(&to))
    }
}

impl Model<'_> {
    /// Whether the two lie in one module, or in two that other moves connect. The root holds anything.
    pub(crate) fn modules_correspond(&self, pairing: &Pairing, old: Old, new: New) -> bool {
        let (from, to) = (self.nodes[old.0].module, self.nodes[new.0].module);
        !self.address(old.0).module.is_root()
            && !self.address(new.0).module.is_root()
            && (from == to || pairing.connects(from, to))
    }
}
