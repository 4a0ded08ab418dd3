#pragma once

#include "ecs/base/Error.h"

#include <QTest>

#include <functional>
#include <map>

namespace orrery::test {

using SuiteFactory = std::function<std::unique_ptr<QObject>()>;

std::map<QString, SuiteFactory>& suites();

template <class Suite>
bool registerSuite() noexcept
{
    return suites()
        .emplace(QString(Suite::staticMetaObject.className()).section("::", -1),
                 [] { return std::make_unique<Suite>(); })
        .second;
}

/// The message of the Error that the work throws, or "no error".
template <class Work>
QString errorOf(const Work& work)
{
    try {
        work();
    } catch (const Error& error) {
        return QString::fromUtf8(error.what());
    }
    return "no error";
}

} // namespace orrery::test

namespace QTest {
template <>
inline char* toString(const std::string& t)
{
    return qstrdup(t.c_str());
}
} // namespace QTest

#define ORRERY_SUITE(Suite) [[maybe_unused]] const bool registered##Suite = ::orrery::test::registerSuite<Suite>();

/// Waits in steps of the event loop, for as long as a busy machine may need.
#define EVENTUALLY(...) QVERIFY2(QTest::qWaitFor([&] { return __VA_ARGS__; }, 60'000), #__VA_ARGS__)

#define VERIFY_CONTAINS(text, part)                                                                                    \
    do {                                                                                                               \
        const QString& whole = (text);                                                                                 \
        QVERIFY2(whole.contains(part), qPrintable(whole));                                                             \
    } while (false)
