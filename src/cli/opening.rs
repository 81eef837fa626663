//! From the arguments to a session: sources loaded, settings gathered, plans analysed.

use super::common::CommonArgs;
use super::error::CliError;
use super::session::Session;
use super::sources::{Shown, Sources};
use super::{interactive, old_code, output, prompt};
use crate::address::Endpoint;
use crate::analysis::Analysis;
use crate::moves::BlockOptions;
use crate::render::report::{Detail, Report};
use crate::settings::{self, GivenPair, Origin, Scoped, Settings};
use crate::stack::Stack;

impl CommonArgs {
    /// For commands whose output is not the report: says on stderr what the report would have.
    pub(super) fn open(&self, in_modules: bool) -> Result<Session, CliError> {
        let shown = if self.detail() == Detail::Folded { Shown::Other } else { Shown::TextReport };
        let session = self.open_with(in_modules, shown, |_, _| {})?;
        if shown == Shown::Other {
            session.warn_of_notices();
            session.warn_of_findings();
        } else {
            output::note(&self.report(&session).without_next_step().text(false));
        }
        Ok(session)
    }

    pub(super) fn open_quietly(&self, shown: Shown) -> Result<Session, CliError> {
        self.open_with(false, shown, |_, _| {})
    }

    /// For a command that may be run again after it has made some of the given moves.
    pub(super) fn open_to_resume(&self) -> Result<Session, CliError> {
        self.open_with(false, Shown::TextReport, |settings, stacks| {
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

    fn open_with(
        &self,
        in_modules: bool,
        shown: Shown,
        adjust: impl Fn(&mut Settings, &[Stack]),
    ) -> Result<Session, CliError> {
        if self.interactive {
            prompt::require_terminal()?;
        }
        if self.code_only().is_some() {
            return Err(CliError::NeedsPlan);
        }
        // Before any plan is made, as a wrong revision would waste it.
        let base = self.base.as_deref().map(|name| old_code::open(name, &self.sources)).transpose()?;
        let mut sources = Sources::load(&self.sources, self.settings_file(), &self.given_blocks(), shown)
            .map_err(|error| error.with_remedy(&self.arguments_as_given()))?;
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
        } else if shown == Shown::Locations {
            sources.locate_unit_sources();
        }
        let mut settings = self.settings_of_flags(&sources.stacks)?;
        let saved = settings::read_all(self.settings_file(), &sources.stacks)?;
        settings.extend(saved.clone());
        adjust(&mut settings, &sources.stacks);
        settings.hand_over_blocks(&mut sources.stacks);
        base.iter().try_for_each(|base| old_code::read(base, &mut sources.stacks, &settings))?;
        let analysis = Analysis::new(&sources.stacks, &settings)?;
        let invocation = self.invocation();
        let mut session = Session {
            invocation,
            sources,
            settings,
            saved,
            analysis,
            verification: None,
            block_options,
            was_asked: false,
        };
        if self.interactive {
            interactive::ask(&mut session, self.settings_file())?;
        } else if let Some(own) =
            session.shortfalls().find(|own| own.is_fruitless && own.given.origin == Origin::Command)
        {
            return Err(CliError::Unpaired(own.clone().into()));
        }
        session.look_for_other_states();
        Ok(session)
    }

    pub(super) fn report<'s>(&self, session: &'s Session) -> Report<'s> {
        let mut report = Report::new(session.stacks(), &session.analysis);
        report.verification = session.verification.as_ref();
        report.arguments = Some(session.arguments_for(None));
        report.block_options = session.block_options;
        report.detail = self.detail();
        report.was_asked = session.was_asked;
        report.is_piped = session.invocation.sources.iter().any(|word| word == "-");
        report
    }

    fn settings_of_flags(&self, stacks: &[Stack]) -> Result<Settings, CliError> {
        let mut settings = Settings { ignore: self.ignore.clone(), ..Settings::default() };
        for ends in self.pair.chunks_exact(2) {
            let (from, to) = (ends[0].resolve(stacks, None)?, ends[1].resolve(stacks, None)?);
            settings.pairs.push(GivenPair { from, to, origin: Origin::Command });
        }
        for address in &self.keep_apart {
            settings.keep_apart.push(address.resolve(stacks, None)?);
        }
        Ok(settings)
    }
}
