//! The import block that adopts an existing object.

use crate::address::InstanceAddress;
use crate::catalog::Catalog;
use crate::moves::Obstacle;
use crate::moves::secrecy::may_reveal;
use crate::plan::{Change, EngineVersion};
use crate::stack::{Pair, Stack};
use crate::value::{Secrets, Text};

const FIRST_WITH_IDENTITY: EngineVersion = EngineVersion::new(1, 12);

/// Holds no sensitive value.
pub(crate) struct Import {
    pub(crate) to: InstanceAddress,
    pub(crate) key: ImportKey,
}

pub(crate) enum ImportKey {
    Id(String),
    Identity(Vec<(Text, String)>),
}

pub(super) fn import(stacks: &[Stack], pair: Pair, catalog: &Catalog, secrets: &Secrets) -> Result<Import, Obstacle> {
    let (old, new, stack) = (pair.from.of(stacks), pair.to.of(stacks), &stacks[pair.to.stack]);
    let takes_identity = old.address.resource_type() == new.address.resource_type()
        && stack.plan.version.is_some_and(|version| version >= FIRST_WITH_IDENTITY);
    let keys = [id(stack, old, new, catalog), identity(old).filter(|_| takes_identity)];
    let mut keys = keys.into_iter().flatten().peekable();
    keys.peek().ok_or(Obstacle::UnknownImportId)?;
    let key = keys.find(|key| !key.reveals(secrets, old)).ok_or(Obstacle::SensitiveImportId)?;
    Ok(Import { to: new.address.clone(), key })
}

fn id(stack: &Stack, old: &Change, new: &Change, catalog: &Catalog) -> Option<ImportKey> {
    let (old_type, new_type) = (old.address.resource_type(), new.address.resource_type());
    // Under another kind of type the old attributes, `id` above all, mean something else.
    let object = if catalog.object_kind(old_type) == catalog.object_kind(new_type) { &old.before } else { &new.after };
    let id = catalog.rule(new_type)?.import_id(object)?;
    let id = id.as_str()?;
    // A provider imports from its own region unless the id names the one that the resource sets.
    let block = stack.configuration.resource(&new.address.family());
    let scopes = catalog.provider(new_type).into_iter().flat_map(|provider| &provider.scope);
    let suffixes = scopes.filter_map(|scope| {
        let attribute = scope.attribute.as_deref().filter(|name| block.and_then(|own| own.sets(name)) == Some(true))?;
        Some(format!("{}{}", scope.import_separator.as_ref()?, old.before.get(attribute).as_str()?))
    });
    Some(ImportKey::Id(suffixes.fold(id.to_owned(), |id, suffix| id + &suffix)))
}

fn identity(old: &Change) -> Option<ImportKey> {
    let members = old.identity.entries().iter().filter(|(_, value)| !value.is_null());
    let members: Vec<_> =
        members.map(|(name, value)| Some((name.clone(), value.scalar()?.to_owned()))).collect::<Option<_>>()?;
    (!members.is_empty()).then_some(ImportKey::Identity(members))
}

impl ImportKey {
    fn reveals(&self, secrets: &Secrets, old: &Change) -> bool {
        let reveals = |text: &str| may_reveal(text, old, secrets);
        match self {
            Self::Id(id) => reveals(id),
            Self::Identity(members) => members.iter().any(|(_, value)| reveals(value)),
        }
    }
}
