"""The fastest ways that we know to do libsurf's jobs with other libraries."""

import json

import faiss
import numpy as np
import polars as pl
import scipy.linalg
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import ConstantKernel, Matern, WhiteKernel
from sklearn.linear_model import Ridge, RidgeCV
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import GridSearchCV
from sklearn.svm import SVC


def read_array(path, name):
    """One array of a safetensors file."""
    content = path.read_bytes()
    start = 8 + int.from_bytes(content[:8], "little")
    entry = json.loads(content[8:start])[name]
    begin, end = entry["data_offsets"]
    return np.frombuffer(content[start + begin : start + end]).reshape(entry["shape"])


def faiss_centers(x, count):
    kmeans = faiss.Kmeans(x.shape[1], count, niter=25, seed=1, min_points_per_centroid=1)
    kmeans.train(np.ascontiguousarray(x, dtype=np.float32))
    return kmeans.centroids.astype(float)


def blocked_weights(x, y, centers, gamma, ridge, block=8192):
    """Gram matrices of blocks, then Cholesky. The last weight is the constant."""
    count = len(centers)
    gram, sums, right = np.zeros((count, count)), np.zeros(count), 0
    for first in range(0, len(x), block):
        units = rbf_kernel(x[first : first + block], centers, gamma=gamma)
        gram += units.T @ units
        sums += units.sum(axis=0)
        right += units.T @ y[first : first + block]
    mean = y.mean(axis=0)
    gram += ridge * np.eye(count) - np.outer(sums, sums) / len(x)
    weights = scipy.linalg.cho_solve(
        scipy.linalg.cho_factor(gram), right - np.multiply.outer(sums, mean)
    )
    return np.concatenate([weights, [mean - sums @ weights / len(x)]])


def fit_arrays(x, y, count, gamma, ridge):
    centers = faiss_centers(x, count)
    return centers, blocked_weights(x, y, centers, gamma, ridge)


def fit_file(path, count, gamma, ridge):
    table = pl.read_csv(path).to_numpy(order="c")
    return fit_arrays(table[:, :-1], table[:, -1], count, gamma, ridge)


def fit_scikit(x, y, count, gamma, ridge):
    centers = KMeans(count, n_init=1, max_iter=25, random_state=0).fit(x).cluster_centers_
    line = Ridge(alpha=ridge).fit(rbf_kernel(x, centers, gamma=gamma), y)
    return centers, np.append(line.coef_, line.intercept_)


def predict(x, centers, weights, gamma, block=512):
    """One product gives the whole exponent, and exp works in place."""
    left = np.column_stack([x, (x**2).sum(axis=1), np.ones(len(x))])
    right = gamma * np.vstack([2 * centers.T, -np.ones(len(centers)), -(centers**2).sum(axis=1)])
    out = np.empty((len(x), *weights.shape[1:]))
    for first in range(0, len(x), block):
        units = left[first : first + block] @ right
        out[first : first + block] = np.exp(units, out=units) @ weights[:-1]
    return out + weights[-1]


def thin_plate(x, y, block=128):
    """The whole system by dgesv. Returns its predictor."""

    def rows(points):
        squares = cdist(points, x, "sqeuclidean")
        units = np.log(squares + 1e-300)
        units *= squares
        return units, np.column_stack([np.ones(len(points)), points])

    units, terms = rows(x)
    system = np.block([[units, terms], [terms.T, np.zeros((terms.shape[1],) * 2)]])
    weights = np.linalg.solve(system, np.append(y, np.zeros(terms.shape[1])))

    def predict_block(points):
        units, terms = rows(points)
        return units @ weights[: len(x)] + terms @ weights[len(x) :]

    return lambda new: np.concatenate(
        [predict_block(new[first : first + block]) for first in range(0, len(new), block)]
    )


def rbf_pipeline(x, y):
    """The textbook network: k-means, five widths and RidgeCV. Returns its predictor."""
    mean, spread = x.mean(axis=0), x.std(axis=0)
    z = (x - mean) / spread
    centers = KMeans(min(500, len(z) // 2), n_init=1, random_state=0).fit(z).cluster_centers_
    fits = [
        (RidgeCV(alphas=np.logspace(-8, 2, 11)).fit(rbf_kernel(z, centers, gamma=gamma), y), gamma)
        for gamma in np.array([0.1, 0.3, 1, 3, 10]) / z.shape[1]
    ]
    line, gamma = max(fits, key=lambda fit: fit[0].best_score_)
    return lambda new: line.predict(rbf_kernel((new - mean) / spread, centers, gamma=gamma))


def gaussian_process(x, y):
    """Matern 3/2 with a length for each input, tuned on 1,000 rows. Returns its predictor."""
    mean, spread = x.mean(axis=0), x.std(axis=0)
    z = (x - mean) / spread
    kernel = ConstantKernel() * Matern(np.ones(z.shape[1]), nu=1.5) + WhiteKernel(0.1)
    some = np.random.default_rng(0).permutation(len(z))[:1000]
    process = GaussianProcessRegressor(kernel, normalize_y=True).fit(z[some], y[some])
    if len(z) > len(some):
        process = GaussianProcessRegressor(process.kernel_, optimizer=None, normalize_y=True)
        process.fit(z, y)
    return lambda new: process.predict((new - mean) / spread)


def support_vectors(x, y):
    grid = {"C": [1, 10, 100], "gamma": np.array([0.3, 1, 3]) / (x.shape[1] * x.var())}
    return GridSearchCV(SVC(), grid, cv=5).fit(x, y)
