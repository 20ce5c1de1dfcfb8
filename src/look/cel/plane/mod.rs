//! The view from above: pools and floors as planes, with rings, collars and wakes on them.
//!
//! The planes are painted first. Then the slice is drawn as it is from the side, less what they hide.

mod columns;
mod crater;
mod cut;
mod floor;
mod grid;
mod ground;
mod patch;
mod pool;
mod ridges;
mod rings;
mod ripples;
mod stream;
mod strokes;
mod surface;
mod vessel;
mod waterline;

use std::borrow::Cow;

use kurbo::{BezPath, Point, Rect};

use super::brush::Polygon;
use super::dials::Dials;
use super::pixels;
use super::splash::Launch;
use super::splash::sculpted::Warp;
use crate::look::perspective::Perspective;
use crate::look::solids::SolidShape;
use crate::look::tuning::{Lerp, Smoothstep, mark_scale, settings};
use crate::look::{Layer, Pass, Subject};
use crate::scene::{Edge, look::LookKind, style::Style};
use crate::stage::evaluator::StageEvaluator;
use crate::take::impact::{Impact, ImpactKind};
use crate::take::record::Record;
use columns::Columns;
pub use cut::Cut;
use floor::Floor;
use grid::Grid;
use ground::Section;
use pool::Pool;
use rings::{Rings, Source};
use stream::Streams;
use strokes::{curves, layer, mixed, straight};
use surface::{Marks, Painter};
use waterline::Waterline;

settings! {
    PLANE: PlaneSettings {
        /// A column's width, unless that is fewer than this many of the particles' spacings.
        column: f64 = 8.0,
        min_column: f64 = 2.0,
        /// By the view's squash: marks grow from nothing as it leaves the side view.
        opened: Smoothstep = Smoothstep(0.0, 0.12),
        /// Planes are painted this far past the canvas.
        bleed: f64 = 48.0,
        /// A solid's reflection has this much of the liquid's colour.
        reflection_tint: f64 = 0.55,
        /// Its dark has this much of the ink.
        darkening: f64 = 0.36,
        /// By how far a plunge lies off its plane: how far it is put back. A near one stays still as the level wavers.
        astray: Smoothstep = Smoothstep(10.0, 45.0),
        /// By viscosity.
        ringing: Smoothstep = Smoothstep(9.0, 3.0),
    }
}

settings! {
    /// What a plane hides of the slice's liquid.
    HIDDEN: HiddenSettings {
        /// By the plane's reach.
        present: Smoothstep = Smoothstep(2.0, 16.0),
        /// By the thickness: nothing of a puddle shows under its plane, down to this far into its bed.
        shallow: Smoothstep = Smoothstep(130.0, 70.0),
        tuck: f64 = 8.0,
        /// An impact is on a pool up to this depth, in reaches.
        shore: f64 = 0.9,
    }
}

/// The planes of one frame. From the side there are none.
pub struct Planes<'a> {
    subject: &'a Subject<'a>,
    view: Perspective,
    unit: f64,
    sections: Vec<Section<'a>>,
    floors: Vec<Floor>,
    pools: Vec<Surface>,
    over_liquid: Cut,
    over_solids: Cut,
}

/// A pool, and what passes through it.
struct Surface {
    pool: Pool,
    /// Those of each solid.
    waterlines: Vec<Vec<Waterline>>,
    streams: Streams,
}

impl<'a> Planes<'a> {
    pub fn of(subject: &'a Subject<'a>) -> Self {
        let (scene, view) = (subject.scene, Perspective::of(subject.scene, subject.frame));
        let unit = mark_scale(&scene.canvas);
        let (sections, floors, pools, over_liquid, over_solids) = Default::default();
        let mut planes = Self { subject, view, unit, sections, floors, pools, over_liquid, over_solids };
        if view.is_side_view() {
            return planes;
        }
        let step = (PLANE.column * unit).max(PLANE.min_column * subject.spacing());
        let columns = Columns::across(scene.canvas.width.into(), step);
        planes.sections = Section::all(subject.solids, columns);
        planes.floors = Floor::all(&planes.sections, columns, view, unit);
        let (grid, beds) = (Grid::of(subject, columns, unit), ground::beds(&planes.sections, scene, columns));
        let has_sea = [scene.world.edges.left, scene.world.edges.right].contains(&Edge::Sea);
        let sea = has_sea.then(|| StageEvaluator::new(scene.original().clone()).sea_level(subject.frame)).flatten();
        for mut pool in Pool::all(&beds, &grid, sea, columns, view, unit) {
            crater::flatten(&mut pool, subject, unit);
            let waterlines = planes.sections.iter().map(|it| Waterline::of_solid(it, &pool, unit)).collect();
            planes.pools.push(Surface { streams: Streams::of(&pool, &grid, columns, unit), waterlines, pool });
        }
        let world = scene.world_bounds().inset(scene.canvas.bounds().size().max_side());
        let cut = |hidden: fn(&Self, &Surface) -> Polygon, more: Vec<Polygon>| {
            let by_pools = planes.pools.iter().map(|surface| hidden(&planes, surface));
            Cut::new(&Vec::from_iter(by_pools.chain(planes.floors.iter().map(Floor::hidden)).chain(more)), world)
        };
        let bottoms = planes.pools.iter().filter(|it| it.pool.is_in_vessel).map(|it| planes.bottom(&it.pool));
        let cuts = (cut(Self::hidden_liquid, bottoms.collect()), cut(Self::hidden_solids, Vec::new()));
        (planes.over_liquid, planes.over_solids) = cuts;
        planes
    }

