//! The layers that the planes, and the solids that stand on them, are painted in.

use kurbo::{BezPath, Point};

use super::ground::Section;
use super::pool::Pool;
use super::rings::{Rings, Source};
use super::strokes::{curves, layer, mixed, straight};
use super::surface::{Marks, Painter};
use super::waterline::{self, Waterline};
use super::{Planes, Surface, lace};
use crate::look::cel::brush::Polygon;
use crate::look::cel::dials::Dials;
use crate::look::cel::splash::Launch;
use crate::look::cel::splash::sculpted::Warp;
use crate::look::cel::{painted, pixels};
use crate::look::solids::SolidShape;
use crate::look::tuning::{Lerp, Smoothstep, settings};
use crate::look::{Layer, Pass, Subject};
use crate::scene::style::Style;
use crate::take::impact::{Impact, ImpactKind};

settings! {
    PAINT: PaintSettings {
        /// A solid's reflection has this much of the liquid's colour.
        reflection_tint: f64 = 0.55,
        /// Its dark has this much of the ink.
        darkening: f64 = 0.36,
        /// By viscosity.
        ringing: Smoothstep = Smoothstep(9.0, 3.0),
    }
}

impl Planes<'_> {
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
            let cels = scene.materials.iter().zip(0..).filter(|(material, _)| material.is_cel_liquid());
            let painted = cels.flat_map(|(material, index)| {
                let (style, subject) = (&material.look.cel, Subject { material: index, ..*self.subject });
                let dials = Dials::of(style, &subject);
                let layers = self.liquid(index, is_in_vessel, sources, style, &dials);
                let layers = painted::apply(layers, &subject, style, &dials).into_iter();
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

    /// The planes of one material, either in vessels or not, and what lies on them.
    fn liquid(&self, material: u8, is_in_vessel: bool, sources: &[Source], style: &Style, dials: &Dials) -> Vec<Layer> {
        let (unit, opened) = (dials.unit, self.opened());
        let is_own = |pool: &Pool| pool.material == material && pool.is_in_vessel == is_in_vessel;
        let (mut marks, mut rings, mut dry) = (Marks::default(), Rings::default(), Rings::default());
        let viscosity = self.subject.scene.materials[usize::from(material)].viscosity.at(self.subject.frame.into());
        let left = 1.0 - self.subject.scene.notes.dissolve.within(self.subject.frame, 0.0);
        let weight = opened * PAINT.ringing.at(viscosity) * left;
        let mut white_water = BezPath::new();
        for source @ Source { impact, .. } in sources {
            match self.struck(impact) {
                Some(pool) if is_own(pool) => {
                    rings.add(source, self.view, unit, weight);
                    if source.is_first() {
                        white_water.extend(lace::patch(
                            impact,
                            self.view,
                            dials,
                            weight * pool.patch.vast(impact.at[0]),
                        ));
                    }
                }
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
                let color = mixed(section.solid.colors()?[0], style.shade, PAINT.reflection_tint);
                Some((color, waterline::reflection(section, pool, self.unit)))
            };
            reflections.extend(self.sections.iter().filter_map(mirrored));
        }
        sides.extend(self.dregs.iter().filter(|it| is_in_vessel && it.0 == material).map(|it| it.1.clone()));
        // Darker than the shade, so that the far side of a splash shows against it. Pixel art keeps to its palette.
        let dark = mixed(style.shade, style.ink, if dials.pixel.is_some() { 0.0 } else { PAINT.darkening });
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
        layers.push(layer("plane lace", Pass::Highlights, style.froth, white_water.into(), Some(&top)));
        layers.push(on_top("plane foam", Pass::Highlights, style.froth, &foam));
        layers.into_iter().flatten().collect()
    }

    /// The liquid under a pool's plane, down to the near half of its bottom. A vessel's is painted with its dregs.
    fn side(&self, pool: &Pool) -> Polygon {
        pool.patch.band(|x| {
            let deep = 1.0 - self.shallow(pool, x);
            let (bed, reach) = (Point::new(x, pool.bed.at(x)), pool.foot.at(x));
            let foot = if pool.is_in_vessel { bed.y + reach.min(self.tuck()) } else { self.view.project(bed, reach).y };
            let foot = foot.min(self.page().y1);
            [pool.patch.level.at(x), Lerp(pool.patch.level.at(x), foot).at(deep * (1.0 - pool.sunken.at(x)))]
        })
    }
}
