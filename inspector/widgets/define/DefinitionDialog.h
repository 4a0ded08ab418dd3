#pragma once

#include "inspector/sdk/Session.h"

#include <QDialog>

class QFormLayout;
class QLabel;
class QLineEdit;
class QPushButton;

namespace orrery {

/// What the dialogs that define something share: a name, a form, and a place to say what is wrong.
class DefinitionDialog : public QDialog {
    Q_OBJECT

public:
    void accept() override;

protected:
    /// It works on the current program, or on the moment on show if it copies an entity. A name that is given cannot be
    /// changed until `nameLine` is enabled.
    DefinitionDialog(Session& session, QWidget* parent, const QString& title, const std::string& name = {},
                     Entity model = {});

    /// Throws an Error for input that is wrong; the dialog then shows it and stays.
    [[nodiscard]] virtual Edit makeEdit() const = 0;

    [[nodiscard]] Session& session() const { return m_session; }
    [[nodiscard]] const SnapshotPtr& world() const { return m_world; }
    [[nodiscard]] QFormLayout& form() const { return *m_form; }
    [[nodiscard]] QLineEdit& nameLine() const { return *m_name; }
    [[nodiscard]] QPushButton& okButton() const { return *m_ok; }

    /// Throws if it is empty.
    [[nodiscard]] std::string name() const;
    void showNote(const QString& text, const QColor& color);

private:
    Session& m_session;
    SnapshotPtr m_world;
    QString m_givenName;
    QFormLayout* m_form;
    QLineEdit* m_name;
    QLabel* m_note;
    QPushButton* m_ok = nullptr;
};

} // namespace orrery
