#pragma once

#include "ecs/serial/Reading.h"
#include "plugins/bevy/Ron.h"

#include <functional>

namespace bevy {

/// Whether the text begins as a scene of some generation does.
bool looksLikeScene(std::string_view text);

/// Walks through a scene of any generation. After a part that it cannot read it goes on with the next.
class SceneText {
public:
    struct Visitor {
        std::function<void(std::size_t offset)> onEntity;

        /// These are of the entity last begun, unless the role is Resource. They may throw PathError.
        std::function<void(std::uint64_t key)> onKey;
        std::function<void(orrery::Role, std::string_view type, const orrery::Node& value, std::size_t offset)> onValue;

        std::function<void(const orrery::OffsetError&, const std::string& loss, bool isInEntity)> onDamage;
    };

    struct Dialect {
        std::vector<std::string> attributes;
        bool listsEntities = false; ///< Before 0.9.
        bool hasResources = false;  ///< From 0.11.
    };

    SceneText(const orrery::Reading& reading, Visitor visitor)
        : m_text(reading.text().text()), m_parser(m_text), m_parsed(reading.makeTree()),
          m_unwrapped(reading.makeTree()), m_visitor(std::move(visitor))
    {
    }

    Dialect walk();

private:
    void eachItem(char closer, const std::function<void()>& readItem);
    void report(const orrery::OffsetError& error, const std::string& loss) const;
    void recover(std::size_t start, const orrery::OffsetError& error);
    void eachField(const std::function<bool(std::string_view name)>& readField);
    void entities();
    void entity(std::optional<std::uint64_t> key, std::size_t offset);
    void values(orrery::Role role);
    void listedComponent();
    std::uint64_t key();
    const orrery::Node& parsedValue();

    std::string_view m_text;
    RonParser m_parser;
    orrery::Tree m_parsed;
    orrery::Tree m_unwrapped;
    Visitor m_visitor;
    Dialect m_dialect;
    std::string m_owner; // The entity being read, in words.
    std::string m_part;  // What is lost if the item being read fails.
    std::size_t m_failures = 0;
};

} // namespace bevy
