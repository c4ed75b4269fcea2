//! Fills the sprite list.

use std::ops::RangeBounds;

use fearless_simd::{dispatch, prelude::*};

use super::cull::may_show;
use super::emitter::Emitter;
use super::instance::Instance;
use super::math::MAX_LANES;
use super::paint::Paint;
use super::ribbons::write_ribbons;
use super::scene::Scene;
use super::shown::{for_each_shown, pose};
use super::world::World;
use crate::effect::look::Posing;
use crate::sprites::{ColumnsMut, Geometry, SpriteList, View};

impl World {
    /// Replaces the contents of `list` with every particle and ribbon, in draw order.
    pub fn write_sprites(&self, list: &mut SpriteList) {
        self.write(list, .., None);
    }

    /// Like [`World::write_sprites`], for the instances on `layers`. An emitter with nothing in
    /// `area` is left out, so effects off screen cost no drawing.
    pub fn write_visible(&self, list: &mut SpriteList, layers: impl RangeBounds<i32>, area: View) {
        self.write(list, layers, Some(area));
    }

    fn write(&self, list: &mut SpriteList, layers: impl RangeBounds<i32>, area: Option<View>) {
        // Stores are a whole vector wide, so the last one runs past the last sprite.
        list.reset(self.stats().alive + MAX_LANES);
        self.draw_order(layers, &mut list.order);
        for place in 0..list.order.len() {
            let instance = &self.instances[list.order[place].1];
            for (plan, emitter) in instance.parts().filter(|(_, emitter)| emitter.places() > 0) {
                let scene = emitter.scene(plan, &instance.pose, self.shared.view);
                if area.is_some_and(|area| !dispatch!(self.shared.level, simd => may_show(simd, &scene, emitter, area))) {
                    continue;
                }
                if plan.look.ribbon.is_some() {
                    dispatch!(self.shared.level, simd => write_ribbons(simd, &scene, instance, emitter, list));
                }
                match (&plan.look.posing, &plan.ticking) {
                    // A literal `None` compiles to a loop with no posing in it.
                    (None, None) => {
                        dispatch!(self.shared.level, simd => write::<_, false>(simd, &scene, None, instance, emitter, list))
                    }
                    (posing, None) => {
                        dispatch!(self.shared.level, simd => write::<_, false>(simd, &scene, posing.as_ref(), instance, emitter, list))
                    }
                    (posing, Some(_)) => {
                        dispatch!(self.shared.level, simd => write::<_, true>(simd, &scene, posing.as_ref(), instance, emitter, list))
                    }
                }
            }
        }
    }
}

#[inline(always)]
fn write<S: Simd, const TICKS: bool>(
    simd: S,
    scene: &Scene,
    posing: Option<&Posing>,
    instance: &Instance,
    emitter: &Emitter,
    list: &mut SpriteList,
) {
    let (plan, count, paint) = (scene.plan, emitter.particles.len(), Paint::new(scene, instance));
    let geometry = if posing.is_some() { Geometry::Posed } else { Geometry::Upright };
    let ColumnsMut { x, y, size, color, height, angle, frame } =
        list.append(instance.layer, plan, geometry, count);
    for_each_shown::<S, TICKS>(
        simd,
        scene,
        emitter,
        #[inline(always)]
        |mut shown, first, _| {
            let out = first..first + S::f32s::LEN;
            if let Some(posing) = posing {
                let pose = pose(simd, scene, posing, &mut shown);
                pose[0].store_slice(&mut height[out.clone()]);
                pose[1].store_slice(&mut angle[out.clone()]);
                pose[2].store_slice(&mut frame[out.clone()]);
            }
            shown.position.x.store_slice(&mut x[out.clone()]);
            shown.position.y.store_slice(&mut y[out.clone()]);
            shown.size.store_slice(&mut size[out.clone()]);
            paint.colors::<S>(shown.life, shown.lanes.rolls, &mut color[out]);
        },
    );
    paint.finish(&mut color[..count]);
}
