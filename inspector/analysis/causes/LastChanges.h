#pragma once

#include "ecs/history/Blame.h"

namespace orrery {

/// Finds the last change of many fields in one pass back through a timeline, and remembers what it has found.
class LastChanges {
public:
    struct Question {
        Subject subject;
        bool isPresence = false;    ///< Only its coming and going count.
        std::uint64_t position = 0; ///< At or before this.
        std::string except = {};    ///< A system whose changes do not count, unless they add the field.
    };

    /// The changes of a number that were passed over for `except`.
    struct Passed {
        std::size_t count = 0;
        double sum = 0; ///< Of their sizes.
        double largestSize = 0;
        Revision largest = {};

        /// Whether the largest is far beyond the others.
        [[nodiscard]] bool hasOutlier() const;
    };

    LastChanges(Timeline timeline, std::stop_token stop) : m_timeline(std::move(timeline)), m_stop(std::move(stop)) {}

    /// One for each. Where there is no change, it has the first moment and no values.
    std::vector<Revision> find(std::span<const Question> questions);

    /// For a question that has been answered.
    [[nodiscard]] Passed passedFor(const Question& question) const;

private:
    using Key = std::tuple<TypeId, Entity, FieldPath, bool, std::string>;
    struct Answer {
        Revision change;
        std::uint64_t lastsUntil = 0;
    };

    [[nodiscard]] const Revision* known(const Question& question) const;
    void remember(const Question& question, Revision change);
    void pass(const Question& question, Revision change);
    void search(std::map<TypeId, std::vector<const Question*>> open);

    Timeline m_timeline;
    std::stop_token m_stop;
    std::multimap<Key, Answer> m_answers;
    std::map<std::pair<Key, std::uint64_t>, Passed> m_passed; // By the question's position too.
};

} // namespace orrery
