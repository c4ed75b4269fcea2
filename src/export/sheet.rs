//! Sprite sheets: every frame in one picture, in rows of equal cells.

use std::io::Write;

use anyhow::ensure;

use super::MAX_SIDE;
use super::film::Film;

#[derive(Clone, Copy)]
pub struct Grid {
    pub cell: [u32; 2],
    columns: u32,
    rows: u32,
}

impl Grid {
    /// The squarest grid for `frames` cells.
    pub fn fit(cell: [u32; 2], frames: usize) -> anyhow::Result<Self> {
        let frames = frames as u32;
        let grids = (1..=frames.min(MAX_SIDE)).map(|columns| Self {
            cell,
            columns,
            rows: frames.div_ceil(columns),
        });
        let longest_side = |grid: &Self| grid.size()[0].max(grid.size()[1]);
        let best = grids.min_by_key(longest_side).unwrap_or(Self { cell, columns: 1, rows: 1 });
        let [width, height] = best.size();
        ensure!(
            longest_side(&best) <= MAX_SIDE,
            "{frames} frames of {}x{} make a sheet of {width}x{height}, over the limit of {MAX_SIDE} a side; \
             draw them at {:.0}% of that size with --scale, or lower --fps or --duration",
            cell[0],
            cell[1],
            (f64::from(MAX_SIDE) / f64::from(longest_side(&best)) * 98.0).floor(),
        );
        Ok(best)
    }

    pub fn size(&self) -> [u32; 2] {
        [self.columns * self.cell[0], self.rows * self.cell[1]]
    }

    /// The top left corner of a frame's cell.
    pub fn corner(&self, frame: usize) -> [u32; 2] {
        [frame as u32 % self.columns * self.cell[0], frame as u32 / self.columns * self.cell[1]]
    }

    /// Holds one row of cells at a time.
    pub fn write(&self, film: &mut Film, out: &mut dyn Write) -> anyhow::Result<()> {
        let mut writer = super::png::encoder(out, self.size()).write_header()?;
        let mut stream = writer.stream_writer()?;
        let ([cell_width, cell_height], width) =
            (self.cell.map(|side| side as usize), self.size()[0] as usize);
        let mut strip = vec![[0; 4]; width * cell_height];
        let frames = film.take.frames;
        film.draw_all(|frame, bitmap| {
            let left = self.corner(frame)[0] as usize;
            for (line, pixels) in
                strip.chunks_exact_mut(width).zip(bitmap.pixels().chunks_exact(cell_width))
            {
                line[left..left + cell_width].copy_from_slice(pixels);
            }
            if left + cell_width == width || frame + 1 == frames {
                stream.write_all(strip.as_flattened())?;
                strip.fill([0; 4]);
            }
            Ok(())
        })?;
        stream.finish()?;
        Ok(writer.finish()?)
    }
}
