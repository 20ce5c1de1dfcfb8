//! Bends a skin: first by its blend shapes, and then by its bones.

use std::sync::{Arc, OnceLock};

use kurbo::{Affine, BezPath, Line, Point};

use super::skeleton::Skeleton;
use super::{Blend, Morph, Skin};
use crate::geom::morph::Stations;
use crate::geom::path::Path;
use crate::geom::skinning::{self, DualQuaternion, Influence};
use crate::geom::weights::Weights;
use crate::scene::Frame;
use crate::scene::attach::is_constant;
use crate::scene::element::Element;
use crate::scene::kinds::Kind;
use crate::scene::validate::MAX_FRAMES;

/// A skin is bound to its bones as they all are before any key.
pub const AT_REST: Frame = -MAX_FRAMES - 1;

pub struct Skinning {
    /// The skeleton, and the indices in it of the bones that bend this skin. The first is the one that carries it.
    bones: Option<(Arc<Skeleton>, Vec<usize>)>,
    morphs: Vec<(Element, Morph)>,
    binding: Arc<Binding>,
}

/// All that the weights depend on.
#[derive(PartialEq)]
struct Rest {
    path: Path,
    placement: Affine,
    axes: Vec<Line>,
    softness: f64,
}

/// It is worked out when it is first needed, and outlives every edit that leaves its `Rest` alone.
struct Binding {
    rest: Rest,
    stations: OnceLock<Stations>,
    /// With those of each station.
    weights: OnceLock<(Weights, Vec<Vec<Influence>>)>,
}

impl Binding {
    fn stations(&self) -> &Stations {
        self.stations.get_or_init(|| Stations::new(self.rest.path.curves()))
    }

    fn weights(&self) -> &(Weights, Vec<Vec<Influence>>) {
        self.weights.get_or_init(|| {
            let Rest { placement, axes, softness, .. } = &self.rest;
            let axes: Vec<Line> = axes.iter().map(|&axis| placement.inverse() * axis).collect();
            let weights = Weights::new(&self.stations().outlines, &axes, libm::pow(30.0, 1.0 - 2.0 * softness));
            let of_stations = self.stations().points().map(|point| weights.at(point)).collect();
            (weights, of_stations)
        })
    }
}

impl Skinning {
    /// `root` is the bone that carries the skin, if one does.
    pub fn new(element: &Element, skin: &Skin, root: Option<(Arc<Skeleton>, usize)>, morphs: Vec<Element>) -> Self {
        let root = root.filter(|_| skin.blend != Blend::Rigid);
        let (indices, axes): (Vec<usize>, Vec<Line>) =
            root.iter().flat_map(|(skeleton, root)| skeleton.axes_from(*root, AT_REST)).unzip();
        let (path, placement) = (skin.path.first().clone(), element.own_placement(AT_REST, 0.0));
        let rest = Rest { path, placement, axes, softness: skin.softness };
        let kept = skin.skinning.0.as_ref().map(|old| old.binding.clone()).filter(|binding| binding.rest == rest);
        let morph = |mut element: Element| {
            element.common.attach = None;
            if let Kind::Morph(morph) = element.kind.clone() { Some((element, morph)) } else { None }
        };
        Self {
            bones: root.filter(|_| indices.len() > 1).map(|(skeleton, _)| (skeleton, indices)),
            morphs: morphs.into_iter().filter_map(morph).collect(),
            binding: kept
                .unwrap_or_else(|| Arc::new(Binding { rest, stations: OnceLock::new(), weights: OnceLock::new() })),
        }
    }

    /// Each bone's motion as the skin sees it, once it has itself been carried by the first, and placed.
    fn motions(&self, skin: &Element, frame: Frame, share: f64) -> Vec<Affine> {
        let Some((skeleton, indices)) = &self.bones else { return Vec::new() };
        let (pose, own) = (skeleton.pose(frame, share), skin.own_placement(frame, share));
        let drawn_from_canvas = (pose.placements[indices[0]] * own).inverse();
        indices.iter().map(|&index| drawn_from_canvas * pose.placements[index] * own).collect()
    }

    /// Each blend shape that has a say, with its weight.
    fn blend_shapes(&self, frame: Frame, share: f64) -> Vec<(BezPath, f64)> {
        let shapes = self.morphs.iter().filter(|(element, _)| element.is_active(frame)).map(|(element, morph)| {
            let shape = element.own_placement(frame, share) * morph.path.within(frame, share).curves();
            (shape, morph.amount.within(frame, share))
        });
        shapes.filter(|&(_, weight)| weight != 0.0).collect()
    }
}

/// A skin at one moment, before `canvas_from_drawn`.
pub struct Skinned<'a> {
    binding: &'a Binding,
    /// Where its own keys and its blend shapes have put the stations.
    morphed: Vec<Point>,
    motions: Vec<Affine>,
    /// Empty for a linear blend.
    duals: Vec<DualQuaternion>,
}

impl Skinned<'_> {
    pub fn outline(&self) -> BezPath {
        let bent = self.morphed.iter().enumerate().map(|(index, &point)| match self.motions.is_empty() {
            true => point,
            false => self.bent(point, &self.binding.weights().1[index]),
        });
        self.binding.stations().through(bent)
    }

    /// Where points inside the skin, as it was drawn, have gone.
    pub fn places(&self, points: impl Iterator<Item = Point>) -> Vec<Point> {
        let stations = self.binding.stations();
        let is_morphed = !stations.points().eq(self.morphed.iter().copied());
        let place = |point: Point| {
            let morphed = if is_morphed { point + stations.drift(point, &self.morphed) } else { point };
            if self.motions.is_empty() { morphed } else { self.bent(morphed, &self.binding.weights().0.at(point)) }
        };
        points.map(place).collect()
    }

    fn bent(&self, point: Point, influences: &[Influence]) -> Point {
        match self.duals.is_empty() {
            true => skinning::linear(point, influences, &self.motions),
            false => skinning::dual_quaternion(point, influences, &self.duals),
        }
    }
}

impl Element {
    /// `None` unless it is a skin.
    pub fn skinned(&self, frame: Frame, share: f64) -> Option<Skinned<'_>> {
        let Kind::Skin(skin) = &self.kind else { return None };
        let skinning = skin.skinning.0.as_ref()?;
        let (binding, stations) = (&*skinning.binding, skinning.binding.stations());
        let mut morphed = stations.on(skin.path.within(frame, share).curves());
        for (shape, weight) in skinning.blend_shapes(frame, share) {
            let shifts = stations.on(&shape).into_iter().zip(stations.points()).map(|(to, from)| (to - from) * weight);
            morphed.iter_mut().zip(shifts).for_each(|(point, shift)| *point += shift);
        }
        let motions = if morphed.is_empty() { Vec::new() } else { skinning.motions(self, frame, share) };
        let heads = binding.rest.axes.iter().map(|axis| binding.rest.placement.inverse() * axis.p0);
        let duals = motions.iter().zip(heads).filter(|_| skin.blend == Blend::DualQuaternion);
        let duals = duals.map(|(&motion, head)| DualQuaternion::new(motion, head)).collect();
        Some(Skinned { binding, morphed, motions, duals })
    }

    pub(in crate::scene) fn is_skin_bending(&self, frame: Frame) -> bool {
        let Kind::Skin(Skin { skinning, .. }) = &self.kind else { return false };
        skinning.0.as_ref().is_some_and(|skinning| {
            !is_constant(|share| (skinning.motions(self, frame, share), skinning.blend_shapes(frame, share)))
        })
    }
}
