//! Fast iteration over a crowd's members: in parallel batches, and with prefetching.

use std::hint::black_box;

use super::Member;
use crate::path::Path;

/// How many followers a thread takes at a time.
const BATCH: usize = 128;
/// How many members are prefetched together. They must fit in the first-level cache.
const PREFETCH_GROUP: usize = 16;

/// Runs a job on all the items: in batches on threads if that can help, or else on all at once.
pub(super) fn in_batches<T: Send>(
    items: &mut [T],
    on_threads: bool,
    job: impl Fn(&mut [T]) + Sync,
) {
    if on_threads && items.len() > BATCH {
        #[cfg(feature = "threads")]
        if rayon::current_num_threads() > 1 {
            use rayon::prelude::*;
            return items.par_chunks_mut(BATCH).for_each(&job);
        }
    }
    job(items);
}

/// Iterates over the pairs, so that each member is in the cache by the time that it comes up.
///
/// A large crowd does not fit in the cache, and a member alone would miss on one of its parts after
/// another. Reading a little of each part of several members in a tight loop overlaps the misses.
pub(super) fn prefetched<'a, 'b, T>(
    pairs: &'a mut [(&'b mut Member, T)],
) -> impl Iterator<Item = &'a mut (&'b mut Member, T)> {
    pairs.chunks_mut(PREFETCH_GROUP).flat_map(|group| {
        group.iter().for_each(|(member, _)| prefetch(member));
        group.iter().for_each(|(member, _)| prefetch_corners(&member.follower.motion.path));
        group
    })
}

fn prefetch(Member { follower, avoidance, id, .. }: &Member) {
    let (motion, navigator) = (&follower.motion, &follower.navigator);
    black_box((*id, avoidance.heading.x, follower.velocity.x, follower.walker.is_some()));
    black_box((
        motion.gait.speed,
        motion.position.x,
        motion.progress.stalled_for,
        motion.is_off_path(),
    ));
    black_box((motion.events.len(), motion.path.next, motion.speed, motion.placed_from.is_some()));
    navigator.prefetch();
}

fn prefetch_corners(Path { corners, next, .. }: &Path) {
    let near = corners.get(next.saturating_sub(1)..corners.len().min(next + 2)).unwrap_or_default();
    black_box(near.first().zip(near.last()).map(|(first, last)| first.point.x + last.along));
    black_box((corners.get(*next).map(|it| it.along), corners.last().map(|it| it.along)));
}
