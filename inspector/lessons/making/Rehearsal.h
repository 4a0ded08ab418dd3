#pragma once

#include "ecs/runtime/Registry.h"
#include "inspector/lessons/making/Draft.h"

namespace orrery {

/// Plays a draft's actions on a world of its own, on any thread.
class Rehearsal {
public:
    Rehearsal(const Catalog& catalog, const std::string& worldJson, const std::stop_token& stop);

    /// With the draft's opening and the solutions of the steps before that one. Throws, naming the step.
    Rehearsal(const Catalog& catalog, const LessonDraft& draft, std::size_t step, const std::stop_token& stop);

    void play(const Value& action);
    [[nodiscard]] SnapshotPtr world() { return m_registry.capture(); }

private:
    const Catalog& m_catalog;
    std::stop_token m_stop;
    Registry m_registry;
};

} // namespace orrery
