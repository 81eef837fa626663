//! What a given pair of two resources or modules has left unpaired, and how the user can supply it.

use std::fmt;

use super::bonds::Bond;
use super::judge::{judge, propose};
use super::questions::{Leftovers, likeliest};
use super::state::State;
use crate::address::{Endpoint, InstanceAddress, InstanceKey};
use crate::model::{New, NodeId, Old};
use crate::settings::{GivenPair, Origin, Qualified, Scoped};
use crate::stack::StackId;
use crate::text::{abridged, counted, shell_word};

#[derive(Clone, Debug, thiserror::Error)]
pub(crate) struct Shortfall {
    pub(crate) given: GivenPair,
    pub(crate) stack: StackId,
    /// The state's name, where there are several.
    label: Option<String>,
    pub(crate) paired: usize,
    /// It pairs nothing in any state.
    pub(crate) is_fruitless: bool,
    left: Vec<InstanceAddress>,
    lack: Lack,
}

#[derive(Clone, Debug)]
enum Lack {
    /// The other end has no instance for them. This is the first, as a flag names it.
    Instances(Qualified),
    Evidence {
        free: Vec<InstanceAddress>,
        example: [Qualified; 2],
        /// What speaks against the example, unless only its rivals do.
        objection: Option<String>,
        is_asked: bool,
    },
}

pub(super) fn shortfalls(state: &State<'_>, leftovers: &Leftovers) -> Vec<Shortfall> {
    let bonds = &state.bonds.all;
    let ends = |bond: &Bond| (bond.given.from.item.clone(), bond.given.to.item.clone());
    let shortfall = |bond: &Bond| {
        let is_fruitless = bonds.iter().filter(|own| ends(own) == ends(bond)).all(|own| paired(state, own) == 0);
        Some(Shortfall { is_fruitless, ..Shortfall::of(state, leftovers, bond)? })
    };
    bonds.iter().filter_map(shortfall).collect()
}

fn paired(state: &State<'_>, bond: &Bond) -> usize {
    let is_paired = |old: &&Old| {
        let partner = state.pairing.old(**old).partner();
        partner.is_some_and(|new| bond.whole.news.binary_search(&new).is_ok())
    };
    bond.whole.olds.iter().filter(is_paired).count() + bond.arrived.len()
}

impl Shortfall {
    fn of(state: &State<'_>, leftovers: &Leftovers, bond: &Bond) -> Option<Self> {
        let (model, pairing, paired) = (state.model, &state.pairing, paired(state, bond));
        let elsewhere = |old: Old| pairing.old(old).partner().filter(|new| paired == 0 && !old.is_at(*new));
        let is_left = |old: &Old| pairing.old(*old).is_open() || elsewhere(*old).is_some();
        let left: Vec<Old> = bond.whole.olds.iter().copied().filter(is_left).collect();
        let first = *left.first()?;
        let mut free: Vec<New> =
            bond.whole.news.iter().copied().filter(|own| pairing.new_side(*own).is_open()).collect();
        let mut kinds = left.clone();
        kinds.dedup_by_key(|old| model[*old].kind);
        free.retain(|new| kinds.iter().any(|old| !model.types_clash(*old, *new)));

        let address = |node: NodeId| model.address(node).clone();
        let spelled =
            |node: NodeId| Qualified::of(&Scoped::instance(model[node].id.stack, &address(node)), model.stacks);
        let example = left.iter().find_map(|old| {
            let news = free.iter().copied().filter(|new| !model.types_clash(*old, *new));
            Some((*old, likeliest(state, *old, news)?))
        });
        let lack = example.map_or_else(
            || Lack::Instances(spelled(first.0)),
            |(old, new)| {
                let taken = elsewhere(old).map(|own| format!("the evidence says that it is {}", model.address(own)));
                let refusal = || judge(&propose(state, old, new, &state.compare(old, new)), &[]);
                Lack::Evidence {
                    free: free.iter().map(|own| address(own.0)).collect(),
                    example: [old.0, new.0].map(spelled),
                    objection: taken.or_else(|| Some(refusal()?.says.to_owned())),
                    is_asked: leftovers.questions.iter().any(|question| question.olds.contains(&old)),
                }
            },
        );
        let stack = model[first].id.stack;
        Some(Self {
            given: bond.given.clone(),
            stack,
            label: (model.stacks.len() > 1).then(|| model.stacks[stack].label.clone()),
            paired,
            is_fruitless: false,
            left: left.iter().map(|old| address(old.0)).collect(),
            lack,
        })
    }
}

impl fmt::Display for Shortfall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [from, to]: [&Endpoint; 2] = [&self.given.from.item, &self.given.to.item];
        let (left, all) = (listed(&self.left), counted(self.paired + self.left.len(), "object"));
        let place = self.label.as_ref().map(|label| format!(" in {label}")).unwrap_or_default();
        write!(f, "the pair {from} → {to} settles {} of {all}{place}. ", self.paired)?;
        let word = |address: &Qualified| shell_word(&address.to_string()).into_owned();
        let or_table = if self.given.origin == Origin::File { " (or a [[pair]] table)" } else { "" };
        match &self.lack {
            Lack::Instances(first) => write!(
                f,
                "{to} has no instance left for {left}. Declare what is missing, or confirm each loss, as in --keep-apart {}",
                word(first)
            ),
            Lack::Evidence { free, example: [old, new], objection, is_asked } => {
                match (&*self.left, &**free) {
                    ([_], [_]) => write!(f, "Nothing shows whether {left} is {}", listed(free))?,
                    ([_], _) => write!(f, "Nothing shows which of {} is {left}", listed(free))?,
                    (_, [_]) => write!(f, "Nothing shows which of {left} is {}", listed(free))?,
                    _ => write!(f, "Nothing shows which of {left} is which of {}", listed(free))?,
                }
                // An example is not to be pasted if something speaks against it, or if either list may have shifted.
                let is_indexed = |own: &InstanceAddress| own.keys().any(|key| matches!(key, InstanceKey::Index(_)));
                let is_doubtful = objection.is_some() || self.left.iter().chain(free).all(is_indexed);
                let example = match is_doubtful && self.left.len() > 1 {
                    true => "OLD NEW".to_owned(),
                    false => format!("{} {}", word(old), word(new)),
                };
                write!(f, ". Name the instances that you mean, in the form --pair {example}{or_table}")?;
                objection.iter().try_for_each(|says| write!(f, ". Against {old} → {new}: {says}"))?;
                f.write_str(if *is_asked { ". --interactive asks about each" } else { "" })
            }
        }
    }
}

fn listed(addresses: &[InstanceAddress]) -> String {
    abridged(addresses.iter().map(ToString::to_string))
}
