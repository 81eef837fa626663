//! What agrees and what differs between one old object and one new instance.

use super::difference::Walk;
use super::reference_check::ANCESTRY;
use super::{Difference, Link, Model, New, Old, Pairing, ReferenceCheck, Scope, Shape};
use crate::catalog::{CONVENTIONS, Spelling};
use crate::value::{AttributePath, Value};

/// Whether the two sides agree on something, such as their name.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) enum Agreement {
    Same,
    /// They differ at this path.
    Different(AttributePath),
    /// One side has none, or it is not known yet.
    #[default]
    Unknown,
}

#[derive(Clone, Default, PartialEq)]
pub(crate) struct Comparison {
    pub(crate) scope: Scope,
    /// The attributes by which the provider knows the object.
    pub(crate) identity: Agreement,
    /// What people call it by.
    pub(crate) name: Agreement,
    pub(crate) differences: Vec<Difference>,
    /// Those under `ignore_changes`, or of the provider's own making. They only rank a pair below one without any.
    pub(crate) tolerated_differences: Vec<Difference>,
    /// Configured values that agree, and references that are confirmed.
    pub(crate) agreements: usize,
    /// One for each link of the new instance.
    pub(crate) references: Vec<ReferenceCheck>,
}

impl Agreement {
    pub(crate) fn is_same(&self) -> bool {
        *self == Self::Same
    }

    pub(crate) fn difference(&self) -> Option<&AttributePath> {
        if let Self::Different(path) = self { Some(path) } else { None }
    }
}

impl Comparison {
    /// Another identity or another scope: they cannot be one object.
    pub(crate) fn is_ruled_out(&self) -> bool {
        self.identity.difference().is_some() || self.scope.is_other()
    }

    /// Nothing is known to differ.
    pub(crate) fn fits(&self) -> bool {
        !self.is_ruled_out() && self.differences.is_empty() && self.name.difference().is_none()
    }

    pub(crate) fn has(&self, check: ReferenceCheck) -> bool {
        self.references.contains(&check)
    }

    /// A paired object that the old one referred to, and the new one refers to.
    pub(crate) fn supporting_parent(&self) -> Option<Old> {
        self.references.iter().find_map(|check| check.supporting_parent())
    }
}

