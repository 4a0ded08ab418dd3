//! Two systems that end only if they run at the same time.

use std::sync::Barrier;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_reflect::Reflect;
use orrery_bevy::draw;

static MEETING: Barrier = Barrier::new(2);

#[derive(Resource, Reflect, Default)]
struct Meetings(u32);

pub fn plugin(app: &mut App) {
    app.register_type::<Meetings>().init_resource::<Meetings>().add_systems(Update, (host, guest));
}

fn host(mut meetings: ResMut<Meetings>) {
    MEETING.wait();
    draw::text([1.0, 0.0], "welcome", None);
    MEETING.wait();
    meetings.0 += 1;
}

fn guest() {
    MEETING.wait();
    draw::text([2.0, 0.0], "thanks", None);
    MEETING.wait();
}
