//! After a report on a terminal: the next step there and then, as a new command would plan it all again.

use super::common::CommonArgs;
use super::error::CliError;
use super::session::Session;
use super::status::Status;
use super::{blocks, interactive, migrate, output, prompt};
use crate::render::report::NextStep;

pub(super) fn offer(common: &CommonArgs, mut session: Session) -> Result<Status, CliError> {
    // Some CI systems give their jobs a terminal.
    let is_attended = output::is_terminal() && prompt::require_terminal().is_ok() && std::env::var_os("CI").is_none();
    if !is_attended || !session.sources.can_be_read_again() {
        return Ok(Status::Done);
    }
    loop {
        let step = common.report(&session).recommended();
        let has_questions = session.analysis.open_questions().next().is_some();
        let choices = [
            ('a', "answer the questions", has_questions && step.is_some()),
            ('w', "write the blocks", step == Some(NextStep::Blocks)),
            ('m', "migrate the state", step.is_some() && !session.analysis.moves.is_empty()),
        ];
        let choices: Vec<_> =
            choices.into_iter().filter(|(.., is_open)| *is_open).map(|(key, deed, _)| (key, deed)).collect();
        match prompt::choose("Without planning again:", &choices)? {
            Some('a') => {
                interactive::ask(&mut session, common.settings_file())?;
                session.verification = None;
                output::result(&common.report(&session).text(output::wants_colour()))?;
            }
            Some('w') => return blocks::write_now(&session),
            Some(_) => return migrate::migrate(session, false),
            None => return Ok(Status::Done),
        }
    }
}
