#include "inspector/panels/changes/SpreadChart.h"

#include "inspector/analysis/desync/DivergenceText.h"
#include "inspector/sdk/CountText.h"
#include "inspector/widgets/Appearance.h"

#include <QLineSeries>
#include <QValueAxis>

#include <algorithm>

namespace orrery {

SpreadChart::SpreadChart()
    : m_frames(addAxis(Qt::AlignBottom, tr("Frame"))), m_counts(addAxis(Qt::AlignLeft, {})), m_fields(new QLineSeries),
      m_entities(new QLineSeries)
{
    setObjectName("spreadChart");
    setAccessibleName(tr("Entities and fields that differ, over frames"));
    m_fields->setName(tr("Fields"));
    m_entities->setName(tr("Entities"));
    for (QLineSeries* line : {m_fields, m_entities}) {
        chart()->addSeries(line);
        line->attachAxis(m_frames);
        line->attachAxis(m_counts);
    }
}

void SpreadChart::showRuns(std::shared_ptr<const RunComparison> runs, std::size_t side)
{
    m_runs = std::move(runs);
    m_side = side;
    plot();
}

void SpreadChart::setCurrentFrame(std::int64_t frame)
{
    m_currentFrame = frame;
    viewport()->update();
}

double SpreadChart::xOf(std::int64_t frame) const
{
    return static_cast<double>(frameIn(*m_runs, frame, m_side));
}

void SpreadChart::plot()
{
    if (!m_runs || m_runs->spread.empty())
        return;
    const std::span spread(m_runs->spread);
    const double from = xOf(m_runs->first.value_or(RunPlace()).frame);
    const double parting = xOf(spread.front().place.frame);
    std::size_t highest = 1;
    for (const auto& [line, count] : {std::pair(m_fields, &Spread::fields), {m_entities, &Spread::entities}}) {
        QList<QPointF> points;
        if (from < parting)
            points << QPointF(from, 0) << QPointF(parting - 1, 0);
        // A point stands for the highest of its stretch of a long run.
        constexpr std::size_t mostPoints = 1000;
        const std::size_t stride = (spread.size() / mostPoints) + 1;
        for (std::size_t i = 0; i < spread.size(); i += stride) {
            const Spread top = std::ranges::max(spread.subspan(i, std::min(stride, spread.size() - i)), {}, count);
            points << QPointF(xOf(top.place.frame), static_cast<double>(top.*count));
            highest = std::max(highest, top.*count);
        }
        line->setPen(QPen(categoryColor(line == m_fields ? 1 : 0), 1.5 * presentationScale()));
        line->setPointsVisible(points.size() == 1);
        line->replace(points);
    }
    showRange(*m_frames, from, std::max(xOf(spread.back().place.frame), from + 1), 1);
    showRange(*m_counts, 0, roundTop(static_cast<double>(highest) * 1.3, 0), 1);
    updateReadout();
    viewport()->update();
}

const Spread* SpreadChart::spreadAt(QPointF point) const
{
    const std::optional<double> frame = valueAt(*m_frames, point);
    if (!frame || !m_runs || m_runs->spread.empty())
        return nullptr;
    const auto found = std::ranges::lower_bound(m_runs->spread, *frame - 0.5, {},
                                                [this](const Spread& one) { return xOf(one.place.frame); });
    return found == m_runs->spread.end() ? &m_runs->spread.back() : &*found;
}

QString SpreadChart::readoutAt(QPointF point) const
{
    const Spread* spread = spreadAt(point);
    if (!spread)
        return {};
    return tr("Frame %1\nFields: %2\nEntities: %3")
        .arg(placeFrameText(*m_runs, spread->place, m_side), countText(spread->fields), countText(spread->entities));
}

void SpreadChart::mousePressEvent(QMouseEvent* event)
{
    if (const Spread* spread = event->button() == Qt::LeftButton ? spreadAt(event->position()) : nullptr)
        Q_EMIT placePicked(spread->place);
}

void SpreadChart::resizeEvent(QResizeEvent* event)
{
    ChartView::resizeEvent(event);
    plot();
}

void SpreadChart::changeEvent(QEvent* event)
{
    ChartView::changeEvent(event);
    if (event->type() == QEvent::PaletteChange || event->type() == QEvent::FontChange)
        plot();
}

void SpreadChart::drawForeground(QPainter* painter, const QRectF& area)
{
    ChartView::drawForeground(painter, area);
    if (!m_runs)
        return;
    painter->setPen(QPen(palette().color(QPalette::Text), presentationScale()));
    drawLineAt(*painter, *m_frames, xOf(m_currentFrame));
    QRectF key = chart()->plotArea().adjusted(4, 0, 0, 0);
    for (const QLineSeries* line : {m_fields, m_entities}) {
        const QRectF text = painter->boundingRect(key, Qt::AlignLeft | Qt::AlignTop, line->name());
        painter->fillRect(text, palette().base());
        painter->setPen(line->color());
        painter->drawText(text, line->name());
        key.setLeft(text.right() + 8);
    }
}

} // namespace orrery
