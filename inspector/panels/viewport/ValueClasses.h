#pragma once

#include "inspector/panels/viewport/FieldReader.h"

#include <QString>

#include <map>

namespace orrery {

/// Sorts the values of a field into a few numbered classes, or else spreads them along a range.
class ValueClasses {
public:
    ValueClasses(const FrozenView& world, FieldReader& field, const RowSet& rows, std::size_t most);

    /// Of numbers, but for a few small integers. A vector counts by its length.
    [[nodiscard]] bool isRange() const { return m_isRange; }
    [[nodiscard]] double lowest() const { return m_lowest; }
    [[nodiscard]] double highest() const { return m_highest; }
    void takeInRangeOf(const ValueClasses& other);
    /// From 0 to 1. Empty for no value, and for NaN.
    [[nodiscard]] std::optional<double> shareAt(FieldReader& field, EntityIndex index) const;

    /// By the text of their value. Values beyond `most` have none.
    [[nodiscard]] const std::map<QString, std::size_t>& classes() const { return m_classes; }
    /// A range is cut into `most` classes.
    [[nodiscard]] std::optional<std::size_t> classAt(FieldReader& field, EntityIndex index) const;

private:
    [[nodiscard]] std::optional<QString> textAt(const FieldReader& field, EntityIndex index) const;

    const FrozenView* m_world;
    std::size_t m_most;
    bool m_isRange = false;
    double m_lowest = std::numeric_limits<double>::infinity();
    double m_highest = -std::numeric_limits<double>::infinity();
    std::map<QString, std::size_t> m_classes;
};

} // namespace orrery
