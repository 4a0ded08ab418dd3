#pragma once

#include "ecs/record/detail/ForeignColumn.h"
#include "ecs/world/BuiltIns.h"
#include "ecs/world/MomentBuilder.h"
#include "ecs/world/detail/Tables.h"

namespace orrery::detail {

struct ForeignField {
    std::string name;
    TypePtr type;
    ForeignColumn::Converter convert;  ///< From the whole component to this field.
    std::optional<std::size_t> offset; ///< In the component, if it lies there as it is recorded.
};

struct ForeignType {
    std::string name;
    Role role = Role::Component;
    ForeignColumn::Reader read;
    std::size_t size = 0; ///< 0 for a tag.
    std::vector<ForeignField> fields = {};
};

/// Makes moments of another engine's world, at the marks that its game sets. It holds no copy besides those moments.
class ForeignWorld {
public:
    ForeignWorld();

    /// Returns its number for `addField`, which is possible until the next mark.
    std::size_t addType(ForeignType type);
    void addField(std::size_t type, ForeignField field);

    /// `reused` gives the ids whose version is not 0, dead or alive, and `readVersion` that as a u32.
    void followEntities(const ForeignColumn::Reader& living, const ForeignColumn::Reader& reused, std::size_t idSize,
                        const ForeignColumn::Converter& readVersion);

    /// `readName` gives a string.
    void followNames(ForeignColumn::Reader read, std::size_t stride, ForeignColumn::Converter readName);

    /// Returns the first moment, or those of a frame that was not ended.
    std::vector<MomentPtr> beginFrame();
    void endSystem(std::string_view name);
    std::vector<MomentPtr> endFrame();
    /// Those of a frame that has not ended, and one for what has changed since the last mark. The next mark sees
    /// that change as if this had not been called.
    std::vector<MomentPtr> unfinishedMoments();

private:
    using Clock = std::chrono::steady_clock;

    [[nodiscard]] MomentBuilder::Draft draft(MomentBuilder& moments, Cause cause);
    void addOutsideChanges(MomentBuilder& moments);
    void markPassed(std::string_view name);

    Tables m_declarations; // It has the types, and none of the game's values.
    std::shared_ptr<const WorldInfo> m_info;
    std::vector<ForeignType> m_types;
    std::size_t m_declaredCount = 0;
    std::map<TypeId, ForeignColumn> m_columns;

    ScheduleState m_schedule;
    std::size_t m_nextSystem = 0; // Where one that is new joins the run order.
    MomentBuilder m_moments;
    FrameTrace m_trace;
    Clock::time_point m_frameStart;
    Clock::time_point m_lastMark;
};

} // namespace orrery::detail
