#pragma once

#include "inspector/lessons/Tutor.h"

#include <QWidget>

class QHBoxLayout;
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

Q_SIGNALS:
    /// A link was followed, or a button that stands for one: "lesson:FOLDER", "example:NAME", "panel:ID",
    /// "glossary:TERM", "manual:PAGE", "do:" and a command of `Learning`, or a web address.
    void requested(const QUrl& link);

protected:
    void changeEvent(QEvent* event) override;

private:
    QPushButton* addButton(QLayout& row, const char* name, const QString& text, const std::function<void()>& press);
    void addButtons(QVBoxLayout& column);
    [[nodiscard]] bool needsChecking() const;
    void showWelcome();
    void showSteps();
    void showStep();
    void showAttempt();
    void showMarkdown(const QString& text);
    void goOn();

    Tutor& m_tutor;
    const QSettings& m_settings;
    QLabel* m_title;
    QTextBrowser* m_page;
    QHBoxLayout* m_steps;
    QWidget* m_controls;
    QVBoxLayout* m_choices;
    QLabel* m_feedback;
    QPushButton* m_main = nullptr;
    QPushButton* m_showMe = nullptr;
    QPushButton* m_back = nullptr;
};

} // namespace orrery
