//! Where a solid or a stream passes through a pool's plane: its collar of foam, its wake and its reflection.

use std::f64::consts::TAU;

use kurbo::{Point, Vec2};

use super::ground::{self, Section, Span};
use super::pool::Pool;
use super::strokes::{Dab, lens, strokes, wobble};
use crate::geom::random::{self, chance};
use crate::look::cel::brush::Polygon;
use crate::look::cel::dials::Dials;
use crate::look::solids::SolidShape;
use crate::look::tuning::{Lerp, Smoothstep, settings};

settings! {
    WATERLINE: WaterlineSettings {
        /// A solid is about as deep as it is wide, up to this much each side of the slice.
        max_reach: f64 = 150.0,
        /// By how far it stands out of the liquid, and how far in.
        crosses: Smoothstep = Smoothstep(0.0, 22.0),
        /// The same for its ripples, in that distance plus what it travels up or down in these seconds.
        rippling: f64 = 0.12,
        /// It sinks by this fraction of a trough, and by no more than the next.
        trough: f64 = 0.85,
        max_trough: f64 = 60.0,
        /// By the liquid's thickness: a film makes no foam.
        afloat: Smoothstep = Smoothstep(8.0, 40.0),
    }
}

settings! {
    COLLAR: CollarSettings {
        /// Its width, by the solid's speed.
        width: Lerp = Lerp(14.0, 30.0),
        fast: Smoothstep = Smoothstep(0.0, 500.0),
        /// By `foam`.
        dial: Lerp = Lerp(0.45, 1.35),
        lobes: f64 = 9.0,
        /// The lobes change once as the solid moves this far.
        churn: f64 = 40.0,
        /// Each broken ring round it: how far out, in the collar's widths, and how thick.
        ripples: [[f64; 2]; 2] = [[3.6, 0.8], [7.5, 0.55]],
        points: u32 = 72,
    }
}

settings! {
    /// Two rows of strokes that part behind a moving solid. They stay where they were left.
    WAKE: WakeSettings {
        /// The seconds of travel that it shows.
        seconds: f64 = 1.6,
        /// By the speed.
        moving: Smoothstep = Smoothstep(15.0, 140.0),
        /// By its upward or downward speed: a diver leaves none.
        skimming: Smoothstep = Smoothstep(520.0, 220.0),
        /// The tangent of Kelvin's angle.
        spread: f64 = 0.354,
        step: f64 = 64.0,
        /// At random.
        length: Lerp = Lerp(70.0, 150.0),
        thickness: Lerp = Lerp(7.0, 15.0),
    }
}

settings! {
    REFLECTION: ReflectionSettings {
        /// The distance between its strokes on the page, and their number.
        step: f64 = 13.0,
        rows: u32 = 11,
        /// A stroke shows the solid this many times as far above the waterline.
        stretch: f64 = 1.3,
        /// How far it slides at most.
        sway: f64 = 22.0,
    }
}

/// The ellipse in which something passes through a plane.
pub struct Waterline {
    pub centre: Point,
    pub half_width: f64,
    /// Half its depth.
    reach: f64,
    /// From 0 to 1, as it comes and goes.
    strength: f64,
    /// The same for its ripples, which take longer.
    rippled: f64,
    velocity: Vec2,
    key: u64,
}

/// The height at which a pool meets what stands in it.
pub fn height(pool: &Pool, x: f64, unit: f64) -> f64 {
    let swell = pool.swell(x);
    pool.patch.level.at(x) - swell.max(WATERLINE.trough * swell).max(-WATERLINE.max_trough * unit)
}

/// Where a segment crosses the level line at `place`, or the upright one, and which way.
fn crossing((from, to): (Point, Point), place: f64, is_upright: bool) -> Option<(f64, f64)> {
    let [from, to] = [from, to].map(|point| if is_upright { Point::new(point.y, point.x) } else { point });
    let along = from.x + (to.x - from.x) * (place - from.y) / (to.y - from.y);
    ((from.y < place) != (to.y < place)).then_some((along, (to.y - from.y).signum()))
}

/// Where a level line at `y` is inside `solid`.
fn chords(solid: &SolidShape, y: f64) -> Vec<Span> {
    let crossings = solid.segments().filter_map(|segment| crossing(segment, y, false));
    match solid.radius {
        Some(radius) => crossings.map(|(x, _)| [x - radius, x + radius]).collect(),
        None => ground::inside(crossings.collect()),
    }
}

