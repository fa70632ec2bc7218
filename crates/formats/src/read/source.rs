//! A file, or the one inside a zip or gzip, of which only the start has been read.

use std::fs::File;
use std::io::{BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use image::ImageFormat;

use super::limits::{self, DEFLATE_RATIO, MAX_FILE_BYTES};
use super::store::Store;
use super::{ascii_grid, hgt};
use crate::{Error, Problem, ogre};

const HEAD_BYTES: u64 = 4096;
const RAW_EXTENSIONS: [&str; 5] = ["raw", "r8", "r16", "r32", "bin"];
/// What is looked for in a zip, best first: a grid is often packed with a preview image.
const ZIPPED_EXTENSIONS: [&[&str]; 3] =
    [&["hgt"], &["tif", "tiff", "asc", "exr"], &["png", "raw", "r16", "r32"]];

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Image(ImageFormat),
    Tiff,
    Exr,
    AsciiGrid,
    OgrePage,
    Hgt,
    Raw,
}

pub(super) struct Source<'a> {
    pub name: String,
    pub length: u64,
    head: Vec<u8>,
    rest: &'a mut dyn Read,
    /// Unless it is inside an archive.
    file: Option<&'a File>,
}

fn extension_of(name: &str) -> String {
    name.rsplit_once('.').unwrap_or_default().1.to_ascii_lowercase()
}

