//! Finds the sea's level and its bed from the bodies that the animator drew.

use std::collections::BTreeMap;

use glam::Vec2;

use super::{Coast, Deep, INSET, Layer, Sea, Seas, furthest};
use crate::scene::kinds::{Body, Kind};
use crate::scene::{Edge, Edges, Frame};
use crate::stage::barriers::{self, Barriers};
use crate::stage::emitters::Fill;
use crate::stage::placed::Placed;
use crate::stage::space::{Space, downward, rect};

/// How far a drawn shape may stop short of an edge or of the ground, as a fraction of the canvas's longer side.
/// It is measured in columns, so it has a cell more.
const PEN_ERROR: f32 = 0.01;
/// A body is one of the sea's layers if it is this wide, beside the widest. A narrower one is a wave on top.
const AS_WIDE: f32 = 0.9;

/// What the scene's bodies offer to its sea edges.
#[derive(Default)]
pub struct Survey {
    soundings: Vec<Sounding>,
    deeps: Vec<(Frame, Deep)>,
    /// In cells.
    pen_error: f32,
}

/// A body where it meets a sea edge.
struct Sounding {
    frame: Frame,
    coast: Coast,
    layer: Layer,
    /// The depths of its underside and of the ground beneath that, at the edge.
    underside: f32,
    bed: f32,
    /// How many columns of cells it covers, unbroken from the edge.
    width: usize,
}

/// A body as columns along gravity.
struct Profile<'a> {
    fill: Fill,
    frame: Frame,
    down: Vec2,
    /// The depths of the top and the bottom of each, by its place along `down.perp()`.
    columns: BTreeMap<i32, [f32; 2]>,
    ground: Barriers,
    edges: Edges,
    space: &'a Space,
    pen_error: f32,
}

impl Survey {
    /// `elements` may be placed on any frame.
    pub(in crate::stage) fn new<'a>(elements: impl Iterator<Item = Placed<'a>> + Clone) -> Self {
        let mut survey = Self::default();
        // Only the take knows where a float has carried things.
        let elements = elements.filter(|placed| !placed.element.is_afloat());
        for placed in elements.clone() {
            let Kind::Body(body) = &placed.element.original.kind else { continue };
            let frame = placed.element.span(placed.element.scene.start())[0];
            let obstacles = elements.clone().map(|other| Placed { frame, ..other });
            let Some(profile) = Profile::of(Placed { frame, ..placed }, body, obstacles) else { continue };
            let across = profile.down.perp();
            survey.soundings.extend([across, -across].into_iter().filter_map(|out| profile.sounding(out)));
            survey.deeps.extend(profile.deep().map(|deep| (frame, deep)));
            survey.pen_error = profile.pen_error;
        }
        survey.soundings.sort_by(|one, other| other.layer.level.total_cmp(&one.layer.level));
        survey
    }

    pub(in crate::stage) fn seas(&self, frame: Frame) -> Seas {
        let sides = [Vec2::NEG_X, Vec2::X, Vec2::NEG_Y, Vec2::Y].into_iter().filter_map(|out| self.sea(out, frame));
        let deeps = self.deeps.iter().filter(|(since, _)| *since <= frame).map(|(_, deep)| deep.clone());
        Seas { sides: sides.collect(), deeps: merged(deeps) }
    }

    /// The widest body that lies on the ground is the sea, with any as wide that lie on it.
    fn sea(&self, out: Vec2, frame: Frame) -> Option<Sea> {
        let here = self.soundings.iter().filter(|it| it.frame <= frame && it.coast.out == out);
        let grounded = here.clone().filter(|it| it.underside + self.pen_error >= it.bed);
        let &Sounding { coast, bed, width, .. } = grounded.max_by_key(|it| it.width)?;
        let (mut layers, mut surface, mut at_edge) = (Vec::new(), bed, bed);
        for sounding in here.filter(|it| it.coast == coast && it.width as f32 >= AS_WIDE * width as f32) {
            let Layer { level, drawn, .. } = sounding.layer;
            if level < surface && sounding.underside + self.pen_error >= at_edge {
                layers.push(sounding.layer);
                (surface, at_edge) = (level, drawn);
            }
        }
        (!layers.is_empty()).then_some(Sea { coast, bed, layers })
    }
}

/// Those that overlap are one, so that no wall of a basin stands in another.
fn merged(deeps: impl Iterator<Item = Deep>) -> Vec<Deep> {
    let mut all: Vec<Deep> = Vec::new();
    for mut deep in deeps {
        let (down, across, area) = (deep.down, deep.down.perp(), rect(deep.corners));
        for other in all.extract_if(.., |other| other.down == down && rect(other.corners).overlaps(area)) {
            let [near, far] = [0, 1].map(|end| [deep.corners[end], other.corners[end]]);
            let near = near[usize::from(near[1].dot(across) < near[0].dot(across))];
            let far = far[usize::from(far[1].dot(across) > far[0].dot(across))];
            deep = Deep { corners: [near, far], ..other };
        }
        all.push(deep);
    }
    all
}

