//! The import block that adopts an existing object.

use crate::address::InstanceAddress;
use crate::catalog::Catalog;
use crate::moves::secrecy::may_reveal;
use crate::moves::{Obstacle, Repair};
use crate::plan::{Change, EngineVersion};
use crate::stack::{Pair, Stack};
use crate::value::{Secrets, Text, Value};

const FIRST_WITH_IDENTITY: EngineVersion = EngineVersion::new(1, 12);

/// Holds no sensitive value.
pub(crate) struct Import {
    pub(crate) to: InstanceAddress,
    pub(crate) key: ImportKey,
}

#[derive(PartialEq)]
pub(crate) enum ImportKey {
    Id(String),
    Identity(Vec<(Text, String)>),
}

pub(super) fn import(
    stacks: &[Stack],
    pair: Pair,
    repair: &Repair,
    catalog: &Catalog,
    secrets: &Secrets,
) -> Result<Import, Obstacle> {
    let (old, new, stack) = (pair.from.of(stacks), pair.to.of(stacks), &stacks[pair.to.stack]);
    let takes_identity = old.address.resource_type() == new.address.resource_type()
        && stack.plan.version.is_some_and(|version| version >= FIRST_WITH_IDENTITY);
    let (id, identity) = match repair {
        Repair::Import(id) | Repair::ForgetAndImport(id) => (id.clone(), None),
        _ => (own_id(old, new, catalog), identity(old).filter(|_| takes_identity)),
    };
    let keys = [id.and_then(|id| Some(with_scope(id.as_str()?, stack, (old, new), catalog))), identity];
    let mut keys = keys.into_iter().flatten().peekable();
    keys.peek().ok_or(Obstacle::UnknownImportId)?;
    let key =
        keys.find(|key| !key.reveals(secrets, old) && !key.reveals(secrets, new)).ok_or(Obstacle::SensitiveImportId)?;
    Ok(Import { to: new.address.clone(), key })
}

fn own_id(old: &Change, new: &Change, catalog: &Catalog) -> Option<Value> {
    let (old_type, new_type) = (old.address.resource_type(), new.address.resource_type());
    // Under another kind of type the old attributes, `id` above all, mean something else.
    let object = if catalog.object_kind(old_type) == catalog.object_kind(new_type) { &old.before } else { &new.after };
    catalog.rule(new_type)?.import_id(object)
}

fn with_scope(id: &str, stack: &Stack, (old, new): (&Change, &Change), catalog: &Catalog) -> ImportKey {
    // A provider imports from its own region unless the id names the one that the resource sets.
    let block = stack.configuration.block_of(&new.address);
    let scopes = catalog.provider(new.address.resource_type()).into_iter().flat_map(|provider| &provider.scope);
    let suffixes = scopes.filter_map(|scope| {
        let attribute = scope.attribute.as_deref().filter(|name| block.and_then(|own| own.sets(name)) == Some(true))?;
        Some(format!("{}{}", scope.import_separator.as_ref()?, old.before.get(attribute).as_str()?))
    });
    ImportKey::Id(suffixes.fold(id.to_owned(), |id, suffix| id + &suffix))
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
