//! Inter, and the system's fonts for the scripts that it lacks.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use fontdb::{Database, ID, Style, Weight};
use parley::FontContext;
use parley::fontique::{Blob, FontInfoOverride};
use skrifa::{FontRef, MetadataProvider};

/// Looked through only once a character is missing.
static SYSTEM: LazyLock<Database> = LazyLock::new(|| {
    let mut database = Database::new();
    database.load_system_fonts();
    database
});

/// The font that was found for each character that Inter lacks. A search may open every one.
static FALLBACKS: Mutex<BTreeMap<char, Option<Font>>> = Mutex::new(BTreeMap::new());

/// Those that a layout may use.
#[derive(Default)]
pub struct Fonts {
    pub context: FontContext,
    /// Each is known to `context` by its place here.
    loaded: Vec<Font>,
}

impl Fonts {
    /// Loads those that `text` needs, and lists them as CSS does, with Inter first.
    pub fn families_for(&mut self, text: &str) -> String {
        let mut needed = vec![Font::Inter];
        for font in text.chars().filter(|&own| !is_invisible(own)).filter_map(Font::with) {
            if !needed.contains(&font) {
                needed.push(font);
            }
        }
        Vec::from_iter(needed.into_iter().map(|font| self.load(font))).join(", ")
    }

    /// Returns its family's name.
    fn load(&mut self, font: Font) -> String {
        let known = self.loaded.iter().position(|&own| own == font);
        let name = format!("font{}", known.unwrap_or(self.loaded.len()));
        if known.is_none() {
            self.loaded.push(font);
            let naming = FontInfoOverride { family_name: Some(&name), ..Default::default() };
            self.context.collection.register_fonts(font.file(), Some(naming));
        }
        name
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Font {
    Inter,
    System(ID),
}

impl Font {
    /// The plainest that has `character`.
    fn with(character: char) -> Option<Self> {
        if Self::Inter.has(character) {
            return Some(Self::Inter);
        }
        let mut fallbacks = FALLBACKS.lock().unwrap_or_else(PoisonError::into_inner);
        *fallbacks.entry(character).or_insert_with(|| Self::of_system(character))
    }

    fn of_system(character: char) -> Option<Self> {
        let mut faces = Vec::from_iter(SYSTEM.faces());
        faces.sort_by_key(|face| {
            let (name, weight) = (&face.post_script_name, face.weight.0.abs_diff(Weight::NORMAL.0));
            (face.style != Style::Normal, face.monospaced, weight, !name.contains("Sans"), name)
        });
        faces.into_iter().map(|face| Self::System(face.id)).find(|font| font.has(character))
    }

    /// A font of bitmaps alone cannot be used.
    fn has(self, character: char) -> bool {
        let has = |font: &FontRef<'_>| {
            font.outline_glyphs().get(font.charmap().map(character)?).map(drop)
        };
        self.read(has).flatten().is_some()
    }

    fn file(self) -> Blob<u8> {
        match self {
            Self::Inter => Blob::new(Arc::new(damascene_fonts_inter::INTER_VARIABLE)),
            Self::System(id) => {
                SYSTEM.with_face_data(id, |bytes, _| bytes.to_vec()).unwrap_or_default().into()
            }
        }
    }

    fn read<T>(self, read: impl FnOnce(&FontRef<'_>) -> T) -> Option<T> {
        let open = |bytes: &[u8], index: u32| Some(read(&FontRef::from_index(bytes, index).ok()?));
        match self {
            Self::Inter => open(damascene_fonts_inter::INTER_VARIABLE, 0),
            Self::System(id) => SYSTEM.with_face_data(id, open)?,
        }
    }
}

/// The first character of `text` that would show, and that no font on this machine can draw.
pub fn first_unprintable(text: &str) -> Option<char> {
    text.chars().find(|&character| is_unprintable(character))
}

pub fn is_unprintable(character: char) -> bool {
    !is_invisible(character) && Font::with(character).is_none()
}

/// Spaces, controls, joiners and the selectors that choose an emoji's form.
fn is_invisible(character: char) -> bool {
    character.is_whitespace()
        || character.is_control()
        || matches!(character, '\u{200B}'..='\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2060}'..='\u{2069}')
        || matches!(character, '\u{FE00}'..='\u{FE0F}' | '\u{FEFF}' | '\u{E0000}'..='\u{E01EF}')
}
