#pragma once

#include "inspector/import/Shape.h"

#include <deque>

namespace flecs {

/// Keeps a part that could not be read, which is null, from turning its field into an `any` for every entity.
class BrokenValues {
public:
    /// Takes a value that holds a null, to be observed after all the sound ones. The shape must last until then.
    bool setAside(orrery::Shape& shape, const orrery::Node& value);

    void observeWhatIsLeft();

private:
    std::deque<std::pair<orrery::Shape*, orrery::Tree>> m_values;
};

} // namespace flecs
