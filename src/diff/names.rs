//! Whether two names that are put together differently can have one value.

use crate::config::symbolic::{Operation, Term};
use crate::value::Text;

/// A word or a separator that the code spells out, or the shape of what it leaves open.
#[derive(PartialEq)]
enum Token {
    Spelled(Text),
    Open(u64),
}

/// `"logs-prod"` can equal `"logs-${var.env}"`, but neither `"audit-${var.env}"` nor `"logs-prod-${var.env}"`.
pub(super) fn can_be_equal(old: &Term, new: &Term) -> bool {
    let [before, after] = [old, new].map(tokens);
    let start = before.iter().zip(&after).take_while(|(a, b)| a == b).count();
    let [before, after] = [&before[start..], &after[start..]];
    let end = before.iter().rev().zip(after.iter().rev()).take_while(|(a, b)| a == b).count();
    let [before, after] = [before, after].map(|own| &own[..own.len() - end]);
    let are_spelled = |ends: [Option<&Token>; 2]| ends.iter().all(|own| own.is_some_and(Token::is_spelled));
    let clash = are_spelled([before.first(), after.first()]) || are_spelled([before.last(), after.last()]);
    !clash && leaves_room(before, after) && leaves_room(after, before)
}

impl Token {
    fn is_spelled(&self) -> bool {
        matches!(self, Self::Spelled(_))
    }
}

fn tokens(name: &Term) -> Vec<Token> {
    let pieces = name.operands_of(&Operation::Template).unwrap_or(std::slice::from_ref(name));
    let of_piece = |piece: &Term| match piece.as_text() {
        Some(text) => {
            let letters: Vec<char> = text.chars().collect();
            let words = letters.chunk_by(|a, b| a.is_alphanumeric() && b.is_alphanumeric());
            words.map(|own| Token::Spelled(String::from_iter(own).into())).collect()
        }
        None => vec![Token::Open(piece.shape())],
    };
    pieces.iter().flat_map(of_piece).collect()
}

/// Where one side is spelled out in full, the other can equal it only if it spells nothing else.
fn leaves_room(one: &[Token], other: &[Token]) -> bool {
    let mut rest = one.iter();
    !one.iter().all(Token::is_spelled)
        || other.iter().filter(|own| own.is_spelled()).all(|own| rest.any(|it| it == own))
}
