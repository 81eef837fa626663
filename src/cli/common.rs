//! The arguments that the commands share, and the session that they open.

use std::path::{Path, PathBuf};

use clap::{ArgAction, Args};
use rustc_hash::FxHashSet;

use super::error::CliError;
use super::session::Session;
use super::sources::{SourceArgs, Sources};
use super::{interactive, old_code, output};
use crate::address::Endpoint;
use crate::analysis::Analysis;
use crate::analysis::{BlockFault, FaultyBlock};
use crate::config::MovedBlock;
use crate::moves::BlockOptions;
use crate::render::report::{Detail, Report};
use crate::settings::{self, GivenPair, IgnoreRule, Origin, Qualified, Scoped, Settings};
use crate::stack::{Stack, StackId, by_root_module};
use crate::text::{counted, printable, shell_word};

#[derive(Args)]
pub(super) struct CommonArgs {
    #[command(flatten)]
    pub(super) sources: SourceArgs,
    /// The old code: a git revision (for a branch, the merge base), or a folder with the old copy of SOURCE
    #[arg(long, value_name = "REV|DIR")]
    base: Option<PathBuf>,
    /// With --base: run no engine, and judge by the code alone. With --recursive, every changed module
    #[arg(long, requires = "base", conflicts_with_all = ["dir", "states", "plan_arguments", "interactive", "verify"])]
    no_plan: bool,
    /// Take FROM and TO to be one object. Two resources or two modules pair all that they have in common. Write
    /// STATE:FROM to mean one workspace, environment or source
    #[arg(long, num_args = 2, value_names = ["FROM", "TO"])]
    pub(super) pair: Vec<Qualified>,
    /// Pair nothing at or under this address
    #[arg(long, value_name = "ADDRESS")]
    pub(super) keep_apart: Vec<Qualified>,
    /// Overlook a difference: everything:TYPE:ATTRIBUTE, whitespace:TYPE:ATTRIBUTE or prefix:TYPE:ATTRIBUTE:PREFIX
    #[arg(long, value_name = "RULE")]
    pub(super) ignore: Vec<IgnoreRule>,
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
    /// The base, under `--no-plan`.
    pub(super) fn code_only(&self) -> Option<&Path> {
        self.base.as_deref().filter(|_| self.no_plan)
    }

    pub(super) fn given_blocks(&self) -> Vec<MovedBlock> {
        let block = |ends: &[Qualified]| MovedBlock { from: ends[0].endpoint.clone(), to: ends[1].endpoint.clone() };
        self.pair.chunks_exact(2).map(block).collect()
    }

    /// The flags that say how to match, as they were given.
    pub(super) fn given_words(&self) -> Vec<String> {
        let pairs =
            self.pair.chunks_exact(2).flat_map(|ends| ["--pair".to_owned(), ends[0].to_string(), ends[1].to_string()]);
        let apart = self.keep_apart.iter().flat_map(|address| ["--keep-apart".to_owned(), address.to_string()]);
        pairs.chain(apart).chain(self.unscoped_words()).collect()
    }

    /// The flags that are the same for every state.
    fn unscoped_words(&self) -> Vec<String> {
        let mut words: Vec<String> =
            self.ignore.iter().flat_map(|rule| ["--ignore".to_owned(), rule.to_string()]).collect();
        for (flag, path) in [("--config", &self.config), ("--base", &self.base)] {
            words.extend(path.iter().flat_map(|path| [flag.to_owned(), path.display().to_string()]));
        }
        words.extend(self.no_plan.then(|| "--no-plan".to_owned()));
        words
    }

