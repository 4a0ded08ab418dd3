#pragma once

#include "tests/support/Suite.h"

#include <QProcess>
#include <QTcpServer>
#include <QTcpSocket>

#define REQUIRE_FLECS()                                                                                                \
    if (::orrery::test::FlecsGame::program().isEmpty())                                                                \
    QSKIP("It needs an installed Flecs: tests/run flecs")

namespace orrery::test {

/// The program of Game.c, serving one of its worlds on a loopback port for as long as this lives.
class FlecsGame {
public:
    explicit FlecsGame(const QString& world)
    {
        if (QTcpServer probe; probe.listen(QHostAddress::LocalHost))
            m_port = probe.serverPort();
        else
            throw Error("cannot listen on the loopback interface");
        m_process.start(program(), {world, "serve", QString::number(m_port)});
        const auto listens = [this] {
            QTcpSocket socket;
            socket.connectToHost(QHostAddress::LocalHost, m_port);
            return socket.waitForConnected();
        };
        if (!QTest::qWaitFor(listens, 60'000))
            throw Error("the game did not start: " + m_process.readAllStandardError().toStdString());
    }

    ~FlecsGame()
    {
        m_process.closeWriteChannel();
        m_process.waitForFinished();
    }

    [[nodiscard]] QString address() const { return QString("http://127.0.0.1:%1").arg(m_port); }

    static QString program() { return qEnvironmentVariable("ORRERY_FLECS_GAME"); }

    /// The lines that it prints in one of its other modes.
    static QStringList run(const QStringList& arguments, const QStringList& input = {})
    {
        QProcess game;
        game.start(program(), arguments);
        for (const QString& line : input)
            game.write(line.toUtf8() + '\n');
        game.closeWriteChannel();
        if (!game.waitForFinished(-1) || game.exitStatus() != QProcess::NormalExit || game.exitCode() != 0)
            throw Error("the game failed: " + game.readAllStandardError().toStdString());
        return QString::fromUtf8(game.readAllStandardOutput()).split('\n', Qt::SkipEmptyParts);
    }

private:
    QProcess m_process;
    quint16 m_port = 0;
};

} // namespace orrery::test
