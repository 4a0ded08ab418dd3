#pragma once

#include "ecs/world/Snapshot.h"

#include <map>

namespace orrery {

/// Gathers what another engine's file cannot hold of a world, in one sentence for each kind.
class Losses {
public:
    /// Begins with all that no such file has a place for: systems, classes, queues, saved queries and the like.
    explicit Losses(const Snapshot& world);

    void add(std::string sentence) { m_sentences.push_back(std::move(sentence)); }

    /// The sentence will end with the first entities that it was said of, and how many more there are.
    void add(const std::string& sentence, Entity entity);

    /// Notes a resource that is not written, unless it is the built-in Time as every world has it.
    void dropResource(TypeId type);

    [[nodiscard]] std::vector<std::string> sentences() const;

private:
    const Snapshot& m_world;
    std::vector<std::string> m_sentences;
    std::map<std::string, std::pair<std::vector<std::string>, std::size_t>> m_tallies;
};

} // namespace orrery
