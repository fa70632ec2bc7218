//! A real window under Xvfb, or under Weston inside that.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use super::{DVec2, Studio, wait_for};

/// Killed when dropped, so that a failed test leaves nothing running.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub struct Desktop {
    display: String,
    weston: Option<Weston>,
    _server: Running,
}

/// It fills the X screen, which gives it a keyboard and a pointer that xdotool can work.
struct Weston {
    _process: Running,
    window: String,
    sockets: tempfile::TempDir,
}

impl Desktop {
    pub fn start_wayland() -> Self {
        let (desktop, sockets) = (Self::start(), tempfile::tempdir().unwrap());
        let mut weston = Command::new("weston");
        // Weston 10's pixman renderer can crash as a title bar's buffers grow, so it draws with GL.
        weston.args("--backend=x11-backend.so --no-config --socket=wayland-0".split(' '));
        weston.args(["--width=1024", "--height=768"]).stderr(Stdio::null());
        weston.env("DISPLAY", &desktop.display).env("XDG_RUNTIME_DIR", sockets.path());
        let _process = Running(weston.spawn().expect("Weston is missing"));
        let window = wait_for("Weston", || {
            let window = desktop.xdotool("search --onlyvisible --class weston");
            (sockets.path().join("wayland-0").exists() && !window.is_empty()).then_some(window)
        });
        // Later, this would take the keyboard from a window and give it back, as keys are pressed.
        desktop.xdotool(&format!("windowfocus --sync {window}"));
        Self { weston: Some(Weston { _process, window, sockets }), ..desktop }
    }

    pub fn start() -> Self {
        Self::of_size("1024x768")
    }

    /// `size` is such as "1280x720".
    pub fn of_size(size: &str) -> Self {
        let mut server = Command::new("Xvfb");
        server
            .args("-displayfd 1 -noreset -nolisten tcp -screen 0".split(' '))
            .arg(format!("{size}x24"));
        let mut server = Running(
            server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("Xvfb is missing"),
        );
        let mut number = String::new();
        BufReader::new(server.0.stdout.as_mut().unwrap()).read_line(&mut number).unwrap();
        Self { display: format!(":{}", number.trim()), weston: None, _server: server }
    }

    /// Writes all that the screen shows.
    pub fn photograph(&self, path: &Path) {
        let mut ffmpeg = Command::new("ffmpeg");
        ffmpeg.args("-y -loglevel error -f x11grab -draw_mouse 0 -i".split(' ')).arg(&self.display);
        ffmpeg.args("-frames:v 1 -q:v 3 -pix_fmt yuvj444p -update 1".split(' '));
        assert!(ffmpeg.arg(path).status().expect("FFmpeg is missing").success());
    }

    pub fn xdotool(&self, arguments: &str) -> String {
        let output = Command::new("xdotool")
            .env("DISPLAY", &self.display)
            .args(arguments.split(' '))
            .output();
        String::from_utf8(output.expect("xdotool is missing").stdout).unwrap().trim().to_owned()
    }
}

/// The program with its window open. It is killed when dropped.
pub struct Viewer<'a> {
    pub window: String,
    desktop: &'a Desktop,
    studio: &'a Studio,
    process: Running,
}

/// A failed test shows the end of the log, which goes with its folder.
impl Drop for Viewer<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let log = self.log();
            let lines = Vec::from_iter(log.lines());
            eprintln!("{}", lines[lines.len().saturating_sub(100)..].join("\n"));
        }
    }
}

impl<'a> Viewer<'a> {
    pub fn open(desktop: &'a Desktop, studio: &'a Studio, arguments: &str) -> Self {
        let find = || desktop.xdotool("search --name Tarnfall:");
        wait_for("the last window to go", || find().is_empty().then_some(()));
        let quality = if arguments.contains("--quality") { "" } else { "--quality low" };
        let mut command = studio.command(&format!("{arguments} {quality} --device llvmpipe"));
        command.env("TARNFALL_LAYOUT", studio.path("layout.json"));
        command.env("DISPLAY", &desktop.display).env("XDG_DATA_HOME", studio.path("data"));
        command
            .env("WINIT_X11_SCALE_FACTOR", "1")
            .stderr(fs::File::create(studio.path("log.txt")).unwrap());
        if let Some(Weston { sockets, .. }) = &desktop.weston {
            command.env_remove("DISPLAY").env("WAYLAND_DISPLAY", "wayland-0");
            // Only the protocol's log tells another program a window's title.
            command.env("XDG_RUNTIME_DIR", sockets.path()).env("WAYLAND_DEBUG", "client");
        }
        let process = Running(command.spawn().unwrap());
        let window = match &desktop.weston {
            Some(weston) => weston.window.clone(),
            None => wait_for("the window", || Some(find()).filter(|id| !id.is_empty())),
        };
        Self { window, desktop, studio, process }
    }

    pub fn title(&self) -> String {
        if self.desktop.weston.is_none() {
            return self.desktop.xdotool(&format!("getwindowname {}", self.window));
        }
        // Two threads log a piece at a time, so a line may be broken, but never a piece.
        self.log().split('"').rfind(|it| it.starts_with("Tarnfall:")).unwrap_or_default().into()
    }

    /// Waits until the title shows `state`, and no work in the background.
    pub fn expect(&self, state: &str) {
        wait_for(state, || {
            Some(self.title()).filter(|it| it.contains(state) && !it.contains("working"))
        });
    }

    pub fn press(&self, keys: &str, state: &str) {
        self.desktop.xdotool(&format!("windowfocus --sync {} key {keys}", self.window));
        self.expect(state);
    }

    /// With the left button, through points in pixels.
    pub fn drag(&self, points: &[DVec2]) {
        let moves =
            Vec::from_iter(points.iter().map(|at| format!("mousemove {:.0} {:.0}", at.x, at.y)));
        let steps = [&moves[..1], &["mousedown 1".into()], &moves[1..], &["mouseup 1".into()]];
        self.desktop.xdotool(&steps.concat().join(" "));
    }

    /// `name` is such as "INT".
    pub fn signal(&self, name: &str) {
        Command::new("kill").args(["-s", name, &self.process.0.id().to_string()]).status().unwrap();
    }

    pub fn log(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.studio.path("log.txt")).unwrap()).into()
    }

    pub fn expect_exit(mut self) {
        let status = wait_for("the exit", || self.process.0.try_wait().unwrap());
        assert!(status.success() && !self.log().contains("validation"), "{}", self.log());
    }
}
