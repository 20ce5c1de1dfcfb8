//! A whole shot, made with the mouse alone in a real window.
#![cfg(target_os = "linux")]

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

type Place = (i32, i32);

// Where things are in a fresh window of 1280 x 720.
const NEW: Place = (358, 15);
const OPEN: Place = (386, 15);
const SAVE: Place = (414, 15);
const UNDO: Place = (442, 15);
const STROKE_TOOL: Place = (22, 241);
const BODY_TOOL: Place = (22, 277);
const OBSTACLE_TOOL: Place = (22, 384);
const RULER: [Place; 2] = [(400, 529), (309, 529)];
const PLAY_RANGE_END: [Place; 2] = [(957, 505), (380, 505)];
const EXPORT_TAB: Place = (1247, 46);
const EXPORT_PLAY_RANGE: Place = (1197, 261);
const EXPORT_NOW: Place = (1118, 82);
const DIALOG_FIRST_FILE: Place = (560, 227);
const DIALOG_CONFIRM: Place = (879, 552);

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
}

impl Window {
    fn open(home: &Path, folder: &Path) -> Self {
        let mut server = Command::new("Xvfb");
        server.args(["-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten", "tcp", "-noreset"]);
        let mut server = Running(server.stdout(Stdio::piped()).spawn().expect("Xvfb should be installed"));
        let number = BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        let display = format!(":{number}");
        let mut app = Command::new(env!("CARGO_BIN_EXE_plash"));
        app.current_dir(folder).env_remove("WAYLAND_DISPLAY").env("DISPLAY", &display);
        app.envs(["HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME"].map(|name| (name, home)));
        app.envs(["LIBGL_ALWAYS_SOFTWARE", "WINIT_X11_SCALE_FACTOR"].map(|name| (name, "1")));
        Self { app: Running(app.spawn().unwrap()), server, display }
    }

    fn xdotool(&self, words: &str) -> String {
        let output = Command::new("xdotool").env("DISPLAY", &self.display).args(words.split(' ')).output();
        String::from_utf8_lossy(&output.expect("xdotool should be installed").stdout).into()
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
    let (folder, window) = (work.path(), Window::open(home.path(), work.path()));
    wait_until(|| window.title().starts_with("dam-break"));
    // It opens playing, so it doesn't settle until the scene is empty.
    wait_until(|| {
        window.xdotool(&format!("mousemove {} {} sleep 0.5 click 1 sleep 0.5", NEW.0, NEW.1));
        window.title().starts_with("untitled")
    });

    window.click(BODY_TOOL);
    window.drag(&[(152, 440), (400, 440), (600, 440), (861, 440)]);
    window.click((600, 330));
    window.click(OBSTACLE_TOOL);
    window.drag(&[(540, 370), (600, 385), (660, 410)]);
    window.drag(&RULER);
    window.click(STROKE_TOOL);
    window.drag(&[(250, 455), (280, 380), (340, 310), (430, 280)]);
    window.drag(&[(700, 455), (760, 200)]);
    window.click(UNDO);
    window.drag(&PLAY_RANGE_END);
    window.click(EXPORT_TAB);
    window.click(EXPORT_PLAY_RANGE);
    window.click(SAVE);
    window.click(DIALOG_CONFIRM);

    let file = folder.join("untitled.plash");
    let scene: serde_json::Value = serde_json::from_slice(&std::fs::read(&file).unwrap()).unwrap();
    let kinds: Vec<_> = scene["elements"].as_array().unwrap().iter().map(|element| &element["kind"]).collect();
    assert_eq!(kinds, ["body", "body", "obstacle", "stroke"]);
    assert_eq!(scene["elements"][3]["active"][0], 5);
    assert_eq!(scene["timeline"]["play"][1], 12);
    assert_eq!(scene["export"]["frames"], "1-12");

    [NEW, OPEN, DIALOG_FIRST_FILE].into_iter().for_each(|place| window.click(place));
    // The scene opens playing, so the pointer clicks on the ruler until that has stopped it.
    let ((x, y), (ruler_x, ruler_y)) = (DIALOG_CONFIRM, RULER[1]);
    window.act(&format!("mousemove {x} {y}"));
    window.xdotool("click 1");
    wait_until(|| {
        window.xdotool(&format!("sleep 0.5 mousemove {ruler_x} {ruler_y} click 1"));
        window.is_quiet()
    });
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
