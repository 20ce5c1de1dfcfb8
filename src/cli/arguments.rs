//! The commands and their flags.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};
use clap_complete::Shell;

use super::freezing::FreezeFlags;
use crate::assets::svg::ImportAs;
use crate::export::Format;
use crate::scene::export::Layout;
use crate::scene::frames::Frames;
use crate::scene::look::LookKind;
use crate::scene::pass::ExportPass;
use crate::scene::sprite;

/// Draw a line, and water, smoke or fire follows it.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
pub struct Arguments {
    /// A scene file or a preset to open in the app
    pub scene: Option<PathBuf>,
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Export a shot as pictures, an animation, an atlas or a video
    Render(RenderFlags),
    /// Write each frame's particles as CSV
    Dump(DumpFlags),
    /// Validate a scene without simulating it
    Check {
        /// A scene file, or a preset's name
        scene: PathBuf,
    },
    /// Make a scene from an SVG file
    Import(ImportFlags),
    /// Write an Open Job Description template that splits a shot over a render farm
    Farm(FarmFlags),
    /// Store a scene's take beside it, so that approved frames can no longer change
    Freeze(FreezeFlags),
    /// Let a frozen scene be simulated again
    Unfreeze {
        /// A scene file
        scene: PathBuf,
    },
    /// Make a scene for a game's one-shot effect
    Sprite(SpriteFlags),
    /// List the scenes that are built in
    Presets,
    /// Print a JSON Schema of the scene file
    Schema,
    /// Print a script that completes commands and flags in a shell
    Completions { shell: Shell },
}

/// What to simulate.
#[derive(Args)]
pub struct TakeFlags {
    /// A scene file, or a preset's name
    pub scene: PathBuf,
    /// Such as 1-24 or 1,12,24
    #[arg(long)]
    pub frames: Option<Frames>,
    /// Another take of the same shot
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// The result is the same for any number [default: every core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
}

#[derive(Args)]
#[command(after_help = "A flag that is left out takes its value from the scene's export settings.")]
pub struct RenderFlags {
    #[arg(short, long, value_name = "OUT", allow_hyphen_values = true, help = output_help())]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub take: TakeFlags,
    /// How every material is drawn
    #[arg(long, value_parser = one_of(LookKind::ALL, LookKind::name))]
    pub look: Option<LookKind>,
    /// Exported pixels to a canvas pixel
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    pub scale: Option<f64>,
    /// The part of the canvas to export
    #[arg(long, value_name = "X,Y,W,H", value_parser = rectangle, allow_hyphen_values = true)]
    pub crop: Option<[f64; 4]>,
    /// Hold each drawing for N frames, counting from frame 1
    #[arg(long, value_name = "N")]
    pub step: Option<u32>,
    /// Make the frames a seamless cycle
    #[arg(long = "loop", overrides_with = "no_loop")]
    pub looped: bool,
    /// Export the take as it is, though the scene asks for a loop
    #[arg(long)]
    pub no_loop: bool,
    /// The number in the first file's name
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub start_number: Option<i32>,
    #[arg(long, value_name = "PASS,..", value_delimiter = ',', value_parser = pass, help = passes_help())]
    pub passes: Option<Vec<ExportPass>>,
    /// Let obstacles cut holes in the picture
    #[arg(long)]
    pub holdouts: bool,
    /// How an atlas is laid out
    #[arg(long, value_name = "LAYOUT", value_parser = one_of(Layout::ALL, Layout::name))]
    pub atlas: Option<Layout>,
}

#[derive(Args)]
pub struct DumpFlags {
    /// The folder for 0001.csv and so on
    #[arg(short, long, value_name = "DIR", allow_hyphen_values = true)]
    pub output: PathBuf,
    #[command(flatten)]
    pub take: TakeFlags,
}

#[derive(Args)]
pub struct ImportFlags {
    /// An SVG file
    pub art: PathBuf,
    /// What the artwork becomes
    #[arg(long = "as", value_name = "KIND", value_parser = one_of(ImportAs::ALL, ImportAs::name))]
    pub kind: ImportAs,
    /// The scene file to make. It must not exist yet
    #[arg(short, long, value_name = "SCENE", allow_hyphen_values = true)]
    pub output: PathBuf,
}

#[derive(Args)]
pub struct SpriteFlags {
    /// The scene file to make. It must not exist yet
    #[arg(short, long, value_name = "SCENE", allow_hyphen_values = true)]
    pub output: PathBuf,
    /// The side of the canvas, in pixels
    #[arg(long, value_name = "N", default_value_t = sprite::USUAL_SIDE)]
    pub size: u32,
}

#[derive(Args)]
pub struct FarmFlags {
    /// A scene file, or a preset's name
    pub scene: PathBuf,
    /// The template to write [default: NAME.job.json, beside the scene]
    #[arg(short, long, value_name = "TEMPLATE", allow_hyphen_values = true)]
    pub output: Option<PathBuf>,
    /// What the tasks export to, as for render
    #[arg(long, value_name = "OUT", allow_hyphen_values = true)]
    pub render_to: Option<PathBuf>,
    /// The frames in each task
    #[arg(long, value_name = "N", default_value = "24")]
    pub chunk: NonZeroUsize,
}

fn output_help() -> String {
    let formats = Format::list();
    format!("Such as shot.####.png, with #### for the frame's number. The extension picks the format: {formats}")
}

fn passes_help() -> String {
    format!("Write each of these to files of its own: {}", ExportPass::list())
}

fn pass(name: &str) -> Result<ExportPass, String> {
    name.to_owned().try_into()
}

/// A flag that takes one of `values`, by name. The help and the errors list them.
fn one_of<T: Copy + Send + Sync + 'static>(
    values: impl IntoIterator<Item = T>,
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    let values = Vec::from_iter(values);
    PossibleValuesParser::new(values.iter().copied().map(name))
        .try_map(move |chosen| values.iter().copied().find(|&value| name(value) == chosen).ok_or("it is unknown"))
}

fn rectangle(text: &str) -> Result<[f64; 4], &'static str> {
    let numbers: Option<Vec<f64>> = text.split(',').map(|number| number.trim().parse().ok()).collect();
    numbers
        .and_then(|numbers| numbers.try_into().ok())
        .ok_or("write left, top, width and height, such as 0,540,960,540")
}
