//! The game's systems, conditions and observers. A write and its note in the diary must stay on one line.

#![allow(clippy::type_complexity)]

use bevy_ecs::{entity_disabling::Disabled, prelude::*};
use bevy_state::prelude::*;

use crate::diary::{begin, born, frame, put, queued, visit, with_commands};
use crate::dice::{chance, roll};
use crate::parts::*;
use crate::truth;

/// Visits them all, and keeps so many percent.
fn some(entities: impl IntoIterator<Item = Entity>, percent: i32) -> Vec<Entity> {
    entities.into_iter().inspect(|entity| visit(*entity)).filter(|_| chance(percent)).collect()
}

fn spawn_creature(commands: &mut Commands) {
    let creature = born(commands.spawn((Position { x: roll(9), y: 0.25 }, Health(roll(9)), Mood::Calm)).id());
    let mut creature = commands.entity(creature);
    creature.insert_if(Bag { items: vec![roll(9)] }, || chance(50));
    creature.insert_if(Name::new(format!("creature {}", roll(1000))), || chance(50));
    creature.insert_if(Secret(1), || chance(30));
}

pub fn populate(mut commands: Commands) {
    with_commands("populate", &mut commands, |commands| {
        (0..16).for_each(|_| spawn_creature(commands));
        // Over the frames, their number crosses 256.
        commands.spawn_batch((0..262).map(Rock));
    });
}

pub fn breed(mut commands: Commands) {
    with_commands("breed", &mut commands, |commands| (0..roll(3)).for_each(|_| spawn_creature(commands)));
}

pub fn cull(
    mut commands: Commands,
    mortals: Query<Entity, Or<(With<Health>, With<Rock>)>>,
    rocks: Query<(), With<Rock>>,
) {
    with_commands("cull", &mut commands, |commands| {
        for entity in some(mortals, 6).into_iter().filter(|entity| !rocks.contains(*entity) || chance(6)) {
            commands.entity(entity).try_despawn();
        }
    });
}

pub fn equip(mut commands: Commands, creatures: Query<Entity, With<Health>>) {
    with_commands("equip", &mut commands, |commands| {
        for entity in some(creatures, 35) {
            let mut creature = commands.entity(entity);
            match roll(6) {
                0 | 1 => creature.try_insert(queued(entity, Shield(roll(9)))),
                2 => creature.try_insert(queued(entity, Bag { items: vec![] })),
                3 => creature.try_remove::<(Bag, Secret)>(),
                4 => creature.try_insert(queued(entity, Position { x: roll(9), y: 1.0 })),
                _ => creature.try_remove::<Mood>(),
            };
        }
    });
}

/// Ids fall towards the root, so there are no rings.
pub fn adopt(mut commands: Commands, creatures: Query<Entity, With<Position>>) {
    with_commands("adopt", &mut commands, |commands| {
        for pair in some(creatures, 25).chunks(2) {
            match *pair {
                [one, other] => commands.entity(one.max(other)).try_insert(ChildOf(one.min(other))),
                _ => commands.entity(pair[0]).try_remove::<ChildOf>(),
            };
        }
    });
}

pub fn toggle(mut commands: Commands, creatures: Query<(Entity, Has<Disabled>), With<Health>>) {
    with_commands("toggle", &mut commands, |commands| {
        for (entity, is_disabled) in creatures {
            visit(entity);
            if is_disabled && chance(40) {
                commands.entity(entity).try_remove::<Disabled>();
            } else if chance(10) {
                commands.entity(entity).try_insert(Disabled);
            }
        }
    });
}

pub fn drift(mut movers: Query<(Entity, &mut Position), Without<Shield>>) {
    begin("drift");
    let step = roll(3);
    movers.par_iter_mut().for_each(|(entity, mut position)| {
        visit(entity);
        put::<Position, _>(entity, &mut position).x += step;
    });
}

pub fn erode(rocks: Query<(Entity, &mut Rock)>) {
    begin("erode");
    for (entity, mut rock) in rocks {
        visit(entity);
        match roll(60) {
            0 => put::<Rock, _>(entity, &mut rock).0 -= 1,
            1 => put::<Rock, _>(entity, &mut rock).0 += 2,
            2 => rock.set_changed(),
            _ => {}
        }
    }
}

