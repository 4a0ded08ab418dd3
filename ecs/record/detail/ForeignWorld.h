#pragma once

#include "ecs/record/Tape.h"

#include <functional>

namespace orrery::detail {

struct ForeignField {
    std::string name;
    TypePtr type;
    std::function<void(const void* source, void* target)> convert; ///< From the whole component to this field.
    std::optional<std::size_t> offset; ///< In the component, if it lies there as it is recorded.
};

/// Takes rows that lie side by side. A resource has no ids, and a tag no values.
using ForeignRows = std::function<void(const void* ids, std::size_t count, const void* values)>;
using ForeignScan = std::function<void(const ForeignRows&)>;

struct ForeignType {
    std::string name;
    Role role = Role::Component;
    ForeignScan scan;
    std::size_t size = 0; ///< 0 for a tag.
    std::vector<ForeignField> fields = {};
};

/// An id has 4 or 8 bytes. Its index counts from 0, and the highest stands for none.
struct ForeignIds {
    unsigned size = 0;
    unsigned indexBits = 0;
    unsigned versionBits = 0;
};

/// Records another engine's world through a probe of its own, which compares all of it at each mark.
class ForeignWorld : public Tape {
public:
    ForeignWorld(const ForeignWorld&) = delete;
    ForeignWorld& operator=(const ForeignWorld&) = delete;

    /// Starts the clock of the frame's first system. The first call records the world as frame 0.
    void beginFrame();
    /// Credits the system with every change, and with the time, since the last call.
    void endSystem(std::string_view name);
    void endFrame();

protected:
    ForeignWorld(const Target& target, ForeignIds ids, ForeignScan scanEntities);
    ~ForeignWorld() override;

    /// Returns its number for `addField`, which is possible until the next mark.
    std::size_t addType(ForeignType type);
    void addField(std::size_t type, ForeignField field);
    /// Its one field is a string.
    void followNames(ForeignType type);

    [[nodiscard]] std::vector<MomentPtr> latestChanges() const override;
    [[nodiscard]] std::vector<std::string> saveKept(const std::filesystem::path& path) const override;

private:
    class State;

    std::unique_ptr<State> m_state;
};

} // namespace orrery::detail
