//! A file's bytes, readable at any place and from any thread.

use std::fs::File;
use std::io::{self, BufReader, Cursor, Read, Seek, SeekFrom};
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

const BUFFER_BYTES: u64 = 1 << 15;

trait Medium: Read + Seek + Send {}

impl<T: Read + Seek + Send> Medium for T {}

/// Each clone reads from a position of its own.
#[derive(Clone)]
pub(super) struct Store {
    medium: Arc<Mutex<dyn Medium>>,
    length: u64,
    position: u64,
}

/// Part of a store, read in order.
pub(super) type Span = BufReader<io::Take<Store>>;

impl Store {
    pub fn on_disk(file: File, length: u64) -> Self {
        Self { medium: Arc::new(Mutex::new(file)), length, position: 0 }
    }

    pub fn in_memory(bytes: Vec<u8>) -> Self {
        let length = bytes.len() as u64;
        Self { medium: Arc::new(Mutex::new(Cursor::new(bytes))), length, position: 0 }
    }

    pub fn length(&self) -> u64 {
        self.length
    }

    fn at(&self, position: u64) -> Self {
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
}

impl Read for Store {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        // The system calls a seek to an absurd place an error, where it is only the end.
        if self.position >= self.length {
            return Ok(0);
        }
        let mut medium = self.medium.lock().unwrap_or_else(PoisonError::into_inner);
        medium.seek(SeekFrom::Start(self.position))?;
        let count = medium.read(bytes)?;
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
