//! Arrays whose items come and go with the sectors of a streamed world.
//!
//! A sector's items of all such arrays are one [`Page`], and a snapshot's pages are one [`Pages`]. Nothing in them ever
//! changes: a snapshot that gains or loses a sector gets other pages, and its arrays are [rebound](Paged::rebound) to
//! those. An edit goes to a copy of the item, which the array keeps, so it outlasts its sector.
//!
//! An item that is not loaded reads as a harmless *stand-in*, such as void ground, and its sector is noted by the
//! [`watch`] that runs on the thread. Whatever was worked out from a stand-in is thrown away. So the code that reads an
//! array need not know of sectors, and no answer depends on which are loaded.
//!
//! What is in no array of the whole world comes and goes as a [`Parcel`].

mod array;
mod guarded;
mod lacked;
mod pages;
mod parcel;
mod sparse;
mod streamed;
mod watch;

pub use array::Array;
pub use guarded::Guard;
pub use lacked::Lacked;
pub use pages::{Page, Pages, Shelf};
pub use parcel::{Contents, PARCELS, Parcel, ParcelLoad, within};
pub use watch::{are_missing, check_missing, not_loaded, note, unwatched, watch};

use std::ops::Index;
use std::sync::Arc;

use self::guarded::Guarded;
use self::streamed::Streamed;
use crate::Sector;
use crate::chunk_tree::ChunkTree;

/// What a paged array may hold.
pub trait Item: Clone + Send + Sync + 'static {}

impl<T: Clone + Send + Sync + 'static> Item for T {}

/// An array that is an `A` in a whole world, and is read from pages in a streamed one. A clone takes constant time.
#[derive(Clone, Debug)]
pub struct Paged<T, A = ChunkTree<T>>(Form<T, A>);

/// A paged array that is quickest to read, and is copied by an edit of a whole world.
pub type PagedSlice<T> = Paged<T, Arc<[T]>>;

#[derive(Clone, Debug)]
enum Form<T, A> {
    Whole(A),
    Streamed(Arc<Streamed<T>>),
    Guarded(Arc<Guarded<A>>),
}

impl<T: Item, A: Array<T>> Paged<T, A> {
    /// An array whose items are on a shelf of some pages. One that is in no sector is the `stand_in` for good.
    pub fn streamed(pages: &Pages, shelf: Shelf, stand_in: T) -> Self {
        Self(Form::Streamed(Arc::new(Streamed::new(pages, shelf, stand_in))))
    }

    /// A whole array, with each read of which `need` is asked whether the item is right. It is not to be changed.
    #[must_use]
    pub fn guarded(&self, need: impl Fn(usize) -> bool + Send + Sync + 'static) -> Self {
        let all = self.as_whole().expect("only a whole array is guarded");
        Self(Form::Guarded(Arc::new(Guarded::new(all.clone(), all.count(), need))))
    }

    /// The same array, to be read from other pages of its world.
    #[must_use]
    pub fn rebound(&self, pages: &Pages) -> Self {
        match &self.0 {
            Form::Whole(_) | Form::Guarded(_) => self.clone(),
            Form::Streamed(own) => Self(Form::Streamed(Arc::new(own.rebound(pages)))),
        }
    }

    /// How many items there are.
    #[inline]
    pub fn len(&self) -> usize {
        match &self.0 {
            Form::Whole(all) => all.count(),
            Form::Streamed(own) => own.len,
            Form::Guarded(own) => own.all.count(),
        }
    }

    /// Whether there are none.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The item at `index`, if there is one.
    #[inline]
    pub fn get(&self, index: usize) -> Option<&T> {
        (index < self.len()).then(|| &self[index])
    }

    /// Whether the item at `index` can be read. If not, its sector is noted as missing.
    #[inline]
    pub fn need(&self, index: usize) -> bool {
        match &self.0 {
            Form::Whole(_) => true,
            Form::Streamed(own) => index >= own.len || own.find(index).is_some(),
            Form::Guarded(own) => own.need(index),
        }
    }

