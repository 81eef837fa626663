//! Changes a part's code and keeps every identity.

use super::dice::Dice;
use super::draft;
use super::model::{Part, Repetition, Spread, UserKind};
use super::recipe::Refactoring;

pub fn refactor(dice: &mut Dice, part: &mut Part, refactoring: Refactoring, newcomers: &mut Vec<&str>) {
    match refactoring {
        Refactoring::Rename => rename(dice, part),
        Refactoring::Wrap => wrap(dice, part),
        Refactoring::Unwrap => unwrap(part),
        Refactoring::CountToForEach => part.repetition = Repetition::ForEach,
        Refactoring::Shift => shift(dice, part, newcomers),
    }
    if matches!(refactoring, Refactoring::Wrap | Refactoring::Unwrap | Refactoring::CountToForEach) && dice.percent(25)
    {
        rename(dice, part);
    }
}

/// Changes a setting of a user or, less often, of a source.
pub fn edit(dice: &mut Dice, part: &mut Part) {
    let mut users: Vec<_> = part.users.iter_mut().filter(|user| user.kind != UserKind::Output).collect();
    let source = part.sources.iter_mut().find(|source| source.kind.has_length());
    match source {
        Some(source) if users.is_empty() || dice.percent(25) => source.edited = true,
        _ if users.is_empty() => {}
        _ => users.swap_remove(dice.between(0..=users.len() - 1)).edited = true,
    }
}

pub fn new_label(dice: &mut Dice, old: &str) -> String {
    if dice.percent(20) { dice.name_like(old) } else { dice.name() }
}

fn rename(dice: &mut Dice, part: &mut Part) {
    if let Some(module) = part.wrapper.iter_mut().chain(&mut part.modules).next()
        && dice.percent(60)
    {
        module.label = new_label(dice, &module.label);
        return;
    }
    let certain = dice.between(0..=part.objects_mut().count() - 1);
    let chance = dice.pick(&[30, 100]);
    for (index, object) in part.objects_mut().enumerate() {
        if index == certain || dice.percent(chance) {
            object.relabel(new_label(dice, &object.label));
        }
    }
}

fn wrap(dice: &mut Dice, part: &mut Part) {
    if dice.percent(35) {
        part.wrapper = Some(draft::module(dice));
        return;
    }
    part.modules.insert(0, draft::module(dice));
    // What stays outside is then reached through variables and outputs.
    for (index, object) in part.objects_mut().filter(|object| object.spread == Spread::PerMember).enumerate() {
        if index == 0 || object.depth > 0 || dice.percent(70) {
            object.depth += 1;
        }
    }
}

fn unwrap(part: &mut Part) {
    if part.wrapper.take().is_none() {
        part.modules.remove(0);
        part.objects_mut().for_each(|object| object.depth = object.depth.saturating_sub(1));
    }
}

/// Removes or inserts an item anywhere but at the end, where nothing would move.
fn shift(dice: &mut Dice, part: &mut Part, newcomers: &mut Vec<&str>) {
    let last = part.members.len() - 1;
    if dice.percent(55) {
        part.members.remove(dice.between(0..=last - 1));
    } else {
        let member = draft::member(dice, newcomers.remove(0), 1);
        part.members.insert(dice.between(0..=last), member);
    }
}
