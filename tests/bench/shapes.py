"""Supertoroids."""

import shutil

import numpy as np
from harness import (
    WORK,
    api,
    best_of,
    best_of_fresh,
    call,
    command,
    duration,
    heading,
    row,
    save,
    speed,
    speed_heading,
)
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonCore import vtkDoubleArray
from vtkmodules.vtkFiltersCore import vtkImplicitPolyDataDistance, vtkTriangleFilter
from vtkmodules.vtkFiltersSources import vtkSuperquadricSource
from vtkmodules.vtkIOGeometry import vtkOBJReader, vtkOBJWriter, vtkSTLWriter
from vtkmodules.vtkIOPLY import vtkPLYWriter

LARGE = "-s0.5", "-t0.5", "--segments=1024,1024"


def signed_power(x, exponent):
    return np.copysign(np.abs(x) ** exponent, x)


def numpy_points(u, v, a=3, b=2, s=0.5, t=1.5):
    c = signed_power(np.cos(u), s)
    x, y = (a + c) * signed_power(np.cos(v), t), (b + c) * signed_power(np.sin(v), t)
    return x, y, signed_power(np.sin(u), s)


def vtk_source(tube, ring, s=0.5, t=0.5):
    source = vtkSuperquadricSource()
    source.ToroidalOn()
    source.SetPhiResolution(tube)
    source.SetThetaResolution(ring)
    source.SetPhiRoundness(s)
    source.SetThetaRoundness(t)
    source.Update()
    return source


def vtk_file(writer, name, source):
    writer.SetInputConnection(source.GetOutputPort())
    writer.SetFileName(str(WORK / name))
    writer.Write()


def mesh_file(name, make_writer):
    ours = command("supertorus", *LARGE, "-o", name, fresh=name)
    theirs, _ = best_of_fresh(lambda: vtk_file(make_writer(), name, vtk_source(1024, 1024)), name)
    speed(f"1024 x 1024 to {name[-3:].upper()}, whole command", ours.seconds, "VTK", theirs)


def binary_stl_writer():
    writer = vtkSTLWriter()
    writer.SetFileTypeToBinary()
    return writer


def ply_file():
    """VTK's PLY writer drops the strips that its source makes, so they are cut up first."""

    def write():
        triangles = vtkTriangleFilter()
        source = vtk_source(1024, 1024)
        triangles.SetInputConnection(source.GetOutputPort())
        vtk_file(vtkPLYWriter(), "mesh.ply", triangles)

    ours = command("supertorus", *LARGE, "-o", "mesh.ply", fresh="mesh.ply")
    speed(
        "1024 x 1024 to PLY, whole command",
        ours.seconds,
        "VTK",
        best_of_fresh(write, "mesh.ply")[0],
    )


def signed_distance():
    shape = "-a3", "-b2", "-s0.5", "-t0.5"
    points = np.random.default_rng(0).uniform(-1, 1, (20_000, 3)) * [5, 4, 2]
    call("supertorus", *shape, "--tolerance", 1e-3, "-o", "near.obj", "--no-normals")
    reader = vtkOBJReader()
    reader.SetFileName(str(WORK / "near.obj"))
    reader.Update()
    field = vtkImplicitPolyDataDistance()
    field.SetInput(reader.GetOutput())
    theirs, _ = best_of(lambda: field.FunctionValue(numpy_to_vtk(points), vtkDoubleArray()))
    ours = api("closest", save("points.csv", points), *shape)["seconds"]
    speed(
        "Signed distance, a point",
        ours / len(points),
        "VTK, on a mesh good to 1e-3",
        theirs / len(points),
    )


def small_meshes():
    exponents = np.random.default_rng(0).uniform(0.2, 1.8, (1000, 2))
    jobs = "".join(f"small/{i}.obj,{s},{t}\n" for i, (s, t) in enumerate(exponents))
    (WORK / "jobs.csv").write_text("output,s,t\n" + jobs)

    def in_empty_folder(job):
        shutil.rmtree(WORK / "small", ignore_errors=True)
        (WORK / "small").mkdir()
        return best_of(job, 0)[0]

    def loop():
        for i, (s, t) in enumerate(exponents):
            vtk_file(vtkOBJWriter(), f"small/{i}.obj", vtk_source(32, 64, s, t))

    ours = min(in_empty_folder(lambda: call("supertorus", "--batch", "jobs.csv")) for _ in range(3))
    speed("1,000 meshes of 32 x 64 to OBJ, whole command", ours, "VTK", in_empty_folder(loop))


def tolerances():
    heading("a, b, s, t", "Triangles at 1e-3", "At 1e-4", "Time at 1e-4", "A plain grid of as many")
    for shape in ((3, 3, 1, 1), (3, 2, 0.2, 0.2), (3, 2, 2, 2), (3, 3, 4, 4)):
        options = [f"-{name}{value}" for name, value in zip("abst", shape, strict=True)]
        coarse, fine = (api("mesh", *options, "--tolerance", e) for e in (1e-3, 1e-4))
        counts = f"{coarse['triangles']:,}", f"{fine['triangles']:,}"
        row(str(shape)[1:-1], *counts, duration(fine["seconds"]), duration(fine["grid"]))


def run():
    speed_heading()
    u, v = np.random.default_rng(0).uniform(0, 2 * np.pi, (2, 1_000_000))
    theirs, _ = best_of(lambda: numpy_points(u, v))
    speed("1,000,000 supertoroid points", api("points", len(u))["seconds"], "NumPy", theirs)
    theirs, _ = best_of(lambda: vtk_source(1024, 1024))
    speed("1024 x 1024 in memory", api("mesh", *LARGE)["seconds"], "VTK", theirs)
    mesh_file("mesh.obj", vtkOBJWriter)
    mesh_file("mesh.stl", binary_stl_writer)
    ply_file()
    signed_distance()
    small_meshes()
    tolerances()
