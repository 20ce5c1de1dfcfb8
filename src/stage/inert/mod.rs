//! Finds the elements that can have no effect, from the scene alone. Where only the take could tell, it says nothing.

mod liquid;
mod particles;
mod pose;
#[cfg(test)]
mod tests;

use glam::Vec2;
use kurbo::{Rect, Shape};

use super::barriers::THINNEST_WALL;
use super::placed::Placed;
use super::space::{Space, narrow, rect};
use crate::evaluated::{Evaluated, Posed};
use crate::geom::contour;
use crate::geom::polyline::Polyline;
use crate::scene::Frame;
use crate::scene::element::ElementId;
use crate::scene::keys::{Keyable, Keyed};
use crate::scene::kinds::Kind;
use crate::scene::kinds::cloth::{Cloth, Hold, Sort};
use crate::scene::kinds::splash::Splash;
use crate::scene::look::LookKind;

/// An element is looked at on at most this many of its frames, evenly picked.
const MOST_FRAMES: usize = 500;

const OFF_CANVAS: &str = "it is off the canvas, where nothing can reach it";
const IN_SOLID: &str = "it is inside a solid";
const NO_AREA: &str = "it encloses no area; draw a closed shape";

#[derive(Clone, Debug, PartialEq)]
pub struct Inert {
    pub id: ElementId,
    /// A clause in lower case, to follow "has no effect:".
    pub reason: String,
}

/// In the order of the scene's list. Muted elements are meant to do nothing, and are left out.
pub fn find(scene: &Evaluated) -> Vec<Inert> {
    let survey = Survey::of(scene);
    let inert = |element: Posed| Some(Inert { id: element.id.clone(), reason: survey.reason(element)? });
    survey.elements().filter_map(inert).collect()
}

struct Survey<'a> {
    scene: &'a Evaluated,
    space: Space,
    bodies: Vec<liquid::PosedBody<'a>>,
    /// Whether all the liquid is a pool that nothing disturbs.
    is_calm: bool,
}

impl<'a> Survey<'a> {
    fn of(scene: &'a Evaluated) -> Self {
        let mut survey = Self { scene, space: Space::of(scene), bodies: Vec::new(), is_calm: false };
        survey.bodies = survey.pose_bodies();
        survey.is_calm = survey.pool_is_left_alone();
        survey
    }

    fn elements(&self) -> impl Iterator<Item = Posed<'a>> + Clone + use<'a> {
        self.scene.posed_elements().filter(|element| !element.common.muted)
    }

    fn reason(&self, element: Posed) -> Option<String> {
        // A carrier moves what it carries, whatever else is true of it.
        if self.elements().any(|other| other.carrier() == Some(&element.id)) {
            return None;
        }
        let reason = match &element.kind {
            Kind::Pose(pose) => return self.pose(element, pose),
            _ if let Some(reason) = self.outside_the_shot(element) => return Some(reason),
            Kind::Body(body) => self.body(element, body),
            Kind::Source(source) => self.source(element, source),
            Kind::Stroke(stroke) => self.stroke(element, stroke),
            Kind::Target(_) => self.target(element),
            Kind::Sink(_) => self.sink(element),
            Kind::Obstacle(_) => self.is_always_off_the_world(element).then_some(OFF_CANVAS),
            Kind::Float(float) => {
                let placed = self.placed(element, self.first(element));
                let is_lost = self.is_lost(placed, self.space.vector(placed.value(&float.velocity)));
                self.lacks_area(element).then_some(NO_AREA).or(is_lost.then_some(OFF_CANVAS))
            }
            Kind::Splash(splash) => self.splash(splash),
            Kind::Effect(_) => self.effect(element),
            Kind::Cloth(cloth) => self.cloth(element, cloth),
            Kind::Pin(_) => self.pin(element),
            Kind::Emitter(emitter) => return self.emitter(element, emitter),
            Kind::Force(force) => return self.force(force),
            Kind::Bone(bone) => (!bone.solid && !bone.visible && element.carrier().is_none())
                .then_some("it is neither solid nor visible, and carries nothing"),
            Kind::Skin(skin) => (!skin.solid && !skin.visible).then_some("it is neither solid nor visible"),
            Kind::Goal(goal) if goal.bone.is_none() => Some("no bone reaches for it"),
            Kind::Goal(goal) => is_always_zero(&goal.strength).then_some("its strength is 0"),
            Kind::Morph(_) if element.carrier().is_none() => Some("it is attached to no skin"),
            Kind::Morph(morph) => is_always_zero(&morph.amount).then_some("its amount is 0"),
        };
        reason.map(String::from)
    }

    fn outside_the_shot(&self, element: Posed) -> Option<String> {
        let ([first, last], frames) = (element.span(self.scene.start()), self.scene.canvas.frames);
        if first > frames {
            Some(format!("it starts on frame {first}, after the last, {frames}"))
        } else {
            // A body that was due before the take begins is there from the start, and a splash is under way.
            (last < first && !matches!(element.kind, Kind::Body(_) | Kind::Splash(_)))
                .then(|| format!("it ends on frame {last}, before the first, {first}"))
        }
    }

