#pragma once

#include "inspector/sdk/Moment.h"

#include <QMessageBox>

namespace orrery {

/// It shows the text as it is, and deletes itself when closed.
QMessageBox* makeMessageBox(QWidget& parent, QMessageBox::Icon icon, const QString& text,
                            QMessageBox::StandardButtons buttons);

/// The same with the first few of a list, and a button for the rest.
QMessageBox* makeListBox(QWidget& parent, const QString& heading, QStringList items,
                         QMessageBox::StandardButtons buttons);

/// Shows what a program printed under the box's text, as a terminal would, scrolled to its end.
void addProgramOutput(QMessageBox& box, const QString& output);

/// Asks before something is lost, with Cancel as the default. `agree` is the text of the Ok button.
QMessageBox* confirmLoss(QWidget& parent, const QString& heading, const QStringList& items, const QString& agree,
                         std::function<void()> proceed);

/// Newest first.
QStringList editLines(const std::vector<MadeEdit>& edits);

} // namespace orrery
