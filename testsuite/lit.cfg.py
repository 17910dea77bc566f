import atexit
import os
import shlex
import shutil
import sys
import tempfile
from pathlib import Path


def plain(folder):
    """A name for a folder that needs no quotes, since lit puts %s and %t into commands as text."""
    if shlex.quote(str(folder)) == str(folder):
        return folder
    link = Path(tempfile.mkdtemp(prefix="lit-", dir="/tmp")) / "folder"
    atexit.register(shutil.rmtree, link.parent)
    link.symlink_to(folder)
    return link


here = plain(Path(__file__).parents[1]) / "testsuite"
sys.path.insert(0, str(here))
import lit_format  # noqa: E402

build = plain(Path(lit_config.params["build"]))
tools = Path(lit_config.params["llvm"]) / "bin"

config.name = "omp2cuda"
config.test_format = lit_format.Format()
config.suffixes = [".test", ".c"]
config.excludes = ["Inputs"]
config.test_source_root = str(here)
config.test_exec_root = str(build / "testsuite/output")

path = os.pathsep.join([str(build / "bin"), os.environ["PATH"], str(tools)])
config.environment.update(
    PATH=path,
    CI=os.environ.get("CI", ""),
    XDG_CACHE_HOME=str(build / "testsuite/cache"),
    # Tests run side by side, so a waiting thread must not spin.
    OMP_WAIT_POLICY="passive",
)

# Debian's libomp packages exclude each other, so "make test" unpacks this one.
libomp = build / "libomp/usr/lib/llvm-19/lib"
clang = [
    "clang-19",
    "-Wno-unused-command-line-argument",
    f"-idirafter{libomp}/clang/19/include",
    f"-L{libomp}",
    f"-Wl,-rpath,{libomp}",
]
check_paths = [sys.executable, str(here / "check_paths.py"), "--build", str(build)]
config.substitutions += [
    ("%check-paths", shlex.join(check_paths)),
    ("%clang-host", shlex.quote(shlex.join(clang))),
    ("%build", str(build)),
    ("%python", shlex.quote(sys.executable)),
]

features = {
    "clang-host": libomp.exists(),
    "nvcc": shutil.which("nvcc", path=path + os.pathsep + "/usr/local/cuda/bin"),
}
for name, is_present in features.items():
    if is_present:
        config.available_features.add(name)
    elif os.environ.get("CI") == "true":
        lit_config.fatal(f"{name} is missing, and CI skips nothing")
    else:
        lit_config.note(f"{name} is missing, so the checks that need it are skipped")
