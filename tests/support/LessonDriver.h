#pragma once

#include "tests/support/WindowDriver.h"

#include <QLabel>
#include <QPushButton>
#include <QRegularExpression>
#include <QTextBlock>
#include <QTextBrowser>

namespace orrery::test {

/// A window with a lesson open. What does not go as a learner would expect throws.
class LessonDriver : public WindowDriver {
public:
    /// A literal run may leave a step only once `reads` has quoted each of its instructions, or a part of each.
    enum Run : std::uint8_t { Free, Literal };

    explicit LessonDriver(const QString& name, Run run = Free) : m_run(run)
    {
        window().resize(1350, 720); // What a screen of 1366x768 leaves inside the window's frame.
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

    /// The page on show must have this text, without its Markdown. White space does not count.
    void reads(const QString& text) const
    {
        expect(page().simplified(), text.simplified());
        m_quoted << text.simplified();
    }

    /// Unlike `find`, this goes to no panel: the step must have put the widget in sight.
    template <class Widget>
    [[nodiscard]] Widget& inSight(const QString& name = {}) const
    {
        const QList<Widget*> found = all<Widget>(name);
        if (found.isEmpty() || partInSight(*found.back()).isEmpty())
            throw Error("out of sight: " + std::string(Widget::staticMetaObject.className()) + ' ' +
                        name.toStdString());
        return *found.back();
    }

    /// The text of a cell that can be seen without scrolling or unfolding.
    [[nodiscard]] QString sees(const QString& view, const QStringList& path, int column = 0) const
    {
        const auto& widget = inSight<QAbstractItemView>(view);
        const QModelIndex index = cell(view, path, column);
        const QRect rect = widget.visualRect(index);
        if (rect.isEmpty() || !partInSight(*widget.viewport()).contains(rect.center()))
            throw Error(("out of sight in " + view + ": " + path.join('/')).toStdString());
        return index.data().toString();
    }

    void push(const QString& button) const { click(find<QPushButton>(button)); }

    [[nodiscard]] QString mainButton() const { return find<QPushButton>("lessonMain").text(); }

    void next() const
    {
        if (const QStringList unread = m_run == Literal ? unreadInstructions() : QStringList(); !unread.isEmpty())
            throw Error(("the test never reads: " + unread.join(" | ")).toStdString());
        m_quoted.clear();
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

    void pass() const { expect(check(), "✓ Done"); }

    void passAndGoOn() const
    {
        pass();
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

    /// The sentences of the page that have bold text, name a key or tell the learner to act, and were not quoted.
    [[nodiscard]] QStringList unreadInstructions() const
    {
        static const QRegularExpression sentences(R"(\S.*?(?:[.?!]"?(?= [A-Z"])|$))");
        static const QRegularExpression instruction(
            R"(\bF\d+\b|\b(?:Ctrl|Alt|Shift)\+|(?:^|[,:;] |\b(?:and|then|now|or) ))"
            R"((?:apply|attach|change|choose|click|compare|double-click|drag|fill|find|give|go|hold|keep|look|make|)"
            R"(mend|open|pause|play|point|press|right-click|scroll|see|select|step|tick|try|turn|type|watch|write)\b)",
            QRegularExpression::CaseInsensitiveOption);
        QString text;
        QList<QPair<QString, qsizetype>> instructions; // Each with its place in the text.
        const QTextDocument& document = *find<QTextBrowser>("lessonPage").document();
        for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
            if (block.text() == "In other engines")
                break;
            const QString line = block.text().simplified();
            const QTextBlockFormat format = block.blockFormat();
            const bool isProse = format.headingLevel() == 0 && !format.hasProperty(QTextFormat::BlockCodeLanguage);
            for (const QRegularExpressionMatch& match : sentences.globalMatch(isProse ? line : QString())) {
                if (match.captured().contains(instruction) || hasBoldText(block, match))
                    instructions.append({match.captured(), text.size() + match.capturedStart()});
            }
            text += line.isEmpty() ? line : line + ' ';
        }
        QStringList unread;
        for (const auto& one : std::as_const(instructions)) {
            const auto overlaps = [&](const QString& quote) {
                const qsizetype at = text.indexOf(quote, std::max<qsizetype>(0, one.second - quote.size() + 1));
                return at >= 0 && at < one.second + one.first.size();
            };
            if (std::ranges::none_of(m_quoted, overlaps))
                unread << one.first;
        }
        return unread;
    }

private:
    /// Unlike its visible region, this includes what its children cover.
    static QRect partInSight(const QWidget& widget)
    {
        QRect part = widget.rect();
        for (const QWidget* owner = &widget; !owner->isWindow();) {
            owner = owner->parentWidget();
            part &= owner->rect().translated(-widget.mapTo(owner, QPoint()));
        }
        return part;
    }

    static bool hasBoldText(const QTextBlock& block, const QRegularExpressionMatch& sentence)
    {
        return std::ranges::any_of(block.textFormats(), [&sentence](const QTextLayout::FormatRange& range) {
            return range.format.fontWeight() > QFont::Normal && range.start >= sentence.capturedStart() &&
                   range.start < sentence.capturedEnd();
        });
    }

    static void expect(const QString& text, const QString& part)
    {
        if (!text.contains(part))
            throw Error(("expected " + part + " in: " + text).toStdString());
    }

    Run m_run;
    mutable QStringList m_quoted; // In this step.
};

} // namespace orrery::test
