#include "inspector/games/FieldFinder.h"

#include "ecs/base/Bytes.h"
#include "inspector/sdk/ValueText.h"

namespace orrery {
namespace {

TypeQuestion readQuestion(std::string_view payload)
{
    detail::ByteReader in(payload);
    TypeQuestion question{std::string(in.text())};
    question.size = in.varint() - 1;
    question.vtable = in.varint();
    question.holder = in.text();
    for (const QString& handle : toQt(std::string(in.text())).split(';', Qt::SkipEmptyParts))
        question.handles.push_back(handle.toStdString());
    question.idSize = in.varint();
    while (in.left() != 0)
        question.leftOut.emplace_back(in.text());
    return question;
}

} // namespace

std::string FieldFinder::answer(int process, std::string_view question)
{
    const TypeQuestion asked = readQuestion(question);
    const TypeLayout layout = debugInfo(process).find(asked);
    const QString name = toQt(printable(layout.name.empty() ? asked.symbol : layout.name));
    if (layout.lacksDebugInfo && asked.leftOut.empty())
        m_withoutInfo << name;
    else if (!layout.problem.empty() && asked.leftOut.empty())
        m_notices.push_back({Notice::Level::Info, tr("%1 shows no fields: %2.").arg(name, toQt(layout.problem))});

    detail::ByteWriter out;
    out.text(layout.name);
    out.varint(layout.size + 1);
    out.text(layout.fields);
    for (const orrery_part& part : layout.parts) {
        for (const std::size_t number :
             std::array<std::size_t, 5>{part.kind, part.offset, part.size, part.first_bit, part.bit_count})
            out.varint(number);
    }
    return std::move(out.bytes);
}

std::string FieldFinder::nameFunction(int process, std::string_view question)
{
    detail::ByteWriter out;
    out.text(debugInfo(process).functionAt(detail::ByteReader(question).varint()));
    return std::move(out.bytes);
}

std::vector<Notice> FieldFinder::takeNotices()
{
    constexpr qsizetype mostNamed = 5;
    if (const QStringList types = std::exchange(m_withoutInfo, {}); !types.isEmpty()) {
        const QString names = types.mid(0, mostNamed).join(", ");
        m_notices.push_back(
            {Notice::Level::Warning,
             tr("The game has no debug info for %1, so no fields are shown. Compile it with -g, and do not strip it.")
                 .arg(types.size() > mostNamed ? tr("%1 and %2 more").arg(names).arg(types.size() - mostNamed)
                                               : names)});
    }
    return std::exchange(m_notices, {});
}

} // namespace orrery
