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
        let fraction = differing(&last_frame(&shot, &file, decoder), &shot.frame(12, ""), tolerance);
        assert!(fraction < 0.03, "{fraction} of {codec}'s pixels differ");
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

#[test]
#[ignore = "needs ffmpeg"]
fn video_for_browsers_is_tagged_with_the_srgb_curve() {
    let shot = Shot::splash(json!({}));
    for file in ["a.mp4", "a.webm"] {
        shot.render(file, "--frames 1-2").unwrap();
        let stream = probe(&shot, file);
        let tags = ["color_transfer", "color_primaries", "color_space", "color_range"].map(|field| &stream[field]);
        assert_eq!(tags, ["iec61966-2-1", "bt709", "bt709", "tv"], "{file}");
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn every_prores_frame_says_version_1_and_16_bit_alpha() {
    let shot = Shot::splash(json!({}));
    shot.render("a.mov", "").unwrap();
    let frames = shot.tool("ffmpeg", &["-i", "a.mov", "-c", "copy", "-f", "rawvideo", "-"]);
    let headers = Vec::from_iter(frames.windows(22).filter(|bytes| bytes.starts_with(b"icpf")));
    assert_eq!(headers.len(), 12);
    assert!(headers.iter().all(|header| header[6..8] == [0, 1] && header[21] == 2));
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_video_s_other_passes_can_be_written_again() {
    let shot = Shot::splash(json!({}));
    for extension in ["mov", "webm", "mp4"] {
        let render = || shot.render(&format!("a.{extension}"), "--frames 1 --passes matte");
        render().and_then(|_| render()).unwrap();
        shot.write(&format!("a.matte.{extension}"), "mine");
        assert_mentions(&render().unwrap_err(), &["Plash didn't write it"]);
    }
}

/// The limit on a file's size lies just short of the whole video, so only the end of it can't be written.
#[cfg(unix)]
#[test]
#[ignore = "needs ffmpeg"]
fn a_disk_that_fills_at_the_end_of_a_video_leaves_the_old_one_whole() {
    let shot = Shot::splash(json!({}));
    for file in ["out/a.mp4", "out/a.webm", "out/a.mov"] {
        shot.render(file, "").unwrap();
        let (before, blocks) = (shot.contents("out"), (shot.path(file).metadata().unwrap().len() - 1) / 512);
        let limited = format!(r#"trap "" XFSZ; ulimit -f {blocks}; exec "$0" render shot.plash -o {file}"#);
        let done = shot.command("sh").args(["-c", &limited, PLASH]).output().unwrap();
        assert!(done.status.code() == Some(1) && shot.contents("out") == before, "{file}");
    }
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
fn install_as_ffmpeg(shot: &Shot, script: &str) {
    shot.write("script", format!("#!/bin/sh\n{script}\n"));
    // Copied by another process: a file that this one has just written may still be open in a thread's child.
    shot.tool("install", &["-m", "755", "script", "ffmpeg"]);
}

#[cfg(unix)]
#[test]
fn an_ffmpeg_that_claims_success_is_not_believed_without_the_frames() {
    let shot = Shot::splash(json!({}));
    install_as_ffmpeg(&shot, "/bin/cat > /dev/null; echo 'Error writing trailer' >&2");
    assert_mentions(&render_with_only_own_programs(&shot), &["0 of 12 frames", "Error writing trailer"]);
}

#[cfg(unix)]
#[test]
fn when_ffmpeg_fails_its_reason_is_passed_on() {
    let shot = Shot::splash(json!({}));
    install_as_ffmpeg(&shot, "echo \"Unknown encoder 'prores_ks'\" >&2; exit 1");
    assert_mentions(&render_with_only_own_programs(&shot), &["ffmpeg failed", "Unknown encoder"]);
}