    /// The items, in order.
    pub fn iter(&self) -> impl Iterator<Item = &T> {
        (0..self.len()).map(|index| &self[index])
    }

    /// The items that it holds itself, and no page does, each with its index: all of a whole array, but for the
    /// blanks of a sparse one.
    pub fn own(&self) -> impl Iterator<Item = (usize, &T)> {
        let whole = self
            .as_whole()
            .into_iter()
            .flat_map(|all| all.indices().map(|index| (index, all.at(index))));
        let edited = self.as_streamed().into_iter().flat_map(Streamed::edited);
        whole.chain(edited.map(|index| (index, &self[index])))
    }

    /// The item at `index`, to be changed in this clone alone.
    pub fn get_mut(&mut self, index: usize) -> Option<&mut T> {
        (index < self.len()).then(|| match &mut self.0 {
            Form::Whole(all) => all.at_mut(index),
            Form::Streamed(own) => Arc::make_mut(own).get_mut(index),
            Form::Guarded(_) => unreachable!("a guarded array is not changed"),
        })
    }

    /// As [`Self::get_mut`], adding default items until there is one at `index`.
    pub fn entry(&mut self, index: usize) -> &mut T
    where
        T: Default,
    {
        if index >= self.len() {
            self.resize(index + 1, T::default());
        }
        self.get_mut(index).expect("the array has been made long enough")
    }

    /// Puts an item at an `index` that it has.
    pub fn set(&mut self, index: usize, item: T) {
        *self.get_mut(index).expect("the index is in the array") = item;
    }

    /// Adds an item at the end.
    pub fn push(&mut self, item: T) {
        self.resize(self.len() + 1, item);
    }

    /// Cuts it to a length, or fills it up to that.
    pub fn resize(&mut self, len: usize, filler: T) {
        if len != self.len() {
            match &mut self.0 {
                Form::Whole(all) => all.resize(len, filler),
                Form::Streamed(own) => Arc::make_mut(own).resize(len, &filler),
                Form::Guarded(_) => unreachable!("a guarded array is not changed"),
            }
        }
    }

    /// The indices, in either array, of the items that the two may not share, in rising order. Pages make no difference.
    pub fn unshared<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = usize> + 'a {
        let (whole, streamed, mixed) = match (&self.0, &other.0) {
            (Form::Whole(own), Form::Whole(others)) => (Some(own.differing(others)), None, 0),
            (Form::Streamed(own), Form::Streamed(others)) => (None, Some(own.unshared(others)), 0),
            _ => (None, None, self.len().max(other.len())),
        };
        whole.into_iter().flatten().chain(streamed.into_iter().flatten()).chain(0..mixed)
    }

    /// Whether it reads from pages.
    #[inline]
    pub fn is_streamed(&self) -> bool {
        self.as_streamed().is_some()
    }

    /// Whether the item at `index` is a page's: the array is streamed, and no edit has touched it.
    #[inline]
    pub fn is_on_page(&self, index: usize) -> bool {
        self.as_streamed().is_some_and(|own| own.edit(index).is_none())
    }

    /// What an item of a streamed array was before it was edited, if it has been.
    pub fn baked(&self, index: usize) -> Option<&T> {
        self.as_streamed()?.edit(index)?.baked.as_ref()
    }

    /// Lets go of an edited item of a streamed array if it `is_like` what it was, so that it goes with its sector again.
    pub fn revert_if(&mut self, index: usize, is_like: impl FnOnce(&T, &T) -> bool) {
        if self.baked(index).is_some_and(|baked| is_like(&self[index], baked))
            && let Form::Streamed(own) = &mut self.0
        {
            Arc::make_mut(own).revert(index);
        }
    }

    /// The indices of a streamed array's items in a sector.
    pub fn indices_in(&self, sector: Sector) -> impl Iterator<Item = usize> + '_ {
        self.as_streamed().into_iter().flat_map(move |own| own.shelf().members(sector))
    }

    /// Gives a page this array's share of it: `items`, which come in the order of [`Self::indices_in`], and hold so many
    /// `bytes` of the heap each.
    pub fn fill(&self, page: &mut Page, items: Vec<T>, bytes: impl Fn(&T) -> usize) {
        if let Some(own) = self.as_streamed() {
            let bytes = items.iter().map(|item| size_of::<T>() + bytes(item)).sum();
            page.set(own.shelf(), items, bytes);
        }
    }

    /// The memory that a streamed array takes to find its items.
    pub fn index_bytes(&self) -> usize {
        self.as_streamed().map_or(0, Streamed::bytes)
    }

    /// It is out of line, so that the loops of a whole world stay small.
    #[cold]
    #[inline(never)]
    fn read(&self, index: usize) -> &T {
        match &self.0 {
            Form::Whole(all) => all.at(index),
            Form::Streamed(own) => own.get(index),
            Form::Guarded(own) => {
                own.need(index);
                own.all.at(index)
            }
        }
    }

    #[inline]
    fn as_whole(&self) -> Option<&A> {
        match &self.0 {
            Form::Whole(all) => Some(all),
            Form::Guarded(own) => Some(&own.all),
            Form::Streamed(_) => None,
        }
    }

    #[inline]
    fn as_streamed(&self) -> Option<&Streamed<T>> {
        match &self.0 {
            Form::Whole(_) | Form::Guarded(_) => None,
            Form::Streamed(own) => Some(own),
        }
    }
}

