//! Particles as flat shapes, with the cel look's ink, tone and highlight.

mod figures;
mod stamps;

use std::borrow::Cow;

use kurbo::{BezPath, Circle, Point};

use super::perspective::Perspective;
use super::{Layer, Mark, Pass};
use crate::assets::Pictures;
use crate::evaluated::{Evaluated, Posed};
use crate::geom::random;
use crate::scene::color::Color;
use crate::scene::kinds::Kind;
use crate::scene::kinds::particles::{Born, Emitter, ParticleLook, ParticleShape};
use crate::scene::{Frame, Scene};
use crate::sketch::{self, particles::ParticleSnapshot};
use crate::stage::space::{narrow, widen};
use figures::ParticleFigure;

/// A blended row of colours is painted in this many flat steps.
const BLENDS: usize = 16;
/// How often a twinkle picks a new size, each second.
const TWINKLING: f32 = 12.0;
/// Anything smaller, in pixels, is left out.
const SMALLEST: f64 = 0.15;
/// How far back a secondary emitter looks for colours and a depth.
const MAX_GENERATIONS: usize = 16;
const HAIR: Color = Color([0x4a, 0x2c, 0x24, 0xff]);
const WHITE: Color = Color([255; 4]);
/// A shadow is the colour mixed with this.
const SHADOW: Color = Color([0x24, 0x1c, 0x68, 0xff]);
/// How much of that it has, and how much of a walker's colour its hair has.
const SHADOW_MIX: f64 = 0.3;
const HAIR_MIX: f64 = 0.15;
/// Of the wide halo and of the close one.
const HALO_OPACITIES: [f64; 2] = [0.07, 0.16];
/// A wire's width, in those of the ink.
const WIRE_WIDTH: f64 = 1.5;

/// Later emitters in the scene's list are in front. `is_hidden` says whether a place in the slice is out of sight.
pub fn draw(
    scene: &Evaluated,
    pictures: &Pictures,
    frame: Frame,
    record: &sketch::particles::Record,
    is_hidden: impl Fn(Point) -> bool,
) -> Vec<Layer> {
    let layer = |element: Posed| {
        let Kind::Emitter(emitter) = &element.kind else { return None };
        let swarm = record.swarms.iter().find(|swarm| swarm.emitter == element.id)?;
        let (look, dials) = (&emitter.look, EmitterDials::new(scene, &emitter.look, frame));
        let colors = colors(scene, emitter);
        let particles = seen(&swarm.particles, emitter, scene, frame, &is_hidden);
        let batches = by_color(&particles, look, &colors, &dials);
        let mut marks = Vec::from_iter(wire(element, emitter, frame, &dials));
        match look.picture.as_ref().and_then(|path| pictures.get(path)).filter(|_| look.shape == ParticleShape::Sprite)
        {
            Some(picture) => marks.extend(stamps::marks(picture, look.turns, &batches)),
            None => marks.extend(painted(batches, look, &dials)),
        }
        (!marks.is_empty()).then(|| Layer::new(element.title(), Pass::Particles, marks))
    };
    scene.posed_elements().filter_map(layer).collect()
}

/// The particles that can be seen, where they are drawn at their depths.
fn seen<'a>(
    particles: &'a [ParticleSnapshot],
    emitter: &Emitter,
    scene: &Scene,
    frame: Frame,
    is_hidden: impl Fn(Point) -> bool,
) -> Cow<'a, [ParticleSnapshot]> {
    let (view, deep) = (Perspective::of(scene, frame), ancestors(scene, emitter).find(|it| it.depth.is_some()));
    if view.is_side_view() && deep.is_none() {
        return particles.into();
    }
    let projected = |particle: &ParticleSnapshot| {
        let depth = deep.and_then(|deep| deep.depth_of(particle.family)).unwrap_or(0.0);
        let (position, scale) = (narrow(view.project(widen(particle.position), depth)), view.scale(depth) as f32);
        ParticleSnapshot { position, velocity: particle.velocity * scale, radius: particle.radius * scale, ..*particle }
    };
    particles.iter().filter(|particle| !is_hidden(widen(particle.position))).map(projected).collect()
}