impl<'a> Source<'a> {
    pub fn open<T>(
        path: &Path,
        read: impl FnOnce(Source<'_>) -> Result<T, Problem>,
    ) -> Result<T, Problem> {
        if path.is_dir() {
            return Err(Problem::Unsupported("this is a folder; name one file in it".into()));
        }
        let mut file = File::open(path)?;
        let (name, length) =
            (path.file_name().unwrap_or_default().to_string_lossy(), file.metadata()?.len());
        let mut reader = &file;
        let plain = Source::new(&name, length, &mut reader)?;
        let is_headerless = RAW_EXTENSIONS.contains(&plain.extension().as_str());
        if plain.head.starts_with(b"PK\x03\x04") {
            let mut archive =
                zip::ZipArchive::new(BufReader::new(file)).map_err(Problem::damaged)?;
            let names: Vec<String> = archive.file_names().flatten().map(String::from).collect();
            let inner = terrain_among(&names)?;
            let mut entry = archive.by_name(inner).map_err(Problem::damaged)?;
            limits::can_hold(length, DEFLATE_RATIO, entry.size())?;
            read(Source::new(inner.rsplit('/').next().unwrap_or(inner), entry.size(), &mut entry)?)
        } else if plain.head.starts_with(b"\x1F\x8B\x08") && !is_headerless && length > 18 {
            let mut trailer = [0; 4];
            file.seek(SeekFrom::End(-4))
                .and_then(|_| file.read_exact(&mut trailer))
                .and_then(|()| file.rewind())?;
            let unpacked = u32::from_le_bytes(trailer).into();
            limits::can_hold(length, DEFLATE_RATIO, unpacked)?;
            let inner = name
                .rsplit_once('.')
                .filter(|_| extension_of(&name) == "gz")
                .map_or(&*name, |it| it.0);
            read(Source::new(inner, unpacked, &mut flate2::read::GzDecoder::new(file))?)
        } else {
            read(Source { file: Some(&file), ..plain })
        }
    }

    fn new(name: &str, length: u64, rest: &'a mut dyn Read) -> Result<Self, Problem> {
        let mut head = Vec::new();
        rest.take(HEAD_BYTES).read_to_end(&mut head)?;
        if head.is_empty() {
            return Err(Problem::Empty);
        }
        Ok(Self { name: name.into(), length, head, rest, file: None })
    }

    pub fn extension(&self) -> String {
        extension_of(&self.name)
    }

    /// `is_raw` says that the user described a headerless file.
    pub fn kind(&self, is_raw: bool) -> Option<Kind> {
        let extension = self.extension();
        let is_raw = is_raw || RAW_EXTENSIONS.contains(&extension.as_str());
        // Short signatures occur by chance in headerless files, so there more must fit.
        Some(match self.head[..] {
            [0x89, b'P', b'N', b'G', b'\r', b'\n', ..] => Kind::Image(ImageFormat::Png),
            [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => Kind::Tiff,
            [0x76, 0x2F, 0x31, 0x01, ..] => Kind::Exr,
            [0xFF, 0xD8, 0xFF, 0xE0 | 0xE1, _, _, b'J' | b'E', b'F' | b'x', ..] => {
                Kind::Image(ImageFormat::Jpeg)
            }
            [
                b'B',
                b'M',
                _,
                _,
                _,
                _,
                _,
                _,
                _,
                _,
                _,
                _,
                _,
                0,
                12 | 40 | 52 | 56 | 108 | 124,
                0,
                0,
                0,
                ..,
            ] => Kind::Image(ImageFormat::Bmp),
            _ if ogre::starts_page(&self.head[..]) => Kind::OgrePage,
            _ if ascii_grid::is_header(&self.head) => Kind::AsciiGrid,
            _ if is_raw => Kind::Raw,
            _ if extension == "hgt" && hgt::size_of(self.length).is_some() => Kind::Hgt,
            [0xFF, 0xD8, 0xFF, ..] if extension != "hgt" => Kind::Image(ImageFormat::Jpeg),
            _ if self.is_web_page() => return None,
            _ if extension == "hgt" => Kind::Hgt,
            _ if extension == "tga" => Kind::Image(ImageFormat::Tga),
            _ => return None,
        })
    }

    fn is_web_page(&self) -> bool {
        let start = self.head.trim_ascii_start().to_ascii_lowercase();
        [&b"<!doctype"[..], b"<html", b"<?xml"].iter().any(|tag| start.starts_with(tag))
    }

    /// Why a file of no known kind cannot be read.
    pub fn refusal(&self, advice: &str) -> Problem {
        Problem::Unsupported(if self.is_web_page() {
            "this is a web page, as a failed download leaves; download it again".into()
        } else if self.head.starts_with(b"version https://git-lfs") {
            "this is a Git LFS pointer; run `git lfs pull`".into()
        } else {
            format!("its contents are of no known format, whatever its name says. {advice}")
        })
    }

    /// A plain file stays on disk; one in an archive is unpacked into memory.
    pub fn into_store(self) -> Result<Store, Problem> {
        match self.file {
            Some(file) => Ok(Store::on_disk(file.try_clone()?, self.length)),
            None => self.into_bytes().map(Store::in_memory),
        }
    }

    pub fn into_bytes(self) -> Result<Vec<u8>, Problem> {
        if self.length > MAX_FILE_BYTES {
            return Err(Problem::Unsupported(
                "it is over the limit of 4 GiB; crop or compress it".into(),
            ));
        }
        let mut bytes = self.head;
        bytes.reserve_exact((self.length as usize + 1).saturating_sub(bytes.len()));
        // One byte more than is due makes an archive check its checksum, or shows that it lied.
        self.rest
            .take((self.length + 1).saturating_sub(bytes.len() as u64))
            .read_to_end(&mut bytes)
            .map_err(Problem::damaged)?;
        if bytes.len() as u64 != self.length {
            return Err(Problem::damaged(format!(
                "it does not have the {} bytes that it should",
                self.length
            )));
        }
        Ok(bytes)
    }
}

/// By name, without hidden ones such as the `._` shadows that a Mac leaves.
pub(crate) fn files_in(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let entries = folder.read_dir().and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let mut entries = entries.map_err(|error| Problem::Io(error).in_file(folder))?;
    entries.retain(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let mut files = Vec::from_iter(entries.iter().map(|it| it.path()).filter(|it| !it.is_dir()));
    files.sort();
    Ok(files)
}

fn terrain_among(names: &[String]) -> Result<&str, Problem> {
    // Archives made on a Mac hold a `._` shadow of each file.
    let is_real = |name: &&String| !name.starts_with("._") && !name.contains("/._");
    for extensions in ZIPPED_EXTENSIONS {
        let is_wanted = |name: &&String| extensions.contains(&extension_of(name).as_str());
        match &Vec::from_iter(names.iter().filter(is_real).filter(is_wanted))[..] {
            [] => {}
            [only] => return Ok(only),
            [first, second, ..] => {
                return Err(Problem::Ambiguous(format!(
                    "it holds both {first} and {second}; unzip the one you want"
                )));
            }
        }
    }
    Err(Problem::Unsupported("this zip holds no .hgt, .tif, .asc or other height file".into()))
}
