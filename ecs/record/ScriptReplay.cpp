#include "ecs/record/ScriptReplay.h"

#include "ecs/history/Diff.h"
#include "ecs/history/NonFinite.h"
#include "ecs/reflect/Convert.h"
#include "ecs/runtime/detail/RegistryAccess.h"

#include <bit>
#include <cmath>

namespace orrery {
namespace {

/// The world as the script found it, with no other system.
std::unique_ptr<Registry> registryForReplay(const RecordedMoment& before, const RecordedMoment& after,
                                            const SystemInfo& info, const std::shared_ptr<System>& script)
{
    ScheduleState alone;
    alone.frame = after.state.schedule.frame;
    alone.inFrame = true;
    auto registry = std::make_unique<Registry>();
    Schedule& schedule = registry->schedule();
    schedule.setExecutor(makeExecutor(1));
    registry->restore(
        {before.copyablePart(), alone, before.inFrame() ? before.state.queues.whole() : detail::Queues(), {}});
    schedule.add(info.name, script);
    schedule.configure(info.name, {.batchSize = info.settings.batchSize});
    return registry;
}

/// The events of the subject's type and entity.
template <class Visit>
void forEachEventOf(Registry& registry, const Subject& subject, const Visit& visit)
{
    std::vector<std::vector<Event>>& logs = detail::RegistryAccess::queues(registry).events;
    if (indexOf(subject.field.type) >= logs.size())
        return;
    for (Event& event : logs[indexOf(subject.field.type)]) { // NOLINT(misc-const-correctness): some visitors change it.
        if (event.entity == subject.entity && holdsNonFinite(event.value->ref().at(subject.field.path)))
            visit(event);
    }
}

/// Arithmetic hands the bits of a NaN on, and a float keeps these.
constexpr std::uint64_t dyedBits = 0x7FFD'5A5A'0000'0000;

bool isDyed(const Ref& value)
{
    return (std::bit_cast<std::uint64_t>(value.read().toDouble().value_or(0)) << 1U) == dyedBits << 1U;
}

bool passes(Registry& registry, const Subject& subject, bool (*test)(const Ref&))
{
    bool found = false;
    forEachEventOf(registry, subject,
                   [&](const Event& event) { found = found || test(event.value->ref().at(subject.field.path)); });
    return found || test(subject.field.at(registry, subject.entity.index));
}

void replaceNumber(Registry& registry, const Subject& subject, const std::function<double(const Ref&)>& standIn)
{
    const auto& [type, path] = subject.field;
    const Role role = registry.schema()[type].role;
    if (role == Role::Event) {
        forEachEventOf(registry, subject, [&](Event& event) {
            Box mended = Box::copyOf(event.value->type(), event.value->ref().data);
            assignPart(mended, subject.field.path, standIn(mended.ref().at(subject.field.path)));
            event.value = std::make_shared<const Box>(std::move(mended));
        });
    } else if (const double number = standIn(subject.field.at(registry, subject.entity.index));
               role == Role::Resource) {
        registry.setResourceField(type, path, number);
    } else {
        registry.setField(subject.entity, type, path, number);
    }
}

/// Runs a script again on a copy of the moment before it, with some of its inputs made finite, to see which matter.
/// That takes a number of runs that grows with the logarithm of the inputs.
class ScriptReplay {
public:
    /// `after` directly follows `before`, and is the moment after the script.
    ScriptReplay(const RecordedMoment& before, const RecordedMoment& after, const SystemInfo& info,
                 const std::shared_ptr<System>& script, std::vector<Subject> inputs, std::vector<Subject> outputs);

    /// One for each output.
    std::vector<Dependence> dependences();

private:
    struct StandIns {
        double forNaN = 0;
        double forInfinity = 0;
    };

    /// Finds which inputs matter, and whether their values flow into the outputs.
    void narrowDown(std::vector<Dependence>& found, std::size_t bits, StandIns chosen);

    /// For each output, whether it passes the test. Empty if the script fails where it had not.
    std::optional<std::vector<bool>> run(const std::function<bool(std::size_t)>& isMended, StandIns standIns,
                                         bool (*test)(const Ref&) = holdsNonFinite);

