import base64
import codecs
from email.message import EmailMessage

import pytest

from core.base.errors import InputError
from core.data.items import Message
from core.readers.formats.eml import Email, html_text, parse_message
from core.readers.one_message import EDITOR_LENGTH, is_email, message_from_file, message_from_text

EXPECTED = Message("Grüße aus Köln\nzwei", "Café 🎉", "shop@example.com", "a@example.com, b@example.com")


def written(**encoding):
    mail = EmailMessage()
    mail["From"], mail["To"], mail["Cc"] = EXPECTED.sender, *EXPECTED.recipients.split(", ")
    mail["Subject"], mail["X-Spam-Status"] = EXPECTED.subject, "Yes"
    mail.set_content(EXPECTED.body, **encoding)
    return mail


@pytest.mark.parametrize("charset", ["utf-8", "iso-8859-1"])
@pytest.mark.parametrize("cte", ["8bit", "base64", "quoted-printable"])
@pytest.mark.parametrize("opening", [b"", codecs.BOM_UTF8, b"\n", b"From a@example.com Mon Jan  6 2025\n"])
def test_every_way_of_saving_gives_one_message(charset, cte, opening):
    raw = opening + bytes(written(charset=charset, cte=cte))
    for end in (b"\n", b"\r\n", b"\r"):
        assert parse_message(raw.replace(b"\n", end)) == EXPECTED


def test_html_is_read_only_if_the_plain_part_is_blank():
    mail = written()
    mail.add_alternative("<p>Other</p>", subtype="html")
    mail.add_attachment("attached", filename="notes.txt")
    assert parse_message(bytes(mail)) == EXPECTED
    next(part for part in mail.walk() if not part.is_multipart()).set_content(" ")
    assert parse_message(bytes(mail)).body == "Other"


def test_html_becomes_what_a_reader_sees():
    html = '<style>p {}</style><p>Fr<b>ee</b>\n&lt;3</p><a href="http://b.example">a.example</a><br>end<script>x</script>'
    assert html_text(html) == "Free <3\na.example <http://b.example>\nend"


@pytest.mark.parametrize("raw", [b"", b"just some words", b"Note: milk\n\neggs", bytes(range(256))])
def test_other_bytes_are_refused(raw):
    with pytest.raises(InputError, match="email"):
        parse_message(raw)


@pytest.mark.parametrize(
    ("head", "labels"),
    [
        (
            b'X-Gmail-Labels: "Bills, paid",Category Updates,\r\n Inbox',
            ("Bills, paid", "Category Updates", "Inbox"),
        ),
        (b"x-gmail-labels: =?UTF-8?Q?Inbox,Re=C3=A7us?=", ("Inbox", "Reçus")),
        (b"Subject: none", ()),
    ],
)
def test_gmail_labels(head, labels):
    assert Email(head + b"\r\n\r\nX-Gmail-Labels: Body").gmail_labels == labels


@pytest.mark.parametrize("cte", ["8bit", "base64"])
def test_a_pasted_email_is_not_decoded_twice(cte):
    assert message_from_text(bytes(written(charset="iso-8859-1", cte=cte)).decode("iso-8859-1")) == EXPECTED


def test_pasted_text_needs_no_declared_charset():
    assert message_from_text("Subject: Café\n\nGrüße") == Message("Grüße", "Café")
    assert not is_email("Note: buy milk\n\nand eggs")


def test_files_for_the_editor(tmp_path):
    (tmp_path / "note.txt").write_text("Grüße\r\nzwei", "utf-16", newline="")
    (tmp_path / "saved").write_bytes(bytes(written()))
    (tmp_path / "long.txt").write_text("a " * EDITOR_LENGTH.most)
    assert message_from_file(tmp_path / "note.txt") == Message("Grüße\nzwei")
    assert message_from_file(tmp_path / "saved") == EXPECTED
    for name, cause in (("long.txt", "limit"), ("gone.eml", "(No such file|not found)")):
        with pytest.raises(InputError, match=f"{name}: .*{cause}"):
            message_from_file(tmp_path / name)


