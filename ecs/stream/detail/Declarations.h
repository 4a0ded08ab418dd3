#pragma once

#include "ecs/stream/detail/Archive.h"
#include "ecs/world/detail/FrozenTables.h"

#include <mutex>

/// The Type messages of a stream. It can only add types, so any other change of them needs a keyframe.
namespace orrery::detail {

/// The number that it gives is the type's id.
void writeDeclaration(OutArchive& out, const Schema& schema, TypeId type);

/// Whether the later schema only adds to the earlier.
bool onlyAdds(const Schema& earlier, const Schema& later);

/// Gives each chunk of a recording the very same layout for a type, so that values compare as they lie.
class LayoutPool {
public:
    TypePtr shared(std::string_view declaration, const TypePtr& fresh);

private:
    std::mutex m_mutex;
    std::map<std::string, TypePtr, std::less<>> m_layouts;
};

/// The types that a stream has declared so far.
class Declarations {
public:
    explicit Declarations(LayoutPool* pool);

    void read(InArchive& in);
    /// In place of any messages. Types then go by their ids.
    void adopt(std::shared_ptr<const BoundSchema> types);

    /// Lets the archive read their numbers.
    void explainTo(InArchive& in) const;
    [[nodiscard]] std::optional<TypeId> find(std::uint64_t number) const;
    [[nodiscard]] std::optional<std::uint64_t> numberOf(TypeId type) const;

    [[nodiscard]] const Schema& schema() const { return m_draft ? *m_draft : m_types->schema; }
    /// Comes after a run of declarations, since one may name a later one as its base.
    const std::shared_ptr<const BoundSchema>& settle(Allowance& allowance);

private:
    Schema& draft();
    TypeId place(TypeInfo info, const std::string& replaced);

    LayoutPool* m_pool;
    std::shared_ptr<const BoundSchema> m_types;
    std::optional<Schema> m_draft;
    std::optional<TypeNumbers> m_numbers{std::in_place};
    std::set<TypeId> m_numbered;
    std::vector<std::pair<TypeId, std::variant<std::uint64_t, std::string>>> m_bases;
};

} // namespace orrery::detail
