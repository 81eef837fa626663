//! Reads from the identities where each object goes, and what the engine will do to it there.

use super::model::{Identity, Keepers, Member, Mount, Object, Part, Repetition, Spread, User};
use crate::case::expected::{Action, Address};

/// An object that exists on both sides of a change.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Survivor {
    pub from: Address,
    pub to: Address,
    /// What the engine plans once the object is at its new address.
    pub action: Option<Action>,
    has_real_name: bool,
}

impl Survivor {
    /// A nameless object that is replaced anyway gains nothing from a move. A named one would collide without it.
    pub fn is_worth_moving(&self) -> bool {
        self.has_real_name || self.action != Some(Action::Replace)
    }
}

pub fn addresses(part: &Part) -> Vec<Address> {
    instances(part).into_iter().map(|instance| instance.address).collect()
}

pub fn survivors(old: &Part, new: &Part) -> Vec<Survivor> {
    let wanted = instances(new);
    let survivor = |existing: Instance| {
        let wanted = wanted.iter().find(|wanted| wanted.identity == existing.identity)?;
        let action =
            if wanted.user.is_some_and(|user| user.kind.changes_in_place()) { Action::Update } else { Action::Replace };
        Some(Survivor {
            from: existing.address,
            to: wanted.address.clone(),
            action: (existing.settings != wanted.settings).then_some(action),
            has_real_name: wanted.user.is_some_and(|user| user.kind.has_real_name()),
        })
    };
    instances(old).into_iter().filter_map(survivor).collect()
}

struct Instance<'a> {
    /// That of the resource, and that of the member.
    identity: (Identity, Option<Identity>),
    address: Address,
    settings: Settings,
    user: Option<&'a User>,
}

/// All that can make an instance's arguments differ between the two sides.
#[derive(PartialEq)]
struct Settings {
    edited: bool,
    values: Vec<Value>,
}

/// Stands for what a source generates for one member.
#[derive(PartialEq)]
struct Value {
    source: Identity,
    member: Identity,
    edited: bool,
    rotation: Option<usize>,
}

fn value(part: &Part, source: usize, member: &Member) -> Value {
    let source = &part.sources[source];
    let rotation = (source.keepers == Keepers::Rotation).then_some(member.rotation);
    Value { source: source.object.identity, member: member.identity, edited: source.edited, rotation }
}

fn instances(part: &Part) -> Vec<Instance<'_>> {
    let mut instances = Vec::new();
    let mut add = |resource_type, object: &Object, user, edited, sources: &[usize]| {
        let owners: Vec<Option<usize>> = match object.spread {
            Spread::PerMember => (0..part.members.len()).map(Some).collect(),
            Spread::Shared => vec![None],
        };
        for owner in owners {
            let members = owner.map_or(&part.members[..], |index| &part.members[index..=index]);
            let values = members.iter().flat_map(|member| sources.iter().map(|source| value(part, *source, member)));
            instances.push(Instance {
                identity: (object.identity, owner.map(|index| part.members[index].identity)),
                address: address(part, resource_type, object, owner),
                settings: Settings { edited, values: values.collect() },
                user,
            });
        }
    };
    for (index, source) in part.sources.iter().enumerate() {
        add(source.kind.resource_type(), &source.object, None, source.edited, &[index]);
    }
    for user in &part.users {
        let sources: Vec<_> = user.uses.iter().map(|used| used.reading.source).collect();
        if let Some(resource_type) = user.kind.resource_type() {
            add(resource_type, &user.object, Some(user), user.edited, &sources);
        }
    }
    if let Some(mount) = &part.mount {
        add(Mount::TYPE, &mount.object, None, false, &[]);
    }
    instances
}

fn address(part: &Part, resource_type: &str, object: &Object, owner: Option<usize>) -> Address {
    let mut steps: Vec<_> = part.modules[..object.depth].iter().map(|call| format!("module.{}", call.label)).collect();
    steps.push(format!("{resource_type}.{}", object.shown_label()));
    if let Some(index) = owner {
        let member = &part.members[index];
        steps[0] += &match part.repetition {
            Repetition::Single => String::new(),
            Repetition::Copies => member.suffix(),
            Repetition::Count => format!("[{index}]"),
            Repetition::ForEach => format!("[\"{}\"]", member.name),
        };
    }
    let wrapper = part.wrapper.iter().map(|wrapper| format!("module.{}", wrapper.label));
    Address(wrapper.chain(steps).collect::<Vec<_>>().join("."))
}
