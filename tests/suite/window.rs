//! Drives the real window under Xvfb.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::support::*;

/// Killed when dropped, so that a failed test leaves nothing running.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

struct Desktop {
    display: String,
    _server: Running,
}

impl Desktop {
    fn start() -> Self {
        let mut server = Command::new("Xvfb");
        server.args("-displayfd 1 -noreset -nolisten tcp -screen 0 800x600x24".split(' '));
        let mut server = Running(
            server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("Xvfb is missing"),
        );
        let mut number = String::new();
        BufReader::new(server.0.stdout.as_mut().unwrap()).read_line(&mut number).unwrap();
        Self { display: format!(":{}", number.trim()), _server: server }
    }

    fn xdotool(&self, arguments: &str) -> String {
        let output = Command::new("xdotool")
            .env("DISPLAY", &self.display)
            .args(arguments.split(' '))
            .output();
        String::from_utf8(output.expect("xdotool is missing").stdout).unwrap().trim().to_owned()
    }
}

fn wait_for<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_secs(90);
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(Instant::now() < deadline, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(50));
    }
}

#[test]
fn a_user_flies_orbits_resizes_hides_inspects_and_photographs_the_lake() {
    let (desktop, studio) = (Desktop::start(), Studio::new());
    let log = std::fs::File::create(studio.path("log.txt")).unwrap();
    let mut command = studio.command("--size 320x180 --quality low --device llvmpipe");
    let mut viewer = Running(command.env("DISPLAY", &desktop.display).stderr(log).spawn().unwrap());
    let window = wait_for("the window", || {
        Some(desktop.xdotool("search --name Tarnfall:")).filter(|id| !id.is_empty())
    });
    let press = |keys: &str, state: &str| {
        desktop.xdotool(&format!("windowfocus --sync {window} key {keys}"));
        wait_for(state, || {
            desktop.xdotool(&format!("getwindowname {window}")).contains(state).then_some(())
        });
    };
    let mut shots = 0;
    let mut photograph = || {
        shots += 1;
        desktop.xdotool("key F12");
        let path = studio.path(&format!("tarnfall-{shots:04}.png"));
        wait_for("a screenshot", || path.exists().then(|| Picture::from_png(&path)))
    };
    let differs = |a: &Picture, b: &Picture| a.differences(b)[a.values.len() * 3 / 4] > 3.0;

    press("h space", "paused");
    let first = photograph();
    assert_eq!((first.width, first.values.len()), (320, 320 * 180));
    assert!(first.count(|value| value.max_element() > 150.0) > 200);
    assert!(photograph() == first, "the paused scene moved");

    desktop.xdotool("keydown w keydown e");
    wait_for("flight", || differs(&photograph(), &first).then_some(()));
    desktop.xdotool("keyup w keyup e");
    press("Home o", "orbit");
    desktop.xdotool(
        "mousemove 100 90 mousedown 1 mousemove 120 95 mousemove 160 110 mouseup 1 click 5",
    );
    wait_for("an orbit", || differs(&photograph(), &first).then_some(()));
    press("Home", "fly");

    for (key, state) in [
        ("f", "wireframe"),
        ("f l", "reflection, LOD"),
        ("l 2", "albedo"),
        ("3", "normal"),
        ("4", "depth"),
        ("5", "roughness"),
        ("6", "occlusion"),
    ] {
        press(key, state);
        assert!(differs(&photograph(), &first), "{state} looks like colour");
    }
    press("1 r", "cube");
    press("r", "sky");
    press("r", "planar");

    desktop.xdotool(&format!("windowunmap --sync {window} windowmap --sync {window}"));
    for size in ["1 1", "411 203"] {
        desktop.xdotool(&format!("windowsize --sync {window} {size}"));
        press("o", "orbit");
        press("o", "fly");
    }
    assert_eq!(photograph().values.len(), 411 * 203);

    desktop.xdotool("key Escape");
    let status = wait_for("the exit", || viewer.0.try_wait().unwrap());
    let log = std::fs::read_to_string(studio.path("log.txt")).unwrap();
    assert!(status.success() && !log.contains("validation"), "{log}");
}
