//! A position in the text, and the white space, comments and words there.

use crate::config::syntax::SyntaxError;

/// Parsing, evaluating and dropping an expression all recurse.
pub(super) const MAX_DEPTH: usize = 256;

pub(super) type Parsed<T> = Result<T, Stop>;

/// Where parsing stopped.
pub(super) struct Stop(usize);

/// What a line break does. It ends an argument or an object's member, and nothing inside other brackets.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Lines {
    End,
    Continue,
}

pub(super) struct Cursor<'t> {
    text: &'t str,
    position: usize,
    lines: Lines,
    depth: usize,
}

impl Stop {
    pub(super) fn at(position: usize) -> Self {
        Self(position)
    }

    pub(super) fn in_text(self, text: &str) -> SyntaxError {
        let lines = text[..self.0].rsplit('\n');
        let column = lines.clone().next().map_or(0, |line| line.chars().count()) + 1;
        SyntaxError::Invalid { line: lines.count(), column }
    }
}

impl<'t> Cursor<'t> {
    pub(super) fn new(text: &'t str, lines: Lines) -> Self {
        Self { text, position: 0, lines, depth: 0 }
    }

    pub(super) fn position(&self) -> usize {
        self.position
    }

    pub(super) fn rest(&self) -> &'t str {
        &self.text[self.position..]
    }

    pub(super) fn is_at_line_start(&self) -> bool {
        self.text[..self.position].ends_with('\n')
    }

    pub(super) fn advance(&mut self, bytes: usize) -> &'t str {
        self.position += bytes;
        &self.text[self.position - bytes..self.position]
    }

    pub(super) fn stop(&self) -> Stop {
        Stop(self.position)
    }

    pub(super) fn nested<T>(&mut self, lines: Lines, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == MAX_DEPTH {
            return Err(self.stop());
        }
        let outer = std::mem::replace(&mut self.lines, lines);
        self.depth += 1;
        let parsed = parse(self);
        (self.lines, self.depth) = (outer, self.depth - 1);
        parsed
    }

    pub(super) fn lines(&self) -> Lines {
        self.lines
    }

    /// Passes white space and comments, up to a line break that ends something.
    pub(super) fn skip(&mut self) {
        self.skip_under(self.lines);
    }

    pub(super) fn skip_lines(&mut self) {
        self.skip_under(Lines::Continue);
    }

    fn skip_under(&mut self, lines: Lines) {
        loop {
            let rest = self.rest();
            self.position += match rest.as_bytes() {
                [b' ' | b'\t' | b'\r', ..] => 1,
                [b'\n', ..] if lines == Lines::Continue => 1,
                [b'#', ..] | [b'/', b'/', ..] => rest.find('\n').unwrap_or(rest.len()),
                [b'/', b'*', ..] => rest[2..].find("*/").map_or(rest.len(), |end| end + 4),
                _ => return,
            };
        }
    }

    pub(super) fn eat(&mut self, token: &str) -> bool {
        self.skip();
        let is_next = self.rest().starts_with(token);
        self.position += if is_next { token.len() } else { 0 };
        is_next
    }

    pub(super) fn expect(&mut self, token: &str) -> Parsed<()> {
        if self.eat(token) { Ok(()) } else { Err(self.stop()) }
    }

    pub(super) fn end(&mut self) -> Parsed<()> {
        self.skip_lines();
        if self.rest().is_empty() { Ok(()) } else { Err(self.stop()) }
    }

    /// Empty if there is none.
    pub(super) fn next_word(&mut self) -> &'t str {
        self.skip();
        let rest = self.rest();
        let is_letter = |c: char| c.is_ascii_alphabetic() || c == '_' || !c.is_ascii() && !c.is_whitespace();
        let end = rest.find(|c: char| !is_letter(c) && !c.is_ascii_digit() && c != '-').unwrap_or(rest.len());
        if rest.starts_with(is_letter) { &rest[..end] } else { "" }
    }

    pub(super) fn identifier(&mut self) -> Parsed<&'t str> {
        match self.next_word() {
            "" => Err(self.stop()),
            word => Ok(self.advance(word.len())),
        }
    }

    pub(super) fn eat_word(&mut self, word: &str) -> bool {
        self.next_word() == word && self.eat(word)
    }

    /// Tries the test, and goes back if it fails.
    pub(super) fn attempt(&mut self, test: impl FnOnce(&mut Self) -> bool) -> bool {
        let start = self.position;
        let has_passed = test(self);
        self.position = if has_passed { self.position } else { start };
        has_passed
    }
}
