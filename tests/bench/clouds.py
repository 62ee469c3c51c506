"""Surfaces through scans beside Poisson reconstruction, and the global search."""

import numpy as np
import open3d as o3d
import polars as pl
from harness import DATA, WORK, best_of, call, command, save, speed, speed_heading


def error_of(mesh, held, diagonal):
    """The distance within which 95% of the held-out points lie, over the diagonal."""
    scene = o3d.t.geometry.RaycastingScene()
    scene.add_triangles(o3d.t.geometry.TriangleMesh.from_legacy(mesh))
    return np.quantile(scene.compute_distance(held.astype(np.float32)).numpy(), 0.95) / diagonal


def poisson(rows, depth):
    cloud = o3d.geometry.PointCloud(o3d.utility.Vector3dVector(rows[:, :3]))
    cloud.normals = o3d.utility.Vector3dVector(rows[:, 3:])
    return o3d.geometry.TriangleMesh.create_from_point_cloud_poisson(cloud, depth, n_threads=2)[0]


def one_scan(name):
    rows = pl.read_csv(DATA / "clouds" / f"{name}.csv", infer_schema_length=None).to_numpy()
    held, kept = rows[::20, :3], np.delete(rows, np.s_[::20], axis=0)
    diagonal = np.linalg.norm(np.ptp(rows[:, :3], axis=0))
    errors = []
    for columns in (3, 6):
        ours = command("rbf-mesh", "--cloud", save("scan.csv", kept[:, :columns]), "-o", "scan.ply")
        errors.append(error_of(o3d.io.read_triangle_mesh(str(WORK / "scan.ply")), held, diagonal))
    # The least depth that comes within 10% of our error, or of the best that any depth gives.
    runs = {depth: best_of(lambda depth=depth: poisson(kept, depth), 1) for depth in range(5, 10)}
    theirs = {depth: error_of(mesh, held, diagonal) for depth, (_, mesh) in runs.items()}
    depth = next(d for d in runs if theirs[d] <= 1.1 * max(errors[1], min(theirs.values())))
    notes = (
        f"95% within {errors[1]:.3%} ({errors[0]:.3%} with no normals) against {theirs[depth]:.3%}"
    )
    speed(f"{name}, whole command", ours.seconds, f"Open3D, depth {depth}", runs[depth][0], notes)


def run():
    print(call("count-searches"), end="")
    if DATA.exists():
        speed_heading()
        for name in ("kitten", "rocker_arm"):
            one_scan(name)
