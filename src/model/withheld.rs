//! The values of a pair that a printed plan does not show.

use rustc_hash::FxHashSet;

use super::{KindId, Model, New, Node, NodeId, Old};
use crate::catalog::CONVENTIONS;
use crate::value::{AttributePath, Step, Value};

impl Node<'_> {
    fn set_on_both_sides(&mut self, steps: &[Step], value: Value) {
        (self.before, self.after) = (self.before.with(steps, value.clone()), self.after.with(steps, value));
    }

    fn leaves_unset(&self, attribute: &str) -> bool {
        self.block.is_some_and(|block| block.sets(self.own_name(attribute)) != Some(true))
    }
}

impl<'a> Model<'a> {
    /// The plan names no hidden attribute. Those that the catalog knows must not read as null either.
    pub(super) fn fill_withheld(&mut self) {
        let optional = self.optional_names();
        for node in self.nodes.0.iter_mut().filter(|node| node.change.hides_unchanged()) {
            let kind = &self.kinds[node.kind.0];
            let arguments = kind.facts.into_iter().flat_map(|facts| facts.arguments()).map(AttributePath::dotted);
            let telling = kind.identity.iter().chain(kind.scope).chain(kind.anchors().iter().flatten()).cloned();
            for path in arguments.chain(telling) {
                let is_listed = node.before.find(path.attribute()).is_some();
                let is_missing = node.before.at(&path).is_null() && node.after.at(&path).is_null();
                if is_missing && (!is_listed || path.steps().len() > 1) {
                    node.set_on_both_sides(if is_listed { path.steps() } else { &path.steps()[..1] }, Value::Unknown);
                }
            }
            // A hidden value that is unchanged, and that the code does not set, must be null.
            let id = node.kind;
            for path in kind.identity.iter().chain(kind.scope).filter(|path| optional.contains(&(id, *path))) {
                let is_hidden = node.before.at(path).is_unknown() && node.after.at(path).is_unknown();
                if is_hidden && node.leaves_unset(path.attribute()) && !node.ignores(path) {
                    node.set_on_both_sides(path.steps(), Value::Null);
                }
            }
        }
    }

    /// The parts of an identity or scope that are empty in an object which is shown whole, so no provider fills them.
    fn optional_names(&self) -> FxHashSet<(KindId, &'a AttributePath)> {
        let mut optional = FxHashSet::default();
        for node in self.nodes().filter(|node| node.change.withheld.is_some() && !node.change.hides_unchanged()) {
            let (kind, object) =
                (&self.kinds[node.kind.0], if node.after.is_null() { &node.before } else { &node.after });
            let names = kind.identity.iter().chain(kind.scope).filter(|path| path.steps().len() == 1);
            optional.extend(names.filter(|path| object.at(path).is_empty()).map(|path| (node.kind, path)));
        }
        optional
    }

    pub(crate) fn is_printed(&self, node: impl Into<NodeId>) -> bool {
        self[node].change.withheld.is_some()
    }

    /// Where either side has a value that the plan does not show, and that the code may set.
    pub(crate) fn withheld_arguments(&self, old: Old, new: New) -> Vec<AttributePath> {
        let mut paths = self.withheld(old, new);
        paths.retain(|path| !self.is_left_to_provider(old, new, path.attribute()));
        paths
    }

    /// Where either side has a value that the plan does not show.
    fn withheld(&self, old: Old, new: New) -> Vec<AttributePath> {
        let (from, to, mut paths) = (&self[old], &self[new], Vec::new());
        if self.is_printed(old) {
            from.before.for_each_leaf(&mut |steps, leaf| paths.extend(leaf.is_unknown().then(|| steps.into())));
        }
        if let Some(withheld) = &to.change.withheld {
            paths.extend(withheld.after.iter().map(|path| to.model_path(path)));
            // What `fill_withheld` added.
            to.after.for_each_leaf(&mut |steps, leaf| {
                let path = AttributePath::from(steps);
                paths.extend((leaf.is_unknown() && to.change.after.at(&to.own_path(&path)).is_null()).then_some(path));
            });
        }
        paths.retain(|path| !CONVENTIONS.not_compared.contains(path.attribute()));
        paths.sort();
        paths.dedup();
        paths
    }

    /// Whether no code gives the attribute a value that could differ.
    fn is_left_to_provider(&self, old: Old, new: New, attribute: &str) -> bool {
        let (from, to) = (&self[old], &self[new]);
        let is_computed_only = || {
            let mut arguments = self.kind_of(new).facts.into_iter().flat_map(|facts| facts.arguments()).peekable();
            arguments.peek().is_some() && arguments.all(|own| own != attribute)
        };
        let is_unknown = to.after.get(attribute).is_unknown();
        if !to.leaves_unset(attribute) {
            return to.block.is_none() && is_unknown && is_computed_only();
        }
        // A value that is unchanged at its own address is what the code there makes it.
        let was_unset =
            from.before.get(attribute).is_empty() || from.change.hides_unchanged() && from.leaves_unset(attribute);
        was_unset || is_unknown && (!to.change.hides_unchanged() || is_computed_only())
    }

    /// At one address, the engine's word that a value is unchanged does show that its two sides are equal.
    pub(super) fn is_hidden_as_unchanged(&self, old: Old, new: New, path: &AttributePath) -> bool {
        let change = self[old].change;
        let touches = |paths: &[AttributePath]| paths.iter().any(|own| own.overlaps(path));
        old.is_at(new)
            && change.hides_unchanged()
            && self[old].before.at(path).is_unknown()
            && !touches(&change.sensitive)
            && !touches(&change.replace_paths)
    }
}
