"""Fits the network that tells dropped frames from other lulls in the motion, and writes crate/measure's lulls.weights.

    python3 tests/accuracy/train-stutter.py REAL_FOLDER [MORE_FOLDERS...]

Whatever the videos hold is taken to be no fault, so leave out any that stutter. Frames are dropped from excerpts of them,
at several sizes, speeds and qualities, and others are retimed to pause by design. It needs FFmpeg, NumPy and
scikit-learn, and takes about half an hour for eighty videos.
docs/accuracy.md says what the committed weights were fitted to.
"""
import json
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from pathlib import Path

import numpy as np
from training import ROOT, built, files_in, fit, run

EXCERPTS, EXCERPT_S = ["dropped"] * 10 + ["paused"] * 3, 10
AREAS = (480 * 270, 480 * 270, 480 * 270, 640 * 360, 854 * 480)
CODECS = (*(f"libx264 -preset veryfast -crf {crf}" for crf in (18, 21, 21, 23, 27)), "libx264 -preset faster -crf 23", "mpeg4 -q:v 4 -bf 2")
# Other framings and speeds stand for other footage.
VARIANTS = ("null", "null", "null", "crop=iw/2:ih/2", "crop=iw*2/3:ih*2/3:0:0", "reverse", "setpts=PTS/2")
HELD_FRAMES = (3, 3, 3, 3, 4, 4, 5, 6, 7, 7, 10, 15, 22)
# A hold is a fault where some part of the picture moves by these levels in every two of so many frames on each side.
MOVED_LEVELS, AROUND = 6, 8
UNITS, ALPHA, ROUNDS = 16, 0.3, 120


def videos_in(folders):
    for file in files_in(folders):
        probe = ["ffprobe", "-v", "quiet", "-select_streams", "V:0", "-show_streams", "-show_format", "-of", "json", file]
        facts = json.loads(subprocess.run(probe, stdout=subprocess.PIPE).stdout)
        for stream in facts.get("streams", []):
            rate = min(60, round(Fraction(stream["r_frame_rate"])))
            yield file, stream["width"], stream["height"], rate, float(facts["format"]["duration"])


def sized(width, height, area):
    scale = min(1, (area / width / height) ** 0.5)
    return [2 * round(side * scale / 2) for side in (width, height)]


def decoding(file, size, effect="null", part=()):
    scale = f"scale={size[0]}:{size[1]}:flags=area:out_range=tv,format=yuv420p"
    return ["ffmpeg", "-nostdin", "-v", "fatal", "-noautorotate", *map(str, part), "-i", file, "-vf", f"{effect},{scale}", "-vsync", "passthrough", "-f", "rawvideo", "-"]


def lulls(file, size, rate):
    with subprocess.Popen(decoding(file, size), stdout=subprocess.PIPE) as frames:
        lines = subprocess.run([FEATURES, *map(str, (*size, rate))], stdin=frames.stdout, stdout=subprocess.PIPE, check=True).stdout
    return [json.loads(line) for line in lines.splitlines()]


def plant(frames, size, rate, random):
    """Holds a frame in place of those after it, every few seconds. Gives each hold's first frame, and its end."""
    (width, height), cell = size, max(1, round((size[0] * size[1] / 64 / 36) ** 0.5))
    luma = frames[:, : width * height].reshape(-1, height, width)[:, : height // cell * cell, : width // cell * cell]
    small = luma.reshape(len(frames), -1, cell, width // cell, cell).mean((2, 4), dtype="f4")
    has_moved = np.r_[False, False, np.abs(small[2:] - small[:-2]).max((1, 2)) >= MOVED_LEVELS]
    holds, first = [], AROUND + random.integers(rate)
    while (end := first + random.choice(HELD_FRAMES)) < len(frames) - AROUND:
        if end - first < 1.5 * rate and has_moved[first - AROUND + 1 : first + 1].all() and has_moved[end : end + AROUND].all():
            frames[first:end] = frames[first]
            holds.append((first, end))
            first = end + AROUND + int(rate * random.uniform(0.5, 2.5))
        first += 3
    return holds


def paused(frames, random):
    """The frames retimed to ease into a rest or out of it, again and again, as a speed ramp or an animator has them."""
    speeds = []
    while sum(speeds) < len(frames):
        ramps = [np.linspace(0, 1, length + 2)[1:-1] ** random.uniform(1, 2) for length in random.permutation([random.integers(9), random.integers(2, 9)])]
        move = np.r_[ramps[0], np.ones(random.integers(2, 30)), ramps[1][::-1]]
        speeds += [*move * random.choice([1, 1, 2, 3]), *np.zeros(random.integers(2, 25))]
    times = np.cumsum(speeds)[: len(frames)]
    return np.array([(frames[int(time)] * np.float32(1 - time % 1) + frames[int(time) + 1] * np.float32(time % 1) + 0.5).astype("u1") for time in times[times < len(frames) - 1]])


def labelled(found, holds):
    """Rows of features and label. A lull that overlaps a hold, and is not it, is left out."""
    for start, end, features in found:
        slack = lambda hold: 2 if hold[1] - hold[0] > 4 else 0
        is_fault = any(-2 <= start - it[0] <= slack(it) and -slack(it) <= end - it[1] <= 1 for it in holds)
        if is_fault or not any(start <= hold[1] and end >= hold[0] for hold in holds):
            yield [*features, is_fault]


def examples(nth, video):
    (file, width, height, own_rate, seconds), random = video, np.random.default_rng(nth)
    rows = list(labelled(lulls(file, sized(width, height, 1280 * 720), own_rate), []))
    for kind in EXCERPTS:
        size, rate = sized(width, height, random.choice(AREAS)), random.choice([own_rate] * 4 + [25, 30])
        part = ["-ss", random.uniform(0, max(0, seconds - EXCERPT_S)), "-t", EXCERPT_S]
        raw = run(*decoding(file, size, f"setpts=PTS-STARTPTS,scale={size[0]}:{size[1]},{random.choice(VARIANTS)},fps={rate}", part))
        frames = np.frombuffer(raw, "u1").reshape(-1, size[0] * size[1] * 3 // 2).copy()
        if len(frames) < 4 * AROUND:
            continue
        frames, holds = (frames, plant(frames, size, rate, random)) if kind == "dropped" else (paused(frames, random), [])
        with tempfile.TemporaryDirectory() as folder:
            source, copy = ["-f", "rawvideo", "-s", "{}x{}".format(*size), "-r", rate, "-i", "-"], Path(folder) / "copy.mp4"
            run("ffmpeg", "-v", "error", *source, "-threads", 1, "-c:v", *random.choice(CODECS).split(), copy, given=frames.tobytes())
            rows += labelled(lulls(copy, size, rate), holds)
    return rows


if __name__ == "__main__":
    FEATURES = built("lull_features")
    with ThreadPoolExecutor(2) as pool:
        parts = list(pool.map(lambda it: examples(*it), enumerate(videos_in(sys.argv[1:]))))
    rows = np.array([row for part in parts for row in part], "f4")
    fit(rows[:, :-1], rows[:, -1], UNITS, ALPHA, ROUNDS).tofile(ROOT / "crate/measure/src/picture/events/lulls.weights")
    print(f"{int(rows[:, -1].sum())} faults among {len(rows)} lulls")
