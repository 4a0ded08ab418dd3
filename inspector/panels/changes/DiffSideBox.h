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
        OpenFile,
        Peer
    };

    struct Side {
        MomentPtr moment;
        Timeline run;
        bool isOnTimeline = false;
        bool isRecording = false; ///< It was read from a file, so nothing is known of how it counts its frames.
    };

    DiffSideBox(Session& session, const QString& name, Choice initial);

    /// Call when the bookmarks or the futures may have changed.
    void listChoices();
    [[nodiscard]] Side side() const;

    void select(Choice choice);
    void load(const QStringList& paths);
    /// `runnable` is the path of a world that can run.
    void showFile(Timeline timeline, const QString& name, const QStringList& runnable = {});

    /// Whether the side is a world file that has systems.
    [[nodiscard]] bool canRun() const { return m_chosen.choice == Choice::File && !m_runnable.isEmpty(); }
    /// Reads that file anew, and runs it up to the frame.
    void runTo(std::uint64_t frame);

Q_SIGNALS:
    void sideChanged();
    /// The side has become a file of many moments. It comes just before `sideChanged`.
    void runOpened();
    void peerChosen();

private:
    struct Item {
        Choice choice = Choice::Current;
        QString text;
        std::uint64_t position = 0;

        friend bool operator==(const Item&, const Item&) = default;
    };

    void choose(int index);
    void askForFrame();
    void read(const QStringList& paths, std::optional<std::uint64_t> lastFrame);

    Session& m_session;
    Choice m_initial;
    std::vector<Item> m_items;
    Item m_chosen;
    QString m_fileName;
    Timeline m_file;
    QStringList m_runnable; // The path behind that, if it can run.
    QString m_peer;
    bool m_isOfThisWorld = false; // The file is its peer or its earlier state, which mean nothing for the next.
    BackgroundJob m_job;
};

} // namespace orrery
