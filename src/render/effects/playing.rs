//! Draws the effects that are on, and puts their layers among the shot's.

use std::cmp::Reverse;
use std::sync::Arc;

use kurbo::{Affine, BezPath};
use rayon::prelude::*;

use super::ends;
use super::placement::{behind, depth_of, keyed_at};
use crate::assets::Pictures;
use crate::evaluated::{Evaluated, Posed};
use crate::look::drawing::{Origin, Side, Tier};
use crate::look::placed::{Placer, scale_of, within_walls};
use crate::look::{self, Drawing, Layer};
use crate::render::notes::Records;
use crate::render::own;
use crate::scene::kinds::effect::Behind;
use crate::scene::{Frame, Scene};
use crate::take::between::between;
use crate::take::record::{FloatPose, Record};

/// The effects that are on at one moment of a scene, each with the elements that show it so.
#[derive(Clone, Default)]
pub struct Playing {
    pub(super) instants: Vec<(Instant, Vec<Placement>)>,
    /// Of the placements, with those inside them.
    pub(super) count: usize,
}

/// One moment of one effect, with all that it is drawn from.
#[derive(Clone)]
pub(super) struct Instant {
    pub scene: Arc<Scene>,
    pub time: f64,
    pub records: Records,
    pub inner: Playing,
}

#[derive(Clone, Copy)]
pub(super) struct Placement {
    /// Among the elements of the scene that places it.
    pub index: usize,
    /// The time at which its keys are read.
    pub keyed: f64,
}

/// An effect's drawing where it is placed.
struct Placed<'a> {
    element: Posed<'a>,
    keyed: f64,
    drawing: Drawing,
}

impl Playing {
    /// The drawing of `time` in the take of `scene`, with these effects in it.
    pub(in crate::render) fn draw(&self, scene: &Scene, pictures: &Pictures, time: f64, records: &Records) -> Drawing {
        if self.instants.is_empty() {
            return own::draw(scene, pictures, time, records);
        }
        let posed = &Evaluated::new(scene.clone()).at(time, &floats_at(scene, time, records));
        let effects = || {
            let each = self
                .instants
                .par_iter()
                .flat_map(|(instant, placements)| instant.place(placements, posed, time, pictures));
            each.collect::<Vec<_>>()
        };
        let (mut drawing, mut effects) = rayon::join(|| own::draw(scene, pictures, time, records), effects);
        effects.sort_by(|one, other| one.order().partial_cmp(&other.order()).expect("depths and times are numbers"));
        stack(&mut drawing, effects);
        drawing
    }

    /// The side of the pixels of the first that is pixel art.
    fn pixel_side(&self) -> Option<f64> {
        self.instants.iter().find_map(|(instant, _)| instant.pixel_side())
    }
}

fn floats_at(scene: &Scene, time: f64, records: &Records) -> Vec<FloatPose> {
    let only_floats = |time: f64| Record {
        floats: records.of(time as Frame).map_or_else(Vec::new, |record| record.floats.clone()),
        ..Record::default()
    };
    match time - time.floor() {
        0.0 => only_floats(time).floats,
        fraction => between(&only_floats(time.floor()), &only_floats(time.ceil()), fraction, scene).floats,
    }
}

impl Instant {
    fn pixel_side(&self) -> Option<f64> {
        look::pixel_side(&self.scene, self.time.floor() as Frame).or_else(|| self.inner.pixel_side())
    }

    /// With `magnified`, pixel art is left for the shot to cut into squares.
    fn draw(&self, pictures: &Pictures, magnified: Option<f64>) -> Drawing {
        let mut scene = Scene::clone(&self.scene);
        scene.canvas.magnified = magnified;
        ends::make_room(&mut scene);
        let drawing = self.inner.draw(&scene, pictures, self.time, &self.records);
        Drawing { layers: within_walls(drawing.layers, &scene), ..drawing }
    }

