#include "inspector/panels/plots/PlotExport.h"

#include "ecs/world/EntityNames.h"
#include "inspector/files/RowTables.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"

#include <QBuffer>
#include <QPainter>
#include <QWidget>

namespace orrery {
namespace {

std::string plotCsvCell(const WorldView& world, const Value* value)
{
    if (!value || value->isNull())
        return {};
    if (value->isNumber())
        return numberText(*value);
    if (const auto* entity = value->as<Entity>())
        return csvTextCell(idText(world, *entity));
    return csvTextCell(value->as<std::string>() ? *value->as<std::string>() : valueJson(world, *value));
}

} // namespace

void writePlotAsCsv(const WorldView& world, const std::vector<PlottedSeries>& series, const TextSink& sink)
{
    std::string line = "frame";
    std::set<std::uint64_t> frames;
    const QuerySeries* query = nullptr;
    for (const PlottedSeries& one : series) {
        line += ',' + csvTextCell(one.facts().name.toStdString());
        if (std::exchange(query, one.source.get()) != one.source.get()) {
            query->forEach(0, 0, std::numeric_limits<std::uint64_t>::max(),
                           [&frames](std::uint64_t frame, const Value&) { frames.insert(frames.end(), frame); });
        }
    }
    sink(line + '\n');
    for (const std::uint64_t frame : frames) {
        line = std::to_string(frame);
        for (const PlottedSeries& one : series)
            line += ',' + plotCsvCell(world, one.valueAt(frame));
        sink(line + '\n');
    }
}

QByteArray plotAsPng(QWidget& chart, const std::vector<PlottedSeries>& series, const QStringList& notes)
{
    const qreal scale = std::max(2.0, chart.devicePixelRatio()); // Sharp enough for a slide.
    const QFontMetrics metrics = chart.fontMetrics();
    const int line = metrics.height();
    const int room = chart.width() - (3 * line);
    const auto heightOf = [&](const QString& text) {
        return metrics.boundingRect({0, 0, room, 0}, Qt::TextWordWrap, text).height();
    };
    const QString remarks = notes.join('\n');
    int height = chart.height() + (line / 2) + (notes.isEmpty() ? 0 : heightOf(remarks));
    for (const PlottedSeries& one : series)
        height += heightOf(one.facts().name);

    QImage picture(QSize(chart.width(), height) * scale, QImage::Format_RGB32);
    picture.setDevicePixelRatio(scale);
    picture.fill(chart.palette().color(QPalette::Base));
    chart.render(&picture);
    QPainter painter(&picture);
    painter.setFont(chart.font());
    painter.setPen(chart.palette().color(QPalette::Text));
    QRect rest(2 * line, chart.height(), room, height);
    for (const PlottedSeries& one : series) {
        painter.fillRect(line, rest.top() + (line / 4), line * 2 / 3, line / 2, categoryColor(one.color));
        painter.drawText(rest, Qt::TextWordWrap, one.facts().name);
        rest.translate(0, heightOf(one.facts().name));
    }
    painter.setPen(warningColor());
    painter.drawText(rest, Qt::TextWordWrap, remarks);
    painter.end();
    QBuffer file;
    picture.save(&file, "png");
    return file.data();
}

} // namespace orrery
