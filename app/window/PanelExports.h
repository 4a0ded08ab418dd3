#pragma once

#include "app/window/FileActions.h"

class QAbstractItemView;

namespace orrery {

class Workspace;

/// Saves any table that is in sight as CSV, and any chart or picture as an image.
class PanelExports final : public QObject {
    Q_OBJECT

public:
    PanelExports(Workspace& workspace, Document& document, FileActions& files);

    /// Also gives the charts their context menus, so call it once the panels exist.
    void addTo(QMenu& menu);

private:
    void listTables(QMenu& menu);
    void listPictures(QMenu& menu);
    void exportTable(QAbstractItemView& view);
    void exportPicture(QWidget& widget);

    Workspace& m_workspace;
    Document& m_document;
    FileActions& m_files;
};

} // namespace orrery
