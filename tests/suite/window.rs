//! Drives the real window under Xvfb.

use crate::support::desktop::*;
use crate::support::*;

#[test]
fn a_user_flies_orbits_resizes_hides_inspects_and_photographs_the_lake() {
    let (desktop, studio) = (Desktop::start(), Studio::new());
    let viewer = Viewer::open(&desktop, &studio, "--size 320x180");
    let (window, press) = (&viewer.window, |keys: &str, state: &str| viewer.press(keys, state));
    let mut shots = 0;
    let mut photograph = || {
        shots += 1;
        desktop.xdotool("key F12");
        let path = studio.path(&format!("tarnfall-{shots:04}.png"));
        wait_for("a screenshot", || path.exists().then(|| Picture::from_png(&path)))
    };
    let differs = |a: &Picture, b: &Picture| a.differences(b)[a.values.len() * 3 / 4] > 3.0;

    press("space", "paused");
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
    viewer.expect_exit();
}

#[test]
fn under_wayland_it_has_a_title_bar_takes_keys_and_the_pointer_and_fills_the_screen() {
    let (desktop, studio) =
        (Desktop::start_wayland(), Studio::with_scene("terrain.size = [65, 65]"));
    let viewer =
        Viewer::open(&desktop, &studio, "scene.toml --size 400x300 --eye 0,40,1 --target 0,0,0");
    let has_heard = |event: &str| wait_for(event, || viewer.log().contains(event).then_some(()));
    let mut shots = 0;
    let mut pixels_shown = || {
        shots += 1;
        desktop.xdotool("key F12");
        let path = studio.path(&format!("tarnfall-{shots:04}.png"));
        wait_for("a screenshot", || path.exists().then(|| Picture::from_png(&path).values.len()))
    };
    viewer.expect("fly");
    // Weston draws no title bars, so the program's own is a surface beside its picture.
    has_heard(".get_subsurface(");
    // A window hears this once it has the keyboard.
    has_heard(".modifiers(");
    viewer.press("space", "paused");
    assert_eq!(pixels_shown(), 400 * 300);

    desktop.xdotool("key super+shift+f");
    wait_for("the whole screen", || (pixels_shown() == 1024 * 768).then_some(()));
    viewer.press("j", "plant");
    viewer.drag(&[dvec2(600.0, 380.0), dvec2(640.0, 400.0)]);
    viewer.expect("scene.toml*");
    viewer.press("ctrl+z v", "");
    wait_for("the undo", || (!viewer.title().contains('*')).then_some(()));
    desktop.xdotool("key Escape");
    viewer.expect_exit();
}
