#pragma once

class QMenu;

namespace orrery {

class Session;

/// The actions that make and edit types, classes and script systems.
void fillDefineMenu(QMenu& menu, Session& session);

} // namespace orrery
