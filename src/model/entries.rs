//! Resources that put entries into another object, such as labels on a node.

use super::{Model, New, Old};
use crate::value::{AttributePath, Value};

impl Model<'_> {
    /// Where each side has entries and none is the other's, which makes them two patches of one target.
    pub(super) fn disjoint_entries(&self, old: Old, new: New) -> Option<AttributePath> {
        let paths = &self.kind_of(new).rule?.entries;
        let (before, after) = (names(&self[old].before, paths)?, names(&self[new].after, paths)?);
        let (path, _) = after.first()?;
        let is_disjoint = !before.is_empty() && !after.iter().any(|entry| before.contains(entry));
        is_disjoint.then(|| AttributePath::dotted(path.attribute()))
    }
}

/// `None` if some entry's name is unknown.
fn names<'a>(object: &'a Value, paths: &'a [AttributePath]) -> Option<Vec<(&'a AttributePath, &'a str)>> {
    let mut names = Vec::new();
    for path in paths {
        let holder = Some(object.get(path.attribute())).filter(|holder| !holder.is_unknown())?;
        names.extend(holder.entries().iter().map(|(key, _)| (path, &**key)));
        for item in holder.items() {
            names.push((path, path.keys().skip(1).fold(item, Value::get).as_str()?));
        }
    }
    Some(names)
}
