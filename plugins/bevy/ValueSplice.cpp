#include "plugins/bevy/ValueSplice.h"

#include "plugins/bevy/Ron.h"
#include "plugins/bevy/RonValue.h"

#include <algorithm>

namespace bevy {

using namespace orrery;

namespace {

std::vector<const Node*> partsAfterName(const Node& written)
{
    std::vector<const Node*> parts;
    for (const Node& part : written) {
        if (part.key != Node::wordKey)
            parts.push_back(&part);
    }
    return parts;
}

class ValueSplicer {
public:
    explicit ValueSplicer(RonEditor& editor) : m_editor(editor) {}

    void splice(const Node& written, std::size_t start, std::size_t end, const Value& value)
    {
        if (spells(written, value))
            return;
        const Node* oldEntries = written.find(mapKey);
        const Value::List* entries = mapEntries(value);
        if (oldEntries && entries) {
            sequence(*oldEntries, m_editor.itemsAt(start), *entries, true);
        } else if (written.form == Node::Form::List && value.as<Value::List>()) {
            sequence(written, m_editor.itemsAt(start), *value.as<Value::List>(), false);
        } else if (hasSameParts(written, value) && !oldEntries && !written.find(verbatimKey)) {
            const RonItems items = m_editor.itemsAt(start);
            const std::vector<const Node*> parts = partsAfterName(written);
            for (std::size_t i = 0; i < items.all.size(); ++i)
                splice(*parts[i], items.all[i].valueStart, items.all[i].end, *value.find(parts[i]->key));
        } else {
            // A whole number that is typed into an `any` does not make the game's float an integer.
            const bool staysReal = written.form == Node::Form::Real && value.isInteger();
            m_editor.replace(start, end,
                             [&](const RonStyle& style) { return ronText(value, style) + (staysReal ? ".0" : ""); });
        }
    }

private:
    static bool hasSameParts(const Node& written, const Value& value)
    {
        const auto* members = value.as<Value::Object>();
        if (written.form != Node::Form::Object || !members || members->size() != written.count)
            return false;
        return std::ranges::all_of(*members, [&written](const auto& member) {
            const Node* part = written.find(member.first);
            return part && (member.first != Node::wordKey || spells(*part, member.second));
        });
    }

    /// An element that differs has been changed, unless the count or its neighbours say that it has come or gone.
    void sequence(const Node& written, const RonItems& items, const Value::List& elements, bool isMap)
    {
        const std::vector<const Node*> old = partsAfterName(written);
        const auto match = [&](std::size_t i, std::size_t j) {
            return i < old.size() && j < elements.size() &&
                   (isMap ? spells(*old[i]->begin(), *elements[j].find("key")) : spells(*old[i], elements[j]));
        };
        std::vector<RonEditor::Step> steps;
        for (std::size_t i = 0, j = 0; j < elements.size();) {
            const std::size_t oldLeft = old.size() - i;
            const std::size_t newLeft = elements.size() - j;
            const bool stays = match(i, j) || match(i + 1, j + 1);
            if (!stays && (oldLeft > newLeft || (oldLeft == newLeft && match(i + 1, j) && match(i + 2, j + 1)))) {
                ++i;
            } else if (!stays && oldLeft < newLeft) {
                steps.emplace_back(textMaker(elements[j++], isMap));
            } else {
                element(*old[i], items.all[i], elements[j++], isMap);
                steps.emplace_back(i++);
            }
        }
        m_editor.arrange(items, steps);
    }

    static RonEditor::MakeText textMaker(const Value& element, bool isEntry)
    {
        return [&element, isEntry](const RonStyle& style) {
            return isEntry ? ronText(*element.find("key"), style) + ": " + ronText(*element.find("value"), style)
                           : ronText(element, style);
        };
    }

    void element(const Node& written, const RonItem& item, const Value& value, bool isEntry)
    {
        if (!isEntry) {
            splice(written, item.start, item.end, value);
        } else if (spells(*written.begin(), *value.find("key"))) {
            splice(*++written.begin(), item.valueStart, item.end, *value.find("value"));
        } else {
            m_editor.replace(item.start, item.valueStart,
                             [&value](const RonStyle& style) { return ronText(*value.find("key"), style) + ": "; });
            splice(*++written.begin(), item.valueStart, item.end, *value.find("value"));
        }
    }

    RonEditor& m_editor;
};

} // namespace

void spliceValue(RonEditor& editor, const RonItem& item, const Value& value)
{
    Tree written;
    RonParser parser(editor.text());
    parser.seek(item.valueStart);
    parser.value(written);
    ValueSplicer(editor).splice(written.root(), item.valueStart, item.end, value);
}

} // namespace bevy
