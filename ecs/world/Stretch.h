#pragma once

#include "ecs/world/RecordedMoment.h"

namespace orrery {

/// What a scan of history looks at. The moments that it is given may lack all else, and those at which none of it
/// happened may be left out. All have their facts: position, frame, cause, log, shapes, failures, systems and their
/// times.
struct Interest {
    enum class Sign : std::uint8_t {
        Any,       ///< Every moment matters.
        Change,    ///< Only one at which a value of the types changes, comes or goes.
        NonFinite, ///< Only one at which a NaN or an infinity is written.
        Log,
        Drawing,
        Incident, ///< A failure, a jump, or a change of the systems.
    };
    using Types = std::optional<std::vector<TypeId>>;

    Sign sign = Sign::Any;

    /// The types whose values are needed, going by the facts of a moment nearby. Their subtypes come too, and so does
    /// who is alive. Without the function, or without a list, everything is. The queued commands come with
    /// `intrinsic::pending`.
    std::function<Types(const RecordedMoment&)> typesAt = {};
    std::optional<EntityIndex> index = {}; ///< The only one whose values are needed.

    static Interest inFacts(Sign sign = Sign::Any);
    static Interest inChangesOf(std::vector<TypeId> types, std::optional<EntityIndex> index = {});
};

/// Some moments in a row, in memory or elsewhere. Any thread may read them. More may be added at the end.
class Stretch {
public:
    virtual ~Stretch() = default;

    /// These give null for a moment that turns out to be damaged, and for all after it.
    [[nodiscard]] virtual MomentPtr at(std::size_t index) const = 0;
    [[nodiscard]] virtual MomentPtr factsAt(std::size_t index) const { return at(index); }

    /// False only if none of the moments after the first is of interest.
    [[nodiscard]] virtual bool mayMatter(const Interest& /*interest*/) const { return true; }
    /// The first so many moments, or fewer if it is damaged.
    [[nodiscard]] virtual std::vector<MomentPtr> read(const Interest& interest, std::size_t count) const = 0;
};

/// The part of a stretch that a timeline has, with enough about it to find a moment without reading any.
struct Piece {
    std::shared_ptr<const Stretch> stretch;
    std::size_t begin = 0;
    std::size_t end = 0;
    std::uint64_t firstPosition = 0;
    std::uint64_t lastPosition = 0;
    std::uint64_t lastFrame = 0;
    std::uint64_t lastRevision = 0;
    /// That of the stretch's moment before `begin`, if there is one.
    std::optional<std::uint64_t> positionBefore = {};

    /// Keeps them in memory. There must be one.
    static Piece of(std::vector<MomentPtr> moments);

    [[nodiscard]] std::size_t size() const { return end - begin; }
    [[nodiscard]] bool isUnbroken() const { return lastPosition - firstPosition + 1 == size(); }
    void endAt(const RecordedMoment& last);

    /// How many of its moments lie at or before the position.
    [[nodiscard]] std::size_t countUpTo(std::uint64_t position) const;
    /// How many leading moments have facts that pass the test, which those after them must fail.
    [[nodiscard]] std::size_t countWhile(const std::function<bool(const RecordedMoment&)>& test) const;

    /// Its moments up to the position, and those after it. Empty where there are none, or damage hides them.
    [[nodiscard]] std::optional<Piece> upTo(std::uint64_t position) const;
    [[nodiscard]] std::optional<Piece> after(std::uint64_t position) const;
};

} // namespace orrery
