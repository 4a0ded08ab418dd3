#pragma once

#include "ecs/world/WorldView.h"
#include "inspector/import/Importer.h"
#include "plugins/flecs/References.h"

namespace flecs {

/// A text in a field that nothing declares may be a reference, a number, or just a text. This guesses which, and keeps
/// the doubtful texts with the world, so that a wrong guess cannot rewrite them unseen.
class TextGuesses {
public:
    /// The parts of a type's shape that hold references.
    std::set<const orrery::Shape*> findReferences(const std::string& type, orrery::Shape& shape,
                                                  const References& references);

    void keepIn(orrery::Importer& importer) const;

private:
    void visit(const std::string& type, const std::string& field, orrery::Shape& shape, const References& references,
               std::set<const orrery::Shape*>& found);

    // Type, then field, then the list of texts.
    orrery::Value m_numbers;
    orrery::Value m_namesAsReferences;
    orrery::Value m_namesAsTexts;
};

/// The text that stood for this number in a field of a type or relationship, if that field had nothing but texts.
std::optional<std::string> textOfNumber(const orrery::Value& numberTexts, std::string_view type, std::string_view field,
                                        const orrery::Value& number);

/// For `textOfNumber`.
orrery::Value numberTextsOf(const orrery::WorldView& world);

/// Says which doubtful texts were the name of an entity that has since been renamed, moved or destroyed.
std::vector<std::string> doubtsAboutNames(const orrery::WorldView& world);

} // namespace flecs
