#pragma once

#include "ecs/query/detail/QueryScanner.h"

namespace orrery::detail {

/// Reads the terms that are not modifiers. They are spelled alike in every world.
class TermParser {
public:
    explicit TermParser(QueryScanner& scanner) : m_scanner(scanner) {}

    /// `A`, `A(source)`, `A(source, target)` or `$a == b`.
    TermSyntax take();

    /// `(A, target)` or `or|A`. Empty, having taken nothing, for what only begins alike: a group or a modifier.
    std::optional<TermSyntax> takePairOrPrefixed();

    SourceSyntax takeSource();

private:
    TermSyntax takeComparison();
    std::optional<TermSyntax> takePair();
    TermSyntax takeType();
    TermSyntax takeTargets(TermSyntax pair);
    EntitySyntax takeEntity(std::string_view expected);
    std::string takeName(std::string_view expected);
    bool takeReach(SourceSyntax& source);
    bool takeBar();
    bool takeExactness();

    QueryScanner& m_scanner;
};

} // namespace orrery::detail
