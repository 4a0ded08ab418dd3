//! Chance lies outside the world, so that it adds nothing to a system's access.

use std::sync::Mutex;

static DICE: Mutex<fastrand::Rng> = Mutex::new(fastrand::Rng::with_seed(0));

pub fn seed(seed: u64) {
    DICE.lock().unwrap().seed(seed);
}

pub fn roll(sides: i32) -> i32 {
    DICE.lock().unwrap().i32(0..sides)
}

pub fn chance(percent: i32) -> bool {
    roll(100) < percent
}
