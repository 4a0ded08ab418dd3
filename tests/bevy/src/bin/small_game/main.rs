//! Small scripted games, each of which shows one thing: `small_game SCRIPT FRAMES`.

mod bypass;
mod failures;
mod lanes;
mod live;
mod schedules;
mod shapes;
mod values;

use std::{env, error::Error, os::unix::process::parent_id, thread::sleep, time::Duration};

use bevy_app::{App, TaskPoolOptions, TaskPoolPlugin};
use bevy_time::TimePlugin;
use orrery_bevy::OrreryPlugin;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let [script, frames] = &arguments[..] else { return Err("give a script and a number of frames".into()) };
    let mut app = App::new();
    // At least two of them compute, however few cores there are.
    app.add_plugins((TaskPoolPlugin { task_pool_options: TaskPoolOptions::with_num_threads(6) }, TimePlugin));
    app.add_plugins(OrreryPlugin);
    app.add_plugins(match &**script {
        "bypass" => bypass::plugin,
        "failures" => failures::plugin,
        "lanes" => lanes::plugin,
        "live" | "paced" => live::plugin,
        "schedules" => schedules::plugin,
        "shapes" => shapes::plugin,
        "values" => values::plugin,
        _ => return Err("there is no such script".into()),
    });
    // Orrery lets a game run on without it, and a test that has failed would leave this one running for days.
    let orrery = parent_id();
    for _ in (0..frames.parse()?).take_while(|_| parent_id() == orrery) {
        app.update();
        if script == "paced" {
            sleep(Duration::from_millis(40));
        }
    }
    Ok(())
}
