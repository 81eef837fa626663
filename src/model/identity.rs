//! Whether the values that name an object agree: its identity, its name, and the anchors of its rule.

use super::mentions::is_part_of;
use super::{Comparison, Model, New, Old, Rarity, ReferenceCheck};
use crate::catalog::CONVENTIONS;
use crate::value::{AttributePath, Text, Value};

impl Model<'_> {
    pub(super) fn identity_agrees(&self, old: Old, new: New, comparison: &Comparison) -> bool {
        let kind = self.kind_of(new);
        let scope_is_settled = || {
            self.checked_links(new, comparison).all(|(link, check)| {
                !kind.scope.iter().any(|path| path.overlaps(&link.path))
                    || check == ReferenceCheck::Silent
                    || check.supporting_parent().is_some()
            })
        };
        !comparison.is_ruled_out()
            && kind.has_identity()
            && scope_is_settled()
            && (kind.identity.is_empty() || self.agree_on(kind.identity, old, new, comparison))
    }

    /// Whether all the paths are known to agree, and not all are empty.
    pub(crate) fn agree_on(&self, paths: &[AttributePath], old: Old, new: New, comparison: &Comparison) -> bool {
        let (before, after) = (self.old_value(old), self.new_value(new));
        let agrees = |path: &AttributePath| {
            let links = self.checked_links(new, comparison);
            let gives =
                |own: &AttributePath| own.overlaps(path) || self.kind_of(new).falling_back_on(own) == Some(path);
            let mut checks = links.filter(|(link, _)| gives(&link.path)).map(|(_, check)| check).peekable();
            match before.at(path) {
                _ if comparison.differences.iter().any(|difference| difference.path.overlaps(path)) => false,
                Value::Unknown => self.is_hidden_as_unchanged(old, new, path),
                known if after.at(path).is_known() => {
                    known == after.at(path) || !known.items().is_empty() && !self[new].ignores(path)
                }
                Value::Null => checks.all(|check| check == ReferenceCheck::Silent),
                _ => checks.peek().is_some() && checks.all(|check| matches!(check, ReferenceCheck::Proven(_))),
            }
        };
        paths.iter().all(agrees) && paths.iter().any(|path| !before.at(path).is_null())
    }

    /// A name that both sides have and that is no default, by preference not a mere label.
    pub(crate) fn shared_name(&self, old: Old, new: New) -> Option<&'static AttributePath> {
        let (before, after) = (self.old_value(old), self.new_value(new));
        let shared = CONVENTIONS
            .names
            .iter()
            .filter(|path| after.at(path).as_str().is_some() && after.at(path) == before.at(path))
            .filter(|path| self.is_configured(new, path.attribute()));
        shared.min_by_key(|path| CONVENTIONS.is_label(path))
    }

    /// For a type whose identity no rule gives: the sets of attributes that the old object shows to be its own name.
    ///
    /// The id `registry/orders` shows that for `registry_name = "orders"` in a `…_registry`. In a `…_registry_grant` it
    /// would only name the parent, which all the grants share.
    pub(crate) fn shown_names(&self, old: Old) -> Vec<Vec<AttributePath>> {
        let (node, kind) = (&self[old], self.kind_of(old));
        if kind.is_fully_described() {
            return Vec::new();
        }
        let resource_type = self.address(old).resource_type().as_str();
        let is_own_name = |name: &str| {
            let (noun, last) = name.rsplit_once('_').unwrap_or(("", name));
            let ends_type = |words: &str| resource_type.strip_suffix(words).is_some_and(|rest| rest.ends_with('_'));
            ends_type(name) || CONVENTIONS.own_names.contains(last) && (noun.is_empty() || ends_type(noun))
        };
        let ends_id = |value: &str| {
            let mut handles = CONVENTIONS.handles.iter().filter_map(|key| node.before.get(key).as_str());
            handles.any(|id| id.ends_with(value) && is_part_of(value, id))
        };
        let enders = node.before.entries().iter().filter(|(name, value)| {
            !CONVENTIONS.handles.contains(name) && is_own_name(name) && value.as_str().is_some_and(ends_id)
        });
        let is_member =
            |(name, value): &&(Text, Value)| !value.is_null() && !CONVENTIONS.identity_scopes.contains(name);
        let members = node.change.identity.entries().iter().filter(is_member);
        let members: Vec<AttributePath> = members.map(|(name, _)| AttributePath::of_attribute(name)).collect();
        let enders = enders.map(|(name, _)| vec![AttributePath::of_attribute(name)]);
        enders.chain((!members.is_empty()).then_some(members)).collect()
    }

    /// For a type whose identity no rule gives: the attributes that make up the old object's id, with fixed words.
    ///
    /// An id that ends with a parent's value may be the same for all that parent's children, so it counts for nothing.
    pub(crate) fn id_parts(&self, old: Old) -> Option<Vec<AttributePath>> {
        let (before, handle) = (&self[old].before, CONVENTIONS.handles.iter().next()?);
        let id = before.get(handle).as_str().filter(|_| !self.kind_of(old).is_fully_described())?;
        let texts = before.entries().iter().filter_map(|(name, value)| Some((name, value.as_str()?)));
        let mut parts: Vec<(&Text, &str)> =
            texts.filter(|(name, text)| !CONVENTIONS.handles.contains(name) && is_part_of(text, id)).collect();
        parts.sort_by_key(|(_, text)| std::cmp::Reverse(text.len()));
        let rest = parts.iter().fold(id.to_owned(), |rest, (_, text)| rest.replace(text, ""));
        let ends_with_parent =
            parts.iter().any(|(name, text)| id.ends_with(text) && !CONVENTIONS.classifications.end(name));
        let is_own = self.rarity(old, &[AttributePath::of_attribute(&handle.into())]) != Rarity::Shared;
        let is_made_of_them = !parts.is_empty() && !rest.contains(|c: char| c.is_ascii_digit());
        parts.sort();
        (is_made_of_them && is_own && !ends_with_parent)
            .then(|| parts.iter().map(|(name, _)| AttributePath::of_attribute(name)).collect())
    }

    /// The first of [`Model::shown_names`] on which the two agree.
    pub(crate) fn shared_shown_name(&self, old: Old, new: New, comparison: &Comparison) -> Option<Vec<AttributePath>> {
        self.shown_names(old).into_iter().find(|paths| self.agree_on(paths, old, new, comparison))
    }

    /// Where the old object has a name, and nothing shows that the new one will be the same.
    pub(crate) fn unproven_name(&self, old: Old, new: New, comparison: &Comparison) -> Option<&AttributePath> {
        let paths = self.kind_of(new).identity.iter().chain(self[new].links.iter().map(|link| &link.path));
        paths.filter(|_| !comparison.identity.is_same()).find(|path| self.is_unproven(path, old, new, comparison))
    }

    fn is_unproven(&self, path: &AttributePath, old: Old, new: New, comparison: &Comparison) -> bool {
        let (node, held) = (&self[new], self.old_value(old).at(path));
        if !self.kind_of(new).is_called_by(path) || held.is_null() || self.new_value(new).at(path).is_known() {
            return false;
        }
        match self.checked_links(new, comparison).find(|(link, _)| link.path == *path) {
            Some((link, check)) => {
                // Without the files, `logs-${random}` cannot be told from `uploads-${random}`.
                let mut mentions = self[old].mentions.iter().filter(|mention| mention.path.overlaps(path));
                let is_only_a_part =
                    check == ReferenceCheck::Pending && mentions.all(|mention| !mention.is_whole_value());
                (check == ReferenceCheck::Silent || is_only_a_part)
                    && link.parts.len() < 2
                    && link.has_word_in(held) != Some(true)
            }
            // Left to the provider: the old name must have been generated too.
            None => {
                let prefix = format!("{}_prefix", path.attribute());
                if node.after.find(&prefix).is_some() {
                    self.old_value(old).get(&prefix).is_null()
                } else {
                    self.is_configured(new, path.attribute()) && path.steps().len() == 1
                }
            }
        }
    }
}
