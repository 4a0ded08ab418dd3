#pragma once

#include "ecs/serial/Serializer.h"
#include "tests/support/Worlds.h"

#include <iomanip>
#include <sstream>

namespace orrery::test {

enum class Stance : std::uint8_t { Calm, Fleeing };
ORRERY_REFLECT_ENUM(Stance, Calm, Fleeing)

struct Hero {
    std::string name;
    Stance stance = Stance::Calm;
    std::vector<float> scores;
    Entity rival;

    friend bool operator==(const Hero&, const Hero&) = default;
};
ORRERY_REFLECT(Hero, name, stance, scores, rival)

struct Cached {
    int shown = 0;
    int hidden = 0;
};
ORRERY_REFLECT(Cached, shown)

/// Has an update hook and no load hook.
struct Tally {
    int count = 0;
    int unsaved = 42;
};

/// Has a load hook and no default constructor.
struct Lease {
    Lease(std::string where, Entity who) : place(std::move(where)), tenant(who) {}

    std::string place;
    Entity tenant;

    friend bool operator==(const Lease&, const Lease&) = default;
};

/// Can be neither copied nor moved.
struct Pinned {
    Pinned() = default;
    Pinned(Pinned&&) = delete;

    int first = 0;
    int second = 0;
};

struct Backpack {
    std::map<std::string, int> items;
    std::vector<Tally> tallies;
};
ORRERY_REFLECT(Backpack, items, tallies)

} // namespace orrery::test

template <>
struct orrery::SerialHooks<orrery::test::Tally> {
    static void save(Serializer& out, const test::Tally& tally) { out.save(tally.count); }
    static void update(Serializer& in, test::Tally& tally) { in.update(tally.count); }
};

template <>
struct orrery::SerialHooks<orrery::test::Lease> {
    static void save(Serializer& out, const test::Lease& lease) { out.save(lease.place).save(lease.tenant); }
    static test::Lease load(Serializer& in) { return {in.load<std::string>(), in.load<Entity>()}; }
};

template <>
struct orrery::SerialHooks<orrery::test::Pinned> {
    static void save(Serializer& out, const test::Pinned& pinned) { out.save(pinned.first).save(pinned.second); }
    static void update(Serializer& in, test::Pinned& pinned) { in.update(pinned.first).update(pinned.second); }
};

namespace orrery::test {

/// A format as a user would write one: words between blanks, with numbers and entities as text.
class WordFormat final : public SerialFormat {
public:
    [[nodiscard]] std::string encode(const Value::List& values) const override
    {
        std::ostringstream out;
        write(out, values);
        return out.str();
    }

    [[nodiscard]] Value::List decode(std::string_view bytes) const override
    {
        std::istringstream in{std::string(bytes)};
        return std::get<Value::List>(read(in).variant());
    }

private:
    static void write(std::ostream& out, const Value& value)
    {
        if (const auto* list = value.as<Value::List>()) {
            out << "list " << list->size() << ' ';
            for (const Value& element : *list)
                write(out, element);
        } else if (const auto* object = value.as<Value::Object>()) {
            out << "object " << object->size() << ' ';
            for (const auto& [key, member] : *object)
                write(out << std::quoted(key), member);
        } else if (const auto* text = value.as<std::string>()) {
            out << "text " << std::quoted(*text);
        } else {
            out << (value.as<Entity>() ? toText(*value.as<Entity>()) : describeValue(value)) << ' ';
        }
    }

    static Value read(std::istream& in)
    {
        std::string word;
        std::string text;
        std::size_t size = 0;
        if (!(in >> word))
            throw Error("a word is missing");
        if (word == "list") {
            Value::List list;
            for (in >> size; size != 0; --size)
                list.push_back(read(in));
            return list;
        }
        if (word == "object") {
            Value::Object object;
            for (in >> size; size != 0 && in >> std::quoted(text); --size)
                object.emplace_back(text, read(in));
            return object;
        }
        if (word == "text" && in >> std::quoted(text))
            return text;
        if (word == "true" || word == "false")
            return word == "true";
        return word == "null" ? Value() : parseNumber(word).value_or(word);
    }
};

inline std::array<const SerialFormat*, 3> everyFormat()
{
    static const BinaryFormat binary;
    static const JsonFormat json;
    static const WordFormat words;
    return {&binary, &json, &words};
}

inline Serializer fromJson(const std::string& json)
{
    return Serializer().importBytes(json, JsonFormat());
}

/// On one line.
inline QString jsonOf(const Serializer& serializer)
{
    return QString::fromStdString(serializer.exportBytes(JsonFormat())).simplified();
}

} // namespace orrery::test
