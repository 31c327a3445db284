//! What a paged array is in a streamed world: its edits, over the items of the pages.

use std::fmt;
use std::sync::Arc;

use super::{Item, Pages, Shelf};
use crate::chunk_tree::ChunkTree;

#[derive(Clone)]
pub(super) struct Streamed<T> {
    base: Arc<Base<T>>,
    pages: Pages,
    /// It is at least as long as the array.
    edits: ChunkTree<Option<Arc<Edit<T>>>>,
    pub(super) len: usize,
}

struct Base<T> {
    shelf: Shelf,
    stand_in: T,
}

#[derive(Clone)]
pub(super) struct Edit<T> {
    now: T,
    /// What the page has, unless the array has grown to this item.
    pub(super) baked: Option<T>,
}

impl<T: Item> Streamed<T> {
    pub(super) fn new(pages: &Pages, shelf: Shelf, stand_in: T) -> Self {
        let (len, pages) = (shelf.len(), pages.clone());
        let edits = ChunkTree::sparse(None, len);
        Self { base: Arc::new(Base { shelf, stand_in }), pages, edits, len }
    }

    pub(super) fn rebound(&self, pages: &Pages) -> Self {
        let (base, edits) = (Arc::clone(&self.base), self.edits.clone());
        Self { base, pages: pages.clone(), edits, len: self.len }
    }

    pub(super) fn shelf(&self) -> &Shelf {
        &self.base.shelf
    }

    pub(super) fn edit(&self, index: usize) -> Option<&Edit<T>> {
        self.edits.get(index)?.as_deref()
    }

    pub(super) fn edited(&self) -> impl Iterator<Item = usize> + '_ {
        self.edits
            .held()
            .take_while(|&(at, _)| at < self.len)
            .filter_map(|(at, edit)| edit.as_ref().and(Some(at)))
    }

    /// The item, unless its sector is missing.
    pub(super) fn find(&self, index: usize) -> Option<&T> {
        match self.edit(index) {
            Some(edit) => Some(&edit.now),
            None => match self.base.shelf.place(index) {
                Some(place) => self.pages.item(&self.base.shelf, place),
                None => Some(&self.base.stand_in),
            },
        }
    }

    pub(super) fn get(&self, index: usize) -> &T {
        self.find(index).unwrap_or(&self.base.stand_in)
    }

    pub(super) fn get_mut(&mut self, index: usize) -> &mut T {
        let baked = self.edit(index).is_none().then(|| self.get(index).clone());
        let edit = self.edits.entry(index);
        if let Some(baked) = baked {
            *edit = Some(Arc::new(Edit { now: baked.clone(), baked: Some(baked) }));
        }
        &mut Arc::make_mut(edit.as_mut().expect("it has just been copied")).now
    }

    pub(super) fn revert(&mut self, index: usize) {
        *self.edits.entry(index) = None;
        self.edits.release(index, Option::is_none);
    }

    pub(super) fn resize(&mut self, len: usize, filler: &T) {
        for index in self.len..len {
            *self.edits.entry(index) = Some(Arc::new(Edit { now: filler.clone(), baked: None }));
        }
        self.len = len;
    }

    pub(super) fn unshared<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = usize> + 'a {
        let (both, either) = (self.len.min(other.len), self.len.max(other.len));
        let differs = |&at: &usize| {
            self.edit(at).map(std::ptr::from_ref) != other.edit(at).map(std::ptr::from_ref)
        };
        self.edits
            .unshared(&other.edits)
            .take_while(move |&at| at < both)
            .filter(differs)
            .chain(both..either)
    }

    pub(super) fn bytes(&self) -> usize {
        self.base.shelf.bytes()
            + self.edits.overhead()
            + self.edits.held().count() * size_of::<usize>()
    }
}

impl<T> fmt::Debug for Streamed<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Streamed").field("len", &self.len).finish_non_exhaustive()
    }
}
