#include "inspector/files/HandInFormat.h"

#include "ecs/reflect/Convert.h"

#include <QCoreApplication>

namespace orrery {
namespace {

class HandInFormat final : public Format {
public:
    [[nodiscard]] std::string name() const override { return std::string(handInKey); }
    [[nodiscard]] bool recognises(const FileContent& file) const override
    {
        return file.json().hasTopLevelKey(handInKey);
    }

    [[nodiscard]] QString fileFilter() const override
    {
        return QCoreApplication::translate("WorldFiles", "Hand-ins (*.orrery-handin)");
    }

    std::vector<std::string> read(const FileContent& file, Registry& registry, const WorldHost& host) const override
    {
        const JsonText& text = file.json();
        const Value whole = text.parse();
        if (const Value* version = whole.find(handInKey); !version || *version != Value(handInVersion))
            throw text.locate(PathError({std::string(handInKey)}, "this Orrery reads hand-ins of version 1"));
        const std::optional<TextSpan> world = text.memberOf(text.root(), "world");
        if (!world)
            throw Error("this hand-in has no world");
        // Blanks stand for what comes before, so that places in the world are places in the file.
        std::string alone(text.text().substr(0, std::size_t{world->offset} + world->size));
        std::replace_if(alone.begin(), alone.begin() + world->offset, [](char byte) { return byte != '\n'; }, ' ');
        return readWorld(JsonText(std::move(alone)), registry, host);
    }
};

} // namespace

std::unique_ptr<Format> makeHandInFormat()
{
    return std::make_unique<HandInFormat>();
}

} // namespace orrery
