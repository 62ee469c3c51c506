"""Sigmoid units, naive Bayes and flows."""

import warnings

import numpy as np
import polars as pl
import statsmodels.api as sm
from harness import DATA, best_of, command, friedman, predictions, rmse, save, speed, speed_heading
from sklearn.naive_bayes import GaussianNB
from sklearn.neural_network import MLPRegressor


def sigmoids(name, x, y, units):
    held = np.arange(len(y)) % 4 == 0
    files = save("train.csv", x[~held], y[~held]), "--test", save("test.csv", x[held], y[held])
    ours = command("rbf-fit", *files, "--network", "sigmoid", "--centers", units, "--json")
    z, t = (x - x.mean(axis=0)) / x.std(axis=0), (y - y.mean()) / y.std()
    for solver in ({"solver": "adam"}, {"solver": "lbfgs", "activation": "tanh", "max_iter": 500}):
        network = MLPRegressor(hidden_layer_sizes=units, random_state=0, **solver)
        theirs, _ = best_of(lambda network=network: network.fit(z[~held], t[~held]), 1)
        error = y.std() * rmse(network.predict(z[held]), t[held])
        peer, notes = f"MLPRegressor, {solver['solver']}", f"RMSE {ours.report['test_rmse']:.3g}"
        speed(
            f"{name}, {units} sigmoids", ours.seconds, peer, theirs, f"{notes} against {error:.3g}"
        )


def bayes():
    x, y = friedman(200_000, 8, 5)
    labels = np.digitize(y, [12, 17])
    path = save("classes.csv", x, labels)
    ours = command("sfn-fit", path, "--bayes", "--rules", 1, "-o", "bayes.surf")

    def from_file():
        table = pl.read_csv(path).to_numpy()
        machine = GaussianNB().fit(table[:, :-1], table[:, -1])
        return machine, machine.score(table[:, :-1], table[:, -1])

    theirs, (machine, _) = best_of(from_file)
    shares = predictions("bayes.surf", path, "--probabilities")[:, 1:]
    notes = f"probabilities within {np.abs(shares - machine.predict_proba(x)).max():.0e}"
    speed("Naive Bayes, 200,000 x 8, command", ours.seconds, "polars, GaussianNB", theirs, notes)


def flows():
    path = DATA / "flows" / "kansas.csv"
    inputs = "destination_population", "distance"
    pairs = "--origin", "origin", "--destination", "destination", "--inputs", ",".join(inputs)
    ours = command("flow-fit", path, *pairs, "--units", 1, "--json")
    table = pl.read_csv(path)
    design = np.hstack([np.log(table[inputs].to_numpy()), table["origin"].to_dummies().to_numpy()])
    model = sm.GLM(table["flow"].to_numpy(), design, family=sm.families.Poisson())
    theirs, result = best_of(model.fit)
    notes = f"exponents within {np.abs(result.params[:2] - ours.report['exponents']).max():.0e}"
    speed("Gravity model of Kansas, command", ours.seconds, "statsmodels", theirs, notes)


def run():
    warnings.simplefilter("ignore")
    speed_heading()
    sigmoids("Friedman's, 3,000 x 8", *friedman(4000, 8, 0, 0.5), 32)
    bayes()
    if DATA.exists():
        table = pl.read_csv(DATA / "regression" / "kin8nm.csv").to_numpy()
        sigmoids("kin8nm", table[:, :-1], table[:, -1], 32)
        flows()
