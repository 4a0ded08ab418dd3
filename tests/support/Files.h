#pragma once

#include "tests/support/Suite.h"

#include <QDir>
#include <QFile>

namespace orrery::test {

inline QString exampleFile(const QString& name)
{
    return ORRERY_SOURCE_DIR "/resources/worlds/" + name + ".world.json";
}

inline QString fixtureFile(const QString& name)
{
    return ORRERY_SOURCE_DIR "/tests/fixtures/" + name;
}

/// Real engines' files, which are not part of the project. ORRERY_CORPUS says where they are, if not beside it.
inline QString corpusFile(const QString& name)
{
    return qEnvironmentVariable("ORRERY_CORPUS", ORRERY_SOURCE_DIR "/../shared/corpus") + '/' + name;
}

/// One of the small inputs that lie beside the corpus.
inline QString smallCase(const QString& name)
{
    return QDir::cleanPath(corpusFile("../cases/" + name));
}

inline QByteArray contentsOf(const QString& path)
{
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        throw Error("cannot read " + path.toStdString());
    return file.readAll();
}

/// Returns the path.
inline QString writeFile(const QString& path, const QByteArray& contents)
{
    QFile file(path);
    if (!file.open(QIODevice::WriteOnly) || file.write(contents) != contents.size())
        throw Error("cannot write " + path.toStdString());
    return path;
}

} // namespace orrery::test

#define REQUIRE_CORPUS()                                                                                               \
    do {                                                                                                               \
        if (QFile::exists(corpusFile("expected.json")))                                                                \
            break;                                                                                                     \
        QVERIFY2(qgetenv("CI") != "true", "CI must test with the corpus of real engines' files, which is absent.");    \
        QSKIP("The corpus of real engines' files is absent; set ORRERY_CORPUS to its folder.");                        \
    } while (false)
