//! Makes a root module's plan, or reads a saved one, through its engine.

use std::path::Path;

use super::arguments::path_flag;
use super::process::Output;
use super::root::Place;
use super::scratch::Scratch;
use super::version::blame_age;
use super::{EngineError, Observer, RootModule, Step};
use crate::plan::Plan;

const SAVED_PLAN: &str = "saved.tfplan";

impl RootModule {
    pub(crate) fn plan(&self, observer: Observer<'_>) -> Result<Plan, EngineError> {
        let scratch = Scratch::new()?;
        let plan = self.with_init(observer, || self.plan_in(&Place::Real, None, &scratch, observer));
        let mut plan = plan.map_err(|failure| self.blame_age(failure))?;
        self.note_version(plan.version);
        if plan.may_hide_moves() {
            let state = self.pull(observer)?;
            plan.learn_hidden_moves(|address| state.holds(address));
        }
        Ok(plan)
    }

    /// Reads a saved plan that was made here.
    pub(crate) fn read_saved(&self, archive: &[u8], observer: Observer<'_>) -> Result<Plan, EngineError> {
        let scratch = Scratch::new()?;
        let saved = scratch.write(SAVED_PLAN, archive)?;
        let plan = self.with_init(observer, || self.show(&Place::Real, &saved, observer)?.plan());
        let mut plan = plan.map_err(|failure| self.blame_age(failure))?;
        self.note_version(plan.version);
        plan.learn_from_saved(archive);
        Ok(plan)
    }

    pub(super) fn blame_age(&self, failure: EngineError) -> EngineError {
        match self.inner_engine.locate() {
            Ok(program) => blame_age(failure, &program, self.inner_engine.kind(), &self.folder),
            Err(_) => failure,
        }
    }

    /// `state` takes the place of the file that the user's own `-state` names.
    pub(super) fn plan_in(
        &self,
        place: &Place<'_>,
        state: Option<&Path>,
        scratch: &Scratch,
        observer: Observer<'_>,
    ) -> Result<Plan, EngineError> {
        observer(Step::Planning);
        let saved = scratch.join(SAVED_PLAN);
        let is_remote = state.is_none() && self.hosted().is_some();
        let command = self.command(place, &["plan"]).allowing_detailed_exit_code().with_errors_on_stdout(is_remote);
        let command = command.args(self.arguments.given()).args(["-input=false", "-no-color"]);
        let state = state.filter(|_| self.arguments.state_path().is_some()).map(|file| path_flag("state", file));
        self.run(command.args(state).args([path_flag("out", &saved)]))?;
        let mut plan = self.show(place, &saved, observer)?.plan()?;
        plan.learn_from_saved(&std::fs::read(&saved).map_err(EngineError::file(&saved))?);
        plan.kind = self.arguments.plan_kind().unwrap_or(plan.kind);
        Ok(plan)
    }

    fn show(&self, place: &Place<'_>, saved: &Path, observer: Observer<'_>) -> Result<Output, EngineError> {
        observer(Step::ReadingPlan);
        let command = self.command(place, &["show"]).args(["-json", "-no-color"]);
        self.run(command.args(self.variables_for_reading()).args([saved]))
    }
}
