#pragma once

#include "inspector/panels/plots/PlotPicture.h"

#include <QTreeWidget>

namespace orrery {

/// A row for each series, with its value in the frame on show and a box that hides it. A query that has no series has
/// a row too.
class PlotLegend final : public QTreeWidget {
    Q_OBJECT

public:
    explicit PlotLegend(Session& session);

    void showQueries(const std::vector<QuerySeriesPtr>& queries);
    [[nodiscard]] const std::set<PlottedSeries::Key>& hidden() const { return m_hidden; }

Q_SIGNALS:
    void hiddenChanged();
    void editWanted(const std::string& query);
    /// Without a column, the whole query is to go.
    void removalWanted(const std::string& query, std::optional<std::size_t> column);

private:
    struct Entry {
        std::string query;
        std::optional<PlottedSeries> series = {};
    };

    [[nodiscard]] std::optional<Entry> currentEntry() const;
    void showValues();
    void followBox(const QTreeWidgetItem* item, int column);

    Session& m_session;
    std::vector<Entry> m_entries;
    std::set<PlottedSeries::Key> m_hidden;
    bool m_isFilling = false;
};

} // namespace orrery
