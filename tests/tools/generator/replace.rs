//! Ends some of a part's objects, and starts others like them with new identities.

use super::dice::Dice;
use super::draft;
use super::model::{Part, Repetition, Server};
use super::names::{VERSIONS, kebab, snake};
use super::recipe::Replacement;
use super::refactor::new_label;

/// A rotation by name also puts a version into the old part's names.
pub fn replace(dice: &mut Dice, old: &mut Part, new: &mut Part, replacement: Replacement, newcomers: &[&str]) {
    match replacement {
        Replacement::Tenant if new.repetition == Repetition::Count => {
            change_tenant_in_list(dice, old, new, newcomers[0]);
        }
        Replacement::Tenant | Replacement::BlueGreen => {
            let member = &mut new.members[dice.between(0..=old.members.len() - 1)];
            *member = draft::member(dice, newcomers[0], member.rotation);
        }
        Replacement::RotationByKey => {
            let oldest = new.members.remove(0);
            new.members.push(draft::member(dice, newcomers[0], oldest.rotation));
        }
        Replacement::RotationByName => rotate_by_name(dice, old, new),
        Replacement::RotationByModule => {
            [old.modules[0].label, new.modules[0].label] = Rotation::any(dice).labels(&old.modules[0].label);
            new.sources.iter_mut().for_each(|source| source.object.identity = dice.identity());
        }
        // The engine replaces these wherever they are, so they keep their identity and a move is merely allowed.
        Replacement::RotationByKeepers => new.members.iter_mut().for_each(|member| member.rotation += 1),
        Replacement::LookAlike => look_alike(dice, new, newcomers[0]),
        Replacement::OtherServer => change_server(dice, new),
    }
}

/// The list has shifted because one left or joined. This adds the other half.
fn change_tenant_in_list(dice: &mut Dice, old: &Part, new: &mut Part, newcomer: &str) {
    if new.members.len() < old.members.len() {
        new.members.push(draft::member(dice, newcomer, 1));
    } else {
        new.members.pop();
    }
}

/// The versions before and after. The first name often has none.
struct Rotation([Option<&'static str>; 2]);

impl Rotation {
    fn any(dice: &mut Dice) -> Self {
        if dice.percent(15) {
            return Self([None, Some("v2")]);
        }
        let versions = dice.pick(VERSIONS);
        let first = dice.between(0..=versions.len() - 2);
        Self([Some(versions[first]), Some(versions[first + 1])])
    }

    fn labels(&self, name: &str) -> [String; 2] {
        self.0.map(|version| version.map_or(name.to_owned(), |version| snake(&format!("{name}_{version}"))))
    }
}

/// Rotates the first source. Each of its users stays, is renamed with it, or is replaced with it.
fn rotate_by_name(dice: &mut Dice, old: &mut Part, new: &mut Part) {
    let rotation = Rotation::any(dice);
    let (old_source, new_source) = (&mut old.sources[0].object, &mut new.sources[0].object);
    let [old_label, new_label] = rotation.labels(&old_source.label);
    old_source.relabel(old_label);
    new_source.relabel(new_label);
    new_source.identity = dice.identity();

    for (old, new) in old.users.iter_mut().zip(&mut new.users).filter(|(user, _)| user.reads(0)) {
        if dice.percent(55) {
            continue;
        }
        let [old_label, new_label] = rotation.labels(&old.object.label);
        old.object.relabel(old_label);
        new.object.relabel(new_label);
        // Only a real name could show that a user is still the same one. And the user of a second source must
        // last, or that source would seem to have been replaced too.
        let moves = old.uses.len() > 1 || old.kind.has_real_name() && dice.percent(50);
        if !moves {
            [old.role, new.role] = rotation.labels(&old.role).map(|role| kebab(&role));
            new.object.identity = dice.identity();
        }
    }
}

fn look_alike(dice: &mut Dice, part: &mut Part, newcomer: &str) {
    part.members = vec![draft::member(dice, newcomer, 1)];
    for module in part.wrapper.iter_mut().chain(&mut part.modules).take(1) {
        module.label = dice.name_like(&module.label);
    }
    let is_wrapped = part.wrapper.is_some();
    for object in part.objects_mut() {
        object.identity = dice.identity();
        if !is_wrapped && object.depth == 0 {
            object.relabel(dice.name_like(&object.label));
        }
    }
    part.users.iter_mut().for_each(|user| user.role = kebab(&dice.name()));
}

/// Every address changes too: at an old address, the engine would keep the object and only change its provider.
fn change_server(dice: &mut Dice, part: &mut Part) {
    part.server = match part.server {
        Server::Default => Server::Aliased,
        Server::Aliased => Server::Default,
    };
    let mut sources_move = true;
    if let Some(wrapper) = &mut part.wrapper {
        wrapper.label = new_label(dice, &wrapper.label);
    } else if dice.percent(25) {
        part.wrapper = Some(draft::module(dice));
    } else {
        sources_move = dice.percent(50);
        let users = part.users.iter_mut().filter(|user| user.kind.is_in_vault()).map(|user| &mut user.object);
        let sources = part.sources.iter_mut().filter(|_| sources_move).map(|source| &mut source.object);
        for object in users.chain(sources).chain(part.mount.iter_mut().map(|mount| &mut mount.object)) {
            object.relabel(new_label(dice, &object.label));
        }
    }

    let users = part.users.iter_mut().filter(|user| user.kind.is_in_vault()).map(|user| &mut user.object);
    for object in users.chain(part.mount.iter_mut().map(|mount| &mut mount.object)) {
        object.identity = dice.identity();
    }
    for (index, source) in part.sources.iter_mut().enumerate() {
        let serves_only_vault = part.users.iter().filter(|user| user.reads(index)).all(|user| user.kind.is_in_vault());
        if sources_move && serves_only_vault {
            source.object.identity = dice.identity();
        }
    }
}
