#pragma once

#include "ecs/json/Tree.h"

#include <set>

namespace orrery {

/// How a format writes numbers, which decides what can be told from them. Its plugin says; the default is any JSON.
struct NumberStyle {
    enum class Quoting : std::uint8_t {
        Any,   ///< NaN is text, and so may any number be.
        Some,  ///< NaN and the infinities are, and the numbers that `isQuoted` accepts.
        Never, ///< Text is never a number, and a float has its shortest digits.
    };

    Quoting quoting = Quoting::Any;
    bool (*isQuoted)(std::string_view text, const Value& number) = nullptr;
    double precision = 0;          ///< Of a float or its mantissa, where that is printed to fixed decimals.
    bool dropsPoint = false;       ///< A whole float looks like an integer.
    bool writesNoneAsZero = false; ///< A reference is text, but 0 where it is empty.

    [[nodiscard]] bool isExact() const { return quoting == Quoting::Never; }
};

class SharedGuesses;

/// What all the values of one component, or of one field, have been seen to be.
struct Shape {
    static constexpr std::size_t mostSamples = 256;

    // What the file says, where it does. A reader may set these.
    TypePtr declared;                        ///< For a value without parts.
    std::size_t declaredCount = 0;           ///< For a list that is an array.
    std::vector<std::string> declaredFields; ///< For a struct.

    // Numbers, and the texts that read as numbers.
    std::int64_t lowest = 0;
    std::uint64_t highest = 0;
    double largestReal = 0; ///< By magnitude, leaving out NaN and infinity.
    bool hasReals = false;  ///< Not counting a text such as "1e5", which may be just that.
    bool hasQuotedReals = false;
    bool showsSinglePrecision = false; ///< A number has the stray digits of a 32-bit float, as 0.1000000015 does.
    bool allWhole = true;
    bool fitsSingle = true;               ///< Every number could have been written from a 32-bit float.
    std::set<std::uint64_t> someIntegers; ///< Of those that are bare and not negative.

    std::size_t values = 0;
    std::size_t bareNumbers = 0; ///< Those of the values that are numbers, and not written as text.

    bool allTextsAreNumbers = true;
    bool allTextsNeededQuotes = true;             ///< Each is a number that the format cannot write bare.
    std::set<std::string, std::less<>> someTexts; ///< Of texts and words.

    bool keysVary = false; ///< Or the variant that the object stands for.
    std::vector<std::pair<std::string, Shape>> fields;
    std::unique_ptr<Shape> element;
    std::size_t shortest = std::numeric_limits<std::size_t>::max();
    std::size_t longest = 0;

    /// Set by an Importer, for a whole value, where other files share in the guess.
    SharedGuesses* guesses = nullptr;
    std::string sharedName;

    /// What the readers of several files made of these values, each by itself.
    struct Verdicts {
        bool isReference = false;
        bool isNoReference = false;
        bool namesEntities = false; ///< Its texts do, but that alone was too little to go by. A reader may set it.
        bool isNarrow = false;
    } verdicts;

    void observe(const Node& value, const NumberStyle& style);

    /// Which fields a struct has after a merge.
    enum class Fields : std::uint8_t { Own, OfBoth };

    /// Takes in what another file's values have been seen to be.
    void merge(const Shape& other, const NumberStyle& style, Fields kept);

    [[nodiscard]] bool isEmpty() const { return m_forms == 0; }
    [[nodiscard]] bool has(Node::Form form) const { return (m_forms & bit(form)) != 0; }

    /// False when nothing has been seen.
    template <std::same_as<Node::Form>... Forms>
    [[nodiscard]] bool isOnly(Forms... forms) const
    {
        return !isEmpty() && (m_forms & ~(bit(forms) | ...)) == 0;
    }

    [[nodiscard]] Shape* field(std::string_view name);

    /// The scalars in one value, or nothing if that number varies.
    [[nodiscard]] std::optional<std::size_t> leafCount() const;

private:
    static constexpr unsigned bit(Node::Form form) { return 1U << static_cast<unsigned>(form); }

    void mergeScalars(const Shape& other);
    void observeText(std::string_view text, const NumberStyle& style);
    void observeInteger(std::uint64_t bits, bool isSigned);
    void observeReal(double real, const NumberStyle& style);
    void observeObject(const Node& object, const NumberStyle& style, bool isFirst);

    unsigned m_forms = 0;
};

} // namespace orrery
