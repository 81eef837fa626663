//! All that speaks for and against one old object being one new instance.

use super::difference::Walk;
use super::finding::ANCESTRY;
use super::{Difference, Finding, Model, NAME_PATHS, New, Old, Pairing, Shape, is_part_of};
use crate::catalog::Spelling;
use crate::value::{AttributePath, Step, Text, Value};

/// Why two cannot be the same object.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Veto {
    Identity(AttributePath),
    /// Another region, account, project or cluster.
    Scope(Text),
    /// The engines convert only the other way.
    Type,
}

#[derive(Default)]
pub(crate) struct Comparison {
    pub(crate) veto: Option<Veto>,
    /// Every part of the type's identity is known and agrees.
    pub(crate) has_same_identity: bool,
    /// The same, if each reference that could mean several paired parents means the old one.
    pub(crate) has_consistent_identity: bool,
    /// The old object has a name, and nothing shows that the new one will be the same.
    pub(crate) has_unproven_identity: bool,
    /// Without those that `ignore_changes` covers.
    pub(crate) differences: Vec<Difference>,
    /// Some difference forces replacement, or in a type without a rule looks as if it could.
    pub(crate) differs_deeply: bool,
    /// Both have a name, and not the same one.
    pub(crate) has_other_name: bool,
    pub(crate) has_same_name: bool,
    /// One of the anchors in the type's rule agrees.
    pub(crate) has_same_anchor: bool,
    /// Configured values that agree, and references that are confirmed.
    pub(crate) agreements: usize,
    /// Differences that do not count against the pair, but make it second to one without them.
    pub(crate) blemishes: usize,
    /// One for each link of the new instance.
    pub(crate) findings: Vec<Finding>,
    /// A reference that defines the object is not settled.
    pub(crate) is_unsettled: bool,
}

const LABEL_MAPS: [&str; 3] = ["tags", "labels", "annotations"];
/// In a type without a rule, attributes that end like this are taken to name the object, its place or its parent.
const TELLING_SUFFIXES: [&str; 14] = [
    "name",
    "_id",
    "_ids",
    "_arn",
    "key",
    "type",
    "path",
    "region",
    "location",
    "zone",
    "namespace",
    "project",
    "parent",
    "scope",
];

impl Comparison {
    /// Nothing is known against it.
    pub(crate) fn fits(&self) -> bool {
        self.veto.is_none() && self.differences.is_empty() && !self.has_other_name
    }

    /// It may be one object with some settings changed.
    pub(crate) fn is_plausible(&self) -> bool {
        self.veto.is_none()
            && (self.has_same_identity
                || !(self.differs_deeply || self.has_other_name || self.is_relabelled() && !self.has_same_name))
    }

    pub(crate) fn has(&self, finding: Finding) -> bool {
        self.findings.contains(&finding)
    }

    pub(crate) fn supporting_parent(&self) -> Option<Old> {
        self.findings.iter().find_map(|finding| finding.supporting_parent())
    }

    /// Whether a tag or label that both have differs, as `Environment` does between two copies of one thing.
    pub(crate) fn is_relabelled(&self) -> bool {
        self.differences.iter().any(|difference| difference.shape == Shape::Changed && is_label(&difference.path))
    }
}

impl Difference {
    pub(crate) fn is_cosmetic(&self) -> bool {
        is_label(&self.path) || matches!(self.path.attribute(), "description" | "comment")
    }
}

fn is_proven(finding: Finding) -> bool {
    matches!(finding, Finding::Proven(_))
}

fn is_label(path: &AttributePath) -> bool {
    path.keys().any(|key| LABEL_MAPS.contains(&key))
}

