use serde_json::json;
use usvg::roxmltree::Document;

use crate::shot::{Shot, differing};

#[test]
fn an_svg_frame_is_a_few_curves_in_groups_named_after_the_liquid() {
    let name = "1 <\"sea\"> & \u{7}é";
    let shot = Shot::splash(json!({ "liquids": [{ "name": name }] }));
    shot.render("f.#.svg", "--frames 1").unwrap();
    let text = shot.text("f.1.svg");
    let document = Document::parse(&text).unwrap();
    let label = ("http://www.inkscape.org/namespaces/inkscape", "label");
    let groups: Vec<_> = document.descendants().filter(|node| node.has_attribute(label)).collect();
    assert!(
        groups.len() >= 2
            && groups.iter().all(|group| group.attribute(label).unwrap().starts_with("1 <\"sea\"> &  é "))
    );
    let fill = groups.iter().find(|group| group.attribute("id").unwrap().ends_with("-fill")).unwrap();
    let outline = fill.descendants().find_map(|node| node.attribute("d")).unwrap();
    assert!((4..=40).contains(&outline.matches(['C', 'L']).count()), "{outline}");
}

#[test]
#[ignore = "needs rsvg-convert"]
fn librsvg_paints_what_the_png_shows() {
    let rock = json!({ "kind": "obstacle", "path": "M60 100 h50 v40 h-50 Z", "visible": true });
    let elements = [
        json!({ "kind": "body", "path": "M0 60 H90 V160" }),
        json!({ "kind": "body", "path": "M170 20 h50 v50 h-50 Z" }),
        rock,
    ];
    let shot = Shot::splash(json!({ "elements": elements, "canvas": { "background": "#20304080" } }));
    let looks = ["points", "sprites", "squares", "metaballs", "cel"].map(|look| format!("--look {look}"));
    let others = ["--holdouts", "--passes matte", "--passes line", "--crop 30,40,150,100"].map(String::from);
    for (index, flags) in looks.iter().chain(&others).enumerate() {
        let flags = format!("{flags} --scale 2");
        shot.render(&format!("{index}/f.svg"), &format!("--frames 8 {flags}")).unwrap();
        shot.tool("rsvg-convert", &[&format!("{index}/{}", shot.names_in(&index.to_string())[0]), "-o", "theirs.png"]);
        let share = differing(&shot.picture("theirs.png"), &shot.frame(8, &flags), 48);
        assert!(share < 0.003, "{share} of the pixels differ with {flags}");
    }
}
