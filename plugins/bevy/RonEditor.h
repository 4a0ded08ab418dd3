#pragma once

#include "plugins/bevy/RonWriter.h"

#include <functional>

namespace bevy {

/// Where one field, element or entry lies. Comments around it are outside.
struct RonItem {
    std::size_t start = 0;
    std::size_t valueStart = 0; ///< After the name or key, if it has one.
    std::size_t end = 0;
    std::optional<std::size_t> comma = {};
};

struct RonItems {
    std::size_t opener = 0;
    std::size_t closer = 0;
    std::vector<RonItem> all = {};
};

/// Gathers changes to a RON text, each laid out as the text around it is, and leaves every other byte alone.
class RonEditor {
public:
    using MakeText = std::function<std::string(const RonStyle&)>;

    /// The position of an item that stays, or else the text of a new one.
    using Step = std::variant<std::size_t, MakeText>;

    explicit RonEditor(std::string_view text);

    [[nodiscard]] std::string_view text() const { return m_text; }

    /// Of the value at that offset, which has brackets and may have a name before them. Throws OffsetError.
    [[nodiscard]] RonItems itemsAt(std::size_t offset) const;

    void replace(std::size_t start, std::size_t end, const MakeText& makeText);

    /// Leaves just these items between the brackets. Those that stay must be in their old order.
    void arrange(const RonItems& items, const std::vector<Step>& steps);

    [[nodiscard]] std::string result();

private:
    struct Change {
        std::size_t start = 0;
        std::size_t end = 0;
        std::string text = {};
    };

    [[nodiscard]] std::size_t lineStart(std::size_t offset) const;
    [[nodiscard]] std::string indentAt(std::size_t offset) const;
    [[nodiscard]] bool beginsLine(std::size_t offset) const;
    [[nodiscard]] bool isOneLine(std::size_t start, std::size_t end) const;
    [[nodiscard]] std::size_t afterSpaces(std::size_t offset) const;
    [[nodiscard]] std::optional<std::size_t> lineEndAfter(std::size_t offset) const;
    void remove(const RonItem& item);
    void insertAfter(const RonItem& anchor, const std::vector<const MakeText*>& fresh);
    void insertFirst(const RonItems& items, const std::vector<const MakeText*>& fresh, bool othersFollow);
    [[nodiscard]] RonStyle styleBeside(const RonItem& item) const;

    std::string_view m_text;
    std::string m_step = "  ";
    std::string m_newline = "\n";
    std::vector<Change> m_changes;
};

} // namespace bevy
