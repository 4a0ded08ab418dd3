#include "inspector/panels/viewport/FieldBox.h"

#include "inspector/panels/viewport/FieldReader.h"
#include "inspector/sdk/ValueText.h"

#include <QCompleter>
#include <QKeyEvent>
#include <QLineEdit>
#include <QListView>
#include <QStringListModel>
#include <QTimer>

#include <algorithm>

namespace orrery {
namespace {

/// Without a schema, a type's name is taken to end at its backtick or at the first dot.
QString labelOfUnknownField(const std::string& text)
{
    const std::size_t start = text.starts_with('`') ? 1 : 0;
    const std::size_t end = std::min(text.find(start == 1 ? '`' : '.', start), text.size());
    const std::string path = text.substr(std::min(end + start, text.size()));
    return toQt(printable(shortName(text.substr(start, end - start)) + path));
}

} // namespace

bool lacksField(const WorldView& world, const std::string& text)
{
    const std::optional<FieldRef> field = fieldIfAny(world.schema(), text);
    return !field || !isHeldIn(world, field->type);
}

FieldBox::FieldBox(const Session& session, FieldUse use, QStringList options)
    : m_session(session), m_use(use), m_options(std::move(options)), m_labels(new QStringListModel(this))
{
    setModel(m_labels);
    setEditable(true);
    setInsertPolicy(QComboBox::NoInsert);
    setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    setMinimumContentsLength(14);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    setMaxVisibleItems(16);
    completer()->setCompletionMode(QCompleter::PopupCompletion);
    completer()->setFilterMode(Qt::MatchContains);
    completer()->setMaxVisibleItems(maxVisibleItems());
    for (QAbstractItemView* list : {view(), completer()->popup()}) {
        list->setTextElideMode(Qt::ElideMiddle);
        if (auto* rows = qobject_cast<QListView*>(list))
            rows->setUniformItemSizes(true);
    }
    lineEdit()->setPlaceholderText(tr("Type to search"));
    connect(this, &QComboBox::currentIndexChanged, this, &FieldBox::chosen);
}

void FieldBox::offer(const std::vector<OfferedField>& fields)
{
    const QSignalBlocker blocker(this);
    QStringList labels = m_options;
    m_fields.clear();
    for (const OfferedField& offered : fields) {
        if (offered.uses.testFlag(m_use)) {
            m_fields.push_back(offered);
            labels << offered.label;
        }
    }
    m_labels->setStringList(labels);
    for (const std::string& text : std::exchange(m_added, {}))
        rowFor(text);
}

int FieldBox::rowFor(const std::string& text)
{
    const Schema& schema = m_session.world().schema();
    const std::optional<FieldRef> field = fieldIfAny(schema, text);
    OfferedField wanted = field ? OfferedField::of(schema, *field) : OfferedField{{}, labelOfUnknownField(text), text};
    if (const auto listed = std::ranges::find(m_fields, wanted.text, &OfferedField::text); listed != m_fields.end())
        return static_cast<int>(m_options.size() + (listed - m_fields.begin()));
    const QSignalBlocker blocker(this);
    addItem(lacksField(m_session.world(), text) ? tr("%1 (missing)").arg(wanted.label) : wanted.label);
    m_added.push_back(text);
    m_fields.push_back(std::move(wanted));
    return count() - 1;
}

void FieldBox::showField(const std::string& text)
{
    showOption(text.empty() ? 0 : rowFor(text));
}

void FieldBox::showOption(int position)
{
    const QSignalBlocker blocker(this);
    setCurrentIndex(position);
    showCurrentText();
}

void FieldBox::showCurrentText()
{
    const QString text = itemText(currentIndex());
    lineEdit()->setText(text);
    setToolTip(field().empty() ? QString() : plainToolTip(text));
    // So that typing begins a new search.
    if (hasFocus())
        lineEdit()->selectAll();
}

std::string FieldBox::field() const
{
    const qsizetype position = currentIndex() - m_options.size();
    return position < 0 ? std::string() : m_fields[static_cast<std::size_t>(position)].text;
}

bool FieldBox::isInUse() const
{
    return view()->isVisible() || completer()->popup()->isVisible() || currentText() != itemText(currentIndex());
}

void FieldBox::takeTypedText()
{
    const QString typed = currentText().trimmed();
    const Schema& schema = m_session.world().schema();
    int row = findText(typed);
    // The sample may not have shown every part of an `any`.
    const std::optional<FieldRef> field = fieldIfAny(schema, typed.toStdString());
    const int containing = findText(typed, Qt::MatchContains);
    if (row < 0 && containing < 0 && field && typeAt(*schema[field->type].type, field->path)->kind == Kind::Any)
        row = rowFor(typed.toStdString());
    if (row < 0)
        row = findText(typed, Qt::MatchFixedString);
    if (row < 0)
        row = containing;
    completer()->popup()->hide();
    if (row >= 0)
        setCurrentIndex(row);
    showCurrentText();
}

void FieldBox::keyPressEvent(QKeyEvent* event)
{
    const bool isReturn = event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter;
    // These end the search, and must not also end the dialog.
    if (isReturn && isInUse()) {
        takeTypedText();
    } else if (event->key() == Qt::Key_Escape && isInUse()) {
        completer()->popup()->hide();
        showCurrentText();
    } else {
        QComboBox::keyPressEvent(event);
    }
}

void FieldBox::focusInEvent(QFocusEvent* event)
{
    QComboBox::focusInEvent(event);
    if (event->reason() == Qt::MouseFocusReason) // The click that follows would undo a selection made now.
        QTimer::singleShot(0, lineEdit(), &QLineEdit::selectAll);
    else if (!isInUse())
        lineEdit()->selectAll();
}

void FieldBox::focusOutEvent(QFocusEvent* event)
{
    if (event->reason() == Qt::TabFocusReason && isInUse())
        takeTypedText();
    QComboBox::focusOutEvent(event);
    if (event->reason() != Qt::PopupFocusReason)
        showCurrentText();
}

void FieldBox::showPopup()
{
    constexpr int widestInLetters = 70;
    const QStringList labels = m_labels->stringList();
    const auto longest = std::ranges::max_element(labels, {}, [](const QString& label) { return label.size(); });
    if (longest != labels.end()) {
        const int room = fontMetrics().horizontalAdvance(longest->left(widestInLetters)) + (3 * fontMetrics().height());
        view()->setMinimumWidth(room);
    }
    QComboBox::showPopup();
}

} // namespace orrery
