"""Fits the click and dropout networks of crate/measure/src/sound, and writes their weights there.

    python3 tests/accuracy/train-sound.py REAL_FOLDER [MORE_FOLDERS...]

Whatever the clips hold is taken to be no fault. Faults are planted in excerpts of them, before several lossy encodes.
The third of the first folder that `npm run accuracy` keeps aside is left out. It needs FFmpeg, NumPy, SciPy and
scikit-learn, and takes about ten minutes. docs/sound.md lists what the committed weights were fitted to.
"""
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from scipy.signal import resample_poly
from training import ROOT, built, files_in, fit, run

NETWORKS = ("clicks", "dropouts")
RATE = 48_000
# The rate that the samples are said to have, the codec, and the seconds taken from each clip.
ENCODES = (
    (48_000, "-c:a aac -b:a 192k", 7),
    (44_100, "-c:a aac -b:a 128k", 4),
    (48_000, "-c:a aac -aac_coder fast -b:a 192k", 14),
    (44_100, "-c:a aac -aac_coder fast -b:a 128k", 5),
    (44_100, "-c:a libmp3lame -compression_level 7 -b:a 128k", 3),
    (48_000, "-c:a libopus -compression_level 3 -b:a 128k", 2),
)
# A dropout is planted only where the sound has these levels on both sides: over 50 ms, and over 10 ms.
AUDIBLE = ((0.05, 0.01), (0.01, 0.003))
UNITS, ALPHA = 32, 0.01
random = np.random.default_rng(1)


def decode(file, *options):
    floats = run("ffmpeg", "-v", "error", "-i", file, *options, "-vn", "-ac", 2, "-f", "f32le", "-")
    return np.frombuffer(floats, "<f4").reshape(-1, 2)


def clips_in(folders):
    for file in files_in(folders):
        probe = ["ffprobe", "-v", "quiet", "-select_streams", "a:0", "-show_streams", "-of", "json", file]
        for stream in json.loads(subprocess.run(probe, stdout=subprocess.PIPE).stdout).get("streams", []):
            yield decode(file), int(stream["sample_rate"])


def rms(samples):
    return np.sqrt(np.mean(samples**2))


def between(low, high):
    return np.exp(random.uniform(np.log(low), np.log(high)))


def excerpt(samples, rate, seconds):
    """A faded part of the clip, at a level that finished work might have."""
    length = min(len(samples), seconds * rate)
    part = samples[random.integers(len(samples) - length + 1) :][:length]
    ramp = np.minimum(np.arange(length), np.arange(length)[::-1]) / (0.1 * rate)
    gain = min(between(0.035, 0.25) / (rms(part) + 1e-9), 1 / (np.abs(part).max() + 1e-9))
    return (part * gain * np.minimum(ramp, 1)[:, None]).astype("<f4")


