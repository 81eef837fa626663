//! The arguments that the commands share, and the session that they open.

use std::path::{Path, PathBuf};

use clap::{ArgAction, Args};

use super::error::CliError;
use super::session::Session;
use super::sources::{self, SourceArgs};
use super::{interactive, output};
use crate::address::Endpoint;
use crate::analysis::Analysis;
use crate::render::report::{Detail, Report};
use crate::settings::{self, GivenPair, IgnoreRule, Origin, Scoped, Settings, SettingsError};
use crate::stack::{Stack, StackId};
use crate::text::{counted, printable, shell_word};

#[derive(Args)]
pub(super) struct CommonArgs {
    #[command(flatten)]
    pub(super) sources: SourceArgs,
    /// Take FROM and TO to be one object. Two resources or two modules pair all that they have in common
    #[arg(long, num_args = 2, value_names = ["FROM", "TO"])]
    pair: Vec<Endpoint>,
    /// Pair nothing at or under this address
    #[arg(long, value_name = "ADDRESS")]
    keep_apart: Vec<Endpoint>,
    /// Overlook a difference: everything:TYPE:ATTRIBUTE, whitespace:TYPE:ATTRIBUTE or prefix:TYPE:ATTRIBUTE:PREFIX
    #[arg(long, value_name = "RULE")]
    ignore: Vec<IgnoreRule>,
    /// The settings file [default: .tfmoved.toml in each root module's folder and in the current one]
    #[arg(long, value_name = "FILE", value_hint = clap::ValueHint::FilePath)]
    config: Option<PathBuf>,
    /// Ask about each undecided object
    #[arg(long)]
    interactive: bool,
    /// Prove the moves with a real plan, without touching the folder or the state
    #[arg(long)]
    pub(super) verify: bool,
    /// More evidence: -v lists every object, -vv every difference, -vvv also the values that agree
    #[arg(short, long, action = ArgAction::Count)]
    verbose: u8,
}

impl CommonArgs {
    /// For commands whose output is not the report: says on stderr what the report would have.
    pub(super) fn open(&self) -> Result<Session, CliError> {
        let session = self.open_quietly()?;
        session.warn_of_notices();
        let analysis = &session.analysis;
        if self.verbose > 0 {
            let mut report = Report::new(session.stacks(), analysis);
            report.detail = self.detail();
            output::note(&report.text(false));
        }
        for (count, noun) in [
            (analysis.hazards.len(), "hazard"),
            (analysis.possible_hazards.len(), "possible hazard"),
            (analysis.open_questions().count(), "undecided object"),
        ] {
            if count > 0 {
                output::warning(&format_args!(
                    "the plan has {}; read `tfmoved report` before you apply",
                    counted(count, noun)
                ));
            }
        }
        if let Some(scope) = analysis.moves.iter().find_map(|found| found.unconfirmed_scope.as_ref()) {
            output::warning(&format_args!(
                "the plan does not say whether some moves stay in one {scope}; `tfmoved report` names them"
            ));
        }
        Ok(session)
    }

    pub(super) fn open_quietly(&self) -> Result<Session, CliError> {
        if self.interactive {
            interactive::require_terminal()?;
        }
        let sources = sources::load(&self.sources)?;
        let settings = self.settings(&sources.stacks)?;
        let analysis = Analysis::new(&sources.stacks, &settings)?;
        let mut session = Session { sources, settings, analysis, verification: None };
        if self.interactive {
            interactive::ask(&mut session, self.config.as_deref())?;
        }
        Ok(session)
    }

    /// The arguments with which another command finds the same moves, each after a space.
    pub(super) fn repeatable_arguments(&self, session: &Session) -> String {
        let pairs = session.settings.pairs.iter().filter(|pair| pair.origin == Origin::Command);
        let mut words = self.sources.words();
        words
            .extend(pairs.flat_map(|pair| ["--pair".to_owned(), pair.from.item.to_string(), pair.to.item.to_string()]));
        words.extend(self.keep_apart.iter().flat_map(|address| ["--keep-apart".to_owned(), address.to_string()]));
        words.extend(self.ignore.iter().flat_map(|rule| ["--ignore".to_owned(), rule.to_string()]));
        words.extend(self.config.iter().flat_map(|path| ["--config".to_owned(), path.display().to_string()]));
        words.extend(session.verification.as_ref().map(|_| "--verify".to_owned()));
        let mut line: String = words.iter().map(|word| format!(" {}", shell_word(&printable(word)))).collect();
        // They are not repeated, since a -var among them may hold a secret.
        if self.sources.has_plan_arguments() {
            line.push_str(" -- YOUR_PLAN_ARGUMENTS");
        }
        line
    }

    pub(super) fn detail(&self) -> Detail {
        match self.verbose {
            0 => Detail::Folded,
            1 => Detail::EveryObject,
            2 => Detail::EveryDifference,
            _ => Detail::AgreeingValues,
        }
    }

    fn settings(&self, stacks: &[Stack]) -> Result<Settings, SettingsError> {
        let pair = |ends: &[Endpoint]| GivenPair {
            from: Scoped::anywhere(ends[0].clone()),
            to: Scoped::anywhere(ends[1].clone()),
            origin: Origin::Command,
        };
        let mut settings = Settings {
            pairs: self.pair.chunks_exact(2).map(pair).collect(),
            keep_apart: self.keep_apart.iter().cloned().map(Scoped::anywhere).collect(),
            ignore: self.ignore.clone(),
            ..Settings::default()
        };
        for (path, stack) in self.settings_files(stacks) {
            settings.extend(settings::read(&path, stack)?);
        }
        Ok(settings)
    }

    fn settings_files(&self, stacks: &[Stack]) -> Vec<(PathBuf, Option<StackId>)> {
        if let Some(path) = &self.config {
            return vec![(path.clone(), None)];
        }
        let here = Path::new(".").canonicalize().ok();
        let is_a_root_module = stacks.iter().any(|stack| stack.folder.canonicalize().ok() == here);
        let shared = (!is_a_root_module).then(|| (PathBuf::from(settings::FILE_NAME), None));
        let own = StackId::enumerate(stacks).map(|(id, stack)| (stack.folder.join(settings::FILE_NAME), Some(id)));
        shared.into_iter().chain(own).filter(|(path, _)| path.exists()).collect()
    }
}
