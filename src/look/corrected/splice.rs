//! One drawing from two: the sculpted one inside some windows, and the plain one, curve for curve, outside them.
//!
//! The two all but agree on a window's frame, so the shapes stay whole, with no clip or seam.

use std::sync::Arc;

use kurbo::{BezPath, Rect, Shape};
use rayon::prelude::*;

use super::Touched;
use super::cut::{Cut, outlines};
use crate::look::tuning::settings;
use crate::look::{Layer, Mark, Pass};

/// A unit is at least the particles' spacing over this.
pub const SPACING: f64 = 4.0;

settings! {
    /// Lengths are in the cel look's units.
    WINDOW: WindowSettings {
        /// How far it reaches past what has moved. Each shape takes the first at which no join is longer than `unseen`,
        /// or else the one at which the longest is shortest.
        margins: [f64; 3] = [28.0, 45.0, 70.0],
        unseen: f64 = 0.6,
        /// A shape that lies far from what moves it, as the tone of the depths does, may need these to come under `step`.
        deep_margins: [f64; 2] = [120.0, 190.0],
        /// For drops, which what has moved may fling some way.
        drop_margin: f64 = 70.0,
        /// A mark up to this long, which the two drawings differ on by more than this, is taken whole from one of them.
        mark: f64 = 240.0,
        differing: f64 = 2.0,
        /// On larger shapes, a step up to this high is smoothed away inside the window.
        step: f64 = 40.0,
        /// Its frame lies this many pixels off the grid, so that no square of pixel art runs along it.
        off_grid: f64 = 0.0137,
        /// A shaded shape is two, since each has a picture of its own. They overlap by this many pixels.
        overlap: f64 = 4.0,
    }
}

pub struct Windows {
    /// Round what has moved.
    areas: Vec<Rect>,
    unit: f64,
    /// The side of the drawing's pixels.
    grain: f64,
}

impl Windows {
    pub fn round(touched: &[&Touched], unit: f64, grain: f64) -> Self {
        let mut areas: Vec<Rect> = Vec::new();
        for mut area in touched.iter().flat_map(|touched| touched.areas()) {
            while let Some(near) = areas.iter().position(|it| it.inset(2.0 * WINDOW.margins[0] * unit).overlaps(area)) {
                area = area.union(areas.swap_remove(near));
            }
            areas.push(area);
        }
        Self { areas, unit, grain }
    }

    fn frame(&self, area: Rect, margin: f64) -> Rect {
        let squares = area.inset(margin * self.unit).scale_from_origin(self.grain.recip()).expand();
        squares.scale_from_origin(self.grain).inset(WINDOW.off_grid)
    }

    pub fn layers(&self, plain: &[Layer], sculpted: &[Layer]) -> Vec<Layer> {
        if self.areas.is_empty() {
            return plain.into();
        }
        let drop_frames = self.round_drops(plain.iter().chain(sculpted));
        let layer = |pair: [Option<&Layer>; 2]| match pair {
            [Some(plain), Some(sculpted)] if plain == sculpted => Some(plain.clone()),
            _ => {
                let [old, new] = pair.map(|layer| layer.map_or(&[][..], |layer| &layer.marks));
                let shape = |old: &BezPath, new: &BezPath| match pair.iter().flatten().any(|it| it.pass == Pass::Drops)
                {
                    true => drop_frames.iter().fold(old.clone(), |all, &frame| Cut::of(&all, new, frame).joined(0.0)),
                    false => self.shape(old, new),
                };
                let clip = match pair.map(|layer| layer.and_then(|layer| layer.clip.as_ref())) {
                    [Some(old), Some(new)] => Some(Arc::new(shape(old, new))),
                    [old, new] => old.or(new).cloned(),
                };
                Some(Layer { clip, marks: self.marks(old, new, shape), ..pair[0].or(pair[1])?.clone() })
            }
        };
        let mut layers: Vec<Layer> = paired(plain, sculpted).into_par_iter().filter_map(layer).collect();
        // Exports write a clip once for all the layers that share it.
        for index in 1..layers.len() {
            let (earlier, rest) = layers.split_at_mut(index);
            let same = earlier.iter().rev().map(|layer| &layer.clip).find(|clip| **clip == rest[0].clip);
            same.into_iter().for_each(|clip| rest[0].clip.clone_from(clip));
        }
        layers
    }

