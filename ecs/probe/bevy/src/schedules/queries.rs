//! Says in Orrery's query text what a system's queries match.

use bevy_ecs::query::{AccessFilters, FilteredAccess, FilteredAccessSet};
use bevy_ecs::{component::ComponentId, entity_disabling::DefaultQueryFilters, resource::IS_RESOURCE, world::World};
use serde_json::{Value, json};

use crate::probe::Role;
use crate::world::Mirror;

pub fn disabling_components(world: &World) -> Vec<ComponentId> {
    world.get_resource::<DefaultQueryFilters>().into_iter().flat_map(DefaultQueryFilters::disabling_ids).collect()
}

/// Bevy keeps `Res`, `NonSend` and `&World` in the same list as queries.
pub fn queries_among<'a>(world: &World, access: &'a FilteredAccessSet) -> Vec<&'a FilteredAccess> {
    let is_non_send = |id| world.components().get_info(id).is_some_and(|info| !info.is_send_and_sync());
    let mut queries = Vec::new();
    for query in access.filtered_accesses() {
        let is_filtered = query.with_filters().chain(query.without_filters()).next().is_some();
        let is_query = (is_filtered || !query.access().archetypal().is_clear())
            && !query.with_filters().any(|id| id == IS_RESOURCE || is_non_send(id));
        // A `ParamSet` repeats the accesses before it.
        if is_query && !queries.contains(&query) {
            queries.push(query);
        }
    }
    queries
}

/// A component, and whether an entity must have it or lack it.
type Term = (ComponentId, bool);

fn terms_of(filter: &AccessFilters) -> Vec<Term> {
    filter.with().iter().map(|id| (id, true)).chain(filter.without().iter().map(|id| (id, false))).collect()
}

/// `hidden` are the filters that only the game can test, if they are known.
pub fn describe_query(
    mirror: &mut Mirror,
    world: &World,
    query: &FilteredAccess,
    hidden: Option<&Vec<String>>,
) -> Value {
    let mut needs_code = hidden.cloned().unwrap_or_default();
    let mut choices = Vec::from_iter(query.filter_sets().iter().map(terms_of));
    let mut required = choices.first().cloned().unwrap_or_default();
    required.retain(|term| choices.iter().all(|choice| choice.contains(term)));
    choices.iter_mut().for_each(|choice| choice.retain(|term| !required.contains(term)));

    let access = query.access();
    let could_filter = |id| access.has_read(id) && query.with_filters().any(|with| with == id);
    if hidden.is_none() && query.with_filters().any(could_filter) {
        needs_code.push("any Changed or Added filter, which only debug info tells of".to_owned());
    }
    // Orrery leaves out disabled entities as Bevy does, unless a term names what disables them.
    let disabling = disabling_components(world);
    let mut optional = Vec::from_iter(access.try_reads_and_writes().into_iter().flatten());
    optional.extend(access.archetypal().iter().filter(|id| !access.has_read(*id)));
    optional.retain(|id| !query.with_filters().chain(query.without_filters()).any(|named| named == *id));
    let is_implied = |(id, must_have): &Term| !must_have && disabling.contains(id);
    if !required.iter().all(is_implied) {
        required.retain(|term| !is_implied(term));
    }

    let mut spell = |id: ComponentId, sign: &str| {
        let kind = mirror.kind_of(world, id)?;
        let (name, is_resource) = (kind.name.clone(), kind.role == Role::Resource);
        // No entity holds a resource in a recording.
        Some(match (is_resource, sign) {
            (true, "") => mirror.kind_of(world, IS_RESOURCE).map(|kind| format!("`{}`", kind.name))?,
            (true, _) => return None,
            _ => sign.to_owned() + &mirror.names.in_query(&name),
        })
    };
    let mut spell_all = |terms: &[Term]| {
        Vec::from_iter(terms.iter().filter_map(|(id, must_have)| spell(*id, if *must_have { "" } else { "!" })))
    };
    let mut terms = spell_all(&required);
    let choices = Vec::from_iter(choices.iter().map(|choice| spell_all(choice)));
    if choices.len() > 1 && !choices.iter().any(Vec::is_empty) {
        let all = |terms: &Vec<String>| {
            if let [one] = &terms[..] { one.clone() } else { format!("And({})", terms.join(", ")) }
        };
        terms.push(format!("Or({})", Vec::from_iter(choices.iter().map(all)).join(", ")));
    }
    terms.extend(optional.into_iter().filter_map(|id| spell(id, "?")));
    json!({"text": terms.join(", "), "needsCode": needs_code})
}
