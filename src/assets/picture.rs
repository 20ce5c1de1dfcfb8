//! A picture in memory, and reading one from a file.

use std::io::{BufRead, Cursor, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use image::{DynamicImage, ImageDecoder, ImageReader, Limits, RgbaImage};

pub(super) const MAX_SIDE: u32 = 8192;

/// sRGB with straight alpha, at least a pixel to a side.
pub type Picture = Arc<RgbaImage>;

#[derive(Clone, Debug, thiserror::Error)]
#[error("{}: can't be read ({cause}); a picture is a PNG, JPEG or GIF of up to {MAX_SIDE} pixels a side", .file.display())]
pub struct PictureError {
    file: PathBuf,
    cause: String,
}

impl PictureError {
    pub(super) fn new(file: &Path, cause: &image::ImageError) -> Self {
        Self { file: file.into(), cause: cause.to_string() }
    }
}

/// The picture as a viewer shows it: turned the way that its EXIF data says.
pub fn load(file: &Path) -> Result<Picture, PictureError> {
    let decoded = match super::built_in::bytes(file) {
        Some(bytes) => decode(ImageReader::new(Cursor::new(bytes))),
        None => ImageReader::open(file).map_err(Into::into).and_then(decode),
    };
    decoded.map_err(|cause| PictureError::new(file, &cause))
}

pub(super) fn limits() -> Limits {
    let mut limits = Limits::default();
    (limits.max_image_width, limits.max_image_height) = (Some(MAX_SIDE), Some(MAX_SIDE));
    limits
}

pub(super) fn decode(reader: ImageReader<impl BufRead + Seek>) -> image::ImageResult<Picture> {
    let mut reader = reader.with_guessed_format()?;
    reader.limits(limits());
    let mut decoder = reader.into_decoder()?;
    let orientation = decoder.orientation()?;
    let mut picture = DynamicImage::from(DynamicImage::from_decoder(decoder)?.into_rgba8());
    picture.apply_orientation(orientation);
    match picture.into_rgba8() {
        picture if picture.is_empty() => Err(std::io::Error::other("it has no pixels").into()),
        picture => Ok(Arc::new(picture)),
    }
}

#[cfg(test)]
mod tests;
