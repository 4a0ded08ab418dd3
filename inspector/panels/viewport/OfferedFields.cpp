#include "inspector/panels/viewport/OfferedFields.h"

#include "ecs/reflect/References.h"
#include "ecs/world/BuiltIns.h"
#include "inspector/panels/viewport/FieldReader.h"
#include "inspector/sdk/ValueText.h"

#include <algorithm>
#include <map>

namespace orrery {
namespace {

/// The kind of a single value, also of one in an `any`.
Kind sampledKind(const Ref& value)
{
    if (value.type->kind != Kind::Any)
        return value.type->kind;
    const Value& held = *static_cast<const Value*>(value.data);
    if (held.isNumber())
        return held.isInteger() ? Kind::I64 : Kind::F64;
    return held.as<Entity>() ? Kind::Entity : Kind::Any;
}

/// 0 if it holds anything else too, or more than a matrix does.
std::size_t countOnlyNumbers(const Ref& value)
{
    std::size_t total = holdsNumber(value) ? 1 : 0;
    for (std::size_t i = 0; i < value.childCount(); ++i) {
        const std::size_t count = countOnlyNumbers(value.child(i));
        total += count;
        if (count == 0 || total > Numbers::most)
            return 0;
    }
    return total;
}

/// Parts called x, y and z make a vector, whatever lies beside them.
std::size_t countNamedAxes(const Ref& value)
{
    std::size_t count = 0;
    for (std::size_t i = 0; !isNumbered(value) && i < value.childCount(); ++i) {
        const std::string name = value.childName(i);
        if (name.size() == 1 && name.find_first_of("xyzXYZ") == 0 && holdsNumber(value.child(i)))
            ++count;
    }
    return count;
}

QFlags<FieldUse> usesOfNumbers(const Ref& value)
{
    const std::size_t count = countOnlyNumbers(value);
    const bool isQuaternion = count == 4 && countNamedAxes(value) == 3 && value.at(FieldPath{"w"});
    const bool isVector = count == 2 || count == 3 || (countNamedAxes(value) >= 2 && !isQuaternion);
    return QFlags<FieldUse>()
        .setFlag(FieldUse::Position, isVector || Numbers::makeAMatrix(count))
        .setFlag(FieldUse::Axis, holdsNumber(value))
        .setFlag(FieldUse::Rotation, count == 1 || count == 3 || count == 4)
        .setFlag(FieldUse::Size, isVector || count == 1)
        .setFlag(FieldUse::Arrow, isVector);
}

QFlags<FieldUse> usesOfReferences(const Ref& value)
{
    if (sampledKind(value) == Kind::Entity)
        return QFlags<FieldUse>(FieldUse::Family) | FieldUse::Arrow | FieldUse::Line;
    // An importer may have taken an id for a plain number.
    if (sampledKind(value) >= Kind::I8 && sampledKind(value) <= Kind::U64)
        return FieldUse::Family;
    if (!isNumbered(value))
        return value.childCount() == 1 ? usesOfReferences(value.child(0)) : QFlags<FieldUse>();
    Kind element = value.type->element ? value.type->element->kind : Kind::Any;
    if (element == Kind::Any && value.childCount() != 0)
        element = sampledKind(value.child(0));
    const bool listsIds = element >= Kind::I8 && element <= Kind::U64 && value.type->kind != Kind::Array;
    return QFlags<FieldUse>()
        .setFlag(FieldUse::Family, element == Kind::Entity || listsIds)
        .setFlag(FieldUse::Line, element == Kind::Entity || holdsReferences(*value.type));
}

/// Gathers the parts of one component, from as many of its values as can tell something new.
class PartCollector {
public:
    PartCollector(const WorldView& world, TypeId type, std::vector<OfferedField>& fields)
        : m_world(world), m_field{type, {}}, m_fields(fields)
    {
    }

