//! Splits long, pure loops between the cores. Results keep their order, so they never depend on timing.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::num::NonZeroUsize;
use std::sync::{LazyLock, mpsc};
use std::thread;

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// Below this many items for each, waking a thread costs more than it saves.
const MIN_CHUNK: usize = 2048;
const MAX_THREADS: usize = 8;
/// As much as a main thread has, since reading and evaluating code recurses.
pub(crate) const STACK_BYTES: usize = 8 << 20;

/// Its own pool, since in the caller's a plan read under `--jobs 1` would get one core.
static POOL: LazyLock<ThreadPool> = LazyLock::new(|| {
    let threads = thread::available_parallelism().map_or(1, NonZeroUsize::get).min(MAX_THREADS);
    ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).build().expect("failed to start threads")
});

/// A nested call stays on its thread: while waiting, rayon would run other work under the caller's locks.
fn is_worth_splitting(length: usize) -> bool {
    length >= 2 * MIN_CHUNK && POOL.current_thread_index().is_none()
}

/// Calls `work` on consecutive parts of `items`: a few for each core, as some may take far longer than others.
pub(crate) fn chunks<'a, T: Sync, R: Send>(items: &'a [T], work: impl Fn(&'a [T]) -> R + Sync) -> Vec<R> {
    if !is_worth_splitting(items.len()) {
        return vec![work(items)];
    }
    let size = items.len().div_ceil(4 * POOL.current_num_threads()).max(MIN_CHUNK);
    POOL.install(|| items.par_chunks(size).with_max_len(1).map(&work).collect())
}

pub(crate) fn filter_map<'a, T: Sync, R: Send>(items: &'a [T], work: impl Fn(&'a T) -> Option<R> + Sync) -> Vec<R> {
    gather(items, |part, results| results.extend(part.iter().filter_map(&work)))
}

/// What `work` adds for each part. The parts are small, since the work often lies all at one end: ids sort by address.
pub(crate) fn gather<'a, T: Sync, R: Send>(items: &'a [T], work: impl Fn(&'a [T], &mut Vec<R>) + Sync) -> Vec<R> {
    let of_part = |part: &'a [T]| {
        let mut results = Vec::with_capacity(part.len());
        work(part, &mut results);
        results
    };
    if !is_worth_splitting(items.len()) {
        return of_part(items);
    }
    let mut results = Vec::with_capacity(items.len());
    let Ok(()) = pipeline(items.chunks(MIN_CHUNK).map(Ok::<_, Infallible>), of_part, |part| results.extend(part));
    results
}

pub(crate) fn map<'a, T: Sync, R: Send>(items: &'a [T], work: impl Fn(&'a T) -> R + Sync) -> Vec<R> {
    match is_worth_splitting(items.len()) {
        true => POOL.install(|| items.par_iter().with_max_len(MIN_CHUNK).map(&work).collect()),
        false => items.iter().map(work).collect(),
    }
}

pub(crate) fn into_map<T: Send, R: Send>(items: Vec<T>, work: impl Fn(T) -> R + Sync) -> Vec<R> {
    match is_worth_splitting(items.len()) {
        true => POOL.install(|| items.into_par_iter().with_max_len(MIN_CHUNK).map(&work).collect()),
        false => items.into_iter().map(work).collect(),
    }
}

pub(crate) fn for_each<T: Send>(items: &mut [T], work: impl Fn(&mut T) + Sync) {
    match is_worth_splitting(items.len()) {
        true => POOL.install(|| items.par_iter_mut().with_max_len(MIN_CHUNK).for_each(&work)),
        false => items.iter_mut().for_each(work),
    }
}

/// Two jobs on so many items. The second has its own thread, so it fills the gaps that the first leaves.
pub(crate) fn both<A, B: Send>(length: usize, first: impl FnOnce() -> A, second: impl FnOnce() -> B + Send) -> (A, B) {
    if !is_worth_splitting(length) {
        return (first(), second());
    }
    thread::scope(|scope| {
        let second = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, second);
        let second = second.expect("failed to start threads");
        (first(), second.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}

/// Equal items may change places.
pub(crate) fn sort<T: Ord + Send>(items: &mut [T]) {
    match is_worth_splitting(items.len()) {
        true => POOL.install(|| items.par_sort_unstable()),
        false => items.sort_unstable(),
    }
}

/// Works on each batch while this thread makes the next ones, and hands the results to `take`. Few batches are held at
/// a time. The first stays on this thread, so a short input starts none.
pub(crate) fn pipeline<T: Send, R: Send, E>(
    mut batches: impl Iterator<Item = Result<T, E>>,
    work: impl Fn(T) -> R + Sync,
    mut take: impl FnMut(R),
) -> Result<(), E> {
    let Some(first) = batches.next().transpose()? else { return Ok(()) };
    take(work(first));
    let mut batches = batches.peekable();
    if batches.peek().is_none() || POOL.current_thread_index().is_some() {
        return batches.try_for_each(|batch| batch.map(|batch| take(work(batch))));
    }
    POOL.in_place_scope_fifo(|scope| {
        let (mut pending, work) = (VecDeque::new(), &work);
        for batch in batches {
            let (batch, (sender, receiver)) = (batch?, mpsc::sync_channel(1));
            scope.spawn_fifo(move |_| drop(sender.send(work(batch))));
            pending.push_back(receiver);
            if pending.len() > 2 * POOL.current_num_threads() {
                pending.pop_front().into_iter().flatten().for_each(&mut take);
            }
        }
        pending.into_iter().flatten().for_each(take);
        Ok(())
    })
}

/// Starts work on so many items, whose result the caller needs only later.
pub(crate) fn start<T: Send + 'static>(length: usize, work: impl FnOnce() -> T + Send + 'static) -> Started<T> {
    let (sender, receiver) = mpsc::sync_channel(1);
    let job = move || drop(sender.send(work()));
    if is_worth_splitting(length) {
        POOL.spawn(job)
    } else {
        job()
    }
    Started(receiver)
}

pub(crate) struct Started<T>(mpsc::Receiver<T>);

impl<T> Started<T> {
    pub(crate) fn wait(self) -> T {
        self.0.recv().expect("a panic in the pool ends the process")
    }
}

/// Frees something large without waiting for it, as the process is often about to end.
pub(crate) fn discard<T: Send + 'static>(items: Vec<T>) {
    if is_worth_splitting(items.len()) {
        POOL.spawn(|| drop(items));
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn order_is_kept_at_any_length() {
        for length in [0, 1, 4095, 4096, 50_001] {
            let items: Vec<usize> = (0..length).collect();
            assert_eq!(super::map(&items, |item| *item), items);
            assert_eq!(super::into_map(items.clone(), |item| item), items);
            let even = |item: &usize| item.is_multiple_of(2).then_some(*item);
            assert_eq!(super::filter_map(&items, even), items.iter().filter_map(even).collect::<Vec<_>>());
        }
    }
}
