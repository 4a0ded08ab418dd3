#include "inspector/analysis/causes/CauseTree.h"

#include "ecs/world/BuiltIns.h"
#include "inspector/sdk/HistoryText.h"
#include "inspector/sdk/ValueText.h"

#include <QCoreApplication>

#include <algorithm>

namespace orrery {
namespace {

class CauseTreeMaker {
    Q_DECLARE_TR_FUNCTIONS(CauseTree)

public:
    CauseTreeMaker(const Timeline& timeline, std::size_t index, std::span<const CausedValue> causes)
        : m_timeline(timeline), m_asked(timeline[index]), m_causes(causes), m_firstReaders(causes.size(), causes.size())
    {
        for (std::size_t reader = causes.size(); reader-- > 0;) {
            for (const CausedValue::Input& input : causes[reader].inputs)
                m_firstReaders[input.value] = reader;
        }
    }

    [[nodiscard]] CauseLine lineOf(std::size_t which, bool withInputs) const
    {
        const CausedValue& cause = m_causes[which];
        const Revision& change = cause.change;
        const MomentPtr world = momentThatNames(m_timeline, m_asked, cause);
        CauseLine line{cause};
        line.field = fieldTextOf(*world, cause);
        line.value = shortened(valueSummary(*world, change.after));
        if (cause.isPresence && cause.subject.field.type != intrinsic::alive)
            line.value = change.after == Value(true) ? tr("there") : tr("absent");
        else if (!cause.isPresence && change.before)
            line.value = tr("%1, was %2").arg(line.value, shortened(valueSummary(*world, change.before)));
        line.frame = frameText(change.author, change.sinceFrame, change.frame);
        line.author = authorText(*world, change.author);
        line.source = sourceTextOf(cause);
        if (!withInputs && !cause.inputs.empty())
            line.source = tr("its causes are under another row");
        for (const CausedValue::Input& input : withInputs ? cause.inputs : std::vector<CausedValue::Input>()) {
            CauseLine& below = line.inputs.emplace_back(lineOf(input.value, m_firstReaders[input.value] == which));
            below.link = linkTextOf(input);
        }
        // What is new in a script's step comes before the step's own past.
        if (cause.basis == CausedValue::Basis::Replayed)
            std::ranges::stable_partition(
                line.inputs, [](const CauseLine& one) { return one.cause.basis != CausedValue::Basis::Repeat; });
        return line;
    }

private:
    static QString shortened(const QString& text)
    {
        constexpr qsizetype longest = 40;
        return text.size() > longest ? text.left(longest - 1) + u'…' : text;
    }

    static QString fieldTextOf(const RecordedMoment& world, const CausedValue& cause)
    {
        const auto& [entity, field] = cause.subject;
        if (field.type == intrinsic::alive)
            return tr("%1 is alive").arg(referenceText(world, entity));
        const QString text = subjectText(world, cause.subject);
        return world.schema()[field.type].role == Role::Event ? tr("event %1").arg(text) : text;
    }

    static QString linkTextOf(const CausedValue::Input& input)
    {
        switch (input.clue) {
        case Clue::Read:
            return tr("read on line %1").arg(input.line);
        case Clue::Condition:
            return input.line == 0 ? tr("tested by the query") : tr("tested by the query on line %1").arg(input.line);
        case Clue::SameValue:
            return tr("inferred: as large as the result");
        case Clue::SameAsChange:
            return tr("inferred: as large as the change");
        case Clue::ChangedJustBefore:
            return tr("inferred: changed just before");
        case Clue::BeforeRepeats:
            return tr("before all such steps");
        case Clue::Outlier:
            return tr("far the largest such step");
        case Clue::Readable:
            break;
        }
        return tr("inferred: may be read");
    }

    static QString sourceTextOf(const CausedValue& cause)
    {
        const Author& author = cause.change.author;
        QStringList parts;
        if (!author.place.empty())
            parts << toQt(printable(author.place));
        if (cause.basis == CausedValue::Basis::Replayed)
            parts << tr("line %1: %2").arg(QString::number(cause.line), toQt(printable(cause.code)));
        else if (cause.basis == CausedValue::Basis::Repeat)
            parts << tr("the same step, earlier");
        else if (cause.basis == CausedValue::Basis::NotFollowed)
            parts << tr("not followed further");
        else if (author.kind == Author::Kind::Start)
            parts << tr("unchanged since the start");
        else if (author.kind == Author::Kind::Unknown && author.among.empty())
            parts << tr("the history has a gap here");
        else if (cause.basis == CausedValue::Basis::Inferred && cause.inputs.empty())
            parts << tr("nothing recorded explains it");
        if (cause.leftOut != 0)
            parts << tr("inputs left out: %1").arg(cause.leftOut);
        return parts.join("; ");
    }

    const Timeline& m_timeline;
    MomentPtr m_asked;
    std::span<const CausedValue> m_causes;
    std::vector<std::size_t> m_firstReaders;
};

} // namespace

MomentPtr momentThatNames(const Timeline& timeline, const MomentPtr& asked, const CausedValue& cause)
{
    const auto canName = [&subject = cause.subject](const RecordedMoment& world) {
        return world.knows(subject.field.type) && (subject.entity.isNull() || world.isAlive(subject.entity));
    };
    if (canName(*asked))
        return asked;
    const std::size_t index = timeline.indexAt(cause.change.position);
    for (const std::size_t near : {index, std::max<std::size_t>(index, 1) - 1}) {
        if (MomentPtr world = timeline[near]; canName(*world))
            return world;
    }
    return asked->knows(cause.subject.field.type) ? asked : timeline.back();
}

CauseLine causeTree(const Timeline& timeline, std::size_t index, std::span<const CausedValue> causes)
{
    return CauseTreeMaker(timeline, index, causes).lineOf(0, true);
}

} // namespace orrery
