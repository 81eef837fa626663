//! Rough times that the engines take over each output, to tell when the other one is much faster.

use std::time::Duration;

use crate::stack::Stack;

/// 2,000 blocks add about 20 seconds to a plan, and the engines compare every two.
const SECONDS_PER_PAIR_OF_BLOCKS: f64 = 5e-6;
const SECONDS_PER_CALL: f64 = 0.5;
/// Each call reads and writes the whole state.
const SECONDS_PER_CALL_AND_OBJECT: f64 = 1e-4;
const NOTICEABLE: Duration = Duration::from_secs(15);
const MUCH_FASTER: u32 = 4;

#[derive(Clone, Copy)]
pub(crate) struct Cost(Duration);

impl Cost {
    /// What they add to every plan, for as long as they stay in the code.
    pub(crate) fn of_blocks(count: usize) -> Self {
        Self(Duration::from_secs_f64((count as f64).powi(2) * SECONDS_PER_PAIR_OF_BLOCKS))
    }

    pub(crate) fn of_state_moves(count: usize, stacks: &[Stack]) -> Self {
        let objects = stacks.iter().map(|stack| stack.plan.changes.iter().filter(|change| change.is_stored()).count());
        let each = SECONDS_PER_CALL + objects.max().unwrap_or(0) as f64 * SECONDS_PER_CALL_AND_OBJECT;
        Self(Duration::from_secs_f64(count as f64 * each))
    }

    pub(crate) fn is_noticeable(self) -> bool {
        self.0 >= NOTICEABLE
    }

    pub(crate) fn is_far_below(self, other: Self) -> bool {
        self.0 * MUCH_FASTER < other.0
    }
}

impl std::fmt::Display for Cost {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "roughly {}", indicatif::HumanDuration(self.0.max(Duration::from_secs(1))))
    }
}
