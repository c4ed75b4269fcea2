//! Adds an emitter's ribbons to the sprite list.

use fearless_simd::prelude::*;

use super::emitter::Emitter;
use super::geometry::Pair;
use super::instance::Instance;
use super::lanes::{BODY_COLUMNS, Body, layout};
use super::math::{MAX_LANES, first_lanes, selected};
use super::paint::{Paint, multiply};
use super::scene::Scene;
use super::tick::{PIECE_COLUMNS, PIECES, Pieces, TICK};
use crate::effect::look::{LIFE_STEPS, RibbonLook};
use crate::sprites::{RibbonPiece, SpriteList};

#[inline(always)]
pub(super) fn write_ribbons<S: Simd>(
    simd: S,
    scene: &Scene,
    instance: &Instance,
    emitter: &Emitter,
    list: &mut SpriteList,
) {
    let Some(look) = &scene.plan.look.ribbon else { return };
    let (paint, layout) = (Paint::new(scene, instance), layout(scene.plan));
    let (now, horizon) =
        (S::f32s::splat(simd, scene.now), (emitter.ticked_until - scene.epoch) as f32);
    let out = list.ribbon_pieces_mut();
    let first = out.len();
    emitter.ribbons.for_each::<S, PIECE_COLUMNS>(
        simd,
        PIECES,
        0..PIECE_COLUMNS,
        #[inline(always)]
        |rows, _, count| {
            write(scene, look, &paint, &Pieces::<S>::from_rows(rows), first_lanes(simd, count), out)
        },
    );
    // From the last piece laid to each particle, unless it has laid its final piece already.
    emitter.particles.for_each::<S, BODY_COLUMNS>(
        simd,
        layout,
        0..layout.columns,
        #[inline(always)]
        |rows, _, count| {
            let body = Body::<S>::from_rows(&rows);
            let position = scene.in_world_at(simd, body.position_at(scene.now, horizon), now);
            let (heads, is_long) =
                Pieces::up_to(scene, &body, S::f32s::splat(simd, horizon - TICK), position, now);
            write(
                scene,
                look,
                &paint,
                &heads,
                is_long & body.travelled.simd_ge(0.0) & first_lanes(simd, count),
                out,
            );
        },
    );
    list.batch_ribbon_pieces(instance.layer, scene.plan, first);
}

#[inline(always)]
fn write<S: Simd>(
    scene: &Scene,
    look: &RibbonLook,
    paint: &Paint,
    pieces: &Pieces<S>,
    wanted: S::mask32s,
    out: &mut Vec<RibbonPiece>,
) {
    let Pieces { ends: [from, to], times: [older, newer], lives, .. } = *pieces;
    let (mut ends, mut steps, mut colors) = (pieces.ends, pieces.times, [[[0; 4]; MAX_LANES]; 2]);
    let magnification = scene.magnification();
    // A piece is cut to the ribbon's seconds at the tail, and to the present at the head.
    for (end, time) in
        [older.max(scene.now - look.seconds), newer.min(scene.now)].into_iter().enumerate()
    {
        let is_cut = (newer - older).simd_gt(1e-5);
        let share = is_cut.select((time - older) / (newer - older), time * 0.0 + end as f32);
        ends[end] = Pair::select(share.simd_lt(1.0), from + (to - from) * share, to);
        steps[end] =
            ((-time + scene.now) / look.seconds).max(0.0).min(1.0) * (LIFE_STEPS - 1) as f32 + 0.5;
        paint.colors::<S>(
            (lives[0] + (lives[1] - lives[0]) * share).max(0.0).min(1.0),
            pieces.rolls,
            &mut colors[end],
        );
        paint.finish(&mut colors[end]);
    }
    for lane in selected::<S>(
        wanted & (ends[1] - ends[0]).length().simd_gt(1e-3) & older.simd_le(scene.now),
    ) {
        let [older, newer] =
            [steps[0][lane] as usize % LIFE_STEPS, steps[1][lane] as usize % LIFE_STEPS];
        out.push(RibbonPiece {
            ends: [ends[0].lane(lane), ends[1].lane(lane)],
            ways: [pieces.ways[0].lane(lane), pieces.ways[1].lane(lane)],
            widths: [
                look.width_along[older] * magnification,
                look.width_along[newer] * magnification,
            ],
            colors: [
                multiply(colors[0][lane], look.color_along[older]),
                multiply(colors[1][lane], look.color_along[newer]),
            ],
        });
    }
}
