//! Everything that ends a command with exit status 1.

use std::path::PathBuf;

use super::output::OutputError;
use super::prompt::PromptError;
use super::sources::SourceError;
use crate::edit::EditError;
use crate::engine::EngineError;
use crate::matching::Shortfall;
use crate::migrate::Refusal;
use crate::render::tfmigrate::MigrationError;

#[derive(Debug, thiserror::Error)]
pub(super) enum CliError {
    #[error(transparent)]
    Source(#[from] SourceError),
    #[error(transparent)]
    Base(#[from] crate::base::BaseError),
    #[error(transparent)]
    Diff(#[from] crate::diff::DiffError),
    #[error(transparent)]
    Code(#[from] CodeError),
    #[error("this command works on a state, so it needs a plan. Drop --no-plan, or use `tfmoved blocks`")]
    NeedsPlan,
    #[error(transparent)]
    Verify(#[from] VerifyError),
    #[error(
        "nothing was written, since the planned configuration was not read from {0}. Pass the root module with --dir, \
         plan again if the code has changed, or drop --write to print the blocks"
    )]
    Unread(PathBuf),
    #[error(
        "the planned configuration was not read from {0}, so its blocks cannot be judged. Pass the root module with --dir, \
         or plan again if the code has changed"
    )]
    NothingToPrune(PathBuf),
    #[error(transparent)]
    Migrate(#[from] MigrateError),
    #[error(transparent)]
    Edit(#[from] EditError),
    #[error(
        "nothing was written, since {0} and {1} are one file, and their states need different blocks. Choose another with --file"
    )]
    SharedFile(PathBuf, PathBuf),
    #[error(
        "a script reads {0} as it is, and the engines read only plain UTF-8. Save it so, without a byte order mark"
    )]
    EncodedState(PathBuf),
    #[error(transparent)]
    UnknownState(#[from] crate::settings::UnknownState),
    #[error(transparent)]
    Tfmigrate(#[from] MigrationError),
    #[error(transparent)]
    Settings(#[from] crate::settings::SettingsError),
    #[error(transparent)]
    Explain(#[from] crate::analysis::ExplainError),
    #[error(transparent)]
    Direction(#[from] crate::matching::DirectionError),
    #[error(transparent)]
    Unpaired(Box<Shortfall>),
    #[error(transparent)]
    Prompt(#[from] PromptError),
    #[error("{cause}. Your answers were not saved; as flags they are: {flags}")]
    NotSaved { cause: Box<crate::settings::SettingsError>, flags: String },
    #[error(transparent)]
    Output(#[from] OutputError),
}

#[derive(Debug, thiserror::Error)]
pub(super) enum CodeError {
    #[error("{0} is no folder. With --no-plan, each source is a module's folder; drop --no-plan to read a plan")]
    NoFolder(PathBuf),
    #[error("{0} lies outside the git repository of the first source. Compare each repository by itself")]
    OtherRepository(PathBuf),
    #[error("none of the changed modules is in {0}. Write the folder as the report does, or leave it out")]
    UnknownSource(String),
    #[error("`explain` needs one module, and {0} have changed. Name its folder as the source")]
    SeveralModules(usize),
}

#[derive(Debug, thiserror::Error)]
pub(super) enum MigrateError {
    #[error("no state was changed, since there is no terminal to ask on. Pass --yes to make these moves")]
    NobodyToAsk,
    #[error("no state was changed, as you did not say yes")]
    Declined,
    #[error("no state was changed. {label}: {cause}")]
    Refused { label: String, cause: Refusal },
    #[error(
        "no state was changed, since no backup can be made in {0}: {1}. Set TFMOVED_BACKUP_DIR to a folder that you can write to"
    )]
    NoBackup(PathBuf, std::io::Error),
    #[error("{0}")]
    Unfinished(String),
}

#[derive(Debug, thiserror::Error)]
pub(super) enum VerifyError {
    #[error(
        "--verify plans the configuration behind {label}, and {folder} does not hold it.\nPass --dir with the folder that the plan was made in."
    )]
    NoConfiguration { label: String, folder: PathBuf },
    #[error("verification failed, so nothing was written. The trial for {label} ended early: {cause}")]
    Engine { label: String, cause: EngineError },
    #[error("verification failed, so nothing was written. A trial plan with the moves shows:\n{faults}\n{remedy}")]
    Refuted { faults: String, remedy: &'static str },
    #[error(transparent)]
    Interrupted(EngineError),
}
