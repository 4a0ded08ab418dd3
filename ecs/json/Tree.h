#pragma once

#include "ecs/reflect/Ref.h"

#include <deque>
#include <limits>

namespace orrery {

namespace detail {
struct MoveOnly {
    constexpr MoveOnly() = default;
    MoveOnly(MoveOnly&&) = default;
    MoveOnly& operator=(MoveOnly&&) = default;
};
} // namespace detail

/// One value in a Tree. Its descendants follow it in memory, so it cannot be copied.
struct Node {
    enum class Form : std::uint8_t {
        Null,
        Boolean,
        Integer,
        Unsigned, ///< Too large for `Integer`.
        Real,
        Text,
        Word, ///< A bare name, such as an enum's variant. As a Value it is an object with the key `wordKey`.
        List,
        Object,
    };
    static constexpr std::string_view wordKey = "enum";

    class Iterator {
    public:
        explicit Iterator(const Node* node) : m_node(node) {}

        const Node& operator*() const { return *m_node; }
        const Node* operator->() const { return m_node; }
        Iterator& operator++()
        {
            m_node += m_node->span;
            return *this;
        }
        friend bool operator==(const Iterator&, const Iterator&) = default;

    private:
        const Node* m_node;
    };

    Form form = Form::Null;
    std::optional<Kind> declared = {}; ///< The type that the file gives this very value.
    std::uint32_t count = 0;           ///< Of its children.
    std::uint32_t span = 1;            ///< Itself and its descendants.
    std::string_view key = {};
    std::string_view text = {};
    std::uint64_t bits = 0; ///< Of a Boolean or a number.
    [[no_unique_address]] detail::MoveOnly moveOnly = {};

    [[nodiscard]] Iterator begin() const { return Iterator(this + 1); }
    [[nodiscard]] Iterator end() const { return Iterator(this + span); }

    /// Null when this is not an object or lacks the key.
    [[nodiscard]] const Node* find(std::string_view name) const;

    /// Returns this node. Throws PathError unless it has that form, which is Text, List or Object.
    // NOLINTNEXTLINE(modernize-use-nodiscard): the check alone is often what is wanted.
    const Node& require(Form expected) const;

    /// Throws PathError for a key that appears twice among its children.
    void requireDistinctKeys() const;

    /// Throws PathError for a repeated key at any depth.
    [[nodiscard]] Value toValue() const;
};

/// A parsed value laid out flat. Filling it again allocates nothing, which is what makes large files quick to read.
class Tree {
public:
    /// Adding more nodes than that throws.
    explicit Tree(std::size_t maxNodes = std::numeric_limits<std::int32_t>::max()) : m_maxNodes(maxNodes) {}

    [[nodiscard]] const Node& root() const { return m_nodes.front(); }
    void clear();

    /// A copy that lasts until `clear`. Keys and texts must last that long.
    std::string_view keep(std::string_view text);

    /// For the next node.
    void setKey(std::string_view key) { m_key = key; }

    /// The reference lasts until the next node is added.
    Node& add(Node::Form form, std::uint64_t bits = 0, std::string_view text = {})
    {
        if (m_nodes.size() == m_maxNodes)
            throwTooLarge();
        if (!m_open.empty())
            ++m_nodes[m_open.back()].count;
        // Copying a whole node that was just put together field by field would stall on those stores.
        Node& node = m_nodes.emplace_back();
        node.form = form;
        node.key = std::exchange(m_key, {});
        node.text = text;
        node.bits = bits;
        return node;
    }
    Node& addNumber(const Value& number);

    /// With its descendants, and copies of their texts.
    void addCopy(const Node& node);

    /// Begins a list or an object. Throws PathError past `Value::maxDepth`.
    void open(Node::Form form);
    void close()
    {
        m_nodes[m_open.back()].span = static_cast<std::uint32_t>(m_nodes.size() - m_open.back());
        m_open.pop_back();
    }

    /// Leads to where the next node would go.
    [[nodiscard]] FieldPath nextPath() const;

private:
    [[noreturn]] void throwTooLarge() const;

    std::size_t m_maxNodes;
    std::vector<Node> m_nodes;
    std::vector<std::size_t> m_open;
    std::string_view m_key;
    std::deque<std::string> m_texts; // Blocks that never grow past their capacity, and so never move.
};

} // namespace orrery
