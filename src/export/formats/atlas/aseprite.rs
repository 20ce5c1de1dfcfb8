//! A sheet in the "JSON hash" form that Aseprite exports and most engines read.

use serde_json::{Map, Value, json};

use super::{Sprite, SpriteAnimation, sheet_suffix};

const APP: &str = "Plash";

pub fn is_own(description: &Value) -> bool {
    description["meta"]["app"] == APP
}

/// The description of one of the animation's sheets. Its keys count on from the sheet before.
pub fn describe(animation: &SpriteAnimation, index: usize) -> String {
    let (sheet, pivot) = (&animation.sheets[index], animation.pivot);
    let earlier: usize = animation.sheets[..index].iter().map(|sheet| sheet.sprites.len()).sum();
    let keyed = || (earlier..).map(|key| key.to_string()).zip(&sheet.sprites);
    let frames: Map<_, _> = keyed().map(|(key, sprite)| (key, frame(animation, sprite))).collect();
    // Phaser takes `from` and `to` as keys, and makes an animation of each tag, whose name must be the game's only one.
    let (tag, last) = (animation.name.clone() + &sheet_suffix(index), earlier + sheet.sprites.len() - 1);
    // PixiJS reads no durations, so a drawing is listed once for each frame that it is held.
    let played = Vec::from_iter(keyed().flat_map(|(key, sprite)| vec![key; sprite.exposure.frames.len()]));
    let whole_pivot = json!({ "x": pivot.x.round() as i32, "y": pivot.y.round() as i32 });
    let mut meta = json!({
        "app": APP,
        "version": env!("CARGO_PKG_VERSION"),
        "image": sheet.image,
        "format": "RGBA8888",
        "size": size(sheet.size),
        "scale": "1",
        "frameTags": [{ "name": tag, "from": earlier, "to": last, "direction": "forward" }],
        "slices": [{
            "name": "pivot",
            "color": "#0000ffff",
            "keys": [{ "frame": 0, "bounds": rectangle([0, 0], animation.size), "pivot": whole_pivot }],
        }],
    });
    if index == 0 && animation.sheets.len() > 1 {
        meta["related_multi_packs"] = animation.sheets[1..].iter().map(|other| other.description.as_str()).collect();
    }
    format!("{:#}\n", json!({ "frames": frames, "animations": { &animation.name: played }, "meta": meta }))
}

fn frame(animation: &SpriteAnimation, sprite: &Sprite) -> Value {
    let ([start, end], [width, height]) = (sprite.exposure.ticks(animation.fps, 1000.0), animation.size.map(f64::from));
    let pivot = json!({ "x": animation.pivot.x / width, "y": animation.pivot.y / height });
    json!({
        "frame": rectangle(sprite.place, sprite.size),
        "rotated": false,
        "trimmed": sprite.size != animation.size,
        "spriteSourceSize": rectangle(sprite.offset, sprite.size),
        "sourceSize": size(animation.size),
        "duration": end - start,
        "pivot": pivot,
        // PixiJS's name for it.
        "anchor": pivot,
    })
}

fn rectangle([x, y]: [u32; 2], [width, height]: [u32; 2]) -> Value {
    json!({ "x": x, "y": y, "w": width, "h": height })
}

fn size([width, height]: [u32; 2]) -> Value {
    json!({ "w": width, "h": height })
}
