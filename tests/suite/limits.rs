//! Work that is past a limit is refused before it begins, in words that name the limit.

use crate::support::*;

#[cfg(target_os = "linux")]
#[test]
fn work_that_memory_cannot_hold_is_refused() {
    let studio =
        Studio::with_scene("terrain = { size = [8193, 8193], steps = [{ kind = 'erode' }] }");
    let huge = std::fs::File::create(studio.path("huge.r16")).unwrap();
    huge.set_len(2 * 16385 * 16385).unwrap();
    for (mebibytes, arguments) in [
        (900, "info huge.r16 --raw-size 16385x16385 --raw-type u16 --raw-endian little"),
        (1500, "convert scene.toml -o a.tif"),
        (1500, "convert scene.toml -o a.tarn"),
        (1500, "info scene.toml"),
        (1500, "convert scene.toml -o a.stl --set terrain.steps=[]"),
        (1500, "convert scene.toml -o a.tif --set terrain.steps=[] --map flow"),
    ] {
        let program = studio.command(arguments);
        let mut capped = std::process::Command::new("sh");
        capped.args(["-c", r#"ulimit -v "$0"; exec "$@""#, &(mebibytes << 10).to_string()]);
        capped.arg(program.get_program()).args(program.get_args()).current_dir(studio.path(""));
        // Each thread reserves address space of its own.
        let Outcome { code, errors, .. } = Outcome::of(capped.env("RAYON_NUM_THREADS", "2"));
        assert!(
            code == 1 && errors.contains("MiB of memory") && errors.contains("ulimit -v"),
            "{arguments}: {errors}"
        );
    }
}

#[test]
fn keys_that_nest_without_end_are_refused() {
    let (studio, deep) = (Studio::new(), ["a"; 20_000].join("."));
    // Windows cuts a command line off at 32,767 characters.
    let typed = &deep[..if cfg!(windows) { 29_999 } else { deep.len() }];
    studio.refuse(&format!("info --set {typed}=1"), 2, &["16 parts"]);
    studio.refuse(&format!("info --set water={{{typed}=1}}"), 2, &["--set water"]);
    studio.refuse(&format!("info --set water={}", "[".repeat(20_000)), 2, &["--set water"]);
    for text in [format!("{deep} = 1"), format!("[{deep}]"), format!("a = {}", "[".repeat(20_000))]
    {
        studio.write("scene.toml", text);
        studio.refuse("info scene.toml", 1, &["scene.toml", "recurs"]);
    }
}

#[test]
fn crowds_of_particles_and_lights_are_refused() {
    let fall = "[[waterfalls]]\npoints = [[0, 9, 0], [1, 6, 0], [2, 3, 0], [3, 0, 0]]\n";
    for (keys, limit) in [
        (format!("{fall}particles = 1000000\n").repeat(200), "4,000,000"),
        (format!("{fall}particles = 1\n").repeat(1001), "1,000 waterfalls"),
        ("[[orbs]]\ncount = 50000\nrange = 1000".into(), "4,096"),
        ("[[fireflies]]\ncount = 50000\nrange = 300".into(), "4,096"),
        ("[[lights]]\nrange = 500\n".repeat(5000), "4,096"),
    ] {
        let studio = Studio::with_scene(&format!("terrain.size = [65, 65]\n{keys}"));
        studio.refuse("render scene.toml -o a.png", 1, &["scene.toml", limit]);
    }
    Studio::new().refuse("render -o f%d.png --frames 2000000", 2, &["1000000"]);
}

#[test]
fn long_work_tells_of_its_progress_with_no_terminal() {
    use std::io::BufRead;
    let studio = Studio::new();
    let mut command =
        studio.command("render new -o a.png --size 64x64 --frames 1000000 --device llvmpipe");
    let mut child = command.stderr(std::process::Stdio::piped()).spawn().unwrap();
    let mut lines =
        std::io::BufReader::new(child.stderr.take().unwrap()).lines().map_while(Result::ok);
    let line = lines.find(|line| line.starts_with("rendering: "));
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(line.unwrap().contains("% after"));
}
