"""One notebook, alone in an empty folder, on the libraries that students have."""

import ast
import os
import re
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

import nbformat
import pytest
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from uv import find_uv_bin

from gdakit.authoring import lab_files
from gdakit.authoring.handout import public_checks
from gdakit.authoring.pages import page
from gdakit.authoring.release import release_files
from gdakit.authoring.single_file import LIBRARIES, single_file
from gdakit.course import Course
from gdakit.grading.grader import Grader
from gdakit.support.files import write_atomically
from gdalab.checkfile import dump_checks, parse_checks
from tests.checks import SETUP, UNBIASED_SCATTER, checks_bytes
from tests.grading import submission
from tests.notebooks import assignment, write
from tests.single_files import carried_files, first_cell, single_file_bytes, solved_single_file

# From googlecolab/colabtools's setup.py and googlecolab/backend-info.
COLAB = [
    *("ipython==7.34.0", "ipywidgets==7.7.1", "ipykernel==6.17.1", "jupyter-client==7.4.9"),
    *("notebook==6.5.7", "traitlets==5.7.1", "psutil==5.9.5", "matplotlib==3.10.0", "numpy==2.0.2"),
    *("cloudpickle==3.1.2", "jinja2==3.1.6"),
]
PINS = {"gda": COLAB, "fisher": ["numpy==1.26.0"]}
# Trimming a figure's margins draws it twice.
KERNEL_SETTINGS = "c.InlineBackend.print_figure_kwargs = {'bbox_inches': None}"
LAST_CELL = """\
import gc, gdalab, ipywidgets
assert "gdalab-unpacked-" in gdalab.__file__
boxes = [found for found in gc.get_objects() if type(found) is ipywidgets.VBox]
assert boxes
for picture, control, _ in (box.children for box in boxes):
    before, control.value = picture.value, control.min
    assert picture.value != before and picture.value.startswith("<img")
hint({!r}, 3)"""
SLIP = "def estimate_phi(y):\n    ones = np.sum(y == 2)\n    return ones / len(y)"


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def python_with(pins, folder):
    """An environment without gdakit, in which the release's requirements meet these pins."""
    # The pinned NumPy has no wheels for a Python after 3.12.
    base = sys.executable if sys.version_info < (3, 13) else "3.12"
    run(find_uv_bin(), "venv", "--python", base, folder)
    (folder / "requirements.txt").write_text(page("requirements.txt"))
    run(find_uv_bin(), "pip", "install", "-p", folder, "-r", folder / "requirements.txt", *pins)
    return folder / "bin" / "python"


def execute(notebook, python, folder, home):
    """Run it in a kernel of that Python. Returns what its outputs show, by media type."""
    (home / "profile_default").mkdir(parents=True)
    (home / "profile_default" / "ipython_config.py").write_text(KERNEL_SETTINGS)
    manager = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    manager.kernel_spec.argv[0] = str(python)
    client = NotebookClient(notebook, manager, timeout=300)
    client.execute(cwd=folder, env=os.environ | {"IPYTHONDIR": str(home)}, cleanup_kc=True)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []
    return [output.get("data", {}) for output in outputs]


@pytest.mark.parametrize("name", Course.packaged().names())
def test_it_runs_alone_to_its_end_and_gets_full_marks(name, tmp_path):
    assert len(single_file_bytes(name)) < 600_000
    python = python_with(PINS[name], tmp_path / "env") if name in PINS else sys.executable
    (folder := tmp_path / "Übung 1").mkdir()
    notebook, graded = solved_single_file(name), assignment(name).graded
    notebook.cells.append(nbformat.v4.new_code_cell(LAST_CELL.format(graded[0])))
    count = len(notebook.cells)
    if name == "gda":
        notebook.cells += map(nbformat.v4.new_code_cell, [SLIP, "check('estimate_phi')"])
    shown = execute(notebook, python, folder, tmp_path / "ipython")
    assert name != "gda" or "line 2" in shown[-1]["text/plain"].lower()
    del notebook.cells[count:]
    text = " ".join(data.get("text/plain", "") for data in shown)
    assert f"{len(graded)} of {len(graded)} exercises pass" in text and "**Hint 3" in text
    assert not re.search("could not finish|Still to do|may be wrong", text)
    assert sum("image/png" in data for data in shown) >= 5
    assert not list(folder.iterdir())
    with Grader(assignment(name), "7", confined=sys.platform == "linux") as grader:
        assert grader.grade(submission({"Copy of it.ipynb": notebook})).score == 100

    if name == "fisher":  # the same environment serves to try a release's folder
        for path, content in release_files(assignment(name)).items():
            write_atomically(folder / path, content)
        write(solved_single_file(name, within_scatter=UNBIASED_SCATTER), folder / "fisher.ipynb")
        done = subprocess.run([python, "-m", "pytest"], cwd=folder, capture_output=True, text=True)
        assert re.search(r"FAILED \S+\[within_scatter\]", done.stdout) and " passed" in done.stdout


def test_the_first_cell_looks_for_every_library_that_gdalab_imports():
    carried = carried_files(single_file_bytes("gda"))
    code = b"\n".join(text for path, text in carried.items() if path.endswith(".py")).decode()
    imported = set(re.findall(r"(?m)^ *(?:from (?=\S+ import)|import )(\w+)", code))
    # MarkupSafe comes with Jinja2, and nbformat only reads notebooks from before 2015.
    spared = {"gdalab", "IPython", "markupsafe", "nbformat", *sys.stdlib_module_names}
    assert imported - spared == set(LIBRARIES)


def test_it_carries_only_the_data_and_the_plots_that_it_uses():
    carried = carried_files(single_file_bytes("gda"))
    assert {"gdalab/LICENSE", "gdalab/datasets/digits.csv", "gdalab/plots/base.py"} < carried.keys()
    assert carried.keys().isdisjoint(["gdalab/datasets/wine.csv", "gdalab/plots/fisher.py"])


