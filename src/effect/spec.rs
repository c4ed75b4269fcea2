//! The fields of an effect file. `docs/format.md` takes its tables from these declarations.

use super::color::{Color, Colors};
use super::number::{Count, Range};
use super::schema::{Bounds, Form, choice, field, first, record};

record! {
    /// What one file describes.
    EffectSpec as "Effect" {
        /// Number key in the player. Left out, the effect takes a free one.
        key: Option<Count> = None => Form::Number(Bounds::new(0.0, 9.0).whole());
        /// Who keeps their particles at the cap.
        priority: Priority = Priority::Normal => Priority::FORM;
        /// The emitters, in draw order: later ones are on top.
        emitters: Vec<Emitter> => Form::List(&Emitter::FORM);
    }
}

record! {
    /// One source of particles, with its own clock.
    Emitter as "Emitter" {
        /// Unique in the effect. Reloads and random rolls go by it. Left out, it is the emitter's
        /// position in the list, from 0.
        name: Option<String> = None => Form::Text;
        /// When the emitter's clock starts. `at`, `duration` and `rate` run on that clock.
        delay: f64 = 0.0 => Form::Number(Bounds::UNSIGNED), "s";
        /// Groups of particles born at one moment.
        bursts: Vec<Burst> = Vec::new() => Form::List(&Burst::FORM);
        /// Steady births. The first comes after `1 / rate`.
        rate: f64 = 0.0 => Form::Number(Bounds::AMOUNT), "1/s";
        /// Births per pixel that the instance moves.
        per_distance: f64 = 0.0 => Form::Number(Bounds::AMOUNT), "1/px";
        /// How long `rate` and `per_distance` last; a birth due exactly at the end happens. Left
        /// out, they last until stopped.
        duration: Option<f64> = None => Form::Number(Bounds::UNSIGNED), "s";
        /// Start as if this much time had passed.
        prewarm: f64 = 0.0 => Form::Number(Bounds::UNSIGNED), "s";
        /// Where particles are born.
        shape: Shape = Shape::Point => Shape::FORM;
        /// Whether a particle ends once it has left the view.
        die_outside_view: bool = false => Form::Flag;
        /// How long a particle lives. One that rolls 0 or less never appears.
        lifetime: Range = Range::fixed(1.0) => Form::Range(Bounds::SIGNED.reaching_positive()), "s";
        /// Speed at birth. Negative goes backward.
        speed: Range = Range::fixed(100.0) => Form::Range(Bounds::SIGNED), "px/s";
        /// Centre of the launch cone: 0 is right, -90 is up.
        direction: f64 = -90.0 => Form::Number(Bounds::SIGNED), "°";
        /// Full width of the launch cone.
        spread: f64 = 360.0 => Form::Number(Bounds::new(0.0, 360.0)), "°";
        /// What `direction` counts from.
        direction_from: DirectionFrom = DirectionFrom::Aim => DirectionFrom::FORM;
        /// Constant acceleration. It never turns with the aim.
        gravity: Vector = Vector::default() => Vector::FORM, "px/s²";
        /// Air resistance: dv/dt = gravity - drag × v.
        drag: f64 = 0.0 => Form::Number(Bounds::UNSIGNED), "1/s";
        /// The picture of a particle.
        sprite: SpriteShape = SpriteShape::Disc => SpriteShape::FORM;
        /// Diameter.
        size: Range = Range::fixed(8.0) => Form::Range(Bounds::UNSIGNED), "px";
        /// Multiplies `size` as a particle ages.
        size_over_life: Vec<(f64, f64)> = vec![(0.0, 1.0)]
            => Form::Curve(&Form::Number(Bounds::UNSIGNED));
        /// One colour, or a list that each particle chooses from.
        color: Colors = Colors(vec![Color::WHITE]) => Form::Colors;
        /// How a particle chooses from the `color` list.
        color_choice: ColorChoice = ColorChoice::Pick => ColorChoice::FORM;
        /// Multiplies `color` as a particle ages.
        color_over_life: Vec<(f64, Color)> = vec![(0.0, Color::WHITE)] => Form::Curve(&Form::Color);
        /// Multiplies opacity as a particle ages.
        alpha_over_life: Vec<(f64, f64)> = vec![(0.0, 1.0)]
            => Form::Curve(&Form::Number(Bounds::FRACTION));
        /// How a particle mixes with what is behind it.
        blend: Blend = Blend::Alpha => Blend::FORM;
    }
}

