//! Asks on the terminal, one line at a time.

use std::io::{self, IsTerminal, Write};

#[derive(Debug, thiserror::Error)]
pub(super) enum PromptError {
    #[error("--interactive needs a terminal; answer with --pair and --keep-apart, or in .tfmoved.toml")]
    NoTerminal,
    #[error("the question was not answered, so nothing was saved: {0}")]
    Unread(#[from] io::Error),
}

pub(super) fn require_terminal() -> Result<(), PromptError> {
    if io::stdin().is_terminal() && io::stderr().is_terminal() { Ok(()) } else { Err(PromptError::NoTerminal) }
}

/// Part of the dialogue, which unlike a note may be said again. The text must be printable.
pub(super) fn say(text: &str) {
    let _ = writeln!(io::stderr(), "{text}");
}

/// The reply as typed, or `None` at the end of input.
pub(super) fn line(question: &str) -> Result<Option<String>, PromptError> {
    use io::BufRead;
    write!(io::stderr(), "{question}: ")?;
    let mut typed = Vec::new();
    io::stdin().lock().read_until(b'\n', &mut typed)?;
    // What was typed before the end of input was never sent with Enter.
    if !typed.ends_with(b"\n") {
        say("");
        return Ok(None);
    }
    Ok(Some(String::from_utf8_lossy(&typed).trim().to_owned()))
}

/// Anything but yes is no.
pub(super) fn confirm(question: &str) -> Result<bool, PromptError> {
    Ok(line(&format!("{question} [y/N]"))?.is_some_and(|typed| matches!(&*typed.to_lowercase(), "y" | "yes")))
}

/// The key of one of the choices, unless the user takes none.
pub(super) fn choose(heading: &str, choices: &[(char, &str)]) -> Result<Option<char>, PromptError> {
    if choices.is_empty() {
        return Ok(None);
    }
    let listed: String = choices.iter().map(|(key, deed)| format!("{key} = {deed}, ")).collect();
    let answer = line(&format!("{heading} [{listed}Enter = leave it]"))?.unwrap_or_default().to_lowercase();
    Ok(choices.iter().map(|(key, _)| *key).find(|key| answer.chars().eq([*key])))
}
