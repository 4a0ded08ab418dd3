#pragma once

#include "inspector/lessons/Tutor.h"

#include <QWidget>

class QLabel;
class QPushButton;
class QTextBrowser;
class QVBoxLayout;

namespace orrery {

/// The welcome page, or a lesson's step.
class LearnPanel final : public QWidget {
    Q_OBJECT

public:
    LearnPanel(Tutor& tutor, const QSettings& settings);

Q_SIGNALS:
    /// A link was followed, or a button that stands for one: "lesson:FOLDER", "example:NAME", "panel:ID",
    /// "glossary:TERM", "manual:PAGE", "do:open", "do:open-lesson", "do:reset", or a web address.
    void requested(const QUrl& link);

protected:
    void changeEvent(QEvent* event) override;

private:
    QPushButton* addButton(QLayout& row, const char* name, const QString& text, const std::function<void()>& press);
    void showWelcome();
    void showStep();
    void showAttempt();
    void showMarkdown(const QString& text);
    void goOn();

    Tutor& m_tutor;
    const QSettings& m_settings;
    QLabel* m_title;
    QTextBrowser* m_page;
    QWidget* m_controls;
    QVBoxLayout* m_choices;
    QLabel* m_feedback;
    QPushButton* m_check = nullptr;
    QPushButton* m_showMe = nullptr;
    QPushButton* m_back = nullptr;
    QPushButton* m_next = nullptr;
};

} // namespace orrery
