//! The program in a real window.
#![cfg(target_os = "linux")]

use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

type Place = (i32, i32);

// Where things are in a fresh window of 1280 x 720.
const NEW: Place = (550, 15);
const OPEN: Place = (578, 15);
const SAVE: Place = (606, 15);
const UNDO: Place = (634, 15);
const SPLASH_TOOL: Place = (22, 573);
const STROKE_TOOL: Place = (22, 286);
const BODY_TOOL: Place = (22, 322);
const SOURCE_TOOL: Place = (22, 358);
const OBSTACLE_TOOL: Place = (22, 430);
/// While a gas is in hand.
const WIND_TOOL: Place = SPLASH_TOOL;
const FIRE: Place = (90, 192);
const SMOKE: Place = (90, 244);
const RULER: [Place; 2] = [(400, 529), (309, 529)];
const PLAY_RANGE_END: [Place; 2] = [(957, 505), (380, 505)];
const EXPORT_TAB: Place = (1247, 46);
const EXPORT_PLAY_RANGE: Place = (1197, 261);
const EXPORT_NOW: Place = (1118, 82);
/// The left, top, width and height of the first name in the dope sheet.
const FIRST_NAME: [usize; 4] = [88, 566, 80, 18];
const ROW_HEIGHT: usize = 22;
/// Of a frame on the ruler, in a shot of 72.
const FRAME_WIDTH: f64 = 9.62;

/// A process that ends with the test.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

impl Running {
    /// A thread that is waiting for a busy processor counts as awake, so this holds on a slow machine too.
    fn is_asleep(&self) -> bool {
        let threads = std::fs::read_dir(format!("/proc/{}/task", self.0.id())).unwrap();
        let mut states = threads.filter_map(|thread| std::fs::read_to_string(thread.ok()?.path().join("stat")).ok());
        states.all(|state| state.rsplit_once(") ").is_some_and(|(_, rest)| rest.starts_with('S')))
    }
}

#[track_caller]
fn wait_until(mut done: impl FnMut() -> bool) {
    let give_up = Instant::now() + Duration::from_secs(600);
    while !done() {
        assert!(Instant::now() < give_up, "it never happened");
        std::thread::sleep(Duration::from_millis(20));
    }
}

struct Window {
    app: Running,
    server: Running,
    display: String,
    home: PathBuf,
}

impl Window {
    /// `home` is also the only folder that the app finds programs in.
    fn open(home: &Path, folder: &Path, scene: Option<&str>) -> Self {
        let mut server = Command::new("Xvfb");
        server
            .args(["-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten", "tcp", "-noreset", "-fbdir"])
            .arg(home);
        let mut server = Running(server.stdout(Stdio::piped()).spawn().expect("Xvfb should be installed"));
        let number = BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        let display = format!(":{number}");
        let mut app = Command::new(env!("CARGO_BIN_EXE_plash"));
        app.args(scene).current_dir(folder).env("DISPLAY", &display).env("DBUS_SESSION_BUS_ADDRESS", "disabled:");
        // As on a Wayland desktop with XWayland, but with no compositor: the window opens only if it goes through X.
        app.env("WAYLAND_DISPLAY", home.join("wayland-0"));
        app.envs(["PATH", "HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME"].map(|name| (name, home)));
        app.envs(["LIBGL_ALWAYS_SOFTWARE", "WINIT_X11_SCALE_FACTOR"].map(|name| (name, "1")));
        Self { app: Running(app.spawn().unwrap()), server, display, home: home.into() }
    }

    fn xdotool(&self, words: &str) -> String {
        let output = Command::new("xdotool").env("DISPLAY", &self.display).args(words.split(' ')).output();
        String::from_utf8_lossy(&output.expect("xdotool should be installed").stdout).into()
    }

    /// Part of the screen, from Xvfb's copy of it. That is an XWD file, which ends with the pixels.
    fn pixels(&self, [left, top, width, height]: [usize; 4]) -> Vec<u8> {
        let file = std::fs::read(self.home.join("Xvfb_screen0")).unwrap();
        let rows = file[file.len() - 4 * 1280 * 720..].chunks(4 * 1280).skip(top).take(height);
        rows.flat_map(|row| &row[4 * left..4 * (left + width)]).copied().collect()
    }

