#pragma once

class QWidget;

namespace orrery {

class Session;

/// A query that is dropped on the widget then goes to the current plot, which comes into sight.
void acceptPlotDrops(QWidget& widget, Session& session);

} // namespace orrery
