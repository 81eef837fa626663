//! All that a command outside tfmoved needs to reach the state that was planned. It holds no secret.

use std::path::PathBuf;

use super::version::reads_variables;
use super::{Layout, PlanArguments};
use crate::config::RootFiles;
use crate::stack::Stack;

#[derive(Default)]
pub(crate) struct Access {
    pub(crate) workspace: Option<String>,
    /// For `TF_DATA_DIR`.
    pub(crate) data_folder: Option<PathBuf>,
    /// What `-state` named, in place of the backend's own file.
    pub(crate) state_path: Option<PathBuf>,
    /// Flags for the `state` commands.
    pub(crate) variables: Vec<String>,
    /// Variables that they need too, but whose values may be secrets.
    pub(crate) withheld_variables: Vec<String>,
    /// The engine behind a Terragrunt unit whose mock outputs allow no `state` command.
    pub(crate) behind_plan: Option<PathBuf>,
}

impl Access {
    pub(crate) fn new(stack: &Stack, arguments: &PlanArguments, data_folder: Option<PathBuf>) -> Self {
        let layout = Layout::at(stack.configuration.root.folder.clone().unwrap_or_else(|| stack.folder.clone()));
        let files = RootFiles::read(&layout.code_folder);
        // Whoever runs it later may have set one that tfmoved did not have.
        let is_known = stack.engine.is_some() || std::env::var_os("TF_DATA_DIR").is_some();
        let mut access = Self {
            workspace: stack.workspace.clone(),
            data_folder: data_folder.or(is_known.then(|| layout.data_folder.clone())),
            state_path: state_path(&layout, arguments),
            ..Self::default()
        };
        if reads_variables(stack.plan.dialect, stack.plan.version) {
            let [plain, secret] = files.early_variables();
            access.variables.extend(arguments.var_files().iter().map(|file| format!("-var-file={}", file.display())));
            let mut secrets = arguments.secrets();
            secrets.extend(&stack.plan.secrets);
            for (name, value) in
                arguments.assignments().filter(|(name, _)| plain.contains(&**name) || secret.contains(&**name))
            {
                match secret.contains(&*name) || secrets.appear_in(&value) {
                    true => access.withheld_variables.push(name),
                    false => access.variables.push(format!("-var={name}={value}")),
                }
            }
        }
        access
    }

    /// Whether the root module's folder and a workspace are all that it takes.
    pub(crate) fn is_ordinary(&self) -> bool {
        self.state_path.is_none()
            && self.data_folder.as_ref().is_none_or(|own| own.as_os_str() == Layout::DEFAULT_DATA_FOLDER)
    }
}

/// The file that `-state` names, where the backend heeds that.
pub(super) fn state_path(layout: &Layout, arguments: &PlanArguments) -> Option<PathBuf> {
    let path = std::path::absolute(layout.code_folder.join(arguments.state_path()?)).ok()?;
    RootFiles::read(&layout.code_folder).backend().is_none_or(|backend| backend == "local").then_some(path)
}
