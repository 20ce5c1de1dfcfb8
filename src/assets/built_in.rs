//! The pictures that presets show. A scene names one as `preset:/dancer/1.png`, wherever it is saved.

use std::path::{Path, PathBuf};

macro_rules! sequence {
    ($folder:literal: $($number:literal)*) => {
        &[$((
            concat!("preset:/", $folder, "/", $number, ".png"),
            include_bytes!(concat!("../../presets/", $folder, "/", $number, ".png")),
        )),*]
    };
}

const PICTURES: &[(&str, &[u8])] =
    sequence!("dancer": 1 3 5 7 9 11 13 15 17 19 21 23 25 27 29 31 33 35 37 39 41 43 45 47);

pub fn names() -> impl Iterator<Item = PathBuf> {
    PICTURES.iter().map(|(name, _)| name.into())
}

pub fn bytes(name: &Path) -> Option<&'static [u8]> {
    PICTURES.iter().find(|(known, _)| name == Path::new(known)).map(|&(_, bytes)| bytes)
}
