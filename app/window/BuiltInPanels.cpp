#include "app/window/BuiltInPanels.h"

#include "inspector/panels/activity/ActivityPanel.h"
#include "inspector/panels/blame/BlamePanel.h"
#include "inspector/panels/breakpoints/BreakpointsPanel.h"
#include "inspector/panels/causes/CausesPanel.h"
#include "inspector/panels/changes/ChangesPanel.h"
#include "inspector/panels/changes/DiffPanel.h"
#include "inspector/panels/entities/EntitiesPanel.h"
#include "inspector/panels/explain/ExplainPanel.h"
#include "inspector/panels/inspect/FieldEditors.h"
#include "inspector/panels/inspect/InspectorPanel.h"
#include "inspector/panels/memory/MasksPanel.h"
#include "inspector/panels/memory/StoragePanel.h"
#include "inspector/panels/messages/MessagesPanel.h"
#include "inspector/panels/order/OrderPanel.h"
#include "inspector/panels/plots/PlotsPanel.h"
#include "inspector/panels/problems/ProblemsPanel.h"
#include "inspector/panels/profile/ProfilePanel.h"
#include "inspector/panels/query/QueryPanel.h"
#include "inspector/panels/query/TablePanel.h"
#include "inspector/panels/script/LogPanel.h"
#include "inspector/panels/script/ScriptPanel.h"
#include "inspector/panels/story/StoryPanel.h"
#include "inspector/panels/sweep/SweepPanel.h"
#include "inspector/panels/systems/SystemsPanel.h"
#include "inspector/panels/timeline/TimelinePanel.h"
#include "inspector/panels/types/TypesPanel.h"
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
                              panelKind<InspectorPanel>("inspector", Panel::tr("Selection")),
                              panelKind<SystemsPanel>("systems", Panel::tr("Systems")),
                              panelKind<ProfilePanel>("timings", Panel::tr("Profile")),
                              panelKind<SweepPanel>("sweep", Panel::tr("Sweep")),
                              panelKind<TimelinePanel>("batches", Panel::tr("Timeline")),
                              panelKind<BlamePanel>("blame", Panel::tr("Blame")),
                              panelKind<DiffPanel>("diff", Panel::tr("Diff")),
                              panelKind<ProblemsPanel>("problems", Panel::tr("Problems")),
                              panelKind<MasksPanel>("masks", Panel::tr("Masks")),
                              panelKind<StoragePanel>("storage", Panel::tr("Storage")),
                              panelKind<TablePanel>("table", Panel::tr("Table")),
                              panelKind<TypesPanel>("types", Panel::tr("Types")),
                              panelKind<ChangesPanel>("changes", Panel::tr("Changes")),
                              panelKind<ExplainPanel>("explain", Panel::tr("Explain")),
                              panelKind<LogPanel>("log", Panel::tr("Log")),
                              panelKind<ActivityPanel>("activity", Panel::tr("Activity")),
                              panelKind<OrderPanel>("order", Panel::tr("Order")),
                              panelKind<BreakpointsPanel>("breakpoints", Panel::tr("Breakpoints")),
                              panelKind<PlotsPanel>("plots", Panel::tr("Plots")),
                              panelKind<CausesPanel>("causes", Panel::tr("Causes")),
                              panelKind<StoryPanel>("story", Panel::tr("Story")),
                              panelKind<MessagesPanel>("messages", Panel::tr("Messages")),
                          });
    addBuiltInFieldEditors(catalog);
}

} // namespace orrery
