#include "plugins/flecs/MendedJson.h"

#include "ecs/base/Text.h"
#include "plugins/flecs/QuickJson.h"

#include <QString>

#include <algorithm>

namespace flecs {

using namespace orrery;

namespace {

// Flecs 4.0 escapes a dot in a path with a single backslash, which JSON does not allow.
constexpr JsonReader::Escapes flecsEscapes = JsonReader::Escapes::AllowBackslashDot;

std::string messageFor(const Mend& mend, std::string_view original)
{
    const std::string json = detail::excerpt(mend.json);
    switch (mend.cause) {
    case Mend::Cause::RawQuote:
    case Mend::Cause::RawEscape:
        return "Flecs did not escape a name or a text as JSON requires; it is read as " + json;
    case Mend::Cause::NotUtf8:
        return "a name or a text is not UTF-8; it is shown as Latin-1, " + json;
    case Mend::Cause::LowestInteger:
        return "Flecs wrote the lowest 64-bit integer as punctuation; it is read as " + json;
    case Mend::Cause::Broken:
        break;
    }
    if (original.empty())
        return "a value is missing";
    return detail::excerpt(QString::fromUtf8(QByteArrayView(original)).simplified().toStdString()) +
           " is not a JSON value, and is left out";
}

} // namespace

MendedJson::MendedJson(const JsonText& text, Tree tree)
    : m_text(text), m_reader(text, std::move(tree), makeQuickParser(), flecsEscapes)
{
}

bool MendedJson::mend(std::size_t from)
{
    if (std::exchange(m_hasLooked, true))
        return false;
    m_mends = findMends(m_text.text(), from);
    if (m_mends.empty())
        return false;
    std::string blanked(m_text.text());
    for (const Mend& mend : m_mends) {
        blanked.replace(mend.span.offset, mend.span.size, mend.span.size, '0');
        if (mend.json.starts_with('"'))
            blanked[mend.span.offset] = blanked[mend.span.offset + mend.span.size - 1] = '"';
    }
    m_blanked.emplace(std::move(blanked));
    return true;
}

std::span<const Mend> MendedJson::mendsIn(TextSpan span) const
{
    const auto offsetOf = [](const Mend& mend) { return mend.span.offset; };
    const auto first = std::ranges::lower_bound(m_mends, span.offset, {}, offsetOf);
    const auto isInside = [span](const Mend& mend) {
        return mend.span.offset + std::max(mend.span.size, 1U) <= span.offset + span.size;
    };
    return {first, std::find_if_not(first, m_mends.end(), isInside)};
}

bool MendedJson::has(Mend::Cause cause, TextSpan within) const
{
    return !m_mends.empty() && std::ranges::count(mendsIn(within), cause, &Mend::cause) != 0;
}

const Node& MendedJson::read(TextSpan span)
{
    const std::span<const Mend> mends = mendsIn(span);
    if (mends.empty())
        return m_reader.read(span);
    std::string json;
    std::uint32_t copied = span.offset;
    for (const Mend& mend : mends) {
        json.append(m_text.text({copied, mend.span.offset - copied})).append(mend.json);
        copied = mend.span.offset + mend.span.size;
    }
    json += m_text.text({copied, span.offset + span.size - copied});
    const JsonText& part = m_part.emplace(std::move(json));
    try {
        return m_partReader.emplace(part, Tree(), nullptr, flecsEscapes)
            .read({0, static_cast<std::uint32_t>(part.text().size())});
    } catch (const OffsetError& error) {
        throw OffsetError(span.offset, error.what());
    }
}

void MendedJson::report(Reading& reading, std::size_t before)
{
    for (; m_reported < m_mends.size() && m_mends[m_reported].span.offset < before; ++m_reported) {
        const Mend& mend = m_mends[m_reported];
        const auto error = [&] { return OffsetError(mend.span.offset, messageFor(mend, m_text.text(mend.span))); };
        const std::string subject = "mend " + std::to_string(static_cast<int>(mend.cause));
        const bool isSerious = mend.cause == Mend::Cause::RawQuote || mend.cause == Mend::Cause::LowestInteger;
        if (mend.cause == Mend::Cause::Broken || (isStrict && isSerious))
            reading.reportDamage(error());
        else if (namesPlaces)
            reading.warnAt(subject, error);
        else
            reading.warn(subject, error().what());
    }
}

} // namespace flecs
