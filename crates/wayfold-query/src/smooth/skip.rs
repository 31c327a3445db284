//! The first pass: from each corner that stays, a line to one far ahead.

use wayfold_world::Lines;

use super::Corner;

/// Looks for the farthest corner in sight by doubling, and then by halving. A corner may be in
/// sight beyond one that is not; later passes find those.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Skipper {
    /// One past the last corner that lies on the same ground as the next.
    end: usize,
    /// How many corners the longest walkable line so far skips, and the corner that it makes.
    good: Option<(usize, Corner)>,
    /// How many corners the shortest blocked line so far would skip.
    bad: Option<usize>,
}

impl Skipper {
    /// Tries one line from the last of `new`, or takes the best so far and moves `next` past it.
    pub(super) fn step(
        &mut self,
        lines: &Lines<'_>,
        old: &[Corner],
        next: &mut usize,
        new: &mut Vec<Corner>,
    ) {
        let (from, is_first) = (new[new.len() - 1], self.end <= *next);
        if is_first {
            self.end = *next
                + 1
                + old[*next..]
                    .windows(2)
                    .take_while(|it| !it[0].is_taut && it[0].joins(&it[1]))
                    .count();
        }
        let (ahead, good) = (&old[*next..self.end], self.good.map_or(0, |good| good.0));
        let most = ahead.len() - 1;
        let count = match self.bad {
            // The line to the very last is often clear.
            None if is_first => most,
            None => most.min(2 * good + 2),
            Some(bad) => good.midpoint(bad),
        };
        if count <= good {
            new.push(self.good.take().map_or(ahead[0], |good| good.1));
            (*next, self.bad) = (*next + good + 1, None);
            return;
        }

        let skipped = &ahead[..=count];
        let cost = Corner::at_most(skipped.iter().map(|corner| corner.cost).sum());
        let replaced = [from.point].into_iter().chain(skipped.iter().map(|corner| corner.point));
        match ahead[count].by_line_from(&from, lines, ahead[0].graph, cost, replaced) {
            Some(corner) => self.good = Some((count, corner)),
            None if is_first && count > 2 => {}
            None => self.bad = Some(count),
        }
    }
}
