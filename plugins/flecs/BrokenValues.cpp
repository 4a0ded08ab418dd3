#include "plugins/flecs/BrokenValues.h"

#include "plugins/flecs/NumberStyle.h"

#include <algorithm>

namespace flecs {

using namespace orrery;

namespace {

bool holdsNull(const Node& value)
{
    return std::ranges::count(std::span(&value, value.span), Node::Form::Null, &Node::form) != 0;
}

void observeAroundNulls(Shape& shape, const Node& value)
{
    if (shape.isEmpty() || !holdsNull(value)) {
        shape.observe(value, numberStyle);
        return;
    }
    for (const Node& part : value) {
        if (Shape* partShape = value.form == Node::Form::List ? shape.element.get() : shape.field(part.key))
            observeAroundNulls(*partShape, part);
    }
}

} // namespace

bool BrokenValues::setAside(Shape& shape, const Node& value)
{
    if (!holdsNull(value))
        return false;
    m_values.emplace_back(&shape, Tree()).second.addCopy(value);
    return true;
}

void BrokenValues::observeWhatIsLeft()
{
    for (const auto& [shape, value] : std::exchange(m_values, {}))
        observeAroundNulls(*shape, value.root());
}

} // namespace flecs
