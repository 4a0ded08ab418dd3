#pragma once

#include "ecs/history/Problems.h"
#include "ecs/json/JsonText.h"
#include "ecs/world/Snapshot.h"

namespace orrery {

/// A problem, with where it is in the file if that is known.
struct PlacedProblem {
    Problem problem;
    std::optional<TextPlace> place = {};
};

/// The text of a file, and where its entities and values stand in it.
struct FileIndex {
    struct Entry {
        EntityIndex entity = 0; ///< 0 for a resource.
        TypeId type = {};       ///< `intrinsic::alive` for the entity itself.
        std::uint32_t offset = 0;

        friend auto operator<=>(const Entry&, const Entry&) = default;
    };

    JsonText text;
    SnapshotPtr world; ///< As it was read.
    std::vector<Entry> entries;
    std::vector<PlacedProblem> damage;

    /// A few lines around a place, each cut to a width that a view can show, and the offset of the place among them.
    [[nodiscard]] std::pair<std::string, std::size_t> excerptAround(TextPlace place) const;
};

/// Puts the file's unreadable parts first. `file` may be null, and `world` may have changed since it was read.
std::vector<PlacedProblem> placeProblems(std::vector<Problem> problems, const WorldView& world, const FileIndex* file,
                                         const std::stop_token& stop = {});

} // namespace orrery
