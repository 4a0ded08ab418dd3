#pragma once

#include "inspector/sdk/FieldEditor.h"
#include "inspector/sdk/Format.h"

#include <map>

namespace orrery {

class Plugin;
class Session;

/// Turns the systems that a world file defines by a key of this kind, such as a script, into ones that run.
struct SystemKind {
    std::string key;

    /// Takes the system's entry in the file. Throws an Error for one that is wrong.
    std::function<std::shared_ptr<System>(const Value& definition)> compile;
};

struct PanelKind {
    QString id; ///< Names it in saved layouts.
    QString title;

    /// Called only when there is a window.
    std::function<QWidget*(Session&)> create;
};

/// Everything that extends Orrery. Built-in parts are added the same way as plugins' are.
/// It is filled at start-up and only read after that, from any thread.
class Catalog {
public:
    std::vector<std::unique_ptr<Format>> formats;
    std::vector<SystemKind> systemKinds;
    std::vector<PanelKind> panels;
    std::vector<std::unique_ptr<FieldEditor>> fieldEditors; ///< The last that accepts a type is used.
    std::map<std::string, const Plugin*, std::less<>> plugins;

    /// Throws for an unknown name, listing the known ones.
    [[nodiscard]] const Format& format(std::string_view name) const;

    [[nodiscard]] const FieldEditor* editorFor(const Type& type) const;

    /// Lets a world file reach these plugins and system kinds.
    [[nodiscard]] WorldHost host(std::stop_token stop) const;
};

} // namespace orrery
