#pragma once

#include "inspector/files/Outputs.h"
#include "inspector/panels/plots/QuerySeries.h"
#include "inspector/sdk/Panel.h"

namespace orrery {

class PlotChart;
class PlotChooser;
class PlotLegend;
class QueryLine;

/// The values of queries over frames, one plot at a time.
class PlotsPanel final : public Panel {
    Q_OBJECT

public:
    explicit PlotsPanel(Session& session);

    /// Adds the place's query to the current plot.
    void goTo(const Place& place) override;

    void exportCsv();
    void exportPng();

Q_SIGNALS:
    /// The window asks where to save it.
    void exportWanted(const QString& title, const QString& filter, const orrery::FileWriter& write);

protected:
    void refresh() override;

private:
    void addControls();
    /// Takes the place of the query that is being edited. False, having said why, if the text means nothing.
    bool add(const QString& text);
    void beginEditing(const std::string& query);
    void endEditing();
    void remove(const std::string& query, std::optional<std::size_t> column);
    void followPlot();
    void showNotes();

    PlotChooser* m_chooser;
    PlotChart* m_chart;
    QueryLine* m_line;
    PlotLegend* m_legend;
    QLabel* m_notes;
    QAction* m_undo = nullptr;

    std::vector<QuerySeriesPtr> m_shown;
    std::optional<std::string> m_edited;
    QString m_refusal; // Of the last text that was to be added.
    bool m_isGivenUp = false;
    std::map<std::string, QuerySeriesPtr> m_read; // Only the job's work touches it.
    BackgroundJob m_job;
};

} // namespace orrery
