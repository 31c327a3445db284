//! What a search knows about each node that it has met.

use crate::{Cost, NodeId};

const PAGE: usize = 32;

#[derive(Clone, Copy, Debug)]
pub(super) struct Label {
    /// The real cost, summed along the way that `units` counts.
    pub(super) cost: f64,
    /// The integer cost, with [`Label::EXPANDED`] set once the node has been.
    pub(super) units: u32,
    pub(super) parent: NodeId,
}

impl Label {
    pub(super) const EXPANDED: u32 = 1 << 31;
    const UNSEEN: Self = Self { cost: 0.0, units: Cost::INFINITE.units(), parent: NodeId(0) };

    #[inline]
    pub(super) fn units(&self) -> Cost {
        Cost::new(self.units & !Self::EXPANDED)
    }
}

/// Labels in pages that are handed out as nodes are met, so that a short or a paused search of a
/// huge graph holds little memory. Generation stamps make clearing free.
#[derive(Debug)]
pub(super) struct Labels {
    /// For each run of [`PAGE`] nodes: the generation that last met it, and its page then.
    directory: Vec<(u32, u32)>,
    pages: Vec<[Label; PAGE]>,
    /// The first node of each page.
    firsts: Vec<u32>,
    /// Never 0, which is the stamp of a run that has not been met.
    generation: u32,
}

impl Default for Labels {
    fn default() -> Self {
        Self { directory: Vec::new(), pages: Vec::new(), firsts: Vec::new(), generation: 1 }
    }
}

impl Labels {
    pub(super) fn clear(&mut self) {
        self.pages.clear();
        self.firsts.clear();
        self.generation = self.generation.checked_add(1).unwrap_or_else(|| {
            self.directory.clear();
            1
        });
    }

    pub(super) fn make_room(&mut self, nodes: usize) {
        if self.directory.len() < nodes.div_ceil(PAGE) {
            self.directory = vec![(0, 0); nodes.div_ceil(PAGE)];
        }
    }

    /// Every node that has a label, and some that do not.
    pub(super) fn nodes(&self) -> impl Iterator<Item = NodeId> + '_ {
        self.firsts.iter().flat_map(|&first| (0..PAGE as u32).map(move |at| NodeId(first + at)))
    }

    /// The label of a node that has been reached.
    #[inline]
    pub(super) fn get(&self, node: NodeId) -> Option<&Label> {
        let &(generation, page) = self.directory.get(node.index() / PAGE)?;
        let page = (generation == self.generation).then(|| &self.pages[page as usize])?;
        Some(&page[node.index() % PAGE]).filter(|label| label.units().is_finite())
    }

    #[inline]
    pub(super) fn entry(&mut self, node: NodeId) -> &mut Label {
        let entry = &mut self.directory[node.index() / PAGE];
        if entry.0 != self.generation {
            *entry = (self.generation, self.pages.len() as u32);
            self.pages.push([Label::UNSEEN; PAGE]);
            self.firsts.push(node.0 - node.0 % PAGE as u32);
        }
        &mut self.pages[entry.1 as usize][node.index() % PAGE]
    }
}
