//! Times a job.

use std::hint::black_box;
use std::time::{Duration, Instant};

use anyhow::Result;
use cpu_time::ProcessTime;

/// A job is not run again once its runs have taken this long.
const TIME_LIMIT: Duration = Duration::from_secs(10);

/// What a job took.
#[derive(Debug, Clone, Copy, Default)]
pub struct Cost {
    pub wall: Duration,
    /// Summed over all threads. Unknown for the work of another process.
    pub cpu: Option<Duration>,
    /// Of the result, where fewer is better.
    pub triangles: Option<u64>,
    /// The most memory that another process held, where the system tells.
    pub peak_bytes: Option<u64>,
}

impl Cost {
    pub fn of_milliseconds(wall: f64) -> Result<Self> {
        Ok(Self { wall: Duration::try_from_secs_f64(wall / 1e3)?, ..Self::default() })
    }
}

/// The median cost of up to `runs` calls of `work`, and the last result. Neither `prepare` nor
/// dropping a result is timed.
pub fn time<Input, Output>(
    runs: usize,
    mut prepare: impl FnMut() -> Input,
    mut work: impl FnMut(Input) -> Result<Output>,
) -> Result<(Cost, Output)> {
    let (mut walls, mut cpus) = (Vec::new(), Vec::new());
    loop {
        let input = black_box(prepare());
        let (wall, cpu) = (Instant::now(), ProcessTime::try_now()?);
        let output = black_box(work(input)?);
        walls.push(wall.elapsed());
        cpus.push(cpu.try_elapsed()?);
        if walls.len() >= runs || walls.iter().sum::<Duration>() > TIME_LIMIT {
            let cost = Cost { wall: median(walls), cpu: Some(median(cpus)), ..Cost::default() };
            return Ok((cost, output));
        }
    }
}

fn median(mut times: Vec<Duration>) -> Duration {
    times.sort();
    times[times.len() / 2]
}
