#pragma once

#include "tests/support/WindowDriver.h"

namespace orrery::test {

inline void awaitWaiting(const WindowDriver& ui)
{
    const SourceStatus& status = ui.debugger().status();
    if (!QTest::qWaitFor([&] { return !status.playing && status.feed.endsWith("waits") && ui.debugger().isSettled(); },
                         60'000))
        throw Error("the game does not wait");
}

inline QString place(const WindowDriver& ui)
{
    const RecordedMoment& moment = *ui.debugger().moment().recorded();
    return QString::fromStdString(std::to_string(moment.frame()) + ' ' + moment.cause.text());
}

inline QString placeAfter(const WindowDriver& ui, Qt::Key key)
{
    ui.press(key);
    awaitWaiting(ui);
    return place(ui);
}

} // namespace orrery::test
