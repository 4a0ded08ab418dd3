#include "inspector/widgets/define/TypeSpelling.h"

#include "ecs/base/Error.h"
#include "ecs/base/Text.h"
#include "inspector/sdk/ValueText.h"

#include <QRegularExpression>

namespace orrery {
namespace {

std::int64_t constantAfter(const std::vector<Constant>& earlier, Kind kind)
{
    if (earlier.empty())
        return kind == Kind::Flags ? 1 : 0;
    const auto last = static_cast<std::uint64_t>(earlier.back().value);
    return static_cast<std::int64_t>(kind == Kind::Flags ? std::max<std::uint64_t>(last << 1U, 1) : last + 1);
}

std::vector<Constant> parseConstants(const QString& text, Kind kind)
{
    std::vector<Constant> constants;
    for (const QString& part : text.split(',')) {
        const QString name = part.section('=', 0, 0).trimmed();
        bool isValid = !name.isEmpty();
        std::int64_t value = constantAfter(constants, kind);
        if (isValid && part.contains('='))
            value = part.section('=', 1).trimmed().toLongLong(&isValid);
        if (!isValid)
            throw Error("expected a name, or a name = a whole number, found " +
                        detail::inQuotes(part.trimmed().toStdString()));
        constants.push_back({name.toStdString(), value});
    }
    return constants;
}

} // namespace

QString spellType(const Type& type)
{
    if (type.kind == Kind::List)
        return "list of " + spellType(*type.element);
    if (type.kind == Kind::Array)
        return "array of " + QString::number(type.count) + ' ' + spellType(*type.element);
    QString text = toQt(kindName(type.kind));
    if (!type.hasConstants())
        return text;
    if (type.element->kind != usualInteger(type.kind))
        text += " of " + toQt(kindName(type.element->kind));
    QStringList names;
    std::vector<Constant> earlier;
    for (const Constant& constant : type.constants) {
        names << toQt(constant.name) + (constant.value == constantAfter(earlier, type.kind)
                                            ? ""
                                            : " = " + QString::number(constant.value));
        earlier = {constant};
    }
    return text + " (" + names.join(", ") + ')';
}

TypePtr parseTypeSpelling(const QString& text, std::vector<Field> fields)
{
    static const QRegularExpression sequence(R"(^(?:list\s+of|array\s+of\s+(\d{1,9}))\s+(.+)$)");
    static const QRegularExpression choice(R"(^(enum|flags)(?:\s+of\s+([iu](?:8|16|32|64)))?\s*\((.*)\)$)");
    constexpr qsizetype deepest = 32;
    const QString spelling = text.trimmed();
    if (const QRegularExpressionMatch parts = sequence.match(spelling);
        parts.hasMatch() && spelling.count("of") <= deepest) {
        const TypePtr element = parseTypeSpelling(parts.captured(2), std::move(fields));
        return parts.captured(1).isEmpty() ? listType(element) : arrayType(element, parts.captured(1).toULongLong());
    }
    if (spelling == "struct")
        return structType(std::move(fields));
    if (!fields.empty())
        throw Error("only a struct has fields inside it");
    if (const QRegularExpressionMatch parts = choice.match(spelling); parts.hasMatch()) {
        const Kind kind = parts.captured(1) == "enum" ? Kind::Enum : Kind::Flags;
        return (kind == Kind::Enum ? enumType : flagsType)(
            parseConstants(parts.captured(3), kind),
            parseKind(parts.captured(2).toStdString()).value_or(usualInteger(kind)));
    }
    if (const std::optional<Kind> kind = parseKind(spelling.toStdString()); kind && *kind <= Kind::Opaque)
        return primitiveType(*kind);
    throw Error(detail::inQuotes(spelling.toStdString()) +
                " is no type; try f32, string, list of i32, array of 3 f32 or enum (Red, Blue)");
}

const Type& innermostType(const Type& type)
{
    const Type* inner = &type;
    while (inner->isSequence())
        inner = inner->element.get();
    return *inner;
}

} // namespace orrery
