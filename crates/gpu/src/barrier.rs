//! Derives the barrier between an image's last uses and its next. Buffers have no such history: each
//! write to one is fenced on both sides.

use ash::vk::{AccessFlags2 as Access, ImageLayout as Layout, PipelineStageFlags2 as Stage};

/// One use of an image.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Usage {
    pub stages: Stage,
    pub access: Access,
    pub layout: Layout,
}

const DEPTH_STAGES: Stage =
    Stage::from_raw(Stage::EARLY_FRAGMENT_TESTS.as_raw() | Stage::LATE_FRAGMENT_TESTS.as_raw());
const WRITES: Access = either(
    either(Access::TRANSFER_WRITE, Access::SHADER_WRITE),
    either(Access::COLOR_ATTACHMENT_WRITE, Access::DEPTH_STENCIL_ATTACHMENT_WRITE),
);

const fn either(a: Access, b: Access) -> Access {
    Access::from_raw(a.as_raw() | b.as_raw())
}

impl Usage {
    pub const COLOR_TARGET: Self = Self::new(
        Stage::COLOR_ATTACHMENT_OUTPUT,
        either(Access::COLOR_ATTACHMENT_READ, Access::COLOR_ATTACHMENT_WRITE),
        Layout::ATTACHMENT_OPTIMAL,
    );
    pub const DEPTH_TARGET: Self = Self::new(
        DEPTH_STAGES,
        either(Access::DEPTH_STENCIL_ATTACHMENT_READ, Access::DEPTH_STENCIL_ATTACHMENT_WRITE),
        Layout::ATTACHMENT_OPTIMAL,
    );
    pub const DEPTH_TEST: Self =
        Self::new(DEPTH_STAGES, Access::DEPTH_STENCIL_ATTACHMENT_READ, Layout::READ_ONLY_OPTIMAL);
    pub const COPY_SOURCE: Self =
        Self::new(Stage::ALL_TRANSFER, Access::TRANSFER_READ, Layout::TRANSFER_SRC_OPTIMAL);
    pub const COPY_TARGET: Self =
        Self::new(Stage::ALL_TRANSFER, Access::TRANSFER_WRITE, Layout::TRANSFER_DST_OPTIMAL);
    pub const STORAGE: Self = Self::new(
        Stage::COMPUTE_SHADER,
        either(Access::SHADER_READ, Access::SHADER_WRITE),
        Layout::GENERAL,
    );
    pub const PRESENT: Self = Self::new(Stage::ALL_COMMANDS, Access::NONE, Layout::PRESENT_SRC_KHR);

    const fn new(stages: Stage, access: Access, layout: Layout) -> Self {
        Self { stages, access, layout }
    }

    pub fn sampled(stages: Stage) -> Self {
        Self::new(stages, Access::SHADER_READ, Layout::READ_ONLY_OPTIMAL)
    }

    /// Both uses within one pass; `None` if they conflict.
    pub fn merged(self, other: Self) -> Option<Self> {
        (self.layout == other.layout)
            .then(|| Self::new(self.stages | other.stages, self.access | other.access, self.layout))
    }
}

/// One side of a barrier for all buffers.
#[derive(Clone, Copy)]
pub(crate) struct BufferUse {
    pub stages: Stage,
    pub access: Access,
}

impl BufferUse {
    pub const ANY: Self = Self {
        stages: Stage::ALL_COMMANDS,
        access: either(Access::MEMORY_READ, Access::MEMORY_WRITE),
    };
    pub const COPY: Self = Self { stages: Stage::ALL_TRANSFER, access: Access::TRANSFER_WRITE };
    pub const COMPUTE: Self = Self { stages: Usage::STORAGE.stages, access: Usage::STORAGE.access };
    pub const HOST: Self = Self { stages: Stage::HOST, access: Access::HOST_READ };
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Barrier {
    pub from: Usage,
    pub to: Usage,
}

/// What has touched an image since it was last written or changed layout.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct History(Usage);

impl History {
    pub const NEW: Self = Self(Usage::new(Stage::NONE, Access::NONE, Layout::UNDEFINED));
    /// The stage is the one that waits for the acquire semaphore, so the two dependencies chain.
    pub const ACQUIRED: Self =
        Self(Usage::new(Stage::COLOR_ATTACHMENT_OUTPUT, Access::NONE, Layout::UNDEFINED));

    pub fn is_presented(self) -> bool {
        self.0 == Usage::PRESENT
    }

    /// Records the `next` use and returns the barrier that must come before it, if any.
    pub fn advance(&mut self, next: Usage) -> Option<Barrier> {
        let past = self.0;
        let only_reads = !(past.access | next.access).intersects(WRITES);
        self.0 = past.merged(next).filter(|_| only_reads).unwrap_or(next);
        if only_reads && self.0 == past {
            return None;
        }
        // A new reader chains on the earlier ones, whose barrier made the last write available.
        let from = Usage { access: past.access & WRITES, ..past };
        Some(Barrier { from, to: self.0 })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(uses: &[Usage], next: Usage) -> Option<Barrier> {
        let mut history = History::NEW;
        for &usage in uses {
            history.advance(usage);
        }
        history.advance(next)
    }

    #[test]
    fn the_first_use_leaves_the_undefined_layout() {
        let barrier = after(&[], Usage::COLOR_TARGET).unwrap();
        assert_eq!((barrier.from.layout, barrier.to), (Layout::UNDEFINED, Usage::COLOR_TARGET));
    }

    #[test]
    fn reads_and_writes_wait_for_a_write() {
        for next in [Usage::sampled(Stage::FRAGMENT_SHADER), Usage::COLOR_TARGET] {
            let barrier = after(&[Usage::COLOR_TARGET], next).unwrap();
            assert_eq!(barrier.from.access, Access::COLOR_ATTACHMENT_WRITE);
            assert_eq!((barrier.from.stages, barrier.to), (Stage::COLOR_ATTACHMENT_OUTPUT, next));
        }
    }

    #[test]
    fn only_a_read_from_a_new_stage_needs_another_barrier() {
        let (fragment, vertex) = (Stage::FRAGMENT_SHADER, Stage::VERTEX_SHADER);
        let past = [Usage::COPY_TARGET, Usage::sampled(fragment)];
        assert_eq!(after(&past, Usage::sampled(fragment)), None);
        assert!(after(&past, Usage::sampled(vertex)).unwrap().to.stages.contains(vertex));
    }

    #[test]
    fn a_write_waits_for_every_reader() {
        let past = [Usage::DEPTH_TARGET, Usage::DEPTH_TEST, Usage::sampled(Stage::VERTEX_SHADER)];
        let barrier = after(&past, Usage::DEPTH_TARGET).unwrap();
        assert_eq!(barrier.from.stages, DEPTH_STAGES | Stage::VERTEX_SHADER);
        assert_eq!(barrier.from.access, Access::NONE);
    }

    #[test]
    fn a_target_cannot_be_sampled_but_tested_depth_can() {
        let sampled = Usage::sampled(Stage::FRAGMENT_SHADER);
        assert_eq!(Usage::COLOR_TARGET.merged(sampled), None);
        assert!(Usage::DEPTH_TEST.merged(sampled).is_some());
    }
}
