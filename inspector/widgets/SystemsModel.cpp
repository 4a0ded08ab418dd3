#include "inspector/widgets/SystemsModel.h"

#include "ecs/base/Error.h"
#include "ecs/base/Text.h"
#include "ecs/query/TextQuery.h"
#include "inspector/analysis/sweep/SettingChanges.h"
#include "inspector/sdk/Edit.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"
#include "inspector/widgets/QueuedChanges.h"

#include <QFont>
#include <QMimeData>
#include <QString>
#include <QStringList>

namespace orrery {
namespace {

constexpr const char* systemMimeType = "application/x-orrery-system";

/// Reads what `paceText` writes, and a bare number as a rate. Throws an Error that lists the forms.
edit::PaceSystem parsePace(std::string system, const QString& text)
{
    edit::PaceSystem change{std::move(system)};
    for (const QString& piece : text.toLower().remove(' ').split(',', Qt::SkipEmptyParts)) {
        const std::string part = piece.toStdString();
        const auto rate = detail::parseExactly<std::uint32_t>(part.substr(part.starts_with("1/") ? 2 : 0));
        const auto seconds =
            part.ends_with('s') ? detail::parseExactly<double>(part.substr(0, part.size() - 1)) : std::nullopt;
        if (part == "once")
            change.once = true;
        else if (rate)
            change.pace.rate = *rate;
        else if (seconds)
            change.pace.interval = *seconds;
        else
            throw Error("A pace is \"1/3\" for every third turn, \"0.5 s\" for an interval, \"once\", or nothing for "
                        "every turn; " +
                        detail::inQuotes(part) + " is none of those.");
    }
    return change;
}

/// Null when the system has no query, or one that this world cannot evaluate. It leaves out terms that need its code.
std::optional<Filter> mainFilterOf(const WorldView& world, const SystemInfo& system)
{
    try {
        std::vector<Filter> filters;
        for (const PublishedQuery& query : system.mainQueries(world.info().provenance.queries))
            filters.push_back(compileQuery(world, query.text, QueryUse::System).filter);
        if (filters.empty())
            return std::nullopt;
        return filters.size() == 1 ? std::move(filters.front()) : Filter::of(Filter::Op::Any, std::move(filters));
    } catch (const QueryError&) {
        return std::nullopt;
    }
}

/// Adds the system's count unless it is there. False if it cannot be counted.
bool countInto(MatchCounts& counts, const Snapshot& world, const SystemInfo& system)
try {
    if (counts.contains(system.name))
        return true;
    const std::optional<Filter> filter = mainFilterOf(world, system);
    if (filter)
        counts[system.name] = selectRows(world, *filter).count();
    return filter.has_value();
} catch (const NoAnswer&) {
    return false;
}

} // namespace

MatchCounts countMatches(const Snapshot& world, const std::stop_token& stop)
{
    MatchCounts counts;
    for (const SystemInfo& system : world.schedule().systems) {
        if (!stop.stop_requested())
            countInto(counts, world, system);
    }
    return counts;
}

void SystemsModel::setMoment(const Moment& moment, MatchCounts counts)
{
    const std::vector<SystemInfo>& fresh = moment.world->schedule().systems;
    const auto adopt = [&] {
        m_moment = moment;
        m_matchCounts = std::move(counts);
    };
    if (std::ranges::equal(fresh, schedule().systems, {}, &SystemInfo::name, &SystemInfo::name)) {
        adopt();
        Q_EMIT dataChanged(index(0, 0), index(rowCount({}) - 1, columnCount({}) - 1));
    } else if (std::ranges::is_permutation(fresh, schedule().systems, {}, &SystemInfo::name, &SystemInfo::name)) {
        Q_EMIT layoutAboutToBeChanged();
        const QModelIndexList before = persistentIndexList();
        QModelIndexList after;
        for (const QModelIndex& old : before) {
            const SystemInfo* system = systemAt(old.row());
            after << (system ? old.siblingAtRow(
                                   static_cast<int>(moment.world->schedule().find(system->name) - fresh.data()))
                             : old);
        }
        adopt();
        changePersistentIndexList(before, after);
        Q_EMIT layoutChanged();
    } else {
        beginResetModel();
        adopt();
        endResetModel();
    }
}

const SystemInfo* SystemsModel::systemAt(int row) const
{
    return row >= 0 && row < std::ssize(schedule().systems) ? &schedule().systems[static_cast<std::size_t>(row)]
                                                            : nullptr;
}

int SystemsModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(schedule().systems.size()) + 1;
}

