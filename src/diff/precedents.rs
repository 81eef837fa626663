//! The rewritings that the change has made to the names of objects which stay.
//!
//! If `"data-prod"` becomes `"data-${var.env}"` in a bucket that keeps its address, the author takes the two for one
//! value. Then so are `"logs-prod"` and `"logs-${var.env}"`.

use rustc_hash::FxHashMap;

use super::compare::at;
use super::rewriting::Rewriting;
use super::sides::{New, Sides};
use crate::catalog::Replacement;
use crate::config::symbolic::{Declaration, Term};
use crate::model::Kind;
use crate::value::AttributePath;

/// Each with the first object that stays under it.
pub(super) struct Precedents(FxHashMap<Rewriting, New>);

impl Precedents {
    pub(super) fn new(sides: &Sides<'_>) -> Self {
        let mut found = FxHashMap::default();
        for old in sides.olds() {
            let Some((new, kind)) = sides.new.find(&sides.old[old.0].address).zip(sides.kind_of(&sides.old[old.0]))
            else {
                continue;
            };
            let bodies = [sides.old.body(old.0), sides.new.body(new)];
            // A name that is ignored may change freely.
            let Declaration::Resource(_, block) = sides.new[new].declaration else { continue };
            let is_heeded = |path: &AttributePath| block.ignore_changes.paths().iter().all(|own| !own.overlaps(path));
            for path in kind.identity.iter().filter(|path| is_fixed_name(kind, path) && is_heeded(path)) {
                let terms = at(&bodies[0], path).zip(at(&bodies[1], path));
                if let Some(rewriting) = terms
                    .filter(|(old, new)| is_parameterised(sides, old, new))
                    .and_then(|(old, new)| Rewriting::of(sides, &old, &new))
                {
                    found.entry(rewriting).or_insert(New(new));
                }
            }
        }
        Self(found)
    }

    pub(super) fn of(&self, rewriting: &Rewriting) -> Option<New> {
        self.0.get(rewriting).copied()
    }
}

/// With another value there, the engine replaces the object. So a block never hands it to a stranger unseen.
pub(super) fn is_fixed_name(kind: &Kind<'_>, path: &AttributePath) -> bool {
    kind.identifies(path) && kind.replacement(path) == Replacement::Always
}

/// Whether the name takes a variable that comes or goes, or was spelled out. Otherwise it is meant to be another, as from
/// `"logs-${var.env}"` to `"logs-${var.region}"`.
///
/// Where a file or a caller gives that variable, its value is compared instead.
fn is_parameterised(sides: &Sides<'_>, old: &Term, new: &Term) -> bool {
    let [before, after] = [&sides.old, &sides.new].map(|side| &side.configuration.root);
    let is_gone = |name: &str| before.variables_beyond(after).any(|own| &**own == name);
    let is_novel = |name: &str| after.variables_beyond(before).any(|own| &**own == name);
    let is_kept = |name: &str| new.variables().any(|own| own == name);
    (old.as_text().is_some() || new.variables().any(is_novel) || old.variables().any(is_gone))
        && old.variables().all(|name| is_kept(name) || is_gone(name) && !sides.inputs.were_given.contains(name))
        && new.variables().all(|name| !sides.inputs.may_be_set.contains(name))
}
