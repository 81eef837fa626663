//! Which old object is which new instance, as far as it is decided.

use rustc_hash::FxHashMap;

use super::{Evidence, Model, ModuleId, New, NodeId, Old, PerNode, Standing};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Status<T> {
    /// The node has no such side, or the user keeps it apart.
    Absent,
    Open,
    Paired(T),
}

#[derive(Clone)]
pub(crate) struct Pairing {
    olds: PerNode<Status<New>>,
    news: PerNode<Status<Old>>,
    evidence: PerNode<Option<Evidence>>,
    /// For each module, where its objects went, and how many. One with an object that stays lists itself.
    destinations: FxHashMap<ModuleId, FxHashMap<ModuleId, usize>>,
    origins: FxHashMap<ModuleId, FxHashMap<ModuleId, usize>>,
}

impl<T> Status<T> {
    pub(crate) fn partner(self) -> Option<T> {
        if let Self::Paired(partner) = self { Some(partner) } else { None }
    }

    pub(crate) fn is_open(&self) -> bool {
        matches!(self, Self::Open)
    }
}

impl Pairing {
    pub(crate) fn new(model: &Model<'_>) -> Self {
        let size = model.ids().len();
        let mut pairing = Self {
            olds: vec![Status::Absent; size].into(),
            news: vec![Status::Absent; size].into(),
            evidence: vec![None; size].into(),
            destinations: FxHashMap::default(),
            origins: FxHashMap::default(),
        };
        for node in model.ids() {
            match model[node].standing {
                Standing::Fixed => pairing.pair(model, Old(node), New(node), Evidence::Stays),
                Standing::Leaving => pairing.olds[node] = Status::Open,
                Standing::Arriving => pairing.news[node] = Status::Open,
                Standing::Contested => (pairing.olds[node], pairing.news[node]) = (Status::Open, Status::Open),
                Standing::Aside => {}
            }
        }
        pairing
    }

    pub(crate) fn old(&self, old: Old) -> Status<New> {
        self.olds[old]
    }

    pub(crate) fn new_side(&self, new: New) -> Status<Old> {
        self.news[new]
    }

    pub(crate) fn evidence(&self, new: New) -> Option<&Evidence> {
        self.evidence[new].as_ref()
    }

    pub(crate) fn are_open(&self, old: Old, new: New) -> bool {
        self.old(old).is_open() && self.new_side(new).is_open()
    }

    /// It may look at every node.
    pub(crate) fn has_open_objects(&self) -> bool {
        self.olds.0.iter().any(Status::is_open)
    }

    pub(crate) fn pair(&mut self, model: &Model<'_>, old: Old, new: New, evidence: Evidence) {
        (self.olds[old], self.news[new]) = (Status::Paired(new), Status::Paired(old));
        if evidence != Evidence::Renewed {
            let (from, to) = (model.modules[old], model.modules[new]);
            *self.destinations.entry(from).or_default().entry(to).or_default() += 1;
            *self.origins.entry(to).or_default().entry(from).or_default() += 1;
        }
        self.evidence[new] = Some(evidence);
    }

    /// Takes a node out of matching, to be dealt with as the plan says.
    pub(crate) fn withdraw(&mut self, model: &Model<'_>, node: NodeId) {
        if self.are_open(Old(node), New(node)) {
            self.pair(model, Old(node), New(node), Evidence::as_planned(model, node));
        } else if self.olds[node].is_open() {
            self.olds[node] = Status::Absent;
        } else if self.news[node].is_open() {
            self.news[node] = Status::Absent;
        }
    }

    /// Opens a node that matching would leave alone, because the user pairs it.
    pub(crate) fn reopen(&mut self, model: &Model<'_>, node: NodeId) {
        let change = model[node].change;
        self.olds[node] = if change.is_stored() { Status::Open } else { Status::Absent };
        self.news[node] = if change.is_desired() { Status::Open } else { Status::Absent };
        self.evidence[node] = None;
    }

    /// Takes a pair back, to see what speaks for it without itself.
    pub(crate) fn unpair(&mut self, model: &Model<'_>, old: Old, new: New) {
        (self.olds[old], self.news[new]) = (Status::Open, Status::Open);
        if self.evidence[new].take() != Some(Evidence::Renewed) {
            let (from, to) = (model.modules[old], model.modules[new]);
            for (counts, key) in [(self.destinations.entry(from), to), (self.origins.entry(to), from)] {
                let counts = counts.or_default();
                counts.entry(key).and_modify(|count| *count -= 1);
                counts.retain(|_, count| *count > 0);
            }
        }
    }

    /// Every pair, those that stay included, by old address.
    pub(crate) fn pairs(&self) -> impl Iterator<Item = (Old, New)> {
        (0..self.olds.0.len()).map(NodeId::at).filter_map(|node| Some((Old(node), self.olds[node].partner()?)))
    }

    pub(crate) fn destinations(&self, module: ModuleId) -> impl ExactSizeIterator<Item = ModuleId> {
        self.destinations.get(&module).map(FxHashMap::keys).unwrap_or_default().copied()
    }

    pub(crate) fn origins(&self, module: ModuleId) -> impl ExactSizeIterator<Item = ModuleId> {
        self.origins.get(&module).map(FxHashMap::keys).unwrap_or_default().copied()
    }

    /// Whether some object of the first module is in the second.
    pub(crate) fn connects(&self, from: ModuleId, to: ModuleId) -> bool {
        self.destinations.get(&from).is_some_and(|destinations| destinations.contains_key(&to))
    }
}
