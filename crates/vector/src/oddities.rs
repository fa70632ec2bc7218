//! What was left out of a file, or mended in it.

use std::collections::BTreeSet;

use glam::DVec2;

use crate::Error;

#[derive(Default)]
pub struct Oddities {
    skipped_features: usize,
    first_cause: Option<String>,
    stray_fixes: usize,
    /// The tables of a GeoPackage or the members of a zip, by name.
    skipped_layers: Vec<(String, Error)>,
    others: BTreeSet<String>,
}

impl Oddities {
    pub fn skip_feature(&mut self, cause: impl ToString) {
        self.skipped_features += 1;
        self.first_cause.get_or_insert_with(|| cause.to_string());
    }

    pub fn skip_layer(&mut self, name: &str, cause: Error) {
        self.skipped_layers.push((name.into(), cause));
    }

    pub fn note(&mut self, text: String) {
        self.others.insert(text);
    }

    pub fn note_malformed_text(&mut self, encoding: &str, remedy: &str) {
        self.note(format!("some of its text is not {encoding}, so letters are lost; {remedy}"));
    }

    /// A receiver that has lost the satellites logs longitude 0, latitude 0.
    pub fn without_stray_fixes(&mut self, mut fixes: Vec<DVec2>) -> Vec<DVec2> {
        let count = fixes.len();
        fixes.retain(|fix| *fix != DVec2::ZERO);
        self.stray_fixes += count - fixes.len();
        fixes
    }

    /// Why nothing could be read, if there was anything to read.
    pub fn first_failure(self) -> Option<Error> {
        let of_layer = self.skipped_layers.into_iter().next().map(|(_, cause)| cause);
        of_layer.or(self.first_cause.map(Error::Damaged))
    }

    pub fn notes(self) -> Vec<String> {
        let mut notes = Vec::from_iter(self.others);
        for (name, cause) in self.skipped_layers {
            notes.push(format!("`{name}` is left out: {cause}"));
        }
        if let Some(cause) = self.first_cause {
            let count = self.skipped_features;
            notes.push(format!("left out {count} of its features as unreadable: {cause}"));
        }
        if self.stray_fixes > 0 {
            let count = self.stray_fixes;
            notes.push(format!("left out {count} of its fixes, at longitude 0, latitude 0"));
        }
        notes
    }
}