pub fn attack(targets: Query<Entity, (With<Health>, Without<ChildOf>)>, mut hits: MessageWriter<Hit>) {
    begin("attack");
    hits.write_batch(some(targets, 30).into_iter().map(Hit));
}

pub fn suffer(mut hits: MessageReader<Hit>, mut targets: Query<(Entity, &mut Health, Option<&mut Shield>)>) {
    begin("suffer");
    targets.iter().for_each(|(entity, ..)| visit(entity));
    for hit in hits.read() {
        match targets.get_mut(hit.0) {
            Ok((entity, _, Some(mut shield))) => put::<Shield, _>(entity, &mut shield).0 -= 1,
            Ok((entity, mut health, None)) => put::<Health, _>(entity, &mut health).0 -= 1,
            Err(_) => {}
        }
    }
}

pub fn trade(
    _time: Res<bevy_time::Time>,
    mut sides: ParamSet<(Query<(Entity, &mut Health), With<Bag>>, Query<(Entity, &mut Health), With<Shield>>)>,
) {
    begin("trade");
    for (entity, mut health) in sides.p0() {
        visit(entity);
        put::<Health, _>(entity, &mut health).0 += 2;
    }
    for (entity, mut health) in sides.p1() {
        visit(entity);
        put::<Health, _>(entity, &mut health).0 -= 2;
    }
}

pub fn meddle(creatures: Query<EntityMut, With<Mood>>) {
    begin("meddle");
    for mut creature in creatures {
        let entity = creature.id();
        visit(entity);
        if let Some(mut shield) = creature.get_mut::<Shield>().filter(|_| chance(50)) {
            put::<Shield, _>(entity, &mut shield).0 += 3;
        }
        if let Some(mut secret) = creature.get_mut::<Secret>() {
            secret.0 += 1;
        }
    }
}

/// Bevy knows of no line for these writes.
pub fn sneak(creatures: Query<(Entity, AnyOf<(&mut Position, &mut Shield)>)>, mut score: ResMut<Score>) {
    begin("sneak");
    score.bypass_change_detection().points += roll(2);
    for (entity, (position, shield)) in creatures {
        visit(entity);
        if let Some(mut position) = position.filter(|_| chance(30)) {
            position.bypass_change_detection().y += 0.5;
        }
        if let Some(mut shield) = shield.filter(|_| chance(30)) {
            shield.bypass_change_detection().0 += 1;
        }
    }
}

pub fn rename(named: Query<(Entity, &mut Name)>) {
    begin("rename");
    for (entity, mut name) in named {
        visit(entity);
        if chance(20) {
            name.set(format!("renamed {}", roll(1000)));
        }
    }
}

pub fn is_lucky() -> bool {
    chance(50)
}

pub fn brood(creatures: Query<(Entity, &mut Mood, Option<&ChildOf>)>) {
    begin("brood");
    for (entity, mut mood, link) in creatures {
        visit(entity);
        let calm = if chance(50) { Mood::Calm } else { Mood::Tired(roll(3)) };
        *mood = put::<Mood, _>(entity, link.map_or(calm, |link| Mood::Angry { at: link.parent() }));
    }
}

pub fn is_night() -> bool {
    frame().is_multiple_of(3)
}

pub fn pack(bags: Query<(Entity, &mut Bag), Allow<Disabled>>) {
    begin("pack");
    for (entity, mut bag) in bags {
        visit(entity);
        match bag.items.len() {
            0..2 => put::<Bag, _>(entity, &mut bag).items.push(roll(9)),
            _ => put::<Bag, _>(entity, &mut bag).items[0] += 1,
        }
    }
}

pub fn turn_weather(weather: Res<State<Weather>>, mut next: ResMut<NextState<Weather>>) {
    begin("turn_weather");
    if chance(50) {
        next.set(if *weather == Weather::Fair { Weather::Storm } else { Weather::Fair });
    }
}

