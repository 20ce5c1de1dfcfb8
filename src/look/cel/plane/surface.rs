//! Paints a pool's plane as a background painter would: a light far side, a dark near one, and level strokes that
//! grow towards the viewer.

use kurbo::{Point, Rect, Vec2};

use super::pool::Pool;
use super::strokes::{Dab, chance, lens, strokes, wobble};
use crate::geom::random;
use crate::look::cel::brush::Polygon;
use crate::look::cel::dials::{Dials, noise};
use crate::look::cel::ink;
use crate::look::tuning::{Lerp, Smoothstep, settings};

settings! {
    /// A puddle's outline. It is bent by noise that is fixed to the floor, so it fills the same lobes as it grows.
    LOBES: LobeSettings {
        /// By the thickness.
        shallow: Smoothstep = Smoothstep(150.0, 30.0),
        /// The most that the reach is shortened by, as a fraction, and over what length.
        bay: f64 = 0.42,
        bay_length: f64 = 190.0,
        /// How far it is pushed sideways, and the width and the depth of the noise that does so.
        finger: f64 = 58.0,
        finger_size: [f64; 2] = [210.0, 62.0],
        /// By the depth.
        off_slice: Smoothstep = Smoothstep(0.0, 90.0),
        /// The near edge shows this fraction of the thickness, up to a limit.
        lip: f64 = 0.6,
        max_lip: f64 = 7.0,
        /// The weight of the line: round a puddle, and on a lake's horizon.
        ink: Lerp = Lerp(0.85, 0.0),
    }
}

settings! {
    /// The near water is dark, and the far water mirrors the sky.
    DEPTHS: DepthSettings {
        /// By the thickness, and by `shadow`.
        deep: Smoothstep = Smoothstep(20.0, 110.0),
        dial: Smoothstep = Smoothstep(0.0, 0.3),
        /// Where the dark begins, in reaches towards the viewer.
        start: Lerp = Lerp(1.1, -0.42),
        /// How far that wanders, in reaches, and over what length.
        wander: f64 = 0.07,
        wander_length: f64 = 420.0,
    }
}

settings! {
    /// Strokes lie in rows, at even steps of depth. Sizes are those in the slice, on a large pool.
    ROWS: RowSettings {
        step: f64 = 46.0,
        /// The length of row that each stroke has to itself.
        cell: f64 = 430.0,
        /// A factor on every size, by the pool's reach.
        large: Smoothstep = Smoothstep(-350.0, 700.0),
        /// A stroke rises by this fraction of the swell, and slides by the next.
        heave: f64 = 0.3,
        sway: f64 = 0.9,
        /// The dark and the light interlock within this many reaches of where they meet.
        interlock: f64 = 0.36,
        /// At random: a stroke's length in cells, and its thickness in steps.
        tone_length: Lerp = Lerp(0.6, 1.6),
        tone_thickness: Lerp = Lerp(0.7, 1.5),
        /// The fraction of cells that have a calm ripple, and its size as above.
        ripples: f64 = 0.3,
        ripple_length: Lerp = Lerp(0.25, 0.8),
        ripple_thickness: Lerp = Lerp(0.16, 0.42),
        /// The same for glints, which crowd under the light.
        glints: Lerp = Lerp(0.05, 0.75),
        glint_length: Lerp = Lerp(0.12, 0.5),
        glint_thickness: Lerp = Lerp(0.16, 0.4),
        /// Where the path of the light lies, from the pool's middle towards it, and how wide. Both are in half-widths.
        glitter_offset: f64 = 0.5,
        glitter_width: f64 = 0.26,
        /// By the depth, in reaches: the sky's reflection is brightest far off.
        sheen: Smoothstep = Smoothstep(-0.45, -1.0),
    }
}

settings! {
    /// A wave of the slice, carried across the plane as a stack of strokes.
    RIDGE: RidgeSettings {
        /// The depth over which it dies away, and what each unit of its height adds to that.
        reach: f64 = 330.0,
        growth: f64 = 1.2,
        /// Its ends trail outwards by depth² over this.
        curl: f64 = 2600.0,
        /// A lower swell leaves no mark. It is at random for each stretch of each row.
        min_swell: Lerp = Lerp(2.0, 12.0),
        stretch_length: f64 = 170.0,
        /// A stroke's thickness, as a fraction of the swell: in the slice, and far from it.
        thickness: Lerp = Lerp(1.05, 0.6),
        /// The lit crest is this fraction of that, up to a limit.
        crest: f64 = 0.3,
        max_crest: f64 = 5.0,
        /// It is drawn on every this many rows.
        rows: i64 = 2,
    }
}

/// The shapes of a material's planes, sorted by what they are painted with.
#[derive(Default)]
pub struct Marks {
    /// The liquid under the plane, where it can be seen.
    pub side: Vec<Polygon>,
    pub top: Vec<Polygon>,
    pub dark: Vec<Polygon>,
    pub light: Vec<Polygon>,
    pub sheen: Vec<Polygon>,
    pub glints: Vec<Polygon>,
    pub ridges: Vec<Polygon>,
    pub crests: Vec<Polygon>,
    pub line: Vec<Polygon>,
}

