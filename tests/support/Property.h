#pragma once

#include "tests/support/Suite.h"

#include <rapidcheck.h>

#include <sstream>

namespace orrery::test {

/// RapidCheck's report on a property that does not hold, or nothing. The seed is fixed unless RC_PARAMS gives one, as
/// in RC_PARAMS="seed=7 max_success=5000".
template <class Property>
QString failureOf(const Property& property)
{
    // RapidCheck reads this once, at its first use.
    if (const QByteArray parameters = qgetenv("RC_PARAMS"); !parameters.contains("seed="))
        qputenv("RC_PARAMS", ("seed=1 " + parameters).trimmed());

    const rc::detail::TestResult result = rc::detail::checkTestable(property);
    if (result.is<rc::detail::SuccessResult>())
        return {};
    std::ostringstream report;
    report << "With seed=" << rc::detail::configuration().testParams.seed << ": ";
    rc::detail::printResultMessage(result, report);
    return QString::fromStdString(report.str());
}

} // namespace orrery::test

/// Takes a function whose arguments RapidCheck generates. It checks with RC_ASSERT, not with QtTest's macros.
#define VERIFY_PROPERTY(...)                                                                                           \
    do {                                                                                                               \
        const QString propertyFailure = ::orrery::test::failureOf(__VA_ARGS__);                                        \
        QVERIFY2(propertyFailure.isEmpty(), qPrintable(propertyFailure));                                              \
    } while (false)
