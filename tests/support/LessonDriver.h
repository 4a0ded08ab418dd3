#pragma once

#include "tests/support/WindowDriver.h"

#include <QLabel>
#include <QPushButton>
#include <QTextBrowser>

namespace orrery::test {

/// A window with a lesson open. What does not go as a learner would expect throws.
class LessonDriver : public WindowDriver {
public:
    explicit LessonDriver(const QString& name)
    {
        chooseFromMenuBar({"Help", "Welcome and Lessons"});
        follow("lesson:" + name);
    }

    void follow(const QString& link) const
    {
        if (!find<QTextBrowser>("lessonPage").toHtml().contains("href=\"" + link + '"'))
            throw Error("the page has no link to " + link.toStdString());
        Q_EMIT find<QTextBrowser>("lessonPage").anchorClicked(QUrl(link));
        settle();
    }

    [[nodiscard]] QString page() const { return find<QTextBrowser>("lessonPage").toPlainText(); }
    void push(const QString& button) const { click(find<QPushButton>(button)); }

    [[nodiscard]] QString mainButton() const { return find<QPushButton>("lessonMain").text(); }

    void next() const
    {
        if (const QString folder = qEnvironmentVariable("ORRERY_TEST_PICTURES"); !folder.isEmpty())
            window().grab().save(folder + '/' + label("lessonTitle") + ".png");
        push(mainButton() == "Check" ? "lessonSkip" : "lessonMain");
    }

    /// Returns the feedback.
    [[nodiscard]] QString check() const
    {
        if (mainButton() != "Check")
            throw Error("there is nothing to check");
        push("lessonMain");
        return label("lessonFeedback");
    }

    void pick(const QString& choice) const
    {
        for (QPushButton* button : all<QPushButton>("lessonChoice")) {
            if (button->text() == choice) {
                click(*button);
                return;
            }
        }
        throw Error("no choice " + choice.toStdString());
    }

    /// It must be right, and bring more text.
    void predict(const QString& choice) const
    {
        const QString before = page();
        pick(choice);
        expect(label("lessonFeedback"), "✓ Right");
        if (page().size() <= before.size())
            throw Error("the prediction brought no answer");
    }

    void passAndGoOn() const
    {
        expect(check(), "✓ Done");
        next();
    }

    void finish() const
    {
        for (const char* part : {"int main()", "EnTT:", "Flecs:", "Bevy:", "Unity:"})
            expect(page(), part);
        next();
        expect(page(), "✓ done");
    }

    void passAndFinish() const
    {
        passAndGoOn();
        finish();
    }

private:
    static void expect(const QString& text, const QString& part)
    {
        if (!text.contains(part))
            throw Error(("expected " + part + " in: " + text).toStdString());
    }
};

} // namespace orrery::test
