#pragma once

#include <string>
#include <vector>

namespace orrery::lua {

/// Enough of Lua's grammar to tell which types a script names and which it assigns to.
struct Token {
    enum class Kind : std::uint8_t { Word, Text, Symbol };

    Kind kind = Kind::Symbol;
    std::string_view text; ///< Of a string, what lies between its quotes.
    int line = 1;
};

/// Leaves out comments. It never fails: reporting bad syntax is Lua's job.
std::vector<Token> tokensOf(std::string_view code);

/// Whether a script can use it as the name of a variable.
bool isIdentifier(std::string_view name);

} // namespace orrery::lua
