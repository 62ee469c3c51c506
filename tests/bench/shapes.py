"""Supertoroids."""

import numpy as np
from harness import WORK, api, best_of, best_of_fresh, command, speed, speed_heading
from vtkmodules.vtkFiltersSources import vtkSuperquadricSource
from vtkmodules.vtkIOGeometry import vtkOBJWriter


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
    ours = command("supertorus", "-s0.5", "-t0.5", "--segments=1024,1024", "-o", name, fresh=name)
    theirs, _ = best_of_fresh(lambda: vtk_file(make_writer(), name, vtk_source(1024, 1024)), name)
    speed(f"1024 x 1024 to {name[-3:].upper()}, whole command", ours.seconds, "VTK", theirs)


def run():
    speed_heading()
    u, v = np.random.default_rng(0).uniform(0, 2 * np.pi, (2, 1_000_000))
    theirs, _ = best_of(lambda: numpy_points(u, v))
    speed("1,000,000 supertoroid points", api("points", len(u))["seconds"], "NumPy", theirs)
    mesh_file("mesh.obj", vtkOBJWriter)
