#include "inspector/sdk/ValueText.h"

#include "ecs/base/Text.h"
#include "ecs/json/JsonWriter.h"
#include "ecs/reflect/Convert.h"
#include "ecs/reflect/Variants.h"
#include "ecs/world/EntityNames.h"
#include "inspector/sdk/CountText.h"
#include "inspector/sdk/VariantText.h"

#include <QCoreApplication>
#include <QStringList>

namespace orrery {
namespace {

QString translated(const char* text)
{
    return QCoreApplication::translate("ValueText", text);
}

bool steersDisplay(char16_t unit)
{
    const bool control = unit < 0x20 || (unit >= 0x7F && unit <= 0x9F) || unit == 0x2028 || unit == 0x2029;
    const bool overridesDirection = (unit >= 0x202A && unit <= 0x202E) || (unit >= 0x2066 && unit <= 0x2069);
    return control || overridesDirection;
}

QString partsSummary(const WorldView& world, const Ref& value)
{
    constexpr std::size_t mostShown = 8;
    const bool named = value.type->kind == Kind::Struct;
    const bool isTuple = named && value.childCount() != 0 && value.childName(0) == "0";
    if (!named && value.childCount() > mostShown)
        return Counts::items(value.childCount());
    QStringList parts;
    for (std::size_t i = 0; i < std::min(value.childCount(), mostShown); ++i) {
        const Ref part = value.child(i);
        QString text = valueSummary(world, part);
        if (part.type->kind == Kind::Struct && !variantName(part))
            text = '{' + text + '}';
        parts << (named && !isTuple ? toQt(printable(value.childName(i))) + ": " + text : text);
    }
    if (value.childCount() > mostShown)
        parts << "…";
    return named ? parts.join(", ") : '[' + parts.join(", ") + ']';
}

QString variantSummary(const WorldView& world, const Ref& value)
{
    return toQt(printable(detail::excerpt(variantText(value, [&world](Entity entity) {
        return world.isAlive(entity) ? entityLabel(world, entity) : referenceText(world, entity).toStdString();
    }))));
}

/// Without its type, only their being empty tells the fields that a variant does not carry.
Value withoutEmptyFields(Value value)
{
    if (auto* members = value.as<Value::Object>()) {
        std::erase_if(*members,
                      [](const auto& member) { return member.second.isNull() || member.second == Value(Entity()); });
        for (auto& member : *members)
            member.second = withoutEmptyFields(std::move(member.second));
    }
    return value;
}

} // namespace

std::string printable(std::string_view text)
{
    if (std::ranges::all_of(text, [](char byte) { return byte >= ' ' && byte <= '~'; }))
        return std::string(text);
    QString safe;
    for (const QChar unit : toQt(withOddBytesSpelled(text))) {
        if (unit == '\n')
            safe += "\\n";
        else if (unit == '\t')
            safe += "\\t";
        else if (steersDisplay(unit.unicode()))
            safe += QString("\\u%1").arg(static_cast<int>(unit.unicode()), 4, 16, QChar('0'));
        else
            safe += unit;
    }
    return safe.toStdString();
}

std::string valueJson(const WorldView& world, const Value& value)
{
    // What JSON leaves unescaped can stand only inside its strings, where these escapes mean the same.
    return printable(toJson(value, [&world](Entity entity) { return idText(world, entity); }, OddBytes::SpellOut));
}

std::string valueText(const WorldView& world, const Ref& value)
{
    if (!value)
        return {};
    if (variantName(value) || (value.type->isSequence() && value.childCount() != 0 && variantName(value.child(0))))
        return variantText(value, [&world](Entity entity) { return shownId(world, entity); });
    const Value tree = value.read();
    if (const auto* text = tree.as<std::string>(); text && value.type->kind != Kind::Any)
        return *text;
    if (const auto* entity = tree.as<Entity>())
        return shownId(world, *entity);
    return tree.isNumber() ? numberText(tree) : valueJson(world, tree);
}

QString valueSummary(const WorldView& world, const Ref& value)
{
    if (!value || value.type->isTag())
        return {};
    if (value.type->kind == Kind::Opaque)
        return translated("opaque");
    if (value.type->kind == Kind::Entity)
        return referenceText(world, *static_cast<const Entity*>(value.data));
    if (variantName(value))
        return variantSummary(world, value);
    if (value.type->kind == Kind::Struct || value.type->isSequence())
        return partsSummary(world, value);
    return toQt(printable(detail::excerpt(valueText(world, value))));
}

QString valueSummary(const WorldView& world, const std::optional<Value>& value)
{
    if (!value)
        return "–";
    if (const auto* entity = value->as<Entity>())
        return referenceText(world, *entity);
    if (const Type* any = primitiveType(Kind::Any).get(); variantName({any, &*value})) {
        const Value carried = withoutEmptyFields(*value);
        return variantSummary(world, {any, &carried});
    }
    if (const auto* text = value->as<std::string>())
        return toQt(printable(detail::excerpt(*text)));
    return toQt(printable(detail::excerpt(value->isNumber() ? numberText(*value) : valueJson(world, *value))));
}

QString referenceText(const WorldView& world, Entity entity)
{
    if (entity.isNull())
        return translated("none");
    const QString id = toQt(printable(shownId(world, entity)));
    if (entity.isUnresolved())
        return translated("%1 (not in this world)").arg(id.mid(1));
    if (entity.isPlaceholder())
        return translated("#%1 (not spawned yet)").arg(id);
    if (!world.isAlive(entity))
        return translated("#%1 (dead)").arg(id);
    const std::string_view name = world.nameOf(entity);
    return name.empty() ? '#' + id : QString("%1 (#%2)").arg(toQt(printable(name)), id);
}

QString inactivityText(const WorldView& world, Entity entity)
{
    for (const TypeId type : world.schema().withMeaning(Meaning::Inactive)) {
        if (world.hasType(entity, type))
            return QCoreApplication::translate("ValueText", "Its engine's systems skip it, since it has %1.")
                .arg(toQt(printable(world.schema().displayName(type))));
    }
    return {};
}

ConvertHooks hooksForTypedValues(const WorldView& world, std::function<void(const std::string&)> warn)
{
    ConvertHooks hooks;
    hooks.entity = [&world](const Value& id) {
        if (const auto* entity = id.as<Entity>())
            return *entity;
        return findEntity(world, id.as<std::string>() ? *id.as<std::string>() : describeValue(id));
    };
    hooks.rounded = [warn = std::move(warn)](const FieldPath&, const Value& given, const Value& stored) {
        warn("A field cannot hold " + numberText(given) + " exactly, and holds " + numberText(stored) + '.');
    };
    return hooks;
}

QString plainToolTip(const QString& text)
{
    return text.isEmpty() ? text : "<p style='white-space:pre-wrap'>" + text.toHtmlEscaped() + "</p>";
}

QString plainMenuText(std::string_view text)
{
    return toQt(printable(text)).replace('&', "&&");
}

} // namespace orrery
