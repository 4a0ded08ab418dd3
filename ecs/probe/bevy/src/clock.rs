//! Keeps the time that the game has been held out of its clock, so that a step is one ordinary frame long.

use std::time::{Duration, Instant};

use bevy_ecs::{change_detection::DetectChangesMut, world::World};
use bevy_reflect::GetPath;
use bevy_time::{Real, Time, TimeUpdateStrategy};

#[derive(Default)]
pub struct Clock {
    /// When the last frame began, and for how long the game had been held by then.
    last: Option<(Instant, Duration)>,
    frames_to_set: u8,
    set_to: Option<Instant>,
}

impl Clock {
    pub fn begin_frame(&mut self, world: &mut World, held: Duration) {
        let now = Instant::now();
        let Some((before, held_before)) = self.last.replace((now, held)) else { return };
        // A renderer sends Bevy the times of earlier frames, and those may lie before the hold.
        self.frames_to_set = if held == held_before { self.frames_to_set.saturating_sub(1) } else { 3 };
        if self.frames_to_set == 0 || !matches!(world.get_resource(), Some(TimeUpdateStrategy::Automatic)) {
            return;
        }
        let Some(mut real) = world.get_resource_mut::<Time<Real>>() else { return };
        let Ok(Some(last_update)) = real.bypass_change_detection().path_mut::<Option<Instant>>("context.last_update")
        else {
            return;
        };
        *last_update = (before + (held - held_before)).min(now);
        *world.resource_mut::<TimeUpdateStrategy>().bypass_change_detection() = TimeUpdateStrategy::ManualInstant(now);
        self.set_to = Some(now);
    }

    pub fn end_frame(&mut self, world: &mut World) {
        if let Some(set_to) = self.set_to.take()
            && let Some(mut strategy) = world.get_resource_mut::<TimeUpdateStrategy>()
            && matches!(*strategy, TimeUpdateStrategy::ManualInstant(instant) if instant == set_to)
        {
            *strategy.bypass_change_detection() = TimeUpdateStrategy::Automatic;
        }
    }
}
