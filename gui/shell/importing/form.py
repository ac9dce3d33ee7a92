"""The import preview's form of reading options, each showing the value in force."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QLabel, QLineEdit, QListWidget, QListWidgetItem, QSpinBox, QWidget

from core.data.bands import written_cuts
from core.readers import Options, Preview
from core.readers.formats.delimited import SEPARATORS
from core.readers.formats.mail import SOURCES
from gui.base import theme
from gui.widgets.controls import Choice, Option, Segments
from gui.widgets.labels import label, literal, name
from gui.widgets.layout import column, holder, row
from gui.widgets.wheel import WheelGuard

_ENCODINGS = {
    "ascii": "Plain text (ASCII)",
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "windows-1252": "Western (Windows)",
    "mac_roman": "Western (Mac)",
    "iso-8859-15": "Western (ISO 8859-15)",
    "cp850": "Western (DOS)",
    "windows-1250": "Central European (Windows)",
    "iso-8859-2": "Central European (ISO)",
    "windows-1251": "Cyrillic (Windows)",
    "koi8-r": "Cyrillic (KOI8-R)",
    "windows-1253": "Greek",
    "windows-1254": "Turkish",
    "windows-1255": "Hebrew",
    "windows-1256": "Arabic",
    "windows-1257": "Baltic",
    "cp874": "Thai",
    "gb18030": "Chinese, simplified",
    "big5": "Chinese, traditional",
    "cp932": "Japanese (Shift JIS)",
    "euc-jp": "Japanese (EUC)",
    "cp949": "Korean",
}
_NAME_ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "cp437": "Western",
    "cp850": "Western, with more accents",
    "cp852": "Central European",
    "cp866": "Cyrillic",
    "cp737": "Greek",
    "cp857": "Turkish",
    "cp862": "Hebrew",
} | {code: _ENCODINGS[code] for code in ("cp874", "gb18030", "big5", "cp932", "cp949")}
_PICTURES = {
    "photographs": Option("Photographs", "Keeps the pictures in colour."),
    "drawings": Option("Drawings", "Reads the pictures as ink on paper, such as digits or symbols."),
}
_FIELDS = {
    "pictures": ("The pictures are", "Whether to keep them in colour, or read them as ink on paper."),
    "file": ("File", "Which of the tables in this folder or archive to read."),
    "sheet": ("Sheet", "Which sheet of the workbook to read."),
    "encoding": ("Encoding", "Try another if accents or symbols look wrong."),
    "name_encoding": ("Encoding of names", "Try another if the names of the archive’s folders look wrong."),
    "separator": ("Separator", "What stands between one cell and the next."),
    "decimal": ("Decimal mark", "Whether one and a half is written 1.5 or 1,5."),
    "date_order": ("Order of dates", "Whether 03/04/2024 is in April or in March."),
    "header": ("Header line", "The line that names the columns; whatever is above it is not data."),
    "label": ("Label", "The column that holds the class to predict."),
    "bands": ("Bands", "Numbers between commas. A value on a cut falls in the band above it."),
    "weight": ("Weight", "The column that says how many items each row counts for."),
    "class_from": ("Class from", "What says which class an item belongs to."),
    "gmail_labels": ("Gmail labels", "With one ticked, the class is whether a message has it."),
}
_SWITCHES = {
    "quotes": ("Quotes enclose cells", "Turn this off if quotation marks are only part of the text."),
    "pixels": ("Each row is a picture", "Read the columns as the pixels of a square picture."),
    "merge": ("Merge similar spellings", "Treat names that differ only in case or spaces as one."),
    "keep_codes": ("Keep codes such as −999", "Read them as numbers, and not as missing values."),
    "skip_ragged": ("Skip uneven rows", "Skip and list the rows that have too few or too many cells."),
}


class OptionsForm(QWidget):
    changed = Signal(str, object)
    """Carries an option's name, and the user's value for it."""
    bands_chosen = Signal(str)
    """Carries the cuts as they are typed, or "" for no bands."""

    def __init__(self) -> None:
        super().__init__()
        self._header = QSpinBox(maximum=100_000)
        WheelGuard(self._header)
        self._header.setSpecialValueText("None")
        self._header.setKeyboardTracking(False)
        self._header.valueChanged.connect(partial(self._chosen, "header"))
        self._tags = QListWidget()
        self._tags.setSpacing(2)
        self._tags.setFixedHeight(theme.pixels(190))
        self._tags.itemChanged.connect(self._ticked)
        self._cuts, self._banded = QLineEdit(), QCheckBox()
        name(self._banded, "Cut the label into bands", "Make classes of an amount, such as a price.")
        self._banded.clicked.connect(lambda on: self.bands_chosen.emit(self._cuts.text() * on))
        self._cuts.editingFinished.connect(self._cuts_typed)
        self._pictures = Segments(_PICTURES)
        self._pictures.chosen.connect(partial(self._chosen, "pictures"))
        self._choices: dict[str, Choice] = {}
        self._marks: dict[str, QLabel] = {}
        self._switches = {option: QCheckBox(title) for option, (title, _) in _SWITCHES.items()}
        self._parts = {option: self._field(option) for option in _FIELDS} | self._switches
        for option, switch in self._switches.items():
            name(switch, *_SWITCHES[option])
            switch.clicked.connect(lambda on, option=option: self._chosen(option, on))
        parts = list(self._parts.values())
        parts.insert(list(self._parts).index("bands"), self._banded)
        self.setLayout(column(*parts, None, spacing=10))
        self._tag_names: tuple[str, ...] = ()
        self._filling = False

    def _field(self, option: str) -> QWidget:
        special: dict[str, QWidget] = {
            "header": self._header,
            "gmail_labels": self._tags,
            "bands": self._cuts,
            "pictures": self._pictures,
        }
        if (control := special.get(option)) is None:
            control = self._choices[option] = Choice(*_FIELDS[option])
            control.chosen.connect(partial(self._chosen, option))
        name(control, *_FIELDS[option])
        self._marks[option] = label(role="muted")
        return holder(column(row(label(_FIELDS[option][0]), None, self._marks[option]), control, spacing=3))

    def show_options(self, preview: Preview, given: Options) -> None:
        self._filling, options = True, preview.options
        for option, part in self._parts.items():
            part.setVisible(option in preview.adjustable)
        for option, mark in self._marks.items():
            guessed = getattr(given, option) in (None, ()) and getattr(options, option) not in (None, ())
            mark.setText("guessed" if guessed else "")
        for option, choice in self._choices.items():
            if option in preview.adjustable:
                self._offer(choice, _offers(option, preview), getattr(options, option), option == "encoding")
        for option, switch in self._switches.items():
            switch.setChecked(bool(getattr(options, option)))
        self._pictures.select(options.pictures or "")
        self._header.setValue(options.header or 0)
        self._show_tags(preview.choices.get("gmail_labels", ()), options.gmail_labels)
        self._show_bands(preview)
        self._filling = False

    def _show_bands(self, preview: Preview) -> None:
        """Update the box and field that cut the label into bands.

        Unticked, the field holds suggested cuts.
        """
        cuts, (offered, suggested) = preview.options.bands, preview.choices.get("bands", ("", ""))
        self._banded.setVisible(bool(cuts or suggested))
        self._banded.setText(f"Cut “{literal(offered or preview.options.label or '', 12)}” into bands")
        self._banded.setChecked(bool(cuts))
        self._parts["bands"].setVisible(bool(cuts))
        self._cuts.setText((written_cuts(cuts) or suggested).replace(",", ", "))

    def _cuts_typed(self) -> None:
        if self._cuts.isModified():
            self._cuts.setModified(False)
            self.bands_chosen.emit(self._cuts.text().strip())

    def _offer(self, choice: Choice, offers: dict[str, str], current: str | None, any_case: bool) -> None:
        key = (current.lower() if any_case else current) if current else ""
        choice.offer(list((offers if key in offers else {key: current or "Automatic"} | offers).items()), key)

    def _show_tags(self, tags: tuple[str, ...], ticked: tuple[str, ...]) -> None:
        if tags != self._tag_names:
            self._tag_names = tags
            self._tags.clear()
            self._tags.addItems(tags)
        for position, tag in enumerate(tags):
            state = Qt.CheckState.Checked if tag in ticked else Qt.CheckState.Unchecked
            self._tags.item(position).setCheckState(state)

    def _ticked(self, _: QListWidgetItem) -> None:
        if not self._filling:
            states = (self._tags.item(position).checkState() for position in range(self._tags.count()))
            pairs = zip(self._tag_names, states, strict=True)
            self._chosen("gmail_labels", tuple(tag for tag, state in pairs if state == Qt.CheckState.Checked))

    def _chosen(self, option: str, value: object) -> None:
        if not self._filling:
            self.changed.emit(option, None if value == "" else value)


def _offers(option: str, preview: Preview) -> dict[str, str]:
    """The values that an import option can take, each with its title."""
    match option:
        case "encoding":
            return _ENCODINGS
        case "name_encoding":
            return _NAME_ENCODINGS
        case "separator":
            return {mark: title.capitalize() for mark, title in SEPARATORS.items()} | {":": "Colon"}
        case "decimal":
            return {".": "Point, as in 1.5", ",": "Comma, as in 1,5"}
        case "date_order":
            return {"dmy": "Day first", "mdy": "Month first", "ymd": "Year first"}
        case "label":
            return {heading.name: heading.name for heading in preview.columns}
        case "weight":
            others = [heading.name for heading in preview.columns if heading.role != "label"]
            return {"": "Each row counts once"} | dict(zip(others, others, strict=True))
        case "class_from":
            offered = preview.choices.get(option, ())
            return {key: title[0].upper() + title[1:] for key, title in SOURCES.items() if key in offered}
    return {choice: choice for choice in preview.choices.get(option, ())}
