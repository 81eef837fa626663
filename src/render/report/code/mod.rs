//! The report on two versions of the code, with no plan. It shows the names of arguments, and never their values.

mod explanation;
mod findings;
mod json;
mod wording;

use std::path::Path;

use super::Detail;
use super::markdown::{self, Part};
use super::outline::{ENDING_LINES, Entry, PAGE_LINES, Section, Tone, rows_beside};
use super::page::Page;
use super::verdict::{Conclusion, Doubts, headline, noun};
use crate::address::Endpoint;
use crate::diff::{Diff, Doubt, Findings, Gap, PlacedMove, Question, Removal, SourceId, Verdict};
use crate::render::blocks::moved_hcl;
use crate::settings::FindingKind;
use crate::text::{counted, printable, relative_to, shell_word};
use crate::value::Text;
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
        page.heading(&self.heading());
        self.sections().iter().for_each(|section| page.section(section));
        page.ending(self.conclusion(), self.next_step())
    }

    pub(crate) fn markdown(&self) -> String {
        let otherwise = if self.is_partial() {
            "no moves found, but not everything was compared"
        } else {
            "no moves found in the code"
        };
        let mut summary = markdown::title(&self.dangers(), self.diff.moves().len(), otherwise);
        summary.extend(self.conclusion().map(|own| format!("**{}**\n", own.line)));
        let mut parts = vec![Part::of_lines("Notes", [self.comparison()].into_iter().chain(self.notices()))];
        parts.extend(self.sections().into_iter().map(Part::of_section));
        let blocks = self.block_files().into_iter().map(|(folder, hcl)| (Some(self.path(folder)), hcl));
        parts.push(Part::of_blocks(None, blocks));
        markdown::fitted(summary, parts, self.next_step())
    }

    fn heading(&self) -> Vec<String> {
        let notes = self.notices().into_iter().map(|own| format!("Note: {own}"));
        [headline(&self.dangers(), self.diff.moves().len()), self.comparison()].into_iter().chain(notes).collect()
    }

    fn dangers(&self) -> [(usize, &'static str); 3] {
        let [crossed, undecided] = [true, false].map(|is_crossed| self.asked(is_crossed).count());
        [
            (crossed, "crossed object"),
            (undecided, noun(FindingKind::Undecided)),
            (self.removals().count(), "removed resource"),
        ]
    }

    /// The questions that a faulty block raises, or the others.
    fn asked(&self, is_crossed: bool) -> impl Iterator<Item = (SourceId, &Question)> {
        self.questions().filter(move |(_, own)| own.is_crossed() == is_crossed)
    }

    /// For each module that gets any.
    pub(crate) fn block_files(&self) -> Vec<(&Path, String)> {
        let moves = self.diff.moves();
        let of_module =
            |same: &[PlacedMove<'_>]| moved_hcl(&Vec::from_iter(same.iter().flat_map(|own| own.found.blocks())));
        let folders = moves.chunk_by(|a, b| a.folder == b.folder);
        folders.map(|same| (same[0].folder, of_module(same))).collect()
    }

    pub(crate) fn path(&self, path: &Path) -> String {
        printable(&relative_to(path, self.here).to_string_lossy()).into_owned()
    }

    fn comparison(&self) -> String {
        let what = match self.diff.modules.as_slice() {
            [only] if only.folder == self.here => "the code".to_owned(),
            [only] => self.path(&only.folder),
            all => counted(all.len(), "changed module"),
        };
        format!("Compared {what} with {}, without a plan", printable(&self.base))
    }

    /// Whether a note says that some of the change was not compared.
    fn is_partial(&self) -> bool {
        let is_partial =
            |own: &Findings| !(own.unread.is_empty() && own.repackaged.is_empty() && own.narrowed.is_empty());
        !self.diff.gaps.is_empty()
            || self.diff.modules.iter().any(|own| !own.narrowed.is_empty() || is_partial(&own.findings))
    }

    fn gap_notices(&self) -> Vec<String> {
        let (mut files, mut notices) = (Vec::new(), Vec::new());
        for gap in &self.diff.gaps {
            match gap {
                Gap::Values(file) => files.push(self.path(file)),
                Gap::GoneUnit(folder) => notices.push(format!(
                    "the Terragrunt unit {} is gone; if it was moved and its state key comes from its path, move its state too",
                    self.path(folder)
                )),
                Gap::Submodule(folder) => notices.push(format!(
                    "the submodule {} has changed, and its code was not compared; a plan shows what moves or disappears",
                    self.path(folder)
                )),
                Gap::LeftOut(folder) => notices.push(format!(
                    "{} has changed, and was not compared as the sparse checkout lacks it; `git sparse-checkout add` brings it",
                    self.path(folder)
                )),
            }
        }
        notices.extend((!files.is_empty()).then(|| values_notice(&self.detail.listed(files.into_iter()))));
        notices
    }

    pub(crate) fn notices(&self) -> Vec<String> {
        let mut notices = self.gap_notices();
        notices
            .extend(self.diff.moves().iter().filter_map(|own| own.found.conversion.as_ref()).map(wording::conversion));
        for (id, module) in self.diff.sources() {
            notices.extend((!module.narrowed.is_empty()).then(|| {
                let names = self.detail.listed(module.narrowed.iter().map(|name| format!("var.{}", printable(name))));
                let home = (self.diff.modules.len() > 1).then(|| format!(" in {}", self.path(&module.folder)));
                values_notice(&format!("the default of {names}{}", home.unwrap_or_default()))
            }));
            notices.extend((!module.findings.narrowed.is_empty()).then(|| {
                let argument =
                    |(call, name): &(Endpoint, Text)| format!("{} of {}", printable(name), self.name(id, call));
                values_notice(&self.detail.listed(module.findings.narrowed.iter().map(argument)))
            }));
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

    fn all_removals(&self) -> impl Iterator<Item = (SourceId, &Removal)> {
        self.diff.sources().flat_map(|(id, module)| module.findings.removals.iter().map(move |own| (id, own)))
    }

    /// Those that no question is about.
    pub(crate) fn removals(&self) -> impl Iterator<Item = (SourceId, &Removal)> {
        self.all_removals().filter(|(_, own)| !own.is_undecided)
    }

    fn sections(&self) -> Vec<Section> {
        let [crossed, questions] =
            [(true, "crossed by a moved block", Tone::Danger), (false, "undecided", Tone::Doubt)].map(
                |(is_crossed, what, tone)| Section {
                    title: format!("{} {what}", self.asked(is_crossed).count()),
                    tone,
                    entries: self.detail.capped(self.asked(is_crossed), |(id, own)| self.question_entry(id, own)),
                },
            );
        let removed = counted(self.removals().count(), "removed resource");
        let removals = Section {
            title: format!("{removed} with no block, destroyed wherever the change is applied"),
            tone: Tone::Danger,
            entries: self.removals().map(|(id, own)| self.removal_entry(id, own)).collect(),
        };
        let accepted = self.verdict.map_or(&[][..], |verdict| &verdict.accepted);
        let accepted = Section {
            title: format!("{} accepted in the settings", accepted.len()),
            tone: Tone::Doubt,
            entries: self.detail.capped(accepted, |(own, reason)| Entry {
                headline: format!("{} ({})", self.name(own.source, &own.address), noun(own.kind)),
                details: reason.iter().map(|reason| printable(reason).into_owned()).collect(),
            }),
        };
        let used = self.heading().len()
            + ENDING_LINES
            + [&crossed, &questions, &removals, &accepted].map(Section::height).iter().sum::<usize>();
        let mut sections = vec![crossed, questions, removals, self.move_section(used), accepted];
        sections.retain(|section| !section.entries.is_empty());
        sections
    }

    fn move_section(&self, other_lines: usize) -> Section {
        let mut moves = self.diff.moves();
        let entries = self.detail.capped(&moves, |own| self.move_entry(own));
        let mut section = Section { title: counted(moves.len(), "move"), tone: Tone::Good, entries };
        if self.detail.folds() && !moves.is_empty() && other_lines + section.height() > PAGE_LINES {
            moves.sort_by_key(|own| (!own.found.may_replace, own.found.differences.is_empty()));
            // The title, the empty line before it and the last row.
            let shown = rows_beside(other_lines + 3).min(moves.len());
            let more = (shown < moves.len()).then(|| format!("… and {} more; ", moves.len() - shown));
            section.entries = moves[..shown].iter().map(|own| self.move_row(own)).collect();
            section.entries.push(Entry::row(format!("{}-v shows each with its evidence", more.unwrap_or_default())));
        }
        section
    }

    fn move_row(&self, placed: &PlacedMove<'_>) -> Entry {
        let remark = match (placed.found.may_replace, placed.found.differences.is_empty()) {
            (true, _) => "  (maybe replaced)",
            (false, false) => "  (written differently)",
            (false, true) => "",
        };
        Entry::row(self.move_entry(placed).headline + remark)
    }

    fn move_entry(&self, PlacedMove { source, folder, found, .. }: &PlacedMove<'_>) -> Entry {
        let is_plain = self.diff.modules.len() == 1 && *folder == self.diff.source(*source).folder;
        let home = if is_plain { String::new() } else { format!(" in {}", self.path(folder)) };
        let mut details = vec![wording::evidence(&found.evidence)];
        let verb = if found.may_replace { "written differently, which may replace it" } else { "written differently" };
        let names = found.differences.iter().map(|name| printable(name).into_owned());
        details.extend((!found.differences.is_empty()).then(|| format!("{verb}: {}", self.detail.listed(names))));
        let names = self.detail.listed(found.overridable.iter().map(|name| printable(name).into_owned()));
        details.extend((!names.is_empty()).then(|| format!("the same unless a caller sets a new variable: {names}")));
        Entry { headline: format!("{} → {}{home}", found.block.from, found.block.to), details }
    }

    pub(crate) fn question_headline(&self, source: SourceId, question: &Question) -> String {
        let (from, to) =
            (self.name(source, &question.from), self.detail.listed(question.to.iter().map(ToString::to_string)));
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
                (self.diff.modules.len() > 1).then(|| match self.path(&self.diff.source(source).folder).as_str() {
                    // A lone dot is easily missed in front of an address.
                    "." => "./:".to_owned(),
                    folder => format!("{folder}:"),
                });
            let from = format!("{}{}", folder.unwrap_or_default(), question.from);
            details.push(format!(
                "{}{}, pass: --pair {} {}",
                if question.to.len() == 1 { "if so" } else { "if it is the first of those" },
                if question.keeps_open_keys { ", and each instance keeps its key or index" } else { "" },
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
        let switch =
            removal.is_switched_off.then(|| "a new variable switches it off, unless a caller sets that".to_owned());
        Entry { headline: self.name(source, &removal.address), details: stranded.chain(switch).collect() }
    }

    pub(crate) fn conclusion(&self) -> Option<Conclusion> {
        let Verdict { failures, accepted } = self.verdict?;
        let are_accepted = accepted.iter().any(|(own, _)| own.kind == FindingKind::Undecided);
        let doubts = Doubts {
            undecided: self.asked(false).count(),
            are_accepted,
            is_partial: self.is_partial(),
            ..Doubts::default()
        };
        Some(Conclusion::new(failures.iter().map(|own| noun(own.kind)), &doubts))
    }

    fn next_step(&self) -> Option<String> {
        let command = format!("tfmoved blocks --write{}", self.arguments);
        if !self.diff.moves().is_empty() {
            return Some(command);
        }
        let can_be_answered = self.questions().any(|(_, own)| own.can_be_paired());
        can_be_answered.then(|| command + "  # with each --pair above that is right")
    }
}

fn values_notice(place: &str) -> String {
    format!(
        "values changed in {place}, and the instances that they make were not compared; a plan shows a key that is renamed or gone"
    )
}
