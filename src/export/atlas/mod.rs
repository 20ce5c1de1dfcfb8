//! Sprite atlases: sheets of drawings, described for Aseprite's readers and for Godot.

mod aseprite;
mod godot;
mod layout;

use std::path::{Path, PathBuf};

use image::{RgbaImage, imageops};
use kurbo::Point;

use super::cel::Cel;
use super::draft::Draft;
use super::exposure::Exposure;
use super::output::Output;
use super::{ExportError, Plan, Report, Result, Writer};
use crate::scene::export::{self as settings, Layout};
use layout::{Arrangement, arrange, fits};

/// What the description files say. Lengths are pixels.
struct Animation {
    name: String,
    fps: f64,
    looped: bool,
    /// The size of a drawing before it was trimmed.
    size: [u32; 2],
    /// Within an untrimmed drawing.
    pivot: Point,
    sheets: Vec<Sheet>,
}

struct Sheet {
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

pub struct Atlas {
    output: Output,
    settings: settings::Atlas,
    animation: Animation,
    /// The sheet being filled. Only this one is held in memory.
    pictures: Vec<RgbaImage>,
    /// For each of its drawings: which of the pictures it is, and that picture's offset.
    drawings: Vec<(Exposure, usize, [u32; 2])>,
    /// Published together at the end, so that sheets and descriptions always match.
    drafts: Vec<Draft>,
}

impl Writer for Atlas {
    type Encoded = Trimmed;

    fn open(plan: &Plan, output: Output) -> Result<Self> {
        let (canvas, export) = (&plan.scene.canvas, &plan.scene.export);
        let region = export.region(canvas);
        let in_picture =
            |[x, y]: [f64; 2]| plan.scene.canvas_from_picture(plan.frames.first()).inverse() * Point::new(x, y);
        let pivot = export.atlas.pivot.map_or(region.center(), in_picture) - region.origin();
        let animation = Animation {
            name: output.title().into(),
            fps: canvas.fps,
            looped: export.looped,
            size: plan.size,
            pivot: (pivot * export.scale).to_point(),
            sheets: Vec::new(),
        };
        let (pictures, drawings, drafts) = Default::default();
        let atlas = Self { output, settings: export.atlas.clone(), animation, pictures, drawings, drafts };
        let on_one_sheet = if atlas.settings.split { 1 } else { plan.exposures.len() };
        if atlas.settings.layout == Layout::Grid && !fits(&atlas.settings, &vec![plan.size; on_one_sheet]) {
            return Err(atlas.too_large(on_one_sheet));
        }
        Draft::create(&atlas.output.path())?;
        Ok(atlas)
    }

    fn encode(plan: &Plan, cel: &Cel) -> Result<Trimmed> {
        Ok(match plan.scene.export.atlas.layout {
            Layout::Packed => trim(&cel.pixels()),
            Layout::Grid => Trimmed { picture: cel.pixels(), offset: [0, 0] },
        })
    }

    fn write(&mut self, exposure: &Exposure, Trimmed { picture, offset }: Trimmed) -> Result<()> {
        let may_share = self.settings.layout == Layout::Packed;
        let index = match self.pictures.iter().position(|earlier| may_share && *earlier == picture) {
            Some(twin) => twin,
            None => self.add(picture)?,
        };
        self.drawings.push((exposure.clone(), index, offset));
        Ok(())
    }

    fn finish(mut self, report: &mut Report) -> Result<()> {
        self.close_sheet()?;
        let sheets = self.animation.sheets.len();
        for index in 0..sheets {
            let description = aseprite::describe(&self.animation, index);
            self.drafts.push(Draft::holding(&self.files(index)[1], description.as_bytes())?);
        }
        self.drafts.push(Draft::holding(&self.output.beside(".tres"), godot::describe(&self.animation).as_bytes())?);
        if sheets > 1 {
            report.notices.push(format!("the atlas is split into {sheets} sheets, each with its own JSON file"));
        }
        report.leftovers.extend((sheets..).flat_map(|index| self.files(index)).take_while(|file| file.exists()));
        for draft in self.drafts {
            report.files.push(draft.publish()?);
        }
        Ok(())
    }
}

impl Atlas {
    /// Takes the picture in, on a new sheet if need be, and returns its index there.
    fn add(&mut self, picture: RgbaImage) -> Result<usize> {
        let sizes = sizes(self.pictures.iter().chain([&picture]));
        if fits(&self.settings, &sizes) {
            self.pictures.push(picture);
            Ok(sizes.len() - 1)
        } else if self.settings.split && sizes.len() > 1 {
            self.close_sheet().and_then(|()| self.add(picture))
        } else {
            Err(self.too_large(sizes.len()))
        }
    }

    fn close_sheet(&mut self) -> Result<()> {
        let Arrangement { size, places } =
            arrange(&self.settings, &sizes(self.pictures.iter())).expect("each picture was seen to fit");
        let (pictures, mut sheet) = (std::mem::take(&mut self.pictures), RgbaImage::new(size[0], size[1]));
        for (picture, &place) in pictures.iter().zip(&places) {
            stamp(&mut sheet, picture, place, self.settings.extrude());
        }
        let files = self.files(self.animation.sheets.len());
        self.drafts.push(Draft::holding(&files[0], &super::png::encode(&sheet))?);
        let sprites = self.drawings.drain(..).map(|(exposure, index, offset)| Sprite {
            exposure,
            place: places[index],
            offset,
            size: pictures[index].dimensions().into(),
        });
        let [image, description] = files.each_ref().map(|file| file_name(file));
        self.animation.sheets.push(Sheet { image, description, size, sprites: sprites.collect() });
        Ok(())
    }

    /// A sheet's picture and its JSON file.
    fn files(&self, index: usize) -> [PathBuf; 2] {
        match index {
            0 => [self.output.beside(".png"), self.output.path()],
            _ => ["png", "json"].map(|extension| self.output.beside(&format!(".sheet{}.{extension}", index + 1))),
        }
    }

    fn too_large(&self, drawings: usize) -> ExportError {
        let (file, limit) = (self.output.path(), self.settings.max_size);
        let (what, remedy) = match drawings {
            1 => ("one drawing doesn't".into(), "crop the picture"),
            _ => (format!("{drawings} drawings don't"), "export fewer, split the atlas (export.atlas.split)"),
        };
        ExportError::Refused(format!(
            "{}: {what} fit a sheet of {limit} x {limit}; lower the scale, {remedy} or raise export.atlas.max_size",
            file.display()
        ))
    }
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
