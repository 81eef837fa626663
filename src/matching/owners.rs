//! The names that leave and join a plan, as `acme` and `globex` do when one customer follows another.

use rustc_hash::FxHashSet;

use crate::model::{Model, Node};
use crate::value::Value;
use crate::words::Words;

/// The words that are in both the address and the identity of an object, and in identities on its side only.
pub(super) struct Owners {
    pub(super) leaving: FxHashSet<String>,
    pub(super) joining: FxHashSet<String>,
}

impl Owners {
    pub(super) fn new(model: &Model<'_>) -> Self {
        let side = |value: for<'n> fn(&'n Node<'_>) -> &'n Value| {
            let (mut all, mut own) = (FxHashSet::default(), FxHashSet::default());
            for id in model.ids().filter(|id| model[*id].standing.may_leave() || model[*id].standing.may_arrive()) {
                let (node, paths) = (&model[id], model.kind_of(id).identity.iter());
                let words: Vec<String> =
                    paths.flat_map(|path| Words::of_value(value(node).at(path)).into_list()).collect();
                if !words.is_empty() {
                    let address = Words::of_address(&node.change.address);
                    own.extend(words.iter().filter(|word| address.has(word)).cloned());
                    all.extend(words);
                }
            }
            (all, own)
        };
        let ((before, leaving), (after, joining)) = (side(|node| &node.before), side(|node| &node.after));
        Self { leaving: &leaving - &after, joining: &joining - &before }
    }
}
