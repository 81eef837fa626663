//! Checks one new reference against one old value.

use super::links::Target;
use super::{Evidence, KindId, Link, Model, New, Old, Pairing, Status};
use crate::catalog::CONVENTIONS;
use crate::config::Part;
use crate::value::{Step, Value};

/// Ordered by how much each decides, so that the greatest of several stands for all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ReferenceCheck {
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
    /// Both parents are open, and nothing that was looked at says that they are two objects.
    Pending,
    /// Both parents are open, and look like different objects.
    Unlikely,
    /// The old value points elsewhere.
    Contradicted,
    /// As `Contradicted`, but the reference is known exactly. Only this can rule a pair out.
    Refuted,
}

/// How many generations of open parents are compared. Those beyond are pending, which pairs nothing by itself.
pub(super) const ANCESTRY: usize = 2;

impl ReferenceCheck {
    pub(crate) fn supporting_parent(self) -> Option<Old> {
        if let Self::Consistent(parent) | Self::Confirmed(parent) | Self::Proven(parent) = self {
            Some(parent)
        } else {
            None
        }
    }
}

impl Model<'_> {
    pub(crate) fn check_link(
        &self,
        pairing: &Pairing,
        link: &Link,
        old: Old,
        new: New,
        ancestry: usize,
    ) -> ReferenceCheck {
        let held = self[old].before.at(&link.path);
        let is_exact = link.is_exact();
        let renewed = link.parents().any(|parent| pairing.evidence(parent) == Some(&Evidence::Renewed));
        if renewed && !old.is_at(new) {
            return if is_exact { ReferenceCheck::Refuted } else { ReferenceCheck::Contradicted };
        }
        // A withheld value neither confirms nor contradicts.
        if held.is_unknown() {
            let is_open = link.parents().any(|parent| pairing.new_side(parent).is_open());
            return if is_open { ReferenceCheck::Waiting } else { ReferenceCheck::Silent };
        }
        let expected = self.exact_value(pairing, link);
        if let (Some(expected), Some(parent)) =
            (&expected, link.parents().find_map(|parent| pairing.new_side(parent).partner()))
        {
            let canonical = |value: &Value| self.kind_of(new).canonical(&mut link.path.steps().to_vec(), value);
            if expected == held || canonical(expected) == canonical(held) {
                return ReferenceCheck::Proven(parent);
            }
        }
        if held.is_empty() {
            if let Some(check) = self.check_by_fallback(pairing, link, old) {
                return check;
            }
            return if self.surely_sets(link, new) { ReferenceCheck::Refuted } else { ReferenceCheck::Silent };
        }
        // The engine keeps the shape of a map whose members are unknown, so this is no map any more.
        if self[new].after.at(&link.path).is_unknown() && held.entries().len() > 1 && self.kind_of(new).is_logical() {
            return ReferenceCheck::Contradicted;
        }
        let found = link
            .targets
            .iter()
            .map(|target| self.check_target(pairing, link, target, old, ancestry))
            .max()
            .unwrap_or(ReferenceCheck::Silent);
        match found {
            ReferenceCheck::Silent if looks_hashed(held) => found,
            _ if !fits_template(&link.parts, held) => ReferenceCheck::Refuted,
            ReferenceCheck::Proven(_) if link.parts.is_empty() => found,
            _ if self.kind_of(new).is_called_by(&link.path) && link.has_word_in(held) == Some(false) => {
                ReferenceCheck::Contradicted
            }
            ReferenceCheck::Proven(parent) => ReferenceCheck::Confirmed(parent),
            _ if !is_exact => found,
            // The parent's own value may be withheld.
            ReferenceCheck::Silent if expected.is_none() && self.is_printed(old) => found,
            ReferenceCheck::Silent | ReferenceCheck::Contradicted => ReferenceCheck::Refuted,
            _ => found,
        }
    }

    /// Whether the reference gives a value, rather than a null that leaves the attribute to the provider.
    fn surely_sets(&self, link: &Link, new: New) -> bool {
        let is_filled = |part: &Part<New>| match part {
            Part::Text(text) => !text.is_empty(),
            Part::Gap => false,
            Part::Attribute(_, path) => CONVENTIONS.handles.contains(path.attribute()),
        };
        let is_map_entry = matches!(link.path.steps(), [Step::Key(_), Step::Key(_)]);
        link.parts.iter().any(is_filled) || is_map_entry || !self[new].after.at(&link.path).entries().is_empty()
    }

    fn exact_value(&self, pairing: &Pairing, link: &Link) -> Option<Value> {
        let part = |part: &Part<New>| match part {
            Part::Text(text) => Some(Value::Text(text.clone())),
            Part::Gap => None,
            Part::Attribute(parent, path) => {
                let old = pairing.new_side(*parent).partner()?;
                Some(self[old].before.at(&self[*parent].model_path(path)).clone())
                    .filter(|value| !value.is_null() && value.is_known())
            }
        };
        match &*link.parts {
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
            let output = CONVENTIONS.handles.iter().find(|own| link.path.attribute().ends_with(own)).unwrap_or("id");
            link.parts.is_empty().then_some(self[pairing.new_side(parent).partner()?].before.get(output).clone())
        })
    }

    /// The old objects of a kind that are mentioned where the link is, and whether as whole values.
    pub(crate) fn mentioned(&self, old: Old, link: &Link, kind: KindId) -> Vec<(Old, bool)> {
        let mentions =
            self[old].mentions.iter().filter(|mention| mention.kind == kind && mention.path.overlaps(&link.path));
        let mut parents: Vec<(Old, bool)> =
            mentions.map(|mention| (mention.parent, mention.is_whole_value())).collect();
        parents.sort();
        parents.dedup_by_key(|(parent, _)| *parent);
        parents
    }

    fn check_target(
        &self,
        pairing: &Pairing,
        link: &Link,
        target: &Target,
        old: Old,
        ancestry: usize,
    ) -> ReferenceCheck {
        let mentioned = self.mentioned(old, link, target.kind);
        let open_members =
            || target.sample.iter().copied().filter(|member| !matches!(pairing.new_side(*member), Status::Paired(_)));
        if mentioned.is_empty() {
            return if !link.is_blind && open_members().next().is_some() {
                ReferenceCheck::Waiting
            } else {
                ReferenceCheck::Silent
            };
        }
        let is_sampled = target.size == target.sample.len();
        let judge = |(parent, is_whole_value): &(Old, bool)| match pairing.old(*parent) {
            Status::Paired(partner)
                if target.contains(partner) && self[partner].after.get("id").is_unknown()
                    || target.sample.contains(&partner) =>
            {
                match target.size {
                    1 if *is_whole_value => ReferenceCheck::Proven(*parent),
                    size if size <= mentioned.len() => ReferenceCheck::Confirmed(*parent),
                    _ if is_sampled && open_members().next().is_none() => ReferenceCheck::Consistent(*parent),
                    _ => ReferenceCheck::Doubtful,
                }
            }
            // The id of an object that stays is known, so it is not what makes the value unknown.
            Status::Paired(partner)
                if !self[partner].after.get("id").is_unknown() && (mentioned.len() > 1 || !is_whole_value) =>
            {
                ReferenceCheck::Silent
            }
            Status::Open if !is_sampled => ReferenceCheck::Pending,
            Status::Open => {
                let could_be = |member: New| {
                    pairing.new_side(member).is_open()
                        && (parent.is_at(member)
                            || ancestry == 0
                            || self.could_be(pairing, *parent, member, ancestry - 1))
                };
                match open_members().any(could_be) {
                    true => ReferenceCheck::Pending,
                    false if open_members().next().is_some() => ReferenceCheck::Unlikely,
                    false => ReferenceCheck::Contradicted,
                }
            }
            Status::Paired(_) | Status::Absent => ReferenceCheck::Contradicted,
        };
        match mentioned.iter().map(judge).max() {
            Some(ReferenceCheck::Silent) | None if !link.is_blind && target.size == 1 => ReferenceCheck::Contradicted,
            // Without targets of this kind, the mention is a coincidence or the work of a known value.
            Some(ReferenceCheck::Contradicted)
                if target.size == 0 && !mentioned.iter().any(|(_, is_whole_value)| *is_whole_value) =>
            {
                ReferenceCheck::Silent
            }
            found => found.unwrap_or(ReferenceCheck::Silent),
        }
    }

    fn could_be(&self, pairing: &Pairing, old: Old, new: New, ancestry: usize) -> bool {
        self.is_plausible(old, new, &self.compare_within(pairing, old, new, ancestry))
    }

    /// For each open object that the old value holds at the link, the open instances that may stand for it.
    /// `None` if there are too many to list.
    pub(crate) fn open_parents(&self, pairing: &Pairing, link: &Link, old: Old) -> Vec<(Old, Option<Vec<New>>)> {
        let mut parents = Vec::new();
        for target in &link.targets {
            let open = target.sample.iter().copied().filter(|member| pairing.new_side(*member).is_open());
            let members = (target.size == target.sample.len()).then(|| open.collect::<Vec<New>>());
            let held = self.mentioned(old, link, target.kind).into_iter().map(|(parent, _)| parent);
            parents.extend(held.filter(|own| pairing.old(*own).is_open()).map(|own| (own, members.clone())));
        }
        parents
    }

    /// The pairs of parents that follow if `old` is the instance that has this link.
    pub(crate) fn implied_parents(&self, pairing: &Pairing, link: &Link, old: Old) -> Vec<(Old, New)> {
        let implied = |target: &Target| {
            let mut olds: Vec<Old> =
                self.mentioned(old, link, target.kind).into_iter().map(|(parent, _)| parent).collect();
            let mut news = target.sample.to_vec();
            if olds.len() > 1 || news.len() > 1 {
                olds.retain(|parent| {
                    pairing.old(*parent).partner().is_none_or(|partner| {
                        !target.sample.contains(&partner) && self[partner].after.get("id").is_unknown()
                    })
                });
                news.retain(|parent| {
                    pairing
                        .new_side(*parent)
                        .partner()
                        .is_none_or(|partner| !self[old].mentions.iter().any(|mention| mention.parent == partner))
                });
            }
            match (&olds[..], &news[..]) {
                ([old], [new]) => Some((*old, *new)),
                _ => None,
            }
        };
        if !fits_template(&link.parts, self[old].before.at(&link.path)) {
            return Vec::new();
        }
        // A value that may come from very many instances singles none of them out.
        link.targets.iter().filter(|target| target.size == target.sample.len()).filter_map(implied).collect()
    }
}

/// Whether the literal parts are all there, in order. Documents are exempt, as providers reformat them.
fn fits_template(parts: &[Part<New>], held: &Value) -> bool {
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