    fn place<'a>(
        &self,
        placements: &[Placement],
        holder: &'a Evaluated,
        time: f64,
        pictures: &Pictures,
    ) -> Vec<Placed<'a>> {
        let side = self.pixel_side();
        let shared = side.is_none().then(|| self.draw(pictures, None));
        let place = |&Placement { index, keyed }: &Placement| {
            let element = Some(holder.posed_at(index)).filter(|element| !element.is_muted())?;
            let transform = keyed_at(element, time, keyed);
            let drawing = match (&shared, side) {
                (Some(drawing), _) => moved(drawing, transform),
                (None, side) => self.in_pixels(side?, transform, holder, pictures),
            };
            Some(Placed { element, keyed, drawing })
        };
        placements.par_iter().filter_map(place).collect()
    }

    /// Pixel art keeps the size of its pixels and lies on the shot's grid, however it is turned and scaled.
    fn in_pixels(&self, side: f64, transform: Affine, holder: &Scene, pictures: &Pictures) -> Drawing {
        let outer = holder.canvas.magnified;
        let scale = scale_of(transform) * outer.unwrap_or(1.0);
        // Moved by whole pixels, it keeps its shapes, which would otherwise crawl.
        let snapped = |side: f64| transform.with_translation((transform.translation() / side).round() * side);
        let mut drawing = moved(&self.draw(pictures, Some(scale)), snapped(side / outer.unwrap_or(1.0)));
        if outer.is_none() {
            let cut = |layer: Layer| if layer.crisp { look::pixelate(layer, side, holder) } else { layer };
            drawing.layers = drawing.layers.into_par_iter().map(cut).collect();
        }
        drawing
    }
}

/// Its solids stay behind, since they cut no holes in the shot.
fn moved(drawing: &Drawing, transform: Affine) -> Drawing {
    let mut placer = Placer::new(transform);
    let layers = drawing.layers.iter().map(|layer| placer.layer(layer)).collect();
    Drawing { layers, behind: drawing.behind.as_ref().map(|region| placer.shape(region)), ..Drawing::default() }
}

impl Placed<'_> {
    /// From the back to the front.
    fn order(&self) -> (Reverse<Behind>, f64, usize, f64) {
        (Reverse(behind(self.element)), depth_of(self.element), self.element.index(), -self.keyed)
    }
}

/// Puts each effect behind the first tier of `drawing` that hides it.
fn stack(drawing: &mut Drawing, effects: Vec<Placed>) {
    let (mut in_front, mut behind_tiers, mut on_planes) = (Vec::new(), Vec::new(), Vec::new());
    for Placed { element, drawing: own, .. } in effects {
        let (Some(placed), behind) = (element.effect(), behind(element)) else { continue };
        let is_behind_character = behind == Behind::Character;
        if is_behind_character || own.behind.is_some() {
            let region = Arc::make_mut(drawing.behind.get_or_insert_default());
            region.extend(own.behind.as_deref().into_iter().flat_map(BezPath::iter));
        }
        let side = if is_behind_character { Some(Side::Back) } else { own.behind.is_none().then_some(Side::Front) };
        let origin = Some(Arc::new(Origin { element: element.id.clone(), name: placed.of.clone(), side }));
        let title = if element.common.name.is_empty() { &placed.of } else { &element.common.name };
        for layer in own.layers {
            let name = format!("{title}: {}", layer.name);
            let layer = Layer { name, effect: origin.clone(), before_solids: false, ..layer };
            match behind {
                // Its rings lie on the shot's planes, under all that stands there.
                _ if layer.tier == Tier::Planes && placed.behind.is_none() => on_planes.push((Tier::Planes, layer)),
                Behind::Nothing => in_front.push((Tier::Solids, Layer { before_solids: true, ..layer })),
                Behind::Solids => behind_tiers.push((Tier::Solids, layer)),
                Behind::Liquid => behind_tiers.push((Tier::Liquid, layer)),
                Behind::Rigs | Behind::Character => behind_tiers.push((Tier::Rigs, layer)),
            }
        }
    }
    let own = Vec::from_iter(drawing.layers.drain(..).map(|layer| (layer.tier, layer)));
    let mut layers = Vec::from_iter([behind_tiers, own, on_planes, in_front].into_iter().flatten());
    // The sort is stable, so within a tier they stay in that order.
    layers.sort_by_key(|&(tier, _)| tier);
    drawing.layers = layers.into_iter().map(|(tier, layer)| Layer { tier, ..layer }).collect();
}