    std::unique_ptr<Registry> m_registry;
    SnapshotPtr m_start;
    std::string m_name;
    bool m_hadFailed;
    std::vector<Subject> m_inputs;
    std::vector<Subject> m_outputs;
};

ScriptReplay::ScriptReplay(const RecordedMoment& before, const RecordedMoment& after, const SystemInfo& info,
                           const std::shared_ptr<System>& script, std::vector<Subject> inputs,
                           std::vector<Subject> outputs)
    : m_registry(registryForReplay(before, after, info, script)), m_start(m_registry->capture()), m_name(info.name),
      m_hadFailed(after.cause.failed), m_inputs(std::move(inputs)), m_outputs(std::move(outputs))
{
}

std::vector<Dependence> ScriptReplay::dependences()
{
    // An infinity stays large, so that it still passes for "no limit". A NaN gets several, since one may hit a pole.
    constexpr std::array<StandIns, 3> choices{{{0.7318, 1e12}, {7318, 1e9}, {-7318, 1e6}}};
    std::vector<Dependence> found(m_outputs.size());
    const std::optional<std::vector<bool>> asItWas = run([](std::size_t) { return false; }, {});
    std::vector<bool> always(found.size(), true);
    std::optional<std::vector<bool>> best;
    StandIns chosen;
    for (const StandIns standIns : choices) {
        const std::optional<std::vector<bool>> left = run([](std::size_t) { return true; }, standIns);
        for (std::size_t i = 0; left && i < found.size(); ++i)
            always[i] = always[i] && (*left)[i];
        if (left && (!best || std::ranges::count(*left, true) < std::ranges::count(*best, true))) {
            best = left;
            chosen = standIns;
        }
    }
    if (!asItWas || !best)
        return found;

    const std::size_t bits = std::bit_ceil(m_inputs.size()) - 1;
    for (std::size_t i = 0; i < found.size(); ++i) {
        if ((*asItWas)[i] && always[i])
            found[i].kind = Dependence::Kind::None;
        else if ((*asItWas)[i] && !(*best)[i])
            found[i] = {.kind = Dependence::Kind::Inputs, .bits = bits};
    }
    if (std::ranges::count(found, Dependence::Kind::Inputs, &Dependence::kind) != 0)
        narrowDown(found, bits, chosen);
    return found;
}

void ScriptReplay::narrowDown(std::vector<Dependence>& found, std::size_t bits, StandIns chosen)
{
    constexpr auto dye = std::bit_cast<double>(dyedBits);
    const auto dyed = run([](std::size_t) { return true; }, {dye, dye}, isDyed);
    for (std::size_t i = 0; dyed && i < found.size(); ++i)
        found[i].flows = (*dyed)[i];
    for (std::size_t bit = 1; bit <= bits; bit *= 2) {
        const auto withSet = run([bit](std::size_t input) { return (input & bit) == 0; }, chosen);
        const auto withClear = run([bit](std::size_t input) { return (input & bit) != 0; }, chosen);
        for (std::size_t i = 0; i < found.size(); ++i) {
            const bool isSettled = withSet && withClear;
            found[i].whereSet |= !isSettled || (*withSet)[i] ? bit : 0;
            found[i].whereClear |= !isSettled || (*withClear)[i] ? bit : 0;
        }
    }
}

std::optional<std::vector<bool>> ScriptReplay::run(const std::function<bool(std::size_t)>& isMended, StandIns standIns,
                                                   bool (*test)(const Ref&))
{
    const auto standIn = [standIns](const Ref& value) {
        const double old = value.read().toDouble().value_or(std::nan(""));
        return std::isinf(old) ? std::copysign(standIns.forInfinity, old) : standIns.forNaN;
    };
    m_registry->restore(*m_start);
    for (std::size_t input = 0; input < m_inputs.size(); ++input) {
        if (isMended(input))
            replaceNumber(*m_registry, m_inputs[input], standIn);
    }
    m_registry->schedule().runSystem(m_name);
    if (!m_registry->schedule().takeFailures().empty() && !m_hadFailed)
        return std::nullopt;
    std::vector<bool> left;
    left.reserve(m_outputs.size());
    for (const Subject& output : m_outputs)
        left.push_back(passes(*m_registry, output, test));
    return left;
}

} // namespace

ScriptReplayer scriptReplayer(SystemMaker makeScript)
{
    return [make = std::move(makeScript)](const RecordedMoment& before, const RecordedMoment& after,
                                          const SystemInfo& system, std::vector<Subject> inputs,
                                          std::vector<Subject> outputs) {
        const std::shared_ptr<System> script = make(system.definition);
        return script ? ScriptReplay(before, after, system, script, std::move(inputs), std::move(outputs)).dependences()
                      : std::vector<Dependence>();
    };
}

bool traceScript(const SystemMaker& makeScript, const RecordedMoment& before, const RecordedMoment& after,
                 const RowListener& listener, const std::stop_token& stop)
{
    const SystemInfo* info = after.systemSince(before, after.cause.system);
    if (!makeScript || !info || info->definition.isNull() || !after.directlyFollows(before))
        return false;
    try {
        const std::shared_ptr<System> script = makeScript(info->definition);
        if (!script || !script->traceTo(listener))
            return false;
        const std::unique_ptr<Registry> registry = registryForReplay(before, after, *info, script);
        Schedule& schedule = registry->schedule();
        const std::stop_callback interrupt(stop, [&schedule] { schedule.setInterrupted(true); });
        schedule.runSystem(info->name);
        const bool hasFailed = !schedule.takeFailures().empty();
        throwIfStopped(stop);
        const SnapshotPtr outcome = registry->capture();
        const FrozenView recorded = after.copyablePart();
        return hasFailed == after.cause.failed && Diff(recorded, *outcome, 0, stop).empty();
    } catch (const Error&) {
        throwIfStopped(stop);
        return false;
    }
}

} // namespace orrery
