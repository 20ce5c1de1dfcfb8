//! The slice's waves, carried across the plane as stacks of strokes that break up and die away with depth.

use kurbo::Vec2;

use super::strokes::{Dab, strokes, wobble};
use super::surface::{Marks, Painter};
use crate::geom::random;
use crate::look::tuning::{Lerp, Smoothstep, settings};

settings! {
    RIDGE: RidgeSettings {
        /// The depth between its strokes.
        step: f64 = 84.0,
        /// The depth over which it dies away, and what each unit of its height adds to that.
        reach: f64 = 380.0,
        growth: f64 = 0.5,
        /// In front of the slice it dies this many times as fast, so that it hides less.
        front: f64 = 1.5,
        /// By the depth, in the pool's reaches.
        inside: Smoothstep = Smoothstep(1.0, 0.6),
        /// Each stroke is out of step with the slice by up to this, and its line winds by this fraction of its depth.
        stagger: f64 = 60.0,
        winding: f64 = 0.3,
        /// Noise of this length makes it choppy. It sets a factor on the height, and the least swell that leaves a mark.
        chop: f64 = 120.0,
        choppy: Lerp = Lerp(0.75, 1.1),
        min_swell: Lerp = Lerp(34.0, 0.0),
        /// A stroke's thickness, as a fraction of the swell: in the slice, and far from it.
        thickness: Lerp = Lerp(1.0, 0.5),
        /// The lit crest is this fraction of that, up to a limit, where the noise is high.
        crest: f64 = 0.45,
        max_crest: f64 = 9.0,
        crested: Smoothstep = Smoothstep(0.3, 1.0),
    }
}

impl Painter<'_> {
    pub fn ridges(&self, marks: &mut Marks) {
        let (patch, unit, seed) = (&self.pool.patch, self.dials.unit, self.dials.seed);
        if patch.xs.iter().all(|&x| self.pool.swell(x) <= 0.0) {
            return;
        }
        for (row, depth) in self.rows(RIDGE.step * unit) {
            let (scale, key) = (patch.view.scale(depth), random::mix(!seed, row as u64));
            let stagger = if row == 0 { 0.0 } else { RIDGE.stagger * unit * f64::from(random::signed(key, 0)) };
            let shift = stagger + RIDGE.winding * depth * wobble(seed, 0.15 * row as f64);
            let away = if depth > 0.0 { RIDGE.front * depth } else { -depth };
            let (mut body, mut crest) = (Vec::new(), Vec::new());
            for &x in &patch.xs {
                let swell = self.pool.swell(x + shift);
                let inside = RIDGE.inside.at(depth.abs() / patch.reach.at(x).max(unit));
                let left = libm::exp(-(away / (RIDGE.reach * unit + RIDGE.growth * swell.abs())).powi(2)) * inside;
                let chop = 0.5 + 0.5 * wobble(key, x / (RIDGE.chop * unit * scale));
                let height = swell * left * scale * if row == 0 { 1.0 } else { RIDGE.choppy.at(chop) };
                let shown = height - (RIDGE.min_swell.at(chop) + 1.0) * unit * scale;
                let thickness = shown * RIDGE.thickness.at(if row == 0 { 0.0 } else { 1.0 - 0.5 * left });
                let top = patch.project(x, depth) - Vec2::new(0.0, height);
                let under = |pressure: f64| Dab {
                    at: top + Vec2::new(0.0, 0.5 * pressure.max(0.0)),
                    side: Vec2::new(0.0, 0.5),
                    pressure,
                };
                let most = RIDGE.max_crest * unit * scale;
                let lit = (RIDGE.crest * thickness).min(most) * self.dials.rim.sqrt();
                body.push(under(thickness));
                crest.push(under(lit - most * (1.0 - RIDGE.crested.at(chop))));
            }
            marks.ridges.extend(strokes(body));
            marks.crests.extend(strokes(crest));
        }
    }
}
