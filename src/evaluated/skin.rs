//! Bends a skin: first by its blend shapes, and then by its bones.

use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};

use kurbo::{Affine, BezPath, Line, Point};

use super::posed::{Posed, is_constant};
use crate::geom::morph::Stations;
use crate::geom::path::Path;
use crate::geom::skinning;
use crate::geom::skinning::{DualQuaternion, Influence};
use crate::geom::weights::Weights;
use crate::scene::hierarchy::Hierarchy;
use crate::scene::kinds::Kind;
use crate::scene::kinds::rig::Blend;
use crate::scene::limits::MAX_FRAMES;
use crate::scene::{Frame, Scene};

/// A skin is bound to its bones as they all are before any key.
pub const AT_REST: Frame = -MAX_FRAMES - 1;
/// The bones' heat at a softness of 0. At 1 it is the inverse.
const HARDEST_HEAT: f64 = 30.0;

/// A skin's weights. They are slow to solve for, so that is done when they are first needed.
pub(super) struct Binding {
    rest: Rest,
    stations: OnceLock<Stations>,
    /// With those of each station.
    weights: OnceLock<(Weights, Vec<Vec<Influence>>)>,
}

/// All that a binding depends on.
#[derive(PartialEq)]
struct Rest {
    path: Path,
    placement: Affine,
    /// The limbs that bend it, in the skeleton of the first, which carries it.
    limbs: Vec<usize>,
    axes: Vec<Line>,
    softness: f64,
}

impl Binding {
    /// That of the element at `index`, if it is a skin.
    pub fn of(scene: &Scene, hierarchy: &Hierarchy, index: usize) -> Option<Arc<Self>> {
        let element = &scene.elements[index];
        let Kind::Skin(skin) = &element.kind else { return None };
        let root = hierarchy.relations[index].carrier.and_then(|carrier| hierarchy.relations[carrier].limb);
        let bending = root.filter(|_| skin.blend != Blend::Rigid).into_iter().flat_map(|(skeleton, root)| {
            let skeleton = &hierarchy.skeletons[skeleton];
            let axis =
                |limb: usize| Some((limb, scene.elements[skeleton.limbs[limb].element].bone()?.axis(AT_REST, 0.0)));
            skeleton.limbs_from(root).filter_map(axis)
        });
        let (limbs, axes) = bending.unzip();
        let (path, placement) = (skin.path.first().clone(), element.own_placement(AT_REST, 0.0));
        Some(Self::interned(Rest { path, placement, limbs, axes, softness: skin.softness }))
    }

    /// The binding of this rest pose that is in use, or else a new one. Each edit, take and drawing evaluates the scene
    /// anew, and this way they all solve for the weights once.
    fn interned(rest: Rest) -> Arc<Self> {
        static IN_USE: Mutex<Vec<Weak<Binding>>> = Mutex::new(Vec::new());
        let mut in_use = IN_USE.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = in_use.iter().filter_map(Weak::upgrade).find(|known| known.rest == rest) {
            return known;
        }
        let binding = Arc::new(Self { rest, stations: OnceLock::new(), weights: OnceLock::new() });
        in_use.retain(|known| known.strong_count() > 0);
        in_use.push(Arc::downgrade(&binding));
        binding
    }

    fn stations(&self) -> &Stations {
        self.stations.get_or_init(|| Stations::new(self.rest.path.curves()))
    }

    fn weights(&self) -> &(Weights, Vec<Vec<Influence>>) {
        self.weights.get_or_init(|| {
            let Rest { placement, axes, softness, .. } = &self.rest;
            let axes: Vec<Line> = axes.iter().map(|&axis| placement.inverse() * axis).collect();
            let weights = Weights::new(&self.stations().outlines, &axes, libm::pow(HARDEST_HEAT, 1.0 - 2.0 * softness));
            let of_stations = self.stations().points().map(|point| weights.at(point)).collect();
            (weights, of_stations)
        })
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

impl<'a> Posed<'a> {
    /// `None` unless it is a skin.
    pub fn skinned(self, frame: Frame, fraction: f64) -> Option<Skinned<'a>> {
        let (Kind::Skin(skin), Some(binding)) = (&self.kind, self.binding()) else { return None };
        let stations = binding.stations();
        let mut morphed = stations.on(skin.path.within(frame, fraction).curves());
        for (shape, weight) in self.blend_shapes(frame, fraction) {
            let shifts = stations.on(&shape).into_iter().zip(stations.points()).map(|(to, from)| (to - from) * weight);
            morphed.iter_mut().zip(shifts).for_each(|(point, shift)| *point += shift);
        }
        let motions = if morphed.is_empty() { Vec::new() } else { self.motions(binding, frame, fraction) };
        let heads = binding.rest.axes.iter().map(|axis| binding.rest.placement.inverse() * axis.p0);
        let duals = motions.iter().zip(heads).filter(|_| skin.blend == Blend::DualQuaternion);
        let duals = duals.map(|(&motion, head)| DualQuaternion::new(motion, head)).collect();
        Some(Skinned { binding, morphed, motions, duals })
    }

    pub(super) fn is_skin_bending(self, frame: Frame) -> bool {
        self.binding().is_some_and(|binding| {
            !is_constant(|fraction| (self.motions(binding, frame, fraction), self.blend_shapes(frame, fraction)))
        })
    }

    fn binding(self) -> Option<&'a Binding> {
        self.scene.rigging.bindings[self.index].as_deref()
    }

    /// Each bone's motion as the skin sees it, once it has itself been carried by the first, and placed.
    fn motions(self, binding: &Binding, frame: Frame, fraction: f64) -> Vec<Affine> {
        let limbs = &binding.rest.limbs;
        let root = self.parent().and_then(|bone| bone.relations().limb).filter(|_| limbs.len() > 1);
        let Some((skeleton, root)) = root else { return Vec::new() };
        let (pose, own) = (self.scene.pose(skeleton, frame, fraction), self.own_placement(frame, fraction));
        let drawn_from_canvas = (pose.placements[root] * own).inverse();
        limbs.iter().map(|&limb| drawn_from_canvas * pose.placements[limb] * own).collect()
    }

    /// Each blend shape that changes it, with its weight.
    fn blend_shapes(self, frame: Frame, fraction: f64) -> Vec<(BezPath, f64)> {
        let carried = self.relations().carried.iter().map(|&index| &self.scene.elements[index]);
        let shapes = carried.filter(|element| element.is_active(frame)).filter_map(|element| {
            let Kind::Morph(morph) = &element.kind else { return None };
            let shape = element.own_placement(frame, fraction) * morph.path.within(frame, fraction).curves();
            Some((shape, morph.amount.within(frame, fraction)))
        });
        shapes.filter(|&(_, weight)| weight != 0.0).collect()
    }
}
