//! From a take's records to a drawing, and from a drawing to pixels.

mod artwork;
mod behind;
mod cel;
mod cloth;
mod cluster;
pub mod corrected;
pub mod corrected_gas;
pub mod drawing;
mod gas;
mod metaballs;
mod outline;
pub mod painted;
mod particles;
pub mod perspective;
pub mod placed;
mod points;
mod raster;
mod rig;
mod separation;
mod soft;
mod solids;
mod sprites;
mod squares;
pub mod tuning;
pub mod warp;

use std::borrow::Cow;
use std::ops::RangeInclusive;
use std::sync::Arc;

use kurbo::{Circle, Point, Vec2};

use crate::assets::Pictures;
use crate::evaluated::Evaluated;
use crate::scene::look::LookKind;
use crate::scene::{Frame, Scene};
use crate::take::impact::Impact;
use crate::take::record::{Particle, Record};
use behind::Behind;
use cel::plane::Planes;
pub use cel::splash::Launch;
use cel::splash::sculpted::Outlined;
pub use cel::{Blur, Piece, as_drawn, pieces, pixel_side, pixelate};
use cluster::{Cluster, Kernel};
use corrected::{Corrected, spliced};
use drawing::Tier;
pub use drawing::{Drawing, Layer, Mark, Pass};
use painted::Tracers;
pub use raster::{Part, View, raster};
pub use separation::Stacking;
use solids::FrameSolids;

/// Added to the layer of liquid that is in front of the character.
const IN_FRONT: u8 = 128;

/// The records that `draw` reads for `frame`. They never lie after it, or before the simulation's start.
pub fn window(scene: &Scene, frame: Frame) -> RangeInclusive<Frame> {
    let back = scene.materials.iter().map(|material| material.look.earlier_frames() as Frame);
    (frame - back.max().unwrap_or(0)).max(scene.start()).min(frame)..=frame
}

/// Draws the last of `records`, which are those of `window` in order, with keys and obstacles as they are on `frame`.
pub fn draw(scene: &Scene, pictures: &Pictures, frame: Frame, records: &[Arc<Record>]) -> Drawing {
    draw_corrected(scene, pictures, frame, records, &Corrected::default())
}

/// The same with the corrections that act on it.
pub fn draw_corrected(
    scene: &Scene,
    pictures: &Pictures,
    frame: Frame,
    records: &[Arc<Record>],
    corrected: &Corrected,
) -> Drawing {
    let nothing = Record::default();
    let now = records.last().map_or(&nothing, |now| &**now);
    // No `..` here: a medium that is added to the record doesn't compile until it is drawn.
    let Record { frame: _, liquid, floats, gas: _, particle_systems, cloth, impacts: _ } = now;

    let scene = &Evaluated::new(scene.clone()).at(frame.into(), floats);
    let (solids, behind) = (FrameSolids::at(scene, frame, floats), Behind::of(scene));
    let subject = Subject { scene, frame, solids: &solids, behind: &behind, corrected, now, before: &[], material: 0 };
    let reveals = artwork::reveals(scene, frame);

    let planes = Planes::of(&subject);
    let splashes = || {
        let touched = Vec::from_iter(corrected.sculpted.splashes.iter().map(|(_, warp)| warp.touched()));
        spliced(&Subject { now: &planes.record(), ..subject }, &touched, |subject| draw_splashes(subject, &planes))
    };
    let liquids = || {
        let touched = Vec::from_iter(corrected.sculpted.liquid.iter().map(|warp| warp.touched()));
        let records = artwork::uncovered(records, &reveals);
        let [layers] = spliced(&subject, &touched, |subject| [draw_liquids(subject, pictures, &records)]);
        planes.cut_liquid(layers)
    };
    let ((liquids, gases), (mut layers, [far_splashes, fans, near_splashes])) = rayon::join(
        || rayon::join(liquids, || corrected_gas::draw(&subject, pictures)),
        || rayon::join(|| planes.layers(), splashes),
    );

    set_tier(&mut layers, Tier::Planes);
    let rigs = layers.len();
    layers.extend(planes.cut_solids(rig::draw(&subject, pictures, false)));
    layers.extend(planes.cut_solids(cloth::draw(scene, pictures, frame, cloth)));
    set_tier(&mut layers[rigs..], Tier::Rigs);
    layers.extend(gases);
    layers.extend(far_splashes);
    layers.extend(liquids);
    layers.extend(fans);
    layers.extend(reveals.into_iter().map(|reveal| reveal.layer));
    let solids = layers.len();
    layers.extend(planes.solids());
    layers.extend(planes.cut_solids(rig::draw(&subject, pictures, true)));
    layers.extend(near_splashes.into_iter().map(|layer| Layer { before_solids: true, ..layer }));
    layers.extend(particles::draw(scene, pictures, frame, particle_systems, |at| planes.hides(at)));
    set_tier(&mut layers[solids..], Tier::Solids);
    let shown = scene.has_liquid_behind().then(|| corrected.sculpted.record(now, scene.materials.len(), true));
    let liquid = shown.as_ref().map_or(liquid, |shown| &shown.liquid);
    let behind = behind.region(&subject, &liquid.particles, &layers).map(Arc::new);
    Drawing { layers, solids: planes.holdouts(), behind }
}

