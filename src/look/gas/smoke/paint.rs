//! A puff's body and its tones, each as the distance inside it.

use glam::{FloatExt, Vec2};

use super::brush::{Brush, FAR, Lobe, change, max, min, soft_max};
use super::figure::Figure;
use super::{Dials, Tone};
use crate::geom::ease::smoothstep_between as ease;
use crate::geom::field::{Field, Lattice};

/// At full shadow the light is moved this many radii off a puff in the open, and off one deep in the shade of others.
const SHADOW: [f32; 2] = [0.75, 2.4];
/// The widest lit rim, in radii.
const RIM: f32 = 0.24;

impl Figure {
    /// As if it were moved by the brush's shift.
    pub fn body(&self, lattice: Lattice, brush: Brush, dials: &Dials) -> Field {
        let mut field = Field::filled(lattice, FAR);
        self.lobes.iter().for_each(|lobe| brush.lobe(&mut field, lobe));
        self.strokes.iter().for_each(|stroke| brush.stroke(&mut field, stroke));
        if let Some(hole) = self.hole {
            // The horns that it leaves are blunted, or they would be barbs.
            let blunt = 1.5 * lattice.step as f32 + self.radius * self.girth * (0.1 + 0.15 * dials.smoothness);
            // It starts from below the surface, so that it is not there all at once.
            let hole = Lobe { at: hole.at + brush.shift, radius: hole.radius - max(0.0, blunt - hole.radius), ..hole };
            let (area, inside) = (hole.bounds().inset(f64::from(0.7 * self.radius)), hole.distance());
            change(&mut field, area, |node, value| -soft_max(-value, inside(node), blunt));
        }
        for wall in self.wall.into_iter().chain(self.second_wall) {
            let corner = 0.12 * self.radius * (1.0 - self.wear);
            change(&mut field, lattice.bounds(), |node, value| {
                -soft_max(-value, -wall.clearance(node - brush.shift), corner)
            });
        }
        field
    }

    /// It need not stop at the body's edge.
    pub fn tone(&self, tone: Tone, lattice: Lattice, brush: Brush, dials: &Dials) -> Option<Field> {
        match tone {
            Tone::Shade => (dials.shadow > 0.0).then(|| self.shade(lattice, brush, dials)),
            Tone::Rim => (dials.rim > 0.0).then(|| self.rim(lattice, brush, dials)),
            _ => self.hot(tone as usize - Tone::Dull as usize, lattice, brush, dials),
        }
    }

    /// All but what catches the light: its own lobes, moved that way and turned a little. Big ones are moved least.
    fn shade(&self, lattice: Lattice, brush: Brush, dials: &Dials) -> Field {
        let (mut light, radius, sunward) = (Field::filled(lattice, FAR), self.radius, self.sunward);
        let (thickness, whole) = (radius * self.girth, ease(0.35, 1.0, self.girth));
        let depth = dials.shadow * SHADOW[0].lerp(SHADOW[1], self.gloom * self.gloom) * thickness;
        let (turn, spare) =
            (Vec2::from_angle(0.3 * self.hand * dials.shadow * whole), 0.2 * thickness * ease(0.2, 0.0, dials.shadow));
        for lobe in &self.lobes {
            let moved = sunward * depth * (1.35 - min(lobe.radius / radius, 0.5));
            let at = self.at + turn.rotate(lobe.at - self.at) + moved;
            brush.lobe(&mut light, &Lobe { at, radius: lobe.radius + spare, ..*lobe });
        }
        // The side that faces the light has no flecks of shade.
        let at = self.at + sunward * (depth + (2.4 - 1.5 * whole) * radius);
        brush.lobe(&mut light, &Lobe::round(at, 1.15 * radius * ease(0.0, 0.3, whole)));
        for stroke in &self.strokes {
            let lit = Vec::from_iter(
                stroke.iter().map(|&(at, width)| (at + sunward * min(0.8 * depth, 1.2 * width), width + spare)),
            );
            brush.stroke(&mut light, &lit);
        }
        // The roof of a hole is in shade too.
        if let Some(hole) = self.hole {
            let roof = dials.shadow * 0.45 * min(hole.radius, thickness);
            let roof = Lobe { at: hole.at + sunward * (1.5 * roof), radius: hole.radius - 0.5 * roof, ..hole };
            let (area, inside) = (roof.bounds().inset(f64::from(brush.margin)), roof.distance());
            change(&mut light, area, |node, value| min(value, -inside(node)));
        }
        light.values.iter_mut().for_each(|value| *value = -*value);
        light
    }

    fn rim(&self, lattice: Lattice, brush: Brush, dials: &Dials) -> Field {
        let width = RIM * dials.rim * self.radius * self.girth;
        let spare = width * (0.8 + 1.6 * self.gloom);
        let brush = Brush { shift: -self.sunward * (2.0 * width), margin: brush.margin + spare };
        self.body(lattice, brush, dials).map(|distance| -distance - spare)
    }
}
