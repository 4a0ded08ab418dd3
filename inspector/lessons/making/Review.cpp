#include "inspector/lessons/making/Review.h"

#include "inspector/lessons/Lesson.h"
#include "inspector/lessons/making/CheckWords.h"
#include "inspector/lessons/making/Rehearsal.h"
#include "inspector/sdk/ValueText.h"

#include <QRegularExpression>

namespace orrery {
namespace {

bool outlastsPlaying(const DraftCheck& check, const SnapshotPtr& world, const std::string& startJson,
                     const Catalog& catalog, const std::stop_token& stop)
{
    constexpr std::uint32_t aMoment = 10;
    const auto measures = [&check](const char* key) { return check.rule.find(key) != nullptr; };
    if (std::ranges::any_of(std::array{"fieldsOf", "componentsOf", "storageOf", "setting", "earlier"}, measures))
        return true; // Frames leave the program as it is.
    LessonCheck parsed = parseLessonCheck(checkEntry(check));
    parsed.frames += aMoment;
    return parsed.entities || hintAfter(parsed, catalog, world, startJson, stop).empty();
}

class Reviewer {
    Q_DECLARE_TR_FUNCTIONS(orrery::Reviewer)

public:
    Reviewer(const LessonDraft& draft, const Catalog& catalog, std::stop_token stop)
        : m_draft(draft), m_catalog(catalog), m_stop(std::move(stop)), m_reviews(draft.steps.size())
    {
    }

    std::vector<StepReview> run()
    {
        Rehearsal rehearsal(m_catalog, m_draft, 0, m_stop);
        std::vector<std::pair<std::size_t, SnapshotPtr>> solved;
        for (std::size_t index = 0; index < m_draft.steps.size(); ++index) {
            if (m_draft.steps[index].solution.empty())
                continue;
            if (!reviewTask(index, rehearsal))
                return std::move(m_reviews);
            solved.emplace_back(index, rehearsal.world());
        }
        for (const auto& [index, world] : solved)
            cautionAboutPlaying(index, solved.back().second);
        for (std::size_t task = 0; task + 1 < solved.size(); ++task) {
            const std::size_t index = solved[task].first;
            const DraftCheck* undone = firstFailing(index, solved.back().second);
            if (!m_reviews[index].problem.isEmpty() || !undone)
                continue;
            std::size_t culprit = solved.size() - 1;
            while (culprit > task + 1 && firstFailing(index, solved[culprit - 1].second))
                --culprit;
            m_reviews[index].problem =
                tr("The later task “%1” undoes this check, so no student could have both done: %2 Untick or loosen it.")
                    .arg(m_draft.steps[solved[culprit].first].heading, CheckWords::describe(undone->rule));
        }
        return std::move(m_reviews);
    }

private:
    /// False if the tasks after it cannot be played.
    bool reviewTask(std::size_t index, Rehearsal& rehearsal)
    {
        const DraftStep& step = m_draft.steps[index];
        StepReview& review = m_reviews[index];
        const SnapshotPtr before = rehearsal.world();
        try {
            for (const Value& action : step.solution)
                rehearsal.play(action);
        } catch (const Cancelled&) {
            throw;
        } catch (const Error& error) {
            review.problem = tr("What you did here no longer fits the world that the steps before leave (%1). Move the "
                                "step, or do the task again.")
                                 .arg(toQt(error.what()));
            return false;
        }
        const SnapshotPtr after = rehearsal.world();
        bool tellsTeacher = false;
        bool tellsStudent = false;
        for (const DraftCheck& check : step.checks) {
            const CheckVerdict& verdict =
                review.checks.emplace_back(judgeCheck(check, before, after, m_draft.startJson, m_catalog, m_stop));
            if (!check.isChosen)
                continue;
            if (!verdict.holdsAfter && review.problem.isEmpty())
                review.problem = tr("Your own solution fails this check: %1").arg(CheckWords::describe(check.rule));
            tellsTeacher = tellsTeacher || verdict.failsBefore;
            tellsStudent = tellsStudent || (verdict.failsBefore && !check.isTeacherOnly);
        }
        if (review.problem.isEmpty() && !tellsStudent) {
            review.problem = tellsTeacher ? tr("Students would see this task as done from the start, since each check "
                                               "that fails before it is for the teacher only. Leave them one.")
                                          : tr("This task would count as done before the student does anything. Tick a "
                                               "check that fails before it.");
        }
        const auto isScript = [](const Value& action) { return action.find("script") != nullptr; };
        const auto runsWorld = [](const DraftCheck& check) { return check.isChosen && check.rule.find("frames"); };
        if (std::ranges::any_of(step.solution, isScript) && std::ranges::none_of(step.checks, runsWorld)) {
            review.caution = tr("No ticked check runs the world, so any script would pass. If none is offered, your "
                                "script changed no entity or resource: amend the task, with more frames to test.");
        }
        return true;
    }

