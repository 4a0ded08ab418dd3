#pragma once

#include <QJsonArray>
#include <QJsonObject>
#include <QMap>
#include <QUrlQuery>

#include <map>
#include <mutex>
#include <thread>

class QTcpSocket;

namespace orrery::test {

/// A Flecs game's REST server on a loopback port of its own. AttachTest holds it to a real game's recorded replies.
/// Its cache never expires, which is harder on a client than the real one.
class MockFlecs {
public:
    enum class Fault : std::uint8_t {
        None,
        Stall,    ///< Takes requests and never answers.
        Hangup,   ///< Closes each connection at once, as a dying game does.
        Nonsense, ///< Answers 200 with something else.
        CutShort, ///< Sends less than it announces.
        Redirect,
        IgnoreOffset,
        IgnoreWrites,
        Slow,
    };

    /// Stands for an enum's value that has no constant, which Flecs cannot write.
    static constexpr const char* noConstant = "no constant";

    struct Answer {
        int status = 200;
        QByteArray body = {};
    };

    /// The game's state. Use it through `with`.
    struct Game {
        QList<QJsonObject> rows;
        QJsonObject schemas = {};
        bool hasStats = false;
        Fault fault = Fault::None;
        int patch = 6;                         ///< Of Flecs 4.1.
        QJsonObject queryTerms = {};           ///< By the system's name.
        QStringList toggledOff = {};           ///< "hero Shield".
        QStringList replaceHooks = {};         ///< The types that have one.
        QMap<QByteArray, QByteArray> raw = {}; ///< Replaces parts of replies, for what JSON cannot say.

        /// It was asked for statistics that it lacks, or for a table with values that do not fragment.
        bool hasCrashed = false;

        QStringList requests = {}; ///< Decoded.
        std::map<QByteArray, Answer> cache = {};

        /// Null if there is none. The path has slashes, or is an id after "#".
        QJsonObject* find(const QString& path);

        /// The system Move, unless it is disabled, adds each Velocity.x to its Position.x.
        void runFrame();

        Answer answer(const QByteArray& method, const QByteArray& target);

    private:
        Answer dispatch(const QByteArray& method, const QString& path, const QUrlQuery& parameters);
        Answer query(const QUrlQuery& parameters);
        QList<QJsonObject> matchesOf(const QStringList& terms);
        QByteArray written(QJsonObject row, bool withId, bool withValues);
        [[nodiscard]] Answer components() const;
        Answer stats();
        Answer create(const QString& path);
        Answer component(const QByteArray& method, QJsonObject& row, const QUrlQuery& parameters);
        void destroy(const QString& dottedPath);
    };

    explicit MockFlecs(Game game);

    [[nodiscard]] QString address() const { return QString("http://127.0.0.1:%1").arg(m_port); }

    template <class Use>
    auto with(const Use& use)
    {
        const std::scoped_lock lock(m_mutex);
        return use(m_game);
    }

    void setFault(Fault fault);

    /// The requests that are not GETs, one a line.
    QString writes();

    /// A small game: a moving hero with a child, a rock, a singleton, three systems of which one is disabled, and that
    /// many grains of dust.
    static Game smallGame(int dust = 0);

    /// The rows of a dump's text.
    static QList<QJsonObject> rowsOf(const QByteArray& dump);

private:
    /// False to leave it waiting.
    bool serve(QTcpSocket& socket);

    std::mutex m_mutex;
    Game m_game;
    quint16 m_port = 0;
    std::jthread m_thread; // Last, so that it has ended before the rest is destroyed.
};

} // namespace orrery::test
