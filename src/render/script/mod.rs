//! State moves as POSIX shell.

mod guarded;
mod plain;

use std::fmt::Write;
use std::path::{Path, PathBuf};

use super::syntax::Syntax;
use crate::address::InstanceAddress;
use crate::engine::Access;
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
    pub(crate) access: Access,
    /// Where its root module may be, the likeliest first.
    pub(crate) folders: Vec<PathBuf>,
}

impl Target<'_> {
    /// The assignments that lead to its state, each followed by a space.
    fn settings(&self) -> String {
        let workspace = self.access.workspace.iter().map(|name| format!("TF_WORKSPACE={} ", shell_word(name)));
        workspace
            .chain(self.access.data_folder.iter().map(|folder| format!("TF_DATA_DIR={} ", folder_word(folder))))
            .collect()
    }

    fn program(&self) -> String {
        self.engine.iter().map(|word| shell_word(word)).collect::<Vec<_>>().join(" ")
    }

    /// The flags that every `state` command needs, each after a space.
    fn flags(&self) -> String {
        self.access.variables.iter().map(|flag| format!(" {}", shell_word(flag))).collect()
    }

    /// One `state` command to paste, from the folder in which tfmoved ran.
    pub(crate) fn command_line(&self, verb: &str, arguments: &str) -> String {
        let file = self.access.state_path.iter().map(|file| format!(" -state={}", folder_word(file)));
        let (settings, program, flags) = (self.settings(), self.program(), self.flags() + &file.collect::<String>());
        let command = format!("{settings}{program} state {verb}{flags} {arguments}");
        match self.folders.first().filter(|folder| folder.components().ne(Path::new(".").components())) {
            Some(folder) => format!("(cd -P {} && {command})", folder_word(folder)),
            None => command,
        }
    }

    /// The address as one shell word.
    pub(super) fn word(&self, address: &InstanceAddress) -> String {
        shell_word(&Syntax::of(&self.stack.plan).address(address).to_string()).into_owned()
    }
}

/// The folder as one shell word that `cd` cannot take for an option.
pub(crate) fn folder_word(folder: &Path) -> String {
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
