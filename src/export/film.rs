//! Draws a take's frames one at a time, so that memory does not grow with its length.

use emberfx::format::Color;
use emberfx::{Alpha, Bitmap, CpuRenderer, SpriteList};

use super::Progress;
use super::framing::Framing;
use super::take::Take;

pub struct Film<'a> {
    pub take: &'a Take,
    pub framing: Framing,
    pub background: Color,
    pub alpha: Alpha,
    /// Particles that the cap kept out of the frames drawn.
    pub dropped: u64,
    progress: &'a mut dyn Progress,
    renderer: CpuRenderer,
}

impl<'a> Film<'a> {
    pub fn new(
        take: &'a Take,
        framing: Framing,
        background: Color,
        alpha: Alpha,
        progress: &'a mut dyn Progress,
    ) -> Self {
        Self {
            take,
            framing,
            background,
            alpha,
            dropped: 0,
            progress,
            renderer: CpuRenderer::default(),
        }
    }

    /// Passes each frame to `write`, with its number.
    pub fn draw_all(
        &mut self,
        write: impl FnMut(usize, &Bitmap) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        self.draw_some("rendering", 1, write)
    }

    /// Like [`Film::draw_all`], for every `step`th frame.
    pub fn draw_some(
        &mut self,
        stage: &'static str,
        step: usize,
        mut write: impl FnMut(usize, &Bitmap) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let (mut playback, mut sprites) = (self.take.start(self.progress)?, SpriteList::default());
        let mut bitmap = Bitmap::new(self.framing.size, self.alpha);
        for frame in (0..self.take.frames).step_by(step) {
            self.progress.report(stage, frame, self.take.frames)?;
            playback.skip(frame.min(step));
            playback.world.write_sprites(&mut sprites);
            self.renderer.draw(&mut bitmap, self.background, self.framing.camera(), &sprites);
            write(frame, &bitmap)?;
        }
        self.dropped = playback.world.stats().dropped;
        self.progress.report(stage, self.take.frames, self.take.frames)
    }
}
