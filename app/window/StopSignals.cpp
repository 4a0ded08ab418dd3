#include "app/window/StopSignals.h"

#include <QCoreApplication>

#include <array>
#include <atomic>
#include <csignal>
#include <tuple>

#ifdef Q_OS_UNIX
#include <fcntl.h>
#include <unistd.h>
#endif

namespace orrery {
namespace {

std::atomic<int> firstSignal = 0;

#ifdef Q_OS_UNIX
constexpr std::array stopSignals{SIGINT, SIGTERM, SIGHUP};
std::array<int, 2> wakeUpPipe{};

void dieOf(int number)
{
    std::ignore = std::signal(number, SIG_DFL);
    std::ignore = std::raise(number);
}

extern "C" void noteStopSignal(int number)
{
    if (int none = 0; !firstSignal.compare_exchange_strong(none, number)) {
        // A second Ctrl+C is a person who will not wait. Programs often send the other signals twice.
        if (number == SIGINT)
            dieOf(number);
        return;
    }
    constexpr unsigned secondsUntilKilled = 60; // A program that is stuck must still end.
    alarm(secondsUntilKilled);
    std::ignore = write(wakeUpPipe[1], "", 1);
}
#endif

} // namespace

StopSignals::StopSignals()
{
#ifdef Q_OS_UNIX
    if (pipe(wakeUpPipe.data()) != 0)
        return;
    for (const int end : wakeUpPipe)
        fcntl(end, F_SETFD, FD_CLOEXEC);
    QSocketNotifier& wakeUp = m_wakeUp.emplace(wakeUpPipe[0], QSocketNotifier::Read);
    QObject::connect(&wakeUp, &QSocketNotifier::activated, &wakeUp, [&wakeUp] {
        wakeUp.setEnabled(false);
        QCoreApplication::exit(); // Unlike quit, it asks no questions.
    });
    for (const int number : stopSignals) {
        // One that is ignored, as under nohup, stays so.
        if (std::signal(number, SIG_IGN) != SIG_IGN)
            std::ignore = std::signal(number, noteStopSignal);
    }
#endif
}

StopSignals::~StopSignals()
{
#ifdef Q_OS_UNIX
    if (received())
        dieOf(firstSignal);
#endif
}

bool StopSignals::received()
{
    return firstSignal != 0;
}

} // namespace orrery