pub fn begin_storm(mut commands: Commands) {
    with_commands("begin_storm", &mut commands, |commands| _ = born(commands.spawn((Boss, Shield(50))).id()));
}

pub fn end_storm(mut commands: Commands, bosses: Query<Entity, With<Boss>>) {
    with_commands("end_storm", &mut commands, |commands| {
        some(bosses, 100).into_iter().for_each(|boss| commands.entity(boss).try_despawn());
    });
}

pub fn soak(mut score: ResMut<Score>) {
    begin("soak");
    put::<Score, _>(None, &mut score).points -= 1;
}

pub fn taunt(mut commands: Commands, boss: Single<Entity, With<Boss>>) {
    with_commands("taunt", &mut commands, |commands| {
        visit(*boss);
        commands.trigger(Shout(*boss));
    });
}

pub fn hear_shout(shout: On<Shout>, mut shields: Query<&mut Shield>) {
    if let Ok(mut shield) = shields.get_mut(shout.0) {
        put::<Shield, _>(shout.0, &mut shield).0 += 10;
    }
}

pub fn reward_shield(added: On<Add, Shield>, mut commands: Commands, mut score: ResMut<Score>) {
    put::<Score, _>(None, &mut score).points += 1;
    commands.entity(added.entity).try_insert(Secret(2));
}

pub fn post_bounty(mut commands: Commands) {
    with_commands("post_bounty", &mut commands, |commands| match roll(3) {
        0 => commands.insert_resource(Bounty(roll(99))),
        1 => commands.remove_resource::<Bounty>(),
        _ => {}
    });
}

pub fn claim_bounty(mut bounty: If<ResMut<Bounty>>) {
    begin("claim_bounty");
    put::<Bounty, _>(None, &mut bounty.0).0 += 1;
}

/// It makes changes of its own before, between and after the schedules that it runs.
pub fn direct(world: &mut World) {
    begin("direct");
    world.resource_mut::<Score>().points += roll(2);
    truth::after_system(world);
    for _ in 0..roll(3) {
        world.run_schedule(Duel);
        let rocks = Vec::from_iter(world.query_filtered::<Entity, With<Rock>>().iter(world));
        let rock = rocks[roll(rocks.len() as i32) as usize];
        match roll(4) {
            0 => world.get_mut::<Rock>(rock).unwrap().0 += 5,
            1 => _ = world.spawn(Rock(7)),
            2 => _ = world.despawn(rock),
            _ => {}
        }
        truth::note_if_changed(world, "direct");
    }
}

pub fn parry(shields: Query<(Entity, &mut Shield), Without<Boss>>) {
    begin("parry");
    for (entity, mut shield) in shields {
        visit(entity);
        put::<Shield, _>(entity, &mut shield).0 -= roll(2);
    }
}

pub fn disarm(mut commands: Commands, armed: Query<Entity, (With<Shield>, With<Health>)>) {
    with_commands("disarm", &mut commands, |commands| {
        some(armed, 25).into_iter().for_each(|entity| _ = commands.entity(entity).try_remove::<Shield>());
    });
}

pub fn count_changed(changed: Query<Entity, Or<(Changed<Health>, Changed<Rock>)>>, mut score: ResMut<Score>) {
    begin("count_changed");
    put::<Score, _>(None, &mut score).points += some(changed, 100).len() as i32;
}

pub fn count_added(added: Query<Entity, (Added<Shield>, With<Health>)>, mut score: ResMut<Score>) {
    begin("count_added");
    put::<Score, _>(None, &mut score).points += some(added, 100).len() as i32;
}

pub fn count_moved(moved: Query<(Entity, Ref<Position>)>, mut score: ResMut<Score>) {
    begin("count_moved");
    let count = moved.iter().inspect(|(entity, _)| visit(*entity)).filter(|(_, place)| place.is_changed()).count();
    put::<Score, _>(None, &mut score).points += count as i32;
}

pub fn count_removed(mut removed: RemovedComponents<Shield>, mut score: ResMut<Score>) {
    begin("count_removed");
    put::<Score, _>(None, &mut score).points += removed.read().count() as i32;
}
