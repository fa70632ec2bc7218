//! A model's JSON, and the data in it or beside it.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell};
use std::fs;
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use gltf::binary::Glb;
use serde_json::Value;

use crate::Problem;

/// Of the file, of each that it names, and of all its buffers.
const MOST_BYTES: u64 = 256 << 20;
/// The endings that glTF gives to a buffer's file.
const BUFFER_ENDINGS: [&str; 3] = ["bin", "glbin", "glbuf"];

pub struct Container {
    /// As the file has it.
    pub json: Value,
    folder: PathBuf,
    binary: Option<Vec<u8>>,
    /// Each is read when it is first needed, so one that nothing uses is never opened.
    buffers: Vec<OnceCell<Vec<u8>>>,
    buffer_bytes: Cell<u64>,
}

/// Whether `path` ends in `.glb` or `.gltf`.
pub fn is_model(path: &Path) -> bool {
    has_ending(path, &["glb", "gltf"])
}

/// The model at `path`, and the buffers and pictures that it names. No output should replace one.
pub fn model_files(path: &Path) -> Vec<PathBuf> {
    let mut files = vec![path.to_owned()];
    if let Ok(container) = Container::open(path) {
        let entries = ["buffers", "images"].map(|list| entries(&container.json[list])).concat();
        let uris = entries.iter().filter_map(|entry| entry["uri"].as_str());
        files.extend(uris.filter_map(relative_path).map(|name| container.folder.join(name)));
    }
    files
}

impl Container {
    pub fn open(path: &Path) -> Result<Self, Problem> {
        let bytes = read_file(path)?;
        let (text, binary) = match bytes.split_first_chunk::<12>() {
            _ if bytes.is_empty() => return Err(Problem::Empty),
            Some((&[b'g', b'l', b'T', b'F', version, _, _, _, a, b, c, d], _)) => {
                if version != 2 {
                    return Err(outdated());
                }
                if !(20..=bytes.len()).contains(&(u32::from_le_bytes([a, b, c, d]) as usize)) {
                    return Err(Problem::damaged("the model is not as long as its header says"));
                }
                let Glb { json, bin, .. } = Glb::from_slice(&bytes).map_err(Problem::damaged)?;
                (json, bin.map(Cow::into_owned))
            }
            _ => (Cow::from(&bytes), None),
        };
        let text = encoding_rs::UTF_8.decode(&text).0;
        let json: Value = serde_json::from_str(text.trim_end_matches('\0'))
            .map_err(|error| Problem::damaged(format!("this is not glTF: {error}")))?;
        if !json.is_object() {
            return Err(Problem::damaged("this is not glTF"));
        }
        if json["asset"]["version"].as_str().is_some_and(|version| version.starts_with('1')) {
            return Err(outdated());
        }
        let buffers = vec![OnceCell::new(); entries(&json["buffers"]).len()];
        let folder = std::path::absolute(path)?.with_file_name("");
        Ok(Self { json, folder, binary, buffers, buffer_bytes: Cell::new(0) })
    }

    /// The bytes of the buffer view at `index`.
    pub fn view(&self, index: usize) -> Result<&[u8], Problem> {
        let view = &self.json["bufferViews"][index];
        let buffer = self.buffer(whole_number(&view["buffer"]).ok_or_else(overrun)?)?;
        let start = whole_number(&view["byteOffset"]).unwrap_or(0);
        let length = whole_number(&view["byteLength"]).ok_or_else(overrun)?;
        buffer.get(start..).and_then(|rest| rest.get(..length)).ok_or_else(overrun)
    }

    /// The file of the image at `index`, which is not yet known to be a picture.
    pub fn image(&self, index: usize) -> Result<Vec<u8>, Problem> {
        let image = &self.json["images"][index];
        match (whole_number(&image["bufferView"]), image["uri"].as_str()) {
            (Some(view), _) => Ok(self.view(view)?.to_vec()),
            (None, Some(uri)) => self.fetch(uri),
            (None, None) => Err(Problem::damaged(format!("image {index} has no data"))),
        }
    }

