import { EigenvalueDecomposition, Matrix } from "ml-matrix";
import { cellsOf } from "../../model/cell.ts";
import { axesOf, toPoint } from "../../model/genes/gene-space.ts";
import { defaultGenome, fromPoint } from "../../model/genes/genome.ts";
import { clampUnit, dot, sum } from "../../model/math/vector.ts";
import type { Method } from "./search.ts";
import { FRESH_SEEDS } from "./task.ts";

/**
 * Plain CMA-ES with the constants of Hansen's tutorial, for a task with one cell. Each child is played once,
 * clamped to the ranges like the mean. Its answer is its mean, which it is spared the cost of confirming.
 */
export function cmaEs(population: number, firstStep: number): Method {
  return (task, random) => {
    const { spec } = task;
    const [cell = ""] = cellsOf(spec);
    const n = axesOf(spec).length;
    const raw = Array.from({ length: population >> 1 }, (_, rank) =>
      Math.log((population + 1) / 2 / (rank + 1)),
    );
    const weights = raw.map((weight) => weight / sum(raw));
    const mass = 1 / dot(weights, weights);
    const cSigma = (mass + 2) / (n + mass + 5);
    const damping = 1 + 2 * Math.max(0, Math.sqrt((mass - 1) / (n + 1)) - 1) + cSigma;
    const cPath = (4 + mass / n) / (n + 4 + (2 * mass) / n);
    const cOne = 2 / ((n + 1.3) ** 2 + mass);
    const cMu = Math.min(1 - cOne, (2 * (mass - 2 + 1 / mass)) / ((n + 2) ** 2 + mass));
    const expectedLength = Math.sqrt(n) * (1 - 1 / (4 * n) + 1 / (21 * n * n));

    const mean = Matrix.rowVector(toPoint(spec, defaultGenome(spec)));
    const covariance = Matrix.eye(n);
    const [sigmaPath, path] = [Matrix.zeros(1, n), Matrix.zeros(1, n)];
    let [sigma, generation] = [firstStep, 0];

    return {
      step(budget) {
        if (budget < population) return budget;
        const eigen = new EigenvalueDecomposition(covariance, { assumeSymmetric: true });
        const basis = eigen.eigenvectorMatrix;
        const root = basis.clone().mulRowVector(eigen.realEigenvalues.map(Math.sqrt)).mmul(basis.transpose());
        const draws = Matrix.zeros(population, n).apply(function (this: Matrix, row, column) {
          this.set(row, column, random.gaussian());
        });
        const best = Matrix.mul(draws.mmul(root), sigma)
          .addRowVector(mean)
          .to2DArray()
          .map((point, row) => ({
            row,
            ...task.play(fromPoint(spec, point), cell, random.below(FRESH_SEEDS)),
          }))
          .sort((a, b) => b.survival_s - a.survival_s)
          .slice(0, weights.length);
        const chosen = draws.subMatrixRow(best.map(({ row }) => row));
        const steps = chosen.mmul(root);
        const [meanDraw, meanStep] = [
          Matrix.rowVector(weights).mmul(chosen),
          Matrix.rowVector(weights).mmul(steps),
        ];

        mean.setRow(0, mean.add(Matrix.mul(meanStep, sigma)).to1DArray().map(clampUnit));
        sigmaPath.mul(1 - cSigma).add(meanDraw.mul(Math.sqrt(cSigma * (2 - cSigma) * mass)));
        const length = sigmaPath.norm() / expectedLength;
        const steady = Number(length / Math.sqrt(1 - (1 - cSigma) ** (2 * ++generation)) < 1.4 + 2 / (n + 1));
        path.mul(1 - cPath).add(meanStep.mul(steady * Math.sqrt(cPath * (2 - cPath) * mass)));
        covariance
          .mul(1 - cOne - cMu + cOne * (1 - steady) * cPath * (2 - cPath))
          .add(path.transpose().mmul(path).mul(cOne))
          .add(steps.transpose().mulRowVector(weights).mmul(steps).mul(cMu));
        sigma *= Math.exp((cSigma / damping) * (length - 1));
        return population;
      },
      elites: () => [{ cell, genome: fromPoint(spec, mean.to1DArray()) }],
    };
  };
}
