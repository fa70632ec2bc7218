//! Keeps compiled pipelines on disk, so that only a machine's first run compiles them.
//!
//! A file is a hash and then the driver's data. Drivers trust that data, so a file that was cut
//! short or changed never reaches one. A cache that cannot be read or written costs only time.

use std::fs;
use std::hash::{DefaultHasher, Hasher};
use std::path::{Path, PathBuf};

use ash::vk;

use crate::Error;
use crate::adapter::Adapter;

/// Old versions' pipelines are never dropped from the data, so a file this large is begun anew.
const MOST_BYTES: usize = 64 << 20;

#[derive(Default)]
pub(crate) struct PipelineCache {
    /// Null if there is none.
    pub raw: vk::PipelineCache,
    file: PathBuf,
    loaded: Vec<u8>,
}

impl PipelineCache {
    pub fn load(device: &ash::Device, adapter: &Adapter, folder: &Path) -> Result<Self, Error> {
        let file = folder.join(format!("{}.pipelines", adapter.cache_name));
        let stored = fs::read(&file).unwrap_or_default();
        let loaded = unsealed(&stored).unwrap_or_default().to_vec();
        let info = vk::PipelineCacheCreateInfo::default().initial_data(&loaded);
        // SAFETY: the data is empty, or is what this driver once gave.
        let raw = unsafe { device.create_pipeline_cache(&info, None) }?;
        Ok(Self { raw, file, loaded })
    }

    pub fn store(&self, device: &ash::Device) {
        if self.raw == vk::PipelineCache::null() {
            return;
        }
        // SAFETY: the cache is this device's, and synchronises itself.
        let data = unsafe { device.get_pipeline_cache_data(self.raw) }.unwrap_or_default();
        if data.len() > MOST_BYTES {
            drop(fs::remove_file(&self.file));
        } else if data.len() > self.loaded.len() {
            // Two writers at once can leave a mixture, which fails its hash.
            drop(self.file.parent().map(fs::create_dir_all));
            drop(fs::write(&self.file, [&hash(&data)[..], &data].concat()));
        }
    }
}

fn hash(data: &[u8]) -> [u8; 8] {
    let mut hasher = DefaultHasher::new();
    hasher.write(data);
    hasher.finish().to_le_bytes()
}

fn unsealed(stored: &[u8]) -> Option<&[u8]> {
    stored.split_first_chunk().filter(|(seal, data)| **seal == hash(data)).map(|it| it.1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Device, DeviceOptions};

    #[test]
    fn a_device_leaves_a_sound_file_and_replaces_a_damaged_one() {
        let folder = tempfile::tempdir().unwrap();
        let pipeline_cache = Some(folder.path().join("new"));
        let options = DeviceOptions { name: None, validation: true, pipeline_cache };
        let run = || {
            let is_first =
                Device::headless(&options).unwrap().device().0.pipelines.loaded.is_empty();
            let file = folder.path().join("new").read_dir().unwrap().next().unwrap().unwrap();
            (file.path(), fs::read(file.path()).unwrap(), is_first)
        };
        let (file, sound, is_first) = run();
        assert!(is_first && !run().2);
        assert!(unsealed(&sound).unwrap().len() >= size_of::<vk::PipelineCacheHeaderVersionOne>());
        assert_eq!(unsealed(&sound[..sound.len() - 1]), None);
        fs::write(file, &sound[..sound.len() - 1]).unwrap();
        assert_eq!(run().1, sound);
    }
}
