//! Colours the shapes of splashes, as the rest of the liquid is coloured.

use std::sync::Arc;

use kurbo::{Affine, BezPath, Circle, Point, Vec2};

use super::launch::Launch;
use crate::geom::{contour, fit};
use crate::look::cel::brush::{self, Polygon};
use crate::look::cel::dials::Dials;
use crate::look::cel::silhouette::boil;
use crate::look::cel::{TOLERANCE, ink};
use crate::look::tuning::{Lerp, Smoothstep, settings};
use crate::look::{Layer, Mark, Pass};
use crate::scene::{color::Color, style::Style};

settings! {
    /// Lengths are in the launch's `detail`.
    TONES: ToneSettings {
        /// At full dial, the depth of the lit rim and of the shadow. Both thin with age, to suit drops.
        rim: f64 = 0.046,
        shadow: f64 = 0.024,
        aged: Smoothstep = Smoothstep(0.25, 0.9),
        thinning: Lerp = Lerp(1.0, 0.5),
        /// The line's weight, by the square root of the area that it goes round, in units.
        inked: Smoothstep = Smoothstep(-4.0, 26.0),
        ink: f64 = 0.62,
        froth_ink: f64 = 0.4,
        /// By a head's radius in units, and by `shine`.
        glinting: Smoothstep = Smoothstep(3.5, 7.0),
        glint_dial: Smoothstep = Smoothstep(0.0, 0.4),
        /// In radii: how far a glint lies towards the light, and its own two radii.
        glint_offset: f64 = 0.42,
        glint: [f64; 2] = [0.44, 0.25],
    }
}

/// A style's colours, as one splash uses them.
pub struct Palette {
    fill: Color,
    shade: Color,
    lit: Color,
    highlight: Color,
    froth: Color,
    ink: Color,
}

impl Palette {
    /// In a pale splash each tone is one step lighter.
    pub fn of(style: &Style, launch: &Launch) -> Self {
        let Style { fill, shade, lit, highlight, froth, ink, .. } = *style;
        match launch.is_pale() {
            true => Self { fill: lit, shade: fill, lit: froth, highlight, froth, ink },
            false => Self { fill, shade, lit, highlight, froth, ink },
        }
    }
}

/// Shapes that are painted together, as curves.
#[derive(Clone, Default)]
pub struct Coat {
    fill: BezPath,
    shade: BezPath,
    ribs: BezPath,
    edge: BezPath,
    shadow: BezPath,
    lit: BezPath,
    streaks: BezPath,
    glints: BezPath,
    line: BezPath,
    froth: BezPath,
    froth_line: BezPath,
}

fn curves(path: &mut BezPath, shapes: &[Polygon], dials: &Dials) {
    shapes.iter().for_each(|shape| fit::add_loop(path, shape, TOLERANCE * dials.unit));
}

impl Coat {
    /// `outlines` run clockwise round liquid. `inked` says how much of the line is drawn at a point.
    pub fn of(mut outlines: Vec<Polygon>, launch: &Launch, dials: &Dials, inked: impl Fn(Point) -> f64) -> Self {
        let mut coat = Self::default();
        outlines.iter_mut().for_each(|outline| boil(outline, dials));
        curves(&mut coat.fill, &outlines, dials);
        let light = dials.towards_light(launch.foot + launch.up * 0.5 * launch.height);
        let depth = launch.weight() * TONES.thinning.at(TONES.aged.at(launch.age()));
        coat.lit = crescent(&coat.fill, -light * TONES.rim * dials.rim * depth);
        // Only at the side. Along the foot it would cut the sheet off from the surface.
        let aside = launch.across() * light.dot(launch.across()).signum();
        coat.shadow = crescent(&coat.fill, aside * TONES.shadow * dials.shadow * depth);
        for outline in outlines {
            let weight = TONES.ink * TONES.inked.at(contour::area(&outline).abs().sqrt() / dials.unit);
            let weights = outline.iter().map(|&at| weight * inked(at)).collect();
            curves(&mut coat.line, &ink::ink(outline, true, weights, dials), dials);
        }
        coat
    }

    pub fn fill(&self) -> &BezPath {
        &self.fill
    }

    pub fn remove_shadow(&mut self) {
        self.shadow = BezPath::new();
    }

