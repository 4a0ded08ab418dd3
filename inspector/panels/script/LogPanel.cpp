#include "inspector/panels/script/LogPanel.h"

#include "inspector/sdk/HistoryText.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/OutlineView.h"

#include <QVBoxLayout>

namespace orrery {

/// It keeps no world, since a long history's lie on disk.
// NOLINTNEXTLINE(misc-use-internal-linkage): a class of the header has some.
struct PrintingMoment {
    std::uint64_t position = 0;
    std::uint64_t frame = 0;
    std::vector<LogLine> log;
    QStringList entities; ///< As they were called then.
};

using Printings = std::vector<std::pair<std::size_t, std::shared_ptr<const PrintingMoment>>>; // With their first rows.

namespace {

OutlineRow logRow(Session& session, const Printings& moments, std::size_t row, std::uint64_t now)
{
    const auto& [firstRow, found] =
        *std::prev(std::ranges::upper_bound(moments, row, {}, &Printings::value_type::first));
    const PrintingMoment& moment = *found;
    const LogLine& line = moment.log[row - firstRow];
    return {.cells = {QString::number(moment.frame), toQt(printable(line.system)),
                      moment.entities.at(static_cast<qsizetype>(row - firstRow)), toQt(printable(line.text))},
            .tone = moment.position > now ? OutlineRow::Tone::Muted : OutlineRow::Tone::Plain,
            .entity = line.entity,
            .onClick = [&session, position = moment.position] { session.submit(request::Seek{position}); }};
}

} // namespace

struct LogPanel::Lines {
    Printings moments; ///< The newest first.
    std::size_t count = 0;
    MomentId last; ///< Of the timeline that they are from.
    std::size_t size = 0;

    /// Reads only what has been added, if the timeline still has all that `known` is from.
    static std::shared_ptr<const Lines> of(const Timeline& timeline, const std::shared_ptr<const Lines>& known,
                                           const std::stop_token& stop)
    {
        const bool goesOn =
            known && timeline.holds(known->last) && timeline.indexAt(known->last.position) + 1 == known->size;
        if (goesOn && known->size == timeline.size())
            return known;
        const auto lines = std::make_shared<Lines>(Lines{{}, 0, timeline.back()->id(), timeline.size()});
        const auto add = [&lines](const std::shared_ptr<const PrintingMoment>& moment) {
            lines->moments.emplace_back(std::exchange(lines->count, lines->count + moment->log.size()), moment);
        };
        const auto names = [](const RecordedMoment& facts) {
            const std::span types = facts.schema().withRole(Role::Intrinsic);
            return Interest::Types(std::in_place, types.begin(), types.end());
        };
        timeline.scan(
            {{Interest::Sign::Log, names}, goesOn ? known->size : 0, timeline.size(), Direction::Backwards, stop},
            [&](const MomentPtr&, const MomentPtr& moment) {
                PrintingMoment printing{moment->position, moment->frame(), moment->log, {}};
                for (const LogLine& line : moment->log)
                    printing.entities << (line.entity.isNull() ? QString() : referenceText(*moment, line.entity));
                if (!printing.log.empty())
                    add(std::make_shared<const PrintingMoment>(std::move(printing)));
                return true;
            });
        for (std::size_t i = 0; goesOn && i < known->moments.size(); ++i)
            add(known->moments[i].second);
        return lines;
    }
};

LogPanel::LogPanel(Session& session)
    : Panel(session),
      m_view(new OutlineView(session, "log", tr("Log"), {tr("Frame"), tr("System"), tr("Entity"), tr("Text")},
                             {"0000000", QString(16, '0'), QString(16, '0'), ""})),
      m_job(errorReporter())
{
    setShareWhilePlaying(m_job, detailShare);
    column().addWidget(m_view);
    connect(&session, &Session::worldOpened, this, [this] { m_job.cancel(); });
}

void LogPanel::refresh()
{
    m_job.refresh([this, timeline = session().moment().timeline, known = m_lines,
                   now = session().moment().recorded()->position](const std::stop_token& stop) {
        const std::shared_ptr<const Lines> lines = Lines::of(timeline, known, stop);
        const bool isThinned = timeline.firstUnbroken() != 0 && lines->count != 0;
        const QString warning = tr("%1: lines there may be missing.").arg(gapText(timeline));
        return [=, this] {
            m_lines = lines;
            const auto makeRow = [=, this](std::size_t row) {
                return row == lines->count ? OutlineRow{{warning}, OutlineRow::Tone::Warning}
                                           : logRow(session(), lines->moments, row, now);
            };
            m_view->showRows(OutlineRow().withChildren(lines->count + (isThinned ? 1 : 0), makeRow),
                             tr("What scripts and games print appears here."));
        };
    });
}

} // namespace orrery
