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
