#pragma once

#include "ecs/base/Error.h"
#include "ecs/base/Text.h"

#include <algorithm>
#include <vector>

/// Looking things up by their `name` member.
namespace orrery::detail {

template <class Item>
const Item* findNamed(const std::vector<Item>& items, std::string_view name)
{
    const auto found = std::ranges::find(items, name, &Item::name);
    return found == items.end() ? nullptr : &*found;
}

template <class Item>
std::vector<std::string> namesOf(const std::vector<Item>& items)
{
    std::vector<std::string> names(items.size());
    std::ranges::transform(items, names.begin(), &Item::name);
    return names;
}

/// Throws for an unknown name, with a suggestion. `kind` says what the items are.
template <class Item>
const Item& requireNamed(const std::vector<Item>& items, std::string_view name, const char* kind)
{
    if (const Item* item = findNamed(items, name))
        return *item;
    throw Error(std::string("unknown ") + kind + ' ' + inQuotes(name) + suggestion(name, namesOf(items)));
}

} // namespace orrery::detail
