"""tools/check-structure, on small trees of its own."""

import subprocess

import pytest
from program import ROOT


@pytest.fixture
def faults_of(write):
    def check(files):
        write("CMakeLists.txt", "foreach(folder low\n    high)\n  add_subdirectory(src/${folder})\nendforeach()\n")
        for name in "include/octosph/public.h", "src/low/low.h", "src/high/deep/high.h", "apps/cli/cli.h":
            write(name, "")
        for name, text in files.items():
            write(name, text)
        result = subprocess.run([ROOT / "tools/check-structure", "."], capture_output=True, text=True)
        return (result.stdout + result.stderr).splitlines() if result.returncode else []

    return check


def test_includes_may_point_down_the_list(faults_of):
    high = '#include <vector>\n#include "low/low.h"\n#include "high/deep/high.h"\n#include "octosph/public.h"\n'
    low = '// #include "high/deep/high.h"\n/*\n#include "high/deep/high.h"\n*/\n'
    assert faults_of({"src/high/a.cpp": high, "src/low/a.cpp": low}) == []


@pytest.mark.parametrize(
    ("file", "included"),
    [
        ("src/low/a.cpp", '"high/deep/high.h"'),
        ("src/low/deep/a.cu", "<high/deep/high.h>"),
        ("src/low/a.hlsl", '"../high/deep/high.h"'),
        ("src/high/a.h", '"cli/cli.h"'),
        ("include/octosph/a.h", '"low/low.h"'),
    ],
)
def test_an_include_that_points_up_is_named(faults_of, file, included):
    (fault,) = faults_of({file: f"/* Two\n lines. */\n#include {included}\n"})
    assert fault.startswith(f"{file}:3: includes ")


def test_a_folder_must_be_listed(faults_of):
    assert faults_of({"src/new/a.h": ""}) == ["src/new: is not in CMakeLists.txt's list of folders"]


@pytest.mark.parametrize("file", ["src/low/b.cu", "tests/high/b.cpp"])
@pytest.mark.parametrize(
    "text",
    [
        "namespace octosph::low { class [[nodiscard]] Twin final : public Base<int> {}; }",
        "namespace octosph { namespace low { enum class Twin : int { a }; } }",
        "BEGIN_SHARED(low) struct ALIGNED Twin { int a; }; END_SHARED",
        "BEGIN_SHARED namespace low { template <class T> struct alignas(16) Twin {}; } END_SHARED",
        "BEGIN_CORE namespace low { PASS(Other) END_PASS PAIR_PASS(Twin) END_PASS } END_CORE",
        "namespace octosph::low { int a = 1'000; char b = '}'; auto c = R\"(\"})\"; union Twin {}; }",
    ],
)
def test_a_type_that_is_defined_twice_is_named(faults_of, file, text):
    faults = faults_of({"src/low/a.h": "namespace octosph::low {\nstruct Twin {};\n}\n", file: text})
    assert faults == [f"{file}:1: defines octosph::low::Twin, as does src/low/a.h:2"]


@pytest.mark.parametrize(
    "text",
    [
        "namespace octosph { namespace { struct Twin {}; } }",
        "BEGIN_SHARED(high) struct Twin {}; END_SHARED",
        "namespace octosph { struct Twin; template <class Twin> void f() {} }",
        "namespace octosph { struct Outer { struct Twin {}; }; void f() { struct Twin {}; } }",
        "namespace octosph { template <> struct Twin<int> {}; struct Outer::Twin {}; }",
        "namespace octosph {\n// struct Twin {};\n#define TWIN \\\n  struct Twin {\n}",
    ],
)
def test_a_name_that_is_only_alike_is_no_fault(faults_of, text):
    assert faults_of({"src/low/a.h": "BEGIN_SHARED struct Twin {}; END_SHARED", "src/high/b.h": text}) == []


@pytest.mark.parametrize("text", ["namespace a {", "}"])
def test_a_file_that_cannot_be_followed_does_not_pass(faults_of, text):
    (fault,) = faults_of({"src/low/a.h": text})
    assert "cannot be checked" in fault


@pytest.mark.parametrize(("declared", "count"), [("", 1), ("AT_NEIGHBORS((others))", 1), ("AT_NEIGHBORS((a, b))", 0)])
def test_a_pair_pass_must_declare_what_it_gathers_at_neighbors(faults_of, declared, count):
    text = f"PAIR_PASS(Sum)\n{declared}\nvoid add() {{ gather(locals, j); gather(b, j); gather(c, i); }}\nEND_PASS"
    faults = faults_of({"src/low/a.h": text})
    assert len(faults) == count
    assert all("gathers b at a neighbor" in fault for fault in faults)
