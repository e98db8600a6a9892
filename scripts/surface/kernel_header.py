"""Lists what the headers for kernels give on each backend: kernel_header.py KERNEL_H [OTHER_HEADER...].

The compiler reads it, so overloads that macros make are listed too. Names that start with yoke_ or YOKE_ are the
header's own, unless one of its public macros leads to them. Each other header is listed under its own name, with
what it adds to the first.
"""

import json
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

INCLUDE = f"-I{Path(__file__).resolve().parents[2] / 'include'}"

# The little of CUDA that a declaration needs. Bodies may use undeclared names, so no toolkit is needed.
CUDA = ["-xc++", "-std=c++17", "-D__CUDACC_RTC__", "-D__CUDA_ARCH__=900", "-D__forceinline__=inline", INCLUDE]
CUDA += [f"-D__{word}__=" for word in ("device", "host", "shared", "constant", "global")]
CUDA += ["-Dsize_t=__SIZE_TYPE__", "-D__align__(bytes)="]
LANES = {"char": "signed char", "uchar": "unsigned char", "ushort": "unsigned short", "uint": "unsigned"}
LANES |= {"ulong": "unsigned long", "longlong": "long long", "ulonglong": "unsigned long long"}
LANES |= {name: name for name in ("short", "int", "long", "float", "double")}
CUDA_TYPES = "".join(
    f"struct {name}{count} {{ {lane} {', '.join('xyzw'[:count])}; }};\n"
    for name, lane in LANES.items()
    for count in range(1, 5)
)
CUDA_TYPES += "typedef unsigned long long cudaTextureObject_t, cudaSurfaceObject_t;\n"
OPENCL = ["-xcl", "-cl-std=CL1.2", "--target=spir64", INCLUDE]
# Errors that leave each declaration whole: CUDA's names and PTX in bodies.
HARMLESS = "undeclared identifier|constraint '.*' in asm"
PRIVATE = ("yoke_", "YOKE_", "Yoke")


def clang(flags: list[str], *words: str, source: str) -> str:
    command = ["clang-16", *flags, *words, "-"]
    done = subprocess.run(command, input=source, capture_output=True, text=True, check=False)
    errors = re.findall(r"error: (.*)", done.stderr)
    if done.returncode != 0 and not (errors and all(re.search(HARMLESS, error) for error in errors)):
        raise SystemExit(done.stderr)
    return done.stdout


def macros(flags: list[str], source: str) -> dict[str, str]:
    return dict(re.findall(r"^#define (\w+)(.*)", clang(flags, "-E", "-dM", source=source), re.MULTILINE))


def declarations(flags: list[str], source: str) -> Iterator[tuple[str, str, str]]:
    dump = ["-fsyntax-only", "-ferror-limit=0", "-fno-spell-checking", "-Xclang", "-ast-dump=json"]
    for node in json.loads(clang(flags, *dump, source=source))["inner"]:
        refused = any(part.get("kind") == "UnavailableAttr" for part in node.get("inner", []))
        if "name" in node and not (node.get("isImplicit") or refused) and node["kind"] != "NamespaceDecl":
            kind = "function" if "Function" in node["kind"] else "value" if "Var" in node["kind"] else "type"
            spelling = node.get("type", {}).get("qualType", "")
            yield kind, node["name"], re.sub(r"__private ?", "", spelling)


def entries(source: str) -> Iterator[str]:
    for backend, flags, start in (("cuda", CUDA, CUDA_TYPES), ("opencl", OPENCL, "")):
        built_in = macros(flags, start)
        public_names = {}
        for name, rest in macros(flags, start + source).items():
            if not name.startswith(PRIVATE) and built_in.get(name) != rest:
                public_names[rest.strip()] = name
                yield f"kernel-macro {name}"
                yield f"kernel {backend} macro {name}"
        declared = set(declarations(flags, start + source)) - set(declarations(flags, start))
        for kind, name, spelling in declared:
            if not name.startswith(PRIVATE) or name in public_names:
                shown = public_names[name] if name.startswith(PRIVATE) else name
                yield f"kernel {backend} {kind} {shown}: {spelling}".rstrip(": ")


def main(first: Path, *others: Path) -> None:
    source = first.read_text(encoding="utf-8")
    common = set(entries(source))
    print("\n".join(sorted(common)))
    for header in others:
        for entry in sorted(set(entries(source + header.read_text(encoding="utf-8"))) - common):
            if not entry.startswith("kernel-macro"):
                print(f"kernel/{header.name}{entry.removeprefix('kernel')}")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
