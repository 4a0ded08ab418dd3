#pragma once

#include <QCoreApplication>
#include <QLocale>

namespace orrery {

/// "5,000" in every locale, since the values beside it always have a decimal point.
inline QString countText(std::uint64_t count)
{
    return QLocale(QLocale::English).toString(static_cast<qulonglong>(count));
}

/// "1 entity", "5,000 entities". The singular of each noun is in resources/orrery_en.ts.
class Counts {
    Q_DECLARE_TR_FUNCTIONS(orrery::Counts)

public:
    static QString edits(std::size_t n) { return grouped(tr("%n edits", nullptr, static_cast<int>(n)), n); }
    static QString entities(std::size_t n) { return grouped(tr("%n entities", nullptr, static_cast<int>(n)), n); }
    static QString frames(std::size_t n) { return grouped(tr("%n frames", nullptr, static_cast<int>(n)), n); }
    static QString hints(std::size_t n) { return grouped(tr("%n hints", nullptr, static_cast<int>(n)), n); }
    static QString items(std::size_t n) { return grouped(tr("%n items", nullptr, static_cast<int>(n)), n); }
    static QString matches(std::size_t n) { return grouped(tr("%n matches", nullptr, static_cast<int>(n)), n); }
    static QString messages(std::size_t n) { return grouped(tr("%n messages", nullptr, static_cast<int>(n)), n); }
    static QString moments(std::size_t n) { return grouped(tr("%n moments", nullptr, static_cast<int>(n)), n); }
    static QString problems(std::size_t n) { return grouped(tr("%n problems", nullptr, static_cast<int>(n)), n); }
    static QString queuedChanges(std::size_t n)
    {
        return grouped(tr("%n queued changes", nullptr, static_cast<int>(n)), n);
    }
    static QString rows(std::size_t n) { return grouped(tr("%n rows", nullptr, static_cast<int>(n)), n); }
    static QString samples(std::size_t n) { return grouped(tr("%n samples", nullptr, static_cast<int>(n)), n); }
    static QString systems(std::size_t n) { return grouped(tr("%n systems", nullptr, static_cast<int>(n)), n); }
    static QString tasks(std::size_t n) { return grouped(tr("%n tasks", nullptr, static_cast<int>(n)), n); }
    static QString times(std::size_t n) { return grouped(tr("%n times", nullptr, static_cast<int>(n)), n); }

private:
    static QString grouped(QString text, std::size_t n) { return text.replace(QString::number(n), countText(n)); }
};

} // namespace orrery
