"""Call the extension of python-extension.c from the main thread, from other threads and from forked children."""

import multiprocessing
from concurrent.futures import ThreadPoolExecutor

import blocks


def keep(size):
    return blocks.keep(size)


in_main = sum(map(keep, [100] * 10))
with ThreadPoolExecutor(4) as threads:
    in_threads = sum(threads.map(keep, [100] * 20))
with multiprocessing.get_context("fork").Pool(2) as children:
    in_children = sum(children.map(keep, [10] * 3))
print(in_main, in_threads, in_children)