def made_up_clips():
    """Drum machines and narrow hiss, which are sharper than most recordings."""
    time = np.arange(RATE // 4) / RATE
    noise = lambda: random.uniform(-1, 1, len(time))
    wave = lambda low, high: np.sin(2 * np.pi * between(low, high) * time)
    struck = lambda sound, low, high: between(0.1, 0.6) * sound * np.exp(-time * between(low, high))
    drums = [struck(noise(), 100, 5000) + 1.5 * struck(wave(45, 250), 10, 40) + between(0.001, 0.2) * wave(100, 900) for _ in range(160)]
    hiss = [between(0.02, 0.12) * sum(wave(4000, 10_000) for _ in range(5)) * np.sin(4 * np.pi * time) ** 0.3 for _ in range(40)]
    return [(np.concatenate(parts)[:, None].repeat(2, 1).astype("<f4"), RATE) for parts in (drums, hiss)]


def plant(samples, rate):
    """Spoils the samples about five times a second. Gives each fault's network, start and end."""
    faults, at, edge = [], int(0.2 * rate), int(0.01 * rate)
    while at < len(samples) - 0.7 * rate:
        kind = random.choice(["click", "burst", "splice", "hole", "gap"], p=[0.42, 0.17, 0.05, 0.23, 0.13])
        length = 1
        if kind == "click":
            length = random.choice([1, 2, 3, 3, 3, 4, 5, 8])
            length = max(1, round(length * rate / RATE))
            samples[at : at + length] += between(0.15, 0.8) * random.choice([-1, 1])
        elif kind == "burst":
            length = int(rate * random.choice([0.006, between(0.003, 0.012)]))
            noise = between(0.1, 0.7) * random.uniform(-1, 1, (length, random.choice([1, 2])))
            samples[at : at + length] = noise + samples[at : at + length] * random.choice([0, 1, 1])
        elif kind == "splice":
            jumps = np.abs(samples[at + edge : at + 4 * edge, 0] - samples[at - 1, 0])
            if jumps.max() < 0.25 or np.abs(np.diff(samples[at - edge : at + 4 * edge, 0])).max() > jumps.max() / 3:
                continue
            samples[at:] = np.roll(samples[at:], -(edge + jumps.argmax()), axis=0)
        else:
            length = int(rate * (random.choice([0.006, between(0.005, 0.015)]) if kind == "hole" else between(0.015, 0.45)))
            level = lambda span: min(rms(samples[at - span : at]), rms(samples[at + length :][:span]))
            if any(level(int(seconds * rate)) < least for seconds, least in AUDIBLE):
                at += edge
                continue
            samples[at : at + length] = 0
        faults.append((int(kind in ("hole", "gap")), at / rate, (at + length) / rate))
        at += length + int(rate * random.uniform(0.11, 0.16))
    return faults


def examples(samples, rate, faults, clip_at):
    """Each network's rows of features, label and clip. What is beside a fault, and is not it, is left out."""
    floats, rows, at = np.frombuffer(run(FEATURES, rate, 2, given=samples.tobytes()), "<f4"), ([], []), 0
    networks, starts, ends = np.array(faults).reshape(-1, 3).T
    while at < len(floats):
        network, start, end, count = floats[at : at + 4]
        features, at = floats[at + 4 : at + 4 + int(count)], at + 4 + int(count)
        if network == 0:
            is_at = (starts - 0.001 < start) & (start < ends + 0.001)
        else:
            reach = np.where(ends - starts > 0.015, 0.008, 0.003)
            is_at = (abs(starts - start) < reach) & (abs(ends - end) < reach)
        is_fault = (is_at & (networks == network)).any()
        if is_fault or not ((starts < end + 0.03) & (ends > start - 0.03)).any():
            rows[int(network)].append(np.r_[features, is_fault, clip_at(start)].astype("f4"))
    return rows


def encoded(samples, rate, codec):
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / ("sound.mp3" if "mp3" in codec else "sound.ogg" if "opus" in codec else "sound.m4a")
        source = ["-f", "f32le", "-ar", rate, "-ac", 2, "-i", "-"]
        run("ffmpeg", "-v", "error", *source, *codec.split(), file, given=samples.tobytes())
        return decode(file)


def all_examples(clips):
    for nth, (samples, rate) in enumerate(clips):
        yield examples(samples, rate, [], lambda _: nth)
        # Another speed and level stand for another voice, instrument or room.
        for down in (4, 7):
            yield examples(resample_poly(excerpt(samples, rate, 30), 5, down).astype("<f4"), rate, [], lambda _: nth)
        spoilt = excerpt(samples, rate, 5)
        yield examples(spoilt, rate, plant(spoilt, rate), lambda _: nth)
    for said_rate, codec, seconds in ENCODES:
        parts = [resample_poly(excerpt(*clip, seconds), RATE, clip[1]).astype("<f4") for clip in clips]
        starts = np.cumsum([0, *map(len, parts)]) / said_rate
        faults = [(n, at + a, at + b) for part, at in zip(parts, starts) for n, a, b in plant(part, said_rate)]
        heard = encoded(np.concatenate(parts), said_rate, codec)
        yield examples(heard, said_rate, faults, lambda time: np.searchsorted(starts, time) - 1)


if __name__ == "__main__":
    FEATURES = built("sound_features")
    clips = [clip for clip in clips_in(sys.argv[1:]) if np.abs(clip[0]).max() > 0.001] + made_up_clips()
    for name, parts in zip(NETWORKS, zip(*all_examples(clips))):
        rows = np.array([row for part in parts for row in part])
        weights = fit(rows[:, :-2], rows[:, -2], UNITS, ALPHA, max(30, 12_000_000 // len(rows)))
        weights.tofile(ROOT / f"crate/measure/src/sound/{name}.weights")
        print(f"{name}: {int(rows[:, -2].sum())} faults among {len(rows)} examples")
