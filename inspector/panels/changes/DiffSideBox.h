#pragma once

#include "inspector/sdk/BackgroundJob.h"
#include "inspector/sdk/Session.h"

#include <QComboBox>

namespace orrery {

/// Chooses one side of a diff: a moment of the timeline, the abandoned future, or a file.
class DiffSideBox final : public QComboBox {
    Q_OBJECT

public:
    enum class Choice : std::uint8_t {
        Current,
        Opened,
        Start,
        Latest,
        Abandoned,
        Bookmark,
        Frame,
        AskFrame,
        File,
        OpenFile
    };

    struct Side {
        MomentPtr moment;
        Timeline run;
        bool isOnTimeline = false;
    };

    DiffSideBox(Session& session, const QString& name, Choice initial);

    /// Call when the bookmarks or the futures may have changed.
    void listChoices();
    [[nodiscard]] Side side() const;

    void select(Choice choice);
    void load(const QStringList& paths);
    void showFile(Timeline timeline, const QString& name);

Q_SIGNALS:
    void sideChanged();

private:
    struct Item {
        Choice choice = Choice::Current;
        QString text;
        std::uint64_t position = 0;

        friend bool operator==(const Item&, const Item&) = default;
    };

    void choose(int index);
    void askForFrame();

    Session& m_session;
    Choice m_initial;
    std::vector<Item> m_items;
    Item m_chosen;
    QString m_fileName;
    Timeline m_file;
    BackgroundJob m_job;
};

} // namespace orrery
