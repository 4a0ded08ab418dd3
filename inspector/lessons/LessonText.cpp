#include "inspector/lessons/LessonText.h"

#include <QRegularExpression>

namespace orrery {
namespace {

class LessonTextReader {
public:
    LessonTextReader(const QString& path, const QStringList& panels) : m_path(path), m_panels(panels) {}

    Lesson read(const QString& text)
    {
        static const QRegularExpression lineEnd("\r\n|\r|\n");
        for (const QString& line : text.split(lineEnd)) {
            ++m_line;
            if (line.trimmed().startsWith("```"))
                m_fenceLine = m_fenceLine == 0 ? m_line : 0;
            if (m_fenceLine != 0)
                addText(line);
            else if (!takeHeading(line.trimmed()) && !takeChoice(line))
                addProse(line);
        }
        if (m_fenceLine != 0)
            fail(m_fenceLine, "this block of code is never closed");
        if (m_lesson.steps.empty())
            fail(m_line, "a lesson needs a step, which begins with \"## \" and its heading");
        endStep();
        return std::move(m_lesson);
    }

private:
    [[noreturn]] void fail(int line, const QString& cause) const
    {
        throw Error((m_path + ':' + QString::number(line) + ": " + cause).toStdString());
    }

    bool takeHeading(const QString& line)
    {
        if (m_lesson.title.isEmpty()) {
            if (!line.isEmpty() && !line.startsWith("# "))
                fail(m_line, "a lesson begins with \"# \" and its title");
            m_lesson.title = line.mid(2).trimmed();
        } else if (line.startsWith("## ")) {
            endStep();
            const QString heading = line.mid(3).trimmed();
            if (std::ranges::count(m_lesson.steps, heading, &LessonStep::heading) != 0)
                fail(m_line, "an earlier step has this heading too");
            m_lesson.steps.push_back({heading});
            m_stepLine = m_line;
            m_part = &LessonStep::text;
        } else if (line.compare("### Answer", Qt::CaseInsensitive) == 0) {
            m_part = &LessonStep::answer;
        } else if (line.compare("### Solution", Qt::CaseInsensitive) == 0) {
            m_part = &LessonStep::solution;
        } else {
            return false;
        }
        return true;
    }

    bool takeChoice(const QString& line)
    {
        static const QRegularExpression pattern(R"(^\s*[-*] \[([ xX])\] +(\S.*)$)");
        const QRegularExpressionMatch match = pattern.match(line);
        if (!match.hasMatch() || m_lesson.steps.empty() || m_part != &LessonStep::text)
            return false;
        LessonStep& step = m_lesson.steps.back();
        if (match.captured(1) != " " && std::exchange(step.rightChoice, step.choices.size()) >= 0)
            fail(m_line, "only one choice can be the right one");
        step.choices << match.captured(2).trimmed();
        return true;
    }

    void addProse(const QString& line)
    {
        addText(line);
        static const QRegularExpression link(R"(\]\(panel:([^)]*)\))");
        for (const QRegularExpressionMatch& match : link.globalMatch(line)) {
            if (!m_panels.contains(match.captured(1)))
                fail(m_line,
                     QString("there is no panel \"%1\"; there are %2").arg(match.captured(1), m_panels.join(", ")));
            if (m_part == &LessonStep::text)
                m_lesson.steps.back().panels << match.captured(1);
            else if (m_part == &LessonStep::answer)
                m_lesson.steps.back().answerPanels << match.captured(1);
        }
    }

    void addText(const QString& line)
    {
        if (!m_lesson.steps.empty())
            m_lesson.steps.back().*m_part += line + '\n';
        else if (!line.trimmed().isEmpty())
            fail(m_line, "this text is in no step; put \"## \" and a heading before it");
    }

    void endStep() const
    {
        if (!m_lesson.steps.empty() && !m_lesson.steps.back().choices.isEmpty() &&
            m_lesson.steps.back().rightChoice < 0)
            fail(m_stepLine, "mark the right choice of this step with [x]");
    }

    const QString& m_path;
    const QStringList& m_panels;
    Lesson m_lesson;
    QString LessonStep::* m_part = &LessonStep::text;
    int m_line = 0;
    int m_stepLine = 0;
    int m_fenceLine = 0; // Where the open block of code began, or 0.
};

} // namespace

Lesson parseLessonText(const QString& path, const QString& text, const QStringList& panels)
{
    return LessonTextReader(path, panels).read(text);
}

} // namespace orrery
