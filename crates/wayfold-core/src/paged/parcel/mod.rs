//! Parcels: the bits of roads and buildings that come and go with sectors.
//!
//! A world may have thousands of graphs, and a building's faces are named from many places, so these cannot be
//! [rebound](super::Paged::rebound) whenever a sector comes. Instead the page of each sector that a parcel lies in keeps it
//! alive, and its owner finds it through a weak pointer. Copies of a building share theirs.
//!
//! Another snapshot may keep alive what this one lacks. So that no answer depends on that, a question is asked
//! [`within`] its snapshot's pages, and sees only what those have. The pages in view may be another snapshot's, as when a field
//! is read during a question to a later one. So whatever is worked out once and kept is worked out [`unwatched`](super::unwatched).

mod load;
mod view;

pub use load::ParcelLoad;
pub use view::within;

use std::any::Any;
use std::fmt;
use std::marker::PhantomData;
use std::sync::{Arc, PoisonError, RwLock, Weak};

use hashbrown::HashMap;

use self::view::Latest;
use super::pages::Family;
use super::{Pages, note};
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

    /// Looks at its contents if they are loaded. Nothing is noted. It is quickest for the same parcel again and again.
    #[inline]
    pub fn peek<R>(&self, look: impl FnOnce(&T) -> R) -> Option<R> {
        let address = std::ptr::from_ref(self).addr();
        let latest = view::take_latest()
            .filter(|it| it.parcel == address && Arc::ptr_eq(&it.slot, &self.slot));
        let latest = latest.or_else(|| {
            Some(Latest { parcel: address, slot: Arc::clone(&self.slot), contents: self.find()? })
        })?;
        let outcome = latest.contents.downcast_ref().map(look);
        view::keep_latest(latest);
        outcome
    }

    /// The same, but one of its sectors is noted as missing if it is not loaded.
    #[inline]
    pub fn read<R>(&self, look: impl FnOnce(&T) -> R) -> Option<R> {
        self.peek(look).or_else(|| self.miss(Bounds::EMPTY))
    }

    /// Its contents. If they are not loaded, one of its sectors is noted as missing.
    pub fn get(&self) -> Option<Arc<T>> {
        self.get_for(Bounds::EMPTY)
    }

    /// The same for work in some bounds, whose sectors are noted if it lies in any.
    pub fn get_for(&self, bounds: Bounds) -> Option<Arc<T>> {
        self.find().and_then(|contents| contents.downcast().ok()).or_else(|| self.miss(bounds))
    }

    /// Whether any of it may lie in some bounds.
    pub fn meets(&self, bounds: Bounds) -> bool {
        self.bounds.intersects(&bounds) && self.sectors_in(bounds).next().is_some()
    }

    /// The memory that it takes while it is not loaded.
    pub fn bytes(&self) -> usize {
        size_of::<Self>() + self.sectors.len() * size_of::<(Sector, Arc<Slot>, Bounds)>()
    }

    fn find(&self) -> Option<Arc<AnyContents>> {
        view::shows(&self.family, &self.sectors).then(|| Some(self.slot.get()?.0))?
    }

    fn miss<R>(&self, bounds: Bounds) -> Option<R> {
        self.sectors_in(bounds).chain(self.sectors.iter().copied()).take(1).for_each(note);
        None
    }

    fn sectors_in(&self, bounds: Bounds) -> impl Iterator<Item = Sector> + '_ {
        let [first, last] = [bounds.min, bounds.max].map(|end| self.family.grid.sector_at(end));
        self.sectors.iter().copied().filter(move |Sector { column, row }| {
            (first.column..=last.column).contains(column)
                && (first.row..=last.row).contains(row)
                && !bounds.is_empty()
        })
    }
}

impl<T> fmt::Debug for Parcel<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Parcel").field("sectors", &self.sectors).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use glam::{DVec2, Vec3};

    use super::super::Page;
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
        let seen_by = |pages: &Pages| pages.watch(|| parcel.read(|it| *it));

        let mut page = Page::new(&none, middle);
        ParcelLoad::new(&none, middle, &[]).step(&records, &mut page).unwrap();
        let loaded = none.with(&Arc::new(page)).unwrap();

        assert_eq!(seen_by(&loaded), Ok(Some(42)));
        assert_eq!(seen_by(&none).unwrap_err().sectors, [west]);
        assert_eq!(ParcelLoad::new(&none, west, &[]).keys().count(), 0);
        drop(loaded);
        assert_eq!(parcel.peek(|it| *it), None);
    }
}
