//! What disappears with no block.

use crate::address::Endpoint;
use crate::base::Base;
use crate::config::SourceLine;
use crate::config::symbolic::{Expansion, PartId};
use crate::diff::blocks::is_declared;
use crate::diff::location;
use crate::diff::sides::{New, Old, may_be_one, without_open_keys};
use crate::diff::state::State;
use crate::moves::Reach;

pub(crate) struct Removal {
    pub(crate) address: Endpoint,
    /// Where a block in the code leaves it, which the code does not declare.
    pub(crate) stranded_at: Option<Endpoint>,
    pub(crate) is_undecided: bool,
    /// The new code has it, but only for a caller that sets a new variable.
    pub(crate) is_switched_off: bool,
    /// Of the old declaration. The path is in the working tree, where the file may be gone, and the line is the old one.
    pub(crate) location: Option<SourceLine>,
    /// Of the moved block that strands it.
    pub(crate) block_location: Option<SourceLine>,
}

impl Removal {
    pub(super) fn of(old: &Expansion<'_>, id: PartId, base: &Base) -> Self {
        let location = location::of_part(old, id).map(|own| SourceLine { path: base.place_of(&own.path), ..own });
        let address = without_open_keys(&old[id].address);
        Self { address, stranded_at: None, is_undecided: false, is_switched_off: false, location, block_location: None }
    }

    /// `is_ousted` says that another object takes its address.
    pub(super) fn after_blocks(state: &State<'_>, old: Old, is_ousted: bool, base: &Base) -> Self {
        let (sides, place, is_switched_off) = (state.sides, &state.places[old.0], is_switched_off(state, old));
        let stranded_at = (!is_ousted && !is_switched_off && is_stranded(state, old)).then_some(place);
        Self {
            block_location: stranded_at.and_then(|place| location::of_block_to(&sides.new, place)),
            stranded_at: stranded_at.map(without_open_keys),
            is_switched_off,
            ..Self::of(&sides.old, old.0, base)
        }
    }

    /// By address, and each once.
    pub(super) fn listed(all: impl Iterator<Item = Self>) -> Vec<Self> {
        let mut removals: Vec<Self> = all.collect();
        removals.sort_by(|a, b| a.address.cmp(&b.address));
        removals.dedup_by(|a, b| a.address == b.address);
        removals
    }
}

pub(super) fn is_switched_off(state: &State<'_>, old: Old) -> bool {
    state.old(old).partner().is_some_and(|new| state.sides.may_be_left_off(new))
}

/// Whether a block is at fault for its loss. It is not if the resource only has other instances now, or none.
fn is_stranded(state: &State<'_>, old: Old) -> bool {
    let (sides, place) = (state.sides, &state.places[old.0]);
    let (address, block) = (&sides.old[old.0].address, sides.new_block(place));
    let is_beside = |new: &New| {
        may_be_one(&Endpoint::Module(sides.new[new.0].address.container()), &Endpoint::Module(place.container()))
    };
    let is_empty = is_declared(state, place, Reach::Whole) && !block.iter().any(is_beside);
    let has_shrunk = address.last_key() == place.last_key()
        && !place.last_key().is_none()
        && !block.is_empty()
        && !state.names_its_key(address);
    address.container() == place.container() && address != place && !is_empty && !has_shrunk
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use crate::base::Base;
    use crate::config::SourceLine;
    use crate::diff::Differ;
    use crate::plan::Dialect;
    use crate::settings::Directions;

    #[test]
    fn a_stranded_object_has_its_old_line_in_the_working_tree_and_that_of_its_block() {
        let scratch = tempfile::tempdir().unwrap();
        let [old, new] = ["old", "new"].map(|name| scratch.path().canonicalize().unwrap().join(name));
        [&old, &new].into_iter().for_each(|folder| std::fs::create_dir(folder).unwrap());
        std::fs::write(old.join("gone.tf"), "\n\nresource \"terraform_data\" \"a\" {}\n").unwrap();
        std::fs::write(new.join("moved.tf"), "\nmoved {\nfrom = terraform_data.a\nto = terraform_data.b\n}\n").unwrap();
        let (base, no_file) = (Base::open(&old, &[&new]).unwrap(), |_: &Path| Ok(Directions::default()));
        let diff = Differ::new(&base, Dialect::Terraform, &no_file)
            .compare(&[(&new, Directions::default())])
            .unwrap()
            .remove(0);
        let place = |own: &Option<SourceLine>| own.clone().map(|own| (own.path, own.line));
        assert_eq!(place(&diff.findings.removals[0].location), Some((new.join("gone.tf"), 3)));
        assert_eq!(place(&diff.findings.removals[0].block_location), Some((new.join("moved.tf"), 2)));
    }
}
