//! The findings of several modules side by side, and whether they fail `check`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::{Findings, Gap, Move};
use crate::address::{Endpoint, ModuleInstance};
use crate::config::MovedBlock;
use crate::moves::rebased;
use crate::settings::{Acceptance, FindingKind};
use crate::value::Text;

/// One folder that was asked about.
pub(crate) struct ModuleDiff {
    /// Without links.
    pub(crate) folder: PathBuf,
    pub(crate) findings: Rc<Findings>,
    /// The local modules beneath it that get blocks of their own.
    pub(crate) inner: Vec<InnerModule>,
    /// The folders that were compared with one of another name, and that one.
    pub(crate) renamed: BTreeMap<PathBuf, PathBuf>,
    /// The files that do not parse, and declare nothing that is compared.
    pub(crate) passed_over: Vec<PathBuf>,
    /// The variables whose default has lost an entry.
    pub(crate) narrowed: Vec<Text>,
    /// The base has no such folder.
    pub(crate) is_new: bool,
    /// Only the base has it.
    pub(crate) is_gone: bool,
    pub(crate) accepted: Vec<Acceptance>,
}

pub(crate) struct InnerModule {
    pub(crate) folder: PathBuf,
    pub(crate) findings: Rc<Findings>,
    /// Without open keys.
    pub(crate) instances: Vec<ModuleInstance>,
}

/// A module's position among those that were asked about.
#[derive(Clone, Copy, PartialEq, Eq, Hash, serde::Serialize)]
#[serde(transparent)]
pub(crate) struct SourceId(usize);

pub(crate) struct Diff {
    pub(crate) modules: Vec<ModuleDiff>,
    pub(crate) gaps: BTreeSet<Gap>,
}

/// A move, with the module that gets its block.
pub(crate) struct PlacedMove<'a> {
    pub(crate) source: SourceId,
    pub(crate) folder: &'a Path,
    pub(crate) found: &'a Move,
    /// The instances of that module in the source. For the source itself, the root.
    instances: &'a [ModuleInstance],
}

pub(crate) struct Finding {
    pub(crate) kind: FindingKind,
    pub(crate) source: SourceId,
    pub(crate) address: Endpoint,
}

pub(crate) struct Verdict {
    pub(crate) failures: Vec<Finding>,
    /// Findings that would fail, with the reason given for accepting each.
    pub(crate) accepted: Vec<(Finding, Option<String>)>,
}

impl PlacedMove<'_> {
    /// What the block says of each instance of its module, relative to the source.
    pub(crate) fn ends(&self) -> Vec<MovedBlock> {
        let MovedBlock { from, to } = &self.found.block;
        let within = |module: &ModuleInstance| MovedBlock {
            from: rebased(from, 0, module.steps()),
            to: rebased(to, 0, module.steps()),
        };
        if self.instances.is_empty() {
            vec![self.found.block.clone()]
        } else {
            self.instances.iter().map(within).collect()
        }
    }
}

impl Diff {
    pub(crate) fn sources(&self) -> impl Iterator<Item = (SourceId, &ModuleDiff)> {
        (0..).map(SourceId).zip(&self.modules)
    }

    pub(crate) fn source(&self, id: SourceId) -> &ModuleDiff {
        &self.modules[id.0]
    }

    /// Each once, however many of the sources call its module.
    pub(crate) fn moves(&self) -> Vec<PlacedMove<'_>> {
        let own = self.sources().map(|(id, module)| (id, &*module.folder, &*module.findings, &[][..]));
        let inner = self.sources().flat_map(|(id, module)| {
            module.inner.iter().map(move |own| (id, &*own.folder, &*own.findings, &*own.instances))
        });
        let mut folders: BTreeMap<&Path, (SourceId, &Findings, &[ModuleInstance])> = BTreeMap::new();
        for (id, folder, findings, instances) in own.chain(inner) {
            // A caller may hand a module further pairs of the user's.
            if folders.get(folder).is_none_or(|(_, known, _)| known.moves.len() < findings.moves.len()) {
                folders.insert(folder, (id, findings, instances));
            }
        }
        let placed = folders.into_iter().flat_map(|(folder, (source, findings, instances))| {
            findings.moves.iter().map(move |found| PlacedMove { source, folder, found, instances })
        });
        placed.collect()
    }

    /// Moves always fail; `also_failing` adds other kinds.
    pub(crate) fn verdict(&self, also_failing: &[FindingKind]) -> Verdict {
        let finding = |kind, source, address: &Endpoint| Finding { kind, source, address: address.clone() };
        let mut findings: Vec<Finding> =
            self.moves().iter().map(|own| finding(FindingKind::Move, own.source, &own.ends()[0].from)).collect();
        for (id, module) in self.sources() {
            let stranded = module.findings.removals.iter().filter(|own| own.stranded_at.is_some());
            findings.extend(stranded.map(|own| finding(FindingKind::Block, id, &own.address)));
            let crossed = module.findings.questions.iter().filter(|own| own.is_crossed());
            findings.extend(crossed.map(|own| finding(FindingKind::Block, id, &own.from)));
        }
        for (id, module) in self.sources().filter(|_| also_failing.contains(&FindingKind::Undecided)) {
            findings.extend(module.findings.questions.iter().map(|own| finding(FindingKind::Undecided, id, &own.from)));
        }
        for (id, module) in self.sources().filter(|_| also_failing.contains(&FindingKind::Destroy)) {
            findings.extend(module.findings.removals.iter().map(|own| finding(FindingKind::Destroy, id, &own.address)));
        }
        let mut verdict = Verdict { failures: Vec::new(), accepted: Vec::new() };
        for finding in findings {
            let mut acceptances = self.source(finding.source).accepted.iter();
            match acceptances
                .find(|own| own.finding == finding.kind && super::sides::is_named_by(&finding.address, &own.address))
            {
                Some(acceptance) => verdict.accepted.push((finding, acceptance.reason.clone())),
                None => verdict.failures.push(finding),
            }
        }
        verdict
    }
}
