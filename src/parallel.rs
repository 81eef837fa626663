//! Splits long, pure loops between the cores. Results keep their order, so they never depend on timing.

use std::num::NonZeroUsize;
use std::thread;

/// Below this many items for each, starting a thread costs more than it saves.
const MIN_CHUNK: usize = 2048;
const MAX_THREADS: usize = 8;

/// Calls `work` on consecutive parts of `items`.
pub(crate) fn chunks<'a, T: Sync, R: Send>(items: &'a [T], work: impl Fn(&'a [T]) -> R + Sync) -> Vec<R> {
    if items.len() < 2 * MIN_CHUNK {
        return vec![work(items)];
    }
    let threads = thread::available_parallelism().map_or(1, NonZeroUsize::get).min(MAX_THREADS);
    let mut parts = items.chunks(items.len().div_ceil(threads).max(MIN_CHUNK));
    thread::scope(|scope| {
        let own = parts.next().unwrap_or_default();
        let others: Vec<_> = parts.map(|part| scope.spawn(|| work(part))).collect();
        let joined =
            others.into_iter().map(|other| other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        [work(own)].into_iter().chain(joined).collect()
    })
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
