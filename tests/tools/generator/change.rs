//! All that one seed stands for: the code on both sides, and the truth.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::dice::Dice;
use super::draft::{Draft, draft};
use super::model::{Part, Server};
use super::recipe::{Recipe, Replacement};
use super::truth::{self, Survivor};
use super::{Seed, refactor, render, replace};
use crate::case::expected::{Address, Engine, Expected, Pending, Via};
use crate::case::files::Tree;

#[derive(Debug, PartialEq, Eq)]
pub struct Change {
    pub before: Tree,
    pub after: Tree,
    pub expected: Expected,
    pub parts: Vec<Summary>,
    pub uses_vault: bool,
    survivors: Vec<Survivor>,
}

/// What happened to a part, and which old addresses belong to it.
#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Summary {
    pub recipe: Recipe,
    pub addresses: Vec<Address>,
}

/// How many Vault servers a project talks to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Vaults {
    None,
    One,
    Two,
}

impl Change {
    pub fn of(seed: Seed) -> Self {
        let mut dice = Dice::new(seed);
        let engine = dice.weighted(&[(4, Engine::Terraform), (1, Engine::Tofu)]);
        let vaults = dice.weighted(&[(15, Vaults::None), (2, Vaults::One), (3, Vaults::Two)]);
        let recipes = recipes(&mut dice, vaults);
        let (old, new): (Vec<_>, Vec<_>) = recipes.iter().map(|recipe| both_sides(&mut dice, *recipe, vaults)).unzip();

        let summary = |(part, recipe): (&Part, Recipe)| Summary { recipe, addresses: truth::addresses(part) };
        let parts: Vec<_> = old.iter().zip(recipes).map(summary).collect();
        let survivors: Vec<_> = old.iter().zip(&new).flat_map(|(old, new)| truth::survivors(old, new)).collect();
        let wanted: Vec<_> = new.iter().flat_map(truth::addresses).collect();
        Self {
            before: render::project(&old, seed, vaults),
            after: render::project(&new, seed, vaults),
            expected: expected(engine, &parts, &survivors, &wanted),
            parts,
            uses_vault: vaults != Vaults::None,
            survivors,
        }
    }

    /// Checks the plan that follows the true moves: the engine must do to each survivor just what the change says.
    pub fn confirm(&self, replan: &Pending) -> Result<()> {
        for Survivor { to, action, .. } in self.survivors.iter().filter(|survivor| survivor.is_worth_moving()) {
            let planned = replan.iter().find(|(_, addresses)| addresses.contains(to)).map(|(action, _)| *action);
            ensure!(planned == *action, "the generator expects {action:?} for {to}, but the engine plans {planned:?}");
        }
        Ok(())
    }
}

fn recipes(dice: &mut Dice, vaults: Vaults) -> Vec<Recipe> {
    let mut recipes = Vec::new();
    // Few parts leave a wrong pair without a rival, and many make ties. Both are worth having.
    for _ in 0..dice.weighted(&[(1, 0), (4, 1), (3, 2), (2, 3)]) {
        recipes.push(Recipe::refactoring(dice));
    }
    for _ in 0..dice.weighted(&[(u32::from(!recipes.is_empty()), 0), (6, 1), (3, 2)]) {
        recipes.push(Recipe::replacement(dice));
    }
    if vaults == Vaults::Two {
        recipes.push(Recipe { replacement: Some(Replacement::OtherServer), ..Recipe::default() });
    }
    recipes.extend(vec![Recipe::default(); dice.between(1..=2)]);
    dice.shuffled(&recipes)
}

fn both_sides(dice: &mut Dice, recipe: Recipe, vaults: Vaults) -> (Part, Part) {
    let in_vault = match recipe.replacement {
        Some(Replacement::OtherServer) => true,
        Some(Replacement::LookAlike) => false,
        _ => vaults == Vaults::One && dice.percent(75) || vaults == Vaults::Two && dice.percent(30),
    };
    let server = if vaults == Vaults::Two && dice.percent(40) { Server::Aliased } else { Server::Default };
    let Draft { part: mut old, mut newcomers } = draft(dice, recipe, in_vault.then_some(server));
    let mut new = old.clone();
    if let Some(refactoring) = recipe.refactoring {
        refactor::refactor(dice, &mut new, refactoring, &mut newcomers);
    }
    if recipe.edited {
        refactor::edit(dice, &mut new);
    }
    if let Some(replacement) = recipe.replacement {
        replace::replace(dice, &mut old, &mut new, replacement, &newcomers);
    }
    (old, new)
}

fn expected(engine: Engine, parts: &[Summary], survivors: &[Survivor], wanted: &[Address]) -> Expected {
    let moved = survivors.iter().filter(|survivor| survivor.from != survivor.to);
    let (required, allowed): (Vec<_>, Vec<_>) = moved.partition(|survivor| survivor.is_worth_moving());
    let is_occupied = |address| parts.iter().any(|part| part.addresses.contains(address));
    let needs_state = required.iter().any(|moved| wanted.contains(&moved.from) || is_occupied(&moved.to));
    let pairs = |moved: &[&Survivor]| moved.iter().map(|moved| (moved.from.clone(), moved.to.clone())).collect();
    let story = |part: &Summary| format!("Around {}: {}.", part.addresses[0], part.recipe);
    // Nothing changes behind the engine's back, so a refresh would only cost time.
    let no_refresh = vec!["-refresh=false".to_owned()];
    Expected {
        about: parts.iter().map(story).collect::<Vec<_>>().join(" "),
        kind: "generated".to_owned(),
        moves: pairs(&required),
        allowed: Some(pairs(&allowed)),
        via: if needs_state { Via::State } else { Via::Blocks },
        engine,
        plan_args: no_refresh.clone(),
        replan_args: no_refresh,
        ..Expected::default()
    }
}