impl<T: Item, A: Array<T>> Index<usize> for Paged<T, A> {
    type Output = T;

    #[inline]
    fn index(&self, index: usize) -> &T {
        match &self.0 {
            Form::Whole(all) => all.at(index),
            _ => self.read(index),
        }
    }
}

impl<T, A> From<A> for Paged<T, A> {
    fn from(all: A) -> Self {
        Self(Form::Whole(all))
    }
}

impl<T, A: FromIterator<T>> FromIterator<T> for Paged<T, A> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        A::from_iter(items).into()
    }
}

impl<T, A: Default> Default for Paged<T, A> {
    fn default() -> Self {
        A::default().into()
    }
}

#[cfg(test)]
mod tests {
    use glam::{DVec2, Vec3};

    use super::*;
    use crate::{Bounds, NotLoaded};

    #[test]
    fn an_item_comes_and_goes_with_its_sector_and_an_edit_stays() {
        let bounds = Bounds { min: Vec3::ZERO, max: Vec3::new(20.0, 0.0, 10.0) };
        let none = Pages::new(Pages::grid_over(bounds, DVec2::ZERO, DVec2::splat(10.0)));
        let sites = (0..4).map(|at| Some(DVec2::new(5.0 * f64::from(at), 1.0)));
        let absent = Paged::<i32>::streamed(&none, Shelf::new(&none, sites), -1);
        let (east, mut page) = (Sector::new(1, 0), Page::new(&none, Sector::new(1, 0)));
        absent.fill(&mut page, absent.indices_in(east).map(|at| 10 * at as i32).collect(), |_| 0);

        let mut loaded = absent.rebound(&none.with(&Arc::new(page)).unwrap());
        assert_eq!(watch(|| [loaded[2], loaded[3]]), Ok([20, 30]));
        loaded.set(3, 31);
        let mut dropped = loaded.rebound(&none);

        assert_eq!(watch(|| dropped[3]), Ok(31));
        assert_eq!(watch(|| dropped[2]), Err(NotLoaded { sectors: vec![east] }));
        assert!(dropped.unshared(&absent).eq([3]));
        dropped.revert_if(3, |now, baked| (*now, *baked) == (31, 30));
        assert_eq!((dropped[3], dropped.unshared(&absent).count()), (-1, 0));
    }
}
