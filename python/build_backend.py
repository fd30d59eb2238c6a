"""What pip calls to build the package: CMake makes libcop, and this puts it in a wheel.

It needs no other Python package, so it also works without a network.
"""

import base64
import hashlib
import os
import re
import subprocess
import sysconfig
import tarfile
import tempfile
import tomllib
import zipfile
from pathlib import Path

FOLDERS = ["blobs", "docs", "include", "python", "src", "tests", "tools"]


def _version() -> str:
    return str(re.findall(r"project\(cop VERSION (\S+)", Path("CMakeLists.txt").read_text())[0])


def _metadata() -> str:
    project = tomllib.loads(Path("pyproject.toml").read_text())["project"]
    fields = [
        ("Metadata-Version", "2.2"),
        ("Name", project["name"]),
        ("Version", _version()),
        ("Summary", project["description"]),
        ("License", project["license"]["text"]),
        ("Requires-Python", project["requires-python"]),
        *(("Requires-Dist", dependency) for dependency in project["dependencies"]),
    ]
    return "".join(f"{key}: {value}\n" for key, value in fields)


def _package() -> dict[str, bytes]:
    """Builds the package, and returns its files by their names in the wheel."""
    with tempfile.TemporaryDirectory(prefix="build-", dir=".") as build:
        jobs = str(os.cpu_count() or 1)
        subprocess.run(["cmake", "-S", ".", "-B", build, "-DBUILD_TESTING=OFF"], check=True)
        subprocess.run(["cmake", "--build", build, "-t", "cop_shared", "-j", jobs], check=True)
        files = sorted(Path(build, "python", "cop").iterdir())
        return {f"cop/{file.name}": file.read_bytes() for file in files}


def _record_line(name: str, content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(content)}\n"


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    tag = "py3-none-" + re.sub(r"[-.]", "_", sysconfig.get_platform())
    info = f"cop-{_version()}.dist-info"
    files = _package() | {
        f"{info}/LICENSE": Path("LICENSE").read_bytes(),
        f"{info}/METADATA": _metadata().encode(),
        f"{info}/WHEEL": f"Wheel-Version: 1.0\nRoot-Is-Purelib: false\nTag: {tag}\n".encode(),
    }
    record = "".join(_record_line(*file) for file in files.items()) + f"{info}/RECORD,,\n"
    name = f"cop-{_version()}-{tag}.whl"
    with zipfile.ZipFile(Path(wheel_directory, name), "w", zipfile.ZIP_DEFLATED) as wheel:
        for path, content in (files | {f"{info}/RECORD": record.encode()}).items():
            wheel.writestr(path, content)
    return name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    stem = f"cop-{_version()}"
    with (
        tarfile.open(Path(sdist_directory, f"{stem}.tar.gz"), "w:gz") as archive,
        tempfile.TemporaryDirectory() as folder,
    ):
        Path(folder, "PKG-INFO").write_text(_metadata())
        archive.add(Path(folder, "PKG-INFO"), f"{stem}/PKG-INFO")
        for source in ["CMakeLists.txt", "LICENSE", "README.md", "pyproject.toml", *FOLDERS]:
            archive.add(source, f"{stem}/{source}")
    return f"{stem}.tar.gz"
