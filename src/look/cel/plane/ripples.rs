//! The level strokes that make a plane read as water. They lie in rows, and grow towards the viewer.

use kurbo::Vec2;

use super::strokes::lens;
use super::surface::{Marks, Painter};
use crate::geom::random::{self, chance};
use crate::look::cel::brush::Polygon;
use crate::look::tuning::{Lerp, Smoothstep, settings};

/// One kind of stroke. Sizes are those in the slice.
struct Scatter {
    salt: u64,
    /// The length of row that each has to itself, and the depth between rows.
    cell: [f64; 2],
    /// At random: its length, and its thickness on the plane.
    length: Lerp,
    thickness: Lerp,
    /// The fraction that have a shorter one under them.
    paired: f64,
}

/// Those by which the dark and the light interlock.
const TONES: Scatter =
    Scatter { salt: 0, cell: [700.0, 80.0], length: Lerp(500.0, 1200.0), thickness: Lerp(60.0, 140.0), paired: 0.0 };
const SHEEN: Scatter =
    Scatter { salt: 1, cell: [700.0, 110.0], length: Lerp(500.0, 1300.0), thickness: Lerp(50.0, 130.0), paired: 0.0 };
const CALM: Scatter =
    Scatter { salt: 2, cell: [520.0, 120.0], length: Lerp(150.0, 330.0), thickness: Lerp(17.0, 32.0), paired: 0.6 };
/// What a puddle mirrors.
const MIRRORED: Scatter =
    Scatter { salt: 4, cell: [330.0, 130.0], length: Lerp(170.0, 380.0), thickness: Lerp(20.0, 46.0), paired: 0.7 };
const GLINTS: Scatter =
    Scatter { salt: 3, cell: [150.0, 85.0], length: Lerp(45.0, 150.0), thickness: Lerp(14.0, 30.0), paired: 0.3 };

settings! {
    RIPPLES: RippleSettings {
        /// A factor on every size, by the pool's reach.
        large: Smoothstep = Smoothstep(-450.0, 600.0),
        /// By the depth, in reaches.
        inside: Smoothstep = Smoothstep(1.15, 0.9),
        /// On a lake, a stroke slides and rises by these fractions of the swell.
        sway: Vec2 = Vec2::new(0.9, -0.25),
        /// By the distance from where the dark and the light meet, in reaches.
        interlock: Smoothstep = Smoothstep(0.3, 0.0),
        /// By the depth, in reaches: the sky's reflection is brightest far off.
        sheen: Smoothstep = Smoothstep(-0.55, -1.05),
        /// The fraction of cells that have a calm ripple, and in the path of the light, a glint at full `shine`.
        calm: f64 = 0.45,
        glints: f64 = 1.2,
        /// Where that path lies, from the pool's middle towards the light, and how wide. Both are in half-widths.
        glitter_offset: f64 = 0.9,
        glitter_width: f64 = 0.24,
        /// By the depth.
        glitter_far: Smoothstep = Smoothstep(260.0, -700.0),
        /// By how far a stroke's chance is under the fraction that are drawn.
        chosen: Smoothstep = Smoothstep(0.0, 0.15),
    }
}

/// Where a stroke may lie.
struct Place {
    x: f64,
    depth: f64,
    /// Its depth in reaches.
    out: f64,
    chance: f64,
}

impl Painter<'_> {
    pub fn ripples(&self, marks: &mut Marks) {
        let (patch, dials) = (&self.pool.patch, self.dials);
        let interlock = |place: &Place| {
            let past = (place.depth - self.dark_start(place.x)) / patch.reach.at(place.x).max(dials.unit);
            RIPPLES.interlock.at(past.abs()) * self.deep(place.x).sqrt()
        };
        marks.dark.extend(self.scatter(&TONES, |place| if place.chance < 0.5 { interlock(place) } else { 0.0 }));
        marks.light.extend(self.scatter(&TONES, |place| if place.chance < 0.5 { 0.0 } else { interlock(place) }));
        let sheen = |place: &Place| RIPPLES.sheen.at(place.out) * self.pool.patch.vast(place.x) * dials.rim.sqrt();
        marks.sheen.extend(self.scatter(&SHEEN, sheen));
        marks.light.extend(self.scatter(&CALM, |place| RIPPLES.chosen.at(RIPPLES.calm - place.chance)));
        let mirrored = |place: &Place| RIPPLES.chosen.at(RIPPLES.calm - place.chance) * (1.0 - self.deep(place.x));
        marks.sheen.extend(self.scatter(&MIRRORED, |place| mirrored(place) * dials.rim.sqrt()));

        let [left, right] = patch.ends();
        let (middle, half) = (0.5 * (left + right), 0.5 * (right - left));
        let glitter = middle + RIPPLES.glitter_offset * half * dials.towards_light(patch.project(middle, 0.0)).x;
        marks.glints.extend(self.scatter(&GLINTS, |place| {
            let lit = libm::exp(-((place.x - glitter) / (RIPPLES.glitter_width * half)).powi(2));
            let far = Lerp(1.0, RIPPLES.glitter_far.at(place.depth / dials.unit)).at(self.pool.patch.vast(place.x));
            RIPPLES.chosen.at(RIPPLES.glints * dials.shine * lit * far - place.chance)
        }));
    }

    /// `size` gives a factor on each stroke's thickness.
    fn scatter(&self, kind: &Scatter, size: impl Fn(&Place) -> f64) -> Vec<Polygon> {
        let (patch, unit, mut shapes) = (&self.pool.patch, self.dials.unit, Vec::new());
        for (row, depth) in self.rows(kind.cell[1] * unit) {
            let (scale, [left, right]) = (patch.view.scale(depth), patch.ends());
            let (cell, row) = (kind.cell[0] * unit * scale, random::mix(self.dials.seed ^ kind.salt, row as u64));
            for index in (left / cell).floor() as i64..=(right / cell).floor() as i64 {
                let key = random::mix(row, index as u64);
                let x = (index as f64 + chance(key, 3)) * cell;
                let reach = patch.reach.at(x).max(unit);
                let place = Place { x, depth, out: depth / reach, chance: chance(key, 6) };
                let size = size(&place) * RIPPLES.inside.at(place.out.abs());
                if size <= 0.0 {
                    continue;
                }
                let large = RIPPLES.large.at(reach / unit) * unit * scale;
                let [length, thickness] = [kind.length.at(chance(key, 4)), kind.thickness.at(chance(key, 5))];
                let extent = Vec2::new(length * size.sqrt(), thickness * size * patch.view.squash) * large;
                let swell = self.pool.swell(x + 0.5 * depth) * self.pool.patch.vast(x) * scale;
                let centre = patch.project(x, depth) + RIPPLES.sway * swell * libm::exp(-place.out.abs());
                shapes.push(lens(centre, extent, key));
                if chance(key, 7) < kind.paired {
                    let aside = Vec2::new(0.7 * extent.x * (chance(key, 8) - 0.5), 1.3 * extent.y);
                    shapes.push(lens(centre + aside, Vec2::new(0.5 * extent.x, 0.65 * extent.y), !key));
                }
            }
        }
        shapes
    }
}
