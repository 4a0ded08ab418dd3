#pragma once

#include "inspector/sdk/Feed.h"
#include "inspector/sdk/FieldEditor.h"
#include "inspector/sdk/Format.h"
#include "inspector/sdk/Placement.h"
#include "inspector/sdk/ScriptDefinition.h"

#include <QStringList>

#include <map>

namespace orrery {

class Plugin;
class Renaming;
class Session;
struct SystemInfo;

/// Turns the systems that a world file defines by a key of this kind, such as a script, into ones that run.
struct SystemKind {
    std::string key;

    /// Takes the system's entry in the file. Throws an Error for one that is wrong.
    std::function<std::shared_ptr<System>(const Value& definition)> compile;

    // A kind that has these gets the Script panel. Its entries are ScriptDefinitions, and its plugin's id is its key.

    /// What is wrong with the body, or with the named handler. Called off the GUI thread.
    std::function<std::optional<ScriptProblem>(const WorldView&, const ScriptDefinition&, const std::string& handler)>
        diagnose = {};

    /// Finds the place in a system's `failure` or `problem`.
    std::function<ScriptProblem(const std::string& failure)> explainFailure = {};

    QStringList words = {}; ///< To offer as completions, such as "math.floor".
    /// Gives its query, declarations and code the new names. Returns the places where an old one may be left.
    std::function<std::vector<ScriptProblem>(ScriptDefinition&, const Renaming&)> rename = {};
    /// A first script for the matches of a query: one that runs, with the writes that it needs.
    std::function<ScriptDefinition(const WorldView&, const std::string& query)> starter = {};
};

struct PanelKind {
    QString id; ///< Names it in a Place, and in a lesson's links.
    QString title;

    /// Called only when there is a window.
    std::function<QWidget*(Session&)> create;
};

/// What became of one file in a plugin folder.
struct PluginReport {
    QString path;
    QString id = {};
    QString description = {};
    QStringList additions = {}; ///< To the catalog, in words.
    QString problem = {};       ///< Why it did not load.
};

/// Everything that extends Orrery. Built-in parts are added the same way as plugins' are.
/// It is filled at start-up and only read after that, from any thread.
class Catalog {
public:
    std::vector<std::unique_ptr<Format>> formats;
    std::vector<GameLink> gameLinks;
    std::vector<SystemKind> systemKinds;
    std::vector<PanelKind> panels;
    std::vector<Placement> placements;
    std::vector<std::unique_ptr<FieldEditor>> fieldEditors; ///< The last that accepts a type is used.
    std::map<std::string, const Plugin*, std::less<>> plugins;
    std::vector<PluginReport> pluginReports;
    QStringList pluginFolders;

    /// Throws for an unknown name, listing the known ones.
    [[nodiscard]] const Format& format(std::string_view name) const;

    [[nodiscard]] const FieldEditor* editorFor(const Type& type) const;

    /// The language of a system that is a script, or null.
    [[nodiscard]] const SystemKind* scriptKindOf(const Value& definition) const;
    [[nodiscard]] const SystemKind* scriptKindOf(const SystemInfo& system) const;

    /// Lets a world file reach these plugins and system kinds.
    [[nodiscard]] WorldHost host(std::stop_token stop) const;
};

} // namespace orrery
