#include "inspector/analysis/causes/LastChanges.h"

#include "ecs/world/BuiltIns.h"

#include <algorithm>
#include <cmath>

namespace orrery {
namespace {

auto keyOfQuestion(const LastChanges::Question& question)
{
    const auto& [entity, field] = question.subject;
    return std::tuple(field.type, entity, field.path, question.isPresence, question.except);
}

bool mayHaveChanged(const RecordedMoment& earlier, const RecordedMoment& moment, TypeId type)
{
    return !earlier.knows(type) || !moment.knows(type) || !moment.schema().subtypesOf(type).empty() ||
           !moment.sharesColumn(earlier, type) || !moment.sharesColumn(earlier, intrinsic::generation);
}

} // namespace

bool LastChanges::Passed::hasOutlier() const
{
    constexpr double factor = 5;
    return count > 2 && largestSize > factor * (sum - largestSize) / static_cast<double>(count - 1);
}

std::vector<Revision> LastChanges::find(std::span<const Question> questions)
{
    std::map<TypeId, std::vector<const Question*>> open;
    for (const Question& question : questions) {
        // What was passed over depends on where the search begins.
        if (question.except.empty() ? !known(question)
                                    : m_passed.try_emplace({keyOfQuestion(question), question.position}).second)
            open[question.subject.field.type].push_back(&question);
    }
    if (!open.empty())
        search(std::move(open));
    std::vector<Revision> changes;
    changes.reserve(questions.size());
    for (const Question& question : questions)
        changes.push_back(*known(question));
    return changes;
}

const Revision* LastChanges::known(const Question& question) const
{
    for (auto [entry, end] = m_answers.equal_range(keyOfQuestion(question)); entry != end; ++entry) {
        if (const Answer& answer = entry->second;
            answer.change.position <= question.position && question.position <= answer.lastsUntil)
            return &answer.change;
    }
    return nullptr;
}

void LastChanges::remember(const Question& question, Revision change)
{
    m_answers.emplace(keyOfQuestion(question), Answer{std::move(change), question.position});
}

LastChanges::Passed LastChanges::passedFor(const Question& question) const
{
    return m_passed.at({keyOfQuestion(question), question.position});
}

void LastChanges::pass(const Question& question, Revision change)
{
    const double size = std::abs(change.after.value_or(Value()).toDouble().value_or(0) -
                                 change.before.value_or(Value()).toDouble().value_or(0));
    if (!std::isfinite(size))
        return;
    Passed& passed = m_passed.at({keyOfQuestion(question), question.position});
    ++passed.count;
    passed.sum += size;
    if (size > passed.largestSize) {
        passed.largestSize = size;
        passed.largest = std::move(change);
    }
}

void LastChanges::search(std::map<TypeId, std::vector<const Question*>> open)
{
    std::vector<Subject> subjects;
    std::uint64_t latest = 0;
    for (const auto& [type, questions] : open) {
        for (const Question* question : questions) {
            subjects.push_back(question->subject);
            latest = std::max(latest, question->position);
        }
    }
    const auto answers = [this](const Question& question, const RecordedMoment& earlier, const RecordedMoment& moment) {
        const Subject& subject = question.subject;
        if (moment.position > question.position || (question.isPresence && !subject.in(earlier) == !subject.in(moment)))
            return false;
        std::optional<Revision> change = revisionBetween(m_timeline, earlier, moment, subject);
        if (!change)
            return false;
        if (change->before && !question.except.empty() && change->author.system == question.except) {
            pass(question, std::move(*change));
            return false;
        }
        remember(question, std::move(*change));
        return true;
    };
    m_timeline.scan({interestIn(subjects), 1, m_timeline.indexAt(latest) + 1, Direction::Backwards, m_stop},
                    [&](const MomentPtr& earlier, const MomentPtr& moment) {
                        for (auto& [type, questions] : open) {
                            if (mayHaveChanged(*earlier, *moment, type))
                                std::erase_if(questions,
                                              [&](const Question* one) { return answers(*one, *earlier, *moment); });
                        }
                        std::erase_if(open, [](const auto& entry) { return entry.second.empty(); });
                        return !open.empty();
                    });
    Revision start;
    start.position = m_timeline.front()->position;
    start.frame = start.sinceFrame = m_timeline.front()->frame();
    start.author.kind = Author::Kind::Start;
    for (const auto& [type, questions] : open) {
        for (const Question* question : questions)
            remember(*question, start);
    }
}

} // namespace orrery
