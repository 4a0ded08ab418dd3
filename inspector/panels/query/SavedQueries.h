#pragma once

#include "inspector/sdk/Session.h"

#include <QToolButton>

class QLineEdit;

namespace orrery {

/// A menu of the queries saved in the world: show one, save the one in the line, or remove one.
class SavedQueries final : public QToolButton {
    Q_OBJECT

public:
    SavedQueries(Session& session, QLineEdit& line);

private:
    void fillMenu();
    void askForName();

    Session& m_session;
    QLineEdit& m_line;
};

/// Why neither a system nor a persistent query can have that text. Empty if it can, or if it does not parse.
QString whyNotForSystems(const std::string& query);

} // namespace orrery
