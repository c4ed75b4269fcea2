//! Where particles are kept: columns, in equal pages that every emitter draws from one pool.
//!
//! Any free page suits any emitter, so memory follows the most particles alive at once and not
//! the effects that have played. Pages move between lists by relinking, which never allocates.

use std::collections::LinkedList;
use std::mem;

use fearless_simd::prelude::*;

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

#[repr(C, align(64))]
pub(super) struct Page {
    len: usize,
    columns: Columns,
}

#[repr(align(64))]
struct Columns([[f32; PAGE_LEN]; COLUMNS]);

impl Page {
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

    pub fn first_page(&self) -> Option<&Page> {
        self.pages.front()
    }

    /// Appends the lanes that `keep` selects, in order.
    #[inline(always)]
    pub fn push<S: Simd>(&mut self, pool: &mut Pool, lanes: Lanes<S>, keep: S::mask32s) {
        let count = keep.to_bitmask().count_ones() as usize;
        if count == 0 {
            return;
        }
        // The store is a whole vector wide, however few lanes are kept.
        if self.pages.back().is_none_or(|page| page.len > PAGE_LEN - S::f32s::LEN) {
            pool.lend(&mut self.pages);
        }
        let Some(page) = self.pages.back_mut() else { return };
        let Lanes { position: [x, y], velocity: [vx, vy], born, lifetime, rolls } = lanes;
        let values = [x, y, vx, vy, born, lifetime, S::f32s::from_bits(rolls)];
        for (value, column) in values.into_iter().zip(&mut page.columns.0) {
            value.compress(keep).store_slice(&mut column[page.len..page.len + S::f32s::LEN]);
        }
        page.len += count;
        self.len += count;
    }

    /// Takes back the last `count` of the lanes just pushed.
    pub fn unpush(&mut self, count: usize) {
        if let Some(page) = self.pages.back_mut() {
            page.len -= count;
            self.len -= count;
        }
    }

    #[inline]
    pub fn free_first_page(&mut self, pool: &mut Pool) {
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
