//! The code behind a printed plan, which has no outline to lay the files over.

use std::path::Path;

use super::{ConfigWarning, Configuration, Disk, Installed, Lock, Reader, Repetition};
use crate::address::{InstanceAddress, InstanceKey};
use crate::plan::{Action, Plan, PlanKind, Printed};

impl Configuration {
    pub(super) fn behind_printed(plan: &Plan, printed: &Printed, folder: &Path, data_folder: &Path) -> Self {
        let read = Reader::new(&Disk, plan.dialect).configuration(folder, &Installed::read(folder, data_folder));
        let fitting = read.and_then(|code| match code.first_misfit(plan, printed) {
            Some(declaration) => Err(ConfigWarning::Misfit { folder: folder.to_owned(), declaration }),
            None => Ok(Self { lock: Lock::read(folder), ..code }),
        });
        fitting.unwrap_or_else(|warning| Self { warnings: vec![warning], ..Self::default() })
    }

    /// A block that the plan needs and the files lack, or the reverse.
    fn first_misfit(&self, plan: &Plan, printed: &Printed) -> Option<String> {
        let mut misfits = plan.changes.iter().filter(|change| match change.action {
            // The refresh also names objects that it then finds gone.
            Action::NoOp => false,
            _ if change.is_desired() => self.declares(&change.address) == Some(false),
            _ => {
                plan.kind != PlanKind::Destroy
                    && printed.undeclared.contains(&change.address.family())
                    && !plan.vanished_modules.contains(&change.address.module)
                    && self.block_of(&change.address).is_some()
            }
        });
        misfits.next().map(|change| change.address.family().instance(InstanceKey::None).to_string())
    }

    /// `None` where the way leads through a module whose files are not here.
    fn declares(&self, address: &InstanceAddress) -> Option<bool> {
        let mut module = &self.root;
        for step in address.module.steps() {
            match module.calls.get(&step.name).filter(|call| call.repetition.gives(&step.key)) {
                Some(call) => module = Some(&call.module).filter(|called| called.folder.is_some())?,
                None => return Some(false),
            }
        }
        Some(module.resources.get(&address.resource).is_some_and(|block| block.repetition.gives(&address.key)))
    }
}

impl Repetition {
    pub(crate) fn gives(&self, key: &InstanceKey) -> bool {
        matches!(
            (self, key),
            (Self::Single, InstanceKey::None)
                | (Self::Count(_), InstanceKey::Index(_))
                | (Self::ForEach(_), InstanceKey::Text(_))
        )
    }
}
