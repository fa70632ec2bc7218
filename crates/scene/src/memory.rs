//! Refuses work that memory cannot hold, before it begins.

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};
use tarnfall_formats::{Problem::NoRoom, ReadOptions};
use tarnfall_terrain::Grid;

use crate::error::{Problem, Result};

/// Asking the system would take longer than work of fewer bytes does.
const NEGLIGIBLE: u64 = 32 << 20;

/// The bytes that one limit leaves to this process.
struct Room {
    bytes: u64,
    limit: &'static str,
}

impl Room {
    /// Under the tightest limit, if the system tells of any.
    fn now() -> Option<Self> {
        let (mut system, own) = (System::new(), sysinfo::get_current_pid().ok()?);
        system.refresh_memory();
        let memory = ProcessRefreshKind::nothing().with_memory().without_tasks();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[own]), false, memory);
        let process = system.process(own)?;
        let free = system.available_memory() + system.free_swap();
        let mut rooms = vec![Self { bytes: free, limit: "this machine" }];
        // A group's cached files count as used, but give way.
        rooms.extend(process.cgroup_limits().or_else(|| system.cgroup_limits()).map(|group| {
            Self {
                bytes: group.total_memory.saturating_sub(group.rss) + group.free_swap,
                limit: "this container's limit",
            }
        }));
        #[cfg(unix)]
        for (resource, used, limit) in [
            (
                rlimit::Resource::AS,
                process.virtual_memory(),
                "the limit on address space (ulimit -v)",
            ),
            (rlimit::Resource::DATA, process.memory(), "the limit on data (ulimit -d)"),
        ] {
            rooms.extend(
                resource.get_soft().map(|it| Self { bytes: it.saturating_sub(used), limit }),
            );
        }
        rooms.into_iter().min_by_key(|room| room.bytes)
    }

    fn refusal(self, verb: &str, [columns, rows]: [u32; 2], needed: u64) -> Problem {
        let work = format!("{verb} {columns} × {rows} samples");
        Problem::Memory { work, needed, available: self.bytes, limit: self.limit }
    }
}

/// Fails unless `bytes_per_sample` more can be had for all of `grid`. `verb` is such as "shaping".
pub fn require(verb: &str, grid: Grid, bytes_per_sample: u64) -> Result<()> {
    let needed = grid.sample_count() as u64 * bytes_per_sample;
    match (needed > NEGLIGIBLE).then(Room::now).flatten() {
        Some(room) if room.bytes < needed => {
            Err(room.refusal(verb, [grid.columns(), grid.rows()], needed))
        }
        _ => Ok(()),
    }
}

/// Has `read` refuse, from the file's header, a grid that there is no room for.
pub(crate) fn read_within<T>(
    mut options: ReadOptions,
    read: impl FnOnce(&ReadOptions) -> Result<T, tarnfall_formats::Error>,
) -> Result<T> {
    let room = Room::now();
    options.room = room.as_ref().map(|room| room.bytes);
    read(&options).map_err(|error| match (&error.problem, room) {
        (&NoRoom { columns, rows, needed }, Some(room)) => {
            room.refusal("reading", [columns, rows], needed)
        }
        _ => error.into(),
    })
}
