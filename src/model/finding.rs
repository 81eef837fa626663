//! Checks one new reference against one old value.

use super::links::Target;
use super::{Evidence, KindId, Link, Model, New, Old, Pairing, Status};
use crate::config::Part;
use crate::value::{Step, Value};

/// Ordered by how much each decides, so that the greatest of several stands for all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Finding {
    /// Nothing can be said, as when the old value is a hash.
    Silent,
    /// The parent is not paired, and the old value shows no candidate for it.
    Waiting,
    /// The old parent is one of several that the reference may mean, all of them paired.
    Consistent(Old),
    /// The old value holds an output of the very instance that is referred to.
    Confirmed(Old),
    /// The old value is exactly what the reference will give.
    Proven(Old),
    /// As `Consistent`, but the reference may also mean a parent that is truly new.
    Doubtful,
    /// Both parents are open, and could be one object.
    Pending,
    /// Both parents are open, and look like different objects.
    Unlikely,
    /// The old value points elsewhere.
    Contradicted,
    /// The same, by an exact answer, which alone may veto.
    Refuted,
}

/// How many generations of open parents are looked at.
pub(super) const ANCESTRY: usize = 2;

impl Finding {
    pub(crate) fn supporting_parent(self) -> Option<Old> {
        if let Self::Consistent(parent) | Self::Confirmed(parent) | Self::Proven(parent) = self {
            Some(parent)
        } else {
            None
        }
    }
}

