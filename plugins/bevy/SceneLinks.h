#pragma once

#include "inspector/import/Losses.h"
#include "inspector/import/Mirrors.h"

#include <set>

namespace bevy {

/// The components that a scene needs for its entities' names and hierarchy, where the world's do not say the same.
///
/// Bevy loads a scene without the hooks that would fill in the other side of a link, and transforms pass down through
/// `Children`. So both sides are written of each family that has changed since `original`, or else of every family.
class SceneLinks {
public:
    SceneLinks(const orrery::Snapshot& world, const orrery::WorldView* original, orrery::Losses& losses);

    /// Changes, adds or removes those of one entity, given as `ronValue` makes them.
    void complete(orrery::Entity entity, orrery::Value& components);

private:
    struct Kind {
        std::string path;
        orrery::Value pattern;      ///< A value, in which to replace the text, the reference or the list.
        orrery::Value element = {}; ///< Likewise for one child.
        bool isAssumed = false;     ///< Nothing in the world tells which version's type it should be.
    };

    void chooseKinds();
    void surveyFamilies();
    [[nodiscard]] orrery::Entity parentOf(orrery::Entity entity) const;
    void completeName(orrery::Entity entity, orrery::Value& components);
    void completeParent(orrery::Entity entity, orrery::Value& components);
    void completeChildren(orrery::Entity entity, orrery::Value& components);
    [[nodiscard]] bool hasKnownHash(orrery::Entity entity, const orrery::Value& name) const;
    orrery::Value& componentFor(const Kind& kind, const std::string& what, orrery::Entity entity,
                                orrery::Value& components);

    const orrery::Snapshot& m_world;
    const orrery::WorldView* m_original;
    orrery::Losses& m_losses;
    orrery::Mirrors m_mirrors;
    orrery::Mirrors m_originalMirrors;
    Kind m_name;
    Kind m_parent;
    Kind m_children;
    std::set<orrery::Entity> m_moved;
    std::map<orrery::Entity, std::vector<orrery::Entity>> m_families; // Those to write, by parent.
};

} // namespace bevy
