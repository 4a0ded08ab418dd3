#include "inspector/analysis/order/Order.h"

#include "app/commands/Output.h"
#include "app/commands/Subcommands.h"
#include "inspector/sdk/Catalog.h"
#include "inspector/sdk/ValueText.h"

#include <ostream>

namespace orrery::cli {
namespace {

Value orderPairJson(const OrderPair& pair)
{
    using Verdict = OrderPair::Verdict;
    const bool matters = pair.verdict == Verdict::Matters;
    Value json = Value::Object{{"first", pair.first},
                               {"second", pair.second},
                               {"matters", matters || pair.verdict == Verdict::Same ? Value(matters) : Value()},
                               {"frame", Value()},
                               {"entity", Value()},
                               {"field", Value()}};
    if (!pair.differences.listed.empty()) {
        const OutcomeDifference& difference = pair.differences.listed.front();
        json["frame"] = pair.frame;
        json["entity"] = difference.entity;
        json["field"] = difference.field;
        json[matters ? "asRun" : "afterFirst"] = difference.values[0].value_or(Value());
        json[matters ? "swapped" : "afterSecond"] = difference.values[1].value_or(Value());
    }
    if (pair.differences.areOfNextFrame)
        json["spawnFrame"] = pair.frame - 1;
    if (!pair.between.empty()) {
        json["between"] = Value::List(pair.between.begin(), pair.between.end());
        json["ownFrame"] = pair.ownFrame ? Value(*pair.ownFrame) : Value();
    }
    if (!pair.whyUntested.empty())
        json["untested"] = pair.whyUntested;
    return json;
}

void printOrderPairs(const OrderReport& found, std::ostream& out)
{
    for (const OrderPair& pair : found.pairs) {
        if (pair.verdict == OrderPair::Verdict::Same)
            continue;
        std::string line = pair.first + ", then " + pair.second + ':';
        if (!pair.differences.listed.empty()) {
            const OutcomeDifference& difference = pair.differences.listed.front();
            const QString form = pair.verdict == OrderPair::Verdict::Matters
                                     ? " frame %1: %2 is %3, but %4 if they are swapped."
                                     : " frame %1: both changed %2, to %3 and then to %4.";
            const QString subject =
                toQt(difference.field) + (difference.entity.isNull() ? QString() : " of " + difference.entityText);
            line +=
                form.arg(QString::number(pair.frame), subject, difference.texts[0], difference.texts[1]).toStdString();
        }
        if (const QString remark = orderRemark(pair); !remark.isEmpty())
            line += ' ' + remark.toStdString();
        out << printable(line) << '\n';
    }
    out << found.summary().toStdString() << '\n';
}

} // namespace

bool order(CommandWorld& world, std::ostream& out)
{
    if (!world.isRecording() && world.options().frames.value_or(0) == 0)
        throw Error("order needs frames to test; give their number with --frames");
    const OrderQuestion question{
        .host = world.catalog().host({}), .canRun = !world.isRecording(), .threads = world.options().threads};
    OrderReport found;
    if (world.canSeek()) {
        world.withTimeline([&](const Timeline& timeline) {
            found = findOrder(timeline, question, 0, timeline.back()->frame(), terminalProgress());
        });
    } else {
        OrderFinder finder(question);
        while (const MomentPtr moment = world.nextMoment())
            finder.add(moment);
        found = finder.finish();
    }
    const bool matters = found.count(OrderPair::Verdict::Matters) != 0;
    const bool isTested =
        found.count(OrderPair::Verdict::Matters) + found.count(OrderPair::Verdict::Same) == found.pairs.size();
    if (world.options().json) {
        const bool isExact = found.wasRun ? isTested : !found.firstUnattributed;
        out << R"({"pairs": [)";
        for (const OrderPair& pair : found.pairs)
            out << (&pair == found.pairs.data() ? "\n  " : ",\n  ") << valueJson(world.world(), orderPairJson(pair));
        out << (found.pairs.empty() ? "]" : "\n]") << (found.wasRun ? "" : R"(, "run": false)")
            << (isExact ? "" : R"(, "exact": false)") << "}\n";
    } else {
        printOrderPairs(found, out);
    }
    if (found.wasRun && !isTested && !matters)
        throw Error("some pairs could not be tested, so it is not known whether order matters");
    return matters;
}

} // namespace orrery::cli
