//! Native HCL, by way of `hcl-edit`.

use std::ops::Range;

use hcl_edit::expr::{BinaryOperator, Expression, ObjectKey, TraversalOperator, UnaryOperator};
use hcl_edit::template::{Directive, Element, Template};
use hcl_edit::{Decorated, Span, parser, structure};

use super::{Block, Body, SyntaxError};
use crate::config::expr::{Access, Binding, Expr, For};
use crate::value::Value;

/// Each repair parses the file again.
const MAX_REPAIRS: usize = 200;

/// `hcl-edit` rejects a few things that the engines accept. Those are spelled another way, and parsed again.
pub(super) fn parse(text: &str) -> Result<Body, SyntaxError> {
    let line_feeds: Vec<usize> =
        (text.match_indices("\r\n").zip(0..)).map(|((start, _), dropped)| start - dropped).collect();
    let mut text = text.replace("\r\n", "\n");
    let (mut repairs, mut joined_lines): (Vec<Repair>, usize) = Default::default();
    let parsed = loop {
        let error = match parser::parse_body(&text) {
            Ok(parsed) => break parsed,
            Err(error) => error,
        };
        let location = error.location();
        let repair = if error.message().contains("redefined object key") {
            respell_key(&text, location.offset())
        } else {
            join_continued_line(&text, location.offset()).inspect(|_| joined_lines += 1)
        };
        let Some(repair) = repair.filter(|_| repairs.len() < MAX_REPAIRS) else {
            return Err(SyntaxError::Invalid { line: location.line() + joined_lines, column: location.column() });
        };
        text.replace_range(repair.replaced.clone(), &repair.text);
        repairs.push(repair);
    };
    let original = |offset: usize| {
        let offset = repairs.iter().rev().fold(offset, |offset, repair| repair.offset_before(offset));
        offset + line_feeds.partition_point(|line_feed| *line_feed < offset)
    };
    let mut body = body(&parsed);
    for (block, parsed) in body.blocks.iter_mut().zip(parsed.blocks()) {
        block.span = parsed.span().map(|span| original(span.start)..original(span.end));
    }
    Ok(body)
}

struct Repair {
    replaced: Range<usize>,
    text: String,
}

impl Repair {
    fn offset_before(&self, offset: usize) -> usize {
        if offset > self.replaced.start {
            (offset + self.replaced.len()).saturating_sub(self.text.len())
        } else {
            offset
        }
    }
}

/// Inside `{ for ... }` the engines let a line break before or after an operator.
fn join_continued_line(text: &str, offset: usize) -> Option<Repair> {
    const OPERATORS: [char; 11] = ['?', ':', '&', '|', '=', '<', '>', '+', '-', '*', '%'];
    let (before, after) = text.split_at_checked(offset)?;
    let (before, mut after) = (before.trim_end(), after.trim_start());
    while after.starts_with('#') || after.starts_with("//") {
        after = after.split_once('\n')?.1.trim_start();
    }
    let gap = before.len()..text.len() - after.len();
    let continues = before.ends_with(OPERATORS) && !before.ends_with(" =") || after.starts_with(OPERATORS);
    (continues && text[gap.clone()].contains('\n')).then(|| Repair { replaced: gap, text: " ".to_owned() })
}

/// Makes a repeated object key look different: `a` becomes `("a")`.
fn respell_key(text: &str, start: usize) -> Option<Repair> {
    let rest = text.get(start..)?;
    let mut ends = rest.match_indices(['=', ':']).map(|(end, _)| end).take(16);
    let (end, key) = ends.find_map(|end| Some((end, parser::parse_expr(rest[..end].trim()).ok()?)))?;
    let spelled = rest[..end].trim();
    let respelled = if key.is_variable() { format!("(\"{spelled}\")") } else { format!("({spelled})") };
    Some(Repair { replaced: start..start + end, text: respelled })
}

pub(in crate::config) fn parse_expression(text: &str) -> Option<Expr> {
    parser::parse_expr(text).ok().map(|parsed| expression(&parsed))
}

pub(super) fn parse_template(text: &str) -> Expr {
    parser::parse_template(text).map_or(Expr::Opaque(Vec::new()), |parsed| template(&parsed))
}

fn body(parsed: &structure::Body) -> Body {
    let block = |block: &structure::Block| Block {
        kind: block.ident.as_str().into(),
        labels: block.labels.iter().map(|label| label.as_str().into()).collect(),
        body: body(&block.body),
        span: None,
    };
    Body {
        attributes: parsed
            .attributes()
            .map(|attribute| (attribute.key.as_str().into(), expression(&attribute.value)))
            .collect(),
        blocks: parsed.blocks().map(block).collect(),
    }
}

