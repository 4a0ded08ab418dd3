#include "tests/probe/Judge.h"

#include "ecs/json/JsonWriter.h"
#include "ecs/world/BuiltIns.h"
#include "ecs/world/EntityNames.h"
#include "tests/support/Program.h"
#include "tests/support/TapeFiles.h"

#include <set>

namespace orrery::test {
namespace {

/// By "ID TYPE". That an entity is alive is "ID", and a resource is " TYPE".
using Facts = std::map<QString, QJsonValue>;

struct TrueState {
    std::uint64_t frame = 0;
    QString after;
    Facts facts;
    std::set<QString> changed;
};

std::set<QString> differences(const Facts& left, const Facts& right)
{
    std::set<QString> keys;
    for (const auto& [one, other] : {std::pair(&left, &right), std::pair(&right, &left)}) {
        for (const auto& [key, value] : *one) {
            if (const auto found = other->find(key); found == other->end() || found->second != value)
                keys.insert(key);
        }
    }
    return keys;
}

QString factText(const Facts& facts, const QString& key)
{
    return facts.contains(key) ? QJsonDocument(QJsonArray{facts.at(key)}).toJson(QJsonDocument::Compact) : "nothing";
}

class Judge {
public:
    Judge(const Timeline& recording, const QString& truthFile)
    {
        QByteArrayList lines = contentsOf(truthFile).trimmed().split('\n');
        m_header = QJsonDocument::fromJson(lines.takeFirst()).object();
        for (const QByteArray& line : std::as_const(lines))
            readState(line);
        for (std::size_t i = 0; i < recording.size(); ++i) {
            m_moments.push_back(recording[i]);
            m_recorded.push_back(factsOf(*m_moments.back()));
        }
    }

    Verdict verdict;

    void compareStates(Exactness exactness)
    {
        std::size_t at = 0;
        for (auto state = m_truth.begin(); state != m_truth.end(); ++state) {
            const auto named =
                std::ranges::find_if(state, m_truth.end(), [](const TrueState& one) { return !one.after.isEmpty(); });
            if (named == m_truth.end())
                throw Error("the truth ends within a frame");
            const std::size_t next = momentOf(*named, at + 1);
            at = named == state ? next : at;
            const std::size_t index = named == state ? next : next - 1;
            if (exactness == Exactness::FrameEnds && state->after != "(end)")
                continue;
            for (const QString& key : differences(state->facts, m_recorded[index])) {
                throw Error(QString("frame %1, after \"%2\": %3 is %4, but was recorded as %5")
                                .arg(state->frame)
                                .arg(state->after, key, factText(state->facts, key), factText(m_recorded[index], key))
                                .toStdString());
            }
            ++verdict.states;
        }
    }

    void checkBlame()
    {
        for (std::size_t i = 1; i < m_moments.size(); ++i) {
            const RecordedMoment& moment = *m_moments[i];
            // What changes between two frames counts as the end of the first, and shows at the start of the second.
            const std::uint64_t frame = moment.frame() + (moment.cause.isOutsideSystems() && !moment.inFrame() ? 1 : 0);
            if (frame > m_truth.back().frame)
                return;
            const std::set<QString> suspects = suspectsAt(moment);
            for (const QString& key : differences(m_recorded[i - 1], m_recorded[i])) {
                const auto explains = [&](const TrueState& state) {
                    return state.frame == frame && suspects.contains(state.after) && state.changed.contains(key);
                };
                if (std::ranges::none_of(m_truth, explains))
                    throw Error("frame " + std::to_string(frame) + ": " + key.toStdString() + " is wrongly blamed on " +
                                moment.cause.text());
                ++verdict.changes;
                verdict.ranges += moment.cause.kind == Cause::Kind::Stray ? 1 : 0;
            }
        }
    }

private:
    void readState(const QByteArray& line)
    {
        const QJsonObject object = QJsonDocument::fromJson(line).object();
        if (!object.contains("after"))
            throw Error("this is no state: " + line.left(200).toStdString());
        TrueState state{static_cast<std::uint64_t>(object["frame"].toInteger()), object["after"].toString(), {}, {}};
        const auto add = [&state](const QString& id, const QJsonObject& values) {
            for (auto value = values.begin(); value != values.end(); ++value)
                state.facts[id + ' ' + value.key()] = *value;
        };
        const QJsonObject entities = object["entities"].toObject();
        for (auto entity = entities.begin(); entity != entities.end(); ++entity) {
            m_listed.insert(entity.key());
            state.facts[entity.key()] = true;
            add(entity.key(), entity->toObject());
        }
        add({}, object["resources"].toObject());
        state.changed = differences(m_truth.empty() ? Facts() : m_truth.back().facts, state.facts);
        m_systems.insert(state.after);
        m_truth.push_back(std::move(state));
    }

