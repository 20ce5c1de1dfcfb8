//! The animation as a Godot 4 `SpriteFrames` resource, in its text form.

use super::{Sprite, SpriteAnimation};

/// Godot adds to the file when it saves it again, but keeps these.
pub fn is_own(text: &str) -> bool {
    ["type=\"SpriteFrames\"", "id=\"AtlasTexture_0\"", "metadata/pivot"].iter().all(|part| text.contains(part))
}

pub fn describe(animation: &SpriteAnimation) -> String {
    let (mut textures, mut regions, mut frames) = (String::new(), String::new(), Vec::new());
    for (sheet_id, sheet) in (1..).zip(&animation.sheets) {
        // Godot takes a relative path from the resource's own folder, so the files can go anywhere in a project.
        textures += &format!("[ext_resource type=\"Texture2D\" path={} id=\"{sheet_id}\"]\n", quoted(&sheet.image));
        for sprite in &sheet.sprites {
            let (id, duration) = (format!("AtlasTexture_{}", frames.len()), sprite.exposure.frames.len());
            regions += &region(animation, sprite, &id, sheet_id);
            frames.push(format!("{{\n\"duration\": {duration}.0,\n\"texture\": SubResource(\"{id}\")\n}}"));
        }
    }
    let SpriteAnimation { fps, looped, pivot, .. } = animation;
    format!(
        "[gd_resource type=\"SpriteFrames\" load_steps={steps} format=3]\n\n\
         {textures}\n\
         {regions}\
         [resource]\n\
         animations = [{{\n\"frames\": [{frames}],\n\"loop\": {looped},\n\"name\": &\"default\",\n\"speed\": {fps:?}\n}}]\n\
         metadata/pivot = Vector2({x}, {y})\n",
        steps = animation.sheets.len() + frames.len() + 1,
        frames = frames.join(", "),
        x = pivot.x,
        y = pivot.y,
    )
}

fn region(animation: &SpriteAnimation, sprite: &Sprite, id: &str, sheet_id: u32) -> String {
    let Sprite { place: [x, y], offset: [left, top], size: [width, height], .. } = sprite;
    // A margin's size is all that was trimmed off, from both sides together.
    let [across, down] = [animation.size[0] - width, animation.size[1] - height];
    format!(
        "[sub_resource type=\"AtlasTexture\" id=\"{id}\"]\n\
         atlas = ExtResource(\"{sheet_id}\")\n\
         region = Rect2({x}, {y}, {width}, {height})\n\
         margin = Rect2({left}, {top}, {across}, {down})\n\n"
    )
}

/// Godot's strings have JSON's escapes.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
