#include "inspector/lessons/making/Rehearsal.h"

#include "ecs/serial/WorldFile.h"
#include "inspector/lessons/Actions.h"
#include "inspector/session/ApplyEdit.h"

namespace orrery {

Rehearsal::Rehearsal(const Catalog& catalog, const std::string& worldJson, const std::stop_token& stop)
    : m_catalog(catalog), m_stop(stop)
{
    readWorld(JsonText(worldJson), m_registry, catalog.host(stop));
}

Rehearsal::Rehearsal(const Catalog& catalog, const LessonDraft& draft, std::size_t step, const std::stop_token& stop)
    : Rehearsal(catalog, draft.startJson, stop)
{
    if (const Value* opening = draft.extra.find("opening"); opening && opening->as<Value::List>()) {
        for (const Value& action : *opening->as<Value::List>())
            play(action);
    }
    for (const DraftStep& earlier : std::span(draft.steps).first(step)) {
        try {
            for (const Value& action : earlier.solution)
                play(action);
        } catch (const Cancelled&) {
            throw;
        } catch (const Error& error) {
            throw Error("Do the task “" + earlier.heading.toStdString() +
                        "” again first, since its solution no longer fits: " + error.what());
        }
    }
}

void Rehearsal::play(const Value& action)
{
    const std::stop_callback interruption(m_stop, [this] { m_registry.schedule().setInterrupted(true); });
    for (const Request& request : parseLessonAction(action)(*m_registry.capture())) {
        throwIfStopped(m_stop);
        if (const auto* change = std::get_if<request::Apply>(&request))
            applyEdit(m_registry, change->edit, &m_catalog);
        else
            m_registry.schedule().runFrame();
        std::ignore = m_registry.schedule().takeFailures();
    }
}

} // namespace orrery
