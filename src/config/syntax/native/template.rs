//! Quoted strings, heredocs, and the strings of the JSON syntax.

use super::cursor::{Cursor, Lines, Parsed};
use crate::config::expr::Expr;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum End<'t> {
    Quote,
    /// A line that holds only this word.
    Marker(&'t str),
    Text,
}

enum Piece {
    Literal(String),
    Value(Expr),
    /// A `%{ if }`, a `%{ for }` or one of their ends, as a call with what it reads.
    Directive(Expr),
}

/// The pieces, and whether a `~` takes white space out of them.
#[derive(Default)]
struct Pieces {
    all: Vec<Piece>,
    strips: bool,
}

impl<'t> Cursor<'t> {
    /// From after the opening quote, if there is one.
    pub(super) fn template(&mut self, end: End<'_>) -> Parsed<Expr> {
        Ok(self.pieces(end)?.into_expression())
    }

    /// From after `<<`.
    pub(super) fn heredoc(&mut self) -> Parsed<Expr> {
        let is_indented = self.eat("-");
        let marker = self.identifier()?;
        let (blank, _) =
            self.rest().split_once('\n').filter(|(blank, _)| blank.trim().is_empty()).ok_or_else(|| self.stop())?;
        self.advance(blank.len() + 1);
        let mut pieces = self.pieces(End::Marker(marker))?;
        if is_indented {
            pieces.dedent();
        }
        Ok(pieces.into_expression())
    }

    fn pieces(&mut self, end: End<'_>) -> Parsed<Pieces> {
        let mut pieces = Pieces::default();
        loop {
            let rest = self.rest();
            if let End::Marker(marker) = end
                && self.is_at_line_start()
                && let Some(line) = rest.split('\n').next().filter(|line| line.trim() == marker)
            {
                self.advance(line.len());
                return Ok(pieces);
            }
            match (rest.as_bytes(), end) {
                ([], End::Text) => return Ok(pieces),
                ([], _) | ([b'\n', ..], End::Quote) => return Err(self.stop()),
                ([b'"', ..], End::Quote) => {
                    self.advance(1);
                    return Ok(pieces);
                }
                ([b'\\', ..], End::Quote) => pieces.push_text(self.escape()?.encode_utf8(&mut [0; 4])),
                ([b'$', b'$', b'{', ..] | [b'%', b'%', b'{', ..], _) => pieces.push_text(&self.advance(3)[1..]),
                ([b'$' | b'%', b'{', ..], _) => self.nested(Lines::Continue, |own| own.sequence(&mut pieces))?,
                ([b'\r', b'\n', ..], End::Marker(_)) => pieces.push_text(&self.advance(2)[1..]),
                ([b'\n' | b'\r' | b'"' | b'\\' | b'$' | b'%', ..], _) => pieces.push_text(self.advance(1)),
                _ => pieces.push_text(self.advance(rest.find(['\n', '\r', '"', '\\', '$', '%']).unwrap_or(rest.len()))),
            }
        }
    }

    fn escape(&mut self) -> Parsed<char> {
        let rest = self.rest();
        let code = |digits: usize| {
            Some((char::from_u32(u32::from_str_radix(rest.get(2..2 + digits)?, 16).ok()?)?, 2 + digits))
        };
        let found = match rest.as_bytes().get(1) {
            Some(b'n') => Some(('\n', 2)),
            Some(b'r') => Some(('\r', 2)),
            Some(b't') => Some(('\t', 2)),
            Some(&own @ (b'"' | b'\\')) => Some((own.into(), 2)),
            Some(b'u') => code(4),
            Some(b'U') => code(8),
            _ => None,
        };
        let (character, length) = found.ok_or_else(|| self.stop())?;
        self.advance(length);
        Ok(character)
    }

    /// `${…}` or `%{…}`.
    fn sequence(&mut self, pieces: &mut Pieces) -> Parsed<()> {
        let is_value = self.advance(2) == "${";
        pieces.strips |= self.eat("~");
        pieces.all.push(if is_value {
            Piece::Value(self.expression()?)
        } else {
            let keyword = self.identifier()?;
            let read = match keyword {
                "if" => Some(self.expression()?),
                "for" => Some(self.for_head()?.1),
                "else" | "endif" | "endfor" => None,
                _ => return Err(self.stop()),
            };
            Piece::Directive(Expr::call(keyword, read.into_iter().collect()))
        });
        pieces.strips |= self.eat("~");
        self.expect("}")
    }
}

impl Pieces {
    fn push_text(&mut self, text: &str) {
        match self.all.last_mut() {
            Some(Piece::Literal(known)) if !known.ends_with('\n') => known.push_str(text),
            _ => self.all.push(Piece::Literal(text.to_owned())),
        }
    }

    /// Takes the least indentation off each line. One that holds nothing else does not count.
    fn dedent(&mut self) {
        let (mut is_at_start, mut least, mut lines) = (true, usize::MAX, Vec::new());
        for piece in &mut self.all {
            let Piece::Literal(text) = piece else {
                (least, is_at_start) = (if is_at_start { 0 } else { least }, false);
                continue;
            };
            let starts_line = std::mem::replace(&mut is_at_start, text.ends_with('\n'));
            if starts_line && !(is_at_start && text.trim().is_empty()) {
                least = least.min(text.len() - text.trim_start_matches([' ', '\t']).len());
                lines.push(text);
            }
        }
        lines.into_iter().for_each(|line| line.replace_range(..least, ""));
    }

    fn into_expression(self) -> Expr {
        let (mut parts, mut text) = (Vec::new(), String::new());
        // What stands between two directives may be left out or repeated.
        let has_directives = self.all.iter().any(|piece| matches!(piece, Piece::Directive(_)));
        for piece in self.all {
            let value = match piece {
                Piece::Literal(own) => {
                    text.push_str(&own);
                    continue;
                }
                Piece::Value(value) | Piece::Directive(value) => value,
            };
            parts.extend((!text.is_empty()).then(|| Expr::text(&std::mem::take(&mut text))));
            parts.push(value);
        }
        parts.extend((!text.is_empty() || parts.is_empty()).then(|| Expr::text(&text)));
        match parts.len() {
            _ if has_directives => Expr::Opaque(parts),
            1 => parts.remove(0),
            _ if self.strips => Expr::Opaque(parts),
            _ => Expr::Template(parts),
        }
    }
}