/// An emitter's own rows of colours, or else those of its nearest ancestor that has any.
fn colors(scene: &Scene, emitter: &Emitter) -> Vec<Vec<Color>> {
    ancestors(scene, emitter).find_map(|ancestor| ancestor.look.colors.clone()).unwrap_or_else(|| vec![vec![WHITE]])
}

/// An emitter, the one that it is born of, and so on.
fn ancestors<'a>(scene: &'a Scene, emitter: &'a Emitter) -> impl Iterator<Item = &'a Emitter> {
    let emitters = || {
        scene
            .elements
            .iter()
            .filter_map(|element| if let Kind::Emitter(it) = &element.kind { Some(&**it) } else { None })
    };
    let parent = move |child: &&Emitter| {
        let is_secondary = child.born.is_of_particles() && !child.of.is_empty();
        emitters().find(|other| is_secondary && other.group == child.of && !std::ptr::eq(*other, *child))
    };
    // Groups may be born of each other in a ring.
    std::iter::successors(Some(emitter), parent).take(MAX_GENERATIONS)
}

/// A look on one frame.
struct EmitterDials {
    tail: f64,
    halo: f64,
    twinkle: f32,
    roundness: f64,
    ink_width: f64,
    light: Point,
}

impl EmitterDials {
    fn new(scene: &Evaluated, look: &ParticleLook, frame: Frame) -> Self {
        let [tail, halo, twinkle, roundness, ink_width] =
            [&look.tail, &look.halo, &look.twinkle, &look.roundness, &look.ink_width]
                .map(|it| it.within(frame, 0.0).max(0.0));
        let ([across, down], canvas) = (scene.materials[0].light().within(frame, 0.0), scene.canvas.bounds());
        let light = Point::new(across * canvas.width(), down * canvas.height());
        Self { tail, halo, twinkle: twinkle as f32, roundness, ink_width, light }
    }
}

fn wire(element: Posed, emitter: &Emitter, frame: Frame, dials: &EmitterDials) -> Option<Mark> {
    let path = element.line(frame).filter(|_| emitter.born == Born::Wire && dials.ink_width > 0.0)?;
    Some(Mark::Stroke { path: path.into(), width: WIRE_WIDTH * dials.ink_width, color: emitter.look.ink })
}

/// The particles of one colour, each with the radius that it is drawn at.
type Batch<'a> = (Color, Vec<(&'a ParticleSnapshot, f64)>);

/// The young come last, and so in front.
fn by_color<'a>(
    particles: &'a [ParticleSnapshot],
    look: &ParticleLook,
    colors: &[Vec<Color>],
    dials: &EmitterDials,
) -> Vec<Batch<'a>> {
    let steps = |row: &[Color]| if look.blend && row.len() > 1 { BLENDS } else { row.len() };
    let mut batches = vec![Vec::new(); BLENDS * colors.len()];
    for particle in particles {
        let (spent, row) =
            (f64::from(particle.age / particle.life), (usize::from(particle.family) * colors.len()) >> 16);
        let (smaller, larger, t) = between(&look.sizes, spent);
        let flicker = dials.twinkle * random::signed(particle.id, (particle.age * TWINKLING) as u64);
        let radius = f64::from(particle.radius * (1.0 + flicker)) * (smaller + (larger - smaller) * t);
        let steps = steps(&colors[row]);
        if radius > SMALLEST {
            batches[((spent * steps as f64) as usize).min(steps - 1) * colors.len() + row].push((particle, radius));
        }
    }
    let colored = batches.into_iter().enumerate().rev().filter(|(_, batch)| !batch.is_empty()).map(|(index, batch)| {
        let (step, row) = (index / colors.len(), &colors[index % colors.len()]);
        let (from, to, t) = between(row, step as f64 / (BLENDS - 1) as f64);
        (if look.blend { mixed(from, to, t) } else { row[step] }, batch)
    });
    colored.collect()
}

