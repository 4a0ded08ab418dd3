#pragma once

#include "inspector/lessons/Tutor.h"

#include <QWidget>

class QGridLayout;
class QLabel;
class QPushButton;
class QTextBrowser;
class QVBoxLayout;

namespace orrery {

/// The rail: the list of lessons, or one's step.
class LearnPanel final : public QWidget {
    Q_OBJECT

public:
    LearnPanel(Tutor& tutor, const QSettings& settings);

    /// Between lessons, lists them anew.
    void showWelcome();

Q_SIGNALS:
    /// A link was followed, or a button that stands for one: "lesson:FOLDER", "shelf:FOLDER",
    /// "unshelve:FOLDER", "step:INDEX", "example:NAME", "panel:ID", "glossary:TERM", "manual:PAGE", "do:" and a command
    /// of `Learning`, or a web address.
    void requested(const QUrl& link);

protected:
    void changeEvent(QEvent* event) override;

private:
    QPushButton* addButton(QLayout& row, const char* name, const QString& text, const std::function<void()>& press);
    void addButtons(QVBoxLayout& column);
    [[nodiscard]] QString mainText() const;
    [[nodiscard]] QString feedbackText() const;
    void showSteps();
    void showStep();
    void showAttempt();
    void showMarkdown(const QString& text);
    void pressMain();
    void goOn();

    Tutor& m_tutor;
    const QSettings& m_settings;
    QLabel* m_title;
    QTextBrowser* m_page;
    QGridLayout* m_steps;
    QWidget* m_controls;
    QVBoxLayout* m_choices;
    QLabel* m_feedback;
    QPushButton* m_main = nullptr;
    QPushButton* m_showMe = nullptr;
    QPushButton* m_handIn = nullptr;
    QPushButton* m_back = nullptr;
    QPushButton* m_reset = nullptr;
    QPushButton* m_skip = nullptr;
    QString m_shownText;
};

} // namespace orrery
