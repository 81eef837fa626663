//! `tfmoved script`.

use std::path::Path;

use clap::Args;

use super::common::CommonArgs;
use super::error::CliError;
use super::session::Session;
use super::status::Status;
use super::{listing, output, state_moves, verify};
use crate::engine::DEFAULT_WORKSPACE;
use crate::moves::{BlockOptions, BlockPlan, Cost, Push, StatePlan};
use crate::render::script::{guarded, plain};
use crate::render::tfmigrate::tfmigrate;
use crate::stack::{Pair, Stack, StackId};
use crate::text::counted;
use crate::verify::Carrier;

#[derive(Args)]
pub(super) struct ScriptArgs {
    #[command(flatten)]
    common: CommonArgs,
    /// Print bare `state mv` lines to paste, with no checks and no backup
    #[arg(long, conflicts_with = "tfmigrate")]
    plain: bool,
    /// Print a migration file for tfmigrate
    #[arg(long)]
    tfmigrate: bool,
    /// Take the moves back. It needs the plan from before the moves
    #[arg(long)]
    undo: bool,
}

pub(super) fn run(arguments: &ScriptArgs) -> Result<Status, CliError> {
    let mut session = arguments.common.open(false)?;
    session.sources.refuse_printed("a script")?;
    if arguments.common.verify {
        verify::verify(&mut session, &Carrier::StateMoves)?;
        // The trial has seen the lineage that plan JSON lacks.
        for (stack, state) in session.verification.iter().flat_map(|verification| &verification.states) {
            let plan = &mut session.sources.stacks[*stack].plan;
            if state.check_against(plan).is_ok() {
                plan.revision = Some(state.revision());
            }
        }
    }
    let (stacks, pairs) = (session.stacks(), session.analysis.pairs());
    let plan = if arguments.plain { StatePlan::within_states(stacks, &pairs) } else { StatePlan::new(stacks, &pairs) };
    let plan = if arguments.undo { plan.undone() } else { plan };
    let mut targets: Vec<_> = StackId::all(stacks).map(|stack| state_moves::target(&session, stack)).collect();
    let commands = plan.commands(stacks);

    let text = if arguments.plain {
        for target in &mut targets {
            target.access.workspace.take_if(|name| *name == DEFAULT_WORKSPACE && target.stack.environment.is_none());
            let is_ordinary = target.access.is_ordinary();
            target.access.data_folder.take_if(|_| is_ordinary);
            for name in &target.access.withheld_variables {
                output::note(&format!("these commands need TF_VAR_{name} to be set, as its value may be a secret"));
            }
        }
        plain(&commands, &targets)
    } else if arguments.tfmigrate {
        tfmigrate(&plan, stacks, &targets)?
    } else {
        stacks.iter().filter_map(|stack| stack.state_file.as_deref()).try_for_each(require_plain)?;
        let pushes = plan.pushes(stacks, &session.analysis.secrets);
        pushes.iter().filter(|push| push.leaves_no_trace()).for_each(|push| warn_of_second_run(stacks, push));
        guarded(&plan, &pushes, stacks, &targets)
    };
    output::result(&text)?;

    let verb = if arguments.undo { "moves back" } else { "moves" };
    match plan.objects() {
        0 if plan.unexpressed.is_empty() => output::note(&"nothing to move"),
        0 => {}
        objects => output::note(&format_args!(
            "this {verb} {} in {}. Nothing changes until you run it",
            counted(objects, "object"),
            counted(commands.len(), "step")
        )),
    }
    state_moves::warn_of_evictions(stacks, &plan);
    if !arguments.undo {
        state_moves::warn_of_missing_providers(stacks, &pairs);
        listing::note_state_files(stacks, &pairs);
        listing::note_apply_order(stacks, &pairs, "after the script, apply");
        advise_on_speed(&session, &pairs, commands.len());
    }
    listing::warn_of_unexpressed(stacks, &plan.unexpressed, |obstacle, _| state_moves::remedy(&session, obstacle));
    Ok(if plan.unexpressed.is_empty() { Status::Done } else { Status::NeedsAttention })
}

fn require_plain(file: &Path) -> Result<(), CliError> {
    let is_plain =
        std::fs::read_to_string(file).is_ok_and(|text| text.trim_start().starts_with('{') && !text.contains('\0'));
    if is_plain { Ok(()) } else { Err(CliError::EncodedState(file.to_owned())) }
}

fn warn_of_second_run(stacks: &[Stack], push: &Push) {
    output::warning(&format_args!(
        "the objects that change places in {} look alike to the script, so a second run would move them again. Run it once",
        stacks[push.stack].label
    ));
}

fn advise_on_speed(session: &Session, pairs: &[Pair], calls: usize) {
    let (stacks, analysis) = (session.stacks(), &session.analysis);
    let cost = Cost::of_state_moves(calls, stacks);
    if !cost.is_noticeable() {
        return;
    }
    let blocks = BlockPlan::new(stacks, pairs, &[], &analysis.catalog, &analysis.secrets, &BlockOptions::default());
    let count = blocks.moved_blocks();
    let alternative = match blocks.unexpressed.is_empty() && Cost::of_blocks(count).is_far_below(cost) {
        true => format!(". `tfmoved blocks` is much faster here, with {}", counted(blocks.len(), "block")),
        false => String::new(),
    };
    output::note(&format_args!(
        "each step rewrites the whole state, so expect {cost}. `tfmoved migrate` makes them all in one push{alternative}"
    ));
}
