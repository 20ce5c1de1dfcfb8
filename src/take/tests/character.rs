//! What liquid remembers of a stroke, and how it meets a traced character.

use image::{Rgba, RgbaImage};
use kurbo::Shape;

use super::*;
use crate::assets::trace::{TraceError, trace};
use crate::take::record::Role;

#[test]
fn liquid_remembers_where_it_left_a_stroke() {
    let stroke = json!({ "kind": "stroke", "id": 7, "path": "M20 180 H320", "speed": 500, "width": 40, "feed": true, "wildness": 1 });
    let changes = json!({ "world": { "gravity": [0, 0] }, "elements": [stroke] });
    let key = scene(changes.clone()).elements[0].id.key();
    let records = take(changes, 20);
    let share = |particle: &Particle| particle.trail.share_of(key).expect("the stroke made it");
    let (before, now) = (&records[18], &records[19]);
    for particle in now.particles.iter().filter(|particle| particle.role == Role::Strand) {
        assert_near(share(particle), (at(particle).x - 20.0) / 300.0, 0.04);
    }
    let shed = before.particles.iter().filter(|particle| particle.role == Role::Gob && share(particle) < 0.9);
    let kept = shed.filter_map(|old| Some((old, now.particles.iter().find(|new| new.id == old.id)?)));
    assert!(kept.inspect(|(old, new)| assert_eq!(old.trail, new.trail)).count() > 5);
    assert!(count(now, |particle| particle.role == Role::Gob && share(particle) == 1.0) > 100);
    assert_eq!(now.particles[0].trail.share_of(!key), None);
}

/// A block with an arm that shoots out to the right, on twos; from frame 5 there is a ball in the air too.
fn film(folder: &Path) {
    for number in [1_u32, 3, 5, 7] {
        let is_her = |x: u32, y: u32| {
            let (body, arm) =
                ((40..80).contains(&x) && y >= 60, (80..70 + 10 * number).contains(&x) && (140..160).contains(&y));
            body || arm || number >= 5 && (f64::from(x) - 199.5).hypot(f64::from(y) - 29.5) < 15.0
        };
        let picture = RgbaImage::from_fn(240, 180, |x, y| Rgba([0, 0, 0, if is_her(x, y) { 255 } else { 0 }]));
        picture.save(folder.join(format!("her_{number}.png"))).unwrap();
    }
}

#[test]
fn a_traced_character_matches_her_on_every_frame_and_shoves_liquid() {
    let folder = tempfile::tempdir().unwrap();
    film(folder.path());
    let mut shot = Scene::clone(&scene(json!({
        "canvas": { "frames": 8 },
        "world": { "gravity": [0, 0] },
        "reference": { "file": "her_1.png", "sequence": true },
        "elements": [body(disc(215.0, 300.0, 16.0))],
    })));
    let frames: Vec<_> = (1..=8).map(|frame| (frame, frame)).collect();
    let [her, ball] = trace(&shot, folder.path(), &frames, |_| true).unwrap().try_into().unwrap();
    for frame in 1..=8 {
        let arm = 20.0 * f64::from(frame - 1 - (frame - 1) % 2);
        let outline = her.outline(&shot.canvas, frame);
        assert_near(outline.area() as f32, (80.0 * 240.0 + 40.0 * arm) as f32, 300.0);
        assert_near(outline.bounding_box().x1 as f32, (160.0 + arm) as f32, 1.0);
    }
    assert_eq!((her.common.active, ball.span(1)[0]), (None, 5));
    assert_near(ball.outline(&shot.canvas, 6).area() as f32, std::f32::consts::PI * 900.0, 120.0);

    let mut on_twos = shot.clone();
    on_twos.export.step = 2.0.into();
    let gliding = trace(&on_twos, folder.path(), &frames, |_| true).unwrap().remove(0);
    assert_near(gliding.outline(&shot.canvas, 4).bounding_box().x1 as f32, 220.0, 2.0);

    shot.add(her.clone());
    shot.validate().unwrap();
    let mut simulation = Simulation::new(Arc::new(shot.clone())).unwrap();
    let (before, after) = (record_of(&mut simulation, 1), record_of(&mut simulation, 8));
    assert_eq!(after.particles.len(), before.particles.len());
    assert!(mean(&after, at).x > mean(&before, at).x + 40.0);
    let outline = her.outline(&shot.canvas, 8);
    assert_eq!(count(&after, |particle| outline.contains(crate::stage::space::widen(at(particle)))), 0);

    RgbaImage::from_pixel(4, 4, Rgba([255; 4])).save(folder.path().join("her_3.png")).unwrap();
    assert!(matches!(trace(&shot, folder.path(), &frames, |_| true), Err(TraceError::Opaque(_))));
}
