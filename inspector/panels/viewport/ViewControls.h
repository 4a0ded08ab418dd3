#pragma once

#include "inspector/panels/viewport/Camera.h"
#include "inspector/panels/viewport/Layers.h"

#include <QWidget>

#include <set>

class QMenu;
class QToolButton;

namespace orrery {

/// The buttons in the viewport's corner, and what they switch.
class ViewControls final : public QWidget {
    Q_OBJECT

public:
    /// The actions' keys work while the focus is in the viewport.
    explicit ViewControls(QWidget& viewport);

    QAction* const follow;
    QAction* const trails;
    QAction* const movement;
    QAction* const deaths;
    QAction* const legend;

    /// For the top of its menu, and for the bottom.
    void addCommands(const QList<QAction*>& commands);
    void addDrawingCommands(const QList<QAction*>& commands);

    void showView(View view, bool isFlat);
    /// Null if nothing places the entities.
    void showPlacement(const Schema& schema, const Layer* layer);

    /// Lists them from now on, so that each can be hidden.
    void noteDrawingSystems(const std::set<std::string>& systems);
    void forgetDrawingSystems();
    [[nodiscard]] const std::vector<std::string>& hiddenSystems() const { return m_hidden; }

Q_SIGNALS:
    void viewChosen(orrery::View view);
    void switched();
    void dialogRequested();

private:
    void listDrawingSystems();

    QToolButton* m_place;
    QToolButton* m_view;
    QMenu* m_drawings;
    QList<QAction*> m_views;
    std::set<std::string> m_drawingSystems;
    std::vector<std::string> m_hidden;
};

} // namespace orrery
