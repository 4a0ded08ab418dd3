#pragma once

#include "ecs/world/Schema.h"

class QMenu;
class QWidget;

namespace orrery {

class Session;

/// The actions that make and edit types, classes and script systems.
void fillDefineMenu(QMenu& menu, Session& session);

/// Just those that make a type.
void addNewTypeActions(QMenu& menu, Session& session);

/// Gives the world the resource with the keys and the pointer, unless it has it.
void addInput(Session& session);

/// Lists what would be lost, and asks. The type is one of the current program.
void confirmDeleting(Session& session, QWidget& window, TypeId type);

} // namespace orrery
