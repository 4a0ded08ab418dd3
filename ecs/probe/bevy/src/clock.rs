//! Keeps the time that the game has been held out of its clock, so that a step is one ordinary frame long.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use bevy_ecs::{change_detection::DetectChangesMut, world::World};
use bevy_reflect::GetPath;
use bevy_time::{Real, Time, TimeUpdateStrategy};

#[derive(Default)]
pub struct Clock {
    /// In nanoseconds, as of the last mark.
    held: u64,
    /// The lengths of the last frames that no hold has disturbed.
    recent: VecDeque<Duration>,
    frame_start: Option<Instant>,
    /// The length that Bevy has been told to give its frames, and for how many more.
    dictated: Option<(Duration, u8)>,
}

impl Clock {
    fn ordinary_frame(&self) -> Duration {
        let mut lengths = Vec::from(self.recent.clone());
        lengths.sort_unstable();
        lengths.get(lengths.len() / 2).copied().unwrap_or(Duration::from_secs(1) / 60)
    }

    pub fn after_mark(&mut self, world: &mut World, held: u64) {
        // A renderer sends Bevy the times of earlier frames, and those may lie before the hold.
        const FRAMES: u8 = 3;
        if std::mem::replace(&mut self.held, held) == held {
            return;
        }
        let Some(mut strategy) = world.get_resource_mut::<TimeUpdateStrategy>() else { return };
        if let TimeUpdateStrategy::Automatic = *strategy {
            let length = self.ordinary_frame();
            *strategy.bypass_change_detection() = TimeUpdateStrategy::ManualDuration(length);
            self.dictated = Some((length, FRAMES));
        }
        self.dictated = self.dictated.map(|(length, _)| (length, FRAMES));
    }

    pub fn begin_frame(&mut self) {
        self.frame_start = Some(Instant::now());
    }

    pub fn end_frame(&mut self, world: &mut World) {
        const KEPT: usize = 9;
        match &mut self.dictated {
            Some((_, frames @ 2..)) => *frames -= 1,
            Some(_) => self.release(world),
            None => {
                self.recent.extend(world.get_resource::<Time<Real>>().map(Time::delta).filter(|time| !time.is_zero()));
                self.recent.drain(..self.recent.len().saturating_sub(KEPT));
            }
        }
    }

    /// Lets Bevy read the machine's clock again, unless the game has chosen another way meanwhile.
    pub fn release(&mut self, world: &mut World) {
        let Some((dictated, frames)) = self.dictated.take() else { return };
        let Some(mut strategy) = world.get_resource_mut::<TimeUpdateStrategy>() else { return };
        if !matches!(*strategy, TimeUpdateStrategy::ManualDuration(length) if length == dictated) {
            return;
        }
        *strategy.bypass_change_detection() = TimeUpdateStrategy::Automatic;
        // Only reflection can set it without advancing the clock.
        if let Some(mut real) = world.get_resource_mut::<Time<Real>>()
            && let Ok(Some(last)) = real.bypass_change_detection().path_mut::<Option<Instant>>("context.last_update")
        {
            *last = self.frame_start.filter(|_| frames == 1).unwrap_or_else(Instant::now);
        }
    }
}
