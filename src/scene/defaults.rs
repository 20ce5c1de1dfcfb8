//! What serde asks for by name: the defaults of fields, and whether one may be left out.

use super::keys::Keyed;

pub fn fixed<const VALUE: u16>() -> Keyed<f64> {
    f64::from(VALUE).into()
}

pub fn yes() -> bool {
    true
}

pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

pub fn one() -> f64 {
    1.0
}

pub fn is_one<T: From<f64> + PartialEq>(value: &T) -> bool {
    *value == one().into()
}
