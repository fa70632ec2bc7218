//! A change to one key, by its path.

use tarnfall_scene::schema::Value;
use tarnfall_scene::{KeyError, KeyPath};

use super::Editor;

pub enum KeyChange {
    Set {
        path: KeyPath,
        value: Value,
        /// Keys that cannot be given together with it.
        replaced: Vec<KeyPath>,
    },
    Remove(KeyPath),
}

impl Editor {
    /// A change that the key refuses leaves the draft as it was, and becomes the `problem`.
    pub fn change_key(&mut self, change: KeyChange) {
        if let Err(error) = self.try_change(change) {
            self.problem = Some(error.to_string());
        }
    }

    fn try_change(&mut self, change: KeyChange) -> Result<(), KeyError> {
        let mut blueprint = self.blueprint.with_draft(self.draft.clone());
        match change {
            KeyChange::Remove(path) => blueprint.draft.keys = self.draft.keys.without(&path)?,
            KeyChange::Set { path, value, replaced } => {
                for path in replaced {
                    blueprint.draft.keys = blueprint.draft.keys.without(&path)?;
                }
                blueprint.set(path, value)?;
            }
        }
        self.draft = blueprint.draft.clone();
        self.blueprint = blueprint;
        Ok(())
    }
}
