#pragma once

#include "ecs/reflect/Value.h"

#include <QCoreApplication>

namespace orrery {

/// Says in plain words what an entry of checks.json asks for.
class CheckWords {
    Q_DECLARE_TR_FUNCTIONS(orrery::CheckWords)

public:
    /// For the teacher, with what is expected.
    static QString describe(const Value& rule);

    /// For a student: where to look, but not what is expected there.
    static QString hintFor(const Value& rule);

private:
    static QString subjectOf(const Value& rule);
    static QString expectationOf(const Value& rule);
    static QString claimOf(const Value& rule, bool holds);
    static QString withCircumstances(const Value& rule, const QString& clause);
};

} // namespace orrery
