use std::any::Any;
use std::collections::VecDeque;
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use ash::vk;

use crate::objects::Owned;
use crate::recording::Recording;
use crate::{Device, Error, PassTime};

/// The CPU may record one frame while the device draws this many.
const MAX_IN_FLIGHT: usize = 2;

/// A point on the queue's timeline.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
pub struct Submission(u64);

/// What a [`Queue`] has cost the host since it was made.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub struct Totals {
    /// Sent to the device.
    pub uploaded_bytes: u64,
    /// Spent waiting for it.
    pub waited: Duration,
}

/// The device's one queue. Work runs in the order it was recorded.
pub struct Queue {
    device: Device,
    pub(crate) raw: vk::Queue,
    timeline: Owned<vk::Semaphore>,
    last: Submission,
    in_flight: VecDeque<Pending>,
    spare: Vec<Recording>,
    pass_times: Vec<PassTime>,
    /// Of an encoder whose last recording has not finished.
    times_so_far: Vec<PassTime>,
    /// The semaphore of a swapchain image that nothing has waited for yet.
    acquired: Option<vk::Semaphore>,
    /// Keeps the swapchain, and so that semaphore, until the queue has been idle.
    presenting: Option<Arc<dyn Any + Send + Sync>>,
    pub(crate) totals: Totals,
    /// Threads that may be compiling pipelines. A process must not end while one is in the driver.
    compilers: Vec<JoinHandle<()>>,
}

struct Pending {
    submission: Submission,
    recording: Recording,
}

impl Queue {
    pub(crate) fn new(device: Device) -> Result<Self, Error> {
        let mut kind =
            vk::SemaphoreTypeCreateInfo::default().semaphore_type(vk::SemaphoreType::TIMELINE);
        let info = vk::SemaphoreCreateInfo::default().push_next(&mut kind);
        // SAFETY: the device was created with this queue and with timeline semaphores, and
        // dropping the queue waits for it.
        let (raw, timeline) = unsafe {
            let raw = device.raw().get_device_queue(device.0.adapter.queue_family, 0);
            (raw, device.own(device.raw().create_semaphore(&info, None))?)
        };
        Ok(Self {
            device,
            raw,
            timeline,
            last: Submission::default(),
            in_flight: VecDeque::new(),
            spare: Vec::new(),
            pass_times: Vec::new(),
            times_so_far: Vec::new(),
            acquired: None,
            presenting: None,
            totals: Totals::default(),
            compilers: Vec::new(),
        })
    }

    /// The device it belongs to.
    pub fn device(&self) -> &Device {
        &self.device
    }

    /// What it has cost the host so far.
    pub fn totals(&self) -> Totals {
        self.totals
    }

    pub(crate) fn next_submission(&self) -> Submission {
        Submission(self.last.0 + 1)
    }

    pub(crate) fn has_finished(&self, submission: Submission) -> bool {
        submission
            < self.in_flight.front().map_or(self.next_submission(), |oldest| oldest.submission)
    }

    pub(crate) fn adopt_compiler(&mut self, thread: JoinHandle<()>) {
        self.compilers.retain(|thread| !thread.is_finished());
        self.compilers.push(thread);
    }

    pub(crate) fn next_recording(&mut self) -> Result<Recording, Error> {
        if self.in_flight.len() >= MAX_IN_FLIGHT {
            self.wait(self.in_flight[0].submission)?;
        }
        let mut recording = self.spare.pop().map_or_else(|| Recording::new(&self.device), Ok)?;
        recording.begin()?;
        Ok(recording)
    }

    /// Blocks until `submission` has finished, and releases what it held.
    pub fn wait(&mut self, submission: Submission) -> Result<(), Error> {
        let (semaphores, values) = ([*self.timeline], [submission.min(self.last).0]);
        let info = vk::SemaphoreWaitInfo::default().semaphores(&semaphores).values(&values);
        let start = Instant::now();
        // SAFETY: the value has been submitted, so it will be reached.
        unsafe { self.device.raw().wait_semaphores(&info, u64::MAX) }?;
        self.totals.waited += start.elapsed();
        while let Some(mut done) = self.in_flight.pop_front_if(|it| it.submission <= submission) {
            done.recording.add_times(&mut self.times_so_far)?;
            if !done.recording.is_continued && !self.times_so_far.is_empty() {
                self.pass_times = std::mem::take(&mut self.times_so_far);
            }
            done.recording.reset()?;
            self.spare.push(done.recording);
        }
        self.device.0.instance.check_validation()
    }

    /// The passes of the last submission known to have finished; empty without timestamps.
    pub fn pass_times(&self) -> &[PassTime] {
        &self.pass_times
    }

    pub(crate) fn submit(
        &mut self,
        recording: Recording,
        drawn: Option<vk::Semaphore>,
    ) -> Result<Submission, Error> {
        use vk::PipelineStageFlags2 as Stage;
        let submission = self.next_submission();
        let at = |semaphore: vk::Semaphore, stages: Stage| {
            vk::SemaphoreSubmitInfo::default().semaphore(semaphore).stage_mask(stages)
        };
        let wait = self.acquired.map(|acquired| at(acquired, Stage::COLOR_ATTACHMENT_OUTPUT));
        let mut signals = vec![at(*self.timeline, Stage::ALL_COMMANDS).value(submission.0)];
        signals.extend(drawn.map(|drawn| at(drawn, Stage::ALL_COMMANDS)));
        let commands = [vk::CommandBufferSubmitInfo::default().command_buffer(recording.commands)];
        let info = vk::SubmitInfo2::default()
            .wait_semaphore_infos(wait.as_slice())
            .command_buffer_infos(&commands)
            .signal_semaphore_infos(&signals);
        // SAFETY: `&mut self` excludes other use of the queue, and the recording, kept below,
        // holds everything its commands refer to.
        unsafe {
            self.device.raw().end_command_buffer(recording.commands)?;
            self.device.raw().queue_submit2(self.raw, &[info], vk::Fence::null())?;
        }
        (self.last, self.acquired) = (submission, None);
        self.in_flight.push_back(Pending { submission, recording });
        Ok(submission)
    }

    /// Makes the next submission wait for `acquired`, a semaphore of `swapchain`.
    pub(crate) fn await_image(
        &mut self,
        acquired: vk::Semaphore,
        swapchain: Arc<dyn Any + Send + Sync>,
    ) {
        (self.acquired, self.presenting) = (Some(acquired), Some(swapchain));
    }

    /// Also waits for presentation, which the timeline does not cover. Not for the frame loop.
    pub(crate) fn wait_idle(&mut self) -> Result<(), Error> {
        self.settle_acquire()?;
        // SAFETY: `&mut self` excludes other use of the queue.
        unsafe { self.device.raw().queue_wait_idle(self.raw) }?;
        self.presenting = None;
        self.wait(self.last)
    }

    /// The window system may still signal the semaphore of an abandoned frame, and being idle does
    /// not cover that unless a submission waits for it.
    fn settle_acquire(&mut self) -> Result<(), Error> {
        if self.acquired.is_some() {
            let empty = self.next_recording()?;
            self.submit(empty, None)?;
        }
        Ok(())
    }
}

impl Drop for Queue {
    fn drop(&mut self) {
        self.compilers.drain(..).for_each(|thread| drop(thread.join()));
        let _ = self.settle_acquire();
        // SAFETY: `&mut self` excludes other use of the queue. After the wait, even a failed one,
        // the device runs nothing from it.
        let _ = unsafe { self.device.raw().queue_wait_idle(self.raw) };
        self.device.0.pipelines.store(self.device.raw());
    }
}