record! {
    /// Particles born together, once or repeatedly.
    Burst as "Burst" {
        /// Particles each time.
        count: Count => Form::Number(Bounds::AMOUNT.whole());
        /// When it first fires, on the emitter's clock.
        at: f64 = 0.0 => Form::Number(Bounds::UNSIGNED), "s";
        /// Time between repeats. Left out, it fires once.
        every: Option<f64> = None => Form::Number(Bounds::new(1e-6, Bounds::LARGE)), "s";
        /// How often it fires in all. Left out, a burst with `every` repeats until stopped.
        times: Option<Count> = None => Form::Number(Bounds::new(1.0, Bounds::UNLIMITED).whole());
    }
}

record! {
    /// A quantity with a direction.
    Vector as "Vector" {
        /// Rightward part.
        x: f64 = 0.0 => Form::Number(Bounds::SIGNED);
        /// Downward part.
        y: f64 = 0.0 => Form::Number(Bounds::SIGNED);
    }
}

choice! {
    /// Who keeps their particles at the cap.
    #[derive(Eq, PartialOrd, Ord)]
    Priority {
        /// Gives up places first: weather and ambience.
        Low,
        /// Takes places from `Low`.
        Normal,
        /// Takes places from `Low`, then `Normal`: what the player must see.
        High,
    }
}

choice! {
    /// Where an emitter's particles are born.
    Shape {
        /// At the instance's position.
        Point,
        /// Evenly inside a circle centred on the instance.
        Circle {
            /// Distance from the centre to the edge.
            radius: f64 => Form::Number(Bounds::UNSIGNED), "px";
        },
        /// Evenly inside a rectangle centred on the instance. It turns with the aim.
        Rect {
            /// Full extent along the aim.
            width: f64 => Form::Number(Bounds::UNSIGNED), "px";
            /// Full extent across the aim.
            height: f64 => Form::Number(Bounds::UNSIGNED), "px";
        },
        /// Just above the view's whole top edge, wherever the instance is.
        ViewTop,
        /// Anywhere in the view, wherever the instance is.
        View,
    }
}

choice! {
    /// What an emitter's `direction` counts from.
    DirectionFrom {
        /// The instance's aim, which is 0 unless the game sets it.
        Aim,
        /// The way the instance last moved, so 180 is backward. Until it moves, its aim.
        Motion,
    }
}

choice! {
    /// The picture of a particle.
    #[derive(Eq, Hash)]
    SpriteShape {
        /// An opaque disc with a smooth edge.
        Disc,
        /// A soft light that fades from its centre to nothing.
        Glow,
    }
}

choice! {
    /// How a particle chooses from a list of colours.
    ColorChoice {
        /// One colour of the list.
        Pick,
        /// Any point along the list, as a gradient.
        Between,
    }
}

choice! {
    /// How a particle mixes with what is behind it.
    Blend {
        /// Covers it, like paint.
        Alpha,
        /// Brightens it, like light.
        Add,
    }
}

impl Burst {
    /// How often it fires; infinite where it repeats until stopped.
    pub(crate) fn shots(&self) -> f64 {
        match (self.every, self.times) {
            (None, _) => 1.0,
            (Some(_), Some(times)) => times.0 as f64,
            (Some(_), None) => f64::INFINITY,
        }
    }
}

impl Emitter {
    /// When its bursts and its rate are over, on its own clock; infinite where they never are.
    pub(crate) fn timed_births_end(&self) -> f64 {
        let bursts = self.bursts.iter();
        bursts
            .map(|burst| burst.at + (burst.shots() - 1.0) * burst.every.unwrap_or(0.0))
            .fold(self.flow_end(self.rate), f64::max)
    }

    /// When it stops laying a trail, on its own clock; infinite where it never does.
    pub(crate) fn trail_end(&self) -> f64 {
        self.flow_end(self.per_distance)
    }

    fn flow_end(&self, amount: f64) -> f64 {
        if amount > 0.0 { self.duration.unwrap_or(f64::INFINITY) } else { 0.0 }
    }
}