QVariant SystemsModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const SystemInfo* system = systemAt(index.row());
    const bool isName = index.column() == NameColumn;
    switch (role) {
    case Qt::DisplayRole:
    case Qt::EditRole:
        if (system)
            return text(*system, index.column());
        if (const std::size_t queued = listedChangeCount(*m_moment.world); index.column() == RowsColumn && queued != 0)
            return tr("%1 queued").arg(queued);
        return isName ? tr("End of frame") : QVariant();
    case Qt::CheckStateRole:
        if (!isName || !system || !system->schedule.empty()) // Only the game decides what a schedule runs.
            return {};
        return system->settings.enabled ? Qt::Checked : Qt::Unchecked;
    case Qt::DecorationRole:
        return isName ? decoration(system) : QVariant();
    case Qt::ForegroundRole:
        if (system && isBroken(*system))
            return errorColor();
        return !system || !system->canRun() || !system->skipReason.empty() ? mutedColor() : QVariant();
    case Qt::FontRole: {
        QFont font;
        font.setBold(isName && isNext(system));
        font.setItalic(system == nullptr);
        return font;
    }
    case Qt::TextAlignmentRole:
        return index.column() == RowsColumn || index.column() == BatchColumn
                   ? static_cast<int>(Qt::AlignRight | Qt::AlignVCenter)
                   : QVariant();
    case Qt::ToolTipRole:
        return system && index.column() == RowsColumn ? tr("Rows: how many entities its query matches")
                                                      : toolTip(system);
    default:
        return {};
    }
}

QVariant SystemsModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole)
        return {};
    return QStringList{
        tr("System"), hasSchedules() ? tr("Schedule") : tr("Phase"), tr("Pace"), tr("Rows"), tr("Batch"), tr("Writes"),
        tr("Reads")}
        .value(section);
}

Qt::ItemFlags SystemsModel::flags(const QModelIndex& index) const
{
    if (!index.isValid())
        return Qt::ItemIsDropEnabled;
    Qt::ItemFlags flags = QAbstractTableModel::flags(index);
    if (const SystemInfo* system = systemAt(index.row())) {
        flags.setFlag(Qt::ItemIsDragEnabled, m_session.whyNot(Ability::Restructure).isEmpty());
        flags.setFlag(Qt::ItemIsUserCheckable, index.column() == NameColumn && system->schedule.empty());
        const bool isSetting = index.column() == PhaseColumn || index.column() == PaceColumn ||
                               (index.column() == BatchColumn && system->settings.batchSize);
        flags.setFlag(Qt::ItemIsEditable, isSetting && m_session.whyNot(Ability::Restructure).isEmpty());
    }
    return flags;
}

bool SystemsModel::setData(const QModelIndex& index, const QVariant& value, int role)
{
    const SystemInfo* system = systemAt(index.row());
    if (!system || (role != Qt::CheckStateRole && !flags(index).testFlag(Qt::ItemIsEditable)))
        return false;
    if (index.column() == PaceColumn)
        return setPace(*system, value.toString());
    const std::string typed = value.toString().trimmed().toStdString();
    edit::ConfigureSystem change{system->name};
    QString expected;
    if (role == Qt::CheckStateRole) {
        change.enabled = value.toInt() == Qt::Checked;
    } else if (index.column() == PhaseColumn) {
        change.phase = parsePhase(typed);
        expected = tr("A phase is a name such as OnUpdate, or a whole number");
    } else {
        change.batchSize = detail::parseExactly<std::uint32_t>(typed);
        expected = tr("A batch size is a number of rows, or 0 for a single batch");
    }
    if (!change.enabled && !change.phase && !change.batchSize) {
        m_session.notify(Notice::Level::Error, tr("%1; \"%2\" is neither.").arg(expected, value.toString()));
        return false;
    }
    m_session.apply(change);
    return true;
}

QStringList SystemsModel::mimeTypes() const
{
    return {systemMimeType};
}

QMimeData* SystemsModel::mimeData(const QModelIndexList& indexes) const
{
    const SystemInfo* system = systemAt(indexes.value(0).row());
    if (!system)
        return nullptr;
    auto* dragged = new QMimeData;
    dragged->setData(systemMimeType, QByteArray::fromStdString(system->name));
    return dragged;
}

bool SystemsModel::dropMimeData(const QMimeData* data, Qt::DropAction /*action*/, int row, int /*column*/,
                                const QModelIndex& /*parent*/)
{
    const std::string name = data->data(systemMimeType).toStdString();
    const int from = rowOf(name);
    const auto count = static_cast<int>(schedule().systems.size());
    const int gap = row < 0 ? count : std::min(row, count);
    if (const int to = gap > from ? gap - 1 : gap; from >= 0 && to != from)
        m_session.apply(edit::MoveSystem{name, static_cast<std::size_t>(to)});
    return from >= 0;
}

int SystemsModel::rowOf(std::string_view system) const
{
    const SystemInfo* found = schedule().find(system);
    return found ? static_cast<int>(found - schedule().systems.data()) : -1;
}

bool SystemsModel::hasSchedules() const
{
    return std::ranges::any_of(schedule().systems, [](const SystemInfo& system) { return !system.schedule.empty(); });
}

bool SystemsModel::setPace(const SystemInfo& system, const QString& text)
{
    try {
        m_session.apply(parsePace(system.name, text));
        return true;
    } catch (const Error& error) {
        m_session.notify(Notice::Level::Error, toQt(error.what()));
        return false;
    }
}

