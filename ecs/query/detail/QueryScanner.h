#pragma once

#include "ecs/query/QuerySyntax.h"

namespace orrery::detail {

/// Reads the tokens of query text on demand. Every call skips the blanks and comments before its token.
class QueryScanner {
public:
    explicit QueryScanner(std::string_view text);

    /// The offset of the next token.
    std::size_t position();
    /// That of the end of the last one.
    [[nodiscard]] std::size_t offset() const { return m_offset; }
    void rewind(std::size_t offset) { m_offset = offset; }
    bool atEnd() { return position() == m_text.size(); }

    bool take(std::string_view symbol);
    bool sees(std::string_view symbol);
    void expect(std::string_view symbol);

    /// A whole word, in any letter case.
    bool takeKeyword(std::string_view keyword);
    bool seesKeyword(std::string_view keyword);

    /// A whole word, in exactly these letters.
    bool takeExactWord(std::string_view word);

    /// Whether the symbol follows the last token with no blank between them.
    [[nodiscard]] bool touches(std::string_view symbol) const { return rest().starts_with(symbol); }

    /// Whether the next token begins a line.
    bool seesNewLine();

    /// `<...>` directly after a name, as a C++ template has it. Empty if there is none.
    std::string_view takeTemplateArguments();

    /// Words joined by dots, each bare or in backticks; `[2]` is another way to write `.2`. Empty if there is none.
    FieldPath takeWords();

    /// A number, a string, true, false or null.
    std::optional<Value> takeConstant();

    /// An id that is no number: `#12`, `3v1`, `#3v1` or `3v1#4294967299`. Empty if there is none.
    std::string_view takeId();

    /// A number with an `s`: `5s`.
    std::optional<double> takeSeconds();

    /// Up to the end of the last token.
    [[nodiscard]] std::string_view textFrom(std::size_t start) const { return m_text.substr(start, lastEnd() - start); }

    /// Bounds recursion, in the parsers and in everything that walks their result.
    class Nesting {
    public:
        explicit Nesting(QueryScanner& scanner) : m_scanner(scanner), m_outer(scanner.m_depth) {}
        Nesting(const Nesting&) = delete;
        Nesting& operator=(const Nesting&) = delete;
        ~Nesting() { m_scanner.m_depth = m_outer; }

        void deepen();

    private:
        QueryScanner& m_scanner;
        int m_outer;
    };

    /// Throws "expected ..., found ..." at the next token.
    [[noreturn]] void failExpecting(std::string_view expected);

private:
    [[nodiscard]] std::string_view rest() const { return m_text.substr(m_offset); }
    [[nodiscard]] std::size_t lastEnd() const { return m_offset == m_blankEnd ? m_blankStart : m_offset; }
    [[nodiscard]] std::string_view bareWord() const;
    std::optional<std::string> takeWord();
    std::string takeBackticked();
    Value takeString();
    std::optional<Value> takeNumber();

    std::string_view m_text;
    std::size_t m_offset = 0;
    std::size_t m_blankStart = 0; // Of what was last skipped.
    std::size_t m_blankEnd = 0;
    int m_depth = 0;
};

} // namespace orrery::detail
