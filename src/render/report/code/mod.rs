//! The report on two versions of the code, with no plan. It shows the names of arguments, and never their values.

mod explanation;
mod json;
mod wording;

use std::path::Path;

use super::Detail;
use super::markdown::{self, Part};
use super::outline::{Entry, Section, Tone, capped, listed, noun, verdict_line};
use super::text::Page;
use crate::address::Endpoint;
use crate::diff::{Diff, Doubt, PlacedMove, Question, Removal, SourceId, Verdict};
use crate::render::blocks::moved_hcl;
use crate::text::{counted, printable, relative_to, shell_word};
pub(crate) use explanation::{explanation_json, explanation_text};

pub(crate) struct CodeReport<'a> {
    pub(crate) diff: &'a Diff,
    /// The old code, as the user named it.
    pub(crate) base: String,
    /// The current folder, without links.
    pub(crate) here: &'a Path,
    /// Set by `check`.
    pub(crate) verdict: Option<&'a Verdict>,
    pub(crate) detail: Detail,
    /// What a follow-up command needs to see the same, already quoted for the shell.
    pub(crate) arguments: String,
}

impl CodeReport<'_> {
    pub(crate) fn text(&self, is_coloured: bool) -> String {
        let mut page = Page::new(is_coloured);
        page.plain([self.heading()].into_iter().chain(self.notices().iter().map(|own| format!("Note: {own}"))));
        self.sections().iter().for_each(|section| page.section(section));
        if self.diff.moves().is_empty() {
            page.no_moves();
        }
        page.ending(self.verdict_line(), self.next_step())
    }

    pub(crate) fn markdown(&self) -> String {
        let counts = [
            (self.diff.moves().len(), "move"),
            (self.questions().count(), "undecided object"),
            (self.removals().count(), "removed resource"),
        ];
        let mut summary = markdown::title(&counts, "no moves, and nothing disappears");
        summary.extend(self.verdict_line().map(|(_, line)| format!("**{line}**\n")));
        let mut parts = vec![Part::of_lines("Notes", [self.heading()].into_iter().chain(self.notices()))];
        for section in self.sections() {
            if section.tone == Tone::Good {
                let blocks = self.block_files().into_iter().map(|(folder, hcl)| (Some(self.path(folder)), hcl));
                parts.push(Part::of_blocks(None, blocks));
            }
            parts.push(Part::of_section(section, false));
        }
        markdown::fitted(summary, parts, self.next_step())
    }

    /// For each module that gets any.
    pub(crate) fn block_files(&self) -> Vec<(&Path, String)> {
        let moves = self.diff.moves();
        let of_module = |same: &[PlacedMove<'_>]| moved_hcl(same.iter().map(|own| &own.found.block));
        let folders = moves.chunk_by(|a, b| a.folder == b.folder);
        folders.map(|same| (same[0].folder, of_module(same))).collect()
    }

    pub(crate) fn path(&self, path: &Path) -> String {
        printable(&relative_to(path, self.here).to_string_lossy()).into_owned()
    }

    fn heading(&self) -> String {
        let what = match self.diff.modules.as_slice() {
            [only] if only.folder == self.here => "the code".to_owned(),
            [only] => self.path(&only.folder),
            all => counted(all.len(), "changed module"),
        };
        format!("Compared {what} with {}, without a plan", printable(&self.base))
    }

    pub(crate) fn notices(&self) -> Vec<String> {
        let mut notices = Vec::new();
        for (id, module) in self.diff.sources() {
            notices.extend(module.is_new.then(|| {
                format!("{} has no code in the base, so nothing can have moved within it", self.path(&module.folder))
            }));
            notices.extend(
                module.is_gone.then(|| format!("{} is gone, with all its resources", self.path(&module.folder))),
            );
            notices
                .extend(module.renamed.iter().map(|(new, old)| format!("{} was {}", self.path(new), self.path(old))));
            notices.extend(module.passed_over.iter().map(|file| {
                format!(
                    "{} does not parse, but declares nothing that is compared; `terraform validate` says more",
                    self.path(file)
                )
            }));
            let unread: Vec<String> = module.findings.unread.iter().map(|call| self.name(id, call)).collect();
            notices.extend((!unread.is_empty()).then(|| {
                format!("not compared inside, as the code of one version is not here: {}; `terraform init` in both versions installs it", unread.join(", "))
            }));
            notices.extend(module.findings.repackaged.iter().map(|call| {
                format!("{} has another source, so any of its resources may disappear", self.name(id, call))
            }));
            notices.extend(module.findings.assumed.iter().map(|name| {
                format!("keys are spelled with the usual value of {name}; where it has another, only a plan finds their moves")
            }));
            notices.extend(
                module
                    .findings
                    .unused_pairs
                    .iter()
                    .filter(|_| self.diff.modules.len() == 1)
                    .map(|own| format!("the pair {} → {} matches nothing in this change", own.from, own.to)),
            );
        }
        let mut seen = std::collections::BTreeSet::new();
        notices.retain(|own| seen.insert(own.clone()));
        notices
    }

    /// An address for people, with its module's folder where there are several.
    pub(crate) fn name(&self, source: SourceId, address: &Endpoint) -> String {
        match self.diff.modules.len() {
            1 => address.to_string(),
            _ => format!("{address} in {}", self.path(&self.diff.source(source).folder)),
        }
    }

    pub(crate) fn questions(&self) -> impl Iterator<Item = (SourceId, &Question)> {
        self.diff.sources().flat_map(|(id, module)| module.findings.questions.iter().map(move |own| (id, own)))
    }

    /// Those that no question is about.
    pub(crate) fn removals(&self) -> impl Iterator<Item = (SourceId, &Removal)> {
        let all =
            self.diff.sources().flat_map(|(id, module)| module.findings.removals.iter().map(move |own| (id, own)));
        all.filter(|(_, own)| !own.is_undecided)
    }

    fn sections(&self) -> Vec<Section> {
        let (moves, accepted) = (self.diff.moves(), self.verdict.map_or(&[][..], |verdict| &verdict.accepted));
        let mut sections = vec![
            Section {
                title: format!(
                    "{} with no block, destroyed wherever the change is applied",
                    counted(self.removals().count(), "removed resource")
                ),
                tone: Tone::Danger,
                entries: capped(Detail::EveryObject, self.removals(), |(id, own)| self.removal_entry(id, own)),
            },
            Section {
                title: format!("{} undecided", self.questions().count()),
                tone: Tone::Doubt,
                entries: capped(self.detail, self.questions(), |(id, own)| self.question_entry(id, own)),
            },
            Section {
                title: counted(moves.len(), "move"),
                tone: Tone::Good,
                entries: capped(self.detail, &moves, |own| self.move_entry(own)),
            },
            Section {
                title: format!("{} accepted in the settings", accepted.len()),
                tone: Tone::Doubt,
                entries: capped(self.detail, accepted, |(own, reason)| Entry {
                    headline: format!("{} ({})", self.name(own.source, &own.address), noun(own.kind)),
                    details: reason.iter().map(|reason| printable(reason).into_owned()).collect(),
                }),
            },
        ];
        sections.retain(|section| !section.entries.is_empty());
        sections
    }

    fn move_entry(&self, PlacedMove { source, folder, found, .. }: &PlacedMove<'_>) -> Entry {
        let is_plain = self.diff.modules.len() == 1 && *folder == self.diff.source(*source).folder;
        let home = if is_plain { String::new() } else { format!(" in {}", self.path(folder)) };
        let mut details = vec![wording::evidence(&found.evidence)];
        let verb = if found.may_replace { "written differently, which may replace it" } else { "written differently" };
        let names = found.differences.iter().map(|name| printable(name).into_owned());
        details.extend((!found.differences.is_empty()).then(|| format!("{verb}: {}", listed(self.detail, names))));
        Entry { headline: format!("{} → {}{home}", found.block.from, found.block.to), details }
    }

    pub(crate) fn question_headline(&self, source: SourceId, question: &Question) -> String {
        let (from, to) =
            (self.name(source, &question.from), listed(self.detail, question.to.iter().map(ToString::to_string)));
        match &question.doubt {
            _ if question.to == [question.from.clone()] => format!("{from} may have other keys now"),
            Doubt::Blocked(_) => format!("{from} is {to}"),
            Doubt::Refused(_) if question.to.len() > 1 => format!("{from} may be one of {to}"),
            Doubt::Refused(_) => format!("{from} may be {to}"),
        }
    }

    fn question_entry(&self, source: SourceId, question: &Question) -> Entry {
        let mut details = vec![format!("but {}", wording::doubt(&question.doubt))];
        if question.can_be_paired() {
            let folder =
                (self.diff.modules.len() > 1).then(|| format!("{}:", self.path(&self.diff.source(source).folder)));
            let from = format!("{}{}", folder.unwrap_or_default(), question.from);
            details.push(format!(
                "if so, pass: --pair {} {}",
                shell_word(&from),
                shell_word(&question.to[0].to_string())
            ));
        }
        Entry { headline: self.question_headline(source, question), details }
    }

    fn removal_entry(&self, source: SourceId, removal: &Removal) -> Entry {
        let stranded = removal
            .stranded_at
            .iter()
            .map(|place| format!("a moved block takes it to {place}, which the code does not declare"));
        Entry { headline: self.name(source, &removal.address), details: stranded.collect() }
    }

    fn verdict_line(&self) -> Option<(bool, String)> {
        let failures = &self.verdict?.failures;
        Some((failures.is_empty(), verdict_line(failures.iter().map(|own| own.kind))))
    }

    fn next_step(&self) -> Option<String> {
        (!self.diff.moves().is_empty()).then(|| format!("tfmoved blocks --write{}", self.arguments))
    }
}
