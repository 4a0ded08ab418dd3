#include "app/window/BuiltInPanels.h"

#include "inspector/panels/activity/ActivityPanel.h"
#include "inspector/panels/blame/BlamePanel.h"
#include "inspector/panels/breakpoints/BreakpointsPanel.h"
#include "inspector/panels/changes/ChangesPanel.h"
#include "inspector/panels/changes/DiffPanel.h"
#include "inspector/panels/entities/EntitiesPanel.h"
#include "inspector/panels/explain/ExplainPanel.h"
#include "inspector/panels/inspect/FieldEditors.h"
#include "inspector/panels/inspect/InspectorPanel.h"
#include "inspector/panels/memory/MasksPanel.h"
#include "inspector/panels/memory/StoragePanel.h"
#include "inspector/panels/messages/MessagesPanel.h"
#include "inspector/panels/problems/ProblemsPanel.h"
#include "inspector/panels/query/QueryPanel.h"
#include "inspector/panels/script/LogPanel.h"
#include "inspector/panels/script/ScriptPanel.h"
#include "inspector/panels/systems/SchedulePanel.h"
#include "inspector/panels/systems/SystemsPanel.h"
#include "inspector/panels/timings/BatchesPanel.h"
#include "inspector/panels/timings/TimingsPanel.h"
#include "inspector/panels/viewport/ViewportPanel.h"

namespace orrery {
namespace {

template <class Widget>
PanelKind panelKind(const QString& id, const QString& title)
{
    return {id, title, [](Session& session) { return new Widget(session); }};
}

} // namespace

void addBuiltInPanels(Catalog& catalog)
{
    catalog.panels.insert(catalog.panels.begin(),
                          {
                              panelKind<EntitiesPanel>("entities", Panel::tr("Entities")),
                              panelKind<ViewportPanel>("viewport", Panel::tr("Viewport")),
                              panelKind<QueryPanel>("query", Panel::tr("Query")),
                              panelKind<ScriptPanel>("script", Panel::tr("Script")),
                              panelKind<InspectorPanel>("inspector", Panel::tr("Inspector")),
                              panelKind<SystemsPanel>("systems", Panel::tr("Systems")),
                              panelKind<TimingsPanel>("timings", Panel::tr("Timings")),
                              panelKind<BatchesPanel>("batches", Panel::tr("Batches")),
                              panelKind<BlamePanel>("blame", Panel::tr("Blame")),
                              panelKind<DiffPanel>("diff", Panel::tr("Diff")),
                              panelKind<ProblemsPanel>("problems", Panel::tr("Problems")),
                              panelKind<MasksPanel>("masks", Panel::tr("Masks")),
                              panelKind<StoragePanel>("storage", Panel::tr("Storage")),
                              panelKind<SchedulePanel>("schedule", Panel::tr("Schedule")),
                              panelKind<ChangesPanel>("changes", Panel::tr("Changes")),
                              panelKind<ExplainPanel>("explain", Panel::tr("Explain")),
                              panelKind<LogPanel>("log", Panel::tr("Log")),
                              panelKind<ActivityPanel>("activity", Panel::tr("Activity")),
                              panelKind<BreakpointsPanel>("breakpoints", Panel::tr("Breakpoints")),
                              panelKind<MessagesPanel>("messages", Panel::tr("Messages")),
                          });
    addBuiltInFieldEditors(catalog);
}

} // namespace orrery
