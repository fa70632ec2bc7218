//! Works the editor with the mouse alone. It finds what to click by its words, in the program's layout file.

use std::time::{Duration, Instant};

use serde_json::Value;

use super::desktop::Desktop;
use super::{DVec2, Studio, dvec2};

/// Steps between two points of a drag.
const DRAG_STEPS: u32 = 8;
/// Pixels from the top of the window that the menus take.
const MENU_BAR: f64 = 28.0;

/// Pixels from the view to where a slider begins, and its length, in an inspector of the usual width.
const RAIL: [f64; 2] = [118.0, 86.0];

pub struct Mouse<'a> {
    desktop: &'a Desktop,
    studio: &'a Studio,
    /// Clicks and drags so far.
    pub actions: u64,
}

/// A part of the window.
#[derive(Clone, Copy)]
pub enum Place {
    Menus,
    Toolbar,
    List,
    /// What is uppermost, anywhere.
    Any,
}

impl<'a> Mouse<'a> {
    pub fn new(desktop: &'a Desktop, studio: &'a Studio) -> Self {
        Self { desktop, studio, actions: 0 }
    }

    pub fn click(&mut self, place: Place, word: &str) {
        let at = self.wait(word, |layout| find(layout, place, word));
        self.gesture(&[at]);
    }

    /// Through `points`, which are shares of the view. One alone is a click.
    pub fn drag(&mut self, points: &[DVec2]) {
        let [corner, size] = self.wait("the view", |layout| Some(view(layout)));
        self.gesture(&Vec::from_iter(points.iter().map(|share| corner + *share * size)));
    }

    /// Clicks the slider beside `label` at a `share` of its length.
    pub fn slide(&mut self, label: &str, share: f64) {
        let rail = self.wait(label, |layout| {
            let [corner, size] = view(layout);
            Some(dvec2(corner.x + size.x + RAIL[0], find(layout, Place::Any, label)?.y))
        });
        self.gesture(&[rail + DVec2::X * share * RAIL[1]]);
    }

    /// `share` is of the view.
    pub fn hover(&self, share: DVec2) {
        let [corner, size] = self.wait("the view", |layout| Some(view(layout)));
        self.desktop.xdotool(&motion(corner + share * size));
    }

    pub fn wait_until_drawn(&self) {
        // The layout tells of the last frame, which may have come before the last motion.
        std::thread::sleep(Duration::from_millis(500));
        self.wait("the picture", |layout| (layout["is_final"] == true).then_some(()));
    }

    /// Fails unless `word` comes on screen.
    pub fn expect(&self, word: &str) {
        self.wait(word, |layout| find(layout, Place::Any, word));
    }

    pub fn layout(&self) -> Value {
        self.wait("the layout", |layout| Some(layout.clone()))
    }

    fn gesture(&mut self, points: &[DVec2]) {
        let mut steps = vec![motion(points[0]), "mousedown 1".into()];
        for ends in points.windows(2) {
            let between =
                |step: u32| ends[0].lerp(ends[1], f64::from(step) / f64::from(DRAG_STEPS));
            steps.extend((1..=DRAG_STEPS).map(between).map(motion));
        }
        self.desktop.xdotool(&format!("{} mouseup 1", steps.join(" ")));
        self.actions += 1;
    }

    /// Until the program has done all that was asked of it, and `look` finds something in its layout.
    fn wait<T>(&self, what: &str, look: impl Fn(&Value) -> Option<T>) -> T {
        let deadline = Instant::now() + Duration::from_secs(300);
        loop {
            let text = std::fs::read(self.studio.path("layout.json")).unwrap_or_default();
            let layout: Value = serde_json::from_slice(&text).unwrap_or_default();
            let is_idle =
                layout["releases"].as_u64() >= Some(self.actions) && layout["is_busy"] == false;
            if let Some(found) = is_idle.then(|| look(&layout)).flatten() {
                return found;
            }
            let is_settled = is_idle && layout["is_final"] == true;
            let left = deadline.saturating_duration_since(Instant::now()).as_secs();
            assert!(
                left > if is_settled { 270 } else { 0 },
                "gave up waiting for {what} in {layout}"
            );
            std::thread::sleep(Duration::from_millis(30));
        }
    }
}

fn motion(to: DVec2) -> String {
    format!("mousemove {:.0} {:.0}", to.x, to.y)
}

fn pair(numbers: &Value, first: usize) -> DVec2 {
    dvec2(numbers[first].as_f64().unwrap(), numbers[first + 1].as_f64().unwrap())
}

/// Its corner and its size, in pixels.
pub fn view(layout: &Value) -> [DVec2; 2] {
    [0, 2].map(|first| pair(&layout["view"], first))
}

fn find(layout: &Value, place: Place, word: &str) -> Option<DVec2> {
    let [corner, _] = view(layout);
    let is_there = |at: &DVec2| match place {
        Place::Menus => at.y < MENU_BAR,
        Place::Toolbar => (MENU_BAR..corner.y).contains(&at.y),
        Place::List => at.x < corner.x && at.y > corner.y,
        Place::Any => true,
    };
    let words = layout["words"].as_array()?.iter().filter(|own| own[0] == word);
    words.map(|own| pair(&own[1], 0)).rfind(is_there)
}
