#include "inspector/panels/plots/QuerySeries.h"

#include "inspector/sdk/BackgroundJob.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"

namespace orrery {
namespace {

std::size_t keyCountOf(const QueryTable& table)
{
    return static_cast<std::size_t>(std::ranges::count_if(table.columns, &QueryColumn::isKey));
}

std::span<const Value> cellsOfRow(const QueryTable& table, std::size_t row)
{
    return std::span(table.cells).subspan(row * table.columns.size(), table.columns.size());
}

} // namespace

const Value& QuerySeries::Block::at(std::size_t series, std::size_t index) const
{
    static const Value absent;
    return series < values.size() && index < values[series].size() ? values[series][index] : absent;
}

bool QuerySeries::isOf(const Timeline& timeline, Definitions definitions) const
{
    return m_last == timeline.back()->id() && m_definitions == definitions;
}

void QuerySeries::extend(const Timeline& timeline, Definitions definitions, const std::stop_token& stop)
{
    if (!m_last || m_definitions != definitions || !timeline.holds(*m_last))
        *this = QuerySeries(m_text);
    m_definitions = definitions;
    // The last frame may have gone on since, or been edited.
    const std::uint64_t first = std::max(m_lastFrame, timeline.front()->frame());
    forgetFrom(first);
    m_last = timeline.back()->id();
    m_lastFrame = timeline.back()->frame();
    try {
        m_syntax = parseQuery(m_text);
        read(timeline, first, stop);
    } catch (const NoAnswer& error) {
        addUnanswered(
            {m_open.frames.empty() ? first : std::max(first, m_open.frames.back() + 1), m_lastFrame, error.what()});
    } catch (const QueryError& error) {
        m_error = error.what();
    }
}

void QuerySeries::read(const Timeline& timeline, std::uint64_t firstFrame, const std::stop_token& stop)
{
    SeriesScan how;
    how.firstFrame = firstFrame;
    how.definitions = m_definitions;
    how.stop = stop;
    how.progress = BackgroundJob::reportProgress;
    const auto take = [&](const MomentPtr& moment, const QueryTable& table) {
        // What is left of a frame whose end is lost does not tell how it ended.
        if (!moment->inFrame() || moment->frame() == m_lastFrame)
            addFrame(*moment, table);
    };
    const std::size_t seriesBefore = m_series.size();
    for (const Unanswered& frames : scanSeries(timeline, m_text, how, take))
        addUnanswered(frames);
    // Only a scan from the start checks the names, so a later one shows by a new series that they have come to be.
    if (firstFrame == timeline.front()->frame() || m_series.size() != seriesBefore)
        m_error.clear();
}

void QuerySeries::forgetFrom(std::uint64_t frame)
{
    if (!m_open.frames.empty() && m_open.frames.back() >= frame) {
        m_open.frames.pop_back();
        for (Value::List& values : m_open.values)
            values.resize(std::min(values.size(), m_open.frames.size()));
    }
    std::erase_if(m_unanswered, [frame](const Unanswered& frames) { return frames.firstFrame >= frame; });
    if (!m_unanswered.empty())
        m_unanswered.back().lastFrame = std::min(m_unanswered.back().lastFrame, frame - 1);
}

void QuerySeries::addUnanswered(const Unanswered& frames)
{
    if (!m_unanswered.empty() && m_unanswered.back().lastFrame + 1 >= frames.firstFrame)
        m_unanswered.back().lastFrame = frames.lastFrame;
    else
        m_unanswered.push_back(frames);
}

void QuerySeries::addFrame(const RecordedMoment& moment, const QueryTable& table)
{
    constexpr std::size_t framesInBlock = 256;
    if (m_open.frames.size() == framesInBlock)
        m_full.push_back(std::make_shared<const Block>(std::exchange(m_open, {})));
    m_open.frames.push_back(moment.frame());
    const std::size_t keyCount = keyCountOf(table);
    for (std::size_t index = 0; index < table.rowCount(); ++index) {
        Row* row = rowFor(moment, table, index);
        for (std::size_t column = keyCount; row && column < table.columns.size(); ++column) {
            const QueryColumn& source = table.columns[column];
            addParts({*row, column - keyCount, source.name}, {}, table.at(index, column), source.type.get());
        }
    }
}

/// Null for one that there is no room for, or that has had nothing to show.
QuerySeries::Row* QuerySeries::rowFor(const RecordedMoment& moment, const QueryTable& table, std::size_t index)
{
    const Entity entity = table.isOfEntities ? table.entities[index] : Entity();
    const std::span<const Value> cells = cellsOfRow(table, index);
    const std::span<const Value> keys = cells.first(keyCountOf(table));
    for (Row& row : m_rows) {
        if (row.entity == entity && std::ranges::equal(row.keys, keys))
            return &row;
    }
    if (std::ranges::all_of(cells.subspan(keys.size()), &Value::isNull))
        return nullptr;
    if (m_rows.size() == mostRows) {
        m_lacksRows = true;
        return nullptr;
    }
    QStringList labels;
    if (table.isOfEntities)
        labels << referenceText(moment, entity);
    for (std::size_t key = 0; key < keys.size(); ++key)
        labels << toQt(printable(table.columns[key].name)) + " = " + valueSummary(moment, std::optional(keys[key]));
    return &m_rows.emplace_back(Row{entity, {keys.begin(), keys.end()}, labels.join(", ")});
}

void QuerySeries::addParts(const Cell& cell, const std::string& part, const Value& value, const Type* type)
{
    const auto* list = value.as<Value::List>();
    const auto* text = value.as<std::string>();
    if (const auto* object = value.as<Value::Object>()) {
        if (object->empty())
            addValue(cell, part, true, true);
        for (const auto& [name, member] : *object) {
            const Field* field = type && type->kind == Kind::Struct ? type->field(name) : nullptr;
            const bool namesVariant = name == "enum" && member.as<std::string>();
            addParts(cell, namesVariant ? part : (part + '.').append(name), member,
                     field ? field->type.get() : nullptr);
        }
    } else if (list) {
        for (std::size_t i = 0; i < std::min(list->size(), mostSeries + 1); ++i)
            addParts(cell, part + '.' + std::to_string(i), (*list)[i], type ? type->element.get() : nullptr);
    } else if (text && (!type || type->kind == Kind::Any) && containsNonFinite(value)) {
        addValue(cell, part, parseNumber(*text).value_or(value), false);
    } else if (!value.isNull()) {
        addValue(cell, part, value, !value.isNumber() || (type && type->hasConstants()));
    }
}

void QuerySeries::addValue(const Cell& cell, const std::string& part, Value value, bool isState)
{
    auto found = cell.row.series.find({cell.column, part});
    if (found == cell.row.series.end()) {
        if (m_series.size() == mostSeries) {
            m_lacksSeries = true;
            return;
        }
        found = cell.row.series.emplace(std::pair(cell.column, part), m_series.size()).first;
        m_series.push_back({nameOf(cell, part), cell.column, isState});
    }
    Series& series = m_series[found->second];
    if (series.isLane && series.states.size() < categoryCount && std::ranges::count(series.states, value) == 0)
        series.states.push_back(value);
    m_open.values.resize(m_series.size());
    Value::List& values = m_open.values[found->second];
    values.resize(m_open.frames.size());
    values.back() = std::move(value);
}

QString QuerySeries::nameOf(const Cell& cell, const std::string& part) const
{
    QString name = toQt(printable(cell.heading + part));
    if (!cell.row.entity.isNull())
        return tr("%1 of %2").arg(name, cell.row.label);
    // Two counts differ only in what they count.
    QuerySyntax matches;
    matches.terms = m_syntax.terms;
    matches.conditions = m_syntax.conditions;
    if (const std::string among = toText(matches); !among.empty() && m_syntax.columns.at(cell.column).name.empty())
        name = tr("%1 of %2").arg(name, toQt(printable(among)));
    return cell.row.label.isEmpty() ? name : tr("%1, for %2").arg(name, cell.row.label);
}

const Value* QuerySeries::valueAt(std::size_t series, std::uint64_t frame) const
{
    const Value* found = nullptr;
    forEach(series, frame, frame, [&found](std::uint64_t, const Value& value) { found = &value; });
    return found;
}

void QuerySeries::forEach(std::size_t series, std::uint64_t first, std::uint64_t last, const Visitor& visit) const
{
    const auto goThrough = [&](const Block& block) {
        auto frame = std::ranges::lower_bound(block.frames, first);
        for (; frame != block.frames.end() && *frame <= last; ++frame)
            visit(*frame, block.at(series, static_cast<std::size_t>(frame - block.frames.begin())));
        return frame == block.frames.end();
    };
    auto block = std::ranges::lower_bound(m_full, first, {}, [](const auto& full) { return full->frames.back(); });
    for (; block != m_full.end(); ++block) {
        if (!goThrough(**block))
            return;
    }
    goThrough(m_open);
}

QStringList QuerySeries::notes() const
{
    constexpr std::size_t mostListed = 2;
    if (!m_error.empty())
        return {toQt(printable(m_error)) + '.'};
    QStringList lines;
    for (std::size_t i = 0; i < std::min(m_unanswered.size(), mostListed); ++i)
        lines << toQt(printable(m_unanswered[i].text())) + '.';
    if (m_unanswered.size() > mostListed)
        lines << tr("Nor for some later frames, up to %1.").arg(m_unanswered.back().lastFrame);
    if (m_lacksRows)
        lines << tr("Only its first %1 entities or groups are plotted. Narrow it, or select a total.").arg(mostRows);
    if (m_lacksSeries)
        lines << tr("Only its first %1 series are plotted. Select fewer fields.").arg(mostSeries);
    if (m_series.empty() && lines.isEmpty())
        lines << tr("It has no value in any frame.");
    return lines;
}

} // namespace orrery
