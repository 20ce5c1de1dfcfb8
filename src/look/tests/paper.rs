//! Points, sprites, marching squares and metaballs, and how shapes meet walls.

use kurbo::{Affine, Circle};

use super::*;

#[test]
fn points_cover_the_area_of_their_discs() {
    let scene = canvas(200, 200, json!({ "kind": "points", "points": { "size": 0.5, "color": "#ff0000" } }));
    let particles = filling(Rect::new(30.0, 30.0, 150.0, 150.0));
    let wanted = particles.len() as f64 * PI * 0.75 * 0.75;
    let large = raster(&drawn(&scene, particles), &View::whole(&scene.canvas, 8.0));
    assert!(is_near(area(&large) / 64.0, wanted, 0.01), "{}", area(&large) / 64.0 / wanted);
    assert!(large.pixels().all(|pixel| pixel[3] == 0 || pixel.0[..3] == [255, 0, 0]));
}

#[test]
fn a_sprite_is_the_users_picture_found_beside_the_scene() {
    let folder = tempfile::tempdir().unwrap();
    let halves = |x, _| image::Rgba(if x < 200 { [255, 0, 0, 255] } else { [0, 255, 0, 255] });
    RgbaImage::from_fn(400, 200, halves).save(folder.path().join("flag.png")).unwrap();
    let scene = canvas(100, 100, json!({ "kind": "sprites", "sprites": { "picture": "flag.png", "size": 20 } }));
    let pictures = Pictures::load(&scene, folder.path()).unwrap();
    let one = Particle { position: [50.0, 50.0], weight: 1.0, ..Particle::default() };
    let picture = painted(&scene, &draw(&scene, &pictures, 1, &[record(vec![one])]));
    assert_eq!((picture[(30, 50)].0, picture[(70, 50)].0), ([255, 0, 0, 255], [0, 255, 0, 255]));
    assert!(is_near(area(&picture), 60.0 * 30.0, 0.01));

    let missing = Pictures::load(&scene, &folder.path().join("elsewhere")).unwrap_err().to_string();
    assert!(missing.contains("flag.png") && missing.contains("PNG"), "{missing}");
}

#[test]
fn squares_enclose_the_true_area_of_discs_thin_jets_and_spray() {
    let jet = Affine::rotate_about(0.5, Point::new(150.0, 150.0)) * Rect::new(20.0, 144.0, 280.0, 156.0).to_path(0.1);
    let spray: Vec<_> = filling(Rect::new(30.0, 30.0, 270.0, 270.0))
        .into_iter()
        .filter(|particle| particle.id % 8 == 0 && (particle.id >> 20) % 8 == 0)
        .collect();
    for (particles, error) in [(filling(Circle::new((150.0, 150.0), 100.0)), 0.01), (filling(jet), 0.06), (spray, 0.06)]
    {
        for refinement in [1, 2, 4] {
            let scene = canvas(300, 300, json!({ "kind": "squares", "squares": { "refinement": refinement } }));
            let ratio = area(&picture(&scene, particles.clone())) / (9.0 * particles.len() as f64);
            assert!(is_near(ratio, 1.0, error), "{ratio} of {} particles at refinement {refinement}", particles.len());
        }
    }
}

#[test]
fn a_pool_meets_the_canvas_edge_and_a_slanted_bank_with_no_gap() {
    for look in shaped_looks() {
        let bank = json!({ "kind": "obstacle", "path": "M0 100 L200 300 H0 Z" });
        let canvas = json!({ "width": 400, "height": 300 });
        let scene = scene_of(json!({ "canvas": canvas, "liquids": [{ "look": look }], "elements": [bank] }));
        let mut pool = filling(Rect::new(0.0, 180.0, 400.0, 300.0));
        pool.retain(|particle| particle.position[1] < particle.position[0] + 100.0);
        for (x, y, pixel) in picture(&scene, pool).enumerate_pixels().filter(|(_, y, _)| *y > 186) {
            let past_the_bank = f64::from(x) + 100.0 - f64::from(y);
            assert!(past_the_bank < 2.0 || pixel[3] == 255, "a gap at {x}, {y} in {look}");
            assert!(past_the_bank > -4.0 || pixel[3] == 0, "a leak at {x}, {y} in {look}");
        }
    }
}

#[test]
fn liquid_does_not_show_through_a_thin_wall() {
    for look in shaped_looks() {
        let wall = json!({ "kind": "obstacle", "path": "M200 0 V300", "thickness": 2 });
        let canvas = json!({ "width": 400, "height": 300 });
        let scene = scene_of(json!({ "canvas": canvas, "liquids": [{ "look": look }], "elements": [wall] }));
        // The solver leaves this much room beside so thin a wall.
        let picture = picture(&scene, filling(Rect::new(0.0, 150.0, 195.0, 300.0)));
        assert!((160..295).all(|y| picture[(198, y)][3] == 255 && picture[(202, y)][3] == 0), "{look}");
    }
}

#[test]
fn metaballs_are_shaded_by_motion_over_the_window_not_by_present_speed() {
    let settings = json!({ "fast": "#ffffff", "slow": "#000000", "fast_speed": 480, "window": 2 });
    let scene = canvas(400, 200, json!({ "kind": "metaballs", "metaballs": settings }));
    assert_eq!((window(&scene, 10), window(&scene, 2)), (8..=10, 1..=2));
    // The right ball moves 10 px a frame, which is half of the fast speed. Both claim to be at rest.
    let at_frame = |frame: u8| {
        let mut particles = [100.0, 250.0].map(|x| filling(Circle::new((x, 100.0), 40.0)));
        particles[1].iter_mut().for_each(|particle| particle.position[0] += 10.0 * f32::from(frame));
        record(
            particles
                .concat()
                .into_iter()
                .map(|particle| Particle { age: f32::from(frame) / 24.0, ..particle })
                .collect(),
        )
    };
    let picture = painted(&scene, &draw(&scene, &Pictures::default(), 3, &[0, 1, 2].map(at_frame)));
    assert_eq!(picture[(100, 100)].0, [0, 0, 0, 255]);
    assert!(picture[(270, 100)][0].abs_diff(128) <= 2);
}

#[test]
fn fields_are_as_large_as_the_liquid_not_the_canvas() {
    let particles = [(100.0, 100.0), (15_000.0, 15_000.0)].map(|centre| filling(Circle::new(centre, 50.0))).concat();
    let clusters = cluster::clusters(particles.iter(), Rect::new(0.0, 0.0, 16_000.0, 16_000.0), 20.0);
    assert_eq!(clusters.iter().map(|cluster| cluster.particles.len()).sum::<usize>(), particles.len());
    assert!(clusters.len() == 2 && clusters.iter().all(|cluster| cluster.bounds.area() <= 140.0 * 140.0));
}
