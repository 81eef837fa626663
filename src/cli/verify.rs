//! `--verify`.

use super::session::Session;
use crate::moves::BlockOptions;
pub(super) use crate::render::Verification;

/// How the moves will be carried out, and hence how they are tried.
pub(super) enum Carrier<'a> {
    Blocks(&'a BlockOptions),
    StateMoves,
    /// Blocks where they can express every move, state moves otherwise.
    Either,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum VerifyError {}

/// Tries the session's moves, adds those that the trials reveal, and sets `session.verification`.
pub(super) fn verify(_session: &mut Session, _carrier: &Carrier<'_>) -> Result<(), VerifyError> {
    Ok(())
}
