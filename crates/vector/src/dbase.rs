//! The `.dbf` that holds a Shapefile's properties. Writers pad and mark its header in many ways, on
//! some of which the crates for it panic.

use encoding_rs::{Encoding, UTF_8};
use oem_cp::code_table::DECODING_TABLE_CP_MAP;
use oem_cp::code_table_type::TableType;

use crate::oddities::Oddities;
use crate::{Error, Feature};

const HEADER_BYTES: usize = 32;
/// The byte of the header that names its code page.
const LANGUAGE_DRIVER: usize = 29;
/// Each code page, and the language drivers that GDAL reads as it.
const LANGUAGES: [(u16, &[u8]); 24] = [
    (437, &[1, 11, 13, 15, 17, 21, 24, 25, 27]),
    (737, &[106, 134]),
    (850, &[2, 10, 14, 16, 18, 20, 22, 26, 29, 37, 55]),
    (852, &[31, 34, 35, 64, 100, 135]),
    (857, &[107, 136]),
    (860, &[36]),
    (861, &[103]),
    (863, &[28, 108]),
    (865, &[8, 23, 102]),
    (866, &[38, 101]),
    (874, &[80, 124]),
    (932, &[19, 123]),
    (936, &[77, 122]),
    (949, &[78, 121]),
    (950, &[79, 120]),
    (1250, &[200]),
    (1251, &[201]),
    (1252, &[3, 88, 89]),
    (1253, &[203]),
    (1254, &[202]),
    (1257, &[204]),
    (10_000, &[4]),
    (10_007, &[150]),
    (28_591, &[87]),
];

/// How a table's bytes become text.
#[derive(Clone, Copy)]
enum Charset {
    Web(&'static Encoding),
    Dos(&'static TableType),
}

struct Field {
    name: String,
    kind: u8,
    length: usize,
}

/// Gives each of `features` the properties in its record. `code_page` is the text of the `.cpg`,
/// which beats the table's own language driver.
pub fn describe(
    features: &mut [Feature],
    table: &[u8],
    code_page: Option<&str>,
    oddities: &mut Oddities,
) -> Result<(), Error> {
    let cut_short = || Error::damaged("its .dbf ends within its header");
    let start: &[u8; HEADER_BYTES] = table.first_chunk().ok_or_else(cut_short)?;
    let length_at = |at: usize| usize::from(u16::from_le_bytes([start[at], start[at + 1]]));
    let (header, records) = table.split_at_checked(length_at(8)).ok_or_else(cut_short)?;
    let charset = Charset::declared(code_page, start[LANGUAGE_DRIVER], oddities);
    let mut is_malformed = false;
    let mut text = |bytes: &[u8]| {
        let text = charset.decode(bytes.split(|byte| *byte == 0).next().unwrap_or_default());
        // A writer that fills a field may cut its last letter in two.
        let whole = text.trim().trim_end_matches(char::REPLACEMENT_CHARACTER);
        let is_full = bytes.last().is_some_and(|last| !last.is_ascii());
        let kept = if is_full { whole } else { text.trim() };
        is_malformed |= kept.contains(char::REPLACEMENT_CHARACTER);
        kept.to_owned()
    };

    let descriptors = header.as_chunks::<HEADER_BYTES>().0.iter().skip(1);
    let fields = Vec::from_iter(descriptors.take_while(|own| own[0] != b'\r').map(|own| Field {
        name: text(&own[..11]),
        kind: own[11],
        length: own[16].into(),
    }));
    let records = records.chunks_exact(length_at(10).max(1));
    if records.len() < features.len() {
        let missing = features.len() - records.len();
        oddities.note(format!("its .dbf has no record for the last {missing} of its shapes"));
    }
    for (feature, record) in features.iter_mut().zip(records) {
        let is_deleted = record[0] == b'*';
        if is_deleted {
            feature.geometries.clear();
            continue;
        }
        let mut rest = &record[1..];
        for field in &fields {
            let Some(bytes) = rest.split_off(..field.length) else { break };
            if let Some(value) = field.value(text(bytes)) {
                feature.properties.insert(field.name.clone(), value);
            }
        }
    }
    if is_malformed {
        let remedy = "name the encoding of its .dbf in a .cpg, such as 1252";
        oddities.note_malformed_text(charset.name(), remedy);
    }
    Ok(())
}

impl Field {
    /// `None` if it is blank.
    fn value(&self, text: String) -> Option<String> {
        match self.kind {
            _ if text.is_empty() => None,
            b'N' | b'F' if text.parse::<i128>().is_err() => {
                text.parse::<f64>().ok().map(|number| number.to_string())
            }
            b'L' => Some(text.contains(['T', 't', 'Y', 'y']).to_string()),
            _ => Some(text),
        }
    }
}

impl Charset {
    /// UTF-8 if it declares none.
    fn declared(code_page: Option<&str>, language_driver: u8, oddities: &mut Oddities) -> Self {
        if let Some(name) = code_page.map(str::trim).filter(|name| !name.is_empty()) {
            match Self::named(name) {
                Some(charset) => return charset,
                None => oddities.note("its .cpg names no known encoding, so it is not used".into()),
            }
        }
        let language = LANGUAGES.iter().find(|(_, drivers)| drivers.contains(&language_driver));
        language.and_then(|(page, _)| Self::numbered(*page)).unwrap_or(Self::Web(UTF_8))
    }

    /// Such as `UTF-8`, `1251`, `ANSI 1251`, `CP932`, `OEM 850` or `88592`.
    fn named(name: &str) -> Option<Self> {
        let digits = String::from_iter(name.chars().filter(char::is_ascii_digit));
        let label =
            digits.strip_prefix("8859").map_or(name.into(), |part| format!("iso-8859-{part}"));
        match Encoding::for_label_no_replacement(label.as_bytes()) {
            Some(encoding) => Some(Self::Web(encoding)),
            None => Self::numbered(digits.parse().ok()?),
        }
    }

    fn numbered(code_page: u16) -> Option<Self> {
        let web = codepage::to_encoding_no_replacement(code_page).map(Self::Web);
        web.or_else(|| DECODING_TABLE_CP_MAP.get(&code_page).map(Self::Dos))
    }

    fn name(self) -> &'static str {
        match self {
            Self::Web(encoding) => encoding.name(),
            Self::Dos(_) => "in its code page",
        }
    }

    fn decode(self, bytes: &[u8]) -> String {
        match self {
            Self::Web(encoding) => encoding.decode_without_bom_handling(bytes).0.into_owned(),
            Self::Dos(table) => table.decode_string_lossy(bytes),
        }
    }
}
