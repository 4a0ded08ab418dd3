#include "inspector/sdk/Session.h"

#include "ecs/query/QuerySyntax.h"
#include "inspector/sdk/ValueText.h"

namespace orrery {

std::vector<Entity> Session::livingSelection() const
{
    std::vector<Entity> living = selection();
    std::erase_if(living, [this](Entity entity) { return !world().isAlive(entity); });
    return living;
}

std::vector<Entity> Session::selectedWith(Entity entity, TypeId type) const
{
    std::vector<Entity> others;
    if (sharedSelection()->contains(entity)) {
        std::ranges::copy_if(selection(), std::back_inserter(others),
                             [&](Entity other) { return other != entity && world().hasType(other, type); });
    }
    return others;
}

void Session::pick(const Picked& picked)
{
    if (std::exchange(m_picked, picked) != picked)
        Q_EMIT pickChanged();
}

void Session::goToBookmark(const Mark& bookmark)
{
    const bool isInFrame = moment().timeline.factsAt(moment().timeline.indexAt(bookmark.position))->inFrame();
    submit(request::Seek{bookmark.position, isInFrame ? request::Stride::Moment : request::Stride::Frame});
}

void Session::setRange(std::optional<FrameRange> range)
{
    if (std::exchange(m_range, range) != range)
        Q_EMIT rangeChanged();
}

void Session::forgetChoices()
{
    m_picked = {};
    m_range.reset();
}

void Session::setShownQuery(std::string text)
{
    m_shownQuery = std::move(text);
    Q_EMIT shownQueryChanged();
}

void Session::setDrafts(std::vector<edit::DefineSystem> drafts)
{
    if (drafts == m_drafts)
        return;
    m_drafts = std::move(drafts);
    Q_EMIT draftsChanged();
}

void Session::addBreakpoint(Breakpoint breakpoint)
{
    using enum Breakpoint::Kind;
    try {
        breakpoint.check(world());
    } catch (const Error& error) {
        // A running game tells of a system or a type only when it first has it.
        if (!status().holdsGame || (breakpoint.text.empty() && breakpoint.kind != NonFinite))
            throw;
        if (breakpoint.kind == StartsMatching || breakpoint.kind == Spawn || breakpoint.kind == Destroy)
            parseQuery(breakpoint.text);
        notify(Notice::Level::Warning,
               tr("The breakpoint is set, in case the game comes to have that: %1").arg(toQt(error.what())));
    }
    std::vector<Breakpoint> all = breakpoints();
    std::erase_if(all, [&breakpoint](Breakpoint known) {
        known.enabled = breakpoint.enabled;
        return known == breakpoint;
    });
    all.push_back(std::move(breakpoint));
    setBreakpoints(std::move(all));
}

void Session::watch(const Subject& subject)
{
    if (!world().knows(subject.field.type)) {
        notify(Notice::Level::Warning, tr("That field's type does not exist yet at this moment."));
        return;
    }
    const std::string field = subject.field.text(world().schema());
    addBreakpoint({Breakpoint::Kind::FieldChanges, field, subject.entity});
    notify(Notice::Level::Info, tr("Play will stop when %1 changes.").arg(toQt(field)));
}

} // namespace orrery
