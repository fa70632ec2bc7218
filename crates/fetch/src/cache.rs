//! What has been downloaded, as a folder of files that each end in their own checksum.
//!
//! It is only a saving, so nothing that goes wrong here is an error.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::SystemTime;

use twox_hash::XxHash3_64;

const ENDING: &str = "download";

pub struct Cache {
    pub folder: Option<PathBuf>,
    pub max_bytes: u64,
}

impl Cache {
    /// Marks it as used just now.
    pub fn get(&self, key: &str) -> Option<Vec<u8>> {
        let path = self.path(key)?;
        let mut bytes = fs::read(&path).ok()?;
        let stated = bytes.split_off(bytes.len().checked_sub(8)?);
        let touch = |file: File| file.set_modified(SystemTime::now());
        drop(File::options().append(true).open(&path).and_then(touch));
        (stated == checksum(key, &bytes)).then_some(bytes)
    }

    pub fn put(&self, key: &str, bytes: &[u8]) {
        let (Some(folder), Some(path)) = (&self.folder, self.path(key)) else { return };
        let write = || -> io::Result<()> {
            fs::create_dir_all(folder)?;
            let suffix = format!(".{ENDING}");
            let mut file = tempfile::Builder::new().suffix(&suffix).tempfile_in(folder)?;
            file.write_all(bytes)?;
            file.write_all(&checksum(key, bytes))?;
            file.persist(path)?;
            Ok(())
        };
        drop(write());
    }

    pub fn remove(&self, key: &str) {
        drop(self.path(key).map(fs::remove_file));
    }

    /// Removes what was used longest ago, until the rest is within its limit.
    pub fn trim(&self) {
        let entries = self.folder.iter().flat_map(fs::read_dir).flatten().flatten();
        let own = entries.filter(|entry| entry.path().extension().is_some_and(|end| end == ENDING));
        let mut files = Vec::from_iter(own.filter_map(|entry| {
            let metadata = entry.metadata().ok()?;
            Some((metadata.modified().ok()?, metadata.len(), entry.path()))
        }));
        files.sort();
        let mut kept = 0;
        for (_, bytes, path) in files.into_iter().rev() {
            kept += bytes;
            if kept > self.max_bytes {
                drop(fs::remove_file(path));
            }
        }
    }

    fn path(&self, key: &str) -> Option<PathBuf> {
        let name = format!("{:016x}.{ENDING}", XxHash3_64::oneshot(key.as_bytes()));
        Some(self.folder.as_ref()?.join(name))
    }
}

/// It covers the key too, so that two keys with one name cannot be confused.
fn checksum(key: &str, bytes: &[u8]) -> [u8; 8] {
    let seed = XxHash3_64::oneshot_with_seed(1, key.as_bytes());
    XxHash3_64::oneshot_with_seed(seed, bytes).to_le_bytes()
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn the_oldest_go_first_and_damage_is_noticed() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache { folder: Some(folder.path().into()), max_bytes: 250 };
        fs::write(folder.path().join("notes.txt"), [0; 999]).unwrap();
        for (age, key) in (1..).zip(["a", "b", "c"]) {
            cache.put(key, &[7; 100]);
            let file = File::options().append(true).open(cache.path(key).unwrap()).unwrap();
            file.set_modified(SystemTime::now() - Duration::from_secs(100 * age)).unwrap();
        }
        assert_eq!(cache.get("c"), Some(vec![7; 100]));
        cache.trim();
        assert!(cache.get("a").is_some() && cache.get("b").is_none() && cache.get("c").is_some());
        assert!(folder.path().join("notes.txt").exists());
        fs::write(cache.path("a").unwrap(), [7; 108]).unwrap();
        assert_eq!(cache.get("a"), None);
    }
}
