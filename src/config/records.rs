//! The blocks that record a refactoring, `moved`, `removed` and `import`, with where each stands.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::expr::{Access, Expr};
use super::syntax::{self, Block, Body, SyntaxError};
use crate::address::{Endpoint, InstanceAddress};
use crate::value::Value;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Record {
    pub(crate) subject: Subject,
    /// Its name in the module's folder.
    pub(crate) file: Arc<Path>,
    pub(crate) line: usize,
    /// Its bytes in the file's text, after any byte order mark. The JSON syntax gives none.
    pub(crate) span: Option<Range<usize>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Subject {
    Moved(MovedBlock),
    Removed(RemovedBlock),
    /// Where a key is computed, as with `for_each`, `to` has no keys at all.
    Import {
        to: Endpoint,
        is_exact: bool,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct MovedBlock {
    pub(crate) from: Endpoint,
    pub(crate) to: Endpoint,
}

impl MovedBlock {
    /// The same move as the next link of a chain, where one of the `others` has renamed its module already.
    pub(crate) fn after(&self, others: &[Self]) -> Self {
        let rebased = |other: &Self| match (&self.from, &other.from, &other.to) {
            (Endpoint::Resource(own), Endpoint::Module(old), Endpoint::Module(new)) if old.contains(&own.module) => {
                let module = new.steps().iter().chain(&own.module.steps()[old.steps().len()..]).cloned().collect();
                Some(Endpoint::Resource(InstanceAddress { module, ..own.clone() }))
            }
            _ => None,
        };
        Self { from: others.iter().find_map(rebased).unwrap_or_else(|| self.from.clone()), to: self.to.clone() }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct RemovedBlock {
    pub(crate) from: Endpoint,
    /// Left unsaid, Terraform destroys and OpenTofu forgets.
    pub(crate) destroy: Option<bool>,
}

impl Record {
    #[cfg(test)]
    pub(crate) fn of(subject: Subject) -> Self {
        Self { subject, file: Path::new("main.tf").into(), line: 1, span: None }
    }

    /// The records of a file that has this text.
    pub(crate) fn all_in(path: &Path, text: &str) -> Result<Vec<Self>, SyntaxError> {
        Ok(Self::all_among(&syntax::parse(path, text)?, path, text))
    }

    pub(super) fn all_among(body: &Body, path: &Path, text: &str) -> Vec<Self> {
        let file: Arc<Path> = Path::new(path.file_name().unwrap_or_default()).into();
        let lines = syntax::Lines::new(text);
        let record = |block: &Block| {
            let subject = subject(block)?;
            Some(Self { subject, file: file.clone(), line: lines.at(block.start), span: block.span.clone() })
        };
        body.blocks.iter().filter_map(record).collect()
    }
}

fn subject(Block { kind, body, .. }: &Block) -> Option<Subject> {
    let endpoint = |name: &str| body.attributes.get(name).and_then(Expr::as_endpoint);
    Some(match &**kind {
        "moved" => Subject::Moved(MovedBlock { from: endpoint("from")?, to: endpoint("to")? }),
        "removed" => {
            let mut lifecycles = body.blocks.iter().filter(|block| &*block.kind == "lifecycle");
            let destroy = lifecycles.find_map(|lifecycle| lifecycle.body.attributes.get("destroy"));
            let destroy = destroy.map(|flag| !matches!(flag, Expr::Literal(Value::Bool(false))));
            Subject::Removed(RemovedBlock { from: endpoint("from")?, destroy })
        }
        "import" => match endpoint("to") {
            Some(to) => Subject::Import { to, is_exact: true },
            None => Subject::Import { to: without_keys(body.attributes.get("to")?)?, is_exact: false },
        },
        _ => return None,
    })
}

fn without_keys(reference: &Expr) -> Option<Endpoint> {
    let Expr::Traverse(base, accesses) = reference else { return None };
    let names = accesses.iter().filter(|access| matches!(access, Access::Attribute(_)));
    Expr::Traverse(base.clone(), names.cloned().collect()).as_endpoint()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_place_is_that_in_the_text_as_it_was_saved() {
        let block = "moved {\n  from = a.b\n  to = a.c\n}";
        let repaired = "locals {\n  a = { x = 1, x = 2 }\n  b = { for k in [] : k => k ?\n\n    1 : 2 }\n}\n# é\n";
        for line_end in ["\n", "\r\n"] {
            let text = format!("{repaired}{block} # why\n").replace('\n', line_end);
            let record = Record::all_in(Path::new("main.tf"), &text).unwrap().remove(0);
            assert_eq!((record.line, &text[record.span.unwrap()]), (8, &*block.replace('\n', line_end)));
        }
    }
}
