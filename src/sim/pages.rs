//! Where particles are kept: columns, in equal pages that every emitter draws from one pool.
//!
//! Any free page suits any emitter, so memory follows the most particles alive at once and not
//! the effects that have played. Pages move between lists by relinking, which never allocates.

use std::collections::LinkedList;
use std::mem;

use fearless_simd::prelude::*;

use super::math::{first_lanes, prefetch};

/// Particles in a full page: a multiple of every vector width that keeps a page near 4 KiB.
const PAGE_LEN: usize = 144;

/// One vector's worth of particles.
#[derive(Clone, Copy)]
pub(super) struct Lanes<S: Simd> {
    pub position: [S::f32s; 2],
    pub velocity: [S::f32s; 2],
    /// Seconds from the last whole second of the emitter's clock. Unlike an age, this gathers no
    /// rounding from frame to frame, and unlike the clock it stays small.
    pub born: S::f32s,
    pub lifetime: S::f32s,
    /// See `dice::Kept`.
    pub rolls: S::u32s,
}

/// The columns of [`Lanes`], in its order.
const COLUMNS: usize = 7;
const ALL_COLUMNS: [usize; COLUMNS] = [0, 1, 2, 3, 4, 5, 6];
/// All but the velocity.
pub(super) const DRAWN_COLUMNS: [usize; 5] = [0, 1, 4, 5, 6];
/// How many pages ahead to prefetch.
pub(super) const LOOKAHEAD: usize = 2;

#[repr(C, align(64))]
pub(super) struct Page {
    len: usize,
    columns: Columns,
}

#[repr(align(64))]
struct Columns([[f32; PAGE_LEN]; COLUMNS]);

impl Columns {
    /// Writes the lanes that `keep` selects from `start` on, and returns how many they were.
    #[inline(always)]
    fn store<S: Simd>(&mut self, start: usize, lanes: Lanes<S>, keep: S::mask32s) -> usize {
        let Lanes { position: [x, y], velocity: [vx, vy], born, lifetime, rolls } = lanes;
        let values = [x, y, vx, vy, born, lifetime, S::f32s::from_bits(rolls)];
        for (column, value) in self.0.iter_mut().zip(&values) {
            value.compress(keep).store_slice(&mut column[start..start + S::f32s::LEN]);
        }
        keep.to_bitmask().count_ones() as usize
    }
}

impl Page {
    /// Asks the processor to fetch these `columns` of the vector at `start`. Pages lie scattered,
    /// so it cannot guess; with a million particles the hint halves the frame's cost.
    #[inline(always)]
    pub fn prefetch<S: Simd, const N: usize>(&self, simd: S, columns: [usize; N], start: usize) {
        for column in columns {
            prefetch(simd, &self.columns.0[column][start]);
        }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// Where each of its vectors starts. The last may run past `len`, into leftovers.
    #[inline(always)]
    pub fn starts<S: Simd>(&self) -> impl Iterator<Item = usize> + use<S> {
        (0..self.len.min(PAGE_LEN).div_ceil(S::f32s::LEN)).map(|vector| vector * S::f32s::LEN)
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S, start: usize) -> Lanes<S> {
        let [x, y, vx, vy, born, lifetime, rolls] = &self.columns.0;
        Lanes {
            position: [load(simd, x, start), load(simd, y, start)],
            velocity: [load(simd, vx, start), load(simd, vy, start)],
            born: load(simd, born, start),
            lifetime: load(simd, lifetime, start),
            rolls: load(simd, rolls, start).to_bits(),
        }
    }
}

#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, column: &[f32], start: usize) -> S::f32s {
    S::f32s::from_slice(simd, &column[start..start + S::f32s::LEN])
}

/// Pages that no emitter is using.
#[derive(Default)]
pub(super) struct Pool(LinkedList<Page>);

impl Pool {
    /// The page freed last goes out first, because it is still in the processor's cache.
    #[inline]
    fn lend(&mut self, pages: &mut LinkedList<Page>) {
        match self.0.len() {
            0 => Self::allocate(pages),
            free => pages.append(&mut self.0.split_off(free - 1)),
        }
        if let Some(page) = pages.back_mut() {
            page.len = 0;
        }
    }

