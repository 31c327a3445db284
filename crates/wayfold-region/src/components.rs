//! Connected components of small explicit graphs.

/// Items grouped by the number of their owner, in one array.
#[derive(Clone, Debug)]
pub(crate) struct Groups<T> {
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T> Default for Groups<T> {
    fn default() -> Self {
        Self { starts: vec![0], items: Vec::new() }
    }
}

impl<T> Groups<T> {
    /// Each group keeps the order in which its items were given.
    pub(crate) fn new(owners: usize, items: impl IntoIterator<Item = (u32, T)>) -> Self
    where
        T: Copy,
    {
        let given: Vec<_> = items.into_iter().collect();
        let mut starts = vec![0; owners + 1];
        given.iter().for_each(|item| starts[item.0 as usize] += 1);
        (0..owners).for_each(|owner| starts[owner + 1] += starts[owner]);
        let mut items: Vec<_> = given.iter().map(|item| item.1).collect();
        for &(owner, item) in given.iter().rev() {
            starts[owner as usize] -= 1;
            items[starts[owner as usize] as usize] = item;
        }
        Self { starts, items }
    }

    /// Where each group starts, and then where the last one ends; and all the items.
    pub(crate) fn into_parts(self) -> (Vec<u32>, Vec<T>) {
        (self.starts, self.items)
    }

    /// How many groups there are.
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline]
    pub(crate) fn of(&self, owner: u32) -> &[T] {
        &self.items[self.starts[owner as usize] as usize..self.starts[owner as usize + 1] as usize]
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&self.starts[..]) + size_of_val(&self.items[..])
    }
}

/// Sets that can be merged. Each is named by its least member.
pub(crate) struct UnionFind(Vec<u32>);

impl UnionFind {
    pub(crate) fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    /// Adds a member, in a set of its own.
    pub(crate) fn add(&mut self) -> u32 {
        self.0.push(self.0.len() as u32);
        self.0.len() as u32 - 1
    }

    pub(crate) fn find(&mut self, mut member: u32) -> u32 {
        while self.0[member as usize] != member {
            let above = self.0[self.0[member as usize] as usize];
            self.0[member as usize] = above;
            member = above;
        }
        member
    }

    pub(crate) fn merge(&mut self, a: u32, b: u32) {
        let (a, b) = (self.find(a), self.find(b));
        self.0[a.max(b) as usize] = a.min(b);
    }

    /// Each member's set, numbered from 0, and how many sets there are.
    pub(crate) fn labels(mut self) -> (Vec<u32>, usize) {
        let (mut labels, mut count) = (Vec::with_capacity(self.0.len()), 0);
        for member in 0..self.0.len() as u32 {
            let least = self.find(member);
            labels.push(if least == member { count as u32 } else { labels[least as usize] });
            count += usize::from(least == member);
        }
        (labels, count)
    }
}

/// Each node's strongly connected component, numbered from 0, and how many there are. This is
/// Kosaraju's algorithm, with stacks of its own so that a long road cannot overflow the real one.
pub(crate) fn strong_components(nodes: usize, arcs: &[(u32, u32)]) -> (Vec<u32>, usize) {
    let onward = Groups::new(nodes, arcs.iter().copied());
    let (mut seen, mut finished, mut path) = (vec![false; nodes], Vec::new(), Vec::new());
    for root in 0..nodes as u32 {
        if !std::mem::replace(&mut seen[root as usize], true) {
            path.push((root, onward.of(root).iter()));
        }
        while let Some((node, rest)) = path.last_mut() {
            match rest.find(|&&next| !std::mem::replace(&mut seen[next as usize], true)) {
                Some(&next) => path.push((next, onward.of(next).iter())),
                None => {
                    finished.push(*node);
                    path.pop();
                }
            }
        }
    }

    let back = Groups::new(nodes, arcs.iter().map(|&(from, to)| (to, from)));
    let (mut labels, mut count, mut due) = (vec![u32::MAX; nodes], 0, Vec::new());
    for &root in finished.iter().rev() {
        if labels[root as usize] != u32::MAX {
            continue;
        }
        due.push(root);
        while let Some(node) = due.pop() {
            if labels[node as usize] == u32::MAX {
                labels[node as usize] = count;
                due.extend(back.of(node));
            }
        }
        count += 1;
    }
    (labels, count as usize)
}

#[cfg(test)]
mod tests {
    #[test]
    fn two_rings_joined_one_way_are_two_components() {
        let arcs = [(0, 1), (1, 0), (1, 2), (2, 3), (3, 4), (4, 2)];
        let (labels, count) = super::strong_components(6, &arcs);
        let together = |a: usize, b: usize| labels[a] == labels[b];
        assert_eq!(count, 3);
        assert!(together(0, 1) && together(2, 4) && together(3, 4) && !together(1, 2));
    }
}
