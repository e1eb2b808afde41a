"""The compiled fit against a slow float64 one that follows the formula."""

import numpy as np
import pytest
from datasets import read_tsv
from scipy.optimize import minimize
from scipy.special import logsumexp

from smrf_pymol.alignment.alphabet import GAP, STATES
from smrf_pymol.alignment.formats import read_alignments
from smrf_pymol.alignment.weights import henikoff_weights
from smrf_pymol.compute import Workers
from smrf_pymol.mrf.field import fit_field
from smrf_pymol.mrf.graph import Graph
from smrf_pymol.mrf.objective import Objective, Problem
from smrf_pymol.mrf.scores import node_scores, pair_scores, z_scores


def random_problem(seed, rows=131, lambda_v=0.7, lambda_w=0.7):
    """Seven nodes in two segments; the last has no edge, and 0 and 3 covary."""
    rng = np.random.default_rng(seed)
    chances = rng.dirichlet(np.full(STATES, 0.3), 7)
    states = np.array([rng.choice(STATES, rows, p=p) for p in chances], np.uint8)
    states[3] = (states[0] + 5) % 20
    weights = rng.uniform(0.2, 1, (2, rows)).astype(np.float32)
    weights[1, ::3] = 0
    edges = np.array([[0, 1], [0, 3], [1, 2], [1, 4], [2, 3], [2, 5], [3, 4], [4, 5]])
    segments = np.array([0, 0, 0, 0, 1, 1, 1])
    return Problem(states, weights, segments, Graph(7, edges), lambda_v, lambda_w)


def slow_objective(problem, v, w):
    """Return the loss, and its gradients with respect to v and w."""
    x, edges = np.eye(STATES)[problem.states], problem.graph.edges
    logits = np.repeat(v[:, None], x.shape[1], axis=1)
    for (i, j), table in zip(edges, w, strict=True):
        logits[i] += x[j] @ table.T
        logits[j] += x[i] @ table
    log_p = logits - logsumexp(logits, axis=2, keepdims=True)
    weights = problem.weights[problem.segments, :, None].astype(float)
    loss = -(weights * x * log_p).sum()
    loss += problem.lambda_v * (v**2).sum() + problem.lambda_w * (w**2).sum()
    residual = weights * (np.exp(log_p) - x)
    w_gradient = np.array(
        [residual[i].T @ x[j] + x[i].T @ residual[j] for i, j in edges]
    )
    return (
        loss,
        residual.sum(axis=1) + 2 * problem.lambda_v * v,
        w_gradient + 2 * problem.lambda_w * w,
    )


def unpadded(graph, parameters):
    return [part[..., :STATES].astype(float) for part in graph.split(parameters)]


def random_parameters(graph, seed):
    parameters = graph.zeros()
    shape = (len(parameters), STATES)
    parameters[:, :STATES] = np.random.default_rng(seed).normal(0, 0.5, shape)
    return parameters


@pytest.mark.parametrize("rows", [1, 3, 64, 65, 131])
def test_objective_and_gradient_equal_the_formula(workers, rows):
    problem = random_problem(rows, rows, lambda_v=0.01)
    parameters, gradient = random_parameters(problem.graph, 1), problem.graph.zeros()
    loss = Objective(problem, workers)(parameters, gradient)
    expected, *gradients = slow_objective(problem, *unpadded(problem.graph, parameters))
    assert loss == pytest.approx(expected, rel=1e-6)
    for ours, theirs in zip(unpadded(problem.graph, gradient), gradients, strict=True):
        np.testing.assert_allclose(ours, theirs, atol=1e-4)
    assert not gradient[:, STATES:].any()


@pytest.mark.parametrize("seed", range(5))
def test_gradient_agrees_with_finite_differences(workers, seed):
    problem = random_problem(seed)
    objective, graph = Objective(problem, workers), problem.graph
    parameters, gradient = random_parameters(graph, seed), graph.zeros()
    objective(parameters, gradient)
    step = 0.01 * random_parameters(graph, seed + 100) * (gradient > 0)
    step = np.abs(step)
    up, down = (objective(parameters + s, graph.zeros()) for s in (step, -step))
    assert (up - down) / 2 == pytest.approx(float((gradient * step).sum()), rel=1e-3)