    fn effect(&self, element: Posed) -> Option<&'static str> {
        let [first, last] = self.scene.effect_span(&element);
        if self.scene.effects.get(&element.effect()?.of)?.elements.iter().all(|it| it.common.muted) {
            Some("there is nothing in the effect that it places")
        } else if last < first {
            Some("it starts after the effect's last frame")
        } else {
            (last < 1).then_some("it has played to its end before the first frame")
        }
    }

    fn splash(&self, splash: &Splash) -> Option<&'static str> {
        let material = splash.material.as_deref().and_then(|name| self.scene.material_index(name));
        let look = &self.scene.materials[material.unwrap_or(0)].look;
        if look.kind == LookKind::Cel {
            is_always_zero(&look.cel.crown).then_some("its liquid's Crown dial is 0")
        } else {
            Some("only the cel look draws splashes, and its liquid has another")
        }
    }

    fn cloth(&self, element: Posed, cloth: &Cloth) -> Option<&'static str> {
        let first = self.placed(element, self.first(element));
        let length = first.lines().iter().map(Polyline::length).fold(0.0, f64::max);
        if cloth.sort == Sort::Sheet && self.lacks_area(element) {
            return Some(NO_AREA);
        } else if length * self.space.cell < 1.0 {
            return Some("it has no length");
        }
        let is_pinned = self.elements().any(|other| matches!(other.kind, Kind::Pin(_)));
        let stays_held = cloth.hold != Hold::None && cloth.tears_at.is_none() && !is_pinned;
        let is_out_of_sight = |placed: Placed| !placed.swept_bounds().inset(length).overlaps(rect(self.space.canvas));
        (stays_held && self.always(element, is_out_of_sight)).then_some("it hangs off the canvas")
    }

    fn pin(&self, element: Posed) -> Option<&'static str> {
        let pin = self.placed(element, self.first(element));
        let may_hold = |other: Posed| {
            let (Kind::Cloth(cloth), [first, last]) = (&other.kind, other.span(self.scene.start())) else {
                return false;
            };
            // Where cloth has got to by a later frame, only the take knows.
            let is_near = || {
                let drawn = self.placed(other, first);
                let link = drawn.lines().iter().map(Polyline::length).sum::<f64>() / f64::from(cloth.detail);
                let fan = if cloth.sort == Sort::Hair { drawn.length(&cloth.spread.into()) } else { 0.0 };
                let pin = self.placed(element, first);
                element.is_active(first) && drawn.swept_bounds().inset(link + fan).overlaps(pin.swept_bounds())
            };
            last >= pin.frame && (first < pin.frame || element.is_afloat() || other.is_afloat() || is_near())
        };
        (!self.elements().any(may_hold)).then_some("it touches no cloth")
    }

    fn first(&self, element: Posed) -> Frame {
        element.span(self.scene.start())[0]
    }

    fn placed<'b>(&'b self, element: Posed<'b>, frame: Frame) -> Placed<'b> {
        Placed { element, space: &self.space, frame, t: 0.0 }
    }

    fn gravity(&self, frame: Frame) -> Vec2 {
        self.space.vector(self.scene.world.gravity.within(frame, 0.0))
    }

    /// Whether `holds` on every frame of the shot on which `element` acts.
    fn always(&self, element: Posed, mut holds: impl FnMut(Placed) -> bool) -> bool {
        let [first, last] = element.span(self.scene.start());
        let frames = first..=last.min(self.scene.canvas.frames).max(first);
        let stride = frames.clone().count().div_ceil(MOST_FRAMES);
        !element.is_afloat() && frames.step_by(stride).all(|frame| holds(self.placed(element, frame)))
    }

    fn is_always_off_the_world(&self, element: Posed) -> bool {
        self.always(element, |placed| {
            let thickness = element.kind.solidity().and_then(|solidity| solidity.thickness);
            let reach = THINNEST_WALL + thickness.map_or(0.0, |thickness| 0.5 * placed.length(thickness));
            !placed.swept_bounds().inset(reach).overlaps(rect(self.space.world))
        })
    }

    /// Whether even its nearest corner has left the world for good.
    fn is_lost(&self, placed: Placed, velocity: Vec2) -> bool {
        let Rect { x0, y0, x1, y1 } = placed.swept_bounds();
        let nearest = narrow(rect(self.space.world).center()).clamp(narrow((x0, y0).into()), narrow((x1, y1).into()));
        self.scene.world.gravity.keys().is_empty() && self.space.is_lost(nearest, velocity, self.gravity(placed.frame))
    }

    /// Whether its path, closed straight, is never as much as a square pixel.
    fn lacks_area(&self, element: Posed) -> bool {
        // A figure of eight has no signed area, so each triangle counts whichever way it turns.
        let area =
            |line: &Polyline| line.segments().map(|(a, b)| contour::area(&[line.points[0], a, b]).abs()).sum::<f64>();
        let is_flat = |placed: Placed| placed.lines().iter().map(area).sum::<f64>() * self.space.cell.powi(2) < 1.0;
        self.always(element, is_flat)
    }
}

impl Placed<'_> {
    /// Its path on the grid.
    fn lines(&self) -> Vec<Polyline> {
        let curves = self.element.kind.path().map(|path| self.on_grid(path).curves());
        Polyline::flatten_within(&curves.unwrap_or_default(), 0.01)
    }

    /// A box on the grid round its path or its disc, from this frame to the next.
    fn swept_bounds(&self) -> Rect {
        let bounds = |placed: Placed| match placed.element.kind.path() {
            Some(path) => placed.on_grid(path).bounds(),
            None => {
                let disc = placed.element.kind.disc(placed.frame, placed.t).unwrap_or_default();
                placed.grid_from_drawn().transform_rect_bbox(disc.bounding_box())
            }
        };
        bounds(*self).union(bounds(self.at(1.0)))
    }
}

/// Whether `holds` for its one value, or for any of its keys.
fn is_ever<T: Keyable>(keyed: &Keyed<T>, holds: impl Fn(&T) -> bool) -> bool {
    holds(keyed.first()) || keyed.keys().iter().any(|key| holds(&key.value))
}

fn is_always_zero<T: Keyable + Default>(keyed: &Keyed<T>) -> bool {
    !is_ever(keyed, |value| *value != T::default())
}
