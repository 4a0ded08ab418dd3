#pragma once

#include "tests/support/WindowDriver.h"

namespace orrery::test {

/// Holds a window to its promise: no edit is ever gone, from the world or the file, unless it was undone or a question
/// that named it was agreed to. Every edit is followed in the window's own list. Those made by `mark` leave a name that
/// is also looked for in the world itself, and in the file once the world has been closed.
class EditWatch {
public:
    explicit EditWatch(const WindowDriver& ui) : m_ui(ui)
    {
        QObject::connect(&ui.debugger(), &Session::statusChanged, &m_scope, [this] { follow(); });
        QObject::connect(&ui.debugger(), &Session::worldOpened, &m_scope, [this] { close(); });
        // After Undo brings a world back, its file is known only once its status is.
        QObject::connect(&ui.window().document(), &Document::changed, &m_scope,
                         [this] { m_path = m_ui.window().document().path(); });
        QObject::connect(&ui.debugger(), &Session::noticed, &m_scope, [this](const Notice& notice) {
            if (notice.text.startsWith("Undid: "))
                m_excuses << notice.text;
        });
    }

    void mark(bool isOfProgram)
    {
        // Another engine's file cannot hold all of them, and its question speaks of kinds of things.
        if (const Format* format = m_ui.window().document().formatInPlace();
            !format || format->name() != orreryFormatName)
            return;
        const std::string name = "mark" + std::to_string(++m_markCount) + 'x';
        m_ui.debugger().apply(isOfProgram ? Edit(edit::SaveQuery{name, "Position"})
                                          : edit::Paste{R"({"orrery": 1, "entities": [{"name": ")" + name + "\"}]}"});
    }

    void agreedTo(const QString& question) { m_excuses << question; }

    /// Throws for an edit that is gone. Returns how many it has looked for so far.
    int verify()
    {
        for (const auto& [label, from] : std::exchange(m_gone, {})) {
            if (!isExcused(label, from))
                throw Error('"' + label.toStdString() + "\" is gone");
        }
        const Moment& moment = m_ui.debugger().moment();
        for (const auto& [revision, seen] : m_seen) {
            if (seen.mark.empty() || !moment.work)
                continue;
            const bool isInRun = seen.part == MadeEdit::Part::Run;
            const SnapshotPtr world =
                isInRun ? moment.timeline[moment.timeline.indexOfRevision(revision)]->snapshot() : moment.work->start;
            if (worldText(*world).find(seen.mark) == std::string::npos)
                throw Error(seen.mark + " is not in the world");
            ++m_checks;
        }
        return m_checks;
    }

private:
    struct Seen {
        QString label;
        MadeEdit::Part part = MadeEdit::Part::Start;
        std::string mark;
        qsizetype firstExcuse = 0;
    };

    [[nodiscard]] bool isExcused(const QString& label, qsizetype from) const
    {
        return !m_excuses.mid(from).filter(label).isEmpty();
    }

    void follow()
    {
        static const QRegularExpression markName("^(?:Paste|Save the query) (mark\\d+x)$");
        static const QRegularExpression takesAway("^(Destroy|Queue|Rename|Switch|Unload|Apply queued|Remove)");
        const std::shared_ptr<const Work>& work = m_ui.debugger().moment().work;
        std::map<std::uint64_t, Seen> now;
        for (const MadeEdit& edit : work ? work->edits : std::vector<MadeEdit>()) {
            const auto known = m_seen.extract(edit.revision);
            if (!known && edit.label.contains(takesAway)) {
                for (auto& [revision, earlier] : now)
                    earlier.mark.clear();
            }
            now[edit.revision] = known ? known.mapped()
                                       : Seen{edit.label, edit.part,
                                              markName.match(edit.label).captured(1).toStdString(), m_excuses.size()};
        }
        for (const auto& [revision, seen] : std::exchange(m_seen, std::move(now)))
            m_gone.emplace_back(seen.label, seen.firstExcuse);
        m_path = m_ui.window().document().path();
    }

    void close()
    {
        for (const auto& [revision, seen] : std::exchange(m_seen, {})) {
            if (!seen.mark.empty() && (m_path.isEmpty() || !contentsOf(m_path).contains(seen.mark)))
                m_gone.emplace_back(seen.label, seen.firstExcuse);
            m_checks += seen.mark.empty() ? 0 : 1;
        }
    }

    const WindowDriver& m_ui;
    QObject m_scope;
    QString m_path;
    std::map<std::uint64_t, Seen> m_seen;
    std::vector<std::pair<QString, qsizetype>> m_gone;
    QStringList m_excuses;
    int m_markCount = 0;
    int m_checks = 0;
};

} // namespace orrery::test
