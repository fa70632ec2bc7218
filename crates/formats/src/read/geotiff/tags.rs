//! GeoTIFF's and GDAL's tags. Statistics among them are ignored: they are often out of date.

use glam::{DAffine2, DVec2};
use tiff::tags::Tag;

use super::chunks::Decoder;
use crate::geo::{Crs, GeoKeys, Key};
use crate::{Georeference, Problem};

const GDAL_METADATA: Tag = Tag::Unknown(42_112);
const PIXEL_IS_POINT: u16 = 2;

pub(super) struct Tags {
    pub georeference: Option<Georeference>,
    pub nodata: Option<f64>,
    pub scale: f64,
    pub offset: f64,
    pub metres_per_unit: Option<f64>,
    pub unknown_unit: Option<String>,
}

impl Tags {
    pub fn read(decoder: &mut Decoder) -> Result<Self, Problem> {
        let directory: Vec<u16> =
            decoder.find_tag_unsigned_vec(Tag::GeoKeyDirectoryTag)?.unwrap_or_default();
        let keys = GeoKeys {
            entries: directory
                .as_chunks()
                .0
                .iter()
                .skip(1)
                .filter(|entry| entry[0] != 0)
                .copied()
                .collect(),
            doubles: numbers(decoder, Tag::GeoDoubleParamsTag)?,
            text: text(decoder, Tag::GeoAsciiParamsTag)?,
        };
        let (steps, ties) =
            (numbers(decoder, Tag::ModelPixelScaleTag)?, numbers(decoder, Tag::ModelTiepointTag)?);
        let mut tags = Self {
            georeference: None,
            nodata: text(decoder, Tag::GdalNodata)?.trim().replace(',', ".").parse().ok(),
            scale: 1.0,
            offset: 0.0,
            metres_per_unit: keys.vertical_unit(),
            unknown_unit: None,
        };
        let to_map =
            match (&steps[..], &ties[..], &numbers(decoder, Tag::ModelTransformationTag)?[..]) {
                (&[dx, dy, dz, ..], &[column, row, level, x, y, z, ..], _) => {
                    // Writers put anything in the third step unless there is a vertical system.
                    if dz != 0.0 && keys.get(Key::VerticalCode).is_some() {
                        (tags.scale, tags.offset) = (dz, z - level * dz);
                    }
                    Some(DAffine2::from_cols_array(&[
                        dx,
                        0.0,
                        0.0,
                        -dy,
                        x - column * dx,
                        y + row * dy,
                    ]))
                }
                (_, _, &[a, b, _, x, c, d, _, y, ..]) => {
                    Some(DAffine2::from_cols_array(&[a, c, b, d, x, y]))
                }
                _ => None,
            };
        let centre = if keys.get(Key::RasterType) == Some(PIXEL_IS_POINT) { 0.0 } else { 0.5 };
        tags.georeference = to_map.map(|to_map| Georeference {
            to_map: to_map * DAffine2::from_translation(DVec2::splat(centre)),
            crs: Crs::of_keys(keys),
        });
        tags.apply_metadata(&text(decoder, GDAL_METADATA)?)?;
        Ok(tags)
    }

    fn apply_metadata(&mut self, xml: &str) -> Result<(), Problem> {
        let Ok(document) = roxmltree::Document::parse(xml) else { return Ok(()) };
        for item in document.descendants().filter(|item| item.attribute("sample") == Some("0")) {
            let value = item.text().unwrap_or_default().trim();
            let number = || {
                value
                    .parse()
                    .map_err(|_| Problem::damaged(format!("its scale or offset is `{value}`")))
            };
            match item.attribute("role") {
                Some("scale") => self.scale = number()?,
                Some("offset") => self.offset = number()?,
                Some("unittype") if !value.is_empty() => match metres_in(value) {
                    Some(metres) => self.metres_per_unit = Some(metres),
                    None => self.unknown_unit = Some(value.into()),
                },
                _ => {}
            }
        }
        Ok(())
    }
}

fn metres_in(unit: &str) -> Option<f64> {
    let unit = unit.to_lowercase().replace("meter", "metre");
    let is_foot = ["ft", "foot", "feet"].iter().any(|name| unit.contains(name));
    match unit.trim_end_matches('s') {
        "m" | "metre" => Some(1.0),
        "dm" | "decimetre" => Some(0.1),
        "cm" | "centimetre" => Some(0.01),
        "mm" | "millimetre" => Some(0.001),
        "km" | "kilometre" => Some(1000.0),
        _ if is_foot && unit.contains("us") => Some(1200.0 / 3937.0),
        _ => is_foot.then_some(0.3048),
    }
}

fn numbers(decoder: &mut Decoder, tag: Tag) -> Result<Vec<f64>, Problem> {
    Ok(decoder.find_tag(tag)?.map(|value| value.into_f64_vec()).transpose()?.unwrap_or_default())
}

fn text(decoder: &mut Decoder, tag: Tag) -> Result<String, Problem> {
    let bytes = decoder.image_ifd().find_entry(tag).map_or(0, |entry| entry.count());
    let mut buffer = vec![0; bytes.min(1 << 20) as usize];
    decoder.image_ifd().find_tag_bytes(tag, &mut buffer, 0)?;
    Ok(String::from_utf8_lossy(&buffer).trim_end_matches('\0').to_owned())
}
