/// How far away the ground that a step or a mask reads may lie.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    /// A sample's new height follows from its own place and height.
    Sample,
    /// It reads the ground up to this many cells away.
    Cells(u16),
    /// It may read any of the ground.
    Terrain,
}

impl Reach {
    /// In cells; `None` for all the terrain.
    pub fn cells(self) -> Option<u16> {
        match self {
            Self::Sample => Some(0),
            Self::Cells(cells) => Some(cells),
            Self::Terrain => None,
        }
    }
}
