//! Follows where the sea lies. Finding that reads tiles, so after an edit it is done on a thread.

use std::thread::{self, JoinHandle};

use tarnfall_terrain::Window;

use crate::Landscape;
use crate::water_surface::WaterSurface;

pub(super) struct Sea {
    /// As it was last found; `None` if no ground is under it.
    pub surface: Option<WaterSurface>,
    search: Option<JoinHandle<Option<WaterSurface>>>,
}

impl Sea {
    /// It waits for any tile that is paged out.
    pub fn find(landscape: &Landscape) -> Self {
        Self { surface: WaterSurface::find(landscape), search: None }
    }

    /// Looks for all of it again. Until that is done, the new water lies where the old did.
    pub fn start_again(&mut self, landscape: &Landscape) {
        let old = self.surface.zip(landscape.water);
        self.surface = old.map(|(surface, water)| surface.with_water(water));
        self.search = landscape.water.is_some().then(|| {
            let landscape = landscape.clone();
            thread::spawn(move || WaterSurface::find(&landscape))
        });
    }

    /// Adds what an edit within `changed` has flooded.
    pub fn grow(&mut self, landscape: &Landscape, changed: Window) {
        if landscape.water.is_none() {
            return;
        }
        let mut earlier = Self { surface: self.surface, search: self.search.take() };
        let landscape = landscape.clone();
        self.search = Some(thread::spawn(move || {
            earlier.wait();
            WaterSurface::grown(earlier.surface, &landscape, changed)
        }));
    }

    pub fn is_settled(&self) -> bool {
        self.search.is_none()
    }

    /// Takes what has been found, without waiting.
    pub fn poll(&mut self) {
        if self.search.as_ref().is_some_and(JoinHandle::is_finished) {
            self.wait();
        }
    }

    pub fn wait(&mut self) {
        if let Some(search) = self.search.take() {
            self.surface = search.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        }
    }
}
