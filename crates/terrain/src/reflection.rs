//! How the ground continues past the edge of its grid.

/// One lattice point. Past an edge the ground continues by point reflection, which keeps a plane a
/// plane, so edges cost no LOD detail and their normals are right.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Reflected {
    /// The nearest sample on the grid.
    pub nearest: u32,
    /// The sample reflected through `nearest`, or `nearest` itself on the grid.
    pub mirror: u32,
    /// Over 1 where the point is further out than the grid is wide.
    stretch: f32,
}

impl Reflected {
    #[inline]
    pub fn new(index: i64, last: u32) -> Self {
        let last = i64::from(last);
        let nearest = index.clamp(0, last);
        let beyond = index - nearest;
        let inward = beyond.clamp(-last, last);
        let stretch = if beyond == inward { 1.0 } else { beyond as f32 / inward as f32 };
        Self { nearest: nearest as u32, mirror: (nearest - inward) as u32, stretch }
    }

    pub fn is_on_grid(self) -> bool {
        self.nearest == self.mirror
    }

    #[inline]
    pub fn height(self, mut sample: impl FnMut(u32) -> f32) -> f32 {
        let nearest = sample(self.nearest);
        if self.is_on_grid() { nearest } else { self.reflect(nearest, sample(self.mirror)) }
    }

    #[inline]
    pub fn reflect(self, nearest: f32, mirror: f32) -> f32 {
        nearest + (nearest - mirror) * self.stretch
    }
}
