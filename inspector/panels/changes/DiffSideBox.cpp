#include "inspector/panels/changes/DiffSideBox.h"

#include "ecs/history/Recorder.h"
#include "inspector/files/Histories.h"
#include "inspector/sdk/ValueText.h"

#include <QFileDialog>
#include <QInputDialog>

namespace orrery {
namespace {

/// The other side of a networked game lies under the same name in a folder "peers". Empty if there is none.
QString peerOfWorld(const QString& path)
{
    const QFileInfo file(path);
    const QFileInfo peer(file.dir().filePath("peers/" + file.fileName()));
    return !path.isEmpty() && peer.isFile() ? peer.filePath() : QString();
}

Timeline runOfWorld(LoadedWorld& loaded, std::uint64_t lastFrame, Budgets budgets, const std::stop_token& stop)
{
    Schedule& schedule = loaded.registry->schedule();
    Recorder recorder(*loaded.registry);
    History history = historyFrom(recorder.take().front(), budgets);
    history.setWaitsForStore(true);
    while (schedule.state().frame < lastFrame || schedule.state().inFrame) {
        throwIfStopped(stop);
        BackgroundJob::reportProgress(static_cast<double>(schedule.state().frame) / static_cast<double>(lastFrame + 1));
        schedule.runFrame();
        std::ignore = schedule.takeLog();
        for (const Failure& failure : schedule.takeFailures())
            loaded.report->warnings.push_back(failure.text());
        for (const MomentPtr& moment : recorder.take())
            history.append(moment);
    }
    history.settle(true);
    return history.timeline();
}

} // namespace

DiffSideBox::DiffSideBox(Session& session, const QString& name, Choice initial)
    : m_session(session), m_initial(initial), m_chosen{initial, {}},
      m_job([&session](const QString& message) { session.notify(Notice::Level::Error, message); })
{
    setObjectName(name);
    m_job.setTitle(tr("Reading the file to compare with"));
    setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    setMinimumContentsLength(8);
    connect(this, &QComboBox::activated, this, &DiffSideBox::choose);
    const auto findPeer = [this] {
        m_peer = peerOfWorld(m_session.fileBehind().path);
        listChoices();
    };
    connect(&session, &Session::fileChanged, this, findPeer);
    connect(&session, &Session::worldOpened, this, [this] {
        if (!std::exchange(m_isOfThisWorld, false))
            return;
        m_job.cancel();
        m_file = {};
        m_runnable.clear();
        listChoices();
    });
    findPeer();
}

void DiffSideBox::listChoices()
{
    const Moment& moment = m_session.moment();
    std::vector<Item> items{{Choice::Current, tr("This moment")},
                            {Choice::Opened, tr("As opened")},
                            {Choice::Start, tr("The start")},
                            {Choice::Latest, tr("The latest moment")}};
    if (moment.abandoned.size() != 0)
        items.push_back({Choice::Abandoned, tr("The abandoned future")});
    for (const Mark& mark : moment.timeline.bookmarks())
        items.push_back({Choice::Bookmark, toQt(printable(mark.label)), mark.position});
    if (m_chosen.choice == Choice::Frame &&
        moment.timeline.positionAt(moment.timeline.indexAt(m_chosen.position)) == m_chosen.position)
        items.push_back(m_chosen);
    if (m_file.size() != 0)
        items.push_back({Choice::File, m_fileName});
    if (!m_peer.isEmpty())
        items.push_back({Choice::Peer, tr("Run its peer")});
    items.push_back({Choice::AskFrame, tr("A frame…")});
    items.push_back({Choice::OpenFile, tr("A file…")});
    if (items != m_items) {
        m_items = std::move(items);
        clear();
        for (const Item& item : m_items)
            addItem(item.text);
    }
    auto chosen = std::ranges::find_if(m_items, [this](const Item& item) {
        return item.choice == m_chosen.choice && item.position == m_chosen.position;
    });
    if (chosen == m_items.end())
        chosen = std::ranges::find(m_items, m_initial, &Item::choice);
    m_chosen = *chosen;
    setCurrentIndex(static_cast<int>(chosen - m_items.begin()));
}

DiffSideBox::Side DiffSideBox::side() const
{
    const Moment& moment = m_session.moment();
    switch (m_chosen.choice) {
    case Choice::Abandoned:
        return {moment.abandoned.back(), moment.abandoned};
    case Choice::File:
        return {.moment = m_file.back(), .run = m_file, .isRecording = m_runnable.isEmpty()};
    case Choice::Start:
        return {moment.timeline.start(), moment.timeline, true};
    case Choice::Current:
        return {moment.recorded(), moment.timeline, true};
    default:
        return {m_chosen.choice == Choice::Latest ? moment.timeline.back() : moment.timeline.at(m_chosen.position),
                moment.timeline, true};
    }
}

void DiffSideBox::choose(int index)
{
    const Item item = m_items.at(static_cast<std::size_t>(index));
    if (item.choice == Choice::Peer) {
        listChoices();
        m_runnable = {m_peer};
        Q_EMIT peerChosen();
        return;
    }
    if (item.choice != Choice::OpenFile && item.choice != Choice::AskFrame) {
        m_chosen = item;
        Q_EMIT sideChanged();
        return;
    }
    listChoices();
    if (item.choice == Choice::AskFrame) {
        askForFrame();
        return;
    }
    auto* dialog = new QFileDialog(window(), tr("Compare with a World or a Recording"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::ExistingFile);
    connect(dialog, &QFileDialog::filesSelected, this, &DiffSideBox::load);
    dialog->open();
}

void DiffSideBox::askForFrame()
{
    const Timeline timeline = m_session.moment().timeline;
    const auto asInt = [](std::uint64_t frame) { return static_cast<int>(std::min<std::uint64_t>(frame, INT_MAX)); };
    auto* dialog = new QInputDialog(window());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr("Compare with a Frame"));
    dialog->setLabelText(tr("The end of frame"));
    dialog->setIntRange(asInt(timeline.front()->frame()), asInt(timeline.back()->frame()));
    dialog->setIntValue(asInt(m_session.moment().recorded()->frame()));
    connect(dialog, &QInputDialog::intValueSelected, this, [this, timeline](int frame) {
        const MomentPtr end = timeline.factsAt(timeline.indexAtFrame(static_cast<std::uint64_t>(frame)));
        m_chosen = {Choice::Frame, tr("Frame %1").arg(end->frame()), end->position};
        listChoices();
        Q_EMIT sideChanged();
    });
    dialog->open();
}

void DiffSideBox::select(Choice choice)
{
    m_job.cancel();
    m_chosen = {choice, {}};
    listChoices();
    Q_EMIT sideChanged();
}

void DiffSideBox::load(const QStringList& paths)
{
    read(paths, std::nullopt);
}

void DiffSideBox::runTo(std::uint64_t frame)
{
    read(m_runnable, frame);
}

void DiffSideBox::read(const QStringList& paths, std::optional<std::uint64_t> lastFrame)
{
    const bool isPeer = paths == QStringList{m_peer};
    m_isOfThisWorld = m_isOfThisWorld || isPeer;
    const QString name = isPeer ? tr("Its peer") : QFileInfo(paths.back()).fileName();
    m_job.restart([this, paths, name, isPeer, lastFrame, &catalog = m_session.catalog(),
                   budgets = m_session.status().budgets,
                   schema = m_session.fileBehind().schema](const std::stop_token& stop) {
        LoadedWorld loaded = loadWorlds(catalog, paths, {schema, stop});
        const bool runs =
            loaded.registry && std::ranges::any_of(loaded.registry->schedule().state().systems, &SystemInfo::canRun);
        const Timeline timeline = runs && lastFrame ? runOfWorld(loaded, *lastFrame, budgets, stop)
                                                    : historyOf(loaded, budgets, stop).timeline();
        return [this, timeline, name, isPeer, runnable = runs ? paths : QStringList(), report = loaded.report] {
            for (const std::string& warning : report->warnings)
                m_session.notify(Notice::Level::Warning, name + ": " + toQt(warning));
            for (const std::string& damage : report->damage)
                m_session.notify(Notice::Level::Error, toQt(damage));
            showFile(timeline, name, runnable);
            m_isOfThisWorld = isPeer;
        };
    });
}

void DiffSideBox::showFile(Timeline timeline, const QString& name, const QStringList& runnable)
{
    m_file = std::move(timeline);
    m_runnable = runnable;
    m_isOfThisWorld = true;
    m_fileName = toQt(printable(name.toStdString()));
    if (m_file.size() > 1)
        Q_EMIT runOpened();
    select(Choice::File);
}

} // namespace orrery
