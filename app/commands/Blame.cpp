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
        : m_entityText(options.entity), m_fieldText(options.text.value_or(""))
    {
        withCaret(m_fieldText, parseOperand);
        if (m_entityText == "null")
            m_entity = Entity();
    }

    const std::optional<Subject>& find(const RecordedMoment* earlier, const RecordedMoment& moment)
    {
        const auto isSame = [&](TypeId type) { return earlier && moment.sharesColumn(*earlier, type); };
        try {
            if (!m_entity && !(isSame(intrinsic::alive) && isSame(intrinsic::generation) && isSame(intrinsic::name) &&
                               isSame(intrinsic::parent)))
                m_entity = findEntity(moment, m_entityText);
            if (m_entity && !m_subject)
                m_subject = withCaret(m_fieldText, [&](const std::string& text) {
                    return Subject::named(moment.schema(), *m_entity, text);
                });
        } catch (const Error&) {
            m_error = std::current_exception();
        }
        if (m_subject && !m_type)
            m_type = moment.schema()[m_subject->field.type];
        return m_subject;
    }

    /// As it was when it was found, since a jump may take it away.
    [[nodiscard]] TypeInfo type() const { return m_type.value_or(TypeInfo()); }

    /// Throws what stood in the way last.
    [[nodiscard]] const Subject& require() const
    {
        if (!m_subject)
            std::rethrow_exception(m_error);
        return *m_subject;
    }

    /// A name can pass to another entity, as when a scene is loaded anew.
    void warnOfNamesake(const WorldView& last) const
    {
        try {
            if (const Entity now = findEntity(last, m_entityText); now != require().entity) {
                report("warning", "this is about " + idText(last, require().entity) + ", the first entity called \"" +
                                      m_entityText + "\"; by the end that is " + idText(last, now));
            }
        } catch (const Error&) {
            return; // Nothing else has the name.
        }
    }

private:
    std::string m_entityText;
    std::string m_fieldText;
    std::optional<Entity> m_entity;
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

Value whenAndWho(std::uint64_t frame, std::uint64_t sinceFrame, const Author& author)
{
    Value entry = Value::Object{{"frame", frame}, {"system", {}}};
    if (author.kind == Author::Kind::System || author.kind == Author::Kind::User)
        entry["system"] = author.kind == Author::Kind::User ? "user" : author.system;
    if (author.kind == Author::Kind::Unknown) {
        entry["exact"] = false;
        entry["since"] = sinceFrame;
    }
    if (!author.among.empty())
        entry["among"] = author.among;
    if (author.kind == Author::Kind::Jump)
        entry["jump"] = true;
    if (author.kind == Author::Kind::Sample)
        entry["sample"] = true;
    if (!author.cascadeFrom.isNull())
        entry["cascade"] = author.cascadeFrom;
    if (!author.place.empty())
        entry["place"] = author.place;
    return entry;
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
    if (world.canSeek()) {
        world.seekAfter([&](const Timeline& timeline) {
            finder = SubjectFinder(options);
            origins = OriginTracker(replayer);
            revisions.clear();
            // Who holds an inherited value may change with any other entity.
            if (!timeline.back()->schema().withMeaning(Meaning::Prefab).empty())
                timeline.scan({}, visit);
            else
                revisions = blameOnDemand(timeline, finder, origins);
            return std::nullopt;
        });
    }
    MomentPtr earlier;
    while (const MomentPtr moment = world.nextMoment())
        visit(std::exchange(earlier, moment), moment);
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
        out << valueJson(world.world(), result) << '\n';
    } else if (unseen.isEmpty() || !revisions.empty()) {
        printBlame(out, world.world(), revisions, trail, lastGap.has_value());
        printGuesses(out, guessed);
    }
}

} // namespace orrery::cli
