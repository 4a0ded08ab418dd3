#include "app/commands/CauseReport.h"
#include "app/commands/EntityFinder.h"
#include "app/commands/HistoryJson.h"
#include "app/commands/Output.h"
#include "app/commands/Subcommands.h"
#include "ecs/history/Origin.h"
#include "ecs/record/ScriptReplay.h"
#include "ecs/world/BuiltIns.h"
#include "ecs/world/EntityNames.h"
#include "ecs/world/Prefabs.h"
#include "inspector/sdk/HistoryText.h"
#include "inspector/sdk/ValueText.h"

#include <ostream>

namespace orrery::cli {
namespace {

/// Looks for the entity and the field as the moments go by, since either may come to exist only during the run.
class SubjectFinder {
public:
    explicit SubjectFinder(const QuestionOptions& options)
        : m_entities(options.entity), m_isOfResource(options.entity == "null"), m_fieldText(options.text.value_or(""))
    {
        withCaret(m_fieldText, parseOperand);
    }

    const std::optional<Subject>& find(const RecordedMoment* earlier, const RecordedMoment& moment)
    {
        const std::optional<Entity> entity = m_isOfResource ? Entity() : m_entities.find(earlier, moment);
        try {
            if (entity && !m_subject)
                m_subject = withCaret(m_fieldText, [&](const std::string& text) {
                    return Subject::named(moment.schema(), *entity, text);
                });
        } catch (const Error&) {
            m_error = std::current_exception();
        }
        if (m_subject && !m_type)
            m_type = moment.schema()[m_subject->field.type];
        return m_subject;
    }

    [[nodiscard]] const std::optional<Subject>& found() const { return m_subject; }

    /// As it was when it was found, since a jump may take it away.
    [[nodiscard]] TypeInfo type() const { return m_type.value_or(TypeInfo()); }

    /// Throws what stood in the way last.
    [[nodiscard]] const Subject& require() const
    {
        if (!m_isOfResource)
            std::ignore = m_entities.require();
        if (!m_subject)
            std::rethrow_exception(m_error);
        return *m_subject;
    }

