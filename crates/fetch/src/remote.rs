//! A GeoTIFF on a server, of which some parts are at hand.
//!
//! A part goes into the cache only once it has been decoded, so a wrong reply is never kept.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tarnfall_formats::{RandomAccess, TiffBlock, TiffLevel, TiffPyramid};

use crate::Result;
use crate::client::{Client, Edition, Failure, Reply};

/// Directories are read in pages of this many bytes. One holds all those of a tile of heights.
const PAGE: u64 = 1 << 15;
/// Of one file's directories.
const MOST_PAGES: usize = 64;

pub struct RemoteTiff {
    pub pyramid: TiffPyramid,
    file: Arc<Parts>,
}

/// Opens each file once, however many layers read it.
pub struct Library<'a> {
    pub client: &'a Client,
    opened: Mutex<BTreeMap<String, Option<Arc<RemoteTiff>>>>,
}

struct Parts {
    address: String,
    edition: Edition,
    /// By their offsets. They may overlap.
    held: Mutex<BTreeMap<u64, Vec<u8>>>,
    /// The numbers of those in which a read has begun, whether they were at hand or not.
    pages_read: Mutex<BTreeSet<u64>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<'a> Library<'a> {
    pub fn new(client: &'a Client) -> Self {
        Self { client, opened: Mutex::default() }
    }

    /// With its directories read. `None` if the server says that it has no such file.
    pub fn open(&self, address: &str) -> Result<Option<Arc<RemoteTiff>>> {
        if let Some(known) = lock(&self.opened).get(address) {
            return Ok(known.clone());
        }
        let file = RemoteTiff::open(address, self.client)?.map(Arc::new);
        lock(&self.opened).insert(address.into(), file.clone());
        Ok(file)
    }
}

impl RemoteTiff {
    fn open(address: &str, client: &Client) -> Result<Option<Self>> {
        client.persist(address, || {
            let Some(file) = Parts::begin(address, client)?.map(Arc::new) else { return Ok(None) };
            for _ in 0..MOST_PAGES {
                let opened = TiffPyramid::open(file.clone());
                let pages =
                    Vec::from_iter(lock(&file.pages_read).iter().map(|page| file.page(*page)));
                match (pages.iter().find(|page| !file.holds(page)), opened) {
                    (Some(page), _) => file.load(page.clone(), client)?,
                    (None, Err(problem)) => {
                        client.cache.remove(address);
                        return Err(Failure::Passing(format!(
                            "the reply is no GeoTIFF: {problem}"
                        )));
                    }
                    (None, Ok(pyramid)) => {
                        pages.iter().for_each(|page| file.keep(page, client));
                        let Edition { length, tag } = &file.edition;
                        client.cache.put(address, format!("{length} {tag}").as_bytes());
                        return Ok(Some(Self { pyramid, file }));
                    }
                }
            }
            Err(Failure::Lasting("its directories are too long for a cloud-optimised file".into()))
        })
    }

    /// Whether a block is at hand, which it then is if the cache has it.
    pub fn has(&self, block: &TiffBlock, client: &Client) -> bool {
        self.file.recall(&block.bytes, client)
    }

    /// Brings a block of `level` to hand, and into the cache.
    pub fn load(&self, level: &TiffLevel, block: &TiffBlock, client: &Client) -> Result<()> {
        let file = &self.file;
        let mut is_retry = false;
        client.persist(&file.address, || {
            match std::mem::replace(&mut is_retry, true) {
                true => file.download(block.bytes.clone(), client)?,
                false => file.load(block.bytes.clone(), client)?,
            }
            level.check(block).map_err(|problem| {
                // The fault may lie in the directory that says where the block is.
                client.cache.remove(&file.address);
                Failure::Passing(format!("the reply cannot be unpacked: {problem}"))
            })
        })?;
        file.keep(&block.bytes, client);
        Ok(())
    }
}

impl Parts {
    /// Finds out which edition is there, from the cache or by asking for its first page.
    fn begin(address: &str, client: &Client) -> Result<Option<Self>, Failure> {
        let empty = |edition: Edition| Self {
            address: address.into(),
            edition,
            held: Mutex::default(),
            pages_read: Mutex::default(),
        };
        let recalled = || {
            let text = String::from_utf8(client.cache.get(address)?).ok()?;
            let (length, tag) = text.split_once(' ')?;
            Some(Edition { length: length.parse().ok()?, tag: tag.into() })
        };
        if let Some(edition) = recalled() {
            return Ok(Some(empty(edition)));
        }
        Ok(client.get(address, 0..PAGE)?.map(|Reply { edition, offset, bytes }| {
            let file = empty(edition);
            lock(&file.held).insert(offset, bytes);
            file
        }))
    }

    fn page(&self, number: u64) -> Range<u64> {
        number * PAGE..self.edition.length.min((number + 1) * PAGE)
    }

    fn holds(&self, range: &Range<u64>) -> bool {
        self.with_bytes(range, |_| ()).is_some()
    }

    fn key(&self, range: &Range<u64>) -> String {
        format!("{} {} {} {range:?}", self.address, self.edition.length, self.edition.tag)
    }

    /// Gives `read` the bytes at hand from the start of `range`, if they reach its end. A part that starts
    /// nearer wins, since it was asked for later.
    fn with_bytes<T>(&self, range: &Range<u64>, read: impl FnOnce(&[u8]) -> T) -> Option<T> {
        let held = lock(&self.held);
        let reaches = |(start, bytes): &(&u64, &Vec<u8>)| **start + bytes.len() as u64 >= range.end;
        let (start, bytes) = held.range(..=range.start).rev().find(reaches)?;
        Some(read(&bytes[(range.start - start) as usize..]))
    }

    fn recall(&self, range: &Range<u64>, client: &Client) -> bool {
        let cached = || {
            let bytes = client.cache.get(&self.key(range))?;
            lock(&self.held).insert(range.start, bytes);
            Some(())
        };
        self.holds(range) || cached().is_some()
    }

    fn load(&self, range: Range<u64>, client: &Client) -> Result<(), Failure> {
        if self.recall(&range, client) { Ok(()) } else { self.download(range, client) }
    }

    fn download(&self, range: Range<u64>, client: &Client) -> Result<(), Failure> {
        let gone = || Failure::Passing("the server now denies a file that it had".into());
        let reply = client.get(&self.address, range)?.ok_or_else(gone)?;
        if reply.edition != self.edition {
            client.cache.remove(&self.address);
            return Err(Failure::Passing("the file has changed on the server".into()));
        }
        lock(&self.held).insert(reply.offset, reply.bytes);
        Ok(())
    }

    fn keep(&self, range: &Range<u64>, client: &Client) {
        let length = (range.end - range.start) as usize;
        if let Some(bytes) = self.with_bytes(range, |bytes| bytes[..length].to_vec()) {
            client.cache.put(&self.key(range), &bytes);
        }
    }
}

impl RandomAccess for Parts {
    fn length(&self) -> u64 {
        self.edition.length
    }

    fn read_at(&self, offset: u64, into: &mut [u8]) -> io::Result<usize> {
        lock(&self.pages_read).insert(offset / PAGE);
        let count = into.len().min((PAGE - offset % PAGE) as usize);
        let copy = |mut bytes: &[u8]| io::Read::read(&mut bytes, &mut into[..count]);
        let absent = || Err(io::Error::other("these bytes have not been downloaded"));
        self.with_bytes(&(offset..offset + 1), copy).unwrap_or_else(absent)
    }
}
