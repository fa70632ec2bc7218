//! The instance and the validation layer's messages.

use std::ffi::{CStr, c_void};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ash::{ext, khr, vk};

use crate::Error;

const VALIDATION_LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";

pub(crate) type Messages = Mutex<Vec<String>>;

/// No update under these locks can be left half done, so a poisoned one is still sound.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) struct Instance {
    pub entry: ash::Entry,
    pub raw: ash::Instance,
    messenger: vk::DebugUtilsMessengerEXT,
    messages: Arc<Messages>,
}

impl Instance {
    pub fn new(validation: bool, window_extensions: &[&CStr]) -> Result<Self, Error> {
        let entry = crate::loader::load()?;
        // SAFETY: a query with no preconditions.
        let offered = unsafe { entry.enumerate_instance_extension_properties(None) }?;
        if let Some(missing) = window_extensions
            .iter()
            .find(|window_extension| !has_extension(&offered, window_extension))
        {
            return Err(Error::NoWindowSupport(missing.to_string_lossy().into_owned()));
        }
        let mut extensions = Vec::from_iter(
            window_extensions.iter().map(|window_extension| window_extension.as_ptr()),
        );
        let mut flags = vk::InstanceCreateFlags::empty();
        if has_extension(&offered, khr::portability_enumeration::NAME) {
            extensions.push(khr::portability_enumeration::NAME.as_ptr());
            flags |= vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR;
        }
        let mut layers = Vec::new();
        if validation {
            layers.push(VALIDATION_LAYER.as_ptr());
            extensions.push(ext::debug_utils::NAME.as_ptr());
            extensions.push(ext::validation_features::NAME.as_ptr());
        }
        let application = vk::ApplicationInfo::default()
            .engine_name(c"Tarnfall")
            .api_version(vk::API_VERSION_1_3);
        let checks = [vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION];
        let mut checks = vk::ValidationFeaturesEXT::default().enabled_validation_features(&checks);
        let mut info = vk::InstanceCreateInfo::default()
            .flags(flags)
            .application_info(&application)
            .enabled_layer_names(&layers)
            .enabled_extension_names(&extensions);
        if validation {
            info = info.push_next(&mut checks);
        }
        // SAFETY: `info` points only at locals and static strings.
        let raw = unsafe { entry.create_instance(&info, None) }?;
        let mut instance =
            Self { entry, raw, messenger: Default::default(), messages: Arc::default() };
        if validation {
            instance.listen()?;
        }
        Ok(instance)
    }

    fn listen(&mut self) -> Result<(), Error> {
        use vk::DebugUtilsMessageSeverityFlagsEXT as Severity;
        use vk::DebugUtilsMessageTypeFlagsEXT as Kind;
        let info = vk::DebugUtilsMessengerCreateInfoEXT::default()
            .message_severity(Severity::WARNING | Severity::ERROR)
            .message_type(Kind::VALIDATION | Kind::PERFORMANCE)
            .pfn_user_callback(Some(collect))
            .user_data(Arc::as_ptr(&self.messages).cast_mut().cast());
        let utils = ext::debug_utils::Instance::new(&self.entry, &self.raw);
        // SAFETY: the extension is enabled, and `messages` is dropped after the messenger.
        self.messenger = unsafe { utils.create_debug_utils_messenger(&info, None) }?;
        Ok(())
    }

    pub fn validates(&self) -> bool {
        self.messenger != vk::DebugUtilsMessengerEXT::null()
    }

    /// Fails if validation has said anything since the last call.
    pub fn check_validation(&self) -> Result<(), Error> {
        let messages = std::mem::take(&mut *lock(&self.messages));
        if messages.is_empty() { Ok(()) } else { Err(Error::Validation(messages.join("\n"))) }
    }
}

pub(crate) fn has_extension(offered: &[vk::ExtensionProperties], name: &CStr) -> bool {
    offered.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name))
}

unsafe extern "system" fn collect(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    messages: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: Vulkan passes valid `data`, and `messages` is the pointer given in `listen`.
    let (text, messages) = unsafe { ((*data).message_as_c_str(), &*messages.cast::<Messages>()) };
    lock(messages).push(text.unwrap_or_default().to_string_lossy().into_owned());
    vk::FALSE
}

impl Drop for Instance {
    fn drop(&mut self) {
        // SAFETY: the device and any surface hold this instance, so they are already gone.
        unsafe {
            if self.validates() {
                ext::debug_utils::Instance::new(&self.entry, &self.raw)
                    .destroy_debug_utils_messenger(self.messenger, None);
            }
            self.raw.destroy_instance(None);
        }
        // Leaks are reported as the device is destroyed, when no caller is left to return to.
        if let Err(error) = self.check_validation() {
            eprintln!("{error}");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_kind_of_window_is_not_called_a_missing_driver() {
        let error = Instance::new(false, &[khr::android_surface::NAME]).err();
        assert_eq!(error, Some(Error::NoWindowSupport("VK_KHR_android_surface".into())));
    }
}
