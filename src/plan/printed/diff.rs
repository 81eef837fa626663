//! The body of a resource or an output, as a tree in which each part is on one side of the change or on both.

use super::PrintedError;
use super::log::Line;
use crate::address::unquote;
use crate::value::{Text, Value};

const MAX_DEPTH: usize = 128;
/// More hidden items than this make the whole list withheld.
const MAX_HIDDEN_ITEMS: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Side {
    Before,
    After,
}

/// What stands before a line. A part without a mark is where its parent is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mark {
    None,
    Only(Side),
    Changed,
}

pub(super) enum Diff {
    Plain(Value),
    Sensitive,
    Hidden,
    Heredoc(Vec<(Mark, String)>),
    /// A string that the engine shows as `jsonencode(…)`.
    Document(Box<Diff>),
    List(Vec<(Mark, Diff)>),
    Map(Body),
    /// `old -> new`.
    Arrow(Box<[Diff; 2]>),
}

#[derive(Default)]
pub(super) struct Body {
    pub(super) members: Vec<Member>,
    pub(super) hides_members: bool,
    pub(super) hides_blocks: bool,
}

pub(super) struct Member {
    pub(super) mark: Mark,
    pub(super) name: Text,
    pub(super) form: Form,
    pub(super) value: Diff,
    pub(super) forces_replacement: bool,
}

#[derive(Clone, PartialEq)]
pub(super) enum Form {
    Attribute,
    Block,
    LabelledBlock(Text),
}

impl Body {
    /// All that the refresh shows of an object.
    pub(super) fn of_id(id: Option<Text>) -> Self {
        let value = id.map_or(Diff::Hidden, |id| Diff::Plain(Value::Text(id)));
        let id =
            Member { mark: Mark::None, name: "id".into(), form: Form::Attribute, value, forces_replacement: false };
        Self { members: vec![id], hides_members: true, hides_blocks: false }
    }
}

impl Mark {
    pub(super) fn shows(self, side: Side) -> bool {
        !matches!(self, Self::Only(own) if own != side)
    }

    /// Atlantis moves the mark to the start of the line, and spells `~` as `!`.
    pub(super) fn split(line: &str) -> (Self, &str) {
        let text = line.trim_start();
        let mark = match text.as_bytes() {
            [b'+', b' ', ..] => Self::Only(Side::After),
            [b'-', b' ', ..] => Self::Only(Side::Before),
            [b'~' | b'!', b' ', ..] => Self::Changed,
            _ => return (Self::None, text),
        };
        (mark, text[1..].trim_start())
    }
}

type Parsed<T> = Result<T, PrintedError>;

pub(super) struct Parser<'l, 't> {
    lines: &'l [Line<'t>],
    /// The number of the line that was taken last, and what is left of it.
    number: usize,
    rest: &'t str,
    depth: usize,
    /// Whether the member being read has said `# forces replacement`.
    forces_replacement: bool,
}

