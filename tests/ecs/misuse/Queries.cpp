#include "ecs/Ecs.h"

namespace orrery::test {
namespace {

struct Counter {
    int count = 0;

    int next() { return ++count; }
};

struct WithoutCombine {
    using Operands = TermList<Position>;
};

struct MutableSource {
    using Value = int;

    int count = 0;

    bool contains(EntityIndex /*index*/) { return ++count % 2 == 0; }
    int fetch(EntityIndex /*index*/) { return ++count; }
};

[[maybe_unused]] void countRows(Registry& registry)
{
    std::ignore = registry.query<Position, const Parent, MutableSource, Less<&Position::x, 1>>().count();

#ifdef MISUSE_ReferenceTerm // expect: never a reference
    std::ignore = registry.query<Position&>().count();
#endif
#ifdef MISUSE_AndOfOne // expect: And takes two or more operands
    std::ignore = registry.query<And<Position>>().count();
#endif
#ifdef MISUSE_XorOfOne // expect: Or takes two or more operands
    std::ignore = registry.query<Xor<Position>>().count();
#endif
#ifdef MISUSE_ConditionOnOptional // expect: only components that every row has
    std::ignore = registry.query<Maybe<Position>, Less<&Position::x, 1>>().count();
#endif
#ifdef MISUSE_NestedCondition // expect: A condition must be a top-level term
    std::ignore = registry.query<Position, Not<Less<&Position::x, 1>>>().count();
#endif
#ifdef MISUSE_MutableGetter // expect: getter must be const
    std::ignore = registry.query<Counter, Less<&Counter::next, 1>>().count();
#endif
#ifdef MISUSE_ExactlyWithLists // expect: Exactly takes the place of
    std::ignore = registry.query<Exactly<Position>, NoneOf<Rotation>>().count();
#endif
#ifdef MISUSE_ModifierInExactly // expect: Exactly lists plain components
    std::ignore = registry.query<Exactly<Maybe<Position>>>().count();
#endif
#ifdef MISUSE_ModifierWithoutCombine // expect: A modifier needs a static combine
    std::ignore = registry.query<WithoutCombine>().count();
#endif
#ifdef MISUSE_ConstOfMutableSource // expect: A const Queryable needs const
    std::ignore = registry.query<const MutableSource>().count();
#endif
#ifdef MISUSE_UnknownOption // expect: A query's option must be
    std::ignore = registry.query<Position>(3);
#endif
#ifdef MISUSE_MutableParent // expect: Query for const Parent
    registry.query<Parent>().each([](Parent&) {});
#endif
}

} // namespace
} // namespace orrery::test