    #[cold]
    fn allocate(pages: &mut LinkedList<Page>) {
        pages.push_back(Page { len: 0, columns: Columns([[0.0; PAGE_LEN]; COLUMNS]) });
    }
}

/// One emitter's particles, oldest first.
#[derive(Default)]
pub(super) struct Particles {
    pages: LinkedList<Page>,
    len: usize,
}

impl Particles {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn pages(&self) -> impl Iterator<Item = &Page> {
        self.pages.iter()
    }

    fn first_page(&self) -> Option<&Page> {
        self.pages.front()
    }

    /// Appends the lanes that `keep` selects, in order.
    #[inline(always)]
    pub fn push<S: Simd>(&mut self, pool: &mut Pool, lanes: Lanes<S>, keep: S::mask32s) {
        if keep.any_true() {
            let page = self.open_page::<S>(pool);
            let count = page.columns.store(page.len, lanes, keep);
            page.len += count;
            self.len += count;
        }
    }

    /// Passes every particle through `change`, and keeps those that it selects, in order.
    ///
    /// Survivors are packed into the page that was read before, so reads and writes never overlap
    /// and yet both stay in the processor's cache.
    #[inline(always)]
    pub fn retain<S: Simd>(
        &mut self,
        simd: S,
        pool: &mut Pool,
        mut change: impl FnMut(&mut Lanes<S>) -> S::mask32s,
    ) {
        let mut old = mem::take(self);
        while let Some(source) = old.pages.front() {
            let ahead = old.pages.iter().nth(LOOKAHEAD);
            let (mut start, end) = (0, source.len.min(PAGE_LEN));
            while start < end {
                let page = self.open_page::<S>(pool);
                let mut len = page.len;
                while start < end && len <= PAGE_LEN - S::f32s::LEN {
                    if let Some(ahead) = ahead {
                        ahead.prefetch(simd, ALL_COLUMNS, start);
                    }
                    let mut lanes = source.load(simd, start);
                    let keep = change(&mut lanes) & first_lanes(simd, end - start);
                    len += page.columns.store(len, lanes, keep);
                    start += S::f32s::LEN;
                }
                self.len += len - mem::replace(&mut page.len, len);
            }
            old.free_first_page(pool);
        }
        if self.len == 0 {
            self.clear(pool);
        }
    }

    /// The last page, with room for a whole vector however few of its lanes are kept.
    #[inline(always)]
    fn open_page<S: Simd>(&mut self, pool: &mut Pool) -> &mut Page {
        if self.pages.back().is_none_or(|page| page.len > PAGE_LEN - S::f32s::LEN) {
            pool.lend(&mut self.pages);
        }
        self.pages.back_mut().expect("a page was there or has been lent")
    }

    /// Takes back the last `count` of the lanes just pushed.
    pub fn unpush(&mut self, count: usize) {
        if let Some(page) = self.pages.back_mut() {
            page.len -= count;
            self.len -= count;
        }
    }

    #[inline]
    fn free_first_page(&mut self, pool: &mut Pool) {
        self.len -= self.first_page().map_or(0, Page::len);
        let rest = self.pages.split_off(1);
        pool.0.append(&mut mem::replace(&mut self.pages, rest));
    }

    /// Removes up to `count` of the oldest, and returns how many that was.
    pub fn remove_oldest(&mut self, pool: &mut Pool, count: usize) -> usize {
        let removed = count.min(self.len);
        let kept = self.len - removed;
        while self.first_page().is_some_and(|page| self.len - page.len >= kept) {
            self.free_first_page(pool);
        }
        if let Some(page) = self.pages.front_mut().filter(|_| self.len > kept) {
            let surplus = self.len - kept;
            page.columns.0.iter_mut().for_each(|column| column.copy_within(surplus.., 0));
            page.len -= surplus;
            self.len = kept;
        }
        removed
    }

    pub fn clear(&mut self, pool: &mut Pool) {
        pool.0.append(&mut self.pages);
        self.len = 0;
    }
}