def test_html_sent_as_plain_text_is_read_as_html_with_only_each_link_s_site():
    html = (
        b'<html><body><font face="arial"><a href="http://b.example/click?id=7">Win</a></font></body></html>'
    )
    assert parse_message(b"Subject: a\n\n" + html).body == "Win <http://b.example>"
    assert parse_message(b"Subject: a\n\nEnd it with </p>.").body == "End it with </p>."


@pytest.mark.parametrize(
    ("label", "codec", "text"),
    [
        ("windows-874", "cp874", "สวัสดี…"),
        ("iso-8859-8-i", "iso8859-8", "שלום"),
        ("Windows-31J", "cp932", "①こんにちは"),
        ("shift_jis", "cp932", "①こんにちは"),
        ("x-gbk", "gbk", "你好"),
        ("gb2312", "gb18030", "朱镕基 🎉"),
        ("ks_c_5601-1987", "cp949", "똠방각하"),
        ("ISO-8859-1", "cp1252", "“café” 5 €"),
        ("iso-2022-kr", "iso2022_kr", "안녕"),
        ("utf-7", "utf-7", "Grüße"),
        ("cp850", "cp850", "Grüße"),
        ("utf-16", "utf-16", "Grüße"),
        ("us-ascii", "utf-8", "Grüße aus Köln"),
        ("unknown-8bit", "utf-8", "Grüße aus Köln"),
    ],
)
def test_a_charset_means_the_same_in_the_subject_and_the_body(label, codec, text):
    data = base64.b64encode(text.encode(codec)).decode()
    head = f"Subject: Re: =?{label}?B?{data}?=\nFrom: =?{label}*en?b?{data}?= <a@example.com>\n"
    head += f"Content-Type: text/plain; charset={label}\nContent-Transfer-Encoding: base64\n"
    assert parse_message(f"{head}\n{data}".encode()) == Message(
        text, f"Re: {text}", f"{text} <a@example.com>"
    )


@pytest.mark.parametrize("spelling", ["{} ", "{} (by a gateway)", "(was 8bit) {}", '"{}"', "{};", "\n {}"])
@pytest.mark.parametrize(("name", "data"), [("BASE64", "Y2Fmw6k="), ("quoted-printable", "caf=C3=A9")])
def test_a_transfer_encoding_with_something_beside_its_name(spelling, name, data):
    part = f"Content-Transfer-Encoding: {spelling.format(name)}\n"
    part += f"Content-Type: text/plain; charset=utf-8\n\n{data}"
    nested = f"Content-Type: multipart/mixed; boundary=b\n\n--b\n{part}\n--b--\n"
    assert [parse_message(f"Subject: s\n{rest}".encode()).body for rest in (part, nested)] == ["café"] * 2


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "head",
    [
        "Subject : s\nX-Spam-Flag: YES",
        "X-Spam-Flag\t: YES\nSubject : s",
        "Subject: s\na broken line\nX-Spam-Flag: YES",
        "Received: from a\nby b; 10:30\nSubject: s",
        "Subject: s\nX-Spam-Status: Yes,\ntests=LOTTERY",
        "Subject: s\nContent-Type: text/plain;\ncharset=utf-8",
    ],
)
def test_a_broken_header_line_does_not_start_the_body(head, end):
    assert parse_message(f"{head}\n\nhello".replace("\n", end).encode()) == Message("hello", "s")


def test_a_body_that_follows_its_headers_with_no_blank_line_is_kept():
    assert parse_message(b"Subject: s\nDear all,\nNote: noon\n\nBye").body == "Dear all,\nNote: noon\n\nBye"


@pytest.mark.parametrize(
    ("delsp", "written", "read"),
    [
        ("yes", "> supercali \n> fragilistic\nso", "> supercalifragilistic\nso"),
        ("no", ">> one \n>> two \n> three\nfour", ">> one two \n> three\nfour"),
        ("no", "a \n >b \n-- \nme", "a >b \n-- \nme"),
    ],
)
def test_flowed_lines_join_within_one_depth_of_quotation(delsp, written, read):
    raw = f"Content-Type: text/plain; format=flowed; delsp={delsp}\n\n{written}"
    assert parse_message(raw.encode()).body == read