impl Waterline {
    pub fn of_solid(section: &Section, pool: &Pool, unit: f64) -> Vec<Self> {
        let (solid, bounds) = (section.solid, section.solid.bounds);
        let middle = bounds.center().x;
        if !section.is_prop() || section.vessel.is_some() || !pool.patch.spans(middle) {
            return Vec::new();
        }
        let y = height(pool, middle, unit);
        let crossed = (y - bounds.y0).min(bounds.y1 - y);
        let rippled = Smoothstep(0.0, WATERLINE.crosses.1 * unit + WATERLINE.rippling * solid.motion.velocity.y.abs())
            .at(crossed);
        let strength = WATERLINE.crosses.at(crossed / unit)
            * WATERLINE.afloat.at(pool.thickness.at(middle) / unit)
            * Smoothstep(0.5, 1.0).at(pool.patch.reach.at(middle) / (0.5 * bounds.width()));
        let waterline = |[left, right]: Span| {
            let (half_width, most) = (0.5 * (right - left), WATERLINE.max_reach * unit);
            let reach = half_width / (1.0 + (half_width / most).powi(2)).sqrt();
            let centre = Point::new(left + half_width, y);
            // It is drawn flat, so its ellipse must not show over it or under it.
            let through = ground::inside(solid.segments().filter_map(|it| crossing(it, centre.x, true)).collect());
            let room = through.iter().map(|[top, bottom]| (y - top).min(bottom - y)).fold(0.0, f64::max);
            let reach = if solid.radius.is_some() { reach } else { reach.min(room / pool.patch.view.squash) };
            Self {
                centre,
                half_width,
                reach,
                strength,
                rippled,
                velocity: solid.motion.velocity,
                key: solid.motion.key,
            }
        };
        chords(solid, y).into_iter().filter(|_| strength > 0.0).map(waterline).collect()
    }

    /// One round all of a solid's. It has their mean and their spread, so it doesn't jump as they join or part.
    pub fn round_all(own: &[Self]) -> Option<Self> {
        let total = Some(own.iter().map(|it| it.half_width).sum::<f64>()).filter(|&total| total > 0.0)?;
        let mean = |of: &dyn Fn(&Self) -> f64| own.iter().map(|it| of(it) * it.half_width).sum::<f64>() / total;
        let centre = Point::new(mean(&|it| it.centre.x), own[0].centre.y);
        let half_width = mean(&|it| 3.0 * (it.centre.x - centre.x).powi(2) + it.half_width.powi(2)).sqrt();
        Some(Self { centre, half_width, reach: mean(&|it| it.reach), ..own[0] })
    }

    /// How far below its middle its near side is drawn at `x`, over the view's squash.
    pub fn bulge(&self, x: f64) -> f64 {
        self.strength * self.reach * (1.0 - ((x - self.centre.x) / self.half_width).powi(2)).max(0.0).sqrt()
    }

    /// The point at `angle` round it, `out` further from its middle, and the way outwards there.
    fn round(&self, pool: &Pool, unit: f64, angle: f64, out: f64) -> (Point, Vec2) {
        let ((sin, cos), squash) = (libm::sincos(angle), pool.patch.view.squash);
        let x = self.centre.x + (self.half_width + out) * cos;
        let y = height(pool, self.centre.x + self.half_width * cos, unit);
        (Point::new(x, y + (self.strength * self.reach + out) * sin * squash), Vec2::new(cos, sin * squash.sqrt()))
    }

    fn collar_width(&self, dials: &Dials) -> f64 {
        let size = Smoothstep(-30.0, 40.0).at(self.half_width / dials.unit) * COLLAR.dial.at(dials.foam);
        COLLAR.width.at(COLLAR.fast.at(dials.speed(self.velocity))) * dials.unit * self.strength * size
    }

    /// Noise round it, which changes as it moves.
    fn lobes(&self, salt: u64, count: f64, angle: f64, unit: f64) -> f64 {
        let phase = (self.centre.x + 3.0 * self.centre.y) / (COLLAR.churn * unit);
        let wave = |index: u64, crests: f64, rate: f64| {
            libm::sin(crests.round() * angle + TAU * chance(self.key, 4 * salt + index) + rate * phase)
        };
        0.5 * wave(0, 0.4 * count, 0.5) + 0.3 * wave(1, count, -0.8) + 0.2 * wave(2, 1.7 * count, 1.1)
    }

    /// It lies on the plane, so the solid hides its middle.
    pub fn collar(&self, pool: &Pool, dials: &Dials) -> Polygon {
        let width = self.collar_width(dials);
        let point = |index: u32| {
            let angle = TAU * f64::from(index) / f64::from(COLLAR.points);
            let (at, outwards) = self.round(pool, dials.unit, angle, 0.0);
            at + outwards * width * (1.0 + 0.8 * self.lobes(0, COLLAR.lobes, angle, dials.unit))
        };
        (0..COLLAR.points).map(point).collect()
    }

