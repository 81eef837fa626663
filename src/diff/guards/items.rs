//! Refusals that rest on the items of the lists which two counted blocks are made for.

use crate::config::symbolic::Term;
use crate::diff::sides::{New, Old, Sides};

use super::{Detail, Force, Guard, is_nameless};

/// Of longer lists, only whole items are compared.
const MAX_SEARCHED: usize = 256;

/// `count = length(local.users)` on both sides, but the index stands for another user now.
pub(super) const OTHER_ITEM: Guard =
    Guard::new("other-item", "its index stands for another item of the list", |proposal| {
        Some((
            other_item(proposal.state.sides, proposal.old, proposal.new).filter(|_| is_nameless(proposal))?,
            Detail::None,
        ))
    });

/// How surely the new one is for another item than the old one was.
pub(in crate::diff) fn other_item(sides: &Sides<'_>, old: Old, new: New) -> Option<Force> {
    let [(before, from), (after, to)] = [sides.old.listed_in(old.0)?, sides.new.listed_in(new.0)?];
    let (olds, news) = (before.items()?, after.items()?);
    let (old, new) = (olds.get(from)?, news.get(to)?);
    if old.shape() == new.shape() || is_edited(old, new, olds) {
        return None;
    }
    let has = |items: &[Term], item: &Term| items.iter().any(|own| own.shape() == item.shape());
    // Where neither is on the other side, the item may only have been renamed.
    Some(if has(news, old) || has(olds, new) { Force::RulesOut } else { Force::SpeaksAgainst })
}

/// Whether a record keeps every text that told it from the others, or had none.
fn is_edited(old: &Term, new: &Term, olds: &[Term]) -> bool {
    let others = || olds.iter().filter(|own| own.address() != old.address());
    let mut telling = old.texts().filter(|text| !others().any(|own| own.texts().any(|other| other == *text)));
    olds.len() <= MAX_SEARCHED && telling.all(|text| new.texts().any(|own| own == text))
}
