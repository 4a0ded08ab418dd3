// The part of Tables that links types to their bases.

#include "ecs/base/Error.h"
#include "ecs/world/detail/Tables.h"

#include <algorithm>

namespace orrery::detail {
namespace {

/// Whether a value of the type begins with a whole value of the base.
bool beginsWith(const Type& type, const Type& base)
{
    if (base.size == 0)
        return true;
    const std::size_t shared = base.fields.size();
    const auto liesAlike = [](const Field& own, const Field& inherited) {
        return own.name == inherited.name && own.offset == inherited.offset && sameBytes(*own.type, *inherited.type);
    };
    const auto liesBeyond = [&base](const Field& own) { return own.offset >= base.size; };
    return base.fullyVisible && type.size >= base.size && type.alignment >= base.alignment &&
           std::ranges::equal(std::span(type.fields).first(shared), base.fields, liesAlike) &&
           std::ranges::all_of(std::span(type.fields).subspan(shared), liesBeyond);
}

} // namespace

void Tables::setBase(TypeId type, TypeId base)
{
    TypeInfo info = schema()[type];
    if (info.base == base)
        return;
    if (const std::string problem = whyNotBase(schema(), info, type, base); !problem.empty())
        throw Error(problem);
    info.base = base;
    m_types.edit().schema.replace(type, std::move(info));
    typesChanged();
}

std::span<const Subtype> Tables::nativeSubtypesOf(TypeId base) const
{
    for (const Subtype& subtype : subtypesOf(base)) {
        if (!subtype.offset) {
            throw Error("C++ code cannot use " + schema()[subtype.type].name + " as " + schema()[base].name +
                        ": it was declared at run time and is laid out otherwise. Register a C++ type for it.");
        }
    }
    return subtypesOf(base);
}

std::string whyNotBase(const Schema& schema, const TypeInfo& info, std::optional<TypeId> type, TypeId base)
{
    const TypeInfo& wanted = schema[base];
    const std::string refusal = wanted.name + " cannot be the base of " + info.name + ": ";
    if (wanted.role != info.role || (info.role != Role::Component && info.role != Role::Event))
        return refusal + "both must be components, or both events";
    if (info.base.value_or(base) != base)
        return refusal + "it already has another";
    if (type && schema.isA(base, *type))
        return refusal + "a type cannot be its own ancestor";
    if (wanted.type->kind != Kind::Struct && wanted.type->kind != Kind::Opaque)
        return refusal + "it is " + typeText(*wanted.type) + ", not a struct";
    for (const Field& field : wanted.type->fields) {
        if (const Field* own = info.type->field(field.name); !own || !sameShape(*own->type, *field.type))
            return refusal + "the subtype needs a field " + field.name + " of type " + typeText(*field.type);
    }
    return {};
}

std::optional<std::size_t> Tables::offsetOfDirectBase(TypeId type, TypeId base) const
{
    if (const NativeType* native = nativeOf(type); native && native->base)
        return native->baseOffset;
    return beginsWith(*schema()[type].type, *schema()[base].type) ? std::optional<std::size_t>(0) : std::nullopt;
}

void Tables::typesChanged()
{
    ++m_version;
    ++m_layoutVersion;
    std::vector<std::vector<Subtype>> old = std::exchange(m_subtypes, {});
    for (std::size_t i = 0; schema().hasBases() && i < schema().size(); ++i) {
        Subtype subtype{static_cast<TypeId>(i), m_columns[i].get(), 0};
        TypeId below = subtype.type;
        while (const std::optional<TypeId> base = schema()[below].base) {
            const std::optional<std::size_t> step = offsetOfDirectBase(below, *base);
            subtype.offset = step && subtype.offset ? std::optional(*subtype.offset + *step) : std::nullopt;
            m_subtypes.resize(std::max(m_subtypes.size(), indexOf(*base) + 1));
            m_subtypes[indexOf(*base)].push_back(subtype);
            below = *base;
        }
    }
    // A loop in progress may be reading a list that has not changed.
    for (std::size_t i = 0; i < std::min(old.size(), m_subtypes.size()); ++i) {
        if (old[i] == m_subtypes[i])
            m_subtypes[i] = std::move(old[i]);
    }
    m_directColumns = {};
    const auto& bindings = m_types->bindings[static_cast<std::size_t>(Role::Component)];
    for (std::size_t slot = 0; slot < std::min(bindings.size(), directSlotCount); ++slot) {
        if (const auto& [type, fits, native] = bindings[slot]; type && fits && subtypesOf(*type).empty())
            m_directColumns[slot] = &(*this)[*type];
    }
}

} // namespace orrery::detail
