//! State moves as POSIX shell.

mod guarded;
mod plain;

use std::fmt::Write;
use std::path::PathBuf;

use super::syntax::Syntax;
use crate::address::InstanceAddress;
use crate::moves::StatePlan;
use crate::stack::Stack;
use crate::text::shell_word;
pub(crate) use guarded::guarded;
pub(crate) use plain::plain;

/// A stack, and how a shell reaches its state.
pub(crate) struct Target<'a> {
    pub(crate) stack: &'a Stack,
    /// The words that start its engine.
    pub(crate) engine: Vec<String>,
    pub(crate) workspace: Option<&'a str>,
    /// Set where tfmoved ran `init` for a backend of its own.
    pub(crate) data_folder: Option<PathBuf>,
    /// Where its root module may be, the likeliest first.
    pub(crate) folders: Vec<PathBuf>,
}

impl Target<'_> {
    fn command(&self) -> String {
        let workspace = self.workspace.map(|name| format!("TF_WORKSPACE={}", shell_word(name)));
        let data = self.data_folder.as_ref().map(|folder| format!("TF_DATA_DIR={}", folder_word(folder)));
        let words =
            workspace.into_iter().chain(data).chain(self.engine.iter().map(|word| shell_word(word).into_owned()));
        words.collect::<Vec<_>>().join(" ")
    }

    /// The address as one shell word.
    pub(super) fn word(&self, address: &InstanceAddress) -> String {
        shell_word(&Syntax::of(&self.stack.plan).address(address).to_string()).into_owned()
    }
}

/// The folder as one shell word that `cd` cannot take for an option.
fn folder_word(folder: &std::path::Path) -> String {
    let text = folder.to_string_lossy();
    shell_word(&if text.starts_with('-') { format!("./{text}") } else { text.into_owned() }).into_owned()
}

/// Comment lines that name the objects that the next apply destroys.
pub(super) fn eviction_comment(plan: &StatePlan, stacks: &[Stack]) -> String {
    let mut comment = String::new();
    if !plan.evictions.is_empty() {
        comment.push_str("#\n# These objects make way for others. THE NEXT APPLY DESTROYS THEM:\n");
    }
    for eviction in &plan.evictions {
        let _ = writeln!(comment, "#   {}, as {}", eviction.change.of(stacks).address, eviction.address);
    }
    comment
}