def code_of(source):
    """Each node with its line, but for docstrings' texts and functions' annotations."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        match node:
            case ast.Expr(value=ast.Constant(value=str())):
                node.value.value = ""
            case ast.arg():
                node.annotation = None
            case ast.FunctionDef():
                node.returns = None
    return ast.dump(tree), [getattr(node, "lineno", 0) for node in ast.walk(tree)]


def test_it_carries_the_same_code_and_the_help_that_students_can_ask_for():
    carried, files = carried_files(single_file_bytes("gda")), lab_files.lab_files()
    for path in filter(lambda path: path.endswith(".py"), carried):
        assert code_of(carried[path]) == code_of(files[path]), path
    assert b"Choose the assignment" in carried["gdalab/notebook/commands.py"]


def test_an_edit_to_gdalabs_largest_folder_adds_under_100_kb_to_history(monkeypatch, tmp_path):
    git = ["git", "-C", tmp_path, "-c", "user.name=Ada", "-c", "user.email=ada@example.org"]

    def commit(build):
        for name in Course.packaged().names():
            (tmp_path / f"{name}.ipynb").write_bytes(build(name))
        for words in ("init", "add .", "commit --no-gpg-sign --message Build"):
            run(*git, *words.split())

    commit(single_file_bytes)
    files, sizes = lab_files.lab_files(), Counter()
    for path in filter(lambda path: path.endswith(".py"), files):
        sizes[path.rpartition("/")[0]] += len(files[path])
    edited = f"{sizes.most_common(1)[0][0]}/__init__.py"
    monkeypatch.setitem(files, edited, files[edited] + "EDITED = True\n")
    commit(lambda name: single_file(assignment(name), checks_bytes(name)))
    run(*git, "bundle", "create", "pushed", "HEAD~..HEAD")
    assert 5_000 < (tmp_path / "pushed").stat().st_size < 100_000


def after_the_first_cell(code, folder, before="", cell=None):
    """What a script prints that holds fisher's first cell and `code`."""
    (script := folder / "script.py").write_text(
        f"{before}\n{cell or first_cell('fisher').source}\n{code}", "utf-8"
    )
    done = subprocess.run([sys.executable, script], cwd=folder, capture_output=True, text=True)
    return done.stdout + done.stderr


def checks_with_hint(text, **changes):
    checks = public_checks(parse_checks(checks_bytes("fisher"), Path("fisher.checks")))
    checks.exercises["shrink"].hints[0] = text
    return dump_checks(replace(checks, **changes))


@pytest.mark.parametrize(
    ("file", "changes", "wins"),
    [("fisher (1).checks", {}, True), ("fisher.checks", {"made": "2001-01-01"}, False)],
)
def test_only_newer_checks_beside_it_win(tmp_path, file, changes, wins):
    (tmp_path / file).write_bytes(checks_with_hint("Corrected.", **changes))
    said = after_the_first_cell(f'{SETUP}\nhint("shrink")', tmp_path)
    assert "Hint 1" in said and ("Corrected." in said) == ("newer checks" in said) == wins


def test_a_damaged_correction_is_named_and_passed_over(tmp_path):
    (tmp_path / "fisher.checks").write_text("<html>Please log in</html>")
    (tmp_path / "fisher.checks.txt").write_bytes(checks_with_hint("Corrected."))
    said = after_the_first_cell(f'{SETUP}\nhint("shrink")', tmp_path)
    assert "Corrected." in said and "fisher.checks is damaged" in said


def test_in_its_folder_it_uses_the_gdalab_that_came_with_the_checks(tmp_path):
    write_atomically(tmp_path / "gdalab" / "__init__.py", "print('the folder')")
    assert after_the_first_cell("import gdalab", tmp_path) == ""
    (tmp_path / "fisher.checks").write_bytes(checks_with_hint("Corrected."))
    assert after_the_first_cell("import gdalab", tmp_path) == "the folder\n"


def test_running_it_again_restores_its_files_and_it_leaves_none_behind(tmp_path):
    wipe = "import shutil, sys\nshutil.rmtree(sys.path[0])"
    again = f"{wipe}\n{first_cell('fisher').source}\nimport gdalab\nprint(gdalab.__file__)"
    unpacked = Path(after_the_first_cell(again, tmp_path).strip()).parent.parent
    assert unpacked.name.startswith("gdalab-unpacked-") and not unpacked.exists()


@pytest.mark.parametrize(
    ("before", "sentence"),
    [
        ("sys.version_info = (3, 9, 1)", "needs Python 3.11 or newer, not 3.9"),
        ("sys.modules['psutil'] = None", "needs psutil: run `%pip install psutil`"),
        ("sys.modules.update(jinja2=None, psutil=None)", "needs jinja2, psutil: run `%pip"),
        ("import shutil, tempfile; sys.platform = 'emscripten'", "cannot run in JupyterLite"),
        ("sys.modules['bz2'] = None", "built without its bz2"),
    ],
)
def test_what_is_missing_gets_a_sentence(tmp_path, before, sentence):
    assert sentence in after_the_first_cell("", tmp_path, f"import sys; {before}").splitlines()[-1]


def test_a_stray_key_press_in_it_gets_a_sentence(tmp_path):
    cell = first_cell("fisher").source.replace("    'gdalab:", "    'gdalab:x", 1)
    assert "changed by accident" in after_the_first_cell("", tmp_path, cell=cell).splitlines()[-1]


def test_an_old_python_can_read_it_as_far_as_that_sentence():
    assert ast.parse(first_cell("fisher").source, feature_version=(3, 6)).body
