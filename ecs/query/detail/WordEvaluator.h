#pragma once

#include "ecs/query/Filter.h"
#include "ecs/query/detail/Evaluator.h"

/// Works expressions out for the 64 rows of a mask's word at once, with the answers that Evaluator would give.
/// Each of these serves one world and one thread, and the Search behind it must outlive it.
namespace orrery::detail {

/// A number for each row of a word.
using Lanes = std::array<double, wordBits>;

class WordNumbers {
public:
    virtual ~WordNumbers() = default;

    /// Sets `lanes` for the rows, and returns those for which the number is there. Other lanes mean nothing.
    virtual std::uint64_t read(PageIndex page, std::uint32_t word, std::uint64_t rows) = 0;

    alignas(32) Lanes lanes{};
};

/// The nearest doubles, for a number that reads no variable.
std::unique_ptr<WordNumbers> wordNumbers(Search& search, const Expression& number);

/// Gives those of the rows for which a condition holds.
using WordTest = std::function<std::uint64_t(PageIndex page, std::uint32_t word, std::uint64_t rows)>;

/// For a condition that reads no variable.
WordTest wordTest(Search& search, const Expression& condition);

} // namespace orrery::detail
