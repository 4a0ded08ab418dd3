#include "inspector/panels/timeline/FramePicture.h"

#include "inspector/analysis/sweep/SettingChanges.h"
#include "inspector/widgets/ChartView.h"

#include <QPainter>

#include <algorithm>
#include <cmath>

namespace orrery {
namespace {

double heightOf(const FrameTrace& trace)
{
    Duration sum{};
    for (const SystemRun& run : trace.runs)
        sum += run.time.duration;
    return milliseconds(sum);
}

std::uint64_t frameAtPlace(double place)
{
    return static_cast<std::uint64_t>(std::max(place, 0.0));
}

/// Takes over all but the last of its bars, if the timeline has only grown since. Returns the index to go on from.
std::size_t carryOver(FramePicture& picture, const FramePicture* earlier, const Timeline& timeline)
{
    if (!earlier || earlier->bars.size() < 2 || earlier->span != picture.span ||
        earlier->framesInBar != picture.framesInBar || !timeline.holds(earlier->last) ||
        timeline.indexAt(earlier->last.position) + 1 != earlier->momentCount)
        return std::max<std::size_t>(timeline.indexAtFrame(frameAtPlace(picture.span.from - 1)), 1);
    const std::size_t index = timeline.indexAtFrame(frameAtPlace(earlier->bars.back().span.from));
    const auto isKnown = [upTo = timeline.positionAt(index)](const FramePicture::Placed& placed) {
        return placed.first.position <= upTo;
    };
    picture.bars.assign(earlier->bars.begin(), earlier->bars.end() - 1);
    std::ranges::copy_if(earlier->failures, std::back_inserter(picture.failures), isKnown);
    std::ranges::copy_if(earlier->restarts, std::back_inserter(picture.restarts), isKnown);
    std::ranges::copy_if(earlier->settings, std::back_inserter(picture.settings),
                         [upTo = timeline.positionAt(index)](const auto& mark) { return mark.position <= upTo; });
    return index + 1;
}

double barStartOf(const FramePicture& picture, const RecordedMoment& moment)
{
    return (std::floor((static_cast<double>(moment.frame()) - 1) / picture.framesInBar) * picture.framesInBar) + 0.5;
}

/// Their number follows the width, however often a game switches its systems. None spans two bars, for `carryOver`.
void gatherSettings(FramePicture& picture, const RecordedMoment& moment, const QStringList& changes)
{
    constexpr qsizetype mostListed = 8;
    if (changes.isEmpty())
        return;
    const double place = placeOnAxis(moment);
    const double barStart = barStartOf(picture, moment);
    const double reach = std::max(picture.span.length() / 200, picture.framesInBar - 1);
    if (picture.settings.empty() || picture.settings.back().barStart != barStart ||
        place - picture.settings.back().place > reach)
        picture.settings.push_back({moment.position, place, barStart});
    FramePicture::SettingMark& mark = picture.settings.back();
    mark.changes += changes.mid(0, mostListed - mark.changes.size());
    mark.count += static_cast<std::size_t>(changes.size());
}

void gatherMoment(FramePicture& picture, const RecordedMoment& earlier, const RecordedMoment& moment)
{
    if (!moment.failures.empty() || moment.cause.failed) {
        picture.failures.emplace_back(
            Mark{moment.position, moment.failures.empty() ? moment.cause.text() : moment.failures.front().text()},
            placeOnAxis(moment));
    }
    if (moment.cause.kind == Cause::Kind::Jump)
        picture.restarts.emplace_back(Mark{moment.position, moment.cause.text()}, placeOnAxis(moment));
    if (!moment.endsFrame() && (!moment.inFrame() || moment.position != picture.last.position))
        return;
    const double from = barStartOf(picture, moment);
    FramePicture::Bar bar{{from, from + picture.framesInBar}, moment.frame(), moment.position, moment.trace()};
    bar.height = heightOf(*bar.trace);
    bar.isThinned = !moment.directlyFollows(earlier);
    if (picture.bars.empty() || picture.bars.back().span != bar.span)
        picture.bars.push_back(std::move(bar));
    else if (bar.height >= picture.bars.back().height)
        picture.bars.back() = std::move(bar);
}

double usualHighest(const std::vector<FramePicture::Bar>& bars)
{
    std::vector<double> heights;
    std::ranges::transform(bars, std::back_inserter(heights), &FramePicture::Bar::height);
    if (heights.empty())
        return 0;
    std::ranges::sort(heights);
    return std::min(heights.back(), heights[(heights.size() - 1) * 9 / 10] * 2);
}

void paintStack(QPainter& painter, const FramePicture& picture, const FramePicture::Bar& bar,
                const FramePicture::Look& look)
{
    const double perFrame = look.size.width() / picture.span.length();
    const double left = std::round((bar.span.from - picture.span.from) * perFrame);
    const double whole = std::round((bar.span.to - picture.span.from) * perFrame) - left;
    const double width = whole >= 6 ? whole - 1 : whole;
    double time = 0;
    double bottom = look.size.height();
    for (const SystemRun& run : bar.trace->runs) {
        time += milliseconds(run.time.duration);
        const double top = std::round(look.size.height() * std::max(1 - (time / picture.top), 0.0));
        const auto color = look.colors.find(run.name);
        if (top < bottom)
            painter.fillRect(QRectF(left, top, width, bottom - top),
                             color == look.colors.end() ? look.other : color->second);
        bottom = top;
    }
    QColor kept = look.kept;
    kept.setAlpha(bar.isThinned ? 70 : 255);
    painter.fillRect(QRectF(left, look.size.height(), whole, 3 * look.scale), kept);
}

} // namespace

FramePicture FramePicture::paint(const Timeline& timeline, const Look& look, const std::stop_token& stop,
                                 const FramePicture* earlier)
{
    FramePicture picture;
    picture.span = look.span;
    const double mostBars = std::max(look.size.width() / (2 * look.scale), 1.0);
    picture.framesInBar = std::ceil(look.span.length() / mostBars);
    picture.last = timeline.back()->id();
    picture.momentCount = timeline.size();
    SettingWatch settings(timeline);
    timeline.scan({.interest = Interest::inFacts(),
                   .begin = carryOver(picture, earlier, timeline),
                   .end = timeline.indexAtFrame(frameAtPlace(look.span.to + 1)) + 1,
                   .stop = stop},
                  [&](const MomentPtr& before, const MomentPtr& moment) {
                      gatherMoment(picture, *before, *moment);
                      gatherSettings(picture, *moment, settings.changesAt(*before, *moment));
                      return true;
                  });
    picture.top = roundTop(usualHighest(picture.bars), look.topBefore);
    picture.image = QImage(((look.size + QSizeF(0, 3 * look.scale)) * look.pixelRatio).toSize(),
                           QImage::Format_ARGB32_Premultiplied);
    if (picture.image.isNull())
        return picture;
    picture.image.setDevicePixelRatio(look.pixelRatio);
    picture.image.fill(Qt::transparent);
    QPainter painter(&picture.image);
    for (const Bar& bar : picture.bars)
        paintStack(painter, picture, bar, look);
    painter.end();
    return picture;
}

} // namespace orrery
