#include "ecs/serial/Serializer.h"

namespace orrery::test {
namespace {

struct Unreflected {
    int value = 0;
};

struct WithoutDefaults {
    explicit WithoutDefaults(int given) : value(given) {}

    int value;
};
ORRERY_REFLECT(WithoutDefaults, value)

[[maybe_unused]] void serialize(Serializer& serializer)
{
    serializer.save(WithoutDefaults(1));

#ifdef MISUSE_SaveUnreflected // expect: To serialize this type, reflect it
    serializer.save(Unreflected());
#endif
#ifdef MISUSE_LoadUnreflected // expect: To read this type, reflect it
    std::ignore = serializer.load<Unreflected>();
#endif
#ifdef MISUSE_LoadWithoutDefaults // expect: needs a default constructor or a load hook
    std::ignore = serializer.load<WithoutDefaults>();
#endif
}

} // namespace
} // namespace orrery::test
