#pragma once

#include "ecs/history/Diff.h"
#include "ecs/query/Past.h"
#include "ecs/query/TextQuery.h"

namespace orrery {

/// Which changes are of interest.
struct ChangeFilter {
    std::string query = {};               ///< Chooses the entities. Its `select` is ignored.
    std::vector<std::string> fields = {}; ///< Components, resources or their fields, as in a query. Empty for all.
    Definitions definitions = Definitions::Hidden;

    [[nodiscard]] bool empty() const;

    /// The query without its `select`. Throws QueryError.
    [[nodiscard]] QuerySyntax syntax() const;

    /// Throws QueryError if neither world has the types that the query names. Entities may be missing.
    void requireKnownNames(const WorldView& before, const WorldView& after) const;

    /// Throws for a field that neither world has. Filtering passes over it, as a run may not have made its type yet.
    void requireKnownFields(const Schema& before, const Schema& after) const;
};

/// What `was` sees from each side of a comparison. It is empty for a side that has no history.
struct SidePasts {
    Past before = {};
    Past after = {};
};

/// What a Diff lists that is no difference between two runs. Either may be empty.
struct Excuses {
    std::function<bool(Entity, bool isInAfter)> entity = {}; ///< For one that only one side has.
    std::function<bool(Entity before, Entity after)> reference = {};
};

/// The part of a diff that passes a filter. An entity passes if it matches the query on either side. One that was added
/// or removed must also have one of the chosen fields, and a resource goes by those alone.
class FilteredDiff {
public:
    /// Throws QueryError if the text does not parse, if a row overflows, or if it looks back from a side that has no
    /// history.
    FilteredDiff(Diff whole, const ChangeFilter& filter, const SidePasts& pasts, const std::stop_token& stop = {},
                 Excuses excuses = {});

    [[nodiscard]] const Diff& whole() const { return m_whole; }
    [[nodiscard]] const FrozenView& before() const { return m_whole.before(); }
    [[nodiscard]] const FrozenView& after() const { return m_whole.after(); }

    // These are as in Diff, and keep its order.

    [[nodiscard]] const std::vector<Entity>& added() const { return m_keepsAll ? m_whole.added() : m_added; }
    [[nodiscard]] const std::vector<Entity>& removed() const { return m_keepsAll ? m_whole.removed() : m_removed; }
    [[nodiscard]] const std::vector<Diff::Entry>& changed() const { return m_keepsAll ? m_whole.changed() : m_changed; }
    [[nodiscard]] bool empty() const { return added().empty() && removed().empty() && changed().empty(); }
    [[nodiscard]] std::vector<FieldChange> fieldsOf(const Diff::Entry& entry) const;
    /// Whether it would be empty without the filter too.
    [[nodiscard]] bool agreesUnfiltered() const { return m_agreesUnfiltered; }

    /// Those of an entity's components that have a chosen field.
    [[nodiscard]] std::vector<TypeId> chosenComponents(Entity entity, bool isInAfter) const;

    /// An entity that was added or removed is one change, and so is each field that differs.
    [[nodiscard]] std::size_t countHidden(Definitions counted, const std::stop_token& stop = {}) const;

    /// Whether either side knows the query's names, and has enough history for it. If not, no entity passes.
    [[nodiscard]] bool wasAsked() const { return !m_sides[0].error || !m_sides[1].error; }
    [[nodiscard]] std::string whyNotAsked() const
    {
        const auto& error = m_sides[1].error;
        return error ? error->what() : "";
    }
    /// Throws the reason as a QueryError unless it was.
    void requireAsked() const;
    /// Why a side could not be asked, without a full stop. Empty if both were.
    [[nodiscard]] std::string note() const;

private:
    struct Side {
        std::optional<RowSet> matches; ///< Empty without a query.
        std::optional<QueryError> error;
        bool lacksHistory = false;
        std::map<TypeId, std::vector<FieldPath>> fields;

        void ask(const FrozenView& world, const QuerySyntax& syntax, const Asking& asking, Definitions definitions,
                 const std::stop_token& stop);
        [[nodiscard]] bool has(Entity entity) const { return !matches || matches->contains(entity.index); }
        [[nodiscard]] std::span<const FieldPath> pathsIn(std::optional<TypeId> type) const;
    };

    [[nodiscard]] std::vector<Entity> keptOf(const std::vector<Entity>& entities, bool areInAfter) const;
    [[nodiscard]] bool keeps(const Diff::Entry& entry) const;
    [[nodiscard]] std::vector<Entity> unexcused(bool areInAfter) const;
    [[nodiscard]] std::vector<FieldChange> unexcusedFields(const Diff::Entry& entry) const;
    [[nodiscard]] bool isExcused(const Diff::Entry& entry) const;

    Diff m_whole;
    Excuses m_excuses;
    bool m_agreesUnfiltered;
    bool m_keepsAll;
    bool m_choosesFields;
    std::array<Side, 2> m_sides;
    std::vector<Entity> m_added;
    std::vector<Entity> m_removed;
    std::vector<Diff::Entry> m_changed;
};

} // namespace orrery
