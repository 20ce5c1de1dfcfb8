//! What the planes hide of the slice.

use kurbo::{BezPath, Point};

use super::pool::Pool;
use super::{Planes, Surface, waterline};
use crate::look::Layer;
use crate::look::cel::brush::Polygon;
use crate::look::cel::pixels;
use crate::look::tuning::{Lerp, Smoothstep, settings};

settings! {
    /// What a plane hides of the slice's liquid.
    HIDDEN: HiddenSettings {
        /// By the plane's reach.
        present: Smoothstep = Smoothstep(2.0, 16.0),
        /// By the thickness: nothing of a puddle shows under its plane, down to this far into its bed.
        shallow: Smoothstep = Smoothstep(130.0, 70.0),
        tuck: f64 = 8.0,
    }
}

impl Planes<'_> {
    /// How far into its bed the slice's liquid is drawn.
    pub(super) fn tuck(&self) -> f64 {
        HIDDEN.tuck * self.unit
    }

    /// The height down to which a pool hides the slice.
    pub(super) fn hidden_to(&self, pool: &Pool, x: f64) -> f64 {
        let (near, bed) = (pool.patch.edges(x)[1], pool.bed.at(x) + self.tuck());
        Lerp(near, bed.max(near)).at(self.shallow(pool, x).max(pool.sunken.at(x)) * self.opened())
    }

    pub(super) fn hidden_liquid(&self, Surface { pool, streams, .. }: &Surface) -> Polygon {
        pool.patch.band(|x| {
            let present = HIDDEN.present.at(pool.patch.reach.at(x) / self.unit) * self.opened();
            [Lerp(pool.patch.level.at(x), streams.cut(pool, x)).at(present), self.hidden_to(pool, x)]
        })
    }

    /// The far half of a glass's bottom, which is seen through its liquid.
    pub(super) fn bottom(&self, pool: &Pool) -> Polygon {
        pool.patch.band(|x| {
            let rise = self.view.squash * pool.foot.at(x);
            [pool.bed.at(x) - rise, pool.bed.at(x) + rise.min(self.tuck())]
        })
    }

    pub(super) fn hidden_solids(&self, Surface { pool, waterlines, .. }: &Surface) -> Polygon {
        pool.patch.band(|x| {
            let bulge = waterlines.iter().flatten().map(|waterline| waterline.bulge(x)).fold(0.0, f64::max);
            [waterline::height(pool, x, self.unit) + self.view.squash * bulge, self.hidden_to(pool, x)]
        })
    }

    /// Whether a place in the slice is under a pool's plane.
    pub fn hides(&self, at: Point) -> bool {
        let is_under = |Surface { pool, .. }: &Surface| {
            pool.patch.spans(at.x) && (pool.surface.at(at.x)..pool.bed.at(at.x)).contains(&at.y)
        };
        self.opened() > 0.5 && self.pools.iter().any(is_under)
    }

    pub fn cut_liquid(&self, layers: Vec<Layer>) -> Vec<Layer> {
        self.in_pixels(self.over_liquid.layers(layers))
    }

    pub fn cut_solids(&self, layers: Vec<Layer>) -> Vec<Layer> {
        self.in_pixels(self.over_solids.layers(layers))
    }

    /// Pixel art that has been cut is made of whole squares again.
    fn in_pixels(&self, layers: Vec<Layer>) -> Vec<Layer> {
        let redraw = |layer: Layer| match layer.crisp && layer.clip.is_some() {
            true => pixels::match_pixel_art(vec![layer], self.subject.scene, self.subject.frame),
            false => vec![layer],
        };
        layers.into_iter().flat_map(redraw).collect()
    }

    /// What can be seen of every obstacle and float, painted or not.
    pub fn holdouts(&self) -> Vec<BezPath> {
        self.subject.solids.shapes().map(|solid| self.over_solids.shape(&solid.shape())).collect()
    }

    /// From 0 for a pool to 1 for a puddle.
    pub(super) fn shallow(&self, pool: &Pool, x: f64) -> f64 {
        if pool.is_in_vessel { 0.0 } else { HIDDEN.shallow.at(pool.bulk.at(x) / self.unit) }
    }
}
