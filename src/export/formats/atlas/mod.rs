//! Sprite atlases: sheets of drawings, described for Aseprite's readers and for Godot.

mod aseprite;
mod godot;
mod layout;

use std::path::{Path, PathBuf};

use image::{RgbaImage, imageops};
use kurbo::Point;

use super::png::{self, PngSequence};
use crate::disk::{self, Finished};
use crate::export::cel::Cel;
use crate::export::exposure::Exposure;
use crate::export::output::Output;
use crate::export::writer::{Destination, Writer};
use crate::export::{ExportError, Plan, Result, guard};
use crate::scene::export::{Atlas, Layout};
use crate::scene::pass::ExportPass;
use layout::{Arrangement, arrange, fits};

/// The longest side of a drawing before it is trimmed, unless a sheet may be larger. A larger one would take
/// gigabytes to draw, only to be found too large.
const MAX_UNTRIMMED_SIDE: u32 = 8192;

/// What the description files say. Lengths are pixels.
struct SpriteAnimation {
    name: String,
    fps: f64,
    looped: bool,
    /// The size of a drawing before it was trimmed.
    size: [u32; 2],
    /// Within an untrimmed drawing.
    pivot: Point,
    sheets: Vec<SpriteSheet>,
}

struct SpriteSheet {
    /// File names, with no folder.
    image: String,
    description: String,
    size: [u32; 2],
    /// In playing order.
    sprites: Vec<Sprite>,
}

struct Sprite {
    exposure: Exposure,
    /// Its top left corner on the sheet.
    place: [u32; 2],
    /// The same corner in the untrimmed drawing.
    offset: [u32; 2],
    size: [u32; 2],
}

pub struct Trimmed {
    picture: RgbaImage,
    offset: [u32; 2],
}

pub struct AtlasWriter {
    animation: SpriteAnimation,
    /// The sheet being filled. Only this one is held in memory.
    pictures: Vec<RgbaImage>,
    /// For each of its drawings: which of the pictures it is, and that picture's offset.
    drawings: Vec<(Exposure, usize, [u32; 2])>,
    /// Published together at the end, so that sheets and descriptions always match.
    finished: Vec<Finished>,
}

impl Writer for AtlasWriter {
    const EXTENSION: &'static str = "json";
    const ABOUT: &'static str = "sprite atlas";

    type Encoded = Trimmed;

    fn recognises(file: &Path) -> bool {
        if disk::has_extension(file, &["png"]) {
            PngSequence::recognises(file)
        } else if disk::has_extension(file, &["tres"]) {
            godot::is_own(&guard::text(file))
        } else {
            aseprite::is_own(&guard::json(file))
        }
    }

    fn check(plan: &Plan) -> Result<()> {
        let (settings, [width, height]) = (&plan.scene.export.atlas, plan.size);
        let on_one_sheet = if settings.split { 1 } else { plan.exposures.len() };
        let limit = settings.max_size.max(MAX_UNTRIMMED_SIDE);
        // Nothing is trimmed from a drawing with no clear pixels.
        let fills_picture = |pass: &ExportPass| {
            *pass == ExportPass::Matte || (*pass == ExportPass::Picture && plan.scene.canvas.background.0[3] > 0)
        };
        let is_untrimmed = plan.scene.export.passes.iter().any(fills_picture);
        match settings.layout {
            Layout::Packed if is_untrimmed && !fits(settings, &[plan.size]) => Err(too_large(settings, 1)),
            Layout::Grid if !fits(settings, &vec![plan.size; on_one_sheet]) => Err(too_large(settings, on_one_sheet)),
            Layout::Packed if width.max(height) > limit => Err(ExportError::Refused(format!(
                "an atlas's drawings would be {width} x {height} pixels before they are trimmed; the limit is {limit} \
                 a side, so lower the scale or crop the picture"
            ))),
            Layout::Grid | Layout::Packed => Ok(()),
        }
    }

    fn siblings(output: &Output) -> Vec<PathBuf> {
        vec![output.beside(".png"), output.beside(".tres")]
    }

    fn on_disk(output: &Output) -> Vec<PathBuf> {
        let sheets = (0..).map(|index| sheet_files(output, index));
        let sheets = sheets.take_while(|files| files.iter().any(|file| file.exists())).flatten();
        sheets.chain([output.beside(".tres")]).filter(|file| Self::recognises(file)).collect()
    }

    fn open(Destination { plan, output, .. }: &Destination) -> Result<Self> {
        let (canvas, export) = (&plan.scene.canvas, &plan.scene.export);
        let region = export.region(canvas);
        let in_picture =
            |[x, y]: [f64; 2]| plan.scene.canvas_from_picture(plan.frames.first()).inverse() * Point::new(x, y);
        let pivot = export.atlas.pivot.map_or(region.center(), in_picture) - region.origin();
        let animation = SpriteAnimation {
            name: output.title().into(),
            fps: canvas.fps,
            looped: export.looped,
            size: plan.size,
            pivot: (pivot * export.scale).to_point(),
            sheets: Vec::new(),
        };
        Ok(Self { animation, pictures: Vec::new(), drawings: Vec::new(), finished: Vec::new() })
    }

    fn encode(plan: &Plan, cel: &Cel) -> Result<Trimmed> {
        Ok(match plan.scene.export.atlas.layout {
            Layout::Packed => trim(&cel.pixels()),
            Layout::Grid => Trimmed { picture: cel.pixels(), offset: [0, 0] },
        })
    }