impl<'a> Profile<'a> {
    fn of(placed: Placed<'a>, body: &Body, elements: impl Iterator<Item = Placed<'a>>) -> Option<Self> {
        let Placed { frame, space, .. } = placed;
        let scene = placed.element.scene;
        let (edges, pen_error) =
            (scene.world.edges, PEN_ERROR * (space.canvas[1] - space.canvas[0]).max_element() + 1.0);
        let has_sea = [edges.left, edges.right, edges.top, edges.bottom].contains(&Edge::Sea);
        let down = downward(space.vector(placed.value(&scene.world.gravity))).filter(|_| has_sea)?;
        let fill = Fill::pose(&placed, body, scene);
        if body.burst.is_some() || rect(space.canvas).inset(-f64::from(pen_error)).contains_rect(fill.bounds()) {
            return None;
        }
        let is_ground = |it: &Placed| matches!(it.element.kind, Kind::Obstacle(_)) && it.element.is_active(frame);
        let ground = barriers::at_rest(elements.filter(is_ground), space.bounds());
        let (mut columns, half) = (BTreeMap::new(), 0.5 * space.spacing);
        for site in fill.sites().filter(|&site| ground.is_open(site, space)) {
            let (depth, place) = (site.dot(down), site.dot(down.perp()));
            if (-furthest(space.canvas, -down.perp())..furthest(space.canvas, down.perp())).contains(&place) {
                let [top, bottom] = columns.entry(place.floor() as i32).or_insert([f32::MAX, f32::MIN]);
                (*top, *bottom) = (top.min(depth - half), bottom.max(depth + half));
            }
        }
        Some(Self { fill, frame, down, columns, ground, edges, space, pen_error })
    }

    fn edge(&self, out: Vec2) -> Edge {
        let Edges { left, right, top, bottom } = self.edges;
        let [low, high] = if out.y == 0.0 { [left, right] } else { [top, bottom] };
        if out.element_sum() > 0.0 { high } else { low }
    }

    /// Its columns from the side `out` inwards, as far as they are unbroken. Each has the middle of its underside.
    fn columns_from(&self, out: Vec2) -> Vec<(f32, Vec2)> {
        let across = self.down.perp();
        let mut columns: Vec<_> = self.columns.iter().collect();
        if out == across {
            columns.reverse();
        }
        let unbroken = columns.chunk_by(|one, next| one.0.abs_diff(*next.0) == 1).next().unwrap_or_default();
        let column =
            |&(&place, &[top, bottom]): &(&i32, &[f32; 2])| (top, across * (place as f32 + 0.5) + self.down * bottom);
        unbroken.iter().map(column).collect()
    }

    fn sounding(&self, out: Vec2) -> Option<Sounding> {
        let (coast, columns) = (Coast::new(out, self.down, self.space), self.columns_from(out));
        let &(drawn, foot) = columns.first()?;
        if self.edge(out) != Edge::Sea || coast.offshore(foot) < -self.pen_error {
            return None;
        }
        let bed = self.bed_under(foot)?;
        // A river's surface says nothing of the pool that it falls into, nor the pool's of the river.
        let shares_level = |&&(top, foot): &&(f32, Vec2)| top < bed && foot.dot(self.down) > drawn;
        let mut tops: Vec<f32> = columns.iter().filter(shares_level).map(|&(top, _)| top).collect();
        tops.sort_by(f32::total_cmp);
        // The median, which a wave or a hull in the picture does not move.
        let layer = Layer { key: self.fill.key, liquid: self.fill.liquid, level: *tops.get(tops.len() / 2)?, drawn };
        let reaches_floor = foot.dot(self.down) + self.pen_error >= furthest(self.space.canvas, self.down);
        let underside = if reaches_floor { bed } else { foot.dot(self.down) };
        Some(Sounding { frame: self.frame, coast, layer, underside, bed, width: columns.len() })
    }

    /// The depth of what would hold up liquid at `at`.
    fn bed_under(&self, at: Vec2) -> Option<f32> {
        const STRIDE: f32 = 0.1;
        let floor = self.floor();
        let way_down = (-5..).map(|step| at + self.down * (STRIDE * step as f32));
        let mut way_down = way_down.take_while(|at| at.dot(self.down) < floor);
        let ground = way_down.find(|&at| self.ground.iter().any(|solid| solid.distance(at) <= 0.0));
        ground.map(|at| at.dot(self.down)).or((self.edge(self.down) != Edge::Open).then_some(floor))
    }

    fn floor(&self) -> f32 {
        furthest(self.space.world, self.down) - if self.edge(self.down) == Edge::Sea { INSET } else { 0.0 }
    }

    /// What lies under the canvas, where it reaches a floor that is sea.
    fn deep(&self) -> Option<Deep> {
        let (down, across, space) = (self.down, self.down.perp(), self.space);
        let top = furthest(space.canvas, down);
        let mut reaching = self.columns.iter().filter(|(_, [_, bottom])| bottom + self.pen_error >= top);
        let first = *reaching.next().filter(|_| self.edge(down) == Edge::Sea)?.0;
        let last = reaching.next_back().map_or(first, |(&place, _)| place);
        let end = |out: Vec2, place: f32| {
            let edge = furthest(space.canvas, out);
            out * if place + self.pen_error >= edge { edge } else { place }
        };
        let corners = [end(-across, -first as f32) + down * top, end(across, last as f32 + 1.0) + down * self.floor()];
        Some(Deep { down, corners, key: self.fill.key, liquid: self.fill.liquid })
    }
}