impl Model<'_> {
    pub(crate) fn compare(&self, pairing: &Pairing, old: Old, new: New) -> Comparison {
        self.compare_within(pairing, old, new, ANCESTRY)
    }

    /// Whether the comparison will stay as it is, whatever else is paired.
    pub(crate) fn is_final(&self, pairing: &Pairing, new: New, comparison: &Comparison) -> bool {
        let is_paired = |parent: New| pairing.new_side(parent).partner().is_some();
        comparison.scope == Scope::Same
            && self.checked_links(new, comparison).all(|(link, check)| {
                matches!(check, ReferenceCheck::Proven(_))
                    && link.targets.iter().all(|target| target.size == target.sample.len())
                    && link.possible_parents().all(is_paired)
            })
    }

    /// Each link of the instance, with what the comparison found.
    pub(crate) fn checked_links<'c>(
        &'c self,
        new: New,
        comparison: &'c Comparison,
    ) -> impl Iterator<Item = (&'c Link, ReferenceCheck)> {
        self[new].links.iter().zip(comparison.references.iter().copied())
    }

    pub(super) fn compare_within(&self, pairing: &Pairing, old: Old, new: New, ancestry: usize) -> Comparison {
        let (kind, node) = (self.kind_of(new), &self[new]);
        let mut comparison = Comparison { scope: self.scope(pairing, old, new), ..Comparison::default() };
        let mut differences = self.compare_values(old, new, &mut comparison);
        comparison.references.reserve_exact(node.links.len());
        for link in &node.links {
            let check = self.check_link(pairing, link, old, new, ancestry);
            match check {
                _ if node.ignores(&link.path) && !kind.identifies(&link.path) && check >= ReferenceCheck::Doubtful => {}
                ReferenceCheck::Confirmed(_) | ReferenceCheck::Proven(_) => comparison.agreements += 1,
                ReferenceCheck::Unlikely | ReferenceCheck::Contradicted | ReferenceCheck::Refuted => {
                    if check == ReferenceCheck::Refuted && kind.identifies(&link.path) {
                        comparison.identity = Agreement::Different(link.path.clone());
                    }
                    differences.push(Difference { path: link.path.clone(), shape: Shape::Repointed });
                }
                _ => {}
            }
            comparison.references.push(check);
        }
        differences.into_iter().for_each(|difference| self.weigh(difference, old, new, &mut comparison));
        if let Some(path) = self.disjoint_entries(old, new).filter(|_| !old.is_at(new)) {
            comparison.identity = Agreement::Different(path);
        }
        if self.identity_agrees(old, new, &comparison) {
            comparison.identity = Agreement::Same;
            // Only now, because they do not make another object.
            comparison.differences.extend(self.respellings(old, new));
        }
        if comparison.name == Agreement::Unknown && self.shared_name(old, new).is_some() {
            comparison.name = Agreement::Same;
        }
        comparison
    }

    fn compare_values(&self, old: Old, new: New, comparison: &mut Comparison) -> Vec<Difference> {
        let (node, before, after) = (&self[new], self.old_value(old), self.new_value(new));
        let mut walk = Walk::new(self.kind_of(new));
        for (name, value) in after.entries().iter().filter(|(_, value)| !value.is_unknown()) {
            if node.defaults.contains(name) && self[old].before.get(name).is_null() {
                continue;
            }
            walk.attribute(name, before.get(name), value);
            // Defaults agree between any two objects. Dynamic blocks look like defaults in the outline.
            let is_default = value.scalar().is_some() && !self.is_configured(new, name);
            comparison.agreements += if is_default { 0 } else { walk.agreements };
            walk.agreements = 0;
        }
        // An attribute that the new side lacks altogether has left the provider's schema.
        for (name, value) in
            before.entries().iter().filter(|(name, _)| after.find(name).is_none() && node.after.find(name).is_some())
        {
            walk.attribute(name, value, &Value::Null);
        }
        walk.differences.extend(self.different_stems(old, new));
        walk.differences
    }

    /// Canonical values keep only the last segment of a `leaf`, so `a/x` and `b/x` must be told apart here.
    fn different_stems(&self, old: Old, new: New) -> impl Iterator<Item = Difference> {
        let spellings = self.kind_of(new).rule.into_iter().flat_map(|rule| &rule.spellings);
        let differs = move |path: &AttributePath| {
            let (before, after) = (self[old].before.at(path).as_str()?, self[new].after.at(path).as_str()?);
            Some(
                self.old_value(old).at(path) == self.new_value(new).at(path)
                    && !before.ends_with(after)
                    && !after.ends_with(before),
            )
        };
        let leaves =
            spellings.filter(move |(path, spelling)| **spelling == Spelling::Leaf && differs(path) == Some(true));
        leaves.map(|(path, _)| Difference { path: path.clone(), shape: Shape::Changed })
    }

    /// Values that mean the same, but whose spelling the provider would change.
    fn respellings(&self, old: Old, new: New) -> impl Iterator<Item = Difference> {
        let kind = self.kind_of(new);
        let is_respelled = move |path: &&AttributePath| {
            let texts = self[old].before.at(path).as_str().zip(self[new].after.at(path).as_str());
            texts.is_some_and(|(before, after)| before != after)
                && self.old_value(old).at(path) == self.new_value(new).at(path)
                && !self[new].ignores(path)
        };
        let seen = kind.spellings().filter(|_| kind.provider.is_some_and(|provider| provider.sees_spelling));
        seen.map(|(path, _)| path)
            .filter(is_respelled)
            .map(|path| Difference { path: path.clone(), shape: Shape::Changed })
    }

    /// Whether the code sets the attribute, and it is not merely the provider's scope.
    pub(crate) fn is_configured(&self, new: New, attribute: &str) -> bool {
        let (node, kind) = (&self[new], self.kind_of(new));
        let sets = |name: &str| node.block.and_then(|block| block.sets(node.own_name(name))) != Some(false);
        let encodings = kind.rule.into_iter().flat_map(|rule| &rule.base64);
        let is_scope = kind
            .provider
            .is_some_and(|provider| provider.scope.iter().any(|rule| rule.attribute.as_deref() == Some(attribute)));
        !is_scope
            && (sets(attribute) || encodings.into_iter().any(|(encoded, plain)| &**plain == attribute && sets(encoded)))
    }

    /// Files a difference as tolerated or not, and notes what it says of the identity and the name.
    fn weigh(&self, difference: Difference, old: Old, new: New, comparison: &mut Comparison) {
        let (kind, node, path, shape) = (self.kind_of(new), &self[new], &difference.path, difference.shape);
        let is_variant = matches!(shape, Shape::Added | Shape::Removed)
            && kind.rule.is_some_and(|rule| rule.variants.contains(path));
        let is_restated = matches!(shape, Shape::Added | Shape::Removed) && kind.falling_back_on(path).is_some();
        let is_other_identity = is_variant
            || kind.identifies(path) && !is_restated && !matches!(shape, Shape::Repointed | Shape::Reordered);
        if is_other_identity && comparison.identity == Agreement::Unknown {
            comparison.identity = Agreement::Different(path.clone());
        }
        // Lists that force replacement are in the catalog as sets if they are sets.
        let may_be_set = shape == Shape::Reordered
            && (!kind.forces_replacement(path)
                || kind.identifies(path)
                || path.steps().len() > 1 && !kind.is_logical());
        let is_tolerated = may_be_set
            || !comparison.is_ruled_out() && (node.ignores(path) || self.is_providers_doing(&difference, old, new));
        // Another tool may have changed an ignored tag, but `ignore_changes = all` says no such thing.
        let counts = !is_tolerated || node.ignores(&AttributePath::default());
        let is_second_to_earlier = comparison.name.difference().is_some() && CONVENTIONS.is_label(path);
        if shape == Shape::Changed && counts && CONVENTIONS.names.contains(path) && !is_second_to_earlier {
            comparison.name = Agreement::Different(path.clone());
        }
        if is_tolerated { &mut comparison.tolerated_differences } else { &mut comparison.differences }.push(difference);
    }

    /// Providers read back blocks of defaults that the code never had, and plan blocks that hold nothing.
    fn is_providers_doing(&self, Difference { path, shape }: &Difference, old: Old, new: New) -> bool {
        let is_plain_block = |value: &Value, is_plain: fn(&Value) -> bool| {
            let mut all_plain = path.steps().len() == 1 && matches!(value.items(), [Value::Map(_)]);
            value.for_each_leaf(&mut |_, leaf| all_plain &= is_plain(leaf));
            all_plain
        };
        let is_filled =
            || self.kind_of(new).rule.is_some_and(|rule| rule.filled.iter().any(|own| path.starts_with(own)));
        let is_keyword =
            |leaf: &Value| leaf.as_str().is_none_or(|text| text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_'));
        match shape {
            Shape::Removed => {
                is_filled()
                    || !self.kind_of(new).is_logical() && is_plain_block(self.old_value(old).at(path), is_keyword)
            }
            Shape::Added => is_plain_block(self.new_value(new).at(path), Value::is_unknown),
            Shape::Changed | Shape::Reordered | Shape::Repointed => false,
        }
    }
}
