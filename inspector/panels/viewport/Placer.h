#pragma once

#include "inspector/panels/viewport/FieldReader.h"
#include "inspector/panels/viewport/Layers.h"
#include "inspector/sdk/Edit.h"

#include <glm/mat4x4.hpp>

#include <unordered_map>

namespace orrery {

/// Works out where entities are, through their parents. For one thread; the world and the layers must outlive it.
/// An entity whose parent is gone, or that is its own ancestor, stays where its engine last put it.
class Placer {
public:
    Placer(const FrozenView& world, std::span<const Layer> layers);

    /// From the entity's own space to the world's. Empty if it has no position.
    [[nodiscard]] std::optional<glm::dmat4> placeOf(EntityIndex index);
    /// Empty also if it is dead, or at NaN or infinity.
    [[nodiscard]] std::optional<glm::dvec3> positionOf(Entity entity);

    /// Of an entity that is turned by a single angle.
    [[nodiscard]] std::optional<glm::dvec3> headingOf(EntityIndex index);
    [[nodiscard]] bool isScaled(EntityIndex index);

    /// It may be dead.
    [[nodiscard]] Entity parentOf(EntityIndex index);
    /// The entities that have one.
    [[nodiscard]] RowSet children();
    /// Whether its place follows its parent's.
    [[nodiscard]] bool isRelative(EntityIndex index);
    /// The entity, and then each ancestor that takes it along, up to a point.
    [[nodiscard]] std::vector<Entity> movedWith(Entity entity);

    /// What moves the entity so far in the world. Nothing, if a parent's scale is zero.
    [[nodiscard]] std::vector<edit::SetFields> moved(Entity entity, const glm::dvec3& way);

    /// The fields of its x, y and z, as the entity has them.
    [[nodiscard]] std::vector<FieldRef> axesOf(EntityIndex index);

    /// All that it reads.
    [[nodiscard]] std::vector<TypeId> types() const;

private:
    struct Fields {
        const Placement* placement = nullptr;
        std::vector<FieldReader> position;
        FieldReader rotation;
        FieldReader scale;
        FieldReader global;
        FieldReader manual;
        int loneAxis = 2; ///< That of a single angle.
    };

    /// What an entity hands down to its children.
    struct Frame {
        enum class State : std::uint8_t { Pending, Placed, Bare, Stranded, Lost };

        glm::dmat4 matrix{1};
        State state = State::Bare;
        bool isGlobal = false; ///< The matrix is the engine's own.
    };

    [[nodiscard]] Fields* fieldsOf(EntityIndex index);
    [[nodiscard]] static std::optional<glm::dmat4> localOf(Fields& fields, EntityIndex index);
    [[nodiscard]] Frame frameOf(EntityIndex index);
    [[nodiscard]] Frame frameUnder(const Frame* parent, EntityIndex index);
    [[nodiscard]] const Frame* frameAbove(EntityIndex index);
    void workOutAncestors(EntityIndex first);
    void readFamily(const FieldReader& family);

    const FrozenView& m_world;
    std::vector<Fields> m_layers;
    std::vector<FieldReader> m_families;
    std::optional<std::unordered_map<EntityIndex, Entity>> m_parents; // By the families' fields.
    std::unordered_map<EntityIndex, Frame> m_frames;                  // Of parents.
    Frame m_lost{glm::dmat4(1), Frame::State::Lost};
};

} // namespace orrery
