//! The means to give every number that shapes a mark a name.

use crate::geom::ease::smoothstep_between;
use crate::scene::Canvas;

/// Declares a struct of settings and the one constant of it, so that each value stands beside its meaning.
macro_rules! settings {
    ($(#[$doc:meta])* MIST: $name:ident { $($(#[$about:meta])* $field:ident: $kind:ty = $value:expr,)* }) => {
        struct $name { $($field: $kind,)* }
        static MIST: std::sync::LazyLock<$name> = std::sync::LazyLock::new(|| {
            #[allow(unused_imports)] use crate::look::tuning::{Tune as _, NoTune as _};
            let mut it = $name { $($field: $value,)* };
            let text = crate::look::tuning::source(file!(), stringify!($name));
            $( (&mut it.$field).tune(&mut crate::look::tuning::numbers(&text, stringify!($field))); )*
            it
        });
    };
    ($(#[$doc:meta])* BURST: $name:ident { $($(#[$about:meta])* $field:ident: $kind:ty = $value:expr,)* }) => {
        struct $name { $($field: $kind,)* }
        static BURST: std::sync::LazyLock<$name> = std::sync::LazyLock::new(|| {
            #[allow(unused_imports)] use crate::look::tuning::{Tune as _, NoTune as _};
            let mut it = $name { $($field: $value,)* };
            let text = crate::look::tuning::source(file!(), stringify!($name));
            $( (&mut it.$field).tune(&mut crate::look::tuning::numbers(&text, stringify!($field))); )*
            it
        });
    };
    ($(#[$doc:meta])* PLUME: $name:ident { $($(#[$about:meta])* $field:ident: $kind:ty = $value:expr,)* }) => {
        struct $name { $($field: $kind,)* }
        static PLUME: std::sync::LazyLock<$name> = std::sync::LazyLock::new(|| {
            #[allow(unused_imports)] use crate::look::tuning::{Tune as _, NoTune as _};
            let mut it = $name { $($field: $value,)* };
            let text = crate::look::tuning::source(file!(), stringify!($name));
            $( (&mut it.$field).tune(&mut crate::look::tuning::numbers(&text, stringify!($field))); )*
            it
        });
    };
    ($(#[$doc:meta])* LOBE: $name:ident { $($(#[$about:meta])* $field:ident: $kind:ty = $value:expr,)* }) => {
        struct $name { $($field: $kind,)* }
        static LOBE: std::sync::LazyLock<$name> = std::sync::LazyLock::new(|| {
            #[allow(unused_imports)] use crate::look::tuning::{Tune as _, NoTune as _};
            let mut it = $name { $($field: $value,)* };
            let text = crate::look::tuning::source(file!(), stringify!($name));
            $( (&mut it.$field).tune(&mut crate::look::tuning::numbers(&text, stringify!($field))); )*
            it
        });
    };
    ($(#[$doc:meta])* BITE: $name:ident { $($(#[$about:meta])* $field:ident: $kind:ty = $value:expr,)* }) => {
        struct $name { $($field: $kind,)* }
        static BITE: std::sync::LazyLock<$name> = std::sync::LazyLock::new(|| {
            #[allow(unused_imports)] use crate::look::tuning::{Tune as _, NoTune as _};
            let mut it = $name { $($field: $value,)* };
            let text = crate::look::tuning::source(file!(), stringify!($name));
            $( (&mut it.$field).tune(&mut crate::look::tuning::numbers(&text, stringify!($field))); )*
            it
        });
    };
    ($(#[$doc:meta])* SCOOP: $name:ident { $($(#[$about:meta])* $field:ident: $kind:ty = $value:expr,)* }) => {
        struct $name { $($field: $kind,)* }
        static SCOOP: std::sync::LazyLock<$name> = std::sync::LazyLock::new(|| {
            #[allow(unused_imports)] use crate::look::tuning::{Tune as _, NoTune as _};
            let mut it = $name { $($field: $value,)* };
            let text = crate::look::tuning::source(file!(), stringify!($name));
            $( (&mut it.$field).tune(&mut crate::look::tuning::numbers(&text, stringify!($field))); )*
            it
        });
    };
    ($(#[$doc:meta])* SPECK: $name:ident { $($(#[$about:meta])* $field:ident: $kind:ty = $value:expr,)* }) => {
        struct $name { $($field: $kind,)* }
        static SPECK: std::sync::LazyLock<$name> = std::sync::LazyLock::new(|| {
            #[allow(unused_imports)] use crate::look::tuning::{Tune as _, NoTune as _};
            let mut it = $name { $($field: $value,)* };
            let text = crate::look::tuning::source(file!(), stringify!($name));
            $( (&mut it.$field).tune(&mut crate::look::tuning::numbers(&text, stringify!($field))); )*
            it
        });
    };
    ($(#[$doc:meta])* FALL: $name:ident { $($(#[$about:meta])* $field:ident: $kind:ty = $value:expr,)* }) => {
        struct $name { $($field: $kind,)* }
        static FALL: std::sync::LazyLock<$name> = std::sync::LazyLock::new(|| {
            #[allow(unused_imports)] use crate::look::tuning::{Tune as _, NoTune as _};
            let mut it = $name { $($field: $value,)* };
            let text = crate::look::tuning::source(file!(), stringify!($name));
            $( (&mut it.$field).tune(&mut crate::look::tuning::numbers(&text, stringify!($field))); )*
            it
        });
    };
    ($(#[$doc:meta])* STREAK: $name:ident { $($(#[$about:meta])* $field:ident: $kind:ty = $value:expr,)* }) => {
        struct $name { $($field: $kind,)* }
        static STREAK: std::sync::LazyLock<$name> = std::sync::LazyLock::new(|| {
            #[allow(unused_imports)] use crate::look::tuning::{Tune as _, NoTune as _};
            let mut it = $name { $($field: $value,)* };
            let text = crate::look::tuning::source(file!(), stringify!($name));
            $( (&mut it.$field).tune(&mut crate::look::tuning::numbers(&text, stringify!($field))); )*
            it
        });
    };
    ($(#[$doc:meta])* WHIP: $name:ident { $($(#[$about:meta])* $field:ident: $kind:ty = $value:expr,)* }) => {
        struct $name { $($field: $kind,)* }
        static WHIP: std::sync::LazyLock<$name> = std::sync::LazyLock::new(|| {
            #[allow(unused_imports)] use crate::look::tuning::{Tune as _, NoTune as _};
            let mut it = $name { $($field: $value,)* };
            let text = crate::look::tuning::source(file!(), stringify!($name));
            $( (&mut it.$field).tune(&mut crate::look::tuning::numbers(&text, stringify!($field))); )*
            it
        });
    };
    ($(#[$doc:meta])* SHED: $name:ident { $($(#[$about:meta])* $field:ident: $kind:ty = $value:expr,)* }) => {
        struct $name { $($field: $kind,)* }
        static SHED: std::sync::LazyLock<$name> = std::sync::LazyLock::new(|| {
            #[allow(unused_imports)] use crate::look::tuning::{Tune as _, NoTune as _};
            let mut it = $name { $($field: $value,)* };
            let text = crate::look::tuning::source(file!(), stringify!($name));
            $( (&mut it.$field).tune(&mut crate::look::tuning::numbers(&text, stringify!($field))); )*
            it
        });
    };
    ($(#[$doc:meta])* SLIT: $name:ident { $($(#[$about:meta])* $field:ident: $kind:ty = $value:expr,)* }) => {
        struct $name { $($field: $kind,)* }
        static SLIT: std::sync::LazyLock<$name> = std::sync::LazyLock::new(|| {
            #[allow(unused_imports)] use crate::look::tuning::{Tune as _, NoTune as _};
            let mut it = $name { $($field: $value,)* };
            let text = crate::look::tuning::source(file!(), stringify!($name));
            $( (&mut it.$field).tune(&mut crate::look::tuning::numbers(&text, stringify!($field))); )*
            it
        });
    };
    ($(#[$doc:meta])* CLAW: $name:ident { $($(#[$about:meta])* $field:ident: $kind:ty = $value:expr,)* }) => {
        struct $name { $($field: $kind,)* }
        static CLAW: std::sync::LazyLock<$name> = std::sync::LazyLock::new(|| {
            #[allow(unused_imports)] use crate::look::tuning::{Tune as _, NoTune as _};
            let mut it = $name { $($field: $value,)* };
            let text = crate::look::tuning::source(file!(), stringify!($name));
            $( (&mut it.$field).tune(&mut crate::look::tuning::numbers(&text, stringify!($field))); )*
            it
        });
    };
    ($(#[$doc:meta])* KNUCKLE: $name:ident { $($(#[$about:meta])* $field:ident: $kind:ty = $value:expr,)* }) => {
        struct $name { $($field: $kind,)* }
        static KNUCKLE: std::sync::LazyLock<$name> = std::sync::LazyLock::new(|| {
            #[allow(unused_imports)] use crate::look::tuning::{Tune as _, NoTune as _};
            let mut it = $name { $($field: $value,)* };
            let text = crate::look::tuning::source(file!(), stringify!($name));
            $( (&mut it.$field).tune(&mut crate::look::tuning::numbers(&text, stringify!($field))); )*
            it
        });
    };
    ($(#[$doc:meta])* ROW: $name:ident { $($(#[$about:meta])* $field:ident: $kind:ty = $value:expr,)* }) => {
        struct $name { $($field: $kind,)* }
        static ROW: std::sync::LazyLock<$name> = std::sync::LazyLock::new(|| {
            #[allow(unused_imports)] use crate::look::tuning::{Tune as _, NoTune as _};
            let mut it = $name { $($field: $value,)* };
            let text = crate::look::tuning::source(file!(), stringify!($name));
            $( (&mut it.$field).tune(&mut crate::look::tuning::numbers(&text, stringify!($field))); )*
            it
        });
    };
    ($(#[$doc:meta])* BILLOW: $name:ident { $($(#[$about:meta])* $field:ident: $kind:ty = $value:expr,)* }) => {
        struct $name { $($field: $kind,)* }
        static BILLOW: std::sync::LazyLock<$name> = std::sync::LazyLock::new(|| {
            #[allow(unused_imports)] use crate::look::tuning::{Tune as _, NoTune as _};
            let mut it = $name { $($field: $value,)* };
            let text = crate::look::tuning::source(file!(), stringify!($name));
            $( (&mut it.$field).tune(&mut crate::look::tuning::numbers(&text, stringify!($field))); )*
            it
        });
    };
    ($(#[$doc:meta])* CREST: $name:ident { $($(#[$about:meta])* $field:ident: $kind:ty = $value:expr,)* }) => {
        struct $name { $($field: $kind,)* }
        static CREST: std::sync::LazyLock<$name> = std::sync::LazyLock::new(|| {
            #[allow(unused_imports)] use crate::look::tuning::{Tune as _, NoTune as _};
            let mut it = $name { $($field: $value,)* };
            let text = crate::look::tuning::source(file!(), stringify!($name));
            $( (&mut it.$field).tune(&mut crate::look::tuning::numbers(&text, stringify!($field))); )*
            it
        });
    };
    ($(#[$doc:meta])* CHURN: $name:ident { $($(#[$about:meta])* $field:ident: $kind:ty = $value:expr,)* }) => {
        struct $name { $($field: $kind,)* }
        static CHURN: std::sync::LazyLock<$name> = std::sync::LazyLock::new(|| {
            #[allow(unused_imports)] use crate::look::tuning::{Tune as _, NoTune as _};
            let mut it = $name { $($field: $value,)* };
            let text = crate::look::tuning::source(file!(), stringify!($name));
            $( (&mut it.$field).tune(&mut crate::look::tuning::numbers(&text, stringify!($field))); )*
            it
        });
    };
    ($(#[$doc:meta])* WEAR: $name:ident { $($(#[$about:meta])* $field:ident: $kind:ty = $value:expr,)* }) => {
        struct $name { $($field: $kind,)* }
        static WEAR: std::sync::LazyLock<$name> = std::sync::LazyLock::new(|| {
            #[allow(unused_imports)] use crate::look::tuning::{Tune as _, NoTune as _};
            let mut it = $name { $($field: $value,)* };
            let text = crate::look::tuning::source(file!(), stringify!($name));
            $( (&mut it.$field).tune(&mut crate::look::tuning::numbers(&text, stringify!($field))); )*
            it
        });
    };
    ($(#[$doc:meta])* THROWN: $name:ident { $($(#[$about:meta])* $field:ident: $kind:ty = $value:expr,)* }) => {
        struct $name { $($field: $kind,)* }
        static THROWN: std::sync::LazyLock<$name> = std::sync::LazyLock::new(|| {
            #[allow(unused_imports)] use crate::look::tuning::{Tune as _, NoTune as _};
            let mut it = $name { $($field: $value,)* };
            let text = crate::look::tuning::source(file!(), stringify!($name));
            $( (&mut it.$field).tune(&mut crate::look::tuning::numbers(&text, stringify!($field))); )*
            it
        });
    };
    ($(#[$doc:meta])* AMOUNT: $name:ident { $($(#[$about:meta])* $field:ident: $kind:ty = $value:expr,)* }) => {
        struct $name { $($field: $kind,)* }
        static AMOUNT: std::sync::LazyLock<$name> = std::sync::LazyLock::new(|| {
            #[allow(unused_imports)] use crate::look::tuning::{Tune as _, NoTune as _};
            let mut it = $name { $($field: $value,)* };
            let text = crate::look::tuning::source(file!(), stringify!($name));
            $( (&mut it.$field).tune(&mut crate::look::tuning::numbers(&text, stringify!($field))); )*
            it
        });
    };
    ($(#[$doc:meta])* HORN: $name:ident { $($(#[$about:meta])* $field:ident: $kind:ty = $value:expr,)* }) => {
        struct $name { $($field: $kind,)* }
        static HORN: std::sync::LazyLock<$name> = std::sync::LazyLock::new(|| {
            #[allow(unused_imports)] use crate::look::tuning::{Tune as _, NoTune as _};
            let mut it = $name { $($field: $value,)* };
            let text = crate::look::tuning::source(file!(), stringify!($name));
            $( (&mut it.$field).tune(&mut crate::look::tuning::numbers(&text, stringify!($field))); )*
            it
        });
    };
    ($(#[$doc:meta])* TONGUE: $name:ident { $($(#[$about:meta])* $field:ident: $kind:ty = $value:expr,)* }) => {
        struct $name { $($field: $kind,)* }
        static TONGUE: std::sync::LazyLock<$name> = std::sync::LazyLock::new(|| {
            #[allow(unused_imports)] use crate::look::tuning::{Tune as _, NoTune as _};
            let mut it = $name { $($field: $value,)* };
            let text = crate::look::tuning::source(file!(), stringify!($name));
            $( (&mut it.$field).tune(&mut crate::look::tuning::numbers(&text, stringify!($field))); )*
            it
        });
    };
    ($(#[$doc:meta])* MASS: $name:ident { $($(#[$about:meta])* $field:ident: $kind:ty = $value:expr,)* }) => {
        struct $name { $($field: $kind,)* }
        static MASS: std::sync::LazyLock<$name> = std::sync::LazyLock::new(|| {
            #[allow(unused_imports)] use crate::look::tuning::{Tune as _, NoTune as _};
            let mut it = $name { $($field: $value,)* };
            let text = crate::look::tuning::source(file!(), stringify!($name));
            $( (&mut it.$field).tune(&mut crate::look::tuning::numbers(&text, stringify!($field))); )*
            it
        });
    };
    ($(#[$doc:meta])* $constant:ident: $name:ident {
        $($(#[$about:meta])* $field:ident: $kind:ty = $value:expr,)*
    }) => {
        $(#[$doc])*
        struct $name {
            $($(#[$about])* $field: $kind,)*
        }

        const $constant: $name = $name { $($field: $value,)* };
    };
}
pub(crate) use settings;

/// Eases from 0 at its first number to 1 at its second, which may be the smaller. Marks come and go along these, so
/// that none pops.
#[derive(Clone, Copy)]
pub struct Smoothstep(pub f64, pub f64);

impl Smoothstep {
    #[inline]
    pub fn at(self, x: f64) -> f64 {
        smoothstep_between(self.0, self.1, x)
    }

    /// With both numbers counted in `unit`s.
    #[inline]
    pub fn times(self, unit: f64) -> Self {
        Self(self.0 * unit, self.1 * unit)
    }
}

/// Runs straight from its first number at 0 to its second at 1.
#[derive(Clone, Copy)]
pub struct Lerp(pub f64, pub f64);

impl Lerp {
    #[inline]
    pub fn at(self, t: f64) -> f64 {
        self.0 + (self.1 - self.0) * t
    }
}

/// The longer side of the canvas that sizes are given for, in pixels.
const FILM_SIDE: f64 = 1920.0;

/// The canvas's longer side over that of a 1080p frame.
pub fn canvas_scale(canvas: &Canvas) -> f64 {
    canvas.bounds().size().max_side() / FILM_SIDE
}

/// How much marks are scaled for a canvas. Below 1080p it is the square root of `canvas_scale`, since a sprite needs
/// bolder marks than a film frame shrunk to its size.
pub fn mark_scale(canvas: &Canvas) -> f64 {
    canvas_scale(canvas).max(canvas_scale(canvas).sqrt())
}

pub fn source(file: &str, name: &str) -> String {
    let text = std::fs::read_to_string(format!("/work/wt/spray/src/{}", &file[file.find("look/").unwrap()..]))
        .unwrap_or_default();
    text.split_once(&format!(": {name} {{")).map_or("", |it| it.1.split("\n}").next().unwrap()).to_string()
}
pub fn numbers(text: &str, field: &str) -> std::vec::IntoIter<f64> {
    let value = text.split_once(&format!("\n        {field}: ")).map_or("", |it| it.1.split_once(" =").unwrap().1);
    value
        .split(|c: char| !(c.is_ascii_digit() || c == '.' || c == '-'))
        .filter_map(|it| it.parse().ok())
        .take(64)
        .collect::<Vec<f64>>()
        .into_iter()
}
pub trait Tune {
    fn tune(&mut self, from: &mut std::vec::IntoIter<f64>);
}
pub trait NoTune {
    fn tune(&mut self, _: &mut std::vec::IntoIter<f64>) {}
}
impl<T> NoTune for &mut T {}
impl Tune for f64 {
    fn tune(&mut self, from: &mut std::vec::IntoIter<f64>) {
        if let Some(it) = from.next() {
            *self = it
        }
    }
}
impl Tune for u64 {
    fn tune(&mut self, from: &mut std::vec::IntoIter<f64>) {
        if let Some(it) = from.next() {
            *self = it as u64
        }
    }
}
impl Tune for Lerp {
    fn tune(&mut self, from: &mut std::vec::IntoIter<f64>) {
        Tune::tune(&mut self.0, from);
        Tune::tune(&mut self.1, from)
    }
}
impl Tune for Smoothstep {
    fn tune(&mut self, from: &mut std::vec::IntoIter<f64>) {
        Tune::tune(&mut self.0, from);
        Tune::tune(&mut self.1, from)
    }
}
impl<T: Tune, const N: usize> Tune for [T; N] {
    fn tune(&mut self, from: &mut std::vec::IntoIter<f64>) {
        for it in self {
            Tune::tune(it, from)
        }
    }
}
