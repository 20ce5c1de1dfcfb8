use super::*;

#[test]
fn a_rate_gives_its_count_evenly_spaced_and_stops_when_the_emitter_does() {
    let stream =
        emitter(json!({ "at": [20, 180], "burst": 0, "per_second": 50, "velocity": [200, 0], "active": [1, 24] }));
    let records = play(&[stream], 30);
    assert_eq!([0, 12, 24, 29].map(|index| particles(&records[index]).len()), [0, 25, 50, 50]);
    last(&records).windows(2).for_each(|pair| assert_near(pair[0].position.x - pair[1].position.x, 4.0, 0.01));
}

#[test]
fn bursts_show_at_once_repeat_and_follow_their_keys() {
    let count = keys(&[(3, json!(10)), (7, json!(30))]);
    let records = play(&[emitter(json!({ "burst": count, "every": 4, "active": [3, 9] }))], 14);
    assert_eq!([1, 2, 6, 7, 13].map(|index| particles(&records[index]).len()), [0, 10, 10, 40, 40]);
}

#[test]
fn births_fill_a_shape_evenly_but_not_its_hole_and_lie_on_a_line() {
    let ring = "M100 60 H340 V300 H100 Z M160 120 V240 H280 V120 Z";
    let filled = last(&play(&[emitter(json!({ "path": ring, "burst": 1200 }))], 1));
    let [inner, outer] = span(&filled, |particle| (particle.position - Vec2::new(220.0, 180.0)).abs().max_element());
    assert!(inner > 59.0 && outer < 121.0);
    assert_near(filled.iter().filter(|particle| particle.position.y < 120.0).count() as f32, 400.0, 5.0);

    let lined = last(&play(&[emitter(json!({ "path": "M40 100 H440", "burst": 100, "outward": 50 }))], 1));
    for (index, particle) in lined.iter().enumerate() {
        assert!(particle.position.distance(Vec2::new(42.0 + 4.0 * index as f32, 100.0)) < 0.01);
        assert!(particle.velocity.distance(Vec2::new(0.0, -50.0)) < 0.01);
    }
}

#[test]
fn outward_is_outward_whichever_way_an_outline_was_drawn() {
    for path in ["M200 140 H280 V220 H200 Z", "M200 140 V220 H280 V140 Z"] {
        let born = last(&play(&[emitter(json!({ "path": path, "born": "outline", "burst": 40, "outward": 1 }))], 1));
        born.iter().for_each(|particle| assert_near((particle.position - MIDDLE).dot(particle.velocity), 40.0, 0.01));
    }
}

#[test]
fn spread_and_variation_span_their_ranges() {
    let fan = json!({ "burst": 2000, "velocity": [100, 0], "rotation": 90, "spread": 60, "speed_varies": 0.2,
                      "life": 1, "life_varies": 0.5, "radius": 4, "radius_varies": 0.25 });
    let records = play(&[emitter(fan)], 38);
    let born = particles(&records[0]);
    let spans = [
        (span(&born, |particle| particle.velocity.to_angle().to_degrees()), [60.0, 120.0]),
        (span(&born, |particle| particle.velocity.length()), [80.0, 120.0]),
        (span(&born, |particle| particle.radius), [3.0, 5.0]),
    ];
    spans
        .into_iter()
        .flat_map(|(found, right)| found.into_iter().zip(right))
        .for_each(|(a, b)| assert_near(a, b, 0.01 * b));
    assert_eq!([11, 37].map(|index| particles(&records[index]).len()), [2000, 0]);
    assert_near(particles(&records[24]).len() as f32, 1000.0, 80.0);
}

#[test]
fn a_moving_emitter_lays_an_even_trail_and_can_fling() {
    let offset =
        json!({ "keys": [{ "frame": 1, "value": [0, 0], "ease": "linear" }, { "frame": 13, "value": [120, 0] }] });
    let moving = |inherit: f64| emitter(json!({ "burst": 0, "per_second": 240, "offset": offset, "inherit": inherit }));
    let laid = last(&play(&[moving(0.0)], 7));
    laid.windows(2).for_each(|pair| assert_near(pair[1].position.x - pair[0].position.x, 1.0, 0.01));
    assert_near(average(&last(&play(&[moving(0.5)], 7)), |particle| particle.velocity.x), 120.0, 0.1);
}