    void sample(TypeId holdersType)
    {
        constexpr std::size_t samples = 256;
        const std::size_t perPage = std::max<std::size_t>(1, samples / std::max<std::size_t>(1, m_world.pageCount()));
        for (PageIndex page = 0; page < m_world.pageCount() && wantsMore(); ++page) {
            const PageMask* holders = m_world.presence(holdersType, page);
            if (!holders)
                continue;
            std::size_t taken = 0;
            holders->forEachSlot([&](std::uint32_t slot) {
                const EntityIndex index = (page * pageSize) + slot;
                // What an engine says of its types, such as their size and alignment, is not of the game.
                if (taken < perPage && wantsMore() && !m_world.hasAt(intrinsic::definition, index)) {
                    ++taken;
                    visit({m_world.schema()[holdersType].type.get(), m_world.valueAt(holdersType, index)});
                }
            });
        }
    }

private:
    [[nodiscard]] bool wantsMore() const
    {
        constexpr std::size_t mostVisits = 2000;
        return m_visits == 0 || (m_varies && m_visits < mostVisits);
    }

    void visit(const Ref& value)
    {
        constexpr std::size_t deepest = 6;
        constexpr std::size_t longestOpenedList = 4;
        constexpr std::size_t widestOpenedObject = 256;
        const Kind kind = value.type->kind;
        const bool isWhole = m_field.path.empty();
        if ((!value && !isWhole) || !typeAt(*m_world.schema()[m_field.type].type, m_field.path))
            return;
        ++m_visits;
        m_varies = m_varies || kind == Kind::Any || kind == Kind::List;
        if (!value || kind == Kind::Opaque || value.type->isTag()) {
            if (isWhole)
                offer(QFlags<FieldUse>(FieldUse::Form) | FieldUse::Color);
            return;
        }
        const bool isList = isNumbered(value);
        const QFlags<FieldUse> uses = usesOfNumbers(value) | usesOfReferences(value) | FieldUse::Label;
        offer(isList && countOnlyNumbers(value) == 0 && !isWhole ? uses : uses | FieldUse::Form | FieldUse::Color);
        if (kind == Kind::List || m_field.path.size() == deepest ||
            (isList && value.childCount() > longestOpenedList) ||
            (kind == Kind::Any && value.childCount() > widestOpenedObject))
            return;
        for (std::size_t i = 0; i < value.childCount(); ++i) {
            m_field.path.push_back(value.childName(i));
            visit(value.child(i));
            m_field.path.pop_back();
        }
    }

    void offer(QFlags<FieldUse> uses)
    {
        const auto [entry, isNew] = m_positions.try_emplace(m_field.path, m_fields.size());
        if (isNew)
            m_fields.push_back(OfferedField::of(m_world.schema(), m_field));
        m_fields[entry->second].uses |= uses;
    }

    const WorldView& m_world;
    FieldRef m_field;
    std::vector<OfferedField>& m_fields;
    std::map<FieldPath, std::size_t> m_positions;
    std::size_t m_visits = 0;
    bool m_varies = false; ///< Another value may have other parts.
};

} // namespace

OfferedField OfferedField::of(const Schema& schema, const FieldRef& field)
{
    return {.field = field, .label = toQt(printable(field.text(schema))), .text = fullFieldText(schema, field)};
}

std::vector<TypeId> heldComponents(const WorldView& world)
{
    std::vector<TypeId> types = offeredTypes(world, Role::Component);
    std::erase_if(types, [&world](TypeId type) { return !isHeldIn(world, type); });
    return types;
}

std::vector<OfferedField> offeredFields(const WorldView& world)
{
    std::vector<OfferedField> fields;
    if (world.count(intrinsic::name) != 0 && world.schema().candidates("Name").empty()) {
        fields.push_back(OfferedField::of(world.schema(), {intrinsic::name, {}}));
        fields.back().uses = FieldUse::Label;
    }
    for (const TypeId type : heldComponents(world)) {
        PartCollector collector(world, type, fields);
        for (const TypeId holdersType : world.schema().familyOf(type))
            collector.sample(holdersType);
    }
    return fields;
}

} // namespace orrery
