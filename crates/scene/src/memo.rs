//! The one way in which a result is kept until its input changes.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::error::Result;

type Results = BTreeMap<String, Arc<dyn Any + Send + Sync>>;

/// The last result of each named function, with its input. Clones share them.
#[derive(Clone, Default)]
pub struct Memo(Arc<Mutex<Results>>);

impl Memo {
    /// What `make` last gave under `name`, if that was for the same `input`.
    pub fn get<I, T>(&self, name: &str, input: I, make: impl FnOnce(&I) -> Result<T>) -> Result<T>
    where
        I: PartialEq + Send + Sync + 'static,
        T: Clone + Send + Sync + 'static,
    {
        let known =
            self.results().get(name).and_then(|kept| kept.clone().downcast::<(I, T)>().ok());
        if let Some(known) = known.filter(|known| known.0 == input) {
            return Ok(known.1.clone());
        }
        let made = make(&input)?;
        self.results().insert(name.into(), Arc::new((input, made.clone())));
        Ok(made)
    }

    /// One that begins with the same results, and goes its own way.
    pub fn fork(&self) -> Self {
        Self(Arc::new(Mutex::new(self.results().clone())))
    }

    fn results(&self) -> MutexGuard<'_, Results> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// An earlier stage's result as the input of a later one. It equals only itself, so nothing large is compared.
pub struct Version<T>(pub Arc<T>);

impl<T> PartialEq for Version<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}
