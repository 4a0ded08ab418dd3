#include "tests/support/Property.h"

namespace orrery::test {
namespace {

class PropertyTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aTruePropertyPasses()
    {
        VERIFY_PROPERTY([](int left, int right) { RC_ASSERT(std::min(left, right) <= left); });
    }

    void aFalsePropertyReportsItsSeedAndSmallestCase()
    {
        const QString failure = failureOf([](unsigned number) { RC_ASSERT(number < 10U); });
        VERIFY_CONTAINS(failure, "With seed=");
        VERIFY_CONTAINS(failure, "10 < 10");
    }
};

ORRERY_SUITE(PropertyTest)

} // namespace
} // namespace orrery::test

#include "PropertyTest.moc"
