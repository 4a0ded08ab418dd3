#include "inspector/panels/timeline/FramePicture.h"

#include "ecs/base/Error.h"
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

void gatherBars(FramePicture& picture, const Timeline& timeline, double framesInBar, const std::stop_token& stop)
{
    const auto frameAt = [](double place) { return static_cast<std::uint64_t>(std::max(place, 0.0)); };
    const std::size_t last = timeline.indexAtFrame(frameAt(picture.span.to + 1));
    const std::size_t unbroken = timeline.firstUnbroken();
    for (std::size_t index = std::max<std::size_t>(timeline.indexAtFrame(frameAt(picture.span.from - 1)), 1);
         index <= last; ++index) {
        throwIfStopped(stop);
        const RecordedMoment& moment = *timeline[index];
        if (!moment.failures.empty())
            picture.failures.push_back({moment.position, moment.failures.front().text()});
        else if (moment.cause.failed)
            picture.failures.push_back({moment.position, moment.cause.text()});
        if (moment.cause.kind == Cause::Kind::Jump)
            picture.restarts.push_back({moment.position, moment.cause.text()});
        if (!moment.endsFrame() && (!moment.inFrame() || index + 1 != timeline.size()))
            continue;
        const auto frame = static_cast<double>(moment.frame());
        const double from = (std::floor((frame - 1) / framesInBar) * framesInBar) + 0.5;
        FramePicture::Bar bar{{from, from + framesInBar}, moment.frame(), moment.position, moment.trace()};
        bar.height = heightOf(*bar.trace);
        bar.isThinned = index <= unbroken && timeline.strideAt(index) != 0;
        if (picture.bars.empty() || picture.bars.back().span != bar.span)
            picture.bars.push_back(std::move(bar));
        else if (bar.height >= picture.bars.back().height)
            picture.bars.back() = std::move(bar);
    }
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

double placeOnAxis(const RecordedMoment& moment)
{
    const auto frame = static_cast<double>(moment.frame());
    if (!moment.inFrame())
        return frame + 0.5;
    const auto steps = static_cast<double>(moment.state.schedule.arrangement->systems.size() + 1);
    return frame - 0.5 + std::min(static_cast<double>(moment.runCount) / steps, 1.0);
}

FramePicture FramePicture::paint(const Timeline& timeline, const Look& look, const std::stop_token& stop)
{
    FramePicture picture;
    picture.span = look.span;
    const double mostBars = std::max(look.size.width() / (2 * look.scale), 1.0);
    gatherBars(picture, timeline, std::ceil(look.span.length() / mostBars), stop);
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
