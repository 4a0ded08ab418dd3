#pragma once

#include "inspector/panels/script/Scintilla.h"

#include <functional>

namespace orrery {

/// Edits Lua. Lines count from 1 here, and 0 is no line.
class ScriptEditor final : public QsciScintilla {
    Q_OBJECT

public:
    /// `listWords` gives whole paths to complete, such as "Position.x".
    explicit ScriptEditor(std::function<QStringList()> listWords);

    void showProblem(int line, const QString& message);
    void showPausedLine(int line);
    void showBreakpoints(const QList<int>& lines);
    [[nodiscard]] int cursorLine() const;

protected:
    bool event(QEvent* event) override;

private:
    void setUpColors(QsciLexerLua& lua);
    void offerCompletions();

    QsciStyle m_problemStyle;
};

} // namespace orrery
