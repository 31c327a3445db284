//! Parcels: the bits of roads and buildings that come and go with sectors.
//!
//! A world may have thousands of graphs, and a building's faces are named from many places, so these cannot be
//! [rebound](super::Paged::rebound) whenever a sector comes. Instead the page of each sector that a parcel lies in keeps it
//! alive, and its owner finds it through a weak pointer. Copies of a building share theirs.
//!
//! Another snapshot may keep alive what this one lacks. So that no answer depends on that, a question is asked
//! [`within`] its snapshot's pages, and sees only what those have.

use std::any::Any;
use std::cell::RefCell;
use std::fmt;
use std::marker::PhantomData;
use std::sync::{Arc, PoisonError, RwLock, Weak};

use hashbrown::HashMap;

use super::pages::Family;
use super::{Page, Pages, note};
use crate::bytes::{Reader, Records, Tag};
use crate::{Bounds, InvalidValue, Sector};

/// The section of the parcels.
pub const PARCELS: Tag = *b"PRCL";

/// What a parcel may hold.
pub trait Contents: Sized + Send + Sync + 'static {
    /// Whether the sectors around it are made from it, as they are from any solid.
    const IS_SOLID: bool;

    /// Reads a parcel's record.
    fn read(input: &mut Reader<'_>) -> Result<Self, InvalidValue>;

    /// The memory that it takes.
    fn bytes(&self) -> usize;
}

type AnyContents = dyn Any + Send + Sync;

/// Some contents, and the memory that they take.
type Loaded = (Arc<AnyContents>, usize);

/// Where the contents of one record are found while any page has them.
struct Slot {
    key: u64,
    read: fn(&mut Reader<'_>) -> Result<Loaded, InvalidValue>,
    loaded: RwLock<(Weak<AnyContents>, usize)>,
}

impl Slot {
    fn get(&self) -> Option<Loaded> {
        let loaded = self.loaded.read().unwrap_or_else(PoisonError::into_inner);
        Some((loaded.0.upgrade()?, loaded.1))
    }

    /// Two threads that race end up with the same contents.
    fn load(&self, records: &Records<'_>) -> Result<Loaded, InvalidValue> {
        let (own, bytes) = records.read(PARCELS, self.key, self.read)?;
        let mut loaded = self.loaded.write().unwrap_or_else(PoisonError::into_inner);
        let contents = loaded.0.upgrade().unwrap_or(own);
        *loaded = (Arc::downgrade(&contents), bytes);
        Ok((contents, bytes))
    }
}

/// The parcels of one world.
#[derive(Default)]
pub(super) struct Register {
    slots: HashMap<u64, Arc<Slot>>,
    /// Each with the box around it, if it is solid.
    by_sector: HashMap<Sector, Vec<(Arc<Slot>, Bounds)>>,
}

/// Something that is in memory while any of the sectors that it lies in is.
pub struct Parcel<T> {
    slot: Arc<Slot>,
    family: Arc<Family>,
    /// The first is asked for when any will do.
    sectors: Box<[Sector]>,
    bounds: Bounds,
    contents: PhantomData<fn() -> T>,
}

impl<T: Contents> Parcel<T> {
    /// The parcel of a record, for a world that is being opened. It lies in some `sectors`, and within `bounds`.
    pub fn new(pages: &Pages, key: u64, sectors: Vec<Sector>, bounds: Bounds) -> Self {
        let read = |input: &mut Reader<'_>| {
            let contents = T::read(input)?;
            let bytes = size_of::<T>() + contents.bytes();
            Ok((Arc::new(contents) as _, bytes))
        };
        let new = || Slot { key, read, loaded: RwLock::new((Weak::<()>::new() as _, 0)) };
        let family = Arc::clone(pages.family());
        let mut register = family.parcels.write().unwrap_or_else(PoisonError::into_inner);
        let slot = Arc::clone(register.slots.entry(key).or_insert_with(|| Arc::new(new())));
        for &sector in &sectors {
            let reach = if T::IS_SOLID { bounds } else { Bounds::EMPTY };
            register.by_sector.entry(sector).or_default().push((Arc::clone(&slot), reach));
        }
        drop(register);
        Self { slot, family, sectors: sectors.into(), bounds, contents: PhantomData }
    }

    /// Its contents if they are loaded. Nothing is noted.
    pub fn peek(&self) -> Option<Arc<T>> {
        self.is_in_view().unwrap_or(true).then(|| self.slot.get()?.0.downcast().ok())?
    }

    /// Its contents. If they are not loaded, one of its sectors is noted as missing.
    pub fn get(&self) -> Option<Arc<T>> {
        self.get_for(Bounds::EMPTY)
    }

    /// The same for work in some bounds, whose sectors are noted if it lies in any.
    pub fn get_for(&self, bounds: Bounds) -> Option<Arc<T>> {
        let contents = self.peek();
        if contents.is_none() {
            self.sectors_in(bounds).chain(self.sectors.iter().copied()).take(1).for_each(note);
        }
        contents
    }

    /// As [`Self::get`], for work that will rely on the contents to stay. Only [`within`] some pages is that sure.
    pub fn need(&self) -> bool {
        self.is_in_view().is_some() && self.get().is_some()
    }

    /// Whether any of it may lie in some bounds.
    pub fn meets(&self, bounds: Bounds) -> bool {
        self.bounds.intersects(&bounds) && self.sectors_in(bounds).next().is_some()
    }

