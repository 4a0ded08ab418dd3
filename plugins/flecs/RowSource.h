#pragma once

#include "ecs/serial/Reading.h"

namespace flecs {

struct RowHead {
    std::size_t offset = 0;
    std::string_view parent = {}; ///< A path, or empty.
    std::string_view name = {};   ///< Empty for an anonymous entity.
    std::optional<std::uint64_t> id = {};
    orrery::Value rest = {}; ///< Keys with no place in an Orrery world, such as the generation.
};

/// A tag, a component, or one pair of a relationship.
struct RowItem {
    std::string_view key; ///< In Flecs 4 it may be a whole pair, "(Likes,Bob)", or have a flag, "toggle|Shield".
    std::optional<std::string_view> target = {};
    const orrery::Node* value = nullptr;
    std::optional<std::size_t> offset = {}; ///< Of a value that lies apart from its entity.
    bool mayBeBroken = false;               ///< A null in the value may stand for a part that could not be read.
};

/// Hears of each entity, and then of all that it has. What it is given lasts only for the call.
class RowVisitor {
public:
    virtual ~RowVisitor() = default;

    virtual void beginRow(const RowHead& head) = 0;

    /// A PathError leaves the item out.
    virtual void addItem(const RowItem& item) = 0;
    virtual void endRow() = 0;
};

/// The entities in one of the shapes of JSON that Flecs writes.
class RowSource {
public:
    virtual ~RowSource() = default;

    /// Paths are spelled as in Flecs 3, and a type without a value may be unreflected or a flag as well as a tag.
    [[nodiscard]] virtual bool isFlecs3() const = 0;

    /// Every walk visits the same entities. The one that fills reports the damage.
    virtual void walk(orrery::Reading::Pass pass, RowVisitor& visitor) = 0;

    /// What the text has beside its entities, such as "type_info", or null. Call it after the first walk.
    [[nodiscard]] virtual orrery::Value otherMembers() = 0;
};

/// For the walks that leave the reporting of damage to a later one.
template <class Work>
bool succeeds(const Work& work)
{
    try {
        work();
        return true;
    } catch (const orrery::OffsetError&) {
        return false;
    } catch (const orrery::PathError&) {
        return false;
    }
}

/// Reads the keys of a Flecs 4 row that say which entity it is. Throws PathError if they do not.
RowHead headOf(const orrery::Node& row, std::size_t offset);

/// Whether a column of Flecs says what the head of a row does too.
bool isInHead(std::string_view key, std::optional<std::string_view> target);

/// Reads an entity's index. Throws PathError.
std::uint64_t idIn(const orrery::Node& node);

} // namespace flecs
