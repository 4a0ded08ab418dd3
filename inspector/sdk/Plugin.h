#pragma once

#include <QtPlugin>

namespace orrery {

class Catalog;
class Registry;

/// The root object of a Qt plugin. Its metadata is a JSON object with the "id" that world files name it by,
/// and a "description". Plugins are never unloaded, and make no widgets unless asked to, so that subcommands need no
/// display.
class Plugin {
public:
    virtual ~Plugin() = default;

    /// Called once at start-up, to add formats, game links, system kinds, panels, placements and field editors. The
    /// catalog is a fresh one that lasts only for the call; a panel finds the whole one in its session.
    virtual void extend(Catalog& /*catalog*/) const {}

    /// Called on any thread for each world that names the plugin, to register components, resources and systems.
    virtual void install(Registry& /*registry*/) const {}
};

} // namespace orrery

// The number changes whenever plugins must be rebuilt.
#define ORRERY_PLUGIN_IID "Orrery.Plugin/12"
Q_DECLARE_INTERFACE(orrery::Plugin, ORRERY_PLUGIN_IID)
