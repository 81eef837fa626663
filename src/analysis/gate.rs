//! Whether the findings fail `check`.

use super::{Analysis, Hazard};
use crate::settings::{Acceptance, FindingKind, Scoped};
use crate::stack::{ChangeId, Stack};

pub(crate) struct Verdict {
    pub(crate) failures: Vec<(FindingKind, ChangeId)>,
    /// Findings that would fail, with the reason given for accepting each.
    pub(crate) accepted: Vec<(FindingKind, ChangeId, Option<String>)>,
    /// Acceptances that cover no finding.
    pub(crate) unused: Vec<Acceptance>,
}

impl Analysis {
    /// Moves, hazards and faulty blocks always fail; `also_failing` adds other kinds.
    pub(crate) fn verdict(
        &self,
        stacks: &[Stack],
        also_failing: &[FindingKind],
        acceptances: &[Scoped<Acceptance>],
    ) -> Verdict {
        let replaced = self
            .replacements
            .iter()
            .flat_map(|replacement| replacement.cascade.iter().map(|(id, _)| *id).chain([replacement.id]));
        let destroyed = self.deletions.iter().map(|deletion| deletion.id).chain(replaced);
        let findings = (self.hazards.iter().map(|hazard| (FindingKind::Hazard, hazard.address)))
            .chain(self.faulty_blocks.iter().map(|faulty| (FindingKind::Block, faulty.objects[0])))
            .chain(self.moves.iter().map(|found| (FindingKind::Move, found.pair.from)))
            .chain(self.open_questions().map(|id| (FindingKind::Undecided, id)))
            .chain(self.possible_hazards.iter().map(|hazard| (FindingKind::Undecided, hazard.address)))
            .chain(destroyed.map(|id| (FindingKind::Destroy, id)));
        let mut is_used = vec![false; acceptances.len()];
        let mut verdict = Verdict { failures: Vec::new(), accepted: Vec::new(), unused: Vec::new() };
        for (kind, id) in findings {
            let covering: Vec<usize> =
                (0..acceptances.len()).filter(|own| covers(&acceptances[*own], kind, id, stacks)).collect();
            covering.iter().for_each(|position| is_used[*position] = true);
            match covering.first().copied() {
                _ if matches!(kind, FindingKind::Undecided | FindingKind::Destroy) && !also_failing.contains(&kind) => {
                }
                Some(position) => verdict.accepted.push((kind, id, acceptances[position].item.reason.clone())),
                None => verdict.failures.push((kind, id)),
            }
        }
        verdict.failures.dedup();
        verdict.accepted.dedup();
        verdict.unused = acceptances
            .iter()
            .zip(is_used)
            .filter(|(_, is_used)| !is_used)
            .map(|(acceptance, _)| acceptance.item.clone())
            .collect();
        verdict
    }
}

pub(crate) fn is_accepted(hazard: &Hazard, stacks: &[Stack], acceptances: &[Scoped<Acceptance>]) -> bool {
    acceptances.iter().any(|acceptance| covers(acceptance, FindingKind::Hazard, hazard.address, stacks))
}

fn covers(acceptance: &Scoped<Acceptance>, kind: FindingKind, id: ChangeId, stacks: &[Stack]) -> bool {
    acceptance.item.finding == kind
        && acceptance.applies_to(id.stack)
        && (acceptance.item.address.covers(&id.of(stacks).address)
            || kind == FindingKind::Block && acceptance.item.address.covers(id.of(stacks).stored_address()))
}
