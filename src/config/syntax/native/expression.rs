//! Expressions.

use super::cursor::{Cursor, Lines, MAX_DEPTH, Parsed};
use super::template::End;
use crate::config::expr::{Access, Binding, Expr, For, Operator};
use crate::value::Value;

/// Each with how tightly it binds. One that starts with another comes first.
const OPERATORS: [(&str, Operator, u8); 13] = [
    ("||", Operator::Or, 0),
    ("&&", Operator::And, 1),
    ("==", Operator::Eq, 2),
    ("!=", Operator::NotEq, 2),
    ("<=", Operator::LessEq, 3),
    (">=", Operator::GreaterEq, 3),
    ("<", Operator::Less, 3),
    (">", Operator::Greater, 3),
    ("+", Operator::Plus, 4),
    ("-", Operator::Minus, 4),
    ("*", Operator::Mul, 5),
    ("/", Operator::Div, 5),
    ("%", Operator::Mod, 5),
];
const LONGEST_CHAIN: usize = MAX_DEPTH / 2;

impl Cursor<'_> {
    pub(super) fn expression(&mut self) -> Parsed<Expr> {
        let (mut branches, mut last) = (Vec::new(), self.operation(0)?);
        while self.eat("?") {
            branches.push([last, self.nested(self.lines(), Self::expression)?]);
            self.expect(":")?;
            last = self.operation(0)?;
        }
        if is_too_deep(branches.len(), branches.iter().flatten().chain([&last])) {
            return Ok(Expr::Opaque(branches.into_iter().flatten().chain([last]).collect()));
        }
        Ok(branches
            .into_iter()
            .rfold(last, |otherwise, [condition, then]| Expr::Conditional([condition, then, otherwise].into())))
    }

    fn operation(&mut self, loosest: u8) -> Parsed<Expr> {
        let (first, mut others) = (self.term()?, Vec::new());
        loop {
            self.skip();
            let next = OPERATORS.iter().find(|(token, ..)| self.rest().starts_with(token));
            let Some(&(token, operator, tightness)) = next.filter(|(.., tightness)| *tightness >= loosest) else {
                break;
            };
            self.advance(token.len());
            others.push((operator, self.nested(self.lines(), |own| own.operation(tightness + 1))?));
        }
        if is_too_deep(others.len(), others.iter().map(|(_, own)| own).chain([&first])) {
            return Ok(Expr::Opaque([first].into_iter().chain(others.into_iter().map(|(_, own)| own)).collect()));
        }
        Ok(others.into_iter().fold(first, |left, (operator, right)| Expr::Binary(operator, [left, right].into())))
    }

    fn term(&mut self) -> Parsed<Expr> {
        if self.eat("!") {
            return Ok(Expr::Not(self.nested(self.lines(), Self::term)?.into()));
        }
        if self.eat("-") {
            return Ok(match self.nested(self.lines(), Self::term)? {
                Expr::Literal(Value::Number(digits)) if !digits.starts_with('-') => number(&format!("-{digits}")),
                operand => Expr::Binary(Operator::Minus, [number("0"), operand].into()),
            });
        }
        let base = self.primary()?;
        let accesses = self.accesses(false)?;
        Ok(if accesses.is_empty() { base } else { Expr::Traverse(base.into(), accesses) })
    }

    fn primary(&mut self) -> Parsed<Expr> {
        if self.eat("\"") {
            self.nested(Lines::Continue, |own| own.template(End::Quote))
        } else if self.eat("<<") {
            self.nested(Lines::Continue, Self::heredoc)
        } else if self.eat("(") {
            self.enclosed(")")
        } else if self.eat("[") {
            self.nested(Lines::Continue, |own| match own.starts_for() {
                true => own.for_expression("]"),
                false => Ok(Expr::List(own.list("]")?.0)),
            })
        } else if self.eat("{") {
            match self.nested(Lines::Continue, |own| Ok(own.starts_for()))? {
                true => self.nested(Lines::Continue, |own| own.for_expression("}")),
                false => self.nested(Lines::End, Self::object),
            }
        } else if self.rest().starts_with(|c: char| c.is_ascii_digit()) {
            Ok(self.number())
        } else {
            self.word_or_call()
        }
    }

    fn enclosed(&mut self, end: &str) -> Parsed<Expr> {
        self.nested(Lines::Continue, |own| own.expression().and_then(|inner| own.expect(end).map(|()| inner)))
    }

    fn digits(&mut self) -> &str {
        self.advance(self.rest().bytes().take_while(u8::is_ascii_digit).count())
    }

    fn number(&mut self) -> Expr {
        let (text, start) = (self.rest(), self.position());
        self.digits();
        for prefix in [".", "e+", "e-", "e", "E+", "E-", "E"] {
            if self.rest().strip_prefix(prefix).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit())) {
                self.advance(prefix.len());
                self.digits();
            }
        }
        number(&text[..self.position() - start])
    }

    fn word_or_call(&mut self) -> Parsed<Expr> {
        let (text, start) = (self.rest(), self.position());
        let (word, mut is_namespaced) = (self.identifier()?, false);
        while self.attempt(|own| own.eat("::") && own.identifier().is_ok()) {
            is_namespaced = true;
        }
        let function = if is_namespaced { text[..self.position() - start].trim() } else { word };
        if self.eat("(") {
            let (arguments, expands_last) = self.nested(Lines::Continue, |own| own.list(")"))?;
            return Ok(Expr::Call { function: function.into(), arguments, expands_last });
        }
        Ok(match word {
            _ if is_namespaced => return Err(self.stop()),
            "null" => Expr::Literal(Value::Null),
            "true" | "false" => Expr::Literal(Value::Bool(word == "true")),
            _ => Expr::Word(word.into()),
        })
    }

    /// The items, and whether `...` follows the last.
    fn list(&mut self, end: &str) -> Parsed<(Vec<Expr>, bool)> {
        let mut items = Vec::new();
        while !self.eat(end) {
            items.push(self.expression()?);
            if !self.eat(",") {
                let expands_last = self.eat("...");
                return self.expect(end).map(|()| (items, expands_last));
            }
        }
        Ok((items, false))
    }

    fn object(&mut self) -> Parsed<Expr> {
        let mut entries = Vec::new();
        loop {
            self.skip_lines();
            if self.eat("}") {
                return Ok(Expr::Object(entries));
            }
            // A bare word is the key's own text, and not a reference.
            let word = self.next_word();
            let key = match self.expression()? {
                Expr::Word(_) | Expr::Literal(_) if !word.is_empty() => Expr::text(word),
                key => key,
            };
            if !self.eat("=") {
                self.expect(":")?;
            }
            entries.push((key, self.expression()?));
            if !self.eat(",") && !self.rest().starts_with(['\n', '}']) {
                return Err(self.stop());
            }
        }
    }

    fn starts_for(&mut self) -> bool {
        self.attempt(|own| own.eat_word("for") && !own.next_word().is_empty())
    }

    /// From after `for` up to the end of the collection.
    pub(super) fn for_head(&mut self) -> Parsed<(Binding, Expr)> {
        let first = self.identifier()?.into();
        let binding = match self.eat(",") {
            true => Binding::Variables { key: Some(first), value: self.identifier()?.into() },
            false => Binding::Variables { key: None, value: first },
        };
        if self.eat_word("in") { Ok((binding, self.expression()?)) } else { Err(self.stop()) }
    }

    fn for_expression(&mut self, end: &str) -> Parsed<Expr> {
        let (binding, collection) = self.for_head()?;
        self.expect(":")?;
        let first = self.expression()?;
        let (key, value) = if self.eat("=>") { (Some(first), self.expression()?) } else { (None, first) };
        let groups = self.eat("...");
        let condition = if self.eat_word("if") { Some(self.expression()?) } else { None };
        self.expect(end)?;
        Ok(Expr::For(For { binding, collection, key, value, condition, groups }.into()))
    }

    /// `[*]` applies all that follows to each element; the older `.*` only the attributes that follow.
    fn accesses(&mut self, attributes_only: bool) -> Parsed<Vec<Access>> {
        let mut accesses = Vec::new();
        loop {
            let is_splat = |own: &mut Self| {
                own.eat("[") && own.nested(Lines::Continue, |own| Ok(own.eat("*") && own.eat("]"))).unwrap_or(false)
            };
            accesses.push(if !attributes_only && self.attempt(is_splat) {
                Access::Splat(self.nested(self.lines(), |own| own.accesses(false))?)
            } else if !attributes_only && self.eat("[") {
                Access::Index(self.enclosed("]")?)
            } else if !self.attempt(|own| own.eat(".") && !own.rest().starts_with('.')) {
                return Ok(accesses);
            } else if self.eat("*") {
                Access::Splat(self.nested(self.lines(), |own| own.accesses(true))?)
            } else if self.rest().starts_with(|c: char| c.is_ascii_digit()) {
                Access::Index(number(self.digits()))
            } else {
                Access::Attribute(self.identifier()?.into())
            });
        }
    }
}

/// Each link of a chain of operators or conditions puts a level on top of its parts, which may be chains themselves.
/// Of one that is too deep, only the parts are kept.
fn is_too_deep<'e>(links: usize, mut parts: impl Iterator<Item = &'e Expr>) -> bool {
    links > LONGEST_CHAIN || links > 0 && parts.any(|part| part.height() + links > MAX_DEPTH)
}

fn number(digits: &str) -> Expr {
    Expr::Literal(Value::number(digits))
}