/// One pool, and what it is painted with.
pub struct Painter<'a> {
    pub pool: &'a Pool,
    pub dials: &'a Dials,
    /// The part of the canvas that is worth painting.
    pub page: Rect,
}

impl Painter<'_> {
    pub fn paint(&self, marks: &mut Marks) {
        self.outline(marks);
        marks.dark.push(self.pool.patch.band(|x| {
            let [far, near] = self.pool.patch.edges(x);
            let start = self.pool.patch.project(x, self.dark_start(x)).y;
            [start.max(far), (near + self.dials.unit * LOBES.finger).min(self.page.y1)]
        }));
        for (row, depth) in self.rows() {
            self.calm_row(row, depth, marks);
            if row % RIDGE.rows == 0 {
                self.ridge_row(row, depth, marks);
            }
        }
    }

    /// From 0 to 1: how far it is free to spread in lobes.
    fn lobed(&self, x: f64) -> f64 {
        let Pool { thickness, is_in_vessel, sunken, .. } = self.pool;
        let shallow = LOBES.shallow.at(thickness.at(x) / self.dials.unit).max(0.5 * sunken.at(x));
        if *is_in_vessel { 0.0 } else { shallow * (1.0 - self.pool.lake(x)) }
    }

    fn outline(&self, marks: &mut Marks) {
        let (Pool { patch, thickness, sunken, .. }, &Dials { unit, seed, .. }) = (self.pool, self.dials);
        let bent = |Point { x, y: depth }: Point| {
            let lobed = self.lobed(x);
            let bay = 0.5 + 0.5 * wobble(seed ^ u64::from(depth > 0.0), x / (LOBES.bay_length * unit));
            let [wide, deep] = LOBES.finger_size.map(|size| size * unit);
            let push = noise(seed, Point::new(x / wide, depth / deep), 1.0) * LOBES.off_slice.at(depth.abs() / unit);
            let at = patch.project(x, depth * (1.0 - LOBES.bay * lobed * bay));
            let top = Point::new(x + LOBES.finger * unit * lobed * push, at.y.min(self.page.y1));
            let facing = Smoothstep(-0.2, 0.5).at(depth / patch.reach.at(x).max(unit));
            let lip = (LOBES.lip * thickness.at(x)).min(LOBES.max_lip * unit) * lobed * (1.0 - sunken.at(x)) * facing;
            (top, (top + Vec2::new(0.0, lip), LOBES.ink.at(self.pool.lake(x))))
        };
        let (top, (whole, weights)): (Polygon, (Polygon, Vec<f64>)) = patch.plan().into_iter().map(bent).unzip();
        if weights.iter().any(|&weight| weight > 0.0) {
            marks.line.extend(ink::ink(whole.clone(), true, weights, self.dials));
        }
        marks.top.push(top);
        marks.side.push(whole);
    }

    /// The depth from which the water is dark.
    fn dark_start(&self, x: f64) -> f64 {
        let Dials { unit, shadow, seed, .. } = *self.dials;
        let deep = DEPTHS.deep.at(self.pool.thickness.at(x) / unit) * DEPTHS.dial.at(shadow);
        let wander = DEPTHS.wander * wobble(!seed, x / (DEPTHS.wander_length * unit));
        self.pool.patch.reach.at(x) * (DEPTHS.start.at(deep) + deep * wander)
    }

    /// Each row's number and depth. They are fixed to the canvas, so a pool that grows uncovers more.
    fn rows(&self) -> impl Iterator<Item = (i64, f64)> {
        let (patch, step) = (&self.pool.patch, ROWS.step * self.dials.unit);
        let count = (patch.reach.largest() / step) as i64 + 1;
        let jitter = |row: i64| if row == 0 { 0.0 } else { chance(self.dials.seed, row as u64) - 0.5 };
        let highest = patch.level.values.iter().copied().fold(f64::MAX, f64::min);
        let is_seen =
            move |&(_, depth): &(i64, f64)| patch.view.project(Point::new(0.0, highest), depth).y < self.page.y1;
        (-count..=count).map(move |row| (row, (row as f64 + 0.7 * jitter(row)) * step)).filter(is_seen)
    }

    fn calm_row(&self, row: i64, depth: f64, marks: &mut Marks) {
        let (patch, dials) = (&self.pool.patch, self.dials);
        let (scale, [left, right]) = (patch.view.scale(depth), patch.ends());
        let (cell, row_key) = (ROWS.cell * dials.unit * scale, random::mix(dials.seed, row as u64));
        let (middle, half) = (0.5 * (left + right), 0.5 * (right - left));
        let glitter = middle + ROWS.glitter_offset * half * dials.towards_light(patch.project(middle, 0.0)).x;
        for index in (left / cell).floor() as i64..=(right / cell).floor() as i64 {
            // The kinds of stroke each have a place of their own in the cell.
            let place = |kind: u64| {
                let key = random::mix(random::mix(row_key, index as u64), kind);
                let x = (index as f64 + chance(key, 3)) * cell;
                (key, x, depth / patch.reach.at(x).max(dials.unit))
            };
            let stroke = |(key, x, _): (u64, f64, f64), [length, thickness]: [Lerp; 2], size: f64| {
                let (reach, swell) = (patch.reach.at(x), self.pool.swell(x + 0.5 * depth).clamp(-cell, cell) * scale);
                let size = size * Smoothstep(1.1, 0.9).at(depth.abs() / reach.max(dials.unit));
                let large = ROWS.large.at(reach / dials.unit);
                let length = length.at(chance(key, 4)) * cell * large * size.sqrt();
                let thickness = thickness.at(chance(key, 5)) * ROWS.step * dials.unit * scale * patch.view.squash;
                let heave = self.pool.lake(x) * swell * libm::exp(-depth.abs() / reach.max(dials.unit));
                let centre = patch.project(x, depth) + Vec2::new(ROWS.sway, -ROWS.heave) * heave;
                (size > 0.0).then(|| lens(centre, Vec2::new(length, thickness * size * large.sqrt()), key))
            };

            let tone @ (_, x, out) = place(0);
            let past = (depth - self.dark_start(x)) / (ROWS.interlock * patch.reach.at(x).max(dials.unit));
            let near = Smoothstep(1.0, 0.0).at(past.abs()) * DEPTHS.dial.at(dials.shadow);
            let tones = if row % 2 == 0 { &mut marks.dark } else { &mut marks.light };
            tones.extend(stroke(tone, [ROWS.tone_length, ROWS.tone_thickness], near));
            let sheen = ROWS.sheen.at(out) * Smoothstep(0.0, 0.5).at(dials.rim);
            marks.sheen.extend(stroke(place(1), [ROWS.tone_length, ROWS.tone_thickness], sheen * chance(tone.0, 6)));

            let ripple = place(2);
            let shown = Smoothstep(0.0, 0.1).at(ROWS.ripples - chance(ripple.0, 6));
            marks.light.extend(stroke(ripple, [ROWS.ripple_length, ROWS.ripple_thickness], shown));

            let glint @ (key, x, out) = place(3);
            let lit = libm::exp(-((x - glitter) / (ROWS.glitter_width * half)).powi(2)) * Smoothstep(0.9, -0.3).at(out);
            let shown = Smoothstep(0.0, 0.2).at(ROWS.glints.at(lit) * dials.shine / USUAL_SHINE - chance(key, 6));
            marks.glints.extend(stroke(glint, [ROWS.glint_length, ROWS.glint_thickness], shown));
        }
    }

    fn ridge_row(&self, row: i64, depth: f64, marks: &mut Marks) {
        let (patch, unit) = (&self.pool.patch, self.dials.unit);
        let (scale, key) = (patch.view.scale(depth), random::mix(!self.dials.seed, row as u64));
        let bend = depth * depth / (RIDGE.curl * unit) * wobble(self.dials.seed, 0.2 * row as f64);
        let dabs = Vec::from_iter(patch.xs.iter().map(|&x| {
            let swell = self.pool.swell(x + bend);
            let inside = Smoothstep(1.0, 0.6).at(depth.abs() / patch.reach.at(x).max(unit));
            let left = libm::exp(-(depth / (RIDGE.reach * unit + RIDGE.growth * swell.abs())).powi(2)) * inside;
            let uneven = 0.5 + 0.5 * wobble(key, x / (RIDGE.stretch_length * unit));
            let height = swell * left * scale;
            let thickness =
                (height - RIDGE.min_swell.at(uneven) * unit * scale) * RIDGE.thickness.at(1.0 - left.powi(4));
            (patch.project(x, depth) - Vec2::new(0.0, height), thickness, uneven)
        }));
        let under = |top: Point, thickness: f64| Dab {
            at: top + Vec2::new(0.0, 0.5 * thickness.max(0.0)),
            side: Vec2::new(0.0, 0.5),
            pressure: thickness,
        };
        marks.ridges.extend(strokes(dabs.iter().map(|&(top, thickness, _)| under(top, thickness))));
        let crest = |&(top, thickness, uneven): &(Point, f64, f64)| {
            let most = RIDGE.max_crest * unit * scale;
            under(
                top,
                most * ((RIDGE.crest * thickness / most).min(1.5) - uneven) * Smoothstep(0.0, 0.5).at(self.dials.rim),
            )
        };
        marks.crests.extend(strokes(dabs.iter().map(crest)));
    }
}

/// The `shine` of a style at which there are as many glints as the settings say.
const USUAL_SHINE: f64 = 0.6;