impl<'l, 't> Parser<'l, 't> {
    pub(super) fn new(lines: &'l [Line<'t>]) -> Self {
        Self { lines, number: 0, rest: "", depth: 0, forces_replacement: false }
    }

    pub(super) fn peek(&self) -> Option<&'t str> {
        self.lines.first().map(|line| line.text)
    }

    pub(super) fn next_line(&mut self) -> Option<&'t str> {
        let line = self.lines.split_off_first()?;
        self.number = line.number;
        Some(line.text)
    }

    pub(super) fn damaged(&self) -> PrintedError {
        if self.lines.is_empty() { PrintedError::Unfinished } else { PrintedError::Damaged(self.number) }
    }

    /// Goes to the next line that is not blank, and gives its mark and the column of its text.
    fn advance(&mut self) -> Parsed<(Mark, usize)> {
        loop {
            let line = self.next_line().ok_or(PrintedError::Unfinished)?.trim_end();
            let mark;
            (mark, self.rest) = Mark::split(line);
            if !self.rest.is_empty() {
                return Ok((mark, line.len() - self.rest.len()));
            }
        }
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest.strip_prefix(token).map(|rest| self.rest = rest.trim_start()).is_some()
    }

    /// Takes a remark that ends the line, and says whether the line is used up.
    fn ends_line(&mut self) -> bool {
        if self.rest.starts_with('#') {
            self.forces_replacement |= self.rest.contains("forces replacement");
            self.rest = "";
        }
        self.rest.is_empty()
    }

    fn end_line(&mut self) -> Parsed<()> {
        self.eat(",");
        if self.ends_line() { Ok(()) } else { Err(self.damaged()) }
    }

    /// The lines after a resource's `{`.
    pub(super) fn resource(&mut self) -> Parsed<Body> {
        let Diff::Map(body) = self.members()? else { return Err(self.damaged()) };
        self.end_line().map(|()| body)
    }

    pub(super) fn output(&mut self) -> Parsed<Member> {
        let (mark, column) = self.advance()?;
        self.member(mark, column)
    }

    /// Up to and with the closing brace.
    fn members(&mut self) -> Parsed<Diff> {
        let (mut body, mut is_sensitive) = (Body::default(), false);
        loop {
            let (mark, column) = self.advance()?;
            if self.eat("}") {
                return Ok(if is_sensitive { Diff::Sensitive } else { Diff::Map(body) });
            } else if !self.rest.starts_with('#') {
                body.members.push(self.member(mark, column)?);
            } else if hidden_count(self.rest).is_some() {
                *(if self.rest.contains("block") { &mut body.hides_blocks } else { &mut body.hides_members }) = true;
            } else {
                is_sensitive |= self.rest.contains("attribute in this block is (or was) sensitive");
            }
        }
    }

    fn member(&mut self, mark: Mark, column: usize) -> Parsed<Member> {
        let outer = std::mem::take(&mut self.forces_replacement);
        let name = self.name()?;
        let mut form = if self.eat("=") { Form::Attribute } else { Form::Block };
        while form != Form::Attribute && self.rest.starts_with('"') {
            form = Form::LabelledBlock(self.name()?);
        }
        if form != Form::Attribute && !self.rest.starts_with(['{', '(']) {
            return Err(self.damaged());
        }
        let value = self.change(mark, column)?;
        self.end_line()?;
        Ok(Member {
            mark,
            name,
            form,
            value,
            forces_replacement: std::mem::replace(&mut self.forces_replacement, outer),
        })
    }

    fn name(&mut self) -> Parsed<Text> {
        let bare = || {
            let (name, rest) = self.rest.split_at(self.rest.find([' ', '='])?);
            (!name.is_empty()).then(|| (name.to_owned(), rest))
        };
        let found = if self.rest.starts_with('"') { unquote(self.rest) } else { bare() };
        let (name, rest) = found.ok_or_else(|| self.damaged())?;
        self.rest = rest.trim_start();
        Ok(name.into())
    }

    fn change(&mut self, mark: Mark, column: usize) -> Parsed<Diff> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(PrintedError::Damaged(self.number));
        }
        let mut diff = self.value(mark, column)?;
        // Between two kinds of value, the remark comes before the arrow too.
        self.forces_replacement |= self.eat("# forces replacement");
        if self.eat("->") {
            diff = Diff::Arrow(Box::new([diff, self.value(mark, column)?]));
            // A value that is withdrawn and then computed has two.
            if self.eat("->") {
                let last = self.value(mark, column)?;
                diff = Diff::Arrow(Box::new([diff, last]));
            }
        }
        self.depth -= 1;
        Ok(diff)
    }

    fn value(&mut self, mark: Mark, column: usize) -> Parsed<Diff> {
        if self.eat("{") {
            if self.eat("}") { Ok(Diff::Map(Body::default())) } else { self.end_line().and_then(|()| self.members()) }
        } else if self.eat("[") {
            if self.eat("]") { Ok(Diff::List(Vec::new())) } else { self.end_line().and_then(|()| self.items()) }
        } else if self.eat("<<-EOT") || self.eat("<<~EOT") {
            self.end_line()?;
            self.heredoc(mark, column)
        } else if self.eat("jsonencode(") {
            self.document(column)
        } else {
            self.scalar().ok_or_else(|| self.damaged())
        }
    }

    fn scalar(&mut self) -> Option<Diff> {
        let (diff, rest) = if self.rest.starts_with('"') {
            unquote(self.rest).map(|(text, rest)| (Diff::Plain(Value::text(&text)), rest))?
        } else if let Some(inside) = self.rest.strip_prefix('(') {
            let (words, rest) = inside.split_once(')')?;
            let diff = match words {
                "known after apply" => Diff::Plain(Value::Unknown),
                // No plan and no state holds such a value.
                _ if words.contains("write-only") => Diff::Plain(Value::Null),
                _ if words.contains("sensitive") => Diff::Sensitive,
                _ => Diff::Hidden,
            };
            (diff, rest)
        } else {
            let (word, rest) = self.rest.split_at(self.rest.find([' ', ',', ')']).unwrap_or(self.rest.len()));
            let value = match word {
                "null" => Value::Null,
                "true" | "false" => Value::Bool(word == "true"),
                _ => word.parse::<serde_json::Number>().ok().map(|_| Value::number(word))?,
            };
            (Diff::Plain(value), rest)
        };
        self.rest = rest.trim_start();
        Some(diff)
    }

    fn items(&mut self) -> Parsed<Diff> {
        let (mut items, mut hidden) = (Vec::new(), 0_usize);
        loop {
            let (mark, column) = self.advance()?;
            if self.eat("]") {
                return Ok(if hidden > MAX_HIDDEN_ITEMS { Diff::Hidden } else { Diff::List(items) });
            } else if !self.rest.starts_with('#') {
                items.push((mark, self.change(mark, column)?));
                self.end_line()?;
            } else if let Some(count) = hidden_count(self.rest) {
                hidden = hidden.saturating_add(count);
                let count = if hidden > MAX_HIDDEN_ITEMS { 0 } else { count };
                items.extend((0..count).map(|_| (Mark::None, Diff::Hidden)));
            }
        }
    }

    fn document(&mut self, column: usize) -> Parsed<Diff> {
        let is_one_line = !self.ends_line();
        let (mark, column) = if is_one_line { (Mark::None, column) } else { self.advance()? };
        let inner = self.change(mark, column)?;
        if !is_one_line {
            self.end_line()?;
            self.advance()?;
        }
        if self.eat(")") { Ok(Diff::Document(Box::new(inner))) } else { Err(self.damaged()) }
    }

    /// Its lines may look like anything, so only their indentation counts. `EOT` stands under the name, the marks two
    /// columns to its right, and the text four.
    fn heredoc(&mut self, mark: Mark, column: usize) -> Parsed<Diff> {
        let (mut lines, mut is_ambiguous) = (Vec::new(), false);
        loop {
            let line = self.next_line().ok_or(PrintedError::Unfinished)?.trim_end();
            let restored = with_mark_put_back(line);
            // The moved sign may have been the engine's mark or the text's own.
            is_ambiguous |= restored.is_some() && mark == Mark::Changed;
            let (margin, text) = match restored.as_deref().unwrap_or(line).split_at_checked(column + 4) {
                Some((margin, text)) => (margin.trim(), text),
                None => (restored.as_deref().unwrap_or(line).trim(), ""),
            };
            let mark = match margin {
                "" => Mark::None,
                "+" => Mark::Only(Side::After),
                "-" => Mark::Only(Side::Before),
                _ => {
                    self.rest = line.trim_start();
                    let diff = if is_ambiguous { Diff::Hidden } else { Diff::Heredoc(lines) };
                    return if self.eat("EOT") { Ok(diff) } else { Err(self.damaged()) };
                }
            };
            lines.push((mark, text.to_owned()));
        }
    }
}

/// Undoes what Atlantis does to any line that starts with a sign, even inside a text.
fn with_mark_put_back(line: &str) -> Option<String> {
    let rest = line.strip_prefix(['+', '-', '!'])?;
    let (sign, text) = (line[..1].replace('!', "~"), rest.trim_start_matches(' '));
    Some(format!("{}{sign} {text}", rest.get(1..rest.len() - text.len())?))
}

/// `# (3 unchanged attributes hidden)`.
fn hidden_count(remark: &str) -> Option<usize> {
    remark.strip_prefix("# (")?.strip_suffix(" hidden)")?.split_once(" unchanged ")?.0.parse().ok()
}
