#pragma once

#include "ecs/query/QuerySyntax.h"
#include "inspector/sdk/ValueText.h"

#include <functional>
#include <iosfwd>
#include <iostream>

namespace orrery::cli {

using Table = std::vector<std::vector<std::string>>;

/// Aligned columns for a terminal, with control characters spelled out.
void printTable(std::ostream& out, const Table& rows, std::string_view indent = {});

/// Says that an importer guessed the fields' types of these types, if there are any.
void printGuesses(std::ostream& out, const std::vector<std::string>& typeNames);

/// The same for the fields that a query gives, on standard error, since rows and counts are read by programs.
void noteGuesses(const Schema& schema, const std::vector<TypeId>& types);

/// One line on standard error: "orrery: warning: ...".
inline void report(std::string_view level, std::string_view message)
{
    std::cerr << "orrery: " << level << ": " << printable(message) << '\n';
}

/// Shows a share from 0 to 1 on standard error, if that is a terminal and the work lasts.
std::function<void(double)> terminalProgress();

/// A query's error together with its text, so that it can be shown with a caret.
class TextError : public Error {
public:
    TextError(std::string_view text, const QueryError& error);
};

/// Calls `read(text)`, and gives its QueryError a caret.
template <class Read>
auto withCaret(const std::string& text, const Read& read)
{
    try {
        return read(text);
    } catch (const QueryError& error) {
        throw TextError(text, error);
    }
}

} // namespace orrery::cli
