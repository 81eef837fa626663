//! What `script` and `migrate` share, as both move objects in the state itself.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::session::Session;
use super::{listing, output};
use crate::config::is_unit;
use crate::moves::{Obstacle, StatePlan};
use crate::render::script::Target;
use crate::stack::{Pair, Stack, StackId};

pub(super) fn remedy(session: &Session, obstacle: Obstacle) -> String {
    match obstacle {
        Obstacle::TypeChange => format!("use blocks instead:\n  tfmoved blocks --write{}", session.arguments_for(None)),
        Obstacle::OtherState => "drop --plain for a script that can".to_owned(),
        Obstacle::StaleEntry => listing::REFRESH.to_owned(),
        _ => "settle that, then run tfmoved again".to_owned(),
    }
}

/// The script is run from where tfmoved was, from the root module, or from anywhere on the same machine.
pub(super) fn target(session: &Session, id: StackId) -> Target<'_> {
    let stack = &session.stacks()[id];
    let given: PathBuf = stack.folder.components().collect();
    let mut folders: Vec<_> = [Some(given), std::path::absolute(&stack.folder).ok()].into_iter().flatten().collect();
    if session.stacks().len() == 1 {
        // A plan file's folder that holds no code is unlikely to be the root module.
        let is_elsewhere = stack.is_unread() && !is_unit(&stack.folder);
        folders.insert(if is_elsewhere { 0 } else { folders.len() }, PathBuf::from("."));
    }
    let mut seen = FxHashSet::default();
    folders.retain(|folder| seen.insert(folder.clone()));

    let mut engine = session.sources.engine_command(id);
    // The script changes folder before it starts the engine.
    if let Some(program) = engine.first_mut().filter(|program| Path::new(program).components().count() > 1)
        && let Ok(absolute) = std::path::absolute(&*program)
    {
        *program = absolute.to_string_lossy().into_owned();
    }
    Target { stack, engine, access: session.sources.access(id), folders }
}

/// An object keeps the name of its provider configuration when it changes state.
pub(super) fn warn_of_missing_providers(stacks: &[Stack], pairs: &[Pair]) {
    let mut warned = FxHashSet::default();
    for pair in pairs.iter().filter(|pair| pair.crosses_states()) {
        let (source, destination) = (&stacks[pair.from.stack], &stacks[pair.to.stack]);
        let provider = source.plan.stored_providers.get(&pair.from.of(stacks).stored_address().family());
        if let Some(alias) = provider.filter(|provider| provider.contains('.'))
            && warned.insert((pair.to.stack, alias))
            && !destination.configuration.provider_keys().any(|key| key.0 == *alias)
        {
            output::warning(&format_args!(
                "objects that move to {} were made by the provider configuration {alias}; declare it there until the next apply",
                destination.label
            ));
        }
    }
}

pub(super) fn warn_of_evictions(stacks: &[Stack], plan: &StatePlan) {
    listing::warn_of_doomed(
        plan.evictions.iter().map(|own| format!("{}, as {}", own.change.name(stacks), own.address)),
    );
}
