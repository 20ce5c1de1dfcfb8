use image::RgbaImage;
use serde_json::{Value, json};

use crate::shot::{AWKWARD, PLASH, Shot, assert_mentions, differing};

fn probe(shot: &Shot, file: &str) -> Value {
    let answer = shot.tool("ffprobe", &["-count_frames", "-show_streams", "-of", "json", "-i", &format!("./{file}")]);
    serde_json::from_slice::<Value>(&answer).unwrap()["streams"][0].take()
}

fn last_frame(shot: &Shot, file: &str, decoder: &str) -> RgbaImage {
    let pixels =
        shot.tool("ffmpeg", &["-c:v", decoder, "-i", &format!("./{file}"), "-f", "rawvideo", "-pix_fmt", "rgba", "-"]);
    RgbaImage::from_raw(240, 160, pixels[pixels.len() - 240 * 160 * 4..].into()).unwrap()
}

#[test]
#[ignore = "needs ffmpeg"]
fn prores_and_vp9_keep_alpha_colour_and_every_frame() {
    let shot = Shot::splash(json!({ "canvas": { "fps": 23.976 }, "export": { "step": 2 } }));
    for (extension, codec, decoder, tolerance) in [("MOV", "prores", "prores", 4), ("webm", "vp9", "libvpx-vp9", 24)] {
        let file = format!("{AWKWARD} a:%d.{extension}");
        shot.render(&file, "").unwrap();
        let stream = probe(&shot, &file);
        let found = ["codec_name", "nb_read_frames", "r_frame_rate", "color_space"].map(|field| &stream[field]);
        assert_eq!(found, [codec, "12", "24000/1001", "bt709"]);
        let share = differing(&last_frame(&shot, &file, decoder), &shot.frame(12, ""), tolerance);
        assert!(share < 0.03, "{share} of {codec}'s pixels differ");
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn h264_is_flattened_and_made_even() {
    let shot = Shot::splash(json!({}));
    assert_mentions(&shot.render("a.mp4", "--crop 0,0,239,160").unwrap(), &["no alpha", "even"]);
    let stream = probe(&shot, "a.mp4");
    assert_eq!(["codec_name", "pix_fmt", "duration"].map(|field| &stream[field]), ["h264", "yuv420p", "0.500000"]);
    let mut on_black = RgbaImage::from_pixel(240, 160, [0, 0, 0, 255].into());
    image::imageops::overlay(&mut on_black, &shot.frame(12, ""), 0, 0);
    assert!(differing(&last_frame(&shot, "a.mp4", "h264"), &on_black, 32) < 0.05);
}

fn render_with_only_own_programs(shot: &Shot) -> String {
    let done = shot
        .command(PLASH)
        .args(["render", "shot.plash", "-o", "out/a.mov"])
        .env("PATH", shot.path(""))
        .output()
        .unwrap();
    assert!(!done.status.success() && shot.names_in("out").is_empty());
    String::from_utf8(done.stderr).unwrap()
}

#[test]
fn without_ffmpeg_the_message_says_how_to_get_it() {
    assert_mentions(&render_with_only_own_programs(&Shot::splash(json!({}))), &["a.mov", "install ffmpeg"]);
}

#[cfg(unix)]
#[test]
fn when_ffmpeg_fails_its_reason_is_passed_on() {
    let shot = Shot::splash(json!({}));
    shot.write("script", "#!/bin/sh\necho \"Unknown encoder 'prores_ks'\" >&2\nexit 1\n");
    // Copied by another process: a file that this one has just written may still be open in a thread's child.
    shot.tool("install", &["-m", "755", "script", "ffmpeg"]);
    assert_mentions(&render_with_only_own_programs(&shot), &["ffmpeg failed", "Unknown encoder"]);
}