fn set_tier(layers: &mut [Layer], tier: Tier) {
    layers.iter_mut().for_each(|layer| layer.tier = tier);
}

/// The height in the slice of the pool or the floor whose plane is drawn at `at`. From the side there is none.
pub fn plane_level(scene: &Scene, frame: Frame, now: &Record, at: Point) -> Option<f64> {
    Subject::with(scene, frame, now, |subject| Planes::of(subject).level_at(at))
}

/// The head of each drop that has left the splash of `impact`, with the number that a note hides it by.
pub fn splash_drops(scene: &Scene, frame: Frame, now: &Record, impact: &Impact) -> Vec<(usize, Circle)> {
    Subject::with(scene, frame, now, |subject| {
        cel::splash::drops(&Subject { material: impact.material, ..*subject }, impact)
    })
}

/// Points of the splash of `impact`, by which its water is followed.
pub fn splash_tracers(scene: &Scene, frame: Frame, now: &Record, corrected: &Corrected, impact: &Impact) -> Tracers {
    Subject::with(scene, frame, now, |subject| {
        cel::splash::painted::tracers(&Subject { material: impact.material, corrected, ..*subject }, impact)
    })
}

/// As `splash_drops`, but where the sculpts have put them, and with those of its column.
pub fn all_splash_drops(
    scene: &Scene,
    frame: Frame,
    now: &Record,
    corrected: &Corrected,
    impact: &Impact,
) -> Vec<(usize, Circle)> {
    Subject::with(scene, frame, now, |subject| {
        let impact = Planes::of(subject).settled(impact);
        cel::splash::painted::drops(&Subject { material: impact.material, corrected, ..*subject }, &impact)
    })
}

/// The parts of the splash of `impact` as they are drawn, from the front to the back.
pub fn splash_parts(
    scene: &Scene,
    frame: Frame,
    now: &Record,
    corrected: &Corrected,
    impact: &Impact,
) -> Vec<Outlined> {
    Subject::with(scene, frame, now, |subject| {
        let impact = Planes::of(subject).settled(impact);
        cel::splash::sculpted::parts(&Subject { material: impact.material, corrected, ..*subject }, &impact)
    })
}

/// Each liquid in its own look, with later ones in front.
fn draw_liquids(subject: &Subject, pictures: &Pictures, records: &[Arc<Record>]) -> Vec<Layer> {
    let Some((now, before)) = records.split_last() else { return Vec::new() };
    let mut layers = Vec::new();
    for (material, index) in subject.scene.materials.iter().zip(0..).filter(|it| !it.0.is_gas()) {
        let sculpted = |joins| subject.corrected.sculpted.record(now, subject.scene.materials.len(), joins);
        let now = &match material.look.kind {
            // It breaks the liquid up first.
            LookKind::Cel => Cow::Borrowed(&**now),
            LookKind::Metaballs | LookKind::Squares | LookKind::Soft => sculpted(true),
            LookKind::Sprites | LookKind::Points => sculpted(false),
        };
        let subject = &Subject { now, before, material: index, ..*subject };
        layers.extend(subject.named(draw_material(subject, pictures)));
    }
    layers
}

