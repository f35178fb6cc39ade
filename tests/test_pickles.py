import bz2
import gzip
import io
import lzma
import os
import pickle

import numpy as np
import pytest
import torch
from conftest import ROOT
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from data.recordings import read_recording
from data.storage import pickles
from data.support.errors import UserError


class Calls:
    def __init__(self, *reduction):
        self.reduction = reduction

    def __reduce__(self):
        return self.reduction


def read(path, content):
    path.write_bytes(content)
    return [value for _, value in pickles.read_stream(path)]


@given(arrays.arrays(arrays.integer_dtypes() | arrays.floating_dtypes(), arrays.array_shapes()), st.integers(2, 5))
def test_arrays_survive_every_protocol_and_our_own_writer(array, protocol):
    ours = io.BytesIO()
    pickles.dump(array.T, ours)
    assert b"core" not in ours.getvalue()[:40]  # NumPy 1 and 2 name that module differently
    np.testing.assert_array_equal(pickle.loads(ours.getvalue()), array.T)
    for content in (ours.getvalue(), pickle.dumps(array.T, protocol)):
        np.testing.assert_array_equal(pickles.load(io.BytesIO(content)), array.T)


def test_tensors_and_numpy_1_names_are_read(tmp_path):
    tensors = [
        torch.tensor([0.25], requires_grad=True),
        torch.arange(6).view(2, 3)[:, 1],
        torch.tensor(True),
        np.float32(2),
    ]
    content = pickle.dumps(tensors, 3).replace(b"numpy._core", b"numpy.core")
    assert [np.asarray(value).tolist() for value in read(tmp_path / "t.pkl", content)[0]] == [[0.25], [1, 4], True, 2]


@pytest.mark.parametrize("nested", [False, True])
def test_a_pickle_cannot_run_code(tmp_path, nested):
    payload = Calls(os.mkdir, (str(tmp_path / "ran"),))
    if nested:
        payload = Calls(torch.storage._load_from_bytes, (pickle.dumps(payload),))
    with pytest.raises(UserError, match="not plain data"):
        read(tmp_path / "bad.pkl", pickle.dumps(payload))
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("value", [np.array([{}]), Calls(np.ndarray, ((1,), "O", b"12345678"))])
def test_arrays_of_objects_are_refused(tmp_path, value):
    with pytest.raises(UserError, match="not of numbers"):
        read(tmp_path / "bad.pkl", pickle.dumps(value))


@given(cut=st.integers(1, 150))
def test_a_cut_off_file_yields_its_whole_frames(tmp_path_factory, cut):
    frame = pickle.dumps({"values": np.arange(20.0)})
    assert len(read(tmp_path_factory.mktemp("cut") / "r.pkl", (frame * 3)[:-cut])) == 2


def test_a_cut_is_mentioned(tmp_path, capsys):
    read(tmp_path / "r.pkl", (pickle.dumps([1, 2]) * 2)[:-2])
    assert "cut off: using its 1 whole frames" in capsys.readouterr().err


@pytest.mark.parametrize("content", [b"", b"hello", pickle.dumps([1]), pickle.dumps({"soccer_state": {}})])
def test_a_foreign_file_is_named(tmp_path, content):
    (tmp_path / "other.pkl").write_bytes(content)
    with pytest.raises(UserError, match=r"other\.pkl"):
        list(read_recording(tmp_path / "other.pkl"))


def doubled(times, wrap):
    """A few bytes that stand for 2 ** times items."""
    return b"\x80\x04K\x01" + wrap * times


@pytest.mark.parametrize(
    "content",
    [
        b"\x80\x04Nr\xff\xff\xff\x7f.",  # a memo with two billion slots
        b"\x80\x04\x8e" + (2**40).to_bytes(8, "little"),  # a terabyte of bytes
        doubled(60, b"2\x86") + b".",  # which anything that walks it never leaves
        b"\x80\x04}" + doubled(60, b"2\x86")[2:] + b"Ns.",  # the same as a key, so loading hashes it
        b"\x80\x04}N" + b"\x85" * 3_000_000 + b"Ns.",  # hashing this overflows the C stack
        b"\x80\x04" + b"]" * 100_000 + b"a" * 99_999 + b".",
        b"\x80\x04]2a.",  # a list inside itself
        pickle.dumps([np.zeros(2**20)] * 100),
        pickle.dumps(dict.fromkeys(range(20_000))),  # such keys could all have one hash
        b"\x80\x04]\x94\x85h\x00h\x00a.",  # a list that grows after it has been counted
        b"\x80\x04\x95" + (3).to_bytes(8, "little") + b"C\x03abc.",  # bytes that cross the end of a frame
    ],
    ids=range(11),
)
def test_a_huge_or_deeply_nested_record_is_refused_after_the_good_ones(tmp_path, content):
    (tmp_path / "bomb.pkl").write_bytes(pickle.dumps("good") + content)
    records = pickles.read_stream(tmp_path / "bomb.pkl")
    assert next(records) == (0, "good")
    with pytest.raises(UserError, match="record 2 is damaged, or past the limits"):
        next(records)


def test_a_record_that_differs_from_a_passed_one_in_more_than_numbers_is_measured_again(tmp_path):
    harmless, endless = b"\x80\x04" + b"N0" * 8 + b"]Na.", b"\x80\x04" + b"N0" * 8 + b"]2a."
    with pytest.raises(UserError, match="record 2 .* holds itself"):
        read(tmp_path / "r.pkl", harmless + endless)


PLAIN = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text() | st.binary(),
    lambda inner: st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(st.text() | st.integers(), inner),
    max_leaves=12,
)


@given(values=st.lists(PLAIN, max_size=4), protocol=st.integers(0, 5))
def test_plain_data_is_read_as_pickle_reads_it(tmp_path_factory, values, protocol):
    values = [*values, values, [values, values], *values]
    content = b"".join(pickle.dumps(value, protocol) for value in values)
    assert read(tmp_path_factory.mktemp("plain") / "r.pkl", content) == values


def each_step(save):
    return lambda frames, file: [save(frame, file) for frame in frames]


@pytest.mark.parametrize(
    ("opener", "save"),
    [
        (gzip.open, each_step(pickle.dump)),
        (bz2.open, each_step(pickle.dump)),
        (lzma.open, pickle.dump),
        (open, pickle.dump),
        (open, torch.save),
        (open, each_step(torch.save)),
    ],
)
def test_a_recording_is_read_however_it_was_saved(tmp_path, opener, save):
    frames = list(read_recording(ROOT / "tests/stored/recording.pkl"))
    for number, frame in enumerate(frames):
        frame["actions"][0]["steer"] = torch.tensor([number / 4], requires_grad=True)
    with opener(tmp_path / "match", "wb") as file:
        save(frames, file)
    np.testing.assert_equal(
        [
            frame | {"actions": frame["actions"][0]["steer"].tolist()}
            for frame in read_recording(str(tmp_path / "match"))
        ],
        [frame | {"actions": [number / 4]} for number, frame in enumerate(frames)],
    )


def test_a_small_file_that_unpacks_to_too_much_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(pickles, "LONGEST_COMPRESSED_RECORD", 2**20)
    with pytest.raises(UserError, match="over 1 MB long"):
        read(tmp_path / "r.pkl.gz", gzip.compress(pickle.dumps(bytes(2**21))))


def test_a_cut_off_gzip_yields_its_whole_frames(tmp_path):
    frames = [np.random.default_rng(seed).bytes(1000) for seed in range(3)]
    assert read(tmp_path / "r.gz", gzip.compress(b"".join(map(pickle.dumps, frames)))[:-500]) == frames[:2]
