#include "plugins/flecs/Script.h"

#include <QRegularExpression>

namespace flecs {

bool isScript(std::string_view text, const QString& path)
{
    if (path.endsWith(".flecs") || path.endsWith(".plecs"))
        return true;
    constexpr std::size_t mostRead = std::size_t{16} * 1024;
    static const QRegularExpression commentsAndTexts(R"(//[^\n]*|/\*.*?\*/|"[^"\n]*"|\r)",
                                                     QRegularExpression::DotMatchesEverythingOption);
    static const QRegularExpression ofOtherLanguages(R"(\A\s*[\[(]|^\s*#|;\s*$|::|\b(function|fn|def|import)\b)",
                                                     QRegularExpression::MultilineOption);
    static const QRegularExpression statement(
        R"(^\s*(using\s+[\w.]+(\.\*)?\s*$|module\s+[\w.]+\s*$|(prefab|template)\s+\w+[^\n]*\{|with\s[^\n]*\{\s*$))"
        R"(|\b(struct|enum|bitmask)\s+\w+\s*(\(|\{\s*\w+\s*(=\s*\w|\{|:-)))"
        R"(|(^|\{)\s*([A-Z][\w.]*|\([\w., ]+\))\s*:\s*\{)"
        R"(|^\s*\w+(\s*:\s*[\w.]+)?\s*\{\s*([A-Z][\w.]*|\([\w., ]+\))\s*(\}|$))",
        QRegularExpression::MultilineOption);
    const QString code = QString::fromUtf8(QByteArrayView(text.substr(0, mostRead))).remove(commentsAndTexts);
    return !code.contains(ofOtherLanguages) && code.contains(statement);
}

} // namespace flecs
