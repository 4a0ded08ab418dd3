#include "ecs/query/detail/NumberColumn.h"

#include "ecs/base/Text.h"

namespace orrery::detail {

std::optional<NumberColumn> NumberColumn::of(const Schema& schema, const FieldRef& field)
{
    NumberColumn column;
    column.m_type = field.type;
    column.m_layout = schema[field.type].type;
    const Type* type = column.m_layout.get();
    for (const std::string& step : field.path) {
        if (const Field* part = type->field(step)) {
            if (!part->provenance.variants.empty())
                return std::nullopt; // Only some rows have it.
            column.m_offset += part->offset;
            type = part->type.get();
            continue;
        }
        const std::optional<std::size_t> position = parseExactly<std::size_t>(step);
        if (type->kind != Kind::Array || !position || *position >= type->count)
            return std::nullopt;
        type = type->element.get();
        column.m_offset += *position * type->size;
    }
    if (type->hasConstants())
        type = type->element.get();
    column.m_kind = type->kind;
    // A snapshot has no values of a type that cannot be copied.
    return type->isNumber() && column.m_layout->copyable && column.fits(schema) ? std::optional(column) : std::nullopt;
}

bool NumberColumn::fits(const Schema& schema) const
{
    return schema[m_type].type == m_layout && schema.subtypesOf(m_type).empty();
}

void NumberColumn::read(const WorldView& world, PageIndex page, const PageMask& rows,
                        std::span<double, pageSize> numbers) const
{
    withNumberType(m_kind, [&]<class T>(T) {
        const auto readWord = [&, step = stride()](std::uint32_t word, std::uint64_t /*bits*/, const void* first) {
            for (std::size_t i = 0; i < wordBits; ++i)
                numbers[(std::size_t{word} * wordBits) + i] =
                    static_cast<double>(loadNumber<T>(offsetBy(first, i * step)));
            return true;
        };
        walk(world, page, rows, readWord, [&](std::uint32_t slot, const void* number) {
            numbers[slot] = static_cast<double>(loadNumber<T>(number));
        });
    });
}

} // namespace orrery::detail