    void warnOfNamesake(const WorldView& last) const { m_entities.warnOfNamesake(last); }

private:
    EntityFinder m_entities;
    bool m_isOfResource;
    std::string m_fieldText;
    std::optional<Subject> m_subject;
    std::optional<TypeInfo> m_type;
    std::exception_ptr m_error;
};

/// The prefab's value, where the entity inherits it at that moment.
Subject holderAt(const FrozenView& world, Subject subject)
{
    if (world.isAlive(subject.entity) && world.knows(subject.field.type) &&
        !world.hasType(subject.entity, subject.field.type)) {
        for (const InheritedComponent& inherited : inheritedComponents(world, subject.entity))
            subject.entity = inherited.type == subject.field.type ? inherited.from : subject.entity;
    }
    return subject;
}

/// Reads only the names until the subject is found, and from then on only its values.
std::vector<Revision> blameOnDemand(const Timeline& timeline, SubjectFinder& finder, OriginTracker& origins)
{
    const std::span names = timeline.front()->schema().withRole(Role::Intrinsic);
    std::optional<Subject> subject;
    std::size_t since = 0;
    timeline.scan({Interest::inChangesOf({names.begin(), names.end()})},
                  [&](const MomentPtr& earlier, const MomentPtr& moment) {
                      subject = finder.find(earlier.get(), *moment);
                      since = timeline.indexAt(earlier ? earlier->position : 0);
                      return !subject;
                  });
    if (!subject)
        return {};
    if (holdsNonFinite(subject->in(*timeline.back())))
        origins.addUpTo(timeline, timeline.size() - 1);
    return orrery::blame(timeline.part(since, timeline.size()), *subject, {}, terminalProgress());
}

Value blameJson(const Schema& schema, const std::vector<Revision>& revisions, const OriginTracker::Trail& trail)
{
    Value::List changes;
    for (const Revision& revision : revisions) {
        Value& entry = changes.emplace_back(whenAndWho(revision.frame, revision.sinceFrame, revision.author));
        entry["old"] = revision.before.value_or(Value());
        entry["new"] = revision.after.value_or(Value());
    }
    Value origin;
    if (!trail.steps.empty()) {
        const Appearance& first = trail.steps.back();
        origin = whenAndWho(first.frame, first.sinceFrame, first.author);
        origin["entity"] = first.subject.entity;
        origin["field"] = first.subject.field.text(schema);
        if (std::ranges::any_of(trail.steps, &Appearance::isGuess))
            origin["guess"] = true;
    }
    return Value::Object{{"changes", std::move(changes)}, {"origin", std::move(origin)}};
}

void printBlame(std::ostream& out, const WorldView& world, const std::vector<Revision>& revisions,
                const OriginTracker::Trail& trail, bool isThinned)
{
    const auto whole = [&world](const std::optional<Value>& value) {
        if (!value)
            return std::string("-");
        return value->isNumber() ? numberText(*value) : valueJson(world, *value);
    };
    Table table{{"Frame", "System", "Old", "New"}};
    for (const Revision& revision : revisions) {
        table.push_back({frameText(revision.author, revision.sinceFrame, revision.frame).toStdString(),
                         authorText(world, revision.author).toStdString(), whole(revision.before),
                         whole(revision.after), revision.author.place});
        if (!revision.author.place.empty() && table.front().size() < table.back().size())
            table.front().emplace_back("Place");
    }
    if (revisions.empty())
        out << (isThinned ? "It is the same at every moment that is kept.\n" : "Nothing changed it.\n");
    else
        printTable(out, table);
    for (const Appearance& step : trail.steps) {
        if (&step == &trail.steps.back() && trail.leftOut != 0)
            out << "(" << trail.leftOut << " more steps)\n";
        const char* origin = std::ranges::any_of(trail.steps, &Appearance::isGuess) ? "Likely origin: " : "Origin: ";
        out << (&step == &trail.steps.back() ? origin : "Through: ") << appearanceText(world, step).toStdString()
            << '\n';
    }
}

void reportBlame(CommandWorld& world, const QuestionOptions& options, const SubjectFinder& finder,
                 const OriginTracker& origins, const std::vector<Revision>& revisions, const CauseReport& causes,
                 std::ostream& out)
{
    const Subject last = holderAt(world.world(), finder.require());
    const OriginTracker::Trail trail = origins.trailOf(last);
    finder.warnOfNamesake(world.world());
    if (last.entity != finder.require().entity)
        report("note", options.entity + " inherits it from " + entityLabel(world.world(), last.entity));
    else if (revisions.empty() && !last.in(world.world()))
        report("warning", options.entity + " never had " + options.text.value_or(""));
    const std::optional<std::uint64_t> lastGap = world.thinnedUpTo();
    if (lastGap)
        report("warning", "the recording is " + world.gapText() + ", so changes there may be missing");
    if (const std::string hint = world.world().info().provenance.hint("places"); !hint.empty())
        report("note", hint);
    const Schema& schema = world.world().schema();
    const TypeInfo type = finder.type();
    const std::vector<std::string> guessed(type.origin == Origin::Inferred ? 1 : 0, type.name);
    const QString unseen = unseenValueText(world.world(), last.field.type);
    if (!unseen.isEmpty())
        report("warning", unseen.toStdString());
    if (world.options().json) {
        Value result = blameJson(schema, revisions, trail);
        if (lastGap || !unseen.isEmpty())
            result["exact"] = false;
        if (!guessed.empty())
            result["guessed"] = Value::List{type.name};
        for (const auto& [key, part] : causes.json)
            result[key] = part;
        out << valueJson(world.world(), result) << '\n';
    } else if (unseen.isEmpty() || !revisions.empty()) {
        printBlame(out, world.world(), revisions, trail, lastGap.has_value());
        out << (causes.text.empty() ? "" : "\n") << causes.text;
        printGuesses(out, guessed);
    }
}

} // namespace

void blame(CommandWorld& world, const QuestionOptions& options, std::ostream& out)
{
    SubjectFinder finder(options);
    const ScriptReplayer replayer = scriptReplayer(world.catalog().host({}).makeSystem);
    OriginTracker origins(replayer);
    std::vector<Revision> revisions;

    const auto visit = [&](const MomentPtr& earlier, const MomentPtr& moment) {
        origins.add(moment);
        if (const std::optional<Subject>& subject = finder.find(earlier.get(), *moment); subject && earlier) {
            const Subject holder = holderAt(*moment, *subject);
            const bool isSameHolder = holder.entity == holderAt(*earlier, *subject).entity;
            if (std::optional<Revision> revision = revisionBetween(*earlier, *moment, isSameHolder ? holder : *subject))
                revisions.push_back(std::move(*revision));
        }
        return true;
    };
    CauseReport causes;
    if (world.canSeek() || options.causes) {
        world.withTimeline([&](const Timeline& timeline) {
            finder = SubjectFinder(options);
            origins = OriginTracker(replayer);
            revisions.clear();
            // Who holds an inherited value may change with any other entity.
            if (!timeline.back()->schema().withMeaning(Meaning::Prefab).empty())
                timeline.scan({}, visit);
            else
                revisions = blameOnDemand(timeline, finder, origins);
            if (const std::optional<Subject>& subject = finder.found(); subject && options.causes)
                causes =
                    reportCauses(world.catalog(), timeline, holderAt(*timeline.back(), *subject), world.options().json);
        });
    }
    MomentPtr earlier;
    while (const MomentPtr moment = world.nextMoment())
        visit(std::exchange(earlier, moment), moment);
    reportBlame(world, options, finder, origins, revisions, causes, out);
}

} // namespace orrery::cli
