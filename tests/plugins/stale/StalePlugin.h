#pragma once

#include <QObject>

namespace stale {

/// Claims another version of the interface, and so must never be loaded.
class StalePlugin final : public QObject {
    Q_OBJECT
    Q_PLUGIN_METADATA(IID "Orrery.Plugin/0" FILE "plugin.json")
};

} // namespace stale
