"""Folders, archives and mail."""

import gzip
import io
import zipfile

import pytest

from core.base import limits
from core.base.errors import InputError
from core.base.progress import Cancelled, watching
from core.readers import Correctable, Options, read
from core.readers.formats.mail import split_mbox
from tests.core.readers.samples import (
    CASES,
    bodies,
    email,
    encoded,
    glyph,
    labels,
    mbox,
    tarred,
    warned,
    zipped,
)

TEXTS = {
    "set/good/1.txt": "a fine film",
    "set/good/2.txt": "café scenes",
    "set/poor/deep/3.txt": "a dull film",
}
LITTER = {"set/.DS_Store": b"\0\0", "__MACOSX/set/good/._1.txt": b"\0\5", "set/.git/x/y": "no"}


@pytest.fixture
def folder(write, tmp_path):
    def folder(files, **options):
        for name, content in files.items():
            write(f"top/{name}", content)
        return read(tmp_path / "top", Options(**options))

    return folder


def test_a_folder_per_class_in_any_wrapping(folder, opened):
    files = TEXTS | LITTER
    packed = {
        "a.zip": zipped(files),
        "a.tar": tarred(files),
        "a.tgz": tarred(files, "gz"),
        "b": tarred(files, "bz2"),
    }
    for reading in (folder(files), *(opened(content, name) for name, content in packed.items())):
        assert labels(reading.dataset) == ["good", "good", "poor"]
        assert bodies(reading.dataset.items) == list(TEXTS.values())
        assert not reading.skipped


def test_what_is_skipped_is_counted_by_class(folder):
    pictures = {f"{name}/{n}.png": encoded(glyph(shift=n)) for name in "ab" for n in range(2)}
    reading = folder(
        pictures | {"a/cut.png": b"\x89PNG", "b/notes.txt": "hello", "loose.png": encoded(glyph())}
    )
    assert reading.dataset.class_counts() == {"a": 2, "b": 2}
    assert {item.where: item.label for item in reading.skipped} == {
        "a/cut.png": "a",
        "b/notes.txt": "b",
    }
    assert len(reading.dataset.unlabelled) == 1
    assert warned(reading, "Skipped 1 item", "damaged", "1 of “a”")


def test_train_and_test_folders_are_parts_not_classes(folder):
    dataset = folder(
        {f"{part}/{name}/1.txt": f"{part} {name}" for part in ("test", "train") for name in "ab"}
    ).dataset
    assert (labels(dataset), dataset.standard_test.tolist()) == (list("abab"), [True, True, False, False])


def test_the_choice_of_table_in_an_archive(opened):
    archive = zipped({"README": "about", "train.csv": "x,k\n1,a\n2,b\n", "more.csv": "x,k\n1,c\n2,d\n3,d\n"})
    reading = opened(archive, "a.zip")
    assert reading.dataset.classes == ("a", "b")
    assert warned(reading, "more.csv")
    assert opened(archive, "a.zip", file="more.csv").dataset.classes == ("c", "d")


def test_a_file_of_lines_per_class(folder):
    dataset = folder({"good.txt": "fine\n\nlovely\n", "poor.txt": "dull\n"}, class_from="file").dataset
    assert (labels(dataset), bodies(dataset.items)) == (["good", "good", "poor"], ["fine", "lovely", "dull"])


def test_an_mbox_per_class(folder):
    letter = "From now on\n>From here\n\nFrom me 10:30\nto you"
    files = {
        "Work.mbox": "\ufeff" + mbox(email(letter), email("two")),
        "Junk.gz": gzip.compress(mbox(email("win")).encode()),
    }
    dataset = folder(files).dataset
    assert labels(dataset) == ["Junk", "Work", "Work"]
    assert bodies(dataset.items) == ["win", letter.replace(">", ""), "two"]
    assert dataset.layout.mail


def test_an_mbox_splits_alike_wherever_its_chunks_end():
    data = mbox(*(email(f"body {n}") for n in range(3))).encode()
    whole = list(split_mbox([data]))
    assert len(whole) == 3
    assert all(list(split_mbox([data[:cut], data[cut:]])) == whole for cut in range(len(data)))


def test_a_maildir(folder):
    files = {
        "cur/1.a.host:2,S": email("one"),
        "new/2.a.host": email("two"),
        ".Junk/cur/3.a.host": email("win"),
    }
    assert folder(files | {"dovecot-uidlist": "3 V1"}).dataset.class_counts() == {"Inbox": 2, "Junk": 1}


def test_archives_in_a_folder_and_classes_renamed(folder):
    files = {
        f"{name}.tar.bz2": tarred({f"{name}/1": email(name)}, "bz2") for name in ("easy", "hard", "spam")
    }
    assert folder(files, rename={"easy": "safe", "hard": "safe"}).dataset.class_counts() == {
        "safe": 2,
        "spam": 1,
    }