bool SystemsModel::isNext(const SystemInfo* system) const
{
    return m_moment.nextSystem() == system && m_moment.recorded()->cause.kind != Cause::Kind::Sample;
}

bool SystemsModel::isBroken(const SystemInfo& system) const
{
    return !system.failure.empty() ||
           (!system.problem.empty() && m_moment.recorded()->cause.kind != Cause::Kind::Sample);
}

QString SystemsModel::text(const SystemInfo& system, int column) const
{
    switch (column) {
    case NameColumn:
        return toQt(printable(system.name));
    case PhaseColumn:
        return toQt(printable(system.stage()));
    case PaceColumn:
        return paceText(system.settings.pace, system.settings.once);
    case RowsColumn:
        return rowsText(system);
    case BatchColumn:
        return system.settings.batchSize ? QString::number(*system.settings.batchSize) : QString("–");
    default:
        if (system.isSync)
            return column == WritesColumn ? tr("what is queued") : QString();
        return system.access.exclusive ? tr("anything")
                                       : typeNames(column == WritesColumn ? system.access.writes : system.access.reads);
    }
}

QString SystemsModel::rowsText(const SystemInfo& system) const
{
    if (!countInto(m_matchCounts, *m_moment.world, system)) {
        // A game may tell the count, though not the query.
        const auto run = std::ranges::find(m_moment.trace->runs, system.name, &SystemRun::name);
        return run == m_moment.trace->runs.end() || run->rows == 0 ? QString("–") : QString::number(run->rows);
    }
    const QString count = QString::number(m_matchCounts[system.name]);
    const bool isExact = std::ranges::all_of(system.mainQueries(m_moment.world->info().provenance.queries),
                                             [](const PublishedQuery& query) { return query.needsCode.empty(); });
    return isExact ? count : "≤" + count;
}

QString SystemsModel::typeNames(const std::vector<TypeId>& types) const
{
    QStringList names;
    for (const TypeId type : types)
        names << toQt(printable(m_moment.world->schema().displayName(type)));
    return names.join(", ");
}

QString SystemsModel::toolTip(const SystemInfo* system) const
{
    if (!system)
        return plainToolTip(tr("Applies queued commands, then destroys the entities that are queued for it."));
    QStringList lines{toQt(system->name)};
    if (!system->path.empty() && system->path != system->name)
        lines << toQt(system->path);
    if (!system->schedule.empty())
        lines << tr("Schedule: %1").arg(toQt(system->schedule));
    if (!system->skipReason.empty())
        lines << tr("Did not run: %1").arg(toQt(system->skipReason));
    if (isNext(system))
        lines << (m_moment.pause ? tr("Paused at a line") : tr("About to run"));
    if (!system->problem.empty())
        lines << tr("Cannot run: %1").arg(toQt(system->problem));
    if (!system->failure.empty())
        lines << tr("Disabled because it failed: %1").arg(toQt(system->failure));
    for (const PublishedQuery& query : system->queries) {
        lines << tr("Query: %1").arg(toQt(query.text));
        for (const std::string& term : query.needsCode)
            lines << tr("    and %1, which cannot be evaluated here").arg(toQt(term));
    }
    if (system->settings.once)
        lines << tr("It is removed after it has run.");
    if (const auto paced = schedule().phases.find(system->settings.phase); paced != schedule().phases.end())
        lines << tr("Its phase has a pace of its own: %1").arg(paceText(paced->second.pace, false));
    if (!schedule().isDue(*system) && !system->passed)
        lines << tr("It is not due in this frame.");
    if (!system->settings.group.empty())
        lines << tr("Worker group: %1").arg(toQt(system->settings.group));
    if (!system->access.entityTypes.empty())
        lines << tr("Adds and removes: %1").arg(toQt(detail::joined(system->access.entityTypes, ", ")));
    if (const QString writes = text(*system, WritesColumn); !writes.isEmpty())
        lines << tr("Writes: %1").arg(writes);
    if (const QString reads = text(*system, ReadsColumn); !reads.isEmpty())
        lines << tr("Reads: %1").arg(reads);
    if (!system->settings.batchSize && system->schedule.empty())
        lines << tr("It does not split its rows into batches.");
    return plainToolTip(lines.join('\n'));
}

QVariant SystemsModel::decoration(const SystemInfo* system) const
{
    if (system && isBroken(*system))
        return namedIcon("warning", errorColor());
    const auto stopsHere = [system](const Breakpoint& breakpoint) {
        return breakpoint.enabled && breakpoint.kind <= Breakpoint::Kind::AfterSystem &&
               breakpoint.text == system->name;
    };
    if (system && std::ranges::any_of(m_session.breakpoints(), stopsHere))
        return namedIcon(isNext(system) ? "play" : "breakpoint", errorColor());
    return namedIcon(isNext(system) ? "play" : "swatch", system ? systemColor(schedule(), system->name) : mutedColor());
}

} // namespace orrery
