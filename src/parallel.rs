//! Splits long, pure loops between the cores. Results keep their order, so they never depend on timing.

use std::num::NonZeroUsize;
use std::sync::LazyLock;
use std::thread;

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// Below this many items for each, waking a thread costs more than it saves.
const MIN_CHUNK: usize = 2048;
const MAX_THREADS: usize = 8;

/// Its own pool, since in the caller's a plan read under `--jobs 1` would get one core.
static POOL: LazyLock<ThreadPool> = LazyLock::new(|| {
    let threads = thread::available_parallelism().map_or(1, NonZeroUsize::get).min(MAX_THREADS);
    ThreadPoolBuilder::new().num_threads(threads).build().expect("failed to start threads")
});

/// Calls `work` on consecutive parts of `items`.
pub(crate) fn chunks<'a, T: Sync, R: Send>(items: &'a [T], work: impl Fn(&'a [T]) -> R + Sync) -> Vec<R> {
    // A nested call stays on its thread: while waiting, rayon would run other work under the caller's locks.
    if items.len() < 2 * MIN_CHUNK || POOL.current_thread_index().is_some() {
        return vec![work(items)];
    }
    let size = items.len().div_ceil(POOL.current_num_threads()).max(MIN_CHUNK);
    POOL.install(|| items.par_chunks(size).map(&work).collect())
}

pub(crate) fn filter_map<'a, T: Sync, R: Send>(items: &'a [T], work: impl Fn(&'a T) -> Option<R> + Sync) -> Vec<R> {
    let mut parts = chunks(items, |part| part.iter().filter_map(&work).collect::<Vec<R>>()).into_iter();
    let mut results = parts.next().unwrap_or_default();
    parts.for_each(|part| results.extend(part));
    results
}

pub(crate) fn map<'a, T: Sync, R: Send>(items: &'a [T], work: impl Fn(&'a T) -> R + Sync) -> Vec<R> {
    filter_map(items, |item| Some(work(item)))
}

#[cfg(test)]
mod tests {
    #[test]
    fn order_is_kept_at_any_length() {
        for length in [0, 1, 4095, 4096, 50_001] {
            let items: Vec<usize> = (0..length).collect();
            assert_eq!(super::map(&items, |item| *item), items);
        }
    }
}