    /// Frames that pass through no drop of `layers`, so that each takes its fill, line and glint from one drawing.
    fn round_drops<'a>(&self, layers: impl Iterator<Item = &'a Layer>) -> Vec<Rect> {
        let marks = layers.filter(|layer| layer.pass == Pass::Drops).flat_map(|layer| &layer.marks);
        let drops = marks.filter_map(outline).flat_map(outlines).map(|it| BezPath::from_vec(it.into()).control_box());
        let drops = Vec::from_iter(drops);
        let widened = |&area: &Rect| {
            let mut frame = self.frame(area, WINDOW.drop_margin);
            while let Some(cut) = drops.iter().find(|&&drop| frame.overlaps(drop) && !frame.contains_rect(drop)) {
                frame = frame.union(cut.inset(WINDOW.off_grid));
            }
            frame
        };
        self.areas.iter().map(widened).collect()
    }

    fn marks(&self, plain: &[Mark], sculpted: &[Mark], splice: impl Fn(&BezPath, &BezPath) -> BezPath) -> Vec<Mark> {
        let whole = |marks: &[Mark]| BezPath::from_iter(marks.iter().filter_map(outline).flat_map(BezPath::iter));
        let shape = || Arc::new(splice(&whole(plain), &whole(sculpted)));
        match sculpted.first().or(plain.first()) {
            None => Vec::new(),
            Some(&Mark::Fill { color, .. }) => vec![Mark::Fill { shape: shape(), color }],
            Some(&Mark::Stroke { width, color, .. }) => vec![Mark::Stroke { path: shape(), width, color }],
            // Its pixels lie on one grid, and each depends only on what is near.
            Some(mark) if mark.is_haze() => sculpted.into(),
            Some(Mark::Shaded { .. }) => self.shaded(plain, sculpted, &shape()),
            // Each of these stands for one particle, and depends on no other.
            Some(Mark::Discs { .. } | Mark::Sprites { .. } | Mark::Stamps { .. } | Mark::Warped(_)) => sculpted.into(),
        }
    }

    /// Each picture paints its own part of `shape`: the plain ones outside the windows, and the sculpted ones inside.
    fn shaded(&self, plain: &[Mark], sculpted: &[Mark], shape: &BezPath) -> Vec<Mark> {
        let frames = Vec::from_iter(self.areas.iter().map(|&area| self.frame(area, WINDOW.margins[0])));
        let nothing = &BezPath::new();
        let outside = frames.iter().fold(shape.clone(), |left, &frame| Cut::of(&left, nothing, frame).joined(0.0));
        let inside = frames.iter().fold(BezPath::new(), |found, frame| {
            Cut::of(&found, shape, frame.inset(WINDOW.overlap * self.unit)).joined(0.0)
        });
        let parts = |marks: &[Mark], shape: &BezPath| {
            let mut left = Vec::from_iter(outlines(shape));
            let part = |mark: &Mark| {
                let Mark::Shaded { shape: own, picture, place, moved } = mark else { return None };
                let own = own.control_box().inset(WINDOW.overlap * self.unit);
                let taken = left.extract_if(.., |outline| own.contains_rect(outline.bounding_box()));
                let shape = Arc::new(BezPath::from_iter(taken.flatten().copied()));
                (!shape.is_empty()).then(|| Mark::Shaded {
                    shape,
                    picture: picture.clone(),
                    place: *place,
                    moved: *moved,
                })
            };
            // The smallest first, since a drop may lie within the bounds of a pool.
            let mut marks = Vec::from_iter(marks);
            marks.sort_by_key(|mark| outline(mark).map(|own| own.control_box().area() as u64));
            Vec::from_iter(marks.into_iter().filter_map(part))
        };
        [parts(plain, &outside), parts(sculpted, &inside)].concat()
    }

    fn shape(&self, plain: &BezPath, sculpted: &BezPath) -> BezPath {
        self.areas.iter().fold(plain.clone(), |shape, &area| {
            let cut = |margin: f64| {
                let is_mark = |bounds: Rect, join: f64| {
                    bounds.size().max_side() < WINDOW.mark * self.unit && join > WINDOW.differing * self.unit
                };
                let mut cut = Cut::of(&shape, sculpted, self.frame(area, margin));
                cut.spare(|bounds, join| is_mark(bounds, join).then(|| bounds.overlaps(area)));
                (cut.longest_join(), cut)
            };
            let mut best = cut(WINDOW.margins[0]);
            let wider = WINDOW.margins[1..].iter().map(|&margin| (margin, WINDOW.unseen));
            for (margin, enough) in wider.chain(WINDOW.deep_margins.map(|margin| (margin, WINDOW.step))) {
                if best.0 > enough * self.unit {
                    best = std::cmp::min_by(best, cut(margin), |one, other| one.0.total_cmp(&other.0));
                }
            }
            // Pixel art has only steps.
            best.1.joined(if self.grain > 1.0 { 0.0 } else { WINDOW.step * self.unit })
        })
    }
}

