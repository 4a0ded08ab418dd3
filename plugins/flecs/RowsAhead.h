#pragma once

#include "ecs/json/JsonText.h"

#include <future>

namespace flecs {

/// Parses rows in batches, each on another thread while the one before it is in use. Parsing is a third of a load.
class RowsAhead {
public:
    RowsAhead(std::string_view text, std::span<const orrery::TextSpan> rows);

    /// Gives the rows in turn, each until the next call. Null for one that must be read by itself, because it is large
    /// or its batch is not strict JSON.
    const orrery::Node* next();

private:
    struct Batch {
        orrery::JsonReader::QuickParser parse;
        orrery::Tree tree;
        std::size_t count = 0;
        bool isParsed = false;
    };

    void prepare(Batch& batch, std::launch where);

    std::string_view m_text;
    std::span<const orrery::TextSpan> m_unprepared;
    std::array<Batch, 2> m_batches;
    std::size_t m_current = 1;
    std::size_t m_left = 0;
    orrery::Node::Iterator m_row{nullptr};
    std::future<void> m_coming; // Last, so that it has ended before the rest is destroyed.
};

} // namespace flecs
