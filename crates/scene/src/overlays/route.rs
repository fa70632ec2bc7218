//! The one track that a film follows, or that a page gives the profile of.

use glam::{DVec2, DVec3, Vec3Swizzles};
use tarnfall_cartography::{Label, LabelMark, Profile, Units, multiples, number};
use tarnfall_landscape::{Drawing, Figure, Landscape, Mark, Pen, first_part};

/// Of its line behind a ridge, unless its keys say otherwise.
pub const HIDDEN_OPACITY: f32 = 0.35;
const MILESTONE_SIZE: f32 = 13.0;

pub struct Route {
    /// In order. There is a gap wherever its recording was paused.
    pub lines: Vec<Vec<DVec2>>,
    pub pen: Pen,
    pub name: String,
}

impl Route {
    pub fn drawing(&self) -> Drawing {
        let marks = self
            .lines
            .iter()
            .map(|line| Mark { figure: Figure::Line(line.clone()), pen: self.pen });
        Drawing { name: self.name.clone(), is_route: true, marks: marks.collect() }
    }

    /// With the labels that mark its distances. `None` if too little of it lies on the ground.
    pub fn profile(&self, landscape: &Landscape, units: Units) -> Option<(Profile, Vec<Label>)> {
        let to_true = DVec3::ONE.with_y(landscape.terrain.exaggeration().recip());
        let mut runs = landscape.drape_drawing(&self.drawing()).concat();
        runs.iter_mut().flatten().for_each(|point| *point *= to_true);
        let profile = Profile::new(&runs, self.pen.color)?;
        let (unit, step) = profile.marks(units);
        let milestone = |distance: f64| {
            let share = distance * unit.metres / profile.length();
            let at = first_part(&runs, share).last()?.last()?.xz();
            let mut label = Label::new(&number(distance), at, MILESTONE_SIZE);
            label.mark = LabelMark::Milestone(share);
            label.color = self.pen.color;
            label.gives_height = false;
            Some(label)
        };
        let labels =
            multiples(step, [0.0, profile.length() / unit.metres]).filter_map(milestone).collect();
        Some((profile, labels))
    }
}
