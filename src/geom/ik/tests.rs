use super::*;

const ITERATIVE: [Solver; 3] = [Solver::DampedLeastSquares, Solver::Ccd, Solver::Fabrik];
const ALL: [Solver; 4] = [Solver::TwoLink, Solver::DampedLeastSquares, Solver::Ccd, Solver::Fabrik];

/// Unit links on pins, laid along x.
fn links(count: u8) -> Chain {
    let pin = |index: u8| Joint { at: Point::new(index.into(), 0.0), slide: None, value: 0.0, limits: None };
    Chain { joints: (0..count).map(pin).collect(), tip: Point::new(count.into(), 0.0) }
}

fn reached(mut chain: Chain, goal: Point, solver: Solver, bend: Option<Bend>) -> Chain {
    chain.reach(goal, solver, bend);
    chain
}

fn degrees(chain: &Chain) -> Vec<f64> {
    chain.joints.iter().map(|joint| joint.value.to_degrees()).collect()
}

/// The tip of unit links, from their joints' values alone.
fn forward(chain: &Chain) -> Point {
    let link = |(tip, heading): (Point, f64), joint: &Joint| match joint.slide {
        Some(_) => (tip + Vec2::from_angle(heading) * (1.0 + joint.value), heading),
        None => (tip + Vec2::from_angle(heading + joint.value), heading + joint.value),
    };
    chain.joints.iter().fold((Point::ZERO, 0.0), link).0
}

/// The most that any joint moves between neighbouring goals.
fn roughness(poses: &[Chain]) -> f64 {
    let moves = poses.windows(2).flat_map(|pair| pair[0].joints.iter().zip(&pair[1].joints));
    moves.map(|(one, other)| one.at.distance(other.at)).fold(0.0, f64::max)
}

#[test]
fn two_unit_links_reach_the_textbook_goal_with_either_bend() {
    for solver in ALL {
        for (bend, right) in [(Bend::Clockwise, [53.13, 73.74]), (Bend::Anticlockwise, [126.87, -73.74])] {
            let found = degrees(&reached(links(2), Point::new(0.0, 1.6), solver, Some(bend)));
            assert!(found.iter().zip(right).all(|(a, b)| (a - b).abs() < 0.005), "{solver:?} {bend:?}: {found:?}");
        }
    }
}

#[test]
fn each_solver_gets_there_unaided_and_in_its_own_way() {
    let solved = |solver: Solver, count: u8, goal: Point| {
        let mut chain = links(count);
        chain.fold(None);
        chain.solve(goal, solver);
        assert!(forward(&chain).distance(goal) < 1e-4, "{solver:?} misses {goal:?}: {:?}", chain.tip);
        chain
    };
    for goal in [(1.0, 0.0), (-1.2, 0.3), (0.2, -0.4), (0.0, 1.8)].map(Point::from) {
        solved(Solver::TwoLink, 2, goal);
        let poses = ITERATIVE.map(|solver| solved(solver, 5, (2.0 * goal.to_vec2()).to_point()));
        assert!([(0, 1), (1, 2), (0, 2)].iter().all(|&(a, b)| roughness(&[poses[a].clone(), poses[b].clone()]) > 1e-3));
    }
}

#[test]
fn a_goal_out_of_reach_stretches_the_chain_straight_at_it() {
    for (solver, count) in ALL.into_iter().zip([2, 3, 4, 5]) {
        let found = degrees(&reached(links(count), Point::new(-30.0, 30.0), solver, None));
        assert!((found[0] - 135.0).abs() < 1e-6 && found[1..].iter().all(|bend| bend.abs() < 1e-6), "{found:?}");
    }
}

#[test]
fn the_pose_is_steady_as_a_goal_spirals_out_of_reach() {
    for (solver, count) in ALL.into_iter().zip([2, 4, 4, 4]) {
        let goal = |share: f64| Vec2::from_angle(9.0 * share) * f64::from(count) * (0.6 + 0.6 * share);
        let pose = |step: u16| reached(links(count), goal(f64::from(step) / 2000.0).to_point(), solver, None);
        let poses: Vec<Chain> = (0..=2000).map(pose).collect();
        assert!(roughness(&poses) < 0.07, "{solver:?} jumps by {}", roughness(&poses));
    }
}

#[test]
fn limits_hold_and_a_blocked_chain_settles_steadily() {
    let mut stiff = links(3);
    stiff.joints.iter_mut().for_each(|joint| joint.limits = Some([-0.2, 0.6]));
    for solver in ITERATIVE {
        let goal = |step: u16| (Vec2::from_angle(f64::from(step) / 300.0) * 2.9).to_point();
        let poses: Vec<Chain> = (0..=600).map(|step| reached(stiff.clone(), goal(step), solver, None)).collect();
        assert!(poses.iter().flat_map(|pose| &pose.joints).all(|joint| (-0.2..=0.6).contains(&joint.value)));
        assert!(forward(&poses[150]).distance(goal(150)) < 1e-4, "{solver:?}");
        assert!(poses[600].joints.iter().all(|joint| joint.value == 0.6), "{solver:?}");
        assert!(roughness(&poses) < 0.05, "{solver:?} jumps by {}", roughness(&poses));
    }
}

#[test]
fn a_sliding_joint_extends_as_far_as_its_limit() {
    let mut boom = links(2);
    (boom.joints[1].slide, boom.joints[1].limits) = (Some(Vec2::new(1.0, 0.0)), Some([0.0, 3.5]));
    for solver in ITERATIVE {
        for (goal, slide) in [((3.0, 4.0), 3.0), ((30.0, 40.0), 3.5), ((0.6, 0.8), 0.0)] {
            let pose = reached(boom.clone(), goal.into(), solver, None);
            assert!((pose.joints[1].value - slide).abs() < 1e-4, "{solver:?}: {pose:?}");
            assert!(forward(&pose).distance(Point::new(0.6 * (2.0 + slide), 0.8 * (2.0 + slide))) < 1e-4);
        }
    }
}