fn outline(mark: &Mark) -> Option<&BezPath> {
    match mark {
        Mark::Fill { shape, .. } | Mark::Shaded { shape, .. } | Mark::Stroke { path: shape, .. } => Some(shape),
        Mark::Discs { .. } | Mark::Sprites { .. } | Mark::Stamps { .. } | Mark::Warped(_) => None,
    }
}

/// The layers of both in order, with those of one name side by side. A look leaves out a layer that is empty.
fn paired<'a>(mut plain: &'a [Layer], mut sculpted: &'a [Layer]) -> Vec<[Option<&'a Layer>; 2]> {
    let mut pairs = Vec::new();
    while !plain.is_empty() || !sculpted.is_empty() {
        let wait = |these: &[Layer], those: &[Layer]| {
            these.first().map(|this| those.iter().position(|that| that.name == this.name).unwrap_or(usize::MAX))
        };
        pairs.push(match (wait(plain, sculpted), wait(sculpted, plain)) {
            (Some(0), _) => [plain.split_off_first(), sculpted.split_off_first()],
            (old, new) if old > new => [plain.split_off_first(), None],
            _ => [None, sculpted.split_off_first()],
        });
    }
    pairs
}

#[cfg(test)]
mod tests {
    use kurbo::{Circle, Point};

    use super::*;
    use crate::scene::color::Color;

    #[test]
    fn a_drop_takes_its_fill_and_its_line_from_the_same_drawing_wherever_it_is() {
        let touched = Touched::default();
        touched.add_points([Point::ZERO]);
        let windows = Windows::round(&[&touched], 1.0, 1.0);
        let mut kept = Vec::new();
        for x in (0..120).map(f64::from) {
            let layer = |(name, radius): (&str, f64)| {
                Layer::new(
                    name,
                    Pass::Drops,
                    vec![Mark::fill(Circle::new((x, 0.0), radius).to_path(0.1), Color::CLEAR)],
                )
            };
            let drop = [("drops", 6.0), ("drop glints", 2.0), ("drop line", 8.0)].map(layer);
            let spliced = windows.layers(&[], &drop);
            let is_empty = |layer: &Layer| layer.marks.iter().filter_map(outline).all(BezPath::is_empty);
            assert!(spliced == drop || spliced.iter().all(is_empty), "{x}");
            kept.push(spliced == drop);
        }
        assert!(kept[0] && !kept[119]);
    }
}