#[test]
fn secondaries_are_born_where_their_parents_die_hit_and_pass() {
    let child = |id: &str, of: &str| {
        emitter(json!({ "id": id, "born": id, "of": of, "burst": 7, "per_second": 24, "outward": 1 }))
    };
    let elements = [
        emitter(json!({ "group": "shell", "velocity": [200, 0], "life": 0.5 })),
        emitter(json!({ "group": "rain", "velocity": [0, 600], "dies": "on_impact" })),
        child("death", "shell"),
        child("trail", "shell"),
        child("impact", "rain"),
    ];
    let end = play(&elements, 16).pop().unwrap();
    let (sparks, splash, trail) = (swarm(&end, "death"), swarm(&end, "impact"), swarm(&end, "trail"));
    assert_eq!((sparks.len(), splash.len()), (7, 7));
    assert!(
        sparks.iter().all(|it| it.position.distance(Vec2::new(340.0, 180.0)) < 3.0 && it.family == sparks[0].family)
    );
    assert!(splash.iter().all(|it| it.position.distance(Vec2::new(240.0, 354.0)) < 1.0 && it.velocity.y < 0.0));
    assert!((11..=12).contains(&trail.len()) && span(&trail, |particle| particle.position.x)[1] > 320.0);
    assert_eq!(particles(&end).len(), 14 + trail.len());
}

#[test]
fn rain_on_a_pool_has_its_impacts_at_the_surface_and_none_on_the_bottom() {
    for (dies, left) in [("of_age", 10), ("on_impact", 0)] {
        let rain = json!({ "id": "rain", "group": "rain", "path": "M100 60 H380", "burst": 10, "velocity": [0, 900], "dies": dies });
        let splash = json!({ "id": "splash", "born": "impact", "of": "rain", "burst": 3, "outward": 0.1 });
        let end = play(&[body("M0 240 H480"), emitter(rain), emitter(splash)], 11).pop().unwrap();
        let splashes = swarm(&end, "splash");
        assert_eq!((splashes.len(), swarm(&end, "rain").len()), (30, left), "{dies}");
        assert!(splashes.iter().all(|it| (it.position.y - 240.0).abs() < 2.0 && it.velocity.y < -0.09), "{splashes:?}");
    }
}

#[test]
fn a_splash_gives_spray_and_bubbles_and_a_still_pool_gives_none() {
    let of_liquid = |born: &str, dies: &str, buoyancy: f64| {
        emitter(json!({ "id": born, "born": born, "per_second": 300, "inherit": 1, "heaviness": 1, "carried": 0.5,
                        "buoyancy": buoyancy, "dies": dies, "radius": 2 }))
    };
    let mut elements =
        vec![body("M0 260 H480"), of_liquid("spray", "in_liquid", 0.0), of_liquid("bubbles", "in_air", 2.0)];
    assert!(last(&play(&elements, 6)).is_empty());
    elements.push(json!({ "kind": "body", "path": disc(240.0, 215.0, 36.0), "velocity": [0, 700] }));
    let end = play(&elements, 6).pop().unwrap();
    let (spray, bubbles) = (swarm(&end, "spray"), swarm(&end, "bubbles"));
    assert!(spray.len() > 10 && bubbles.len() > 10, "{} and {}", spray.len(), bubbles.len());
    assert!(average(&spray, |particle| particle.position.y) + 20.0 < average(&bubbles, |particle| particle.position.y));
}

#[test]
fn liquid_carries_a_particle_and_a_bubble_rises_and_pops() {
    let slug = json!({ "kind": "body", "path": rect(40.0, 120.0, 200.0, 240.0), "velocity": [240, 0] });
    let mote = emitter(json!({ "at": [140, 180], "carried": 1 }));
    let records = take(json!({ "world": { "gravity": [0, 0] }, "elements": [slug, mote] }), 9);
    assert_near(last(&records)[0].velocity.x, 240.0, 3.0);

    let bubble = emitter(json!({ "at": [240, 340], "carried": 1, "heaviness": 1, "buoyancy": 3, "dies": "in_air" }));
    let records = play(&[body("M0 260 H480"), bubble], 20);
    // Its terminal speed: a lift of 2 g against a drag of 24 a second.
    assert_near(particles(&records[6])[0].velocity.y, -4000.0 / 24.0, 6.0);
    assert!(last(&records).is_empty());
}
