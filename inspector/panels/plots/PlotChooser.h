#pragma once

#include "inspector/sdk/Session.h"

#include <QComboBox>

namespace orrery {

class PlotList;

/// Says which of the world's plots is the current one, and changes them. With none, it stands for an empty first one.
class PlotChooser final : public QComboBox {
    Q_OBJECT

public:
    explicit PlotChooser(Session& session);

    [[nodiscard]] std::vector<std::string> queries() const;
    void setQueries(std::vector<std::string> queries);

    void addPlot();
    void askForName();
    void removePlot();

    /// Plots are no part of the history, so they have an undo of their own.
    [[nodiscard]] bool canUndo() const { return !m_earlier.empty(); }
    void undo();

Q_SIGNALS:
    void plotChanged();

private:
    struct Choice {
        std::vector<SavedPlot> plots;
        std::size_t current = 0;
    };

    [[nodiscard]] std::vector<SavedPlot> plots() const;
    void change(std::vector<SavedPlot> plots, std::size_t current);
    void showPlots();

    Session& m_session;
    const PlotList& m_list;
    std::size_t m_current = 0;
    std::vector<Choice> m_earlier;
};

} // namespace orrery