impl Model<'_> {
    pub(crate) fn compare(&self, pairing: &Pairing, old: Old, new: New) -> Comparison {
        self.compare_within(pairing, old, new, ANCESTRY)
    }

    pub(super) fn compare_within(&self, pairing: &Pairing, old: Old, new: New, ancestry: usize) -> Comparison {
        let (kind, node) = (self.kind_of(new.0), &self.nodes[new.0]);
        let wrong_way = node.conversion.is_some() && self.nodes[old.0].conversion.is_none();
        let mut comparison = Comparison {
            veto: wrong_way.then_some(Veto::Type).or_else(|| self.scope_conflict(old, new)),
            ..Comparison::default()
        };
        let mut differences = self.compare_values(old, new, &mut comparison);
        for link in &node.links {
            let finding = self.check_link(pairing, link, old, new, ancestry);
            let defines = kind.rule.is_none() || kind.identifies(&link.path) || kind.forces_replacement(&link.path);
            match finding {
                _ if node.ignores(&link.path) && !kind.identifies(&link.path) && finding >= Finding::Doubtful => {}
                Finding::Confirmed(_) | Finding::Proven(_) => comparison.agreements += 1,
                Finding::Waiting | Finding::Doubtful | Finding::Pending => comparison.is_unsettled |= defines,
                Finding::Unlikely | Finding::Contradicted | Finding::Refuted => {
                    if finding == Finding::Refuted && kind.identifies(&link.path) {
                        comparison.veto.get_or_insert_with(|| Veto::Identity(link.path.clone()));
                    }
                    differences.push(Difference { path: link.path.clone(), shape: Shape::Repointed });
                }
                Finding::Silent | Finding::Consistent(_) => {}
            }
            comparison.findings.push(finding);
        }
        differences.into_iter().for_each(|difference| self.weigh(difference, old, new, &mut comparison));
        comparison.has_same_identity = self.identity_agrees(old, new, &comparison, is_proven);
        comparison.has_unproven_identity = !comparison.has_same_identity
            && kind
                .identity
                .iter()
                .chain(node.links.iter().map(|link| &link.path))
                .any(|path| self.is_unproven(path, old, new, &comparison));
        comparison.has_consistent_identity = comparison.has_same_identity
            || !node.links.is_empty()
                && self.identity_agrees(old, new, &comparison, |finding| finding.supporting_parent().is_some());
        let (before, after) = (self.old_value(old), self.new_value(new));
        comparison.has_same_name =
            NAME_PATHS.iter().any(|path| after.at(path).as_str().is_some() && after.at(path) == before.at(path));
        comparison.has_same_anchor = kind.anchors().iter().any(|anchor| self.agree_on(anchor, old, new, &comparison));
        comparison
    }

    fn compare_values(&self, old: Old, new: New, comparison: &mut Comparison) -> Vec<Difference> {
        let (node, before, after) = (&self.nodes[new.0], self.old_value(old), self.new_value(new));
        let mut walk = Walk::new(self.kind_of(new.0));
        for (name, value) in after.entries().iter().filter(|(_, value)| !value.is_unknown()) {
            if node.defaults.contains(name) && self.nodes[old.0].before.get(name).is_null() {
                continue;
            }
            walk.member(Step::Key(name.clone()), before.get(name), value);
            // Defaults agree between any two objects. Dynamic blocks look like defaults in the outline.
            let is_default = value.scalar().is_some() && !self.is_configured(new, name);
            comparison.agreements += if is_default { 0 } else { walk.agreements };
            walk.agreements = 0;
        }
        // An attribute that the new side lacks altogether has left the provider's schema.
        for (name, value) in
            before.entries().iter().filter(|(name, _)| after.find(name).is_none() && node.after.find(name).is_some())
        {
            walk.member(Step::Key(name.clone()), value, &Value::Null);
        }
        walk.differences.extend(self.different_stems(old, new));
        walk.differences
    }

    /// Canonical values keep only the last segment of a `leaf`; where both sides spell more, that must agree too.
    fn different_stems(&self, old: Old, new: New) -> impl Iterator<Item = Difference> {
        let spellings = self.kind_of(new.0).rule.into_iter().flat_map(|rule| &rule.spellings);
        let differs = move |path: &AttributePath| {
            let (before, after) =
                (self.nodes[old.0].before.at(path).as_str()?, self.nodes[new.0].after.at(path).as_str()?);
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

    fn is_configured(&self, new: New, attribute: &str) -> bool {
        let (node, kind) = (&self.nodes[new.0], self.kind_of(new.0));
        let sets = |name: &str| node.block.and_then(|block| block.sets(node.own_name(name))) != Some(false);
        let encodings = kind.rule.into_iter().flat_map(|rule| &rule.base64);
        let is_scope = kind
            .provider
            .is_some_and(|provider| provider.scope.iter().any(|rule| rule.attribute.as_deref() == Some(attribute)));
        !is_scope
            && (sets(attribute) || encodings.into_iter().any(|(encoded, plain)| &**plain == attribute && sets(encoded)))
    }

    fn weigh(&self, difference: Difference, old: Old, new: New, comparison: &mut Comparison) {
        let (kind, node, path) = (self.kind_of(new.0), &self.nodes[new.0], &difference.path);
        let (forces, shape) = (kind.forces_replacement(path), difference.shape);
        let is_variant = matches!(shape, Shape::Added | Shape::Removed)
            && kind.rule.is_some_and(|rule| rule.variants.contains(path));
        if is_variant || kind.identifies(path) && !matches!(shape, Shape::Repointed | Shape::Reordered) {
            comparison.veto.get_or_insert_with(|| Veto::Identity(path.clone()));
        }
        let is_other_name = shape == Shape::Changed && NAME_PATHS.contains(path);
        // Lists that force replacement are in the catalog as sets if they are sets.
        let may_be_set = shape == Shape::Reordered
            && (!forces || kind.identifies(path) || path.steps().len() > 1 && !kind.is_logical());
        if may_be_set
            || comparison.veto.is_none() && (node.ignores(path) || self.is_providers_doing(&difference, old, new))
        {
            comparison.blemishes += 1;
            comparison.has_other_name |= is_other_name && node.ignores(&AttributePath::default());
            return;
        }
        comparison.has_other_name |= is_other_name;
        comparison.differs_deeply |=
            forces || kind.identifies(path) || kind.rule.is_none() && self.looks_defining(&difference, old);
        comparison.differences.push(difference);
    }

    /// Providers read back blocks of defaults that the code never had, and plan blocks that hold nothing.
    fn is_providers_doing(&self, Difference { path, shape }: &Difference, old: Old, new: New) -> bool {
        let is_plain_block = |value: &Value, is_plain: fn(&Value) -> bool| {
            let mut all_plain = path.steps().len() == 1 && matches!(value.items(), [Value::Map(_)]);
            value.for_each_leaf(&mut |_, leaf| all_plain &= is_plain(leaf));
            all_plain
        };
        let is_filled =
            || self.kind_of(new.0).rule.is_some_and(|rule| rule.filled.iter().any(|own| path.starts_with(own)));
        let is_keyword =
            |leaf: &Value| leaf.as_str().is_none_or(|text| text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_'));
        match shape {
            Shape::Removed => {
                is_filled()
                    || !self.kind_of(new.0).is_logical() && is_plain_block(self.old_value(old).at(path), is_keyword)
            }
            Shape::Added => is_plain_block(self.new_value(new).at(path), Value::is_unknown),
            Shape::Changed | Shape::Reordered | Shape::Repointed => false,
        }
    }

    fn looks_defining(&self, difference: &Difference, old: Old) -> bool {
        let (node, path) = (&self.nodes[old.0], &difference.path);
        let is_in_id = node.before.at(path).as_str().is_some_and(|value| {
            ["id", "arn"].iter().filter_map(|key| node.before.get(key).as_str()).any(|id| is_part_of(value, id))
        });
        let is_telling =
            path.keys().last().is_some_and(|key| TELLING_SUFFIXES.iter().any(|suffix| key.ends_with(suffix)));
        let is_in_identity = node.change.identity.find(path.attribute()).is_some();
        !difference.is_cosmetic()
            && (is_in_id
                || is_in_identity
                || is_telling && difference.shape != Shape::Added
                || difference.shape == Shape::Repointed)
    }

    fn is_unproven(&self, path: &AttributePath, old: Old, new: New, comparison: &Comparison) -> bool {
        let (node, held) = (&self.nodes[new.0], self.old_value(old).at(path));
        if !self.kind_of(new.0).is_called_by(path) || held.is_null() || self.new_value(new).at(path).is_known() {
            return false;
        }
        match node.links.iter().zip(&comparison.findings).find(|(link, _)| link.path == *path) {
            Some((link, finding)) => {
                // Without the files, `logs-${random}` cannot be told from `uploads-${random}`.
                let is_only_a_part = *finding == Finding::Pending
                    && self.nodes[old.0]
                        .mentions
                        .iter()
                        .filter(|mention| mention.path.overlaps(path))
                        .all(|mention| !mention.is_whole_value);
                (*finding == Finding::Silent || is_only_a_part)
                    && link.parts.len() < 2
                    && link.has_word_in(held) != Some(true)
            }
            // Left to the provider: the old name must have been generated too.
            None => {
                let prefix = format!("{}_prefix", path.attribute());
                let can_be_generated = node.after.find(&prefix).is_some();
                if can_be_generated {
                    self.old_value(old).get(&prefix).is_null()
                } else {
                    self.is_configured(new, path.attribute()) && path.steps().len() == 1
                }
            }
        }
    }

    fn identity_agrees(&self, old: Old, new: New, comparison: &Comparison, suffices: fn(Finding) -> bool) -> bool {
        let kind = self.kind_of(new.0);
        let scope_is_settled = self.nodes[new.0].links.iter().zip(&comparison.findings).all(|(link, finding)| {
            !kind.scope.iter().any(|path| path.overlaps(&link.path))
                || *finding == Finding::Silent
                || finding.supporting_parent().is_some()
        });
        comparison.veto.is_none()
            && kind.has_identity()
            && scope_is_settled
            && (kind.identity.is_empty() || self.agree_as_far_as(suffices, kind.identity, (old, new), comparison))
    }

    /// Whether all the paths are known to agree, and not all are empty.
    pub(crate) fn agree_on(&self, paths: &[AttributePath], old: Old, new: New, comparison: &Comparison) -> bool {
        self.agree_as_far_as(is_proven, paths, (old, new), comparison)
    }

    fn agree_as_far_as(
        &self,
        suffices: fn(Finding) -> bool,
        paths: &[AttributePath],
        (old, new): (Old, New),
        comparison: &Comparison,
    ) -> bool {
        let (before, after) = (self.old_value(old), self.new_value(new));
        let agrees = |path: &AttributePath| {
            let links = self.nodes[new.0].links.iter().zip(&comparison.findings);
            let mut findings =
                links.filter(|(link, _)| link.path.overlaps(path)).map(|(_, finding)| finding).peekable();
            match before.at(path) {
                _ if comparison.differences.iter().any(|difference| difference.path.overlaps(path)) => false,
                Value::Unknown => false,
                known if after.at(path).is_known() => {
                    known == after.at(path) || !known.items().is_empty() && !self.nodes[new.0].ignores(path)
                }
                Value::Null => findings.all(|finding| *finding == Finding::Silent),
                _ => findings.peek().is_some() && findings.all(|finding| suffices(*finding)),
            }
        };
        paths.iter().all(agrees) && paths.iter().any(|path| !before.at(path).is_null())
    }
}
