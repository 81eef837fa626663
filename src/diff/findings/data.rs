//! What the findings leave unsaid of a change to the module's data files.

use std::path::Path;

use rustc_hash::FxHashSet;

use crate::config::symbolic::{Expansion, Term};
use crate::diff::read_files::{ends_alike, is_data_file};
use crate::diff::sides::{New, Old};
use crate::diff::state::{State, Status};
use crate::value::Text;

/// The functions that make a collection of a text.
const SPLITTERS: [&str; 4] = ["yamldecode", "jsondecode", "csvdecode", "split"];

#[derive(Default)]
pub(crate) struct Unfollowed {
    /// How the paths end that are made into collections and were not read, as far as the code says.
    decoded: Vec<Option<Text>>,
    /// Likewise the patterns of `fileset`.
    listed: Vec<Option<Text>>,
    /// Data has changed that no finding accounts for, or a module whose code is not at hand is given a path.
    has_other_data: bool,
}

impl Unfollowed {
    pub(super) fn of(state: &State<'_>) -> Self {
        let sides = state.sides;
        let mut own = Self { has_other_data: !keeps_its_data(state), ..Self::default() };
        [&sides.old, &sides.new].into_iter().for_each(|side| own.add(side));
        own
    }

    fn add(&mut self, side: &Expansion<'_>) {
        let unread: Vec<Term> = side.ids().filter(|id| side[*id].is_unread()).map(|id| side.body(id)).collect();
        self.has_other_data |=
            unread.iter().flat_map(Term::texts).any(|own| own.starts_with("./") || is_data_file(own));
        // A caller may make instances of an output.
        let (mut seen, terms) =
            (FxHashSet::default(), side.ids().flat_map(|id| side.gates(id)).chain([side.outputs()]));
        let ending = |path: &Term| path.ending().map(Text::from);
        for term in terms.chain(unread).filter(|term| seen.insert(term.shape())) {
            self.decoded.extend(term.open_calls(&SPLITTERS).flatten().flat_map(Term::read_paths).map(ending));
            self.listed.extend(term.open_calls(&["fileset"]).filter_map(<[Term]>::last).map(ending));
        }
    }

    /// Whether the change of a file that the module may read can take an instance away unseen.
    pub(in crate::diff) fn includes(&self, file: &Path) -> bool {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let fits =
            |endings: &[Option<Text>]| endings.iter().any(|own| own.as_ref().is_none_or(|own| ends_alike(own, &name)));
        fits(&self.decoded) || !file.exists() && fits(&self.listed) || self.has_other_data && is_data_file(&name)
    }
}

/// Whether what stays, and each output that is plain data, has at most gained entries.
fn keeps_its_data(state: &State<'_>) -> bool {
    let sides = state.sides;
    let keeps_its_instances = |old: Old| match state.old(old) {
        Status::Stays(new) => keeps_its_keys(state, old, new) && keeps_its_item(state, old, new),
        _ => true,
    };
    let [before, after] = [&sides.old, &sides.new].map(Expansion::outputs);
    let is_kept = |(name, old): (_, &Term)| {
        old.has_parts() || after.entries().and_then(|own| own.get(name)).is_none_or(|new| new.extends(old))
    };
    sides.olds().all(keeps_its_instances) && before.entries().into_iter().flatten().all(is_kept)
}

/// For open keys: what they come from is the same, or has only gained entries.
pub(super) fn keeps_its_keys(state: &State<'_>, old: Old, new: New) -> bool {
    let (before, after) = (state.sides.old.key_sources(old.0), state.sides.new.key_sources(new.0));
    before.len() == after.len() && before.iter().zip(&after).all(|(old, new)| new.extends(old))
}

fn keeps_its_item(state: &State<'_>, old: Old, new: New) -> bool {
    state.sides.old.item_of(old.0).zip(state.sides.new.item_of(new.0)).is_none_or(|(old, new)| new.extends(&old))
}