    /// Stands in for the system's file dialog, with a zenity that chooses `file`.
    fn always_choose(&self, file: &Path) {
        let program = self.home.join("zenity");
        std::fs::write(&program, format!("#!/bin/sh\necho '{}'\n", file.display())).unwrap();
        std::fs::set_permissions(program, std::fs::Permissions::from_mode(0o755)).unwrap();
    }

    /// A scene opens playing, so the pointer clicks on the ruler until that has stopped it.
    fn stop_playing(&self) {
        wait_until(|| {
            self.xdotool(&format!("sleep 0.5 mousemove {} {} click 1", RULER[1].0, RULER[1].1));
            // On a busy machine, the click itself keeps it awake for a while.
            (0..1000).any(|_| self.is_quiet())
        });
    }

    fn title(&self) -> String {
        self.xdotool("search --name Plash getwindowname")
    }

    /// Whether the app has dealt with everything. That it ever has shows that an idle window uses no processor.
    fn is_quiet(&self) -> bool {
        (0..60).all(|_| {
            std::thread::sleep(Duration::from_millis(4));
            self.app.is_asleep() && self.server.is_asleep()
        })
    }

    fn act(&self, words: &str) {
        self.xdotool(words);
        wait_until(|| self.is_quiet());
    }

    fn click(&self, (x, y): Place) {
        self.act(&format!("mousemove {x} {y}"));
        self.act("click 1");
    }