    fn opened(&self) -> f64 {
        PLANE.opened.at(self.view.squash)
    }

    fn page(&self) -> Rect {
        self.subject.scene.canvas.bounds().inset(PLANE.bleed * self.unit)
    }

    /// The height down to which a pool hides the slice.
    fn hidden_to(&self, pool: &Pool, x: f64) -> f64 {
        let shallow = if pool.is_in_vessel { 0.0 } else { HIDDEN.shallow.at(pool.bulk.at(x) / self.unit) };
        let (near, bed) = (pool.patch.edges(x)[1], pool.bed.at(x) + HIDDEN.tuck * self.unit);
        Lerp(near, bed.max(near)).at(shallow.max(pool.sunken.at(x)) * self.opened())
    }

    fn hidden_liquid(&self, Surface { pool, streams, .. }: &Surface) -> Polygon {
        pool.patch.band(|x| {
            let present = HIDDEN.present.at(pool.patch.reach.at(x) / self.unit) * self.opened();
            [Lerp(pool.patch.level.at(x), streams.cut(pool, x)).at(present), self.hidden_to(pool, x)]
        })
    }

    /// The far half of a glass's bottom, which is seen through its liquid.
    fn bottom(&self, pool: &Pool) -> Polygon {
        pool.patch.band(|x| {
            let rise = self.view.squash * pool.foot.at(x);
            [pool.bed.at(x) - rise, pool.bed.at(x) + rise.min(HIDDEN.tuck * self.unit)]
        })
    }

