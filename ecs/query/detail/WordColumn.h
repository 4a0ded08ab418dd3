#pragma once

#include "ecs/query/detail/NumberColumn.h"
#include "ecs/query/detail/WordEvaluator.h"

namespace orrery::detail {

/// The holders of a type among the rows of one word.
inline std::uint64_t wordOf(const WorldView& world, TypeId type, PageIndex page, std::uint32_t word)
{
    const PageMask* holders = world.presence(type, page);
    return holders ? holders->words[word] : 0;
}

/// Reads a field that entities themselves hold, a word of rows at a time.
class WordColumn {
public:
    /// Empty unless a match that holds the component has the field from there, and that world has it as a plain number
    /// of the kind that was compiled for.
    static std::optional<WordColumn> of(const Search& search, const WorldView& world, const Expression& field);
    /// Empty unless they are two or three such fields of `f32`, side by side.
    static std::optional<WordColumn> ofVector(const Search& search, const WorldView& world,
                                              std::span<const Expression> parts);

    /// Returns those of the rows that hold it.
    std::uint64_t read(PageIndex page, std::uint32_t word, std::uint64_t rows, Lanes& lanes);
    /// For a vector: the squares of its distances from a point. False, having done nothing, unless all 64 hold it.
    bool readSquares(PageIndex page, std::uint32_t word, std::span<const double> origin, Lanes& lanes);

private:
    WordColumn(const WorldView& world, NumberColumn column)
        : m_world(&world), m_column(std::move(column)), m_stride(m_column.stride())
    {
    }

    /// The holders among the word's rows.
    std::uint64_t turnTo(PageIndex page, std::uint32_t word);
    /// Where the values of the word begin, if they can be walked.
    [[nodiscard]] const void* firstOf(std::uint32_t word) const;

    const WorldView* m_world;
    NumberColumn m_column;
    std::size_t m_stride;
    std::optional<PageIndex> m_page;
    const PageMask* m_holders = nullptr;
    PageValues m_values;
    std::array<std::uint16_t, pageWords> m_before{}; // How many values lie before each word's.
};

} // namespace orrery::detail
