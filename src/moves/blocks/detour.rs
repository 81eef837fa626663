//! The unused address through which two blocks take an object that one block cannot.

use super::statement::{module_at, shared_steps};
use crate::address::{InstanceAddress, InstanceKey, Name, Resource};

/// Terraform gives a whole resource to the new provider as soon as it converts one instance, and then fails on the others.
/// So an instance with siblings first moves to a resource of its own.
pub(crate) fn changes_provider(from: &InstanceAddress, to: &InstanceAddress) -> bool {
    let [before, after] = [from, to].map(|own| own.resource_type().as_str().split('_').next());
    before != after
}

/// A keyed address, since a key on one side is what makes a block move a single instance.
///
/// `unused` gives a free resource that is named after another.
pub(crate) fn detour(
    from: &InstanceAddress,
    to: &InstanceAddress,
    unused: impl Fn(&Resource) -> Resource,
) -> InstanceAddress {
    let module = module_at(shared_steps(from.module.steps(), to.module.steps()));
    // Sources in different modules may share a name, but then their detours must not.
    let key = match &from.key {
        _ if module != from.module => {
            let steps = &from.module.steps()[module.steps().len()..];
            InstanceKey::text(&InstanceAddress { module: module_at(steps), ..from.clone() }.to_string())
        }
        InstanceKey::None => InstanceKey::Index(0),
        key => key.clone(),
    };
    let name = match changes_provider(from, to) {
        true => Name::new(&format!("{}_{}", from.resource.name, as_name(&key))),
        false => from.resource.name.clone(),
    };
    InstanceAddress { module, resource: unused(&Resource { name, ..from.resource.clone() }), key }
}

/// No two keys give one name.
fn as_name(key: &InstanceKey) -> String {
    let spelled =
        |own: char| if own.is_ascii_alphanumeric() { own.to_string() } else { format!("-{:x}-", u32::from(own)) };
    match key {
        InstanceKey::Text(text) => text.chars().map(spelled).collect(),
        InstanceKey::Index(index) => index.to_string(),
        InstanceKey::None => String::new(),
    }
}
