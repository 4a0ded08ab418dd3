#include "ecs/Ecs.h"

namespace orrery::test {
namespace {

[[maybe_unused]] void visitEntities(Registry& registry)
{
    registry.visit([](Entity, Position&, const ScreenSpace&, const Maybe<Rotation>&, Require<Name>, Not<Parent>) {});

#ifdef MISUSE_MutableTag // expect: A tag has no value to write
    registry.visit([](ScreenSpace&) {});
#endif
#ifdef MISUSE_MutableEntity // expect: by value or const reference
    registry.visit([](Entity&) {});
#endif
#ifdef MISUSE_MutableMaybe // expect: by value or const reference
    registry.visit([](Maybe<Position>&) {});
#endif
#ifdef MISUSE_MutableRequire // expect: by value or const reference
    registry.visit([](Require<Position>&) {});
#endif
#ifdef MISUSE_MutableNot // expect: by value or const reference
    registry.visit([](Not<Position>&) {});
#endif
#ifdef MISUSE_MaybeOfMaybe // expect: not another Maybe, Require or Not
    registry.visit([](Maybe<Maybe<Position>>) {});
#endif
#ifdef MISUSE_MaybeOfRequire // expect: not another Maybe, Require or Not
    registry.visit([](Maybe<Require<Position>>) {});
#endif
#ifdef MISUSE_MaybeOfNot // expect: not another Maybe, Require or Not
    registry.visit([](Maybe<Not<Position>>) {});
#endif
#ifdef MISUSE_ValueOfOptionalTag // expect: An optional tag is only a Boolean
    registry.visit([](Maybe<ScreenSpace> tag) { std::ignore = *tag; });
#endif
#ifdef MISUSE_RvalueReference // expect: by value or lvalue reference
    registry.visit([](Position&&) {});
#endif
#ifdef MISUSE_YieldingModifier // expect: cannot receive what this modifier yields
    registry.visit([](Or<Position, Rotation>) {});
#endif
#ifdef MISUSE_AutoParameter // expect: must be spelled out, not auto
    registry.visit([](auto) {});
#endif
}

} // namespace
} // namespace orrery::test
