//! Sets, moves and removes keys.

use crate::scene::Frame;
use crate::scene::channel::{Value, ValueMut};
use crate::scene::element::Element;
use crate::scene::keys::{Ease, Key, Keyable, Keyed};

/// When a value is being set, and whether that may give it its first keys.
#[derive(Clone, Copy, Debug)]
pub struct Moment {
    pub frame: Frame,
    /// With auto-key: the frame on which a plain value is keyed as it was, so that one change makes a move.
    pub key_from: Option<Frame>,
}

impl Moment {
    /// An element's move starts no earlier than the element does.
    pub fn for_element(self, element: &Element) -> Self {
        Self { key_from: self.key_from.map(|from| element.span(from)[0]), ..self }
    }
}

impl<T: Keyable> Keyed<T> {
    /// Makes the value `value` at the moment. One that has keys gets a key there.
    pub fn set(&mut self, moment: Moment, value: T) {
        if self.within(moment.frame, 0.0) == value {
            return;
        }
        match (&*self, moment.key_from) {
            (Self::Fixed(_), None) => return *self = Self::Fixed(value),
            (Self::Fixed(_), Some(from)) => self.add_key(from.min(moment.frame)),
            (Self::Keys { .. }, _) => {}
        }
        self.put_value(moment.frame, value);
    }

    fn copy_key(&mut self, source: &Self, from: Frame, to: Frame) {
        if let Some(key) = source.keys().iter().find(|key| key.frame == from) {
            self.put(Key { frame: to, ..key.clone() });
        }
    }
}

/// What can be done to keys without knowing what they hold.
pub trait Keys {
    fn frames(&self) -> Vec<Frame>;
    /// Keys the value as it is on `frame`.
    fn add_key(&mut self, frame: Frame);
    /// The last key to go leaves its value behind.
    fn remove_key(&mut self, frame: Frame);
    /// The ease of the key on or before `frame`.
    fn ease(&self, frame: Frame) -> Ease;
    fn set_ease(&mut self, frame: Frame, ease: Ease);
    /// Moves keys from and to these frames, all at once. A key that is landed on is replaced.
    fn move_keys(&mut self, moves: &[(Frame, Frame)]);
}

impl<T: Keyable> Keys for Keyed<T> {
    fn frames(&self) -> Vec<Frame> {
        self.keys().iter().map(|key| key.frame).collect()
    }

    fn add_key(&mut self, frame: Frame) {
        self.put_value(frame, self.within(frame, 0.0));
    }

    fn remove_key(&mut self, frame: Frame) {
        let keys: Vec<Key<T>> = self.keys().iter().filter(|key| key.frame != frame).cloned().collect();
        *self = if keys.is_empty() { Self::Fixed(self.first().clone()) } else { self.with_keys(keys) };
    }

    fn ease(&self, frame: Frame) -> Ease {
        self.ease_on(frame)
    }

    fn set_ease(&mut self, frame: Frame, ease: Ease) {
        if let Some(key) = self.keys().iter().find(|key| key.frame == frame) {
            self.put(Key { ease, ..key.clone() });
        }
    }

    fn move_keys(&mut self, moves: &[(Frame, Frame)]) {
        let source = self.clone();
        moves.iter().for_each(|&(from, _)| self.remove_key(from));
        moves.iter().for_each(|&(from, to)| self.copy_key(&source, from, to));
    }
}

impl ValueMut<'_> {
    pub fn keys(&mut self) -> &mut dyn Keys {
        match self {
            Self::Number(keyed) => *keyed,
            Self::Pair(keyed) => *keyed,
            Self::Path(keyed) => *keyed,
        }
    }

    /// Copies the key of `source` on `from` to the frame `to`, if the two hold the same type.
    pub fn copy_key(&mut self, source: Value, from: Frame, to: Frame) {
        match (self, source) {
            (Self::Number(keyed), Value::Number(source)) => keyed.copy_key(source, from, to),
            (Self::Pair(keyed), Value::Pair(source)) => keyed.copy_key(source, from, to),
            (Self::Path(keyed), Value::Path(source)) => keyed.copy_key(source, from, to),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pairs(keyed: &Keyed<f64>) -> Vec<(Frame, f64)> {
        keyed.keys().iter().map(|key| (key.frame, key.value)).collect()
    }

    #[test]
    fn auto_key_turns_one_change_into_a_move() {
        let mut value = Keyed::Fixed(3.0);
        value.set(Moment { frame: 9, key_from: None }, 4.0);
        assert_eq!(value, Keyed::Fixed(4.0));
        value.set(Moment { frame: 9, key_from: Some(2) }, 5.0);
        value.set(Moment { frame: 6, key_from: None }, 0.0);
        assert_eq!(pairs(&value), [(2, 4.0), (6, 0.0), (9, 5.0)]);
    }

    #[test]
    fn keys_move_together_and_the_last_leaves_its_value() {
        let mut value = Keyed::Fixed(1.0);
        value.set(Moment { frame: 2, key_from: Some(1) }, 2.0);
        value.move_keys(&[(1, 2), (2, 3)]);
        assert_eq!(pairs(&value), [(2, 1.0), (3, 2.0)]);
        value.move_keys(&[(3, 2)]);
        value.remove_key(2);
        assert_eq!(value, Keyed::Fixed(2.0));
    }
}
