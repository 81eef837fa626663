//! JSON that is safe to show on a terminal.

use std::io::{self, Write};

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

/// An object as [`pretty`] spells it. Its long lists are spelled on all cores, and written meanwhile.
pub(super) struct Object<W> {
    out: W,
    has_members: bool,
}

impl<W: Write> Object<W> {
    pub(super) fn new(out: W) -> Self {
        Self { out, has_members: false }
    }

    fn name(&mut self, name: &str) -> io::Result<()> {
        let opening = if std::mem::replace(&mut self.has_members, true) { ',' } else { '{' };
        write!(self.out, "{opening}\n  \"{name}\": ")
    }

    pub(super) fn member(&mut self, name: &str, value: &impl Serialize) -> io::Result<()> {
        self.name(name)?;
        self.out.write_all(at_depth(1, value)?.as_bytes())
    }

    pub(super) fn list<'a, T: Sync, E: Serialize>(
        &mut self,
        name: &str,
        items: &'a [T],
        entry: impl Fn(&'a T) -> E + Sync,
    ) -> io::Result<()> {
        const CLOSING: &str = "\n  ]";
        self.name(name)?;
        let spell = |part: &'a [T]| at_depth(1, &part.iter().map(&entry).collect::<Vec<E>>());
        let (mut opening, mut written): (&[u8], io::Result<()>) = (b"[", Ok(()));
        // Each piece is a whole list, so the brackets between two become a comma.
        let mut write = |piece: String| {
            self.out.write_all(std::mem::replace(&mut opening, b","))?;
            self.out.write_all(&piece.as_bytes()[1..piece.len() - CLOSING.len()])
        };
        parallel::pipeline(items.chunks(PIECE).map(Ok::<_, io::Error>), spell, |piece| {
            if written.is_ok() {
                written = piece.map_err(io::Error::from).and_then(&mut write);
            }
        })?;
        written?;
        self.out.write_all(if items.is_empty() { "[]" } else { CLOSING }.as_bytes())
    }

    pub(super) fn close(mut self) -> io::Result<()> {
        self.out.write_all(b"\n}\n")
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
            let mut written = Vec::new();
            let mut object = Object::new(&mut written);
            object.list("a", &items, entry).unwrap();
            object.member("b", &json!({ "c": "\u{202e}" })).unwrap();
            let whole = json!({ "a": Vec::from_iter(items.iter().map(entry)), "b": { "c": "\u{202e}" } });
            object.close().unwrap();
            assert_eq!(written, pretty(&whole).unwrap().as_bytes());
        }
    }
}
