//! The rewritings that the change has made to the names of objects which stay.
//!
//! If `"data-prod"` becomes `"data-${var.env}"` in a bucket that keeps its address, the author takes the two for one
//! value. Then so are `"logs-prod"` and `"logs-${var.env}"`.

use rustc_hash::FxHashMap;

use super::compare::at;
use super::sides::{New, Sides};
use crate::catalog::Replacement;
use crate::config::symbolic::{Operation, Term};
use crate::model::Kind;
use crate::value::{AttributePath, Text};

/// A word or a separator that the code spells out, or the shape of what it leaves open.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Token {
    Spelled(Text),
    Open(u64),
}

/// What is left of an old name and a new one without the start and the end that they share.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Rewriting([Vec<Token>; 2]);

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
            for path in kind.identity.iter().filter(|path| is_fixed_name(kind, path)) {
                let terms = at(&bodies[0], path).zip(at(&bodies[1], path));
                if let Some(rewriting) = terms.and_then(|(old, new)| Rewriting::of(sides, &old, &new)) {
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

impl Rewriting {
    /// None unless the two differ and may still have one value.
    pub(super) fn of(sides: &Sides<'_>, old: &Term, new: &Term) -> Option<Self> {
        if old.shape() == new.shape() || !old.is_sure() || !new.is_sure() || sides.inputs.tell_apart(old, new) {
            return None;
        }
        let [mut before, mut after] = [old, new].map(tokens);
        let start = before.iter().zip(&after).take_while(|(a, b)| a == b).count();
        let [before, after] = [&mut before, &mut after].map(|own| &own[start..]);
        let end = before.iter().rev().zip(after.iter().rev()).take_while(|(a, b)| a == b).count();
        let [before, after] = [before, after].map(|own| own[..own.len() - end].to_vec());
        (may_equal(&before, &after) && may_equal(&after, &before)).then_some(Self([before, after]))
    }
}

fn tokens(name: &Term) -> Vec<Token> {
    let pieces = name.operands_of(&Operation::Template).unwrap_or(std::slice::from_ref(name));
    let of_piece = |piece: &Term| match piece.as_text() {
        Some(text) => words_and_separators(text).map(|own| Token::Spelled(own.into())).collect(),
        None => vec![Token::Open(piece.shape())],
    };
    pieces.iter().flat_map(of_piece).collect()
}

fn words_and_separators(text: &str) -> impl Iterator<Item = &str> {
    let with_ends = text.split_inclusive(|own: char| !own.is_alphanumeric());
    let apart = with_ends.flat_map(|own| {
        <[&str; 2]>::from(own.split_at(own.trim_end_matches(|end: char| !end.is_alphanumeric()).len()))
    });
    apart.filter(|own| !own.is_empty())
}

/// Where one side is spelled out in full, the other can equal it only if it spells nothing else.
fn may_equal(one: &[Token], other: &[Token]) -> bool {
    let is_spelled = |own: &&Token| matches!(own, Token::Spelled(_));
    let mut rest = one.iter();
    !one.iter().all(|own| is_spelled(&own)) || other.iter().filter(is_spelled).all(|own| rest.any(|it| it == own))
}
