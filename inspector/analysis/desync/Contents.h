#pragma once

#include "ecs/history/Diff.h"

namespace orrery {

/// What an entity holds, in a form that does not depend on any id, and without what the rules ignore.
struct Contents {
    struct Link {
        std::uint64_t field = 0;
        Entity target;
    };

    std::uint64_t name = 0;   ///< These are hashes. This one is 0 for none.
    std::uint64_t shape = 0;  ///< Of its name and its types.
    std::uint64_t values = 0; ///< Of those and every field, but for references, and for floats under a tolerance.
    double sum = 0;           ///< Of its finite floats, each with a weight of its own. Near values give near sums.
    std::vector<std::uint64_t> fields = {}; ///< A hash for each, sorted. Only if asked for.
    std::vector<Link> links = {};           ///< Its parent and the references that are not null.
};

std::uint64_t mixHashes(std::uint64_t first, std::uint64_t second);

/// A whole world, whatever its ids.
struct WorldDigest {
    std::vector<std::uint64_t> entities = {}; ///< Sorted hashes of values. The resources count as one more.
    double sum = 0;

    /// How many entities of either have no equal in the other.
    [[nodiscard]] std::size_t distanceTo(const WorldDigest& other) const;
};

/// Reads the contents of entities. It is quickest when it stays with one run.
class ContentReader {
public:
    enum class Detail : std::uint8_t { Sums, Fields };

    explicit ContentReader(DiffRules rules) : m_rules(std::move(rules)) {}

    /// The null entity stands for the resources.
    std::vector<Contents> read(const FrozenView& world, std::span<const Entity> entities, Detail detail);

    WorldDigest digest(const FrozenView& world);

    /// The components that the rules ignore as a whole.
    std::vector<TypeId> ignoredComponents(const FrozenView& world);

    /// Calls `visit(source, link)` for every reference of an entity or a resource.
    void forEachLink(const FrozenView& world, const std::function<void(Entity, const Contents::Link&)>& visit);

private:
    struct Column {
        TypeId type = {};
        std::uint64_t hash = 0;
        std::vector<FieldPath> ignored = {};
        bool isIgnored = false;
        bool isResource = false;
        bool hasOrder = true;
    };

    void prepare(const FrozenView& world);
    void add(Contents& contents, const FrozenView& world, const Column& column, EntityIndex index, Detail detail) const;

    DiffRules m_rules;
    std::shared_ptr<const detail::BoundSchema> m_schema;
    std::vector<Column> m_columns;
};

} // namespace orrery
