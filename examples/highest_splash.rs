// Finds the frame on which a splash is highest, draws that frame, and exports the whole shot.

use plash::Shot;

const SCENE: &str = r#"{
    "format": 2,
    "canvas": { "width": 480, "height": 360, "frames": 24 },
    "elements": [
        { "kind": "body", "path": "M0 280 H480" },
        { "kind": "body", "path": "M200 230 a40 40 0 0 0 80 0 a40 40 0 0 0 -80 0 Z", "velocity": [0, 900] }
    ]
}"#;

fn main() -> Result<(), plash::Error> {
    let shot = Shot::from_json(SCENE)?;

    let (mut highest, mut top) = (1, f32::INFINITY);
    for frame in shot.simulate() {
        let frame = frame?;
        for particle in &frame.particles {
            if particle.position[1] < top {
                (highest, top) = (frame.number, particle.position[1]);
            }
        }
    }

    shot.draw(highest..=highest, |number, picture| {
        let painted = picture.rgba.chunks(4).filter(|pixel| pixel[3] > 0).count();
        println!("On frame {number} the splash reaches y = {top:.0}, and covers {painted} pixels.");
    })?;

    let report = shot.export("exports/highest-splash.gif")?;
    println!("Wrote {}", report.files[0].display());
    Ok(())
}
