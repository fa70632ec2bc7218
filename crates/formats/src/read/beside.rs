//! What the files beside a grid or a picture say of it, in GDAL's order: an `.aux.xml` beats the
//! file itself, which beats a world file and a `.prj`.

use glam::{DAffine2, UVec2};

use super::auxiliary;
use super::description::Description;
use super::entry::Entry;
use super::formats::geotiff::Mask;
use super::source::text_of;
use crate::geo::Crs;
use crate::sidecars::Sidecar;
use crate::{Class, Georeference, Problem};

fn first(entry: &Entry, kind: Sidecar) -> Option<Entry> {
    entry.sidecars(kind).into_iter().next()
}

/// What its `.aux.xml` says.
pub(super) fn corrections(entry: &Entry) -> Result<Description, Problem> {
    let Some(file) = first(entry, Sidecar::Auxiliary) else { return Ok(Description::default()) };
    match auxiliary::parse_xml(&text_of(&file)?) {
        Some(document) => auxiliary::describe(document.root_element(), &file.name()),
        None => {
            let note = format!("{} is not XML, so it is not used", file.name());
            Ok(Description { notes: vec![note], ..Description::default() })
        }
    }
}

/// Gives each class its name among the categories of the `.aux.xml`.
pub(super) fn name_classes(entry: &Entry, classes: &mut [Class]) -> Result<(), Problem> {
    let Some(file) = first(entry, Sidecar::Auxiliary).filter(|_| !classes.is_empty()) else {
        return Ok(());
    };
    let text = text_of(&file)?;
    let Some(document) = auxiliary::parse_xml(&text) else { return Ok(()) };
    let names = Vec::from_iter(document.descendants().filter(|it| it.has_tag_name("Category")));
    for class in classes {
        class.name = names.get(usize::from(class.value)).and_then(|it| it.text()).map(String::from);
    }
    Ok(())
}

/// Takes the place and the system out of `description`, and finds what it lacks of them.
pub(super) fn georeference(
    entry: &Entry,
    description: &mut Description,
) -> Result<Option<Georeference>, Problem> {
    let Some(to_map) = description.to_map.map_or_else(|| world_file(entry), |it| Ok(Some(it)))?
    else {
        return Ok(None);
    };
    let is_settled = |crs: &Crs| crs.is_placed() && crs.doubt().is_none();
    if !description.crs.as_ref().is_some_and(is_settled)
        && let Some(file) = first(entry, Sidecar::Projection)
    {
        // One that was written for another file of this stem must not move a local grid.
        let is_local =
            description.crs.as_ref().is_some_and(|crs| !crs.is_guessed && !crs.is_placed());
        if !is_local {
            description.set_system(&text_of(&file)?, &file.name());
        }
    }
    let crs = description.crs.take().unwrap_or_else(Crs::unstated);
    description.notes.extend(crs.doubt());
    Ok(Some(Georeference { to_map, crs }))
}

fn world_file(entry: &Entry) -> Result<Option<DAffine2>, Problem> {
    let Some(file) = first(entry, Sidecar::WorldFile) else { return Ok(None) };
    let text = text_of(&file)?;
    let words =
        text.split(|it: char| it.is_whitespace() || it == '\x1A').filter(|it| !it.is_empty());
    let numbers: Option<Vec<f64>> = words.map(|it| it.replace(',', ".").parse().ok()).collect();
    let numbers: [f64; 6] =
        numbers.and_then(|numbers| numbers.try_into().ok()).ok_or_else(|| {
            let name = file.name();
            Problem::Unsupported(format!(
                "its world file {name} must hold six numbers; mend or remove it"
            ))
        })?;
    Ok(Some(DAffine2::from_cols_array(&numbers)))
}

/// Its `.msk`, which must be of `size`.
pub(super) fn mask(entry: &Entry, size: UVec2) -> Result<Option<Mask>, Problem> {
    let Some(file) = first(entry, Sidecar::Mask) else { return Ok(None) };
    let refusal = |cause: String| {
        Problem::Unsupported(format!("its mask {} {cause}; mend or remove it", file.name()))
    };
    let mask = Mask::open(&file.store()?).map_err(|it| refusal(format!("is unreadable ({it})")))?;
    (mask.size() == size).then_some(Some(mask)).ok_or_else(|| refusal("is of another size".into()))
}