    fn write(&mut self, to: &Destination, exposure: &Exposure, Trimmed { picture, offset }: Trimmed) -> Result<()> {
        let may_share = to.plan.scene.export.atlas.layout == Layout::Packed;
        let index = match self.pictures.iter().position(|earlier| may_share && *earlier == picture) {
            Some(twin) => twin,
            None => self.add(to, picture)?,
        };
        self.drawings.push((exposure.clone(), index, offset));
        Ok(())
    }

    fn finish(mut self, to: &Destination, notices: &mut Vec<String>) -> Result<Vec<Finished>> {
        self.close_sheet(to)?;
        let sheets = self.animation.sheets.len();
        for index in 0..sheets {
            let ([_, file], text) = (sheet_files(&to.output, index), aseprite::describe(&self.animation, index));
            self.set_aside(to, &file, text.as_bytes())?;
        }
        self.set_aside(to, &to.output.beside(".tres"), godot::describe(&self.animation).as_bytes())?;
        if sheets > 1 {
            notices.push(format!("the atlas is split into {sheets} sheets, each with its own JSON file"));
        }
        Ok(self.finished)
    }
}

impl AtlasWriter {
    fn set_aside(&mut self, to: &Destination, file: &Path, bytes: &[u8]) -> Result<()> {
        self.finished.push(to.guard.extra(&to.output.path(), file, bytes)?);
        Ok(())
    }

    /// Takes the picture in, on a new sheet if need be, and returns its index there.
    fn add(&mut self, to: &Destination, picture: RgbaImage) -> Result<usize> {
        let (settings, sizes) = (&to.plan.scene.export.atlas, sizes(self.pictures.iter().chain([&picture])));
        if fits(settings, &sizes) {
            self.pictures.push(picture);
            Ok(sizes.len() - 1)
        } else if settings.split && sizes.len() > 1 {
            self.close_sheet(to)?;
            // How many sheets there will be is not known at the start, so each further one is checked as it begins.
            let files = sheet_files(&to.output, self.animation.sheets.len());
            files.iter().try_for_each(|file| guard::protect_unless(Self::recognises, file))?;
            self.add(to, picture)
        } else {
            Err(too_large(settings, sizes.len()))
        }
    }

    fn close_sheet(&mut self, to: &Destination) -> Result<()> {
        let settings = &to.plan.scene.export.atlas;
        let Arrangement { size, places } =
            arrange(settings, &sizes(self.pictures.iter())).expect("each picture was seen to fit");
        let (pictures, mut sheet) = (std::mem::take(&mut self.pictures), RgbaImage::new(size[0], size[1]));
        for (picture, &place) in pictures.iter().zip(&places) {
            stamp(&mut sheet, picture, place, settings.extrude());
        }
        let files = sheet_files(&to.output, self.animation.sheets.len());
        self.set_aside(to, &files[0], &png::encode(&sheet))?;
        let sprites = self.drawings.drain(..).map(|(exposure, index, offset)| Sprite {
            exposure,
            place: places[index],
            offset,
            size: pictures[index].dimensions().into(),
        });
        let [image, description] = files.each_ref().map(|file| file_name(file));
        self.animation.sheets.push(SpriteSheet { image, description, size, sprites: sprites.collect() });
        Ok(())
    }
}

/// A sheet's picture and its JSON file.
fn sheet_files(output: &Output, index: usize) -> [PathBuf; 2] {
    match index {
        0 => [output.beside(".png"), output.path()],
        _ => ["png", "json"].map(|extension| output.beside(&format!("{}.{extension}", sheet_suffix(index)))),
    }
}

/// What follows the atlas's name in a sheet's.
fn sheet_suffix(index: usize) -> String {
    if index == 0 { String::new() } else { format!(".sheet{}", index + 1) }
}

fn too_large(settings: &Atlas, drawings: usize) -> ExportError {
    let limit = settings.max_size;
    let (what, remedy) = match drawings {
        1 => ("one drawing doesn't".into(), "crop the picture"),
        _ => (format!("{drawings} drawings don't"), "export fewer, split the atlas (export.atlas.split)"),
    };
    ExportError::Refused(format!(
        "{what} fit an atlas's sheet of {limit} x {limit}; lower the scale, {remedy} or raise export.atlas.max_size"
    ))
}

fn sizes<'a>(pictures: impl Iterator<Item = &'a RgbaImage>) -> Vec<[u32; 2]> {
    pictures.map(|picture| picture.dimensions().into()).collect()
}

fn file_name(file: &Path) -> String {
    file.file_name().unwrap_or_default().to_string_lossy().into()
}

/// The least rectangle that holds all the paint; one clear pixel if there is none.
fn trim(picture: &RgbaImage) -> Trimmed {
    let painted = picture.enumerate_pixels().filter(|(_, _, pixel)| pixel[3] > 0).map(|(x, y, _)| [x, y, x, y]);
    let joined = painted.reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])]);
    let [left, top, right, bottom] = joined.unwrap_or_default();
    let picture = imageops::crop_imm(picture, left, top, right - left + 1, bottom - top + 1).to_image();
    Trimmed { picture, offset: [left, top] }
}

/// Copies the picture, with its edge repeated `extrude` pixels outwards so that filtering never reaches a neighbour.
fn stamp(sheet: &mut RgbaImage, picture: &RgbaImage, [left, top]: [u32; 2], extrude: u32) {
    let (width, height) = picture.dimensions();
    for y in top - extrude..top + height + extrude {
        for x in left - extrude..left + width + extrude {
            sheet[(x, y)] = picture[(x.saturating_sub(left).min(width - 1), y.saturating_sub(top).min(height - 1))];
        }
    }
}