/// The two of some evenly spaced stops that lie round `t`, and how far it is from one to the other.
fn between<T: Copy>(stops: &[T], t: f64) -> (T, T, f64) {
    let place = t.clamp(0.0, 1.0) * (stops.len() - 1) as f64;
    (stops[place as usize], stops[place.ceil() as usize], place.fract())
}

fn mixed(Color(from): Color, Color(to): Color, t: f64) -> Color {
    Color([0, 1, 2, 3].map(|i| (f64::from(from[i]) + (f64::from(to[i]) - f64::from(from[i])) * t).round() as u8))
}

/// `color` with a fraction `t` of the opacity of `like`.
fn as_clear_as(Color([red, green, blue, _]): Color, like: Color, t: f64) -> Color {
    Color([red, green, blue, (f64::from(like.0[3]) * t).round() as u8])
}

/// Shapes that are painted in one go, so that they merge where they overlap. All run clockwise.
#[derive(Default)]
struct Shapes {
    discs: Vec<Circle>,
    shapes: BezPath,
}

impl Shapes {
    fn marks(self, color: Color) -> Vec<Mark> {
        let discs = (!self.discs.is_empty()).then_some(Mark::Discs { discs: self.discs, color });
        discs.into_iter().chain((!self.shapes.is_empty()).then(|| Mark::fill(self.shapes, color))).collect()
    }

    /// The same shapes, `width` fatter all round.
    fn outlined(&self, width: f64, color: Color) -> Vec<Mark> {
        let discs =
            self.discs.iter().map(|disc| Circle::new(disc.center, disc.radius + width.min(disc.radius))).collect();
        let line = (!self.shapes.is_empty()).then(|| Mark::Stroke {
            path: self.shapes.clone().into(),
            width: 2.0 * width,
            color,
        });
        Self { discs, ..Self::default() }.marks(color).into_iter().chain(line).collect()
    }
}

/// The parts that one batch is painted in.
#[derive(Default)]
struct Parts {
    /// The wider one first.
    halos: [Shapes; 2],
    /// In ink, under the body.
    feet: Shapes,
    body: Shapes,
    /// The part of the body that the light falls on. If there is any, the rest is in shadow.
    lit: Shapes,
    /// In a dark shade, over the body.
    hair: Shapes,
    glint: Shapes,
}

fn painted(batches: Vec<Batch>, look: &ParticleLook, dials: &EmitterDials) -> Vec<Mark> {
    let mut stack: [Vec<Mark>; 7] = Default::default();
    for (color, batch) in batches {
        let mut parts = Parts::default();
        batch
            .into_iter()
            .for_each(|(particle, radius)| ParticleFigure::new(particle, radius, dials).draw(look.shape, &mut parts));
        let Parts { halos: [wide, close], feet, body, lit, hair, glint } = parts;
        let like = |paint: Color, t: f64| as_clear_as(paint, color, t);
        let ink = like(look.ink, f64::from(look.ink.0[3]) / 255.0);
        let is_shaded = !(lit.discs.is_empty() && lit.shapes.is_empty());
        let parts = [
            wide.marks(like(color, HALO_OPACITIES[0])),
            close.marks(like(color, HALO_OPACITIES[1])),
            feet.marks(ink),
            if dials.ink_width > 0.0 { body.outlined(dials.ink_width, ink) } else { Vec::new() },
            body.marks(if is_shaded { like(mixed(color, SHADOW, SHADOW_MIX), 1.0) } else { color }),
            lit.marks(color).into_iter().chain(hair.marks(like(mixed(HAIR, color, HAIR_MIX), 1.0))).collect(),
            glint.marks(like(WHITE, 1.0)),
        ];
        stack.iter_mut().zip(parts).for_each(|(marks, shapes)| marks.extend(shapes));
    }
    stack.into_iter().flatten().collect()
}

#[cfg(test)]
mod tests;