    fn drag(&self, places: &[Place]) {
        let moves: Vec<String> = places.iter().map(|(x, y)| format!("mousemove {x} {y}")).collect();
        self.act(&moves[0]);
        self.act(&format!("mousedown 1 {} mouseup 1", moves[1..].join(" ")));
    }
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let mut files: Vec<PathBuf> = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    files.sort();
    files
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_shot_made_with_the_mouse_exports_what_the_command_line_renders() {
    let (home, work) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let (folder, window) = (work.path(), Window::open(home.path(), work.path(), None));
    wait_until(|| window.title().starts_with("lake-dive"));
    // It opens playing, so it doesn't settle until the scene is empty.
    wait_until(|| {
        window.xdotool(&format!("mousemove {} {} sleep 0.5 click 1 sleep 0.5", NEW.0, NEW.1));
        window.title().starts_with("untitled")
    });

    window.click(BODY_TOOL);
    window.drag(&[(208, 440), (456, 440), (656, 440), (917, 440)]);
    window.click((656, 330));
    window.click(OBSTACLE_TOOL);
    window.drag(&[(596, 370), (656, 385), (716, 410)]);
    window.drag(&RULER);
    window.click(STROKE_TOOL);
    window.drag(&[(306, 455), (336, 380), (396, 310), (486, 280)]);
    window.drag(&[(756, 455), (816, 200)]);
    window.click(UNDO);
    window.drag(&PLAY_RANGE_END);
    window.click(EXPORT_TAB);
    window.click(EXPORT_PLAY_RANGE);
    let file = folder.join("untitled.plash");
    window.always_choose(&file.with_extension(""));
    window.click(SAVE);
    wait_until(|| file.exists());

    let scene: serde_json::Value = serde_json::from_slice(&std::fs::read(&file).unwrap()).unwrap();
    let kinds: Vec<_> = scene["elements"].as_array().unwrap().iter().map(|element| &element["kind"]).collect();
    assert_eq!(kinds, ["body", "body", "obstacle", "stroke"]);
    assert_eq!(scene["elements"][3]["active"][0], 5);
    assert_eq!(scene["timeline"]["play"][1], 12);
    assert_eq!(scene["export"]["frames"], "1-12");

    window.click(NEW);
    let nameless = window.pixels(FIRST_NAME);
    window.always_choose(&file);
    window.act(&format!("mousemove {} {}", OPEN.0, OPEN.1));
    window.xdotool("click 1");
    wait_until(|| window.pixels(FIRST_NAME) != nameless);
    window.stop_playing();
    window.click(EXPORT_NOW);

    let rendered = folder.join("rendered");
    let mut render = Command::new(env!("CARGO_BIN_EXE_plash"));
    assert!(render.arg("render").arg(&file).arg("-o").arg(rendered.join("####.png")).status().unwrap().success());
    let (exported, rendered) = (files_in(&folder.join("exports/untitled")), files_in(&rendered));
    assert_eq!((exported.len(), rendered.len()), (12, 12));
    for (exported, rendered) in exported.iter().zip(&rendered) {
        assert!(std::fs::read(exported).unwrap() == std::fs::read(rendered).unwrap(), "{exported:?} differs");
    }
    let last = image::open(&exported[11]).unwrap().into_rgba8();
    let lifted = last.enumerate_pixels().filter(|&(x, y, pixel)| x < 800 && y < 900 && pixel[3] > 0).count();
    assert!(lifted > 2000, "the stroke lifted only {lifted} pixels out of the pool");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_splash_is_dragged_out_and_shows_at_once() {
    let (home, work) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let file = work.path().join("shot.plash");
    std::fs::write(&file, r#"{ "elements": [{ "kind": "sink", "path": "M0 0 H9" }] }"#).unwrap();
    let window = Window::open(home.path(), work.path(), Some("shot.plash"));
    wait_until(|| window.title().contains("Plash"));
    window.stop_playing();
    let above_the_foot = [490, 380, 20, 8];
    let empty = window.pixels(above_the_foot);
    window.click(SPLASH_TOOL);
    window.drag(&[(500, 400), (520, 400), (540, 400)]);
    assert_ne!(window.pixels(above_the_foot), empty);
    window.click(SAVE);
    let scene: serde_json::Value = serde_json::from_slice(&std::fs::read(&file).unwrap()).unwrap();
    let splash = &scene["elements"][1];
    assert!(splash["kind"] == "splash" && (200.0..240.0).contains(&splash["size"].as_f64().unwrap()), "{splash}");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_same_splash_is_placed_again_smaller_and_six_frames_later_in_five_gestures() {
    let mut shot = Correcting::open(serde_json::json!([
        { "kind": "body", "path": "M0 450 H960" },
        { "kind": "body", "path": "M190 380 a35 35 0 1 0 0 -1Z", "velocity": [0, 600] },
    ]));
    let before = [8, 14].map(|frame| shot.render(frame));
    let foot = [225.0 + 520.0, 450.0];
    let top_left = |places: &[[f64; 2]]| [0, 1].map(|axis| places.iter().map(|at| at[axis]).fold(f64::MAX, f64::min));

    shot.stop_with(8, "v");
    shot.window.act("keydown alt");
    shot.drag(&[[225.0, 420.0], [400.0, 420.0], [745.0, 420.0]]);
    shot.window.act("keyup alt");
    let first = shot.saved()["elements"][2]["active"][0].as_i64().expect("a copy");
    let full_size = top_left(&changed(&before[0], &shot.render(8)));
    // The box's corner stands this many points clear of the drawing.
    let corner = full_size.map(|along| along - 8.0 / shot.zoom);
    shot.drag(&[1.0, 0.8, 0.5].map(|size| [0, 1].map(|axis| foot[axis] + size * (corner[axis] - foot[axis]))));
    let row = (FIRST_NAME[1] + 2 * ROW_HEIGHT + FIRST_NAME[3] / 2) as i32;
    shot.count().drag(&[0.0, 3.0, 6.0].map(|frames| (500 + (frames * FRAME_WIDTH).round() as i32, row)));

    assert_eq!((shot.saved()["elements"][2]["active"][0].as_i64(), shot.gestures.get()), (Some(first + 6), 5));
    let copy = changed(&before[1], &shot.render(14));
    let size = (foot[1] - top_left(&copy)[1]) / (foot[1] - full_size[1]);
    assert!((size - 0.5).abs() < 0.05 && copy.iter().all(|at| (at[0] - foot[0]).abs() < 150.0), "{size}");
    assert!(shot.render(8) == before[0]);
}

#[test]
#[ignore = "needs Xvfb, xdotool and the Noto fonts"]
fn names_in_japanese_korean_and_hindi_are_shown() {
    // Each pair would be the same two boxes in a font that lacks its script.
    let names = ["みず", "滝川", "바다", "파도", "जल", "नल"];
    let sinks = names.map(|name| serde_json::json!({ "kind": "sink", "name": name, "path": "M0 0 H9" }));
    let (home, work) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    for (pair, sinks) in sinks.chunks(2).enumerate() {
        let (name, scene) = (format!("{pair}.plash"), serde_json::json!({ "format": 1, "elements": sinks }));
        std::fs::write(work.path().join(&name), scene.to_string()).unwrap();
        let window = Window::open(home.path(), work.path(), Some(&name));
        wait_until(|| window.title().contains("Plash"));
        window.stop_playing();
        let [left, top, width, height] = FIRST_NAME;
        let rows = [0, 1, 2].map(|row| window.pixels([left, top + row * ROW_HEIGHT, width, height]));
        assert!(rows[0] != rows[1] && rows[0] != rows[2] && rows[1] != rows[2], "{sinks:?}");
    }
}

/// A scene of 72 frames on a paper that nothing else in the window has the colour of, open in the window.
struct Correcting {
    window: Window,
    file: PathBuf,
    /// The canvas's left and top on the screen, and the pixels there to each of its own.
    corner: [f64; 2],
    zoom: f64,
    gestures: std::cell::Cell<usize>,
    _folders: [tempfile::TempDir; 2],
}

const PAPER: [u8; 3] = [0xfd, 0xe8, 0xd0];

impl Correcting {
    fn open(elements: serde_json::Value) -> Self {
        let [home, work] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        let file = work.path().join("shot.plash");
        let canvas = serde_json::json!({ "width": 960, "height": 540, "background": "#fde8d0" });
        let scene = serde_json::json!({ "canvas": canvas, "world": { "gravity": [0, 900] }, "elements": elements });
        std::fs::write(&file, scene.to_string()).unwrap();
        let window = Window::open(home.path(), work.path(), Some("shot.plash"));
        wait_until(|| window.title().contains("Plash"));
        window.stop_playing();
        // With no window manager, nothing else gives it the keyboard.
        window.act("search --name Plash windowfocus");
        Self { window, file, corner: [0.0; 2], zoom: 1.0, gestures: 0.into(), _folders: [home, work] }
    }

    fn count(&self) -> &Window {
        self.gestures.set(self.gestures.get() + 1);
        &self.window
    }

    /// Two gestures: a click on the ruler, and the tool's key.
    fn stop_with(&mut self, frame: i32, key: &str) {
        self.count().click((RULER[1].0 + (f64::from(frame - 5) * FRAME_WIDTH) as i32 + 3, RULER[1].1));
        self.count().act(&format!("key {key}"));
        let screen = self.window.pixels([0, 0, 1280, 720]);
        let paper = screen.chunks(4).enumerate().filter(|(_, pixel)| [pixel[2], pixel[1], pixel[0]] == PAPER);
        let (across, down): (Vec<usize>, Vec<usize>) = paper.map(|(at, _)| (at % 1280, at / 1280)).unzip();
        let (left, right) = (*across.iter().min().unwrap(), across.iter().max().unwrap() + 1);
        (self.corner, self.zoom) = ([left as f64, down[0] as f64], (right - left) as f64 / 960.0);
    }

    fn drag(&self, places: &[[f64; 2]]) {
        let on_screen =
            |at: &[f64; 2]| [0, 1].map(|axis| (self.corner[axis] + at[axis] * self.zoom).round() as i32).into();
        self.count().drag(&Vec::from_iter(places.iter().map(on_screen)));
    }

    /// The scene as it is saved now. It must have changed since the last time.
    fn saved(&self) -> serde_json::Value {
        let read = || std::fs::read(&self.file).unwrap();
        let before = read();
        // A busy machine may not have got to the key yet.
        wait_until(|| {
            self.window.act("key ctrl+s");
            read() != before
        });
        serde_json::from_slice(&read()).unwrap()
    }

    fn render(&self, frame: i32) -> image::RgbaImage {
        let (mut render, out) = (Command::new(env!("CARGO_BIN_EXE_plash")), self.file.with_file_name("####.png"));
        assert!(
            render
                .arg("render")
                .arg(&self.file)
                .arg("-o")
                .arg(out)
                .args(["--frames", &frame.to_string()])
                .status()
                .unwrap()
                .success()
        );
        image::open(self.file.with_file_name(format!("{frame:04}.png"))).unwrap().into_rgba8()
    }
}

/// The places where something is drawn, from the top.
fn water(picture: &image::RgbaImage) -> impl Iterator<Item = [f64; 2]> {
    picture.enumerate_pixels().filter(|(.., pixel)| pixel[0] < 200).map(|(x, y, _)| [x.into(), y.into()])
}

fn changed(one: &image::RgbaImage, other: &image::RgbaImage) -> Vec<[f64; 2]> {
    let pairs = one.enumerate_pixels().zip(other.pixels());
    pairs.filter(|((.., one), other)| one != other).map(|((x, y, _), _)| [x.into(), y.into()]).collect()
}

fn a_splash() -> serde_json::Value {
    serde_json::json!([{ "kind": "splash", "at": [480, 500], "size": 110 }])
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_left_horn_is_made_taller_and_curled_in_four_gestures() {
    let mut shot = Correcting::open(a_splash());
    let before = [6, 48].map(|frame| shot.render(frame));
    // A speck may fly higher, so the horn is the highest thing on the left with water all down the line to the foot.
    let is_wet = |[x, y]: [f64; 2]| before[0][(x as u32, y as u32)][0] < 200;
    let is_horn = |&[x, y]: &[f64; 2]| {
        x < 440.0 && (0..30).all(|down| (0..16).any(|by| is_wet([x + f64::from(by), y + f64::from(down)])))
    };
    let [x, y] = water(&before[0]).find(is_horn).unwrap();

    shot.stop_with(6, "u");
    shot.drag(&[[x + 2.0, y + 5.0], [x + 2.0, y - 20.0], [x + 2.0, y - 55.0]]);
    let grab = &shot.saved()["notes"]["sculpts"][0];
    let [at, by, root] = ["at", "by", "root"].map(|name| [0, 1].map(|axis| grab[name][axis].as_f64().expect("a horn")));
    let taller = shot.render(6);
    assert!(changed(&before[0], &taller).iter().any(|at| at[1] < y - 50.0));
    // The handle that bends it stands this many points beyond its tip.
    let (tip, reach) = ([at[0] + by[0], at[1] + by[1]], 40.0 / shot.zoom);
    let round = |degrees: f64| {
        let (sin, cos) = ((tip[1] - root[1]).atan2(tip[0] - root[0]) + degrees.to_radians()).sin_cos();
        [tip[0] + reach * cos, tip[1] + reach * sin]
    };
    shot.drag(&[0.0, -40.0, -80.0, -120.0].map(round));

    let sculpts = shot.saved()["notes"]["sculpts"].clone();
    assert!(
        sculpts.as_array().unwrap().len() == 1 && (sculpts[0]["bend"].as_f64().unwrap() + 120.0).abs() < 8.0,
        "{sculpts}"
    );
    let curled = shot.render(6);
    let furthest = changed(&before[0], &curled).iter().map(|at| at[0]).fold(0.0, f64::max);
    // Its line is drawn afresh for a little way past its reach.
    let limit = root[0] + sculpts[0]["radius"].as_f64().unwrap() + 45.0;
    assert!(curled != taller && furthest < limit, "{sculpts} changes pixels as far right as {furthest}");
    assert!(shot.render(48) == before[1] && shot.gestures.get() == 4);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_breaking_wave_is_made_from_an_empty_scene_in_nine_gestures() {
    let on_canvas = |places: &[(u16, u16)]| Vec::from_iter(places.iter().map(|&(x, y)| [x.into(), y.into()]));
    let swell = [(70, 435), (170, 400), (270, 340), (330, 335), (390, 380), (460, 425)];
    let back = [(200, 430), (320, 370), (400, 240), (480, 165), (570, 150), (650, 190), (685, 260)];
    let face = [(630, 228), (565, 225), (530, 280), (540, 365), (630, 436)];
    let mut shot = Correcting::open(serde_json::json!([]));
    shot.stop_with(1, "l");
    shot.drag(&on_canvas(&[(3, 430), (300, 430), (600, 430), (957, 430)]));
    shot.stop_with(16, "shift+t");
    shot.drag(&on_canvas(&swell));
    shot.stop_with(36, "shift+t");
    shot.drag(&on_canvas(&[&back[..], &face].concat()));

    let frames = || Vec::from_iter(shot.saved()["elements"].as_array().unwrap().iter().map(|it| it["frame"].as_i64()));
    assert!(frames() == [None, Some(16), Some(36)] && shot.gestures.get() == 9, "{:?}", frames());
    let [rising, curled, fallen] = [16, 36, 44].map(|frame| shot.render(frame));
    let is_wet = |picture: &image::RgbaImage, place: (u32, u32)| picture[place].0[..3] != PAPER;
    assert!(is_wet(&rising, (300, 360)) && !is_wet(&rising, (500, 300)));
    assert!(is_wet(&curled, (470, 280)) && is_wet(&curled, (630, 205)) && !is_wet(&curled, (600, 310)));
    assert!(water(&fallen).any(|[x, y]| x > 740.0 && y < 400.0));

    // The last pose's key is dragged four frames later, and each gesture is then undone by itself.
    let key = |frame: f64| {
        (RULER[1].0 + ((frame - 5.0) * FRAME_WIDTH) as i32 + 3, (FIRST_NAME[1] + 2 * ROW_HEIGHT + 9) as i32)
    };
    shot.window.drag(&[36.0, 38.0, 40.0].map(key));
    for expected in [&[None, Some(16), Some(40)][..], &[None, Some(16), Some(36)], &[None, Some(16)]] {
        assert_eq!(frames(), expected);
        shot.window.act("key ctrl+z");
    }
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_blob_is_moved_right_on_frame_18_in_three_gestures() {
    let blob = |x: i32| serde_json::json!({ "kind": "body", "path": format!("M{x} 200 a30 30 0 1 0 0 -1Z"), "velocity": [0, -220] });
    let mut shot = Correcting::open(serde_json::json!([blob(200), blob(700)]));
    let before = [11, 18, 25].map(|frame| shot.render(frame));
    let middle = |picture: &image::RgbaImage| {
        let own = Vec::from_iter(water(picture).filter(|at| at[0] < 560.0));
        [0, 1].map(|axis| own.iter().map(|at| at[axis]).sum::<f64>() / own.len() as f64)
    };
    let [x, y] = middle(&before[1]);

    shot.stop_with(18, "u");
    shot.drag(&[[x, y], [x + 50.0, y], [x + 120.0, y]]);

    assert_eq!(shot.saved()["notes"]["sculpts"][0]["frame"], 18);
    let after = [11, 18, 25].map(|frame| shot.render(frame));
    let [moved_x, moved_y] = middle(&after[1]);
    assert!(
        (moved_x - x - 120.0).hypot(moved_y - y) < 4.0 && changed(&before[1], &after[1]).iter().all(|at| at[0] < 560.0)
    );
    assert!(after[0] == before[0] && after[2] == before[2] && shot.gestures.get() == 3);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_flame_whip_and_smoke_in_the_wind_are_drawn_from_the_palette() {
    let mut shot = Correcting::open(serde_json::json!([{ "kind": "sink", "path": "M0 0 H9" }]));
    shot.stop_with(1, "b");
    shot.window.click(FIRE);
    shot.drag(&[[80.0, 200.0], [200.0, 110.0], [400.0, 100.0], [600.0, 150.0], [800.0, 110.0]]);
    [SMOKE, SOURCE_TOOL].into_iter().for_each(|button| shot.window.click(button));
    shot.drag(&[[200.0, 480.0]; 2]);
    shot.window.click(WIND_TOOL);
    shot.drag(&[[500.0, 300.0], [600.0, 300.0], [700.0, 300.0]]);

    let scene = shot.saved();
    let names = |list: &str| Vec::from_iter(scene[list].as_array().unwrap().iter().map(|it| it["name"].as_str()));
    assert_eq!(names("materials"), ["water", "fire", "smoke"].map(Some));
    assert_eq!(names("elements")[1..], ["fire stroke", "smoke source", "wind"].map(Some));
    let (whip, plume) = (shot.render(16), shot.render(60));
    let is_flame = |&image::Rgba([red, _, blue, _]): &image::Rgba<u8>| red > 200 && blue < 100;
    for x in [200, 300, 400] {
        assert!((50..170).any(|y| is_flame(&whip[(x, y)])), "there is no flame at {x}");
    }
    let smoke = Vec::from_iter(water(&plume));
    let [x, y] = [0, 1].map(|axis| smoke.iter().map(|at| at[axis]).sum::<f64>() / smoke.len() as f64);
    assert!(smoke.len() > 500 && x > 300.0 && y < 470.0, "the smoke is at {x}, {y}");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn more_small_drops_are_painted_in_three_gestures() {
    let mut shot = Correcting::open(a_splash());
    let before = [3, 8, 34].map(|frame| shot.render(frame));

    shot.stop_with(8, "y");
    shot.drag(&[[700.0, 200.0], [740.0, 250.0], [770.0, 330.0]]);

    let scene = shot.saved();
    assert_eq!(scene["notes"]["paint"][0]["kind"], "drops", "{scene}");
    let after = [3, 8, 34].map(|frame| shot.render(frame));
    let drops = changed(&before[1], &after[1]);
    assert!(
        drops.len() > 400 && drops.iter().all(|at| (630.0..830.0).contains(&at[0]) && (140.0..400.0).contains(&at[1]))
    );
    assert!(after[0] == before[0] && after[2] == before[2] && shot.gestures.get() == 3);
}
