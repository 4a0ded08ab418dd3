#pragma once

#include <QDialog>

namespace orrery {

class Catalog;

/// Lists the plugins that loaded, what each adds, and why any other did not.
class PluginsDialog final : public QDialog {
    Q_OBJECT

public:
    /// It deletes itself when closed.
    PluginsDialog(const Catalog& catalog, QWidget* parent);
};

} // namespace orrery
