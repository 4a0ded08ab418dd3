#include "app/commands/Output.h"

#include "ecs/base/Text.h"

#include <QDeadlineTimer>

#ifdef Q_OS_UNIX
#include <unistd.h>
#endif

namespace orrery::cli {
namespace {

std::string caretMessage(std::string_view text, const QueryError& error)
{
    const std::size_t offset = printable(text.substr(0, error.offset())).size();
    return QueryError(offset, printable(error.what())).pointInto(printable(text));
}

} // namespace

void printTable(std::ostream& out, const Table& rows, std::string_view indent)
{
    std::vector<std::size_t> widths;
    for (const std::vector<std::string>& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t column = 0; column < row.size(); ++column)
            widths[column] = std::max(widths[column], detail::characterCount(printable(row[column])));
    }
    for (const std::vector<std::string>& row : rows) {
        std::string line(indent);
        std::size_t padding = 0;
        for (std::size_t column = 0; column < row.size(); ++column) {
            const std::string cell = printable(row[column]);
            if (!cell.empty())
                line.append(std::exchange(padding, 0), ' ').append(cell);
            padding += widths[column] + 2 - detail::characterCount(cell);
        }
        out << line << '\n';
    }
}

void printGuesses(std::ostream& out, const std::vector<std::string>& typeNames)
{
    if (!typeNames.empty())
        out << "Field types are guessed for " << printable(detail::joined(typeNames, ", ")) << ".\n";
}

void noteGuesses(const Schema& schema, const std::vector<TypeId>& types)
{
    std::vector<std::string> names;
    for (const TypeId type : types) {
        if (schema[type].origin == Origin::Inferred)
            names.push_back(schema[type].name);
    }
    if (!names.empty())
        report("note", "field types are guessed for " + detail::joined(names, ", "));
}

std::function<void(double)> terminalProgress()
{
#ifdef Q_OS_UNIX
    if (isatty(STDERR_FILENO) != 0) {
        return [patience = QDeadlineTimer(std::chrono::milliseconds(500)), shown = -1](double share) mutable {
            if (const auto percent = static_cast<int>(100 * share);
                patience.hasExpired() && std::exchange(shown, percent) != percent)
                std::cerr << (percent >= 100 ? std::string(12, ' ') : "Reading " + std::to_string(percent) + '%')
                          << '\r';
        };
    }
#endif
    return {};
}

TextError::TextError(std::string_view text, const QueryError& error) : Error(caretMessage(text, error)) {}

} // namespace orrery::cli
