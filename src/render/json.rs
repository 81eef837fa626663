//! JSON that is safe to show on a terminal.

use std::io;

use serde::Serialize;
use serde::ser::Error;
use serde_json::ser::{Formatter, PrettyFormatter, Serializer};

use crate::parallel;
use crate::text::is_printable;

/// How many entries of a list make one piece.
const PIECE: usize = 1024;

pub(super) fn pretty(document: &impl Serialize) -> Result<String, serde_json::Error> {
    Ok(at_depth(0, document)? + "\n")
}

/// An object as [`pretty`] spells it, but in pieces, so that its long lists are written on all cores.
#[derive(Default)]
pub(super) struct Object(Vec<String>);

impl Object {
    pub(super) fn member(&mut self, name: &str, value: &impl Serialize) -> Result<(), serde_json::Error> {
        let opening = if self.0.is_empty() { '{' } else { ',' };
        self.0.push(format!("{opening}\n  \"{name}\": {}", at_depth(1, value)?));
        Ok(())
    }

    pub(super) fn list<'a, T: Sync, E: Serialize>(
        &mut self,
        name: &str,
        items: &'a [T],
        entry: impl Fn(&'a T) -> E + Sync,
    ) -> Result<(), serde_json::Error> {
        const CLOSING: &str = "\n  ]";
        let spell = |part: &'a [T]| at_depth(1, &part.iter().map(&entry).collect::<Vec<E>>());
        let (first, rest) = items.split_at(items.len().min(PIECE));
        self.member(name, &first.iter().map(&entry).collect::<Vec<E>>())?;
        let mut pieces = Vec::new();
        parallel::pipeline(rest.chunks(PIECE).map(Ok::<_, serde_json::Error>), spell, |piece| pieces.push(piece))?;
        for piece in pieces {
            // Each piece is a whole list, so the brackets between two become a comma.
            let mut piece = piece?;
            piece.replace_range(..1, ",");
            self.0.last_mut().into_iter().for_each(|last| last.truncate(last.len() - CLOSING.len()));
            self.0.push(piece);
        }
        Ok(())
    }

    pub(super) fn into_pieces(mut self) -> Vec<String> {
        self.0.push("\n}\n".to_owned());
        self.0
    }
}

fn at_depth(depth: usize, value: &impl Serialize) -> Result<String, serde_json::Error> {
    let (mut formatter, mut json) = (PrettyFormatter::new(), Vec::new());
    (0..depth).try_for_each(|_| formatter.begin_object(&mut io::sink())).map_err(serde_json::Error::io)?;
    value.serialize(&mut Serializer::with_formatter(&mut json, formatter))?;
    String::from_utf8(json).map(with_controls_escaped).map_err(serde_json::Error::custom)
}

/// JSON may hold C1 controls and direction marks as they are, but a terminal would obey them.
fn with_controls_escaped(json: String) -> String {
    let is_safe = |c: char| c == '\n' || is_printable(c);
    if json.is_ascii() && !json.contains('\x7f') {
        return json;
    }
    json.chars().fold(String::new(), |mut escaped, c| {
        match is_safe(c) {
            true => escaped.push(c),
            false => escaped.extend(c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}"))),
        }
        escaped
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn pieces_add_up_to_the_whole() {
        for length in [0, 1, PIECE, PIECE + 1, 5 * PIECE] {
            let (items, entry) = (Vec::from_iter(0..length), |number: &usize| json!({ "n": [number] }));
            let mut object = Object::default();
            object.list("a", &items, entry).unwrap();
            object.member("b", &json!({ "c": "\u{202e}" })).unwrap();
            let whole = json!({ "a": Vec::from_iter(items.iter().map(entry)), "b": { "c": "\u{202e}" } });
            assert_eq!(object.into_pieces().concat(), pretty(&whole).unwrap());
        }
    }
}
