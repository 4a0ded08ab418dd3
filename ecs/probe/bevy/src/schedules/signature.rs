//! Finds a system's `Changed` and `Added` filters in the spelling of its type. To Bevy they are plain reads.

use bevy_ecs::system::System;

use crate::world::short_name;

/// The address of its `system_type`, whose name in the debug info spells out the system's type. No two of those can be
/// merged, since each returns another id.
pub fn telling_function(system: &dyn System<In = (), Out = ()>) -> usize {
    // SAFETY: a trait object is its data and its vtable, which has far more entries than five. Should rustc put another
    // function there, `filters_in` refuses its name.
    unsafe { *std::mem::transmute::<&dyn System<In = (), Out = ()>, [*const usize; 2]>(system)[1].add(4) }
}

/// A type's last name and its arguments. A tuple has no name.
fn split(spelling: &str) -> (&str, Vec<&str>) {
    let Some(open) = spelling.find(['<', '(']) else {
        return (spelling.rsplit("::").next().unwrap_or_default(), vec![]);
    };
    let (mut arguments, mut start, mut depth) = (Vec::new(), open + 1, 0);
    for (at, byte) in spelling.bytes().enumerate().skip(open) {
        match byte {
            b'<' | b'(' | b'[' => depth += 1,
            b'>' if spelling.as_bytes()[at - 1] == b'-' => {}
            b'>' | b')' | b']' => depth -= 1,
            _ => {}
        }
        if depth == 0 || (depth == 1 && byte == b',') {
            arguments.extend(Some(spelling[start..at].trim()).filter(|argument| !argument.is_empty()));
            start = at + 1;
        }
        if depth == 0 {
            break;
        }
    }
    (spelling[..open].rsplit("::").next().unwrap_or_default(), arguments)
}

/// The parts of a filter that an entity's components do not decide.
fn hidden_terms(filter: &str) -> Vec<String> {
    match split(filter) {
        ("With" | "Without" | "Allow", _) => Vec::new(),
        ("", parts) => parts.into_iter().flat_map(hidden_terms).collect(),
        ("Or", parts) if parts.iter().all(|part| hidden_terms(part).is_empty()) => Vec::new(),
        _ => vec![short_name(filter)],
    }
}

fn add_queries(spelling: &str, queries: &mut Vec<Vec<String>>) {
    match split(spelling) {
        ("Query" | "Single" | "Populated", parts) => {
            queries.push(parts.get(1).map_or(Vec::new(), |part| hidden_terms(part)))
        }
        // rustc goes on to spell the function by its parameters once more.
        ("FunctionSystem", parts) => parts.into_iter().take(1).for_each(|part| add_queries(part, queries)),
        (_, parts) => parts.into_iter().for_each(|part| add_queries(part, queries)),
    }
}

/// For each query in turn. None unless the name is that of such a function.
pub fn filters_in(name: &str) -> Option<Vec<Vec<String>>> {
    let mut queries = Vec::new();
    add_queries(name, &mut queries);
    name.starts_with("system_type<").then_some(queries)
}

#[cfg(test)]
mod tests {
    use super::filters_in;

    fn filters_of(parameters: &str) -> Vec<Vec<String>> {
        let function = format!("fn({parameters}) -> ()");
        filters_in(&format!("system_type<bevy_ecs::system::FunctionSystem<{function}, (), (), {function}>>")).unwrap()
    }

    #[test]
    fn only_filters_on_ticks_are_hidden() {
        assert_eq!(
            filters_of("a::Query<&a::A, (a::With<a::B>, (a::Changed<a::C>, a::Without<a::D>))>"),
            [["Changed<C>"]]
        );
        assert_eq!(filters_of("Single<&A, Or<(With<B>, Added<C>)>>"), [["Or<(With<B>, Added<C>)>"]]);
        assert_eq!(filters_of("Query<&A, Or<(With<B>, With<C>)>>"), [[""; 0]]);
    }

    #[test]
    fn each_query_comes_once_and_in_order() {
        let parameters = "Local<fn(u8) -> [u8; 2]>, ParamSet<(Query<(&A, &B), ()>, Populated<&A, Added<A>>)>";
        assert_eq!(filters_of(parameters), [vec![], vec!["Added<A>"]]);
    }

    #[test]
    fn the_name_of_another_function_is_refused() {
        assert_eq!(filters_in("flags<FunctionSystem<fn(Query<&A, Added<A>>)>>"), None);
    }
}
