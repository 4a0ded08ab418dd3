#include "inspector/panels/changes/SpreadView.h"

#include "inspector/analysis/desync/DivergenceText.h"
#include "inspector/panels/changes/SpreadChart.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Controls.h"
#include "inspector/widgets/OutlineView.h"

#include <QBoxLayout>
#include <QLabel>
#include <QToolButton>

#include <algorithm>

namespace orrery {

SpreadView::SpreadView(Session& session)
    : m_session(session),
      m_earlier(makeAction(*this, "left", tr("Earlier Frame"), {}, [this] { step(Direction::Backwards); })),
      m_later(makeAction(*this, "right", tr("Later Frame"), {}, [this] { step(Direction::Forwards); })),
      m_blame(makeAction(*this, "history", tr("Blame It"), {},
                         [this] {
                             pickReach(m_reach.value_or(0));
                             if (const std::optional<Subject> field = subject())
                                 showBlame(*field);
                         })),
      m_summary(makePlainLabel("spreadSummary")), m_chart(new SpreadChart),
      m_reached(new OutlineView(session, "reached", tr("The fields in the order that they came to differ"),
                                {tr("Reaches"), tr("Frame"), tr("By")}, {"", "0000 (0000)", QString(11, '0')}))
{
    m_reached->setRootIsDecorated(false);
    auto* bar = new QHBoxLayout;
    bar->setSpacing(2);
    for (QAction* action : {m_earlier, m_later, m_blame}) {
        QToolButton* button = makeTextButton(action);
        button->setToolButtonStyle(action == m_blame ? Qt::ToolButtonTextBesideIcon : Qt::ToolButtonIconOnly);
        bar->addWidget(button);
    }
    bar->addWidget(m_summary, 1);
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins({});
    grid->setVerticalSpacing(0);
    grid->setHorizontalSpacing(2);
    grid->addWidget(m_chart, 0, 0);
    grid->addWidget(m_reached, 0, 1);
    grid->addLayout(bar, 1, 0, 1, 2);
    grid->setRowStretch(0, 1);
    grid->setColumnStretch(0, 1);
    grid->setColumnStretch(1, 1);
    for (QWidget* half : std::initializer_list<QWidget*>{m_chart, m_reached})
        half->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    connect(m_chart, &SpreadChart::placePicked, this, &SpreadView::pickFrame);
    hide();
}

void SpreadView::clear()
{
    hide();
    m_runs.reset();
    m_reach.reset();
    m_chart->showRuns(nullptr, 0);
    m_reached->showRows({});
}

void SpreadView::showRuns(std::shared_ptr<const RunComparison> runs, std::optional<std::size_t> ownSide,
                          bool isSameQuestion)
{
    const auto isHere = [this](const auto& one) { return one.place.positions == m_place.positions; };
    const bool stays = isSameQuestion && m_runs &&
                       (m_reach ? *m_reach < runs->reached.size() && isHere(runs->reached[*m_reach])
                                : std::ranges::any_of(runs->spread, isHere));
    m_runs = std::move(runs);
    m_ownSide = ownSide;
    if (!stays)
        m_reach = 0;
    m_place = m_reach ? m_runs->reached[*m_reach].place : std::ranges::find_if(m_runs->spread, isHere)->place;
    const std::size_t side = ownSide.value_or(0);
    m_summary->setText(spreadText(*m_runs, side));
    m_chart->showRuns(m_runs, side);
    m_reached->showRows(OutlineRow().withChildren(m_runs->reached.size(), [this, all = m_runs, side](std::size_t i) {
        const Reach& one = all->reached[i];
        const QString entity = toQt(printable(one.entityText));
        const QString frame = QString::number(frameIn(*all, one.place.frame, side));
        const QString recorded = recordedFrameText(*all, one.place, side);
        return OutlineRow{
            .cells = {one.field.empty() ? tr("%1 is in one run only").arg(entity) : toQt(printable(one.field)),
                      recorded.isEmpty() ? frame : tr("%1 (%2)").arg(frame, recorded), reachAuthorText(one)},
            .onClick = [this, i] { pickReach(i); }};
    }));
    show();
    showPlace();
}

void SpreadView::pick(const RunPlace& place, std::optional<std::size_t> reach)
{
    m_place = place;
    m_reach = reach;
    goThere();
    showPlace();
}

void SpreadView::pickReach(std::size_t index)
{
    if (m_runs && index < m_runs->reached.size())
        pick(m_runs->reached[index].place, index);
}

/// A frame that ends alike may still be the one in which the runs parted.
void SpreadView::pickFrame(const RunPlace& place)
{
    const RunPlace first = m_runs->reached.front().place;
    if (place.step == first.step || (place.frame == first.frame && m_runs->spread.front().fields == 0))
        pick(first, 0);
    else
        pick(place, std::nullopt);
}

void SpreadView::step(Direction direction)
{
    const std::vector<Spread>& spread = m_runs->spread;
    const auto stepOf = [](const Spread& one) { return one.place.step; };
    if (direction == Direction::Forwards) {
        auto next = std::ranges::upper_bound(spread, m_place.step, {}, stepOf);
        if (next != spread.end() && next->place.frame == m_place.frame && next + 1 != spread.end())
            ++next;
        if (next != spread.end())
            pick(next->place, std::nullopt);
        return;
    }
    const auto next = std::ranges::lower_bound(spread, m_place.step, {}, stepOf);
    if (next - spread.begin() <= 1)
        pick(m_runs->reached.front().place, 0);
    else
        pick(std::prev(next)->place, std::nullopt);
}

std::optional<Subject> SpreadView::subject() const
{
    return m_ownSide ? m_runs->reached[m_reach.value_or(0)].subjects[*m_ownSide] : std::nullopt;
}

void SpreadView::showPlace()
{
    m_earlier->setEnabled(m_place.step > m_runs->reached.front().place.step);
    m_later->setEnabled(!m_runs->spread.empty() && m_place.step < m_runs->spread.back().place.step);
    m_blame->setEnabled(subject().has_value());
    m_blame->setToolTip(plainToolTip(tr("Go to where %1 comes to differ, and list its changes in this run")
                                         .arg(toQt(printable(m_runs->reached[m_reach.value_or(0)].field)))));
    m_chart->setCurrentFrame(m_place.frame);
    Q_EMIT placeChanged();
}

void SpreadView::goThere() const
{
    if (!m_runs || !m_ownSide)
        return;
    m_session.submit(request::Seek{m_place.positions[*m_ownSide]});
    if (const Reach* shown = reach(); shown && !shown->entities[*m_ownSide].isNull())
        m_session.select({shown->entities[*m_ownSide]});
}

void SpreadView::showBlame(const Subject& subject) const
{
    goThere();
    if (!subject.entity.isNull())
        m_session.select({subject.entity});
    m_session.show({.panel = "blame", .field = subject});
}

} // namespace orrery
