#include "inspector/session/FeedRunner.h"

#include "inspector/sdk/CountText.h"
#include "inspector/sdk/ValueText.h"

#include <QDebug>

namespace orrery {

void FeedRunner::start(std::function<void()> onReport)
{
    m_onReport = std::move(onReport);
    m_thread = std::jthread([this](const std::stop_token& stop) { run(stop); });
}

void FeedRunner::submit(Request request, bool isCounted)
{
    const std::scoped_lock lock(m_mutex);
    if (m_report.isDetached)
        return;
    // A drag asks faster than a game answers, and only its last place matters.
    const auto* edit = std::get_if<request::Apply>(&request);
    const auto* last = m_jobs.empty() ? nullptr : std::get_if<request::Apply>(&m_jobs.back().request);
    const auto* fields = edit ? std::get_if<edit::SetFields>(&edit->edit) : nullptr;
    const auto* lastFields = last ? std::get_if<edit::SetFields>(&last->edit) : nullptr;
    if (fields && lastFields && edit->gesture != 0 && edit->gesture == last->gesture &&
        fields->entity == lastFields->entity && fields->type == lastFields->type) {
        m_jobs.back().request = std::move(request);
        return;
    }
    m_jobs.push_back({std::move(request), isCounted});
    m_report.unfinished += isCounted ? 1 : 0;
    m_wake.notify_one();
}

void FeedRunner::submitEach(const request::Apply& request)
{
    const auto sendEach = [&]<class Kind>(Kind change) {
        if constexpr (requires { change.others; }) {
            constexpr std::size_t mostAtOnce = 100; // Each is sent and read back by itself.
            if (change.others.size() >= mostAtOnce)
                throw Error(tr("At most %1 entities of a game can be edited at once.").arg(mostAtOnce).toStdString());
            for (const Entity other : std::exchange(change.others, {})) {
                Kind single = change;
                single.entity = other;
                submit(request::Apply{single, 0, request.seen, request.typesOf}, false);
            }
        }
        submit(request::Apply{change, request.gesture, request.seen, request.typesOf});
    };
    std::visit(sendEach, request.edit);
}

FeedRunner::Report FeedRunner::takeReport()
{
    const std::scoped_lock lock(m_mutex);
    m_wake.notify_one();
    return {std::exchange(m_report.news, {}), m_report.state, m_report.unfinished,
            std::exchange(m_report.hasActed, false), m_report.isDetached};
}

void FeedRunner::run(const std::stop_token& stop)
{
    constexpr std::chrono::milliseconds untilRetry(1000);
    while (true) {
        const std::chrono::milliseconds rest = m_isUnreachable ? untilRetry : m_feed->state().rest;
        std::unique_lock lock(m_mutex);
        m_wake.wait_for(lock, stop, rest, [this] { return !m_jobs.empty(); });
        // Moments that nobody takes must hold the game back, and not pile up.
        m_wake.wait(lock, stop, [this] { return !m_jobs.empty() || m_report.news.moments.empty(); });
        const bool hasJob = !m_jobs.empty();
        if (stop.stop_requested())
            break;
        const Job job = hasJob ? m_jobs.front() : Job();
        if (hasJob)
            m_jobs.pop_front();
        lock.unlock();
        if (hasJob)
            perform(job, stop);
        else
            poll(stop);
        if (isAnyOf<request::Detach>(job.request))
            return;
    }
    try {
        m_feed->detach();
    } catch (const std::exception& error) {
        qInfo().noquote() << toQt(printable(error.what())); // The window has gone on to something else.
    }
}

void FeedRunner::poll(const std::stop_token& stop)
{
    Feed::News news;
    try {
        news = m_feed->poll(stop);
        if (std::exchange(m_isUnreachable, false))
            news.notices.insert(
                news.notices.begin(),
                {Notice::Level::Info, tr("The game answers again. If it was restarted, the timeline now "
                                         "holds both runs.")});
    } catch (const Cancelled&) {
        return;
    } catch (const std::exception& error) {
        if (!std::exchange(m_isUnreachable, true))
            news.notices.push_back(
                {Notice::Level::Warning, tr("%1 The history stays, and Orrery keeps trying.").arg(toQt(error.what()))});
    }
    report(std::move(news));
}

void FeedRunner::perform(const Job& job, const std::stop_token& stop)
{
    Feed::News news;
    bool hasActed = false;
    try {
        if (const auto* edit = std::get_if<request::Apply>(&job.request)) {
            news = m_feed->apply(edit->edit, *edit->seen, stop);
            hasActed = true;
        } else if (const auto* wanted = std::get_if<request::SetPlaying>(&job.request)) {
            news = m_feed->setPaused(!wanted->playing, stop);
            hasActed = wanted->playing;
        } else if (isAnyOf<request::StepFrame, request::StepSystem>(job.request)) {
            const bool isFrame = isAnyOf<request::StepFrame>(job.request);
            news = m_feed->step(isFrame ? request::Stride::Frame : request::Stride::Moment, stop);
        } else if (const auto* given = std::get_if<request::SetBreakpoints>(&job.request)) {
            m_feed->setBreakpoints(given->breakpoints);
        } else {
            news = letGo(std::get<request::Detach>(job.request).endsGame, stop);
        }
    } catch (const Cancelled&) {
        return;
    } catch (const std::exception& error) {
        news.notices.push_back({Notice::Level::Error, toQt(error.what())});
        dropWaitingEdits();
    }
    report(std::move(news), [&] {
        m_report.unfinished -= job.isCounted ? 1 : 0;
        m_report.hasActed = m_report.hasActed || hasActed;
        if (isAnyOf<request::Detach>(job.request)) {
            m_report.isDetached = true;
            m_report.unfinished = 0;
        }
    });
}

Feed::News FeedRunner::letGo(bool endsGame, const std::stop_token& stop)
{
    if (endsGame)
        m_feed->endGame();
    m_feed->detach();
    Feed::News news = m_feed->holdsGame() ? m_feed->poll(stop) : Feed::News(); // It has sent more since the last poll.
    if (!endsGame)
        news.notices = {{Notice::Level::Info, tr("Detached. The history stays, as a recording.")}};
    return news;
}

/// They may build on the one that failed, and each could take as long to fail.
void FeedRunner::dropWaitingEdits()
{
    const std::scoped_lock lock(m_mutex);
    const std::size_t dropped =
        std::erase_if(m_jobs, [](const Job& job) { return isAnyOf<request::Apply>(job.request); });
    m_report.unfinished -= dropped;
    if (dropped != 0) {
        m_report.news.notices.push_back(
            {Notice::Level::Warning,
             tr("Not sent, because of a failure just before: %1.").arg(Counts::edits(dropped))});
    }
}

void FeedRunner::report(Feed::News news, const std::function<void()>& alsoUnderLock)
{
    Feed::State state = m_feed->state();
    if (m_isUnreachable)
        state.text = tr("no answer from the game; still trying");
    {
        const std::scoped_lock lock(m_mutex);
        if (!alsoUnderLock && news.moments.empty() && news.notices.empty() && state.text == m_report.state.text &&
            state.isPaused == m_report.state.isPaused && state.isOutdated == m_report.state.isOutdated &&
            state.revision == m_report.state.revision && state.hasEnded == m_report.state.hasEnded && !news.hit)
            return;
        std::ranges::move(news.moments, std::back_inserter(m_report.news.moments));
        std::ranges::move(news.notices, std::back_inserter(m_report.news.notices));
        std::ranges::move(news.created, std::back_inserter(m_report.news.created));
        if (news.hit)
            m_report.news.hit = std::move(news.hit);
        m_report.state = std::move(state);
        if (alsoUnderLock)
            alsoUnderLock();
    }
    m_onReport();
}

} // namespace orrery