    pub fn ripples(&self, pool: &Pool, dials: &Dials) -> Vec<Polygon> {
        let width = self.collar_width(dials).min(COLLAR.width.0 * dials.unit);
        let ripple = |([out, thickness], salt): ([f64; 2], u64)| {
            strokes((0..=COLLAR.points).map(|index| {
                let along = f64::from(index) / f64::from(COLLAR.points);
                // It starts and ends behind the solid.
                let angle = TAU * (along - 0.25);
                let out =
                    out * width * self.rippled.sqrt() * (1.0 + 0.15 * self.lobes(salt + 2, 5.0, angle, dials.unit));
                let (at, outwards) = self.round(pool, dials.unit, angle, out);
                let pressure = (self.lobes(salt, 7.0, angle, dials.unit) + 0.15).min(8.0 * along.min(1.0 - along));
                Dab { at, side: outwards * (0.6 * thickness * width), pressure: pressure - (1.0 - self.rippled) }
            }))
        };
        COLLAR.ripples.into_iter().zip(1..).flat_map(ripple).collect()
    }

    pub fn wake(&self, pool: &Pool, dials: &Dials) -> Vec<Polygon> {
        let (unit, view, speed) = (dials.unit, pool.patch.view, self.velocity.x);
        let length = (WAKE.seconds * speed.abs()).min(pool.patch.reach.at(self.centre.x)) + self.half_width;
        let (size, step) = (
            self.strength * WAKE.moving.at(speed.abs() / unit) * WAKE.skimming.at(self.velocity.y.abs() / unit),
            WAKE.step * unit,
        );
        let bow = self.centre.x + self.half_width * speed.signum();
        let [one, other] = [bow, bow - (length + self.half_width) * speed.signum()].map(|x| (x / step) as i64);
        let places = (one.min(other)..=one.max(other) + 1).flat_map(|index| [-1.0, 0.0, 1.0].map(|side| (index, side)));
        let stroke = |(index, side): (i64, f64)| {
            let key = random::mix(random::mix(self.key, index as u64), (side + 1.0) as u64);
            let x = (index as f64 + chance(key, 3)) * step;
            let behind = (bow - x) * speed.signum();
            let spent = behind / (length + self.half_width);
            let size = size * Smoothstep(0.0, 60.0 * unit).at(behind) * Smoothstep(1.0, 0.1).at(spent);
            let stir = (chance(key, 6) - 0.5) * self.reach;
            let depth = side * (0.6 * self.reach + WAKE.spread * behind) + stir * (1.2 - side.abs());
            let scale = view.scale(depth) * if side == 0.0 { 0.6 } else { 1.0 };
            let extent =
                Vec2::new(WAKE.length.at(chance(key, 4)) * size.sqrt(), WAKE.thickness.at(chance(key, 5)) * size);
            let centre = view.project(Point::new(x, height(pool, x, unit)), depth);
            let slant = -side * speed.signum() * 0.7 * WAKE.spread * view.squash;
            let slanted = |point: Point| point + Vec2::new(0.0, slant * (point.x - x));
            (size > 0.0).then(|| lens(centre, extent * (unit * scale), key).into_iter().map(slanted).collect())
        };
        places.filter_map(stroke).collect()
    }
}

/// The strokes that mirror a solid which stands in a pool, or just over it.
pub fn reflection(section: &Section, pool: &Pool, unit: f64) -> Vec<Polygon> {
    let (solid, middle) = (section.solid, section.solid.bounds.center().x);
    if !section.is_prop() || section.vessel.is_some() || !pool.patch.spans(middle) {
        return Vec::new();
    }
    let (y, step) = (height(pool, middle, unit), REFLECTION.step * unit);
    let deep = WATERLINE.afloat.at(pool.thickness.at(middle) / unit);
    let row = |index: u32| {
        let (down, key) = ((f64::from(index) + 0.5) * step, random::mix(solid.motion.key, index.into()));
        let far = f64::from(index) / f64::from(REFLECTION.rows);
        let sway = REFLECTION.sway * unit * (0.25 + far) * wobble(key, (middle + 4.0 * y) / (120.0 * unit));
        let seen = y - REFLECTION.stretch * down;
        let shown = deep * Smoothstep(0.0, step).at((seen - solid.bounds.y0).min(solid.bounds.y1 - seen));
        chords(solid, seen).into_iter().filter(move |_| shown > 0.0).map(move |[left, right]| {
            let below = (0.5 * (right - left)).min(WATERLINE.max_reach * unit) * 0.6 * pool.patch.view.squash;
            let size = Vec2::new((right - left) * Lerp(1.35, 0.9).at(far), step * Lerp(1.35, 0.2).at(far) * shown);
            lens(Point::new(0.5 * (left + right) + sway, y + below + down), size, key)
        })
    };
    (0..REFLECTION.rows).flat_map(row).collect()
}
