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
        brush.stroke(&mut field, &self.tail);
        if let Some(bite) = self.bite {
            let blunt = 1.5 * lattice.step as f32 + self.radius * 0.08 * dials.smoothness * (1.0 - self.wear);
            // It starts from below the surface, so that it is not there all at once.
            let bite = Lobe { at: bite.at + brush.shift, radius: bite.radius - max(0.0, blunt - bite.radius), ..bite };
            let (area, inside) = (bite.bounds().inset(f64::from(0.7 * self.radius)), bite.distance());
            change(&mut field, area, |node, value| -soft_max(-value, inside(node), blunt));
        }
        if !self.wisps.is_empty() {
            let fillet = 0.14 * self.radius * ease(0.0, 0.3, self.wear) * ease(0.9, 0.6, self.wear);
            let (mut wisps, brush) = (Field::filled(lattice, FAR), Brush { margin: brush.margin + fillet, ..brush });
            self.wisps.iter().for_each(|wisp| brush.stroke(&mut wisps, wisp));
            field.values.iter_mut().zip(wisps.values).for_each(|(value, wisp)| *value = soft_max(*value, wisp, fillet));
        }
        if let Some(wall) = self.wall {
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
        let depth =
            dials.shadow * SHADOW[0].lerp(SHADOW[1], self.gloom * self.gloom) * radius * ease(1.1, 0.4, self.wear);
        let (turn, spare) =
            (Vec2::from_angle(0.3 * self.hand * dials.shadow), 0.2 * radius * ease(0.2, 0.0, dials.shadow));
        for lobe in &self.lobes[1..] {
            let moved = sunward * depth * (1.35 - min(lobe.radius / radius, 0.5));
            brush.lobe(&mut light, &Lobe::round(self.at + turn.rotate(lobe.at - self.at) + moved, lobe.radius + spare));
        }
        brush.lobe(&mut light, &Lobe::round(self.at + sunward * (1.15 * depth), self.lobes[0].radius + spare));
        brush.lobe(
            &mut light,
            &Lobe::round(self.at + sunward * (depth + 0.9 * radius), (1.15 + 0.8 * ease(0.5, 1.0, self.wear)) * radius),
        );
        Brush { shift: sunward * (0.4 * depth), ..brush }.stroke(&mut light, &self.tail);
        // The roof of a hollow is in shade too.
        if let Some(bite) = self.bite {
            let roof = dials.shadow * 0.45 * min(bite.radius, radius * (1.0 - self.wear));
            let radius = bite.radius * ease(1.0, 0.55, self.wear) - 0.5 * roof;
            let roof = Lobe { at: bite.at + sunward * (1.5 * roof), radius, ..bite };
            let (area, inside) = (roof.bounds().inset(f64::from(brush.margin)), roof.distance());
            change(&mut light, area, |node, value| min(value, -inside(node)));
        }

        light.values.iter_mut().for_each(|value| *value = -*value);
        light
    }

    fn rim(&self, lattice: Lattice, brush: Brush, dials: &Dials) -> Field {
        let width = RIM * dials.rim * self.radius * (1.0 - 0.6 * self.wear);
        let spare = width * (0.8 + 1.6 * self.gloom);
        let brush = Brush { shift: -self.sunward * (2.0 * width), margin: brush.margin + spare };
        self.body(lattice, brush, dials).map(|distance| -distance - spare)
    }
}
