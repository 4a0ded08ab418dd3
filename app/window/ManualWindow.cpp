#include "app/window/ManualWindow.h"

#include "inspector/widgets/Controls.h"

#include <QBoxLayout>
#include <QDir>
#include <QLineEdit>
#include <QRegularExpression>
#include <QScrollBar>
#include <QTextBlock>
#include <QTextBrowser>
#include <QToolBar>

namespace orrery {
namespace {

QString anchorOf(const QString& heading)
{
    static const QRegularExpression punctuation("[^\\w -]");
    return heading.toLower().remove(punctuation).replace(' ', '-');
}

struct ManualSection {
    QString page;
    QString pageTitle;
    QString heading;
    QStringList paragraphs = {};
};

const std::vector<ManualSection>& manualSections()
{
    static const std::vector<ManualSection> sections = [] {
        std::vector<ManualSection> all;
        for (const QFileInfo& page : QDir(":/docs").entryInfoList({"*.md"})) {
            QFile file(page.filePath());
            QTextDocument text;
            text.setMarkdown(file.open(QIODevice::ReadOnly) ? QString::fromUtf8(file.readAll()) : QString());
            for (QTextBlock block = text.begin(); block.isValid(); block = block.next()) {
                if (block == text.begin() || block.blockFormat().headingLevel() != 0)
                    all.push_back({page.fileName(), text.begin().text(), block.text()});
                else
                    all.back().paragraphs << block.text();
            }
        }
        return all;
    }();
    return sections;
}

/// Whole words around the first match, which is in bold.
QString excerptOf(const QString& text, const QString& wanted)
{
    const qsizetype at = text.indexOf(wanted, 0, Qt::CaseInsensitive);
    const qsizetype end = at + wanted.size();
    const qsizetype from = text.lastIndexOf(' ', std::max<qsizetype>(at - 60, 0)) + 1;
    return text.mid(from, at - from).toHtmlEscaped() + "<b>" + text.mid(at, wanted.size()).toHtmlEscaped() + "</b>" +
           text.mid(end, text.indexOf(' ', end + 120) - end).toHtmlEscaped();
}

/// The sections that have every word, those with the whole phrase first.
QString searchResults(const QString& phrase)
{
    const QStringList words = phrase.split(' ', Qt::SkipEmptyParts);
    std::multimap<int, QString, std::greater<>> ranked;
    for (const ManualSection& section : manualSections()) {
        const QString whole = section.heading + ' ' + section.paragraphs.join(' ');
        if (!std::ranges::all_of(words,
                                 [&whole](const QString& word) { return whole.contains(word, Qt::CaseInsensitive); }))
            continue;
        const auto count = static_cast<int>(whole.count(phrase, Qt::CaseInsensitive));
        const QString title =
            section.heading == section.pageTitle ? section.heading : section.pageTitle + " › " + section.heading;
        ranked.emplace(count + (section.heading.contains(phrase, Qt::CaseInsensitive) ? 100 : 0),
                       QString(R"(<p><a href="qrc:/docs/%1#%2">%3</a><br>…%4…</p>)")
                           .arg(section.page, anchorOf(section.heading), title.toHtmlEscaped(),
                                excerptOf(whole, count == 0 ? words.value(0) : phrase)));
    }
    QString page = "<h2>" +
                   (ranked.empty() ? ManualWindow::tr("The manual has nothing on \"%1\"")
                                   : ManualWindow::tr("\"%1\" in the manual"))
                       .arg(phrase)
                       .toHtmlEscaped() +
                   "</h2>";
    for (const auto& [rank, result] : ranked)
        page += result;
    return page;
}

/// Results are a page like any other, so that Back leads to them.
class ManualBrowser final : public QTextBrowser {
public:
    QVariant loadResource(int type, const QUrl& name) override
    {
        if (type == QTextDocument::ImageResource) {
            const int room = viewport()->width() - static_cast<int>(4 * document()->documentMargin());
            return QImage::fromData(QTextBrowser::loadResource(type, name).toByteArray())
                .scaledToWidth(room, Qt::SmoothTransformation);
        }
        return name.scheme() == "search" ? searchResults(QString::fromUtf8(QByteArray::fromHex(name.path().toLatin1())))
                                         : QTextBrowser::loadResource(type, name);
    }
};

} // namespace

ManualWindow::ManualWindow(QWidget* parent) : QWidget(parent, Qt::Window), m_page(new ManualBrowser)
{
    setWindowTitle(tr("Orrery Manual"));
    resize(QSize(56, 44).boundedTo(parent->size() / fontMetrics().height()) * fontMetrics().height());
    m_page->setObjectName("manual");
    m_page->setAccessibleName(windowTitle());
    m_page->document()->setDocumentMargin(18);
    auto* search = new QLineEdit;
    search->setObjectName("manualSearch");
    search->setPlaceholderText(tr("Search the manual"));
    search->setAccessibleName(search->placeholderText());
    search->setClearButtonEnabled(true);
    QAction* back = makeAction(*this, "left", tr("Back"), Qt::ALT | Qt::Key_Left, [this] { m_page->backward(); });
    QAction* forward =
        makeAction(*this, "right", tr("Forward"), Qt::ALT | Qt::Key_Right, [this] { m_page->forward(); });
    auto* toolBar = new QToolBar;
    toolBar->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    toolBar->setIconSize(QSize(1, 1) * fontMetrics().height());
    toolBar->addActions(
        {back, forward, makeAction(*this, "glossary", tr("Contents"), {}, [this] { showPage("index"); })});
    toolBar->addWidget(search);
    makeAction(*this, "", tr("Search"), QKeySequence::Find, [search] { search->setFocus(); });
    back->setEnabled(false);
    forward->setEnabled(false);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(toolBar);
    column->addWidget(m_page);

    connect(m_page, &QTextBrowser::backwardAvailable, back, &QAction::setEnabled);
    connect(m_page, &QTextBrowser::forwardAvailable, forward, &QAction::setEnabled);
    connect(m_page, &QTextBrowser::sourceChanged, this, [this](const QUrl& source) {
        followTheme(*m_page->document());
        goToHeading(source.fragment());
    });
    connect(search, &QLineEdit::returnPressed, this, [this, search] {
        if (const QString phrase = search->text().simplified(); !phrase.isEmpty())
            m_page->setSource(QUrl("search:" + phrase.toUtf8().toHex()), QTextDocument::HtmlResource);
    });
}

void ManualWindow::showPage(const QString& page, const QString& heading)
{
    show();
    raise();
    activateWindow();
    m_page->setSource(QUrl("qrc:/docs/" + page + ".md" + (heading.isEmpty() ? QString() : '#' + anchorOf(heading))));
}

/// Qt gives Markdown headings no anchors.
void ManualWindow::goToHeading(const QString& heading)
{
    for (QTextBlock block = m_page->document()->begin(); block.isValid(); block = block.next()) {
        if (block.blockFormat().headingLevel() != 0 && anchorOf(block.text()) == heading) {
            QTextCursor cursor(block);
            cursor.movePosition(QTextCursor::EndOfBlock, QTextCursor::KeepAnchor);
            m_page->setTextCursor(cursor);
            m_page->verticalScrollBar()->setValue(m_page->verticalScrollBar()->value() + m_page->cursorRect().top() -
                                                  8);
            return;
        }
    }
}

} // namespace orrery