    /// The memory that it takes while it is not loaded.
    pub fn bytes(&self) -> usize {
        size_of::<Self>() + self.sectors.len() * size_of::<(Sector, Arc<Slot>, Bounds)>()
    }

    fn sectors_in(&self, bounds: Bounds) -> impl Iterator<Item = Sector> + '_ {
        let [first, last] = [bounds.min, bounds.max].map(|end| self.family.grid.sector_at(end));
        self.sectors.iter().copied().filter(move |Sector { column, row }| {
            (first.column..=last.column).contains(column)
                && (first.row..=last.row).contains(row)
                && !bounds.is_empty()
        })
    }

    /// Whether the pages in view have it, if any are in view.
    fn is_in_view(&self) -> Option<bool> {
        IN_VIEW.with_borrow(|pages| {
            let pages = pages.as_ref().filter(|it| Arc::ptr_eq(it.family(), &self.family))?;
            Some(self.sectors.iter().any(|&sector| pages.page(sector).is_some()))
        })
    }
}

impl<T> fmt::Debug for Parcel<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Parcel").field("sectors", &self.sectors).finish_non_exhaustive()
    }
}

thread_local! {
    static IN_VIEW: RefCell<Option<Pages>> = const { RefCell::new(None) };
}

/// Puts back the pages that were in view, even after a panic.
struct Outer(Option<Pages>);

impl Drop for Outer {
    fn drop(&mut self) {
        IN_VIEW.set(self.0.take());
    }
}

/// Runs a job that sees only the parcels of some pages, or with none all that are in memory.
pub fn within<T>(pages: Option<&Pages>, job: impl FnOnce() -> T) -> T {
    let _outer = Outer(IN_VIEW.replace(pages.cloned()));
    job()
}

/// The parcels that it takes to make one sector's page. They stay in memory as long as this does.
pub struct ParcelLoad {
    /// By rising key, each with whether the page is to keep it.
    wanted: Vec<(Arc<Slot>, bool, Option<Loaded>)>,
    /// How many have been seen to.
    done: usize,
}

impl ParcelLoad {
    /// For a sector's own, and the solid ones in some boxes around it.
    pub fn new(pages: &Pages, sector: Sector, window: &[Bounds]) -> Self {
        let register = pages.family().parcels.read().unwrap_or_else(PoisonError::into_inner);
        let parcels_in = |sector| register.by_sector.get(&sector).into_iter().flatten();
        let near = window.iter().flat_map(|&bounds| {
            let all = pages.grid().sectors_in(bounds).flat_map(parcels_in);
            all.filter(move |(_, own)| own.intersects(&bounds)).map(|(slot, _)| (slot, false))
        });
        let mut wanted = std::collections::BTreeMap::new();
        for (slot, is_own) in near.chain(parcels_in(sector).map(|(slot, _)| (slot, true))) {
            wanted.insert(slot.key, (Arc::clone(slot), is_own, slot.get()));
        }
        Self { wanted: wanted.into_values().collect(), done: 0 }
    }

    /// The keys of the records of [`PARCELS`] that it has to read, rising.
    pub fn keys(&self) -> impl Iterator<Item = u64> + '_ {
        self.wanted.iter().filter(|it| it.2.is_none()).map(|it| it.0.key)
    }

    /// Sees to the next parcel, if one is left, and returns the memory that this takes.
    pub fn step(
        &mut self,
        records: &Records<'_>,
        page: &mut Page,
    ) -> Result<Option<usize>, InvalidValue> {
        let Some((slot, is_own, loaded)) = self.wanted.get_mut(self.done) else { return Ok(None) };
        let (contents, bytes) = match loaded {
            Some(loaded) => loaded,
            None => loaded.insert(slot.load(records)?),
        };
        if *is_own {
            page.keep(Arc::clone(contents), *bytes);
        }
        self.done += 1;
        Ok(Some(*bytes))
    }
}

impl fmt::Debug for ParcelLoad {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ParcelLoad").field("done", &self.done).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use glam::{DVec2, Vec3};

    use super::super::watch;
    use super::*;

    impl Contents for u32 {
        const IS_SOLID: bool = false;

        fn read(input: &mut Reader<'_>) -> Result<Self, InvalidValue> {
            input.get()
        }

        fn bytes(&self) -> usize {
            0
        }
    }

    #[test]
    fn a_parcel_is_seen_by_the_snapshots_that_have_one_of_its_sectors_and_goes_with_the_last() {
        let bounds = Bounds { min: Vec3::ZERO, max: Vec3::new(30.0, 0.0, 10.0) };
        let none = Pages::new(Pages::grid_over(bounds, DVec2::ZERO, DVec2::splat(10.0)));
        let [west, middle] = [0, 1].map(|column| Sector::new(column, 0));
        let (parcel, mut records) =
            (Parcel::<u32>::new(&none, 7, vec![west, middle], bounds), Records::default());
        records.put(PARCELS, 7, &42_u32);
        let seen_by = |pages: &Pages| within(Some(pages), || watch(|| parcel.get().map(|it| *it)));

        let mut page = Page::new(&none, middle);
        ParcelLoad::new(&none, middle, &[]).step(&records, &mut page).unwrap();
        let loaded = none.with(&Arc::new(page)).unwrap();

        assert_eq!(seen_by(&loaded), Ok(Some(42)));
        assert_eq!(seen_by(&none).unwrap_err().sectors, [west]);
        assert_eq!(ParcelLoad::new(&none, west, &[]).keys().count(), 0);
        drop(loaded);
        assert_eq!(parcel.peek(), None);
    }
}