/// The subject's particles in its look.
fn draw_material(subject: &Subject, pictures: &Pictures) -> Vec<Layer> {
    let look = &subject.scene.materials[usize::from(subject.material)].look;
    match look.kind {
        LookKind::Cel => cel::draw(subject, &look.cel),
        LookKind::Soft => soft::draw(subject, &look.soft),
        LookKind::Metaballs => metaballs::draw(subject, &look.metaballs),
        LookKind::Squares => squares::draw(subject, &look.squares),
        LookKind::Sprites => sprites::draw(subject, &look.sprites, pictures),
        LookKind::Points => points::draw(subject, &look.points),
    }
}

/// What lies behind the liquid, between it and the solids, and in front of both. Only the cel look draws splashes.
fn draw_splashes(subject: &Subject, planes: &Planes) -> [Vec<Layer>; 3] {
    let mut stacks = [Vec::new(), Vec::new(), Vec::new()];
    for (material, index) in subject.scene.materials.iter().zip(0..).filter(|it| it.0.is_cel_liquid()) {
        let (subject, style) = (&Subject { material: index, ..*subject }, &material.look.cel);
        let ([far, fans, near], [far_mist, near_mist]) =
            rayon::join(|| cel::splash::draw(subject, style, planes), || cel::mist::draw(subject, style));
        let drawn = [[far_mist, far].concat(), fans, [near, near_mist].concat()];
        let named = |layer: Layer| Layer { name: format!("{} {}", material.name, layer.name), ..layer };
        stacks.iter_mut().zip(drawn).for_each(|(stack, layers)| stack.extend(layers.into_iter().map(named)));
    }
    stacks
}

/// One material on one frame: what every look draws from.
struct Subject<'a> {
    scene: &'a Evaluated,
    frame: Frame,
    solids: &'a FrameSolids,
    behind: &'a Behind<'a>,
    corrected: &'a Corrected,
    now: &'a Record,
    /// The records that lead up to `now`.
    before: &'a [Arc<Record>],
    /// Its index in the scene's materials.
    material: u8,
}

impl Subject<'_> {
    /// Poses the scene on `frame`, and gives `read` its first material.
    fn with<T>(scene: &Scene, frame: Frame, now: &Record, read: impl FnOnce(&Subject) -> T) -> T {
        let scene = &Evaluated::new(scene.clone()).at(frame.into(), &now.floats);
        let (solids, behind) = (&FrameSolids::at(scene, frame, &now.floats), &Behind::of(scene));
        read(&Subject { scene, frame, solids, behind, corrected: &Corrected::default(), now, before: &[], material: 0 })
    }

    /// Those of `layers` that have any marks, with the material's name before their own.
    fn named(&self, layers: Vec<Layer>) -> Vec<Layer> {
        let (name, marked) =
            (&self.scene.materials[usize::from(self.material)].name, |it: &Layer| !it.marks.is_empty());
        layers
            .into_iter()
            .filter(marked)
            .map(|layer| Layer { name: format!("{name} {}", layer.name), ..layer })
            .collect()
    }

    fn particles(&self) -> impl Iterator<Item = &Particle> {
        self.now.liquid.particles.iter().filter(|particle| particle.liquid == self.material)
    }

    /// Those that are not hidden, for a look that draws every particle alike.
    fn shown(&self) -> impl Iterator<Item = &Particle> {
        self.particles().filter(|particle| !particle.hidden)
    }

    fn clusters(&self, kernel: Kernel) -> Vec<Cluster<'_>> {
        cluster::clusters(self.particles(), self.scene.world_bounds(), kernel.reach())
    }

    /// Its order from back to front: first by its side of the character, then by its layer.
    #[inline]
    fn height(&self, particle: &Particle) -> u8 {
        if self.behind.has(particle.trail) { particle.layer } else { particle.layer | IN_FRONT }
    }

    fn spacing(&self) -> f64 {
        self.now.liquid.spacing.into()
    }
}

/// Where it is drawn.
#[inline]
pub fn position(particle: &Particle) -> Point {
    let [x, y] = particle.drawn_position();
    Point::new(x.into(), y.into())
}

#[inline]
pub fn velocity(particle: &Particle) -> Vec2 {
    Vec2::new(particle.velocity[0].into(), particle.velocity[1].into())
}

#[cfg(test)]
pub mod tests;