    /// Fails if `uri` names a file that lies outside the model's folder, by its name or by a link.
    pub fn require_own(&self, uri: &str) -> Result<(), Problem> {
        let Some(Ok(real)) = self.path_of(uri).map(fs::canonicalize) else { return Ok(()) };
        if real.starts_with(self.folder.canonicalize()?) { Ok(()) } else { Err(misplaced(uri)) }
    }

    fn buffer(&self, index: usize) -> Result<&[u8], Problem> {
        let cell = self.buffers.get(index).ok_or_else(overrun)?;
        let buffer = &self.json["buffers"][index];
        let Some(uri) = buffer["uri"].as_str() else {
            return Ok(self.binary.as_deref().unwrap_or_default());
        };
        if let Some(known) = cell.get() {
            return Ok(known);
        }
        // Any file would pass for a buffer, and would then be copied into worlds and exports.
        self.require_own(uri)?;
        let bytes = self.fetch(uri)?;
        let stated = whole_number(&buffer["byteLength"]).unwrap_or(0);
        let real = self.path_of(uri).and_then(|path| path.canonicalize().ok());
        if real.is_some_and(|path| !has_ending(&path, &BUFFER_ENDINGS))
            && bytes.len().abs_diff(stated) > 3
        {
            return Err(Problem::Unsupported(format!(
                "the model needs {uri}, which has neither a buffer's name nor its length; export a .glb"
            )));
        }
        self.buffer_bytes.set(self.buffer_bytes.get() + bytes.len() as u64);
        require_small(self.buffer_bytes.get(), "the model's data")?;
        Ok(cell.get_or_init(|| bytes))
    }

    fn path_of(&self, uri: &str) -> Option<PathBuf> {
        Some(self.folder.join(relative_path(uri)?))
    }

    fn fetch(&self, uri: &str) -> Result<Vec<u8>, Problem> {
        if let Some((_, text)) = uri.strip_prefix("data:").and_then(|rest| rest.split_once(',')) {
            return STANDARD.decode(text).map_err(Problem::damaged);
        }
        let name = relative_path(uri).ok_or_else(|| misplaced(uri))?;
        read_file(&self.folder.join(&name)).map_err(|problem| {
            Problem::Unsupported(format!("the model needs {}: {problem}", name.display()))
        })
    }
}

/// Those of a list that may be absent.
pub fn entries(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

pub fn whole_number(value: &Value) -> Option<usize> {
    value.as_u64()?.try_into().ok()
}

pub fn overrun() -> Problem {
    Problem::damaged("the model's data runs past the end of its buffer")
}

pub fn require_small(bytes: u64, what: &str) -> Result<(), Problem> {
    let refusal = || format!("{what} is {} MiB, and the most is 256; simplify it", bytes >> 20);
    (bytes <= MOST_BYTES).then_some(()).ok_or_else(|| Problem::Unsupported(refusal()))
}

fn has_ending(path: &Path, endings: &[&str]) -> bool {
    let own = path.extension().unwrap_or_default();
    endings.iter().any(|ending| own.eq_ignore_ascii_case(ending))
}

/// `None` for data, an address or an absolute path.
fn relative_path(uri: &str) -> Option<PathBuf> {
    if uri.contains(':') {
        return None;
    }
    let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
    (!name.starts_with('/') && !name.contains(':')).then(|| name.into())
}

fn misplaced(uri: &str) -> Problem {
    Problem::Unsupported(format!(
        "the model needs {uri}, which is not in its folder; export a .glb"
    ))
}

fn outdated() -> Problem {
    Problem::Unsupported("the model is not glTF 2.0; export it again as that".into())
}

fn read_file(path: &Path) -> Result<Vec<u8>, Problem> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(Problem::Unsupported("this is not a file".into()));
    }
    require_small(metadata.len(), "the file")?;
    Ok(fs::read(path)?)
}
