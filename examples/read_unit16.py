"""Maps a .unit16 file as a numpy array, and prints each channel's mean.

usage: python3 read_unit16.py FILE
"""

import json
import struct
import sys
import zlib

import numpy as np


def read_unit16(path):
    """Returns the codes, of shape (height, width, channels), and the channels' names."""
    with open(path, "rb") as file:
        magic, version, offset, width, height, channels, metadata_size, crc = struct.unpack("<8s7I28x", file.read(64))
        if magic != b"\x89U16\r\n\x1a\n" or version != 1:
            raise ValueError(f"{path} is not a version 1 .unit16 file")
        metadata = json.loads(file.read(metadata_size))
    codes = np.memmap(path, "<u2", "r", offset)
    if zlib.crc32(codes) != crc:
        raise ValueError(f"{path} is damaged")
    return codes[: height * width * channels].reshape(height, width, channels), metadata["channels"]


if __name__ == "__main__":
    codes, names = read_unit16(sys.argv[1])
    for name, mean in zip(names, codes.mean(axis=(0, 1)) / 32768):
        print(f"{name} {mean:.6f}")
