#pragma once

#include "inspector/analysis/shrink/Shrink.h"
#include "inspector/sdk/BackgroundJob.h"
#include "inspector/sdk/Session.h"

namespace orrery {

/// Shrinks the world on show to a test of its breakpoint, asks where to save that, and offers to open it.
class TestCutter final : public QObject {
    Q_OBJECT

public:
    /// The widget owns it, and is the parent of its dialogs.
    TestCutter(Session& session, QWidget& owner);

    void start();

Q_SIGNALS:
    void openingWanted(const QString& path, const orrery::Breakpoint& breakpoint);

private:
    void askWhereToSave(const CutTest& test);
    void save(const CutTest& test, const QString& path);
    void offerToOpen(const CutTest& test, const QString& path);
    void refuse(const QString& reason);

    Session& m_session;
    QWidget& m_owner;
    BackgroundJob m_job;
};

} // namespace orrery
