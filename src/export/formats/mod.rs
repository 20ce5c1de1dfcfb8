//! The formats. To add one, write its [`Writer`] in a file here, and give it a line in the table.

mod apng;
mod atlas;
mod gif;
pub mod png;
mod svg;
mod video;

use std::path::Path;

use super::output::Output;
use super::writer::{self, Writer};
use super::{Plan, Report, Result, Watcher};
use crate::disk;

macro_rules! formats {
    ($($name:ident: $writer:ty,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Format {
            $($name,)*
        }

        impl Format {
            pub const ALL: [Self; [$(Self::$name),*].len()] = [$(Self::$name),*];

            pub fn extension(self) -> &'static str {
                match self { $(Self::$name => <$writer>::EXTENSION,)* }
            }

            pub fn about(self) -> &'static str {
                match self { $(Self::$name => <$writer>::ABOUT,)* }
            }

            /// Whether each frame is a file of its own.
            pub fn is_sequence(self) -> bool {
                match self { $(Self::$name => <$writer>::IS_SEQUENCE,)* }
            }

            pub(super) fn check(self, plan: &Plan) -> Result<()> {
                match self { $(Self::$name => <$writer>::check(plan),)* }
            }

            pub(super) fn export(self, plan: Plan, output: &Output, watcher: Watcher) -> Result<Report> {
                match self { $(Self::$name => writer::export::<$writer>(plan, output, watcher),)* }
            }
        }
    };
}

formats! {
    Png: png::PngSequence,
    Svg: svg::SvgSequence,
    Gif: gif::Gif,
    Apng: apng::Apng,
    Atlas: atlas::AtlasWriter,
    ProRes: video::Video<video::ProRes>,
    Vp9: video::Video<video::Vp9>,
    H264: video::Video<video::H264>,
}

impl Format {
    /// The format that the file's extension picks, in either case.
    pub fn of(file: &Path) -> Option<Self> {
        Self::ALL.into_iter().find(|format| disk::has_extension(file, &[format.extension()]))
    }

    /// Such as ".png (PNG sequence), .gif (animated GIF)".
    pub fn list() -> String {
        Self::ALL.map(|format| format!(".{} ({})", format.extension(), format.about())).join(", ")
    }
}
