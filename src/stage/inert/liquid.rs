//! Why an element that makes, steers or removes a material may have no effect.

use glam::Vec2;
use kurbo::Rect;

use super::{IN_SOLID, NO_AREA, OFF_CANVAS, Survey, is_always_zero, is_ever};
use crate::evaluated::Posed;
use crate::scene::kinds::{Body, Kind, Source, Stroke};
use crate::stage::barriers::{self, Barriers};
use crate::stage::emitters::{Fill, Nozzle, disc};
use crate::stage::placed::Placed;
use crate::stage::space::{has_escaped, narrow, rect, widen};

/// About this many points of a body, and of each piece of a stroke, are tried.
const BODY_PROBES: usize = 4000;
const STROKE_PROBES: usize = 64;

const IN_SINK: &str = "it is inside a sink";
const NEVER_ENTERS: &str = "it is off the canvas, and what it makes never comes into the picture";
const NOTHING_MADE: &str = "nothing makes material for it; draw a body or a source";

pub struct PosedBody<'a> {
    element: Posed<'a>,
    fill: Fill,
}

impl<'a> Survey<'a> {
    /// In the order in which the take fills those of one frame.
    pub(super) fn pose_bodies(&self) -> Vec<PosedBody<'a>> {
        let pose = |element: Posed<'a>| {
            let Kind::Body(body) = &element.original.kind else { return None };
            Some(PosedBody { element, fill: Fill::pose(&self.placed(element, self.first(element)), body, self.scene) })
        };
        let mut bodies: Vec<PosedBody> = self.elements().filter_map(pose).collect();
        bodies.sort_by_cached_key(|body| (body.fill.area() as u64, body.element.id.clone()));
        bodies
    }

    pub(super) fn body(&self, element: Posed, body: &Body) -> Option<&'static str> {
        let index = self.bodies.iter().position(|posed| posed.element.id == element.id)?;
        let (fill, placed, space) = (&self.bodies[index].fill, self.placed(element, self.first(element)), &self.space);
        let sites: Vec<Vec2> = fill.sites().step_by(fill.site_count() / BODY_PROBES + 1).collect();
        let is_drawn_off = !placed.swept_bounds().overlaps(rect(space.canvas));
        let flies_off = |&site: &Vec2| {
            let gravity = self.gravity(placed.frame);
            // Liquid that lands on a wall in the margin spreads along it.
            let lands =
                !Vec2::select(gravity.cmpgt(Vec2::ZERO), space.walls[1], space.walls[0]).abs().cmpeq(Vec2::INFINITY)
                    & gravity.cmpne(Vec2::ZERO);
            !lands.any() && has_escaped(space.canvas, f32::MAX, site, fill.velocity_at(site), gravity)
        };
        // Gas drifts, and shares its place with anything.
        let is_gas = self.is_gas(element);
        let may_be_turned =
            is_gas || body.burst.is_some() || !self.scene.world.gravity.keys().is_empty() || self.can_redirect();
        let is_rival = |other: Posed| self.first(other) == placed.frame && !is_gas && !self.is_gas(other);
        let earlier = self.bodies[..index].iter().filter(|other| is_rival(other.element));
        if element.is_afloat() {
            None
        } else if sites.is_empty() && is_drawn_off || !sites.is_empty() && !may_be_turned && sites.iter().all(flies_off)
        {
            Some(NEVER_ENTERS)
        } else if sites.is_empty() && placed.lines().iter().any(|line| !line.closed) {
            Some("its line holds nothing; close it, or draw it across a vessel or from edge to edge")
        } else if sites.is_empty() {
            Some("it is too small for one particle; draw it larger, or use a smaller cell")
        } else if covers(&placed.solids(fill.bounds().intersect(space.bounds())), &sites) {
            Some(IN_SOLID)
        } else {
            let is_taken = |&site: &Vec2| earlier.clone().any(|other| other.fill.contains(site));
            sites.iter().all(is_taken).then_some("other bodies fill all of its place")
        }
    }

    pub(super) fn source(&self, element: Posed, source: &Source) -> Option<&'static str> {
        if source.blobs.as_ref().or(source.rate.as_ref()).is_some_and(is_always_zero) {
            return Some("its rate is 0");
        }
        let mut first_reason = None;
        let is_stopped = |placed: Placed| {
            let reason = self.what_stops(placed, &Nozzle::pose(&placed, 1.0, source, self.scene));
            first_reason = first_reason.or(reason);
            reason.is_some()
        };
        if self.always(element, is_stopped) { first_reason } else { None }
    }

    fn what_stops(&self, placed: Placed, nozzle: &Nozzle) -> Option<&'static str> {
        let (space, frame) = (&self.space, placed.frame);
        let near = |nozzle: &Nozzle| {
            let path = Rect::from_points(widen(nozzle.at[0]), widen(nozzle.at[1]));
            path.inset(f64::from(2.0 * nozzle.radius) + barriers::PROBE_MARGIN).intersect(space.bounds())
        };
        let solids = |nozzle: &Nozzle| placed.solids(near(nozzle));
        let Some(outlet) = nozzle.outlet(&solids(nozzle), self.gravity(frame), space) else {
            // Gas may rise or be blown in from anywhere but behind a wall.
            return (!self.is_gas(placed.element) || space.to_walls(nozzle.at[0]) < 0.0).then_some(NEVER_ENTERS);
        };
        let across = outlet.velocity[0].normalize_or_zero().perp();
        let offsets: Vec<Vec2> = match outlet.half_width(outlet.velocity[0]) {
            Some(half_width) => (-4..=4).map(|step| across * (half_width * step as f32 / 4.0)).collect(),
            None => disc(64.0, outlet.radius),
        };
        let births: Vec<Vec2> = offsets.iter().flat_map(|&offset| outlet.at.map(|at| at + offset)).collect();
        let sinks = self.elements().filter(|other| matches!(other.kind, Kind::Sink(_)) && other.is_active(frame));
        let sinks = barriers::at_rest(sinks.map(|sink| self.placed(sink, frame)), near(&outlet));
        covers(&solids(&outlet), &births).then_some(IN_SOLID).or(covers(&sinks, &births).then_some(IN_SINK))
    }

    pub(super) fn stroke(&self, element: Posed, stroke: &Stroke) -> Option<&'static str> {
        let steers_particles = stroke.material.is_none() && self.emitters().any(|(_, it)| !is_always_zero(&it.steered));
        let everywhere = |holds: &dyn Fn(Placed, Vec2) -> bool| {
            self.always(element, |placed| {
                let lines = placed.lines();
                lines.iter().flat_map(|line| line.resampled(STROKE_PROBES)).all(|at| holds(placed, narrow(at)))
            })
        };
        let is_out_of_reach = |placed: Placed| {
            let world = rect(self.space.world);
            let reach = if stroke.feed { 0.0 } else { half_width(placed, stroke) };
            // Liquid flies on past an open edge, and may be caught there.
            let behind_walls = rect(self.space.walls.map(|corner| corner.clamp(Vec2::splat(-1e9), Vec2::splat(1e9))));
            !placed.swept_bounds().inset(reach).overlaps(if stroke.feed { world } else { behind_walls })
        };
        if is_always_zero(&stroke.strength) {
            Some("its strength is 0")
        } else if self.always(element, |placed| placed.lines().iter().all(|line| line.length() <= 1e-3)) {
            Some("it has no length")
        } else if !steers_particles && self.always(element, is_out_of_reach) {
            Some(OFF_CANVAS)
        } else if stroke.feed
            && (stroke.collide || !self.is_gas(element))
            && everywhere(&|placed, at| self.space.contains(at) && !placed.is_open(at))
        {
            Some(IN_SOLID)
        } else if stroke.feed {
            let is_alone = !steers_particles && self.makers(element).all(|maker| maker.id == element.id);
            let makes_none = is_always_zero(&stroke.speed) && !self.is_gas(element);
            (is_alone && makes_none).then_some("its speed is 0, so it makes no liquid")
        } else if steers_particles {
            None
        } else if self.makers(element).next().is_none() {
            Some("nothing makes material for it; draw a body or a source, or let it feed itself")
        } else {
            let misses = self.is_calm && !self.makers(element).any(|maker| self.is_gas(maker));
            misses.then_some("it does not reach the pool; start it under the surface, or let it feed itself")
        }
    }

    pub(super) fn target(&self, element: Posed) -> Option<&'static str> {
        let is_lacking = self.makers(element).next().is_none();
        self.lacks_area(element).then_some(NO_AREA).or(is_lacking.then_some(NOTHING_MADE))
    }

    pub(super) fn sink(&self, element: Posed) -> Option<&'static str> {
        // Particles that are not solid pass through walls.
        if self.emitters().all(|(_, emitter)| emitter.solid) && self.is_always_off_the_world(element) {
            return Some(OFF_CANVAS);
        }
        (self.makers(element).next().is_none() && self.emitters().next().is_none()).then_some(NOTHING_MADE)
    }

    /// Whether the material that it makes is a gas.
    pub(super) fn is_gas(&self, element: Posed) -> bool {
        self.scene.material_of(&element.kind).is_gas()
    }

    pub(super) fn makes_gas(&self, element: Posed) -> bool {
        let is_named_target = matches!(&element.kind, Kind::Target(target) if target.material.is_some());
        (element.kind.makes_material() || is_named_target) && self.is_gas(element)
    }

    /// The elements that make material which `element` acts on.
    pub(super) fn makers(&self, element: Posed) -> impl Iterator<Item = Posed<'a>> {
        let index = |element: Posed| element.kind.material().and_then(|name| self.scene.material_index(name));
        let only = index(element);
        let is_wanted = move |maker: &Posed| only.is_none_or(|only| only == index(*maker).unwrap_or(0));
        let makers = Vec::from_iter(self.elements().filter(|it| it.kind.makes_material() || self.makes_gas(*it)));
        makers.into_iter().filter(is_wanted)
    }

    /// Whether anything but gravity and the walls can change the course of liquid.
    fn can_redirect(&self) -> bool {
        let steers = |kind: &Kind| matches!(kind, Kind::Stroke(_) | Kind::Target(_) | Kind::Pose(_));
        self.elements().any(|it| steers(&it.kind) || it.kind.solidity().is_some())
    }

    /// Whether the only liquid is one pool from side to side, at rest, with every stroke clear above its waves.
    pub(super) fn pool_is_left_alone(&self) -> bool {
        let liquids = Vec::from_iter(self.bodies.iter().filter(|body| !self.is_gas(body.element)));
        let [PosedBody { element, fill }] = liquids[..] else { return false };
        let Kind::Body(body) = &element.original.kind else { return false };
        let (bounds, canvas, gravity) = (fill.bounds(), rect(self.space.canvas), &self.scene.world.gravity);
        let is_at_rest = is_always_zero(&body.velocity) && is_always_zero(&body.spin) && body.burst.is_none();
        let is_pool = bounds.x0 < canvas.x0 + 1.0 && bounds.x1 > canvas.x1 - 1.0 && bounds.y1 > canvas.y1 - 1.0;
        // A wave that is drawn this far above the mean level may splash several times as high.
        let crest = bounds.height() - fill.area() / bounds.width();
        let highest = bounds.y0 - 4.0 * crest;
        let is_harmless = |other: Posed| match &other.kind {
            kind if kind.material().is_some() && self.is_gas(other) => true,
            Kind::Stroke(stroke) if !stroke.feed => {
                self.always(other, |placed| placed.swept_bounds().y1 + half_width(placed, stroke) < highest)
            }
            kind => {
                let stirs = kind.makes_material() || matches!(kind, Kind::Target(_) | Kind::Float(_) | Kind::Sink(_));
                other.id == element.id || !stirs && kind.solidity().is_none()
            }
        };
        is_at_rest && is_pool && !is_ever(gravity, |&[x, y]| x != 0.0 || y <= 0.0) && self.elements().all(is_harmless)
    }
}

/// At its widest, in cells.
fn half_width(placed: Placed, stroke: &Stroke) -> f64 {
    0.5 * placed.length(&stroke.width) * stroke.width_along.0.iter().map(|stop| stop[1]).fold(1.0, f64::max)
}

fn covers(solids: &Barriers, points: &[Vec2]) -> bool {
    points.iter().all(|&at| solids.iter().any(|solid| solid.distance(at) <= 0.0))
}
