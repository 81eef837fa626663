//! Whether some files are the ones that a plan was made from. Stale references would give wrong moves.

use std::collections::BTreeSet;

use super::Module;
use super::expr::{Arguments, Expr};
use crate::address::Mode;

/// Names the first declaration on which the files and the plan's outline disagree.
pub(super) fn first_misfit(outline: &Module, files: &Module) -> Option<String> {
    let resources: BTreeSet<_> = outline.resources.keys().chain(files.resources.keys()).collect();
    let calls: BTreeSet<_> = outline.calls.keys().chain(files.calls.keys()).collect();
    let resource =
        resources.into_iter().find(|resource| match (outline.resources.get(resource), files.resources.get(resource)) {
            (Some(planned), Some(written)) => !agree(&planned.arguments, &written.arguments),
            _ => resource.mode == Mode::Managed,
        });
    let call = calls.into_iter().find(|name| {
        outline
            .calls
            .get(name)
            .zip(files.calls.get(name))
            .is_none_or(|(planned, written)| !agree(&planned.arguments, &written.arguments))
    });
    let outputs = (!agree(&outline.outputs, &files.outputs)).then(|| "the outputs".to_owned());
    resource.map(ToString::to_string).or(call.map(|name| format!("module.{name}"))).or(outputs)
}

fn agree(planned: &Arguments, written: &Arguments) -> bool {
    planned.iter().all(|(name, planned)| match (planned, written.get(name)) {
        (Expr::Literal(planned), Some(Expr::Literal(written))) => {
            planned.as_str().zip(written.as_str()).is_none_or(|(a, b)| a.lines().eq(b.lines()))
        }
        (_, Some(written)) => heads(planned).is_subset(&heads(written)),
        (_, None) => heads(planned).is_empty(),
    })
}

fn heads(expression: &Expr) -> BTreeSet<(&str, &str)> {
    let mut heads = BTreeSet::new();
    expression.walk(&mut |part| {
        heads.extend(part.head());
        // `resource.a.b` is listed as `a.b`, and `a["b"]` as `a.b`.
        if let Expr::Traverse(base, accesses) = part
            && let Expr::Word(word) = &**base
        {
            use super::expr::Access::{Attribute, Index};
            match accesses.as_slice() {
                [Attribute(kind), Attribute(name), ..] if &**word == "resource" => {
                    heads.insert((&**kind, &**name));
                }
                [Index(name), ..] => heads.extend(name.as_str().map(|name| (&**word, name))),
                _ => {}
            }
        }
    });
    heads
}
