//! Turns an element over, or end for end.

use kurbo::Point;

use crate::geom::path::Path;
use crate::scene::channel::{Channels, Quantity, ValueMut};
use crate::scene::element::Element;
use crate::scene::fields::Mirror;
use crate::scene::keys::{pair, vector};

impl Element {
    /// Mirrors it and all its motion about `centre`: left to right, or else top to bottom.
    pub fn mirror(&mut self, centre: Point, sideways: bool) {
        let mirror = Mirror { centre, sideways };
        let effects_pivot = self.effect().map(|_| self.common.pivot.clone());
        for channel in self.channels_mut() {
            match (channel.value, channel.spec.quantity) {
                (ValueMut::Path(path), _) => path.change_all(|path| mirror.path(path)),
                (ValueMut::Pair(value), quantity) => {
                    let map = if quantity == Quantity::Point { mirror.affine() } else { mirror.flip() };
                    value.change_all(|&[x, y]| pair((map * Point::new(x, y)).to_vec2()));
                }
                (ValueMut::Number(angle), Quantity::Angle) => angle.change_all(|angle| 0.0 - angle),
                (ValueMut::Number(_), _) => {}
            }
        }
        self.kind.mirror(mirror);
        // An effect's drawings are not its own to move. They turn over about its pivot, and its offset does the rest.
        if let Some(pivot) = effects_pivot {
            let at = pivot.as_ref().map_or(Point::ZERO, |pivot| vector(*pivot.first()).to_point());
            self.common.pivot = pivot;
            self.common.offset.change_all(|&offset| pair(vector(offset) + (mirror.affine() * at - at)));
            if !sideways {
                let half_turn = if *self.common.rotation.first() > 0.0 { -180.0 } else { 180.0 };
                self.common.rotation.change_all(|angle| angle + half_turn);
            }
        }
    }

    /// Makes its path run the other way.
    pub fn reverse(&mut self) {
        if let Some(path) = self.path_mut() {
            path.change_all(|path| Path::exact(path.curves().reverse_subpaths()));
        }
        self.kind.reverse();
    }
}
