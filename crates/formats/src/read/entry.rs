//! A file on disk or in a zip, and the files beside it. An entry holds nothing open, so a folder
//! may have any number.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use zip::result::ZipError;
use zip::{CompressionMethod, ZipArchive};

use super::store::{Store, read_exactly};
use crate::Problem;
use crate::limits::{self, DEFLATE_RATIO};
use crate::sidecars::{Sidecar, is_misspelt};

#[derive(Clone)]
pub(super) struct Entry {
    /// Within a zip, that of the zip and then the name inside it.
    pub path: PathBuf,
    member: Option<Member>,
}

#[derive(Clone)]
struct Member {
    archive: Arc<Archive>,
    index: usize,
}

struct Archive {
    file: Entry,
    zip: ZipArchive<Reopening>,
    /// By path in lower case, since zips come from systems that ignore it.
    indices: HashMap<String, usize>,
}

/// A zip's bytes. A clone has nothing open until it is read.
struct Reopening {
    entry: Entry,
    open: Option<BufReader<Store>>,
}

impl From<ZipError> for Problem {
    fn from(error: ZipError) -> Self {
        match error {
            ZipError::UnsupportedArchive(_)
            | ZipError::InvalidPassword
            | ZipError::CompressionMethodNotSupported(_) => {
                Self::Unsupported(format!("{error}; unzip it first"))
            }
            other => Self::damaged(other),
        }
    }
}

fn key_of(path: &Path) -> String {
    path.to_string_lossy().replace('\\', "/").to_lowercase()
}

/// In lower case.
pub(super) fn extension_of(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

impl Entry {
    pub fn on_disk(path: &Path) -> Self {
        Self { path: path.into(), member: None }
    }

    /// Its path without a last `.gz`.
    pub fn unpacked_path(&self) -> PathBuf {
        if extension_of(&self.path) == "gz" {
            self.path.with_extension("")
        } else {
            self.path.clone()
        }
    }

    pub fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into()
    }

    /// The file on disk that is it, or that holds it.
    pub fn outermost(&self) -> &Path {
        self.member.as_ref().map_or(&self.path, |member| member.archive.file.outermost())
    }

    /// Its first `count` bytes, without unpacking the rest.
    pub fn head(&self, count: u64) -> Result<Vec<u8>, Problem> {
        let mut head = Vec::new();
        match &self.member {
            Some(Member { archive, index }) => {
                let mut zip = archive.zip.clone();
                let mut member = zip.by_index(*index)?;
                let method = member.compression();
                if ![CompressionMethod::Stored, CompressionMethod::Deflated].contains(&method) {
                    let refusal = "it is packed with something other than deflate; unzip it first";
                    return Err(Problem::Unsupported(refusal.into()));
                }
                (&mut member).take(count).read_to_end(&mut head).map_err(Problem::damaged)?
            }
            None => File::open(&self.path)?.take(count).read_to_end(&mut head)?,
        };
        Ok(head)
    }

    pub fn store(&self) -> Result<Store, Problem> {
        let Some(Member { archive, index }) = self.member.clone() else {
            return Ok(Store::on_disk(File::open(&self.path)?)?);
        };
        let mut zip = archive.zip.clone();
        let (stored, length) = zip.by_index(index).map(|it| (it.compressed_size(), it.size()))?;
        limits::can_give(stored, DEFLATE_RATIO, length)?;
        Store::packed(length, move || read_exactly(archive.zip.clone().by_index(index)?, length))
    }

    pub fn is_zip(&self) -> bool {
        self.head(4).is_ok_and(|head| head == b"PK\x03\x04")
    }

    /// What it holds as a zip, by name, without hidden files such as the `._` shadows from a Mac.
    pub fn members(&self) -> Result<Vec<Self>, Problem> {
        // The one that is kept is a clone, so it is closed.
        let zip = ZipArchive::new(Reopening { entry: self.clone(), open: None })?.clone();
        let mut paths = Vec::new();
        for (index, name) in zip.file_names().enumerate() {
            let name = name?.replace('\\', "/");
            let own = name.rsplit('/').next().unwrap_or_default();
            if !own.is_empty() && !own.starts_with('.') {
                paths.push((self.path.join(name.trim_start_matches('/')), index));
            }
        }
        paths.sort();
        let indices = paths.iter().map(|(path, index)| (key_of(path), *index)).collect();
        let archive = Arc::new(Archive { file: self.clone(), zip, indices });
        let member = |index| Some(Member { archive: archive.clone(), index });
        Ok(paths.into_iter().map(|(path, index)| Self { path, member: member(index) }).collect())
    }

    /// The file at `path`, if there is one on disk or in the same zip as this.
    pub fn neighbour(&self, path: PathBuf) -> Option<Self> {
        let Some(Member { archive, .. }) = self.member.clone() else {
            return path.is_file().then_some(Self { path, member: None });
        };
        let index = *archive.indices.get(&key_of(&path))?;
        Some(Self { path, member: Some(Member { archive, index }) })
    }

    /// Those beside it, likeliest first, and then those beside its zip.
    pub fn sidecars(&self, kind: Sidecar) -> Vec<Self> {
        let mut names = kind.names(&self.unpacked_path());
        if self.unpacked_path() != self.path {
            names.extend(kind.names(&self.path));
        }
        let mut found = Vec::from_iter(names.into_iter().filter_map(|path| self.neighbour(path)));
        found.retain(|entry| entry.member.is_some() || !is_misspelt(&entry.path));
        found.extend(self.member.iter().flat_map(|member| member.archive.file.sidecars(kind)));
        found
    }
}

impl Clone for Reopening {
    fn clone(&self) -> Self {
        Self { entry: self.entry.clone(), open: None }
    }
}

impl Reopening {
    fn opened(&mut self) -> io::Result<&mut BufReader<Store>> {
        Ok(match &mut self.open {
            Some(open) => open,
            none => none.insert(BufReader::new(self.entry.store().map_err(io::Error::other)?)),
        })
    }
}

impl Read for Reopening {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.opened()?.read(bytes)
    }
}

impl Seek for Reopening {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.opened()?.seek(to)
    }
}
