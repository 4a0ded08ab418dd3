#pragma once

#include "plugins/flecs/JsonEdits.h"
#include "plugins/flecs/MendedJson.h"
#include "plugins/flecs/RowSpeller.h"

namespace flecs {

/// Edits the text of a value where the value differs from what the text read as.
class ValueUpdater {
public:
    ValueUpdater(MendedJson& json, JsonEdits& edits, RowSpeller& before, RowSpeller& after)
        : m_json(json), m_edits(edits), m_before(before), m_after(after)
    {
    }

    void update(orrery::TextSpan span, const SpelledItem& old, const SpelledItem& now);

private:
    void updatePart(orrery::TextSpan span, const orrery::Ref& old, const orrery::Ref& now, const std::string& field);
    void updateObject(orrery::TextSpan span, const orrery::Ref& old, const orrery::Ref& now);
    void updateList(orrery::TextSpan span, const orrery::Ref& old, const orrery::Ref& now, const std::string& field);
    [[nodiscard]] bool isSame(const orrery::Ref& old, const orrery::Ref& now);

    MendedJson& m_json;
    JsonEdits& m_edits;
    RowSpeller& m_before;
    RowSpeller& m_after;
    std::string m_type;
};

} // namespace flecs