fn expression(parsed: &Expression) -> Expr {
    match parsed {
        Expression::Null(_) => Expr::Literal(Value::Null),
        Expression::Bool(flag) => Expr::Literal(Value::Bool(*flag.value())),
        Expression::Number(number) => number_literal(number.value()),
        Expression::String(text) => Expr::text(text.value()),
        Expression::Array(items) => Expr::List(items.iter().map(expression).collect()),
        Expression::Object(entries) => {
            Expr::Object(entries.iter().map(|(key, value)| (object_key(key), expression(value.expr()))).collect())
        }
        Expression::StringTemplate(text) => template(text),
        Expression::HeredocTemplate(heredoc) => template(&heredoc.template),
        Expression::Parenthesis(inner) => expression(inner.inner()),
        Expression::Variable(word) => Expr::Word(word.as_str().into()),
        Expression::Conditional(choice) => {
            Expr::Conditional(Box::new([&choice.cond_expr, &choice.true_expr, &choice.false_expr].map(expression)))
        }
        Expression::FuncCall(call) if call.name.is_namespaced() => {
            Expr::Opaque(call.args.iter().map(expression).collect())
        }
        Expression::FuncCall(call) => Expr::Call {
            function: call.name.name.as_str().into(),
            arguments: call.args.iter().map(expression).collect(),
            expands_last: call.args.expand_final(),
        },
        Expression::Traversal(traversal) => {
            Expr::Traverse(Box::new(expression(&traversal.expr)), accesses(&traversal.operators, 0))
        }
        Expression::UnaryOp(operation) => match operation.operator.value() {
            UnaryOperator::Not => Expr::Not(Box::new(expression(&operation.expr))),
            UnaryOperator::Neg => {
                Expr::Binary(BinaryOperator::Minus, Box::new([number_literal(0), expression(&operation.expr)]))
            }
        },
        Expression::BinaryOp(operation) => Expr::Binary(
            *operation.operator.value(),
            Box::new([&operation.lhs_expr, &operation.rhs_expr].map(expression)),
        ),
        Expression::ForExpr(each) => Expr::For(Box::new(For {
            binding: Binding::Variables {
                key: each.intro.key_var.as_ref().map(|key| key.as_str().into()),
                value: each.intro.value_var.as_str().into(),
            },
            collection: expression(&each.intro.collection_expr),
            key: each.key_expr.as_ref().map(expression),
            value: expression(&each.value_expr),
            condition: each.cond.as_ref().map(|condition| expression(&condition.expr)),
            groups: each.grouping,
        })),
    }
}

fn number_literal(number: impl ToString) -> Expr {
    Expr::Literal(Value::Number(number.to_string().into()))
}

fn object_key(key: &ObjectKey) -> Expr {
    match key {
        ObjectKey::Ident(name) => Expr::text(name.as_str()),
        ObjectKey::Expression(key) => expression(key),
    }
}

/// `[*]` applies all that follows to each element; the older `.*` only the attributes that follow.
fn accesses(mut operators: &[Decorated<TraversalOperator>], depth: usize) -> Vec<Access> {
    const MAX_NESTED_SPLATS: usize = 16;
    let mut lowered = Vec::new();
    while let Some((operator, rest)) = operators.split_first() {
        operators = rest;
        let mut splat = |length: usize| {
            let (inner, rest) = operators.split_at(length);
            operators = rest;
            if depth < MAX_NESTED_SPLATS {
                Access::Splat(accesses(inner, depth + 1))
            } else {
                Access::Index(Expr::Opaque(Vec::new()))
            }
        };
        lowered.push(match operator.value() {
            TraversalOperator::GetAttr(name) => Access::Attribute(name.as_str().into()),
            TraversalOperator::Index(index) => Access::Index(expression(index)),
            TraversalOperator::LegacyIndex(index) => Access::Index(number_literal(index.value())),
            TraversalOperator::FullSplat(_) => splat(rest.len()),
            TraversalOperator::AttrSplat(_) => splat(
                rest.iter()
                    .take_while(|next| {
                        matches!(next.value(), TraversalOperator::GetAttr(_) | TraversalOperator::LegacyIndex(_))
                    })
                    .count(),
            ),
        });
    }
    lowered
}

fn template(parsed: &Template) -> Expr {
    let mut parts: Vec<Expr> = parsed.iter().map(element).collect();
    let strips = |element: &Element| {
        element.as_interpolation().is_some_and(|inner| inner.strip.strip_start() || inner.strip.strip_end())
    };
    match parts.len() {
        0 => Expr::text(""),
        1 => parts.remove(0),
        _ if parsed.iter().any(strips) => Expr::Opaque(parts),
        _ => Expr::Template(parts),
    }
}

fn element(parsed: &Element) -> Expr {
    match parsed {
        Element::Literal(text) => Expr::text(text.value()),
        Element::Interpolation(inner) => expression(&inner.expr),
        Element::Directive(directive) => Expr::Opaque(match &**directive {
            Directive::If(choice) => {
                let otherwise = choice.else_expr.as_ref().map(|branch| template(&branch.template));
                [expression(&choice.if_expr.cond_expr), template(&choice.if_expr.template)]
                    .into_iter()
                    .chain(otherwise)
                    .collect()
            }
            Directive::For(each) => vec![expression(&each.for_expr.collection_expr), template(&each.for_expr.template)],
        }),
    }
}