    /// For commands whose output is not the report: says on stderr what the report would have.
    pub(super) fn open(&self, in_modules: bool) -> Result<Session, CliError> {
        let session = self.open_quietly(in_modules)?;
        session.warn_of_notices();
        let analysis = &session.analysis;
        if self.verbose > 0 {
            output::note(&self.report(&session).without_next_step().text(false));
        }
        let is_left = |own: &&FaultyBlock| !matches!(own.fault, BlockFault::Undeclared { lacks_link: true });
        for (count, noun) in [
            (analysis.hazards.len(), "hazard"),
            (analysis.faulty_blocks.iter().filter(is_left).count(), "faulty moved block"),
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

    pub(super) fn open_quietly(&self, in_modules: bool) -> Result<Session, CliError> {
        self.open_with(in_modules, |_, _| {})
    }

    /// For a command that may be run again after it has made some of the given moves.
    pub(super) fn open_to_resume(&self) -> Result<Session, CliError> {
        self.open_with(false, |settings, stacks| {
            let has_arrived = |pair: &GivenPair| {
                let changes = || stacks.iter().flat_map(|stack| &stack.plan.changes);
                let wanted = |end: &Scoped<Endpoint>| {
                    changes().filter(|own| own.is_desired() && end.item.covers(&own.address)).collect::<Vec<_>>()
                };
                let arrivals = wanted(&pair.to);
                !arrivals.is_empty()
                    && arrivals.iter().all(|own| !own.action.creates())
                    && wanted(&pair.from).is_empty()
            };
            settings.pairs.retain(|pair| !has_arrived(pair));
        })
    }

    fn open_with(&self, in_modules: bool, adjust: impl Fn(&mut Settings, &[Stack])) -> Result<Session, CliError> {
        if self.interactive {
            interactive::require_terminal()?;
        }
        if self.no_plan {
            return Err(CliError::NeedsPlan);
        }
        // Before any plan is made, as a wrong revision would waste it.
        let base = self.base.as_deref().map(|name| old_code::open(name, &self.sources)).transpose()?;
        let mut sources = Sources::load(&self.sources, self.config.as_deref(), &self.given_blocks())?;
        if self.verify {
            sources.refuse_printed("--verify")?;
        }
        if self.sources.has_plan_arguments() && !self.verify && sources.stacks.iter().all(|own| own.engine.is_none()) {
            output::note(&"the arguments after -- do nothing, since every source is a file and nothing is planned");
        }
        let block_options =
            BlockOptions { in_modules: in_modules || self.sources.names_environments(), ..BlockOptions::default() };
        if block_options.in_modules || base.is_some() {
            sources.find_unit_sources();
        }
        let mut settings = self.settings(&sources.stacks)?;
        adjust(&mut settings, &sources.stacks);
        settings.hand_over_blocks(&mut sources.stacks);
        base.iter().try_for_each(|base| old_code::read(base, &mut sources.stacks, &settings))?;
        let analysis = Analysis::new(&sources.stacks, &settings)?;
        let mut session = Session { sources, settings, analysis, verification: None, block_options };
        if self.interactive {
            interactive::ask(&mut session, self.config.as_deref())?;
        }
        session.look_for_other_states();
        Ok(session)
    }

    /// The arguments with which another command finds the same moves, in all stacks or in one. Each follows a space.
    pub(super) fn arguments_for(&self, session: &Session, only: Option<StackId>) -> String {
        let stacks = session.stacks();
        let mut words = match only {
            Some(stack) => session.sources.words_for(stack).into_iter().chain(self.sources.engine_words()).collect(),
            None => self.sources.words(),
        };
        let spell = |address: &Scoped<Endpoint>| match only {
            Some(_) => address.item.to_string(),
            None => Qualified::of(address, stacks).to_string(),
        };
        // A flag that matches nothing is an error.
        let is_wanted = |pair: &&GivenPair| {
            let holds =
                |stack: StackId| stacks[stack].plan.changes.iter().any(|own| pair.from.item.covers(&own.address));
            pair.origin == Origin::Command && only.is_none_or(|stack| pair.from.applies_to(stack) && holds(stack))
        };
        let pairs = session.settings.pairs.iter().filter(is_wanted).map(|pair| [spell(&pair.from), spell(&pair.to)]);
        let blocks = stacks.iter().flat_map(|stack| &stack.given_blocks);
        let mut seen = FxHashSet::default();
        let pairs = pairs.chain(blocks.map(|block| [block.from.to_string(), block.to.to_string()]));
        words.extend(
            pairs.filter(|ends| seen.insert(ends.clone())).flat_map(|[from, to]| ["--pair".to_owned(), from, to]),
        );
        let is_meant = |address: &&Qualified| {
            only.zip(address.state.as_ref()).is_none_or(|(stack, name)| stacks[stack].is_called(name))
        };
        let apart = self.keep_apart.iter().filter(is_meant);
        let apart =
            apart.map(|address| if only.is_some() { address.endpoint.to_string() } else { address.to_string() });
        words.extend(apart.flat_map(|address| ["--keep-apart".to_owned(), address]));
        words.extend(self.unscoped_words());
        words.extend(session.verification.as_ref().map(|_| "--verify".to_owned()));
        let mut line: String = words.iter().map(|word| format!(" {}", shell_word(&printable(word)))).collect();
        // They are not repeated, since a -var among them may hold a secret.
        if self.sources.has_plan_arguments() {
            line.push_str(" -- YOUR_PLAN_ARGUMENTS");
        }
        line
    }

    pub(super) fn settings_file(&self) -> Option<&Path> {
        self.config.as_deref()
    }

    pub(super) fn report<'s>(&self, session: &'s Session) -> Report<'s> {
        let mut report = Report::new(session.stacks(), &session.analysis);
        report.verification = session.verification.as_ref();
        report.arguments = Some(self.arguments_for(session, None));
        report.block_options = session.block_options;
        report.detail = self.detail();
        report
    }

    pub(super) fn detail(&self) -> Detail {
        match self.verbose {
            0 => Detail::Folded,
            1 => Detail::EveryObject,
            2 => Detail::EveryDifference,
            _ => Detail::AgreeingValues,
        }
    }

    fn settings(&self, stacks: &[Stack]) -> Result<Settings, CliError> {
        let mut settings = Settings { ignore: self.ignore.clone(), ..Settings::default() };
        for ends in self.pair.chunks_exact(2) {
            let (from, to) = (ends[0].resolve(stacks, None)?, ends[1].resolve(stacks, None)?);
            settings.pairs.push(GivenPair { from, to, origin: Origin::Command });
        }
        for address in &self.keep_apart {
            settings.keep_apart.push(address.resolve(stacks, None)?);
        }
        for (path, own) in self.settings_files(stacks) {
            settings.extend(settings::read(&path, stacks, own.as_deref())?);
        }
        Ok(settings)
    }

    /// Each with the stacks of its folder, unless it is for all.
    fn settings_files(&self, stacks: &[Stack]) -> Vec<(PathBuf, Option<Vec<StackId>>)> {
        if let Some(path) = &self.config {
            return vec![(path.clone(), None)];
        }
        let here = Path::new(".").canonicalize().ok();
        let is_a_root_module = stacks.iter().any(|stack| Some(&stack.real_folder) == here.as_ref());
        let shared = (!is_a_root_module).then(|| (PathBuf::from(settings::FILE_NAME), None));
        let own = by_root_module(stacks).into_iter();
        let own = own.map(|group| (stacks[group[0]].folder.join(settings::FILE_NAME), Some(group)));
        shared.into_iter().chain(own).filter(|(path, _)| path.exists()).collect()
    }
}
