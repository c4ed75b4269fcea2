//! Where a new particle starts, and how fast.

use fearless_simd::prelude::*;

use super::dice::{Roll, Rolls};
use super::math::unit_vector;
use super::view::View;
use crate::effect::Plan;
use crate::effect::spec::{DirectionFrom, Shape};

/// An instance at the end of a step.
#[derive(Clone, Copy)]
pub(super) struct Pose {
    pub position: [f32; 2],
    /// During the step, in px/s.
    pub velocity: [f32; 2],
    /// In whole turns.
    pub aim: f32,
    /// The way that it last moved, in whole turns.
    pub heading: Option<f32>,
}

/// Degrees to turns, less the whole ones, so that a large angle keeps its precision.
#[inline(always)]
pub(super) fn turns(degrees: f64) -> f32 {
    (degrees / 360.0).fract() as f32
}

/// The birthplace of particles that were born `age` seconds before the end of the step.
#[inline(always)]
pub(super) fn position<S: Simd>(
    simd: S,
    plan: &Plan,
    pose: &Pose,
    view: &View,
    rolls: Rolls<S>,
    age: S::f32s,
) -> [S::f32s; 2] {
    let x = age * -pose.velocity[0] + pose.position[0];
    let y = age * -pose.velocity[1] + pose.position[1];
    if plan.spec.shape == Shape::Point {
        return [x, y];
    }
    let (along, across) = (rolls.fraction(Roll::ShapeAlong), rolls.fraction(Roll::ShapeAcross));
    let across_view = along * view.size[0] + view.origin[0];
    match plan.spec.shape {
        Shape::Point => [x, y],
        Shape::Circle { radius } => {
            // Area grows with the square of the radius, so the root spreads births evenly.
            let distance = along.sqrt() * radius as f32;
            let [cos, sin] = unit_vector(simd, across + pose.aim);
            [x + cos * distance, y + sin * distance]
        }
        Shape::Rect { width, height } => {
            let (along, across) = ((along - 0.5) * width as f32, (across - 0.5) * height as f32);
            let [cos, sin] = unit_vector(simd, S::f32s::splat(simd, pose.aim));
            [x + (cos * along - sin * across), y + (sin * along + cos * across)]
        }
        Shape::ViewTop => {
            [across_view, S::f32s::splat(simd, view.origin[1] - plan.look.max_radius)]
        }
        Shape::View => [across_view, across * view.size[1] + view.origin[1]],
    }
}

#[inline(always)]
pub(super) fn velocity<S: Simd>(
    simd: S,
    plan: &Plan,
    pose: &Pose,
    rolls: Rolls<S>,
) -> [S::f32s; 2] {
    let spec = &plan.spec;
    let reference = match spec.direction_from {
        DirectionFrom::Aim => pose.aim,
        DirectionFrom::Motion => pose.heading.unwrap_or(pose.aim),
    };
    let off_centre = (rolls.fraction(Roll::Direction) - 0.5) * (spec.spread as f32 / 360.0);
    let [cos, sin] = unit_vector(simd, off_centre + (reference + turns(spec.direction)));
    let speed = rolls.within(Roll::Speed, spec.speed);
    [cos * speed, sin * speed]
}
