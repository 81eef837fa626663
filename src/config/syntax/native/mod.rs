//! Native HCL.
//!
//! The published parsers refuse things that the engines accept, such as a repeated object key or a line break in
//! `{ for … }`, and take quadratic time over a large map. This one keeps no more than the resolver needs.

mod cursor;
mod expression;
mod template;
#[cfg(test)]
mod tests;

use super::{Block, Body, SyntaxError};
use crate::config::expr::Expr;
use crate::value::Text;
use cursor::{Cursor, Lines, Parsed, Stop};
use template::End;

pub(super) fn parse(text: &str) -> Result<Body, SyntaxError> {
    let mut cursor = Cursor::new(text, Lines::End);
    cursor.body().and_then(|body| cursor.end().map(|()| body)).map_err(|stop| stop.in_text(text))
}

pub(in crate::config) fn parse_expression(text: &str) -> Option<Expr> {
    let mut cursor = Cursor::new(text, Lines::Continue);
    cursor.expression().ok().filter(|_| cursor.end().is_ok())
}

pub(super) fn parse_template(text: &str) -> Expr {
    Cursor::new(text, Lines::Continue).template(End::Text).unwrap_or(Expr::Opaque(Vec::new()))
}

impl Cursor<'_> {
    /// Up to a closing brace or the end of the text.
    fn body(&mut self) -> Parsed<Body> {
        let mut body = Body::default();
        loop {
            self.skip_lines();
            if self.rest().is_empty() || self.rest().starts_with('}') {
                return Ok(body);
            }
            let start = self.position();
            let name: Text = self.identifier()?.into();
            if self.eat("=") {
                if body.attributes.insert(name, self.expression()?).is_some() {
                    return Err(Stop::at(start));
                }
            } else {
                let labels = self.labels()?;
                let inner = self.nested(Lines::End, Self::body)?;
                self.expect("}")?;
                body.blocks.push(Block { kind: name, labels, body: inner, start, span: Some(start..self.position()) });
            }
            self.skip();
            if !self.rest().is_empty() && !self.rest().starts_with(['\n', '}']) {
                return Err(self.stop());
            }
        }
    }

    /// With the opening brace.
    fn labels(&mut self) -> Parsed<Vec<Text>> {
        let mut labels = Vec::new();
        while !self.eat("{") {
            labels.push(match self.eat("\"") {
                true => self.template(End::Quote)?.as_str().ok_or_else(|| self.stop())?.into(),
                false => self.identifier()?.into(),
            });
        }
        Ok(labels)
    }
}