    pub fn add_shade(&mut self, shapes: &[Polygon], dials: &Dials) {
        curves(&mut self.shade, shapes, dials);
    }

    /// Lights all but `core`.
    pub fn add_lit_edge(&mut self, core: &[Polygon], dials: &Dials) {
        let mut inside = BezPath::new();
        curves(&mut inside, core, dials);
        self.edge.extend(self.fill.iter().chain(inside.reverse_subpaths()));
    }

    /// Strokes of the fill's colour, on the shade.
    pub fn add_ribs(&mut self, shapes: &[Polygon], dials: &Dials) {
        curves(&mut self.ribs, shapes, dials);
    }

    pub fn add_streaks(&mut self, shapes: &[Polygon], dials: &Dials) {
        curves(&mut self.streaks, shapes, dials);
    }

    /// Only its `crest` has a line, with a weight at each point.
    pub fn add_froth(&mut self, shape: Polygon, crest: Vec<(Point, f64)>, dials: &Dials) {
        curves(&mut self.froth, &[shape], dials);
        let (points, weights) = crest.into_iter().map(|(at, weight)| (at, TONES.froth_ink * weight)).unzip();
        curves(&mut self.froth_line, &ink::ink(points, false, weights, dials), dials);
    }

    pub fn add_glints(&mut self, heads: impl Iterator<Item = Circle>, dials: &Dials) {
        let glint = |head: Circle| {
            let size = head.radius * TONES.glinting.at(head.radius / dials.unit) * TONES.glint_dial.at(dials.shine);
            let (light, [major, minor]) = (dials.towards_light(head.center), TONES.glint);
            let centre = head.center + light * TONES.glint_offset * head.radius;
            (size > 0.0).then(|| brush::oval(centre, light.turn_90() * major * size, minor * size))
        };
        curves(&mut self.glints, &Vec::from_iter(heads.filter_map(glint)), dials);
    }

    pub fn merge(&mut self, other: Self) {
        let Self { fill, shade, ribs, edge, shadow, lit, streaks, glints, line, froth, froth_line } = other;
        self.fill.extend(fill);
        self.shade.extend(shade);
        self.ribs.extend(ribs);
        self.edge.extend(edge);
        self.froth_line.extend(froth_line);
        self.shadow.extend(shadow);
        self.lit.extend(lit);
        self.streaks.extend(streaks);
        self.glints.extend(glints);
        self.line.extend(line);
        self.froth.extend(froth);
    }

    /// Drops keep all their tones in their own pass.
    pub fn layers(self, name: &str, are_drops: bool, palette: &Palette) -> Vec<Layer> {
        let fill = Arc::new(self.fill);
        let recipes = [
            ("", Pass::Fill, palette.fill, fill.clone(), false),
            (" inside", Pass::Tones, palette.shade, self.shade.into(), true),
            (" ribs", Pass::Tones, palette.fill, self.ribs.into(), true),
            (" edge", Pass::Tones, palette.lit, self.edge.into(), true),
            (" shadow", Pass::Tones, palette.shade, self.shadow.into(), true),
            (" flow lines", Pass::Tones, palette.lit, self.streaks.into(), true),
            (" rim", Pass::Tones, palette.lit, self.lit.into(), true),
            (" glints", Pass::Highlights, palette.highlight, self.glints.into(), true),
            (" line", Pass::Line, palette.ink, self.line.into(), false),
            (" foam", Pass::Highlights, palette.froth, self.froth.into(), false),
            (" foam line", Pass::Line, palette.ink, self.froth_line.into(), false),
        ];
        let layers =
            recipes.into_iter().filter(|recipe| !recipe.3.is_empty()).map(|(part, pass, color, shape, is_clipped)| {
                let layer = Layer::new(
                    &format!("{name}{part}"),
                    if are_drops { Pass::Drops } else { pass },
                    vec![Mark::fill(shape, color)],
                );
                if is_clipped { layer.inside(&fill) } else { layer }
            });
        layers.collect()
    }
}

/// Inside `shape`, this fills what a copy that is moved by `shift` leaves bare.
fn crescent(shape: &BezPath, shift: Vec2) -> BezPath {
    match shift == Vec2::ZERO {
        true => BezPath::new(),
        false => shape.iter().chain(Affine::translate(shift) * shape.reverse_subpaths()).collect(),
    }
}
