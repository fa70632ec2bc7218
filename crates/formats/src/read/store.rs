//! A file's bytes, readable at any place and from any thread.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use crate::Problem;
use crate::limits::MAX_FILE_BYTES;

const BUFFER_BYTES: u64 = 1 << 15;

type Unpack = dyn Fn() -> io::Result<Vec<u8>> + Send + Sync;

/// The bytes of a file that is not on disk.
pub trait RandomAccess: Send + Sync {
    /// How many there are.
    fn length(&self) -> u64;

    /// Fills the start of `bytes` from `offset`, which is before the end, and says how many it gave.
    fn read_at(&self, offset: u64, bytes: &mut [u8]) -> io::Result<usize>;
}

enum Medium {
    Disk(Mutex<File>),
    Elsewhere(Arc<dyn RandomAccess>),
    /// Unpacked into memory when first read, so that a tile which a crop misses costs nothing.
    Packed {
        unpack: Box<Unpack>,
        bytes: OnceLock<Result<Arc<Vec<u8>>, String>>,
    },
}

/// Each clone reads from a position of its own.
#[derive(Clone)]
pub(super) struct Store {
    medium: Arc<Medium>,
    length: u64,
    position: u64,
}

/// Part of a store, read in order.
pub(super) type Span = BufReader<io::Take<Store>>;

/// All of `reader`, which must be `length` bytes.
pub(super) fn read_exactly(reader: impl Read, length: u64) -> io::Result<Vec<u8>> {
    /// More is taken only as it arrives, since an archive's word for the length may be a lie.
    const TRUSTED_BYTES: u64 = 64 << 20;
    let mut bytes = Vec::with_capacity(length.min(TRUSTED_BYTES) as usize + 1);
    // One byte more than is due makes an archive check its checksum, or shows that it lied.
    reader.take(length + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 != length {
        let cause = format!("it does not have the {length} bytes that it should");
        return Err(io::Error::new(io::ErrorKind::InvalidData, cause));
    }
    Ok(bytes)
}

fn check_length(length: u64) -> Result<(), Problem> {
    let refusal =
        || Problem::Unsupported("it is over the limit of 4 GiB; crop or unpack it".into());
    (length <= MAX_FILE_BYTES).then_some(()).ok_or_else(refusal)
}

impl Store {
    pub fn on_disk(file: File) -> io::Result<Self> {
        let length = file.metadata()?.len();
        Ok(Self { medium: Medium::Disk(Mutex::new(file)).into(), length, position: 0 })
    }

    pub fn elsewhere(bytes: Arc<dyn RandomAccess>) -> Self {
        Self { length: bytes.length(), medium: Medium::Elsewhere(bytes).into(), position: 0 }
    }

    pub fn is_packed(&self) -> bool {
        matches!(*self.medium, Medium::Packed { .. })
    }

    pub fn packed(
        length: u64,
        unpack: impl Fn() -> io::Result<Vec<u8>> + Send + Sync + 'static,
    ) -> Result<Self, Problem> {
        check_length(length)?;
        let medium = Medium::Packed { unpack: Box::new(unpack), bytes: OnceLock::new() };
        Ok(Self { medium: medium.into(), length, position: 0 })
    }

    /// The same bytes, in memory from the first read on.
    pub fn held(&self) -> Result<Self, Problem> {
        let (disk, length) = (self.at(0), self.length);
        match *self.medium {
            Medium::Packed { .. } => Ok(disk),
            _ => Self::packed(length, move || read_exactly(disk.clone(), length)),
        }
    }

    pub fn bytes(&self) -> Result<Arc<Vec<u8>>, Problem> {
        check_length(self.length)?;
        match self.unpacked() {
            Some(bytes) => Ok(bytes?.clone()),
            None => Ok(read_exactly(self.at(0), self.length)?.into()),
        }
    }

    pub fn length(&self) -> u64 {
        self.length
    }

    pub fn at(&self, position: u64) -> Self {
        Self { position, ..self.clone() }
    }

    pub fn fill(&self, offset: u64, bytes: &mut [u8]) -> io::Result<()> {
        self.at(offset).read_exact(bytes)
    }

    pub fn span(&self, bytes: Range<u64>) -> Span {
        let length = bytes.end.saturating_sub(bytes.start);
        let buffer = length.min(BUFFER_BYTES) as usize;
        BufReader::with_capacity(buffer, self.at(bytes.start).take(length))
    }

    /// `None` for a plain file.
    fn unpacked(&self) -> Option<io::Result<&Arc<Vec<u8>>>> {
        let Medium::Packed { unpack, bytes } = &*self.medium else { return None };
        let bytes = bytes.get_or_init(|| unpack().map(Arc::new).map_err(|error| error.to_string()));
        Some(
            bytes
                .as_ref()
                .map_err(|error| io::Error::new(io::ErrorKind::InvalidData, error.clone())),
        )
    }
}

impl Read for Store {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        // The system calls a seek to an absurd place an error, where it is only the end.
        if self.position >= self.length {
            return Ok(0);
        }
        let count = match (&*self.medium, self.unpacked().transpose()?) {
            (Medium::Disk(file), _) => {
                let mut file = file.lock().unwrap_or_else(PoisonError::into_inner);
                file.seek(SeekFrom::Start(self.position))?;
                file.read(bytes)?
            }
            (Medium::Elsewhere(own), _) => own.read_at(self.position, bytes)?,
            (_, all) => all
                .and_then(|it| it.get(self.position as usize..))
                .unwrap_or_default()
                .read(bytes)?,
        };
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for Store {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::Current(step) => self.position.checked_add_signed(step),
            SeekFrom::End(step) => self.length.checked_add_signed(step),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidData)?;
        Ok(self.position)
    }
}
