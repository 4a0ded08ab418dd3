#include "inspector/panels/script/ScriptEditor.h"

#include "inspector/widgets/Appearance.h"

#include <QApplication>
#include <QFontDatabase>
#include <QKeyEvent>

namespace orrery {
namespace {

constexpr int breakpointMarker = 0;
constexpr int pausedMarker = 1;
constexpr int pausedLineMarker = 2;

class WordCompletion final : public QsciAbstractAPIs {
public:
    WordCompletion(QsciLexer* owner, std::function<QStringList()> listWords)
        : QsciAbstractAPIs(owner), m_listWords(std::move(listWords))
    {
    }

    void updateAutoCompletionList(const QStringList& context, QStringList& list) override
    {
        const QString typed = context.join('.');
        const qsizetype last = context.size() - 1;
        for (const QString& word : m_listWords()) {
            if (word.startsWith(typed))
                list << word.section('.', last, last);
        }
        list.removeDuplicates();
        // A word that is complete must not catch the Return that ends its line.
        if (list.contains(context.value(last)))
            list.clear();
    }

    QStringList callTips(const QStringList& /*context*/, int /*commas*/, QsciScintilla::CallTipsStyle /*style*/,
                         QList<int>& /*shifts*/) override
    {
        return {};
    }

private:
    std::function<QStringList()> m_listWords;
};

} // namespace

ScriptEditor::ScriptEditor(std::function<QStringList()> listWords)
{
    setObjectName("scriptCode");
    setAccessibleName(tr("Script"));
    setUtf8(true);
    setEolMode(EolUnix);
    // The window's keys for the start, the latest moment and a query. Scintilla would cut the line for the last.
    for (const QKeyCombination keys : {Qt::ALT | Qt::Key_Home, Qt::ALT | Qt::Key_End, Qt::CTRL | Qt::Key_L}) {
        if (QsciCommand* command = standardCommands()->boundTo(keys.toCombined()))
            command->setKey(0);
    }
    auto* lua = new QsciLexerLua(this);
    lua->setAPIs(new WordCompletion(lua, std::move(listWords)));
    setLexer(lua);
    lua->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    setMarginsFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    connect(this, &QsciScintillaBase::SCN_CHARADDED, this, &ScriptEditor::offerCompletions);
    setAutoIndent(true);
    setIndentationsUseTabs(false);
    setTabWidth(2);
    setWrapMode(WrapWord);
    setWrapIndentMode(WrapIndentIndented);
    setAnnotationDisplay(AnnotationBoxed);
    setMarginLineNumbers(0, true);
    setMarginWidth(0, "000");
    setMarginSensitivity(0, true);
    setMarginSensitivity(1, true);
    setMarginMarkerMask(1, (1 << breakpointMarker) | (1 << pausedMarker));
    markerDefine(Circle, breakpointMarker);
    markerDefine(RightArrow, pausedMarker);
    markerDefine(Background, pausedLineMarker);
    setUpColors(*lua);
}

void ScriptEditor::setUpColors(QsciLexerLua& lua)
{
    const QColor paper = palette().color(QPalette::Base);
    const QColor ink = palette().color(QPalette::Text);
    lua.setDefaultPaper(paper);
    lua.setPaper(paper);

    lua.setColor(ink);
    for (const int style : {QsciLexerLua::Comment, QsciLexerLua::LineComment})
        lua.setColor(mutedColor(), style);
    for (const int style : {QsciLexerLua::String, QsciLexerLua::Character, QsciLexerLua::LiteralString})
        lua.setColor(goodColor(), style);
    lua.setColor(categoryColor(0), QsciLexerLua::Keyword);
    lua.setColor(warningColor(), QsciLexerLua::Number);
    setMarkerBackgroundColor(errorColor(), breakpointMarker);
    setMarkerForegroundColor(errorColor(), breakpointMarker);
    setMarkerBackgroundColor(warningColor(), pausedMarker);
    setMarkerBackgroundColor(changedColor(), pausedLineMarker);
    setCaretForegroundColor(ink);

    setMarginsBackgroundColor(palette().color(QPalette::Window));
    setMarginsForegroundColor(mutedColor());
    m_problemStyle.setColor(errorColor());
    m_problemStyle.setPaper(paper);
    m_problemStyle.setFont(font());
}

void ScriptEditor::offerCompletions()
{
    cancelList();
    const long caret = SendScintilla(SCI_GETCURRENTPOS);
    const long wordStart = SendScintilla(SCI_WORDSTARTPOSITION, static_cast<unsigned long>(caret), 1L);
    const bool followsDot =
        wordStart > 0 && SendScintilla(SCI_GETCHARAT, static_cast<unsigned long>(wordStart - 1)) == '.';
    const QPoint corner(static_cast<int>(SendScintilla(SCI_POINTXFROMPOSITION, 0UL, wordStart)),
                        static_cast<int>(SendScintilla(SCI_POINTYFROMPOSITION, 0UL, wordStart)));
    // QScintilla's own trigger crashes when the list would open on no screen.
    if ((followsDot || caret - wordStart >= 2) && QGuiApplication::screenAt(mapToGlobal(corner)))
        autoCompleteFromAPIs();
}

void ScriptEditor::showProblem(int line, const QString& message)
{
    clearAnnotations();
    if (line > 0)
        annotate(std::min(line, lines()) - 1, message, m_problemStyle);
}

void ScriptEditor::showPausedLine(int line)
{
    for (const int marker : {pausedMarker, pausedLineMarker}) {
        markerDeleteAll(marker);
        if (line > 0)
            markerAdd(line - 1, marker);
    }
    if (line > 0)
        ensureLineVisible(line - 1);
}

void ScriptEditor::showBreakpoints(const QList<int>& lines)
{
    markerDeleteAll(breakpointMarker);
    for (const int line : lines)
        markerAdd(line - 1, breakpointMarker);
}

int ScriptEditor::cursorLine() const
{
    int line = 0;
    int index = 0;
    getCursorPosition(&line, &index);
    return line + 1;
}

bool ScriptEditor::event(QEvent* event)
{
    if (auto* lua = event->type() == QEvent::PaletteChange ? qobject_cast<QsciLexerLua*>(lexer()) : nullptr)
        setUpColors(*lua);
    if (event->type() == QEvent::FontChange && lexer()) {
        zoomTo(QApplication::font().pointSize() - QFontDatabase::systemFont(QFontDatabase::GeneralFont).pointSize());
        setMarginWidth(0, "000");
    }
    // It would claim the undo keys even with no typing to undo.
    if (const auto* key = event->type() == QEvent::ShortcutOverride ? dynamic_cast<QKeyEvent*>(event) : nullptr) {
        if ((key->matches(QKeySequence::Undo) && !isUndoAvailable()) ||
            (key->matches(QKeySequence::Redo) && !isRedoAvailable()))
            return false;
    }
    return QsciScintilla::event(event);
}

} // namespace orrery
