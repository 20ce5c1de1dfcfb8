//! In-betweens of smoke and fire.

use std::collections::HashMap;

use super::Tween;
use crate::gas::air::Density;
use crate::gas::{Marker, Record};

impl Tween {
    pub(in crate::take) fn gas(self, before: &Record, after: &Record) -> Record {
        let mut later: HashMap<(u64, u8), &Marker> = after.markers.iter().map(|it| ((it.id, it.copy), it)).collect();
        let old = |marker: &Marker| match later.remove(&(marker.id, marker.copy)) {
            Some(later) => self.marker(marker, later),
            None => coasted(marker, self.fraction * self.seconds),
        };
        let mut markers = Vec::from_iter(before.markers.iter().map(old));
        let new = after.markers.iter().filter(|marker| later.contains_key(&(marker.id, marker.copy)));
        markers.extend(new.map(|marker| coasted(marker, (self.fraction - 1.0) * self.seconds)));
        markers.retain(|marker| (0.0..marker.life).contains(&marker.age));
        Record { markers, densities: Density::between(&before.densities, &after.densities, self.fraction) }
    }

    fn marker(self, from: &Marker, to: &Marker) -> Marker {
        Marker {
            role: from.role.mix(to.role, self.fraction),
            position: from.position.lerp(to.position, self.fraction),
            velocity: from.velocity.lerp(to.velocity, self.fraction),
            radius: self.mix(from.radius, to.radius),
            scale: self.mix(from.scale, to.scale),
            age: self.mix(from.age, to.age),
            life: self.mix(from.life, to.life),
            shape_age: self.mix(from.shape_age, to.shape_age),
            angle: self.mix(from.angle, to.angle),
            weight: self.mix(from.weight, to.weight),
            ..*from
        }
    }
}

/// A marker that only one of the records has, `seconds` on.
fn coasted(marker: &Marker, seconds: f32) -> Marker {
    let position = marker.position + marker.velocity * seconds;
    Marker { position, age: marker.age + seconds, shape_age: marker.shape_age + seconds, ..*marker }
}
