//! What `--interactive` offers for one undecided object.

use super::Context;
use super::grounds::Refused;
use crate::catalog::Catalog;
use crate::matching::{self, DirectionError};
use crate::model::{Model, Old};
use crate::settings::Settings;
use crate::stack::{ChangeId, Stack};

/// An instance that the object may be.
pub(crate) struct Choice {
    pub(crate) to: ChangeId,
    pub(crate) refused: Option<Refused>,
}

/// Every plausible one, the likeliest first.
pub(crate) fn choices(stacks: &[Stack], settings: &Settings, object: ChangeId) -> Result<Vec<Choice>, DirectionError> {
    let (catalog, secrets) = (Catalog::with_rules(&settings.rules), super::secrets_of(stacks));
    let model = Model::new(stacks, &catalog, &settings.ignore);
    let matching = matching::decide(&model, settings)?;
    let (context, old) = (Context::new(&model, &matching.pairing, &secrets), Old(model.node_of(object)));
    let choice = |own: matching::Choice| Choice {
        to: context.id(own.new),
        refused: own.refusal.map(|refusal| context.refused(old, own.new, &refusal)),
    };
    Ok(matching.choices(&model, old).into_iter().map(choice).collect())
}
