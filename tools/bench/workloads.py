"""The workloads, and the copies of library source that they are built against."""

import shutil
import sys
from pathlib import Path

FOLDER = Path(__file__).resolve().parent / "workloads"
NAMES = ["interp", "image", "json", "numeric", "threads", "config", "search"]
IN_MEAN = NAMES[:4]
THREADED = ["threads", "config"]  # only these get -pthread, which makes GCC's counters atomic

LIBRARIES = {
    "duktape-dev": ["/usr/share/duktape/duktape.c", "/usr/share/duktape/duktape.h", "/usr/share/duktape/duk_config.h"],
    "libstb-dev": ["/usr/include/stb"],
    "nlohmann-json3-dev": ["/usr/include/nlohmann"],
    "libtomlplusplus-dev": ["/usr/include/toml++"],
    "libnanoflann-dev": ["/usr/include/nanoflann.hpp"],
}


def source(name: str) -> Path:
    return next(FOLDER.glob(f"{name}.c*"))


def copy_libraries(folder: Path) -> None:
    """Copy the libraries out of the system's folders, so that they are project code."""
    folder.mkdir(parents=True, exist_ok=True)
    for package, paths in LIBRARIES.items():
        for path in map(Path, paths):
            if path.is_dir():
                shutil.copytree(path, folder / path.name, dirs_exist_ok=True)
            elif path.exists():
                shutil.copy(path, folder)
            else:
                sys.exit(f"{path} is missing: install {package}")


def compile_command(name: str, compilers: tuple[str, str], libraries: Path) -> list[str]:
    """The command that builds a workload, given the compilers for C and C++. Flags and -o go after it."""
    path = source(name)
    compiler = [compilers[1], "-std=c++17"] if path.suffix == ".cpp" else [compilers[0]]
    threads = ["-pthread"] if name in THREADED else []
    return [*compiler, "-O2", "-w", *threads, f"-I{libraries}", str(path), "-lm"]
