//! Shell completions and the man page, both made from the argument definitions.

use clap::Command;
use clap_complete::Shell;
use clap_mangen::Man;

use super::error::CliError;
use super::output::{self, OutputError};
use super::status::Status;

pub(super) fn completions(mut command: Command, shell: Shell) -> Result<Status, CliError> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "tfmoved", &mut script);
    output::result(&String::from_utf8_lossy(&script))?;
    Ok(Status::Done)
}

/// One page for all commands, so that there is one file to install.
pub(super) fn man_page(command: Command, examples: &str) -> Result<Status, CliError> {
    let mut page = Vec::new();
    let command = command.disable_help_subcommand(true);
    let main = Man::new(command.clone());
    let sections =
        [Man::render_title, Man::render_name_section, Man::render_synopsis_section, Man::render_options_section];
    sections.iter().try_for_each(|render| render(&main, &mut page)).map_err(OutputError)?;
    for subcommand in command.get_subcommands() {
        let about = subcommand.get_about().map(ToString::to_string).unwrap_or_default();
        page.extend(format!(".SH \"TFMOVED {}\"\n{about}\n", subcommand.get_name().to_uppercase()).bytes());
        let is_shared = |argument: &clap::Arg| {
            command
                .get_arguments()
                .any(|shared| shared.get_id() == argument.get_id() && shared.get_help() == argument.get_help())
        };
        let own = subcommand.get_arguments().filter(|argument| !is_shared(argument));
        // A conflict may name one of the shared arguments, which this command lacks.
        let own = own.map(|argument| argument.clone().conflicts_with(clap::builder::Resettable::Reset));
        let mut options = Vec::new();
        Man::new(Command::new("tfmoved").disable_help_flag(true).args(own))
            .render_options_section(&mut options)
            .map_err(OutputError)?;
        page.extend(String::from_utf8_lossy(&options).replace(".SH OPTIONS\n", "").bytes());
    }
    let examples = examples
        .replace('-', "\\-")
        .replace("Examples:\n", ".SH EXAMPLES\n.nf\n")
        .replace("\nExit status:\n", ".SH \"EXIT STATUS\"\n.nf\n");
    output::result(&format!("{}{examples}\n", String::from_utf8_lossy(&page)))?;
    Ok(Status::Done)
}