    [[nodiscard]] Facts factsOf(const RecordedMoment& moment) const
    {
        Facts facts;
        const auto idOf = [&moment](Entity entity) { return idText(moment, entity); };
        const auto isCompared = [&](const QString& id) {
            return !m_header["hasOtherEntities"].toBool() || m_listed.contains(id);
        };
        for (std::size_t i = 0; i < moment.schema().size(); ++i) {
            const auto type = static_cast<TypeId>(i);
            const TypeInfo& info = moment.schema()[type];
            const QString name = QString::fromStdString(info.name);
            const bool isResource = info.role == Role::Resource;
            if (type != intrinsic::alive && !m_header[isResource ? "resources" : "types"].toArray().contains(name))
                continue;
            moment.forEachHolder(type, [&](EntityIndex index) {
                const QString id = isResource ? "" : QString::fromStdString(idOf(moment.entityAt(index)));
                if (!isResource && !isCompared(id))
                    return;
                const Ref value{info.type.get(), moment.valueAt(type, index)};
                const std::string json = info.type->isTag() ? "{}" : toJson(value.read(), idOf);
                if (type == intrinsic::alive)
                    facts[id] = true;
                else
                    facts[id + ' ' + name] = QJsonDocument::fromJson(QByteArray::fromStdString('[' + json + ']'))[0];
            });
        }
        return facts;
    }

    /// A system's own moment is the one that ends its run, and not one for a change that was found later.
    [[nodiscard]] std::size_t momentOf(const TrueState& state, std::size_t from) const
    {
        for (std::size_t i = from; i < m_moments.size() && m_moments[i]->frame() <= state.frame; ++i) {
            const RecordedMoment& moment = *m_moments[i];
            const bool endsRun = !m_moments[i - 1]->inFrame() || moment.runCount != m_moments[i - 1]->runCount;
            if (moment.frame() == state.frame &&
                (state.after == "(end)" ? moment.endsFrame()
                                        : endsRun && moment.cause.system == state.after.toStdString()))
                return i;
        }
        throw Error("frame " + std::to_string(state.frame) + " has no moment for " + state.after.toStdString());
    }

    /// What the truth does not know as a system, such as a merge, shows in the lines between systems.
    [[nodiscard]] std::set<QString> suspectsAt(const RecordedMoment& moment) const
    {
        std::vector<std::string> names{moment.cause.system};
        if (moment.cause.kind == Cause::Kind::Stray) {
            names.clear();
            for (const SystemRun& run : std::span(moment.frameTrace->runs).first(moment.runCount)) {
                if (!names.empty() ||
                    moment.cause.edit == run.name + " to " + moment.frameTrace->runs[moment.runCount - 1].name)
                    names.push_back(run.name);
            }
        }
        std::set<QString> suspects;
        for (const std::string& name : names) {
            if (const QString text = QString::fromStdString(name); !text.isEmpty() && m_systems.contains(text))
                suspects.insert(text);
            else
                suspects.insert({"", "(end)"});
        }
        return suspects;
    }

    QJsonObject m_header;
    std::vector<TrueState> m_truth;
    std::set<QString> m_listed;
    std::set<QString> m_systems;
    std::vector<MomentPtr> m_moments;
    std::vector<Facts> m_recorded;
};

} // namespace

Timeline recordGame(const QStringList& command)
{
    const TapeFile file;
    const ProgramResult result = runOrrery(QStringList{"record", QString::fromStdString(file.path()), "--"} + command);
    if (result.status != 0)
        throw Error(result.err.toStdString());
    return file.timeline();
}

Verdict judge(const Timeline& recording, const QString& truthFile, Exactness exactness)
{
    try {
        Judge judge(recording, truthFile);
        judge.compareStates(exactness);
        judge.checkBlame();
        return judge.verdict;
    } catch (const Error& error) {
        return {error.what()};
    }
}

} // namespace orrery::test
