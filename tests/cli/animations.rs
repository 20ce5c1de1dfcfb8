use std::fs::File;
use std::io::BufReader;

use image::codecs::{gif::GifDecoder, png::PngDecoder};
use image::{AnimationDecoder, Frame, Rgba, RgbaImage};
use serde_json::json;

use crate::shot::{Shot, assert_mentions, differing};

fn decoded(shot: &Shot, name: &str) -> Vec<Frame> {
    let file = BufReader::new(File::open(shot.path(name)).unwrap());
    let frames = match name {
        "a.apng" => PngDecoder::new(file).unwrap().apng().unwrap().into_frames(),
        _ => GifDecoder::new(file).unwrap().into_frames(),
    };
    frames.collect_frames().unwrap()
}

fn milliseconds(frames: &[Frame]) -> Vec<f64> {
    frames
        .iter()
        .map(|frame| frame.delay().numer_denom_ms())
        .map(|(over, under)| f64::from(over) / f64::from(under))
        .collect()
}

#[test]
fn an_apng_holds_each_drawing_for_exactly_its_frames() {
    let step = json!({ "keys": [{ "frame": 1, "value": 3 }, { "frame": 9, "value": 2 }] });
    let shot = Shot::splash(json!({ "export": { "step": step } }));
    shot.render("a.apng", "").unwrap();
    let (drawings, frames) = (decoded(&shot, "a.apng"), shot.frames("--step 1"));
    assert_eq!(milliseconds(&drawings), [3.0, 3.0, 2.0, 2.0, 2.0].map(|held| held * 1000.0 / 24.0));
    for (drawing, frame) in drawings.iter().zip([1, 4, 7, 9, 11]) {
        assert!(*drawing.buffer() == frames[frame - 1], "frame {frame}");
    }
}

#[test]
fn a_gif_keeps_its_total_time_and_leaves_no_trails() {
    let shot = Shot::splash(json!({}));
    shot.render("a.GIF", "").unwrap();
    let drawings = decoded(&shot, "a.GIF");
    assert_eq!((drawings.len(), milliseconds(&drawings).iter().sum()), (12, 500.0));
    for (drawing, mut frame) in drawings.iter().zip(shot.frames("")) {
        frame.pixels_mut().for_each(|pixel| pixel[3] = if pixel[3] < 128 { 0 } else { 255 });
        assert_eq!(differing(drawing.buffer(), &frame, 16), 0.0);
    }
}

#[test]
fn a_fast_gif_drops_drawings_rather_than_time() {
    let shot = Shot::splash(json!({ "canvas": { "fps": 120 } }));
    assert_mentions(&shot.render("a.gif", "").unwrap(), &["50 drawings a second"]);
    let delays = milliseconds(&decoded(&shot, "a.gif"));
    assert!(delays.iter().all(|&delay| delay >= 20.0) && delays.iter().sum::<f64>() == 100.0, "{delays:?}");
}

#[test]
fn a_fast_apng_has_no_delay_that_a_browser_would_stretch() {
    for fps in [95, 100, 120, 240] {
        let shot = Shot::splash(json!({ "canvas": { "fps": fps } }));
        assert_mentions(&shot.render("a.apng", "--look points").unwrap(), &["90 drawings a second"]);
        let delays = milliseconds(&decoded(&shot, "a.apng"));
        let is_on_time = (delays.iter().sum::<f64>() - 12_000.0 / f64::from(fps)).abs() < 0.01;
        assert!(delays.iter().all(|&delay| delay >= 11.0) && is_on_time, "{delays:?} at {fps} fps");
    }
}

#[test]
fn still_pixels_stay_still_in_a_gif_of_many_colours() {
    let shot = Shot::splash(json!({ "reference": { "file": "sky.png", "exported": true } }));
    let sky = RgbaImage::from_fn(240, 160, |x, y| Rgba([x as u8, 60 + y as u8, 200 - (x + y) as u8 / 4, 255]));
    sky.save(shot.path("sky.png")).unwrap();
    shot.render("a.gif", "").unwrap();
    let (drawings, frames) = (decoded(&shot, "a.gif"), shot.frames(""));
    for (now, next) in (0..12).map(|index| (index, (index + 1) % 12)) {
        let still = frames[now].enumerate_pixels().filter(|&(x, y, pixel)| *pixel == frames[next][(x, y)]);
        let changed = still.filter(|&(x, y, _)| drawings[now].buffer()[(x, y)] != drawings[next].buffer()[(x, y)]);
        assert_eq!(changed.count(), 0, "after drawing {now}");
        assert!(differing(drawings[now].buffer(), &frames[now], 20) < 0.002);
        // The middle of the pool is a flat tone.
        assert_eq!(drawings[now].buffer()[(20, 150)], frames[now][(20, 150)]);
    }
}