    fn hidden_solids(&self, Surface { pool, waterlines, .. }: &Surface) -> Polygon {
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

    /// The height in the slice of the highest plane that is drawn at `at`.
    pub fn level_at(&self, at: Point) -> Option<f64> {
        let patches = self.pools.iter().map(|it| &it.pool.patch).chain(self.floors.iter().map(|floor| &floor.patch));
        let under = patches.filter(|it| it.spans(at.x) && it.edges(at.x)[0] <= at.y && at.y <= it.edges(at.x)[1]);
        under.map(|patch| patch.level.at(at.x)).reduce(f64::min)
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

    /// The obstacles and floats that are painted in the slice.
    pub fn solids(&self) -> Vec<Layer> {
        let painted = |section: &Section| match &section.vessel {
            Some(vessel) => vessel.layers(section.solid, self.view.squash, self.opened())[1].clone(),
            None => self.over_solids.layers(section.solid.painted()),
        };
        let layers = match self.view.is_side_view() {
            true => self.subject.solids.shapes().flat_map(SolidShape::painted).collect(),
            false => self.sections.iter().flat_map(painted).collect(),
        };
        pixels::match_pixel_art(layers, self.subject.scene, self.subject.frame)
    }

    /// What can be seen of every obstacle and float, painted or not.
    pub fn holdouts(&self) -> Vec<BezPath> {
        self.subject.solids.shapes().map(|solid| self.over_solids.shape(&solid.shape())).collect()
    }

    /// All that is painted behind the slice.
    pub fn layers(&self) -> Vec<Layer> {
        let (scene, frame) = (self.subject.scene, self.subject.frame);
        if self.view.is_side_view() {
            return Vec::new();
        }
        let sources = |impact: &Impact| {
            let impact = &self.settled(impact);
            let moved = Warp::of(impact, self.subject).whole(&Launch::of(impact, scene, frame));
            let (at, width) = ([impact.at[0] + moved.by.x, impact.at[1] + moved.by.y], impact.width * moved.size());
            Source::with_landings(&Impact { at, width, ..*impact }, scene, frame, self.unit)
        };
        let sources = &Vec::from_iter(self.subject.now.impacts.iter().flat_map(sources));
        let as_solids = |layers: Vec<Layer>| pixels::match_pixel_art(layers, scene, frame);
        let floors = self.floors.iter().flat_map(|floor| floor.layers(&self.sections, self.page(), self.unit));
        let mut layers = as_solids(self.pools.iter().filter_map(|it| self.earth(&it.pool)).chain(floors).collect());
        let [in_vessels, in_the_open] = [true, false].map(|is_in_vessel| {
            let cels = scene.materials.iter().zip(0..).filter(|(material, _)| material.look.kind == LookKind::Cel);
            let painted = cels.flat_map(|(material, index)| {
                let (style, subject) = (&material.look.cel, Subject { material: index, ..*self.subject });
                let dials = Dials::of(style, &subject);
                let layers = self.liquid(index, is_in_vessel, sources, style, &dials);
                let layers = super::painted::apply(layers, &subject, style, &dials).into_iter();
                let named = layers.map(|layer| Layer { name: format!("{} {}", material.name, layer.name), ..layer });
                named.map(move |layer| match dials.pixel {
                    Some(side) => pixels::pixelate(layer, side, scene),
                    None => layer,
                })
            });
            Vec::from_iter(painted)
        });
        let glass = |section: &Section| {
            Some(section.vessel.as_ref()?.layers(section.solid, self.view.squash, self.opened())[0].clone())
        };
        layers.extend(as_solids(self.sections.iter().filter_map(glass).flatten().collect()));
        layers.extend(in_the_open.into_iter().chain(in_vessels));
        layers
    }

    /// The ground in front of a sunken pool.
    fn earth(&self, pool: &Pool) -> Option<Layer> {
        let depth = |x: f64| Lerp(pool.patch.level.at(x), self.hidden_to(pool, x) + self.unit).at(pool.sunken.at(x));
        let shape = pool.patch.band(|x| [pool.patch.level.at(x), depth(x).min(self.page().y1)]);
        let earth = pool.earth.filter(|_| pool.sunken.largest() > 0.0 && self.opened() >= 1.0)?;
        layer("obstacle", Pass::Obstacles, earth, straight(&[shape], self.unit), None)
    }

    /// Rain that falls in a pool's slice may lie at a depth that the pool doesn't reach. There it strikes the ground.
    /// A crown stands upright on a plane, whatever the slope of the wave that it struck, and however deep a
    /// waterfall has dug its crater.
    pub fn settled(&self, impact: &Impact) -> Impact {
        if impact.is_placed || self.view.is_side_view() {
            return *impact;
        }
        match self.struck(impact) {
            None if impact.depth != 0.0 => Impact { kind: ImpactKind::Splat, ..*impact },
            Some(pool) if impact.kind == ImpactKind::Plunge => {
                let slope = libm::atan2(impact.normal[0], -impact.normal[1]) * self.opened();
                let (sin, cos) = libm::sincos(slope);
                let [normal, axis] = [impact.normal, impact.axis].map(|[x, y]| [x * cos + y * sin, y * cos - x * sin]);
                let foot = rings::place(impact);
                let below = foot.y - pool.patch.level.at(foot.x);
                let raised = below * PLANE.astray.at(below.abs() / self.unit) * self.opened();
                Impact { normal, axis, at: [impact.at[0], impact.at[1] - raised], ..*impact }
            }
            Some(_) | None => *impact,
        }
    }

    /// The record, with each impact as the planes have it.
    pub fn record(&self) -> Cow<'a, Record> {
        let now = self.subject.now;
        let impacts = Vec::from_iter(now.impacts.iter().map(|impact| self.settled(impact)));
        if impacts == now.impacts { Cow::Borrowed(now) } else { Cow::Owned(Record { impacts, ..now.clone() }) }
    }

    /// The pool that an impact is on.
    fn struck(&self, impact: &Impact) -> Option<&Pool> {
        let (at, drawn) = (rings::place(impact), self.view.project(Point::ZERO, impact.depth).y);
        let is_struck = |Pool { patch, .. }: &Pool| {
            let shore =
                |side: f64| patch.project(at.x, side * HIDDEN.shore * patch.reach.at(at.x)).y - patch.level.at(at.x);
            impact.depth == 0.0 || (shore(-1.0)..=shore(1.0)).contains(&drawn)
        };
        self.pools.iter().rev().map(|surface| &surface.pool).find(|pool| pool.is_near(at, self.unit) && is_struck(pool))
    }

    fn is_on_a_floor(&self, impact: &Impact) -> bool {
        self.floors.iter().any(|floor| floor.bears(rings::place(impact), impact.depth, self.unit))
    }

    /// The planes of one material, either in vessels or not, and what lies on them.
    fn liquid(&self, material: u8, is_in_vessel: bool, sources: &[Source], style: &Style, dials: &Dials) -> Vec<Layer> {
        let (unit, opened) = (dials.unit, self.opened());
        let is_own = |pool: &Pool| pool.material == material && pool.is_in_vessel == is_in_vessel;
        let (mut marks, mut rings, mut dry) = (Marks::default(), Rings::default(), Rings::default());
        let viscosity = self.subject.scene.materials[usize::from(material)].viscosity.at(self.subject.frame.into());
        let left = 1.0 - self.subject.scene.notes.dissolve.within(self.subject.frame, 0.0);
        let weight = opened * PLANE.ringing.at(viscosity) * left;
        for source @ Source { impact, .. } in sources {
            match self.struck(impact) {
                Some(pool) if is_own(pool) => rings.add(source, self.view, unit, weight),
                None if impact.material != material || is_in_vessel => {}
                None if impact.is_placed => dry.add(source, self.view, unit, weight),
                None if impact.kind == ImpactKind::Splat && (source.is_rain || self.is_on_a_floor(impact)) => {
                    dry.add(&source.on_dry_floor(unit), self.view, unit, weight)
                }
                Some(_) | None => {}
            }
        }
        let (mut foam, mut sides, mut reflections) = (rings.froth, Vec::new(), Vec::new());
        for Surface { pool, waterlines, streams } in self.pools.iter().filter(|surface| is_own(&surface.pool)) {
            Painter::new(pool, dials, self.page()).paint(&mut marks);
            sides.push(self.side(pool));
            for waterline in waterlines.iter().flatten() {
                foam.push(waterline.collar(pool, dials));
                foam.extend(waterline.wake(pool, dials));
            }
            let round_each = waterlines.iter().filter_map(|own| Waterline::round_all(own));
            rings.whole.extend(round_each.flat_map(|waterline| waterline.ripples(pool, dials)));
            foam.extend(streams.churn(pool, dials));
            marks.ridges.extend(streams.flare(pool));
            let mirrored = |section: &Section| {
                let color = mixed(section.solid.colors()?[0], style.shade, PLANE.reflection_tint);
                Some((color, waterline::reflection(section, pool, self.unit)))
            };
            reflections.extend(self.sections.iter().filter_map(mirrored));
        }
        // Darker than the shade, so that the far side of a splash shows against it. Pixel art keeps to its palette.
        let dark = mixed(style.shade, style.ink, if dials.pixel.is_some() { 0.0 } else { PLANE.darkening });
        let top = curves(&marks.top, unit);
        let free = |name, pass, color, shapes: &[Polygon]| layer(name, pass, color, curves(shapes, unit), None);
        let on_top = |name, pass, color, shapes: &[Polygon]| layer(name, pass, color, curves(shapes, unit), Some(&top));
        // A wave may stand over the plane's far edge, but not through the wall of a cup.
        let raised = |name, pass, color, shapes: &[Polygon]| {
            layer(name, pass, color, curves(shapes, unit), is_in_vessel.then_some(&top))
        };
        let mut layers = vec![
            free("rings", Pass::Fill, style.fill, &dry.whole),
            free("ring froth", Pass::Highlights, style.lit, &dry.froth),
            layer("plane side", Pass::Fill, style.shade, straight(&sides, unit), None),
            free("plane side", Pass::Fill, style.shade, &marks.lip),
            layer("plane", Pass::Fill, style.fill, top.clone(), None),
            layer("plane depths", Pass::Tones, dark, straight(&marks.depths, unit), Some(&top)),
            on_top("plane depths", Pass::Tones, dark, &marks.dark),
            on_top("plane ripples", Pass::Tones, style.fill, &marks.light),
            on_top("plane sheen", Pass::Tones, style.lit, &marks.sheen),
            on_top("plane glints", Pass::Highlights, style.highlight, &marks.glints),
            free("plane line", Pass::Line, style.ink, &marks.line),
            raised("ridges", Pass::Fill, style.fill, &marks.ridges),
            raised("ridge crests", Pass::Tones, style.lit, &marks.crests),
        ];
        layers.extend(reflections.iter().map(|(color, shapes)| on_top("reflection", Pass::Tones, *color, shapes)));
        layers.push(on_top("rings", Pass::Tones, style.lit, &rings.whole));
        layers.push(on_top("plane foam", Pass::Highlights, style.froth, &foam));
        layers.into_iter().flatten().collect()
    }

    /// The liquid under a pool's plane, down to the near half of its bottom.
    fn side(&self, pool: &Pool) -> Polygon {
        pool.patch.band(|x| {
            let deep = if pool.is_in_vessel { 1.0 } else { 1.0 - HIDDEN.shallow.at(pool.bulk.at(x) / self.unit) };
            let foot = self.view.project(Point::new(x, pool.bed.at(x)), pool.foot.at(x)).y.min(self.page().y1);
            [pool.patch.level.at(x), Lerp(pool.patch.level.at(x), foot).at(deep * (1.0 - pool.sunken.at(x)))]
        })
    }
}

#[cfg(test)]
mod tests;
