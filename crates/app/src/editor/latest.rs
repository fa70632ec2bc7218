//! A value that follows its input on another thread.

use std::sync::Arc;

use super::{Messages, Task};

/// It works on one input at a time, and then takes up the newest.
pub struct Latest<Input, Value> {
    known: Option<(Input, Value)>,
    running: Option<(Input, Task<Value>)>,
}

impl<Input, Value> Default for Latest<Input, Value> {
    fn default() -> Self {
        Self { known: None, running: None }
    }
}

impl<Input: PartialEq + Clone + Send + 'static, Value: Send + 'static> Latest<Input, Value> {
    /// Says whether a new value has arrived.
    pub fn follow(&mut self, input: Input, work: fn(&Input) -> Value) -> bool {
        let finished = self.running.take_if(|(_, task)| task.is_finished());
        let has_arrived = finished.is_some();
        if let Some((input, task)) = finished {
            self.known = Some((input, task.wait()));
        }
        if self.running.is_none() && self.known.as_ref().is_none_or(|(known, _)| *known != input) {
            let own = input.clone();
            self.running = Some((input, Task::start(&Messages::default(), move |_| work(&own))));
        }
        has_arrived
    }

    /// The last that has arrived, which may be that of an earlier input.
    pub fn value(&self) -> Option<&Value> {
        self.known.as_ref().map(|(_, value)| value)
    }

    pub fn is_working(&self) -> bool {
        self.running.is_some()
    }
}

/// Shared data as an input. It equals only itself, so nothing large is compared.
pub struct Same<T>(pub Arc<T>);

impl<T> Clone for Same<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> PartialEq for Same<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}
