//! Lowers the render scale on a slow device, and raises it again when there is time to spare.

/// Each step has about three quarters of the pixels of the one before.
const SCALES: [f64; 8] = [1.0, 0.86, 0.74, 0.64, 0.55, 0.47, 0.41, 0.35];
/// Seconds a frame. The gap between them is wider than one step, so the scale does not hunt.
const TOO_SLOW: f64 = 1.0 / 22.0;
const TIME_TO_SPARE: f64 = 1.0 / 40.0;
/// One slow frame, as when a pipeline compiles, must not count.
const FRAMES_JUDGED: usize = 3;

#[derive(Default)]
pub struct Governor {
    step: usize,
    recent: Vec<f64>,
}

impl Governor {
    pub fn scale(&self) -> f64 {
        SCALES[self.step]
    }

    pub fn record(&mut self, seconds: f64) {
        self.recent.push(seconds);
        if self.recent.len() < FRAMES_JUDGED {
            return;
        }
        let fastest = self.recent.iter().copied().fold(f64::MAX, f64::min);
        if fastest > TOO_SLOW {
            let affordable = self.scale() * (TOO_SLOW / fastest).sqrt();
            self.step =
                SCALES.iter().position(|&scale| scale <= affordable).unwrap_or(SCALES.len() - 1);
        } else if self.recent.iter().all(|&seconds| seconds < TIME_TO_SPARE) {
            self.step = self.step.saturating_sub(1);
        }
        self.recent.clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_settles_on_a_slow_device_and_recovers() {
        let mut governor = Governor::default();
        let mut run = |full_size_seconds: f64, frames: usize| {
            for _ in 0..frames {
                governor.record(full_size_seconds * governor.scale().powi(2));
            }
            governor.scale()
        };
        run(2.0, 1);
        assert_eq!(run(0.016, 29), 1.0);
        assert_eq!([run(0.13, 3), run(0.13, 60)], [0.55, 0.55]);
        assert_eq!(run(0.016, 30), 1.0);
    }
}
