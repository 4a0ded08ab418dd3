#include "ecs/reflect/ValueBytes.h"

#include "ecs/base/Bytes.h"
#include "ecs/base/Text.h"

#include <set>

namespace orrery::detail {

namespace {

constexpr std::string_view binarySignature = "ORRS";
constexpr std::uint64_t binaryVersion = 1;

/// The byte before each value. These numbers are in people's files, so new tags go at the end.
enum class BinaryTag : std::uint8_t { Null, False, True, Natural, Negative, F32, F64, Text, Entity, List, Object };

class ValueWriter : public ByteWriter {
public:
    void elements(const Value::List& list)
    {
        varint(list.size());
        for (const Value& element : list)
            value(element);
    }

private:
    ValueWriter& tag(BinaryTag kind)
    {
        fixed(kind);
        return *this;
    }

    void value(const Value& any)
    {
        std::visit([this](const auto& held) { this->write(held); }, any.variant());
    }

    void write(std::monostate /*null*/) { tag(BinaryTag::Null); }
    void write(bool truth) { tag(truth ? BinaryTag::True : BinaryTag::False); }
    void write(std::uint64_t number) { tag(BinaryTag::Natural).varint(number); }
    void write(float number) { tag(BinaryTag::F32).fixed(number); }
    void write(double number) { tag(BinaryTag::F64).fixed(number); }
    void write(const std::string& content) { tag(BinaryTag::Text).text(content); }
    void write(const Value::List& list) { tag(BinaryTag::List).elements(list); }

    void write(Entity entity)
    {
        tag(BinaryTag::Entity).varint(entity.index);
        varint(entity.generation);
    }

    void write(std::int64_t number)
    {
        tag(number < 0 ? BinaryTag::Negative : BinaryTag::Natural)
            .varint(static_cast<std::uint64_t>(number < 0 ? -1 - number : number));
    }

    void write(const Value::Object& object)
    {
        tag(BinaryTag::Object).varint(object.size());
        for (const auto& [key, member] : object) {
            text(key);
            value(member);
        }
    }
};

std::size_t deeper(std::size_t depth)
{
    if (depth >= Value::maxDepth)
        throw Error("values can nest at most " + std::to_string(Value::maxDepth) + " levels deep");
    return depth + 1;
}

Value readValue(ByteReader& in, std::size_t depth);

Value::List readElements(ByteReader& in, std::size_t depth)
{
    Value::List list;
    for (std::size_t left = in.length(); left != 0; --left)
        list.push_back(readValue(in, depth));
    return list;
}

Value::Object readMembers(ByteReader& in, std::size_t depth)
{
    Value::Object object;
    std::set<std::string_view> keys;
    for (std::size_t left = in.length(); left != 0; --left) {
        const std::string_view key = in.text();
        if (!keys.insert(key).second)
            throw Error("the key " + inQuotes(key) + " appears twice in its object");
        object.emplace_back(key, readValue(in, depth));
    }
    return object;
}

Value readValue(ByteReader& in, std::size_t depth)
{
    const auto tag = in.fixed<std::uint8_t>();
    switch (static_cast<BinaryTag>(tag)) {
    case BinaryTag::Null:
        return {};
    case BinaryTag::False:
        return false;
    case BinaryTag::True:
        return true;
    case BinaryTag::Natural:
        return in.varint();
    case BinaryTag::Negative:
        return -1 - static_cast<std::int64_t>(in.varint(63));
    case BinaryTag::F32:
        return in.fixed<float>();
    case BinaryTag::F64:
        return in.fixed<double>();
    case BinaryTag::Text:
        return std::string(in.text());
    case BinaryTag::Entity:
        return Entity{static_cast<EntityIndex>(in.varint(32)), static_cast<std::uint32_t>(in.varint(32))};
    case BinaryTag::List:
        return readElements(in, deeper(depth));
    case BinaryTag::Object:
        return readMembers(in, deeper(depth));
    }
    throw Error("no kind of value has the tag " + std::to_string(tag));
}

} // namespace

std::string valuesToBytes(const Value::List& values)
{
    ValueWriter out;
    out.bytes = binarySignature;
    out.varint(binaryVersion);
    out.elements(values);
    return std::move(out.bytes);
}

Value::List valuesFromBytes(std::string_view bytes)
{
    ByteReader in(bytes);
    try {
        if (!binarySignature.starts_with(bytes.substr(0, binarySignature.size())))
            throw Error("this is not the binary format, which starts with " + inQuotes(binarySignature));
        in.take(binarySignature.size());
        if (const std::uint64_t version = in.varint(); version != binaryVersion)
            throw Error("the data has version " + std::to_string(version) + ", and only version 1 can be read");
        Value::List values = readElements(in, 1);
        if (!in.take(in.left()).empty())
            throw Error("more data follows the last value");
        return values;
    } catch (const Error& error) {
        throw Error("byte " + std::to_string(in.itemStart()) + ": " + error.what());
    }
}

} // namespace orrery::detail