impl Model<'_> {
    pub(crate) fn check_link(&self, pairing: &Pairing, link: &Link, old: Old, new: New, ancestry: usize) -> Finding {
        let held = self.nodes[old.0].before.at(&link.path);
        let is_exact = link.is_exact();
        let renewed = link.parents().any(|parent| pairing.evidence(parent) == Some(&Evidence::Renewed));
        if renewed && old.0 != new.0 {
            return if is_exact { Finding::Refuted } else { Finding::Contradicted };
        }
        let expected = self.exact_value(pairing, link);
        if let (Some(expected), Some(parent)) =
            (&expected, link.parents().find_map(|parent| pairing.new_side(parent).partner()))
        {
            let canonical = |value: &Value| self.kind_of(new.0).canonical(&mut link.path.steps().to_vec(), value);
            if expected == held || canonical(expected) == canonical(held) {
                return Finding::Proven(parent);
            }
        }
        if held.is_empty() {
            return if self.surely_sets(link, new) { Finding::Refuted } else { Finding::Silent };
        }
        let found = link
            .targets
            .iter()
            .map(|target| self.check_target(pairing, link, target, old, ancestry))
            .max()
            .unwrap_or(Finding::Silent);
        match found {
            Finding::Silent if looks_hashed(held) => found,
            _ if !fits_template(&link.parts, held) => Finding::Refuted,
            Finding::Proven(_) if link.parts.is_empty() => found,
            _ if self.kind_of(new.0).is_called_by(&link.path) && link.has_word_in(held) == Some(false) => {
                Finding::Contradicted
            }
            Finding::Proven(parent) => Finding::Confirmed(parent),
            _ if !is_exact => found,
            Finding::Silent | Finding::Contradicted => Finding::Refuted,
            _ => found,
        }
    }

    /// Whether the reference gives a value, rather than a null that leaves the attribute to the provider.
    fn surely_sets(&self, link: &Link, new: New) -> bool {
        let is_filled = |part: &Part| match part {
            Part::Text(text) => !text.is_empty(),
            Part::Gap => false,
            Part::Attribute(_, path) => matches!(path.attribute(), "id" | "arn"),
        };
        let is_map_entry = matches!(link.path.steps(), [Step::Key(_), Step::Key(_)]);
        link.parts.iter().any(is_filled) || is_map_entry || !self.nodes[new.0].after.at(&link.path).entries().is_empty()
    }

    fn exact_value(&self, pairing: &Pairing, link: &Link) -> Option<Value> {
        let part = |part: &Part| match part {
            Part::Text(text) => Some(Value::Text(text.clone())),
            Part::Gap => None,
            Part::Attribute(parent, path) => {
                let old = pairing.new_side(New(*parent)).partner()?;
                Some(self.nodes[old.0].before.at(&self.nodes[*parent].model_path(path)).clone())
                    .filter(|value| !value.is_null())
            }
        };
        match link.parts.as_slice() {
            [] => None,
            [only] => part(only),
            parts => Some(Value::text(
                &parts.iter().map(|each| Some(part(each)?.scalar()?.to_owned())).collect::<Option<String>>()?,
            )),
        }
    }

    /// The value that a reference will have once its parents have moved, where that can be told.
    pub(crate) fn value_after_moves(&self, pairing: &Pairing, link: &Link) -> Option<Value> {
        self.exact_value(pairing, link).or_else(|| {
            let [parent] = link.parents().collect::<Vec<New>>()[..] else { return None };
            let output = if link.path.attribute().ends_with("arn") { "arn" } else { "id" };
            link.parts
                .is_empty()
                .then_some(self.nodes[pairing.new_side(parent).partner()?.0].before.get(output).clone())
        })
    }

    /// The old objects of a kind that are mentioned where the link is, and whether as whole values.
    pub(crate) fn mentioned(&self, old: Old, link: &Link, kind: KindId) -> Vec<(Old, bool)> {
        let mentions = self.nodes[old.0]
            .mentions
            .iter()
            .filter(|mention| self.nodes[mention.parent.0].kind == kind && mention.path.overlaps(&link.path));
        let mut parents: Vec<(Old, bool)> = mentions.map(|mention| (mention.parent, mention.is_whole_value)).collect();
        parents.sort();
        parents.dedup_by_key(|(parent, _)| *parent);
        parents
    }

    fn check_target(&self, pairing: &Pairing, link: &Link, target: &Target, old: Old, ancestry: usize) -> Finding {
        let mentioned = self.mentioned(old, link, target.kind);
        let open_members =
            || target.sample.iter().copied().filter(|member| !matches!(pairing.new_side(*member), Status::Paired(_)));
        if mentioned.is_empty() {
            return if !link.is_blind && open_members().next().is_some() { Finding::Waiting } else { Finding::Silent };
        }
        let is_sampled = target.size == target.sample.len();
        let judge = |(parent, is_whole_value): &(Old, bool)| match pairing.old(*parent) {
            Status::Paired(partner)
                if target.contains(partner) && self.nodes[partner.0].after.get("id").is_unknown()
                    || target.sample.contains(&partner) =>
            {
                match target.size {
                    1 if *is_whole_value => Finding::Proven(*parent),
                    size if size <= mentioned.len() => Finding::Confirmed(*parent),
                    _ if is_sampled && open_members().next().is_none() => Finding::Consistent(*parent),
                    _ => Finding::Doubtful,
                }
            }
            // The id of an object that stays is known, so it is not what makes the value unknown.
            Status::Paired(partner)
                if !self.nodes[partner.0].after.get("id").is_unknown() && (mentioned.len() > 1 || !is_whole_value) =>
            {
                Finding::Silent
            }
            Status::Open if !is_sampled => Finding::Pending,
            Status::Open => {
                let could_be = |member: New| {
                    pairing.new_side(member).is_open()
                        && (member.0 == parent.0
                            || ancestry == 0
                            || self.could_be(pairing, *parent, member, ancestry - 1))
                };
                match open_members().any(could_be) {
                    true => Finding::Pending,
                    false if open_members().next().is_some() => Finding::Unlikely,
                    false => Finding::Contradicted,
                }
            }
            Status::Paired(_) | Status::Absent => Finding::Contradicted,
        };
        match mentioned.iter().map(judge).max() {
            Some(Finding::Silent) | None if !link.is_blind && target.size == 1 => Finding::Contradicted,
            // Without targets of this kind, the mention is a coincidence or the work of a known value.
            Some(Finding::Contradicted)
                if target.size == 0 && !mentioned.iter().any(|(_, is_whole_value)| *is_whole_value) =>
            {
                Finding::Silent
            }
            found => found.unwrap_or(Finding::Silent),
        }
    }

    fn could_be(&self, pairing: &Pairing, old: Old, new: New, ancestry: usize) -> bool {
        let comparison = self.compare_within(pairing, old, new, ancestry);
        // Another vendor's module labels the same network in its own way.
        let may_be_renamed = self.kind_of(new.0).is_plumbing() && self.modules_correspond(pairing, old, new);
        comparison.is_plausible() || may_be_renamed && comparison.veto.is_none() && !comparison.differs_deeply
    }

    /// The pairs of parents that follow if `old` is the instance that has this link.
    pub(crate) fn implied_parents(&self, pairing: &Pairing, link: &Link, old: Old) -> Vec<(Old, New)> {
        let implied = |target: &Target| {
            let mut olds: Vec<Old> =
                self.mentioned(old, link, target.kind).into_iter().map(|(parent, _)| parent).collect();
            let mut news = target.sample.clone();
            if olds.len() > 1 || news.len() > 1 {
                olds.retain(|parent| {
                    pairing.old(*parent).partner().is_none_or(|partner| {
                        !target.sample.contains(&partner) && self.nodes[partner.0].after.get("id").is_unknown()
                    })
                });
                news.retain(|parent| {
                    pairing.new_side(*parent).partner().is_none_or(|partner| {
                        !self.nodes[old.0].mentions.iter().any(|mention| mention.parent == partner)
                    })
                });
            }
            match (&olds[..], &news[..]) {
                ([old], [new]) => Some((*old, *new)),
                _ => None,
            }
        };
        if !fits_template(&link.parts, self.nodes[old.0].before.at(&link.path)) {
            return Vec::new();
        }
        // A value that may come from very many instances singles none of them out.
        link.targets.iter().filter(|target| target.size == target.sample.len()).filter_map(implied).collect()
    }
}

/// Whether the literal parts are all there, in order. Documents are exempt, as providers reformat them.
fn fits_template(parts: &[Part], held: &Value) -> bool {
    let Some(held) = held.as_str().filter(|held| parts.len() > 1 && !held.contains(['{', '\n'])) else { return true };
    let held = held.to_lowercase();
    let mut literals =
        parts.iter().filter_map(|part| if let Part::Text(text) = part { Some(text.to_lowercase()) } else { None });
    literals
        .try_fold(held.as_str(), |rest, literal| rest.split_once(literal.trim_end_matches('.')).map(|(_, rest)| rest))
        .is_some()
}

fn looks_hashed(value: &Value) -> bool {
    value
        .as_str()
        .is_some_and(|text| matches!(text.len(), 40 | 64) && text.bytes().all(|byte| byte.is_ascii_hexdigit()))
}