@pytest.mark.parametrize(("lambda_v", "lambda_w"), [(0.7, 0.7), (0.01, 0.7), (5, 0.05)])
def test_optimum_equals_a_float64_scipy_fit(workers, lambda_v, lambda_w):
    problem = random_problem(0, lambda_v=lambda_v, lambda_w=lambda_w)

    def split(x):
        return x[: 7 * STATES].reshape(7, -1), x[7 * STATES :].reshape(8, STATES, -1)

    def flat(x):
        loss, *gradients = slow_objective(problem, *split(x))
        return loss, np.concatenate([gradient.ravel() for gradient in gradients])

    start, limits = np.zeros(7 * STATES + 8 * STATES**2), {"ftol": 1e-13, "gtol": 1e-7}
    slow = minimize(flat, start, jac=True, method="L-BFGS-B", options=limits)
    field = fit_field(problem, 1e-7, workers)
    assert field.converged
    assert field.objective == pytest.approx(slow.fun, rel=3e-6)
    np.testing.assert_allclose(field.v, split(slow.x)[0], atol=0.05)
    np.testing.assert_allclose(field.w, split(slow.x)[1], atol=0.05)


def test_threads_do_not_change_a_single_bit(monkeypatch):
    monkeypatch.setattr("smrf_pymol.compute.available_cores", lambda: 8)
    fields = []
    for threads in (1, 2, 5):
        with Workers(threads) as pool:
            fields.append(fit_field(random_problem(3, rows=700), 1e-5, pool))
    for field in fields[1:]:
        assert field.objective == fields[0].objective
        np.testing.assert_array_equal(field.w, fields[0].w)


@pytest.mark.parametrize("penalty", [1e-4, 1e4])
def test_extreme_penalties_give_finite_parameters(workers, penalty):
    problem = random_problem(2, lambda_v=penalty, lambda_w=penalty)
    field = fit_field(problem, 1e-5, workers)
    expected = slow_objective(problem, field.v.astype(float), field.w.astype(float))[0]
    assert field.objective == pytest.approx(expected, rel=1e-4)


def test_progress_can_cancel(workers):
    def cancel(stage, done):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fit_field(random_problem(0), 1e-5, workers, cancel)


def test_scores_follow_their_definitions(workers):
    field = fit_field(random_problem(4, rows=400), 1e-5, workers)
    edges = field.graph.edges.tolist()
    norms = [np.linalg.norm(table[:20, :20]) for table in field.w]

    def mean_at(node, values):
        return np.mean(
            [v for v, edge in zip(values, edges, strict=True) if node in edge]
        )

    pairs = pair_scores(field)
    for pair, norm, (i, j) in zip(pairs, norms, edges, strict=True):
        product = mean_at(i, norms) * mean_at(j, norms) / np.mean(norms)
        assert pair == pytest.approx(norm - product, abs=1e-5)
    assert edges[pairs.argmax()] == [0, 3]

    scores = node_scores(field, pairs)
    for node in range(6):
        f = field.counts[node, :20] / field.counts[node, :20].sum()
        p = np.exp(field.v[node, :20]) / np.exp(field.v[node, :20]).sum()
        nw = sum(a * np.log(a / b) for a, b in zip(f, p, strict=True) if a)
        assert scores["nw"][node] == pytest.approx(nw, abs=1e-5)
        assert scores["ew"][node] == pytest.approx(mean_at(node, pairs))
    assert all(np.isnan(values[6]) for values in scores.values())


def test_fc_is_the_share_of_edges_over_three_deviations(workers):
    graph = Graph(14, np.array([[i, i + 1] for i in range(13)]))
    states = np.random.default_rng(0).integers(20, size=(14, 9), dtype=np.uint8)
    ones, segments = np.ones((1, 9), np.float32), np.zeros(14, int)
    field = fit_field(Problem(states, ones, segments, graph, 1, 1), 1e-3, workers)
    assert node_scores(field, np.eye(13)[0])["fc"].tolist() == [1, 0.5] + [0] * 12


def test_z_scores_skip_nan_and_survive_constants():
    np.testing.assert_allclose(z_scores(np.array([1, np.nan, 3])), [-1, np.nan, 1])
    np.testing.assert_array_equal(z_scores(np.array([2, np.nan, 2])), [0, np.nan, 0])


def test_papers_setting_reproduces_the_authors_myoglobin(shared_data, workers):
    path = shared_data / "sites" / "1a6mA_misc" / "alignment.afa.gz"
    codes = read_alignments(path)[0].codes
    states = np.minimum(codes[:, codes[0] != GAP], GAP).T.copy()
    reference = read_tsv(shared_data / "reference" / "myoglobin-pairs.tsv")
    graph = Graph(154, np.array([(int(r["i"]), int(r["j"])) for r in reference]) - 1)
    weights = henikoff_weights(states)[None].astype(np.float32)
    lambda_w = 0.2 * graph.degrees.mean()
    problem = Problem(states, weights, np.zeros(154, int), graph, 0.01, lambda_w)
    field = fit_field(problem, 1e-5, workers)
    assert field.objective == pytest.approx(186_708, rel=2e-4)
    theirs = [float(row["z"]) for row in reference]
    assert np.corrcoef(pair_scores(field), theirs)[0, 1] >= 0.99
