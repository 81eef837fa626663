//! Which `moved`, `removed` and `import` blocks have done their work in every state that reads them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::{Trace, Traced};
use crate::config::Record;
use crate::plan::PlanKind;
use crate::stack::{Stack, StackId};

pub(crate) struct Judged<'a> {
    /// Where the user edits it.
    pub(crate) path: PathBuf,
    /// `path` with links resolved.
    pub(crate) real_path: PathBuf,
    pub(crate) record: &'a Record,
    /// Whether root modules that were not given may read it too.
    pub(crate) is_shared: bool,
    /// Whether a link leads to the file, which must then stay even if it is empty.
    pub(crate) is_linked: bool,
    pub(crate) standing: Standing,
}

#[derive(PartialEq, Eq)]
pub(crate) enum Standing {
    Spent,
    /// In these states.
    Pending(Vec<StackId>),
    NotJudged(Doubt),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Doubt {
    #[error("a plan that reads it covers only a part of the configuration")]
    PartialPlan,
    #[error("a plan moves objects by blocks that were not read, and it may be a link in their chain")]
    UnreadBlocks,
    #[error("a state that reads it is empty, as after a wrong workspace or backend")]
    EmptyState,
    #[error("it is in a JSON file, which a program has probably written")]
    Json,
}

struct Readings<'a> {
    judged: Judged<'a>,
    pending: Vec<StackId>,
    doubt: Option<Doubt>,
}

/// In the order of their files. The blocks of installed modules are left out.
pub(crate) fn judge_blocks(stacks: &[Stack]) -> Vec<Judged<'_>> {
    let mut all: BTreeMap<(PathBuf, usize), Readings<'_>> = BTreeMap::new();
    for (id, stack) in StackId::enumerate(stacks) {
        let trace = Trace::new(stacks, id);
        let is_empty = !stack.plan.changes.iter().any(|change| change.is_stored());
        let doubt = match stack.plan.kind {
            PlanKind::Full if is_empty => Some(Doubt::EmptyState),
            PlanKind::Full => trace.is_incomplete.then_some(Doubt::UnreadBlocks),
            _ => Some(Doubt::PartialPlan),
        };
        for file in trace.blocks.chunk_by(|a, b| std::ptr::eq(a.module, b.module) && a.record.file == b.record.file) {
            let Some(path) = stack.file_of(file[0].module, &file[0].record.file) else { continue };
            let Ok(real_path) = path.canonicalize() else { continue };
            let is_shared = real_path.parent() != Some(&stack.real_folder);
            let is_linked = path.is_symlink();
            for (position, traced) in file.iter().enumerate() {
                let (path, real_path, record) = (path.clone(), real_path.clone(), traced.record);
                let key = (real_path.clone(), position);
                let judged = Judged { path, real_path, record, is_shared, is_linked, standing: Standing::Spent };
                let own = all.entry(key).or_insert(Readings { judged, pending: Vec::new(), doubt: None });
                own.pending.extend((is_pending(traced) && !own.pending.contains(&id)).then_some(id));
                own.doubt = own.doubt.or(doubt);
                own.judged.is_shared |= is_shared;
                own.judged.is_linked |= is_linked;
            }
        }
    }
    all.into_values().map(Readings::conclude).collect()
}

fn is_pending(traced: &Traced<'_>) -> bool {
    !traced.acts_on.is_empty() || !traced.skips.is_empty() || traced.prevents_implied_move
}

impl<'a> Readings<'a> {
    fn conclude(self) -> Judged<'a> {
        let doubt = self.doubt.or(self.judged.record.span.is_none().then_some(Doubt::Json));
        let standing = match doubt {
            _ if !self.pending.is_empty() => Standing::Pending(self.pending),
            Some(doubt) => Standing::NotJudged(doubt),
            None => Standing::Spent,
        };
        Judged { standing, ..self.judged }
    }
}

impl Judged<'_> {
    pub(crate) fn real_folder(&self) -> &Path {
        self.real_path.parent().unwrap_or(&self.real_path)
    }
}
