#include "ecs/history/Series.h"

#include "app/commands/Subcommands.h"
#include "app/commands/TablePrinter.h"

namespace orrery::cli {
namespace {

using FrameVisitor = std::function<void(const MomentPtr&, const QueryTable&)>;

/// For a world that runs now, and for a recording that can only be read from its start.
std::vector<Unanswered> followSeries(CommandWorld& world, const SeriesOptions& options, const FrameVisitor& visit)
{
    if (options.to)
        world.runsUpTo(*options.to);
    QueryInTime query(options.text, world.definitions());
    for (MomentPtr last;;) {
        const MomentPtr moment = world.nextMoment();
        if (last && last->frame() >= options.from && (!moment || moment->frame() != last->frame())) {
            if (const std::optional<QueryTable> table = query.table())
                visit(last, *table);
        }
        if (!moment || moment->frame() > options.to.value_or(moment->frame()))
            break;
        query.moveTo(std::exchange(last, moment), moment);
    }
    query.requireMeaning();
    return query.unanswered();
}

} // namespace

void series(CommandWorld& world, const SeriesOptions& options, std::ostream& out)
{
    const QuerySyntax syntax = withCaret(options.text, parseQuery);
    if (syntax.columns.empty())
        throw TextError(options.text,
                        {options.text.size(), R"(a series needs "select" and its columns, as in: select count())"});
    if (!world.isRecording() && !options.to && !world.options().frames)
        throw Error(world.options().file + " is one moment of a world; say how far to run it, with --to or --frames.");
    TablePrinter printer(out, tableForm(world.options().json, options.csv));
    std::optional<std::uint64_t> printed;
    const FrameVisitor print = [&](const MomentPtr& moment, const QueryTable& table) {
        // A recording is read once more when damage comes to light.
        if (printed >= moment->frame())
            return;
        printed = moment->frame();
        if (moment->inFrame())
            report("note", "frame " + std::to_string(*printed) + " is left out, since its end is not there");
        else
            printer.add(*moment, table, printed);
    };
    std::vector<Unanswered> unanswered;
    withCaret(options.text, [&](const std::string& text) {
        if (!world.canSeek()) {
            unanswered = followSeries(world, options, print);
            return;
        }
        const SeriesScan how{options.from,        options.to.value_or(SeriesScan().lastFrame),
                             world.definitions(), {},
                             terminalProgress(),  true};
        world.seekAfter([&](const Timeline& timeline) {
            unanswered = scanSeries(timeline, text, how, print);
            return std::nullopt;
        });
    });
    if (!printed && !unanswered.empty())
        throw Error(unanswered.front().text() + '.');
    if (!printed)
        throw Error(world.options().file + " has no frame in that range.");
    printer.finish();
    for (const Unanswered& gap : unanswered)
        report("warning", gap.text());
    if (options.to > world.frame())
        report("note", "there is no frame after " + std::to_string(world.frame()));
    if (world.thinnedUpTo() > options.from)
        report("warning", "the recording is " + world.gapText() + ", so frames are missing before that");
    if (const Interest::Types types = world.reached() ? typesToAnswer(syntax, *world.reached()) : std::nullopt)
        noteGuesses(world.world().schema(), *types);
}

} // namespace orrery::cli