def test_gmail_labels():
    reading = read(CASES / "takeout.mbox", Options(gmail_labels=("bills, paid", "Reçus", "Spam")))
    assert labels(reading.dataset) == ["Spam", "Reçus", "Bills, paid", "Spam"]
    assert warned(reading, "no label (takeout.mbox, message 1)")
    with pytest.raises(Correctable, match="No message has the Gmail label “Travel”") as refusal:
        read(CASES / "takeout.mbox", Options(gmail_labels=("Travel",)))
    assert refusal.value.preview.choices["gmail_labels"][0] == "Inbox"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("one.eml", email("hello"), "Nothing sorts this mail"),
        ("one.png", encoded(glyph()), "one folder per class"),
        ("cut.zip", zipped(TEXTS)[:-30], "damaged or cut short"),
        ("cut.tar", tarred(TEXTS)[:2048], "damaged or cut short"),
        ("cut.csv.gz", gzip.compress(b"x,k\n1,a\n2,b\n")[:-4], "damaged or cut short"),
        ("none.zip", zipped({}), "holds no table"),
    ],
    ids=lambda value: value if isinstance(value, str) and "." in value[-5:] else "",
)
def test_refusals(opened, name, content, cause):
    with pytest.raises(InputError, match=cause):
        opened(content, name)


def test_a_missing_file(tmp_path):
    with pytest.raises(InputError, match=r"gone\.csv: There is no such file"):
        read(tmp_path / "gone.csv")


def test_a_file_past_the_limit_is_refused_unread(write):
    path = write("huge.csv", "x,k\n1,a\n")
    with path.open("r+b") as file:
        file.truncate(limits.FILE_SIZE.most + 1)
    with pytest.raises(InputError, match="more than 2 GB"):
        read(path)


@pytest.mark.parametrize("limit", ["UNPACKED_SIZE", "ROWS", "COLUMNS", "CELLS", "FILES"])
@pytest.mark.parametrize("pack", [zipped, tarred])
def test_limits(opened, monkeypatch, limit, pack):
    monkeypatch.setattr(limits, limit, limits.Limit(1, "thing"))
    with pytest.raises(InputError, match="more than 1 thing, which is the limit"):
        opened(pack({"a.csv": "x,k\n1,a\n2,b\n", "README": ""}), "packed")


def test_reading_reports_progress_and_can_be_cancelled(opened):
    fractions = []

    def watcher(activity, fraction):
        fractions.append(fraction or 0)
        if fractions[-1] > 0.5:
            raise Cancelled

    with watching(watcher), pytest.raises(Cancelled):
        opened("x,k\n" + "1.5,a\n2.5,b\n" * 100_000)
    assert fractions[-1] < 1


def test_a_takeout_archive_is_its_mailbox_and_not_its_settings(opened):
    mail = mbox(*(email("Hello", more=f"X-Gmail-Labels: {tag}\n") for tag in ("Spam", "Inbox")))
    settings = {f"Takeout/Mail/User Settings/{name}.json": "{}" for name in ("Filters", "Signatures")}
    reading = opened(zipped({"Takeout/Mail/All mail.mbox": mail} | settings), "takeout.zip")
    assert (labels(reading.dataset), len(reading.skipped)) == (["Spam", "not Spam"], 2)


def test_names_in_a_zip_from_a_mac_keep_their_accents(opened):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name in ("caf__/1.txt", "tea/1.txt"):
            member = zipfile.ZipInfo(name)
            member.create_system = 3
            archive.writestr(member, "a cup")
    unflagged = packed.getvalue().replace(b"caf__", "café".encode())
    assert opened(unflagged, "drinks.zip").dataset.classes == ("café", "tea")


def test_western_names_in_a_zip_from_windows_need_no_option(opened):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name in ("caf_/1.txt", "tea/1.txt"):
            member = zipfile.ZipInfo(name)
            member.create_system = 0
            archive.writestr(member, f"a cup of {name[0]}")
    reading = opened(packed.getvalue().replace(b"caf_", "café".encode("cp437")), "drinks.zip")
    assert reading.dataset.classes == ("café", "tea")
    assert not warned(reading, "garbled")


def test_an_archive_within_an_archive_is_refused_and_opens_once_unpacked(opened, folder):
    inner = {f"{name}.zip": zipped({"1.txt": f"a {name} film"}) for name in ("good", "poor")}
    with pytest.raises(InputError, match=r"“good\.zip” is an archive within an archive\. Unpack “all\.zip”"):
        opened(zipped(inner), "all.zip")
    assert labels(folder(inner).dataset) == ["good", "poor"]


def test_a_maildir_without_its_unfinished_and_deleted_mail(folder):
    reading = folder(
        {
            "cur/1.a.host:2,S": email("kept"),
            "cur/2.a.host:2,ST": email("deleted"),
            "cur/3.a.hosT!2,Ta": email("deleted on Windows"),
            "tmp/4.a.host": email("half writ"),
            ".Entw&APw-rfe/cur/5.a.hosT:2,D": email("draft"),
            ".R&-D/cur/6.a.host:2,": email("research"),
            ".&BBoEPgRI,xA-/cur/7.a.host:2,": email("cat"),
            ".Q&A-old/cur/8.a.host:2,": email("not escaped"),
        }
    )
    assert dict(zip(labels(reading.dataset), bodies(reading.dataset.items), strict=True)) == {
        "Inbox": "kept",
        "Entwürfe": "draft",
        "R&D": "research",
        "Кош\uff10": "cat",
        "Q&A-old": "not escaped",
    }
    assert [item.reason for item in reading.skipped] == ["marked as deleted"] * 2 + ["still being delivered"]