    /// A student's world is graded as far as it has played, and with the systems of all the tasks.
    void cautionAboutPlaying(std::size_t index, const SnapshotPtr& last)
    {
        for (const DraftCheck& check : m_draft.steps[index].checks) {
            if (!check.isChosen || outlastsPlaying(check, last, m_draft.startJson, m_catalog, m_stop))
                continue;
            m_reviews[index].caution =
                tr("A student who plays the finished world loses this check: %1 Loosen it, or tell "
                   "them to press Restart before they hand in.")
                    .arg(CheckWords::describe(check.rule));
            return;
        }
    }

    [[nodiscard]] const DraftCheck* firstFailing(std::size_t index, const SnapshotPtr& world) const
    {
        const std::vector<DraftCheck>& checks = m_draft.steps[index].checks;
        const auto found = std::ranges::find_if(checks, [&](const DraftCheck& check) {
            return check.isChosen &&
                   !hintAfter(parseLessonCheck(checkEntry(check)), m_catalog, world, m_draft.startJson, m_stop).empty();
        });
        return found == checks.end() ? nullptr : &*found;
    }

    const LessonDraft& m_draft;
    const Catalog& m_catalog;
    std::stop_token m_stop;
    std::vector<StepReview> m_reviews;
};

QString problemInChoices(const DraftStep& step)
{
    if (step.choices.size() < 2 ||
        std::ranges::any_of(step.choices, [](const QString& one) { return one.trimmed().isEmpty(); }))
        return Reviewer::tr("A prediction needs two choices or more, and none may be empty.");
    for (const QString& choice : step.choices) {
        if (step.choices.count(choice) > 1)
            return Reviewer::tr("Two choices are the same.");
    }
    if (step.rightChoice < 0 || step.rightChoice >= step.choices.size())
        return Reviewer::tr("Mark the right choice.");
    return {};
}

} // namespace

CheckVerdict judgeCheck(const DraftCheck& check, const SnapshotPtr& before, const SnapshotPtr& after,
                        const std::string& startJson, const Catalog& catalog, const std::stop_token& stop)
{
    const LessonCheck parsed = parseLessonCheck(checkEntry(check));
    const auto holdsIn = [&](const SnapshotPtr& world) {
        return hintAfter(parsed, catalog, world, startJson, stop).empty();
    };
    CheckVerdict verdict{.failsBefore = !holdsIn(before), .holdsAfter = holdsIn(after)};
    verdict.lasts = verdict.holdsAfter && outlastsPlaying(check, after, startJson, catalog, stop);
    return verdict;
}

QString problemInTexts(const LessonDraft& draft, std::size_t step, const Catalog& catalog)
{
    const DraftStep& own = draft.steps.at(step);
    const auto hasSameHeading = [&own](const DraftStep& other) {
        return other.heading.trimmed() == own.heading.trimmed();
    };
    if (own.heading.trimmed().isEmpty())
        return Reviewer::tr("Give this step a heading.");
    if (std::ranges::count_if(draft.steps, hasSameHeading) > 1)
        return Reviewer::tr("Another step has the same heading.");
    static const QRegularExpression link(R"(\]\(panel:([^)\n]*)\))");
    const QString texts = own.text + '\n' + own.answer + '\n' + own.solutionText;
    for (const QRegularExpressionMatch& match : link.globalMatch(texts)) {
        const QString id = match.captured(1);
        if (!builtInPanelIds().contains(id) && std::ranges::count(catalog.panels, id, &PanelKind::id) == 0)
            return Reviewer::tr("There is no panel “%1”. Take that link out, and use Link a Panel.").arg(id);
    }
    if (own.kind == DraftStep::Kind::Prediction)
        return problemInChoices(own);
    if (own.kind == DraftStep::Kind::Task && own.solution.empty())
        return Reviewer::tr("You have not done this task yet.");
    return {};
}

std::vector<StepReview> reviewTasks(const LessonDraft& draft, const Catalog& catalog, const std::stop_token& stop)
{
    return Reviewer(draft, catalog, stop).run();
}

void requireFinished(const LessonDraft& draft, const Catalog& catalog, const std::stop_token& stop)
{
    if (draft.title.trimmed().isEmpty())
        throw Error(Reviewer::tr("Give the lesson a title.").toStdString());
    if (draft.steps.empty())
        throw Error(Reviewer::tr("Add a step.").toStdString());
    const std::vector<StepReview> reviews = reviewTasks(draft, catalog, stop);
    for (std::size_t step = 0; step < reviews.size(); ++step) {
        const QString inTexts = problemInTexts(draft, step, catalog);
        if (const QString problem = inTexts.isEmpty() ? reviews[step].problem : inTexts; !problem.isEmpty())
            throw Error(Reviewer::tr("Step %1: %2").arg(QString::number(step + 1), problem).toStdString());
    }
}

} // namespace orrery
