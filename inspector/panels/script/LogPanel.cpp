#include "inspector/panels/script/LogPanel.h"

#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/OutlineView.h"

#include <QVBoxLayout>

namespace orrery {
namespace {

struct PrintingMoment {
    MomentPtr moment;
    std::size_t firstRow = 0;
};

OutlineRow logRow(Session& session, const std::vector<PrintingMoment>& moments, std::size_t row, std::uint64_t now)
{
    const PrintingMoment& found = *std::prev(std::ranges::upper_bound(moments, row, {}, &PrintingMoment::firstRow));
    const RecordedMoment& moment = *found.moment;
    const LogLine& line = moment.log[row - found.firstRow];
    return {.cells = {QString::number(moment.frame()), toQt(printable(line.system)),
                      line.entity.isNull() ? QString() : referenceText(moment, line.entity),
                      toQt(printable(line.text))},
            .tone = moment.position > now ? OutlineRow::Tone::Muted : OutlineRow::Tone::Plain,
            .entity = line.entity,
            .onClick = [&session, position = moment.position] { session.submit(request::Seek{position}); }};
}

} // namespace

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
    m_job.refresh([this, timeline = session().moment().timeline,
                   now = session().moment().recorded()->position](const std::stop_token& stop) {
        const auto moments = std::make_shared<std::vector<PrintingMoment>>();
        std::size_t count = 0;
        for (std::size_t i = timeline.size(); i-- > 0 && !stop.stop_requested();) {
            if (!timeline[i]->log.empty())
                moments->push_back({timeline[i], std::exchange(count, count + timeline[i]->log.size())});
        }
        const bool isThinned = timeline.firstUnbroken() != 0 && count != 0;
        const QString warning = tr("History before frame %1 is thinned: lines there may be missing.")
                                    .arg(timeline[timeline.firstUnbroken()]->frame());
        return [=, this] {
            const auto makeRow = [=, this](std::size_t row) {
                return row == count ? OutlineRow{{warning}, OutlineRow::Tone::Warning}
                                    : logRow(session(), *moments, row, now);
            };
            m_view->showRows(OutlineRow().withChildren(count + (isThinned ? 1 : 0), makeRow),
                             tr("What scripts print appears here."));
        };
    });
}

} // namespace orrery
