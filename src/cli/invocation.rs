//! How tfmoved was called, in words that a shell can run again.

use std::ffi::OsString;

use crate::text::{printable, shell_word};

pub(super) struct Invocation {
    /// The sources, and the flags that choose among their states.
    pub(super) sources: Vec<String>,
    /// `--workspace` in place of a `TF_WORKSPACE`, which may have been set for one command only.
    pub(super) workspace: Vec<String>,
    /// The flags that hold for every state, but for `--pair` and `--keep-apart`.
    pub(super) flags: Vec<String>,
    pub(super) plan_arguments: Vec<OsString>,
}

impl Invocation {
    /// These words, then the flags and the arguments for `plan`. Each is quoted, and follows a space.
    pub(super) fn line(&self, words: Vec<String>) -> String {
        let mut all: Vec<String> = words.iter().chain(&self.flags).map(|word| quoted(word)).collect();
        all.extend((!self.plan_arguments.is_empty()).then(|| "--".to_owned()));
        let mut given = self.plan_arguments.iter().map(|word| word.to_string_lossy().into_owned());
        while let Some(word) = given.next() {
            let (flag, value) = word.split_once('=').map_or((&*word, None), |(flag, value)| (flag, Some(value)));
            let is_flag = flag.starts_with('-');
            all.push(match value {
                _ if is_flag && flag.trim_start_matches('-') == "var" => {
                    withheld(&value.map(str::to_owned).or_else(|| given.next()).unwrap_or_default())
                }
                Some(value) if is_flag => format!("{}={}", quoted(flag), quoted(value)),
                _ => quoted(&word),
            });
        }
        all.iter().map(|word| format!(" {word}")).collect()
    }
}

fn quoted(word: &str) -> String {
    shell_word(&printable(word)).into_owned()
}

/// A `-var` that takes its value from the shell, which says what is missing and runs nothing while that is not set.
fn withheld(assignment: &str) -> String {
    let name = assignment.split_once('=').map_or("NAME", |(name, _)| name.trim());
    let variable: String = name.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect();
    format!(
        "-var {}=\"${{TF_VAR_{variable}?set this first: the value is left out as it may be secret}}\"",
        quoted(name)
    )
}
