#pragma once

#include "tests/support/Files.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>

namespace orrery::test {

struct ProgramResult {
    int status = 0;
    QString out;
    QString err;

    [[nodiscard]] QJsonDocument json() const { return QJsonDocument::fromJson(out.toUtf8()); }
};

/// Runs the real program, with no display.
inline ProgramResult runOrrery(const QStringList& arguments, const QString& program = ORRERY_PROGRAM)
{
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"})
        environment.remove(name);
    environment.insert("ORRERY_PLUGIN_PATH", ORRERY_TEST_PLUGINS);
    QProcess process;
    process.setProcessEnvironment(environment);
    process.start(program, arguments);
    if (!process.waitForFinished(200'000) || process.exitStatus() != QProcess::NormalExit)
        throw Error("orrery crashed or hung");
    return {process.exitCode(), process.readAllStandardOutput(), process.readAllStandardError()};
}

} // namespace orrery::test
