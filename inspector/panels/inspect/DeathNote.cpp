#include "inspector/panels/inspect/DeathNote.h"

#include "inspector/analysis/story/Story.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Controls.h"
#include "inspector/widgets/DeathLink.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>

namespace orrery {

DeathNote::DeathNote(Session& session)
    : m_session(session), m_text(makePlainLabel("deathNote")), m_links(new QWidget),
      m_job([&session](const QString& message) { session.notify(Notice::Level::Error, message); })
{
    m_text->setWordWrap(true);
    auto* toDeath = new QPushButton(tr("Go to Its Death"));
    toDeath->setObjectName("goToDeath");
    auto* toLastValues = new QPushButton(tr("Last Values"));
    toLastValues->setObjectName("goToLastValues");
    toLastValues->setToolTip(tr("Go to the last moment at which it was alive"));
    auto* row = new QHBoxLayout(m_links);
    row->setContentsMargins(4, 2, 4, 2);
    row->addWidget(toDeath);
    row->addWidget(toLastValues);
    row->addStretch();
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(2);
    column->addWidget(m_text);
    column->addWidget(m_links);
    hide();

    connect(toDeath, &QPushButton::clicked, this, [this] { goToDeath(m_session, m_entity); });
    connect(toLastValues, &QPushButton::clicked, this, [this] {
        if (m_death)
            m_session.submit(request::Seek{m_death->last->position});
    });
    connect(&session, &Session::worldOpened, this, [this] { showFor({}); });
}

void DeathNote::showFor(Entity entity)
{
    const Moment& moment = m_session.moment();
    entity = !entity.isNull() && hasDied(*moment.world, entity) ? entity : Entity();
    setHidden(entity.isNull());
    // The answer stays for as long as time only goes on.
    if (std::exchange(m_entity, entity) == entity &&
        (entity.isNull() || (m_askedAt.position <= moment.recorded()->position && moment.timeline.holds(m_askedAt))))
        return;
    m_job.cancel();
    showDeath({}, {});
    if (entity.isNull())
        return;
    m_askedAt = moment.recorded()->id();
    m_job.restart([this, entity, timeline = moment.timeline, index = moment.index](const std::stop_token& stop) {
        const std::optional<Death> death = deathOf(timeline, entity, index, stop);
        const QString text = death ? tr("%1 was %2.").arg(referenceText(*death->last, entity), death->text())
                                   : tr("It was %1.").arg(storyEndText(timeline, storyOf(timeline, entity, stop)));
        return [this, death, text] { showDeath(death, text); };
    });
}

void DeathNote::showDeath(std::optional<Death> death, const QString& text)
{
    m_death = std::move(death);
    m_text->setText(text);
    m_links->setVisible(m_death.has_value());
}

} // namespace orrery
