/** The archive's rules, written plainly and apart from the Worker: it keeps every run and recounts each time. */
export class Model {
  epoch = 1;
  pin = null;
  samples = [];
  elites = new Map();
  formerElites = new Map();
  history = [];

  constructor(rules) {
    this.rules = rules;
  }

  statistics(genome, cell, audits = false) {
    const runs = this.samples.filter(
      (s) =>
        s.genome === genome &&
        (audits ? s.cell.split(":")[1] === cell.split(":")[1] : s.cell === cell) &&
        (s.job === "audit") === audits,
    );
    const average = (values) => (values.length ? values.reduce((a, b) => a + b) / values.length : null);
    const samples = runs.length;
    const mean_s = average(runs.map((run) => run.survival_s));
    const se =
      samples < 2
        ? null
        : Math.sqrt(average(runs.map((run) => (run.survival_s - mean_s) ** 2)) / (samples - 1));
    return {
      samples,
      mean_s,
      score_s: se === null ? null : mean_s - se,
      ucb_s: samples === 0 ? null : mean_s + (se ?? this.rules.n1_cv_prior * Math.abs(mean_s)),
      mean_gold: average(runs.map((run) => run.gold)),
    };
  }

  strays(genome, cell) {
    const runs = this.samples.filter(
      (s) => s.genome === genome && s.job !== "audit" && s.cell.split(":")[1] === cell.split(":")[1],
    );
    const here = runs.filter((s) => s.cell === cell);
    const hits = here.filter((s) => (s.target_cell ?? cell) === cell).length;
    const misses = runs.filter((s) => s.cell !== cell && s.target_cell === cell).length;
    return runs.length > 2 * here.length && misses + here.length - hits > hits;
  }

  post(run) {
    if (run.epoch !== this.epoch) return { ok: false, code: "stale_epoch", epoch: this.epoch };
    const { genome, cell } = run;
    const same = (s) =>
      s.genome === genome && s.cell === cell && s.seed === run.seed && s.finder === run.finder;
    const duplicate =
      this.samples.some(same) || this.samples.some((s) => run.job_id && s.job_id === run.job_id);
    const promoted = !duplicate && this.store(run);
    const elite = this.elites.get(cell);
    return {
      ok: true,
      duplicate,
      promoted,
      ...this.statistics(genome, cell),
      elite: elite ?? null,
      elite_score_s: elite === undefined ? null : this.statistics(elite, cell).score_s,
    };
  }

  store(run) {
    const { genome, cell } = run;
    this.samples.push(run);
    if (run.job === "pinned" && this.pin?.genome === genome) this.pin = null;
    if (run.job === "audit") return false;

    const holder = this.elites.get(cell);
    const own = this.statistics(genome, cell);
    if (holder === genome || own.samples < this.rules.min_samples) return false;
    if (holder !== undefined) {
      const theirs = this.statistics(holder, cell);
      const tied = Math.abs(own.score_s - theirs.score_s) < 1e-9;
      const isWorse = tied ? own.mean_gold <= theirs.mean_gold : own.score_s < theirs.score_s;
      const [isStray, holderStrays] = [genome, holder].map((one) => this.strays(one, cell));
      if (isStray === holderStrays ? isWorse : isStray) return false;
    }
    this.elites.set(cell, genome);
    this.history.push({ cell, genome, mean_s: own.mean_s, samples: own.samples });
    return true;
  }

  newEpoch() {
    for (const [cell, genome] of this.elites) {
      this.formerElites.set(cell, { cell, genome, mean_s: this.statistics(genome, cell).mean_s });
    }
    Object.assign(this, { epoch: this.epoch + 1, pin: null, samples: [], elites: new Map(), history: [] });
  }

  view() {
    const counted = this.samples.filter((sample) => sample.job !== "audit");
    const { candidate_max_samples: cap, n1_cv_prior: prior } = this.rules;
    const groups = new Map(counted.map(({ genome, cell }) => [`${genome} ${cell}`, { genome, cell }]));
    const isOpen = ({ genome, cell }) =>
      !groups.has(`${genome} ${cell}`) &&
      counted.filter((s) => s.genome === genome && s.target_cell === cell).length < cap;
    return {
      epoch: this.epoch,
      pinned: this.pin,
      elites: [...this.elites].map(([cell, genome]) => {
        const { ucb_s, ...own } = this.statistics(genome, cell);
        const audits = this.statistics(genome, cell, true);
        return { cell, genome, ...own, verified_s: audits.mean_s, verified_samples: audits.samples };
      }),
      candidates: [...groups.values()]
        .map(({ genome, cell }) => ({ cell, genome, ...this.statistics(genome, cell) }))
        .filter(({ genome, cell, samples }) => samples < cap && this.elites.get(cell) !== genome),
      seeds: [...this.formerElites.values()]
        .filter(isOpen)
        .map((seed) => ({ ...seed, samples: 0, ucb_s: seed.mean_s + prior * Math.abs(seed.mean_s) })),
      recent: this.samples
        .slice(-50)
        .reverse()
        .map(({ genome, cell, job, survival_s }) => ({ genome, cell, job, survival_s })),
      history: this.history,
    };
  }
}
