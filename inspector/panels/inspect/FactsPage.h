#pragma once

#include <QScrollArea>

class QFormLayout;
class QLabel;

namespace orrery {

/// Labelled lines of text that wrap, for what the Selection says of a system or a type.
class FactsPage : public QScrollArea {
    Q_OBJECT

public:
    explicit FactsPage(const QString& accessibleName);

protected:
    [[nodiscard]] QFormLayout& form() const { return *m_form; }

    /// The first call with a name adds its line. One without text takes no room.
    QLabel& showFact(const QString& objectName, const QString& title, const QString& text);

private:
    QFormLayout* m_form;
};

} // namespace orrery
