-- The measures of a run, in the order of their names, and its metrics as a JSON object.
ALTER TABLE samples ADD COLUMN measure_1 REAL;
ALTER TABLE samples ADD COLUMN measure_2 REAL;
ALTER TABLE samples ADD COLUMN measure_3 REAL;
ALTER TABLE samples ADD COLUMN measure_4 REAL;
ALTER TABLE samples ADD COLUMN metrics TEXT;
-- Like the other later columns, these are read only by the transaction that stores the sample.
ALTER TABLE samples ADD COLUMN later_cell TEXT;
ALTER TABLE samples ADD COLUMN later_score_s REAL;
ALTER TABLE samples ADD COLUMN later_elite_score_s REAL;
-- JSON, when the sample moved an elite out of its cell: that cell, and who takes it.
ALTER TABLE samples ADD COLUMN later_succession TEXT;

-- The skill, where all runs of a genome at that skill count together. The row then moves from cell to cell.
ALTER TABLE stats ADD COLUMN pool TEXT;
ALTER TABLE stats ADD COLUMN mean_measure_1 REAL;
ALTER TABLE stats ADD COLUMN mean_measure_2 REAL;
ALTER TABLE stats ADD COLUMN mean_measure_3 REAL;
ALTER TABLE stats ADD COLUMN mean_measure_4 REAL;
-- JSON: how many runs played each cell, where a genome is placed by role and has played more than one.
ALTER TABLE stats ADD COLUMN cells_played TEXT;
-- JSON: for each metric, how many runs reported it, and their sum.
ALTER TABLE stats ADD COLUMN metric_totals TEXT;
-- The goal of its epoch and skill, since an index cannot read the spec. The sign is -1 where a lower score is better.
ALTER TABLE stats ADD COLUMN sign INTEGER NOT NULL DEFAULT 1;
ALTER TABLE stats ADD COLUMN target REAL;
ALTER TABLE stats ADD COLUMN is_win INTEGER NOT NULL DEFAULT 0;

-- These columns are computed on reading, so replacing them rewrites no row. Earlier rows keep their values.
DROP INDEX stats_by_rank;
DROP INDEX stats_by_cell_rank;
ALTER TABLE stats DROP COLUMN rank_s;
ALTER TABLE stats DROP COLUMN score_s;
ALTER TABLE stats DROP COLUMN se;
ALTER TABLE stats ADD COLUMN se REAL AS (iif(samples < 2, NULL, sqrt(iif(is_win, (m2 + samples * mean_s * mean_s + 1) / (samples + 2) - pow((samples * mean_s + 1) / (samples + 2), 2), m2 / (samples - 1)) / samples)));
ALTER TABLE stats ADD COLUMN score_s REAL AS (iif(target IS NULL, mean_s, abs(mean_s - target)) - sign * se);
ALTER TABLE stats ADD COLUMN hope REAL AS (sign * iif(target IS NULL, mean_s, abs(mean_s - target)) + coalesce(se, 0));
ALTER TABLE stats ADD COLUMN rank_s REAL AS (iif(abs(hope) < 0.001, hope, round(hope, 9)));
CREATE INDEX stats_by_rank ON stats (archive_id, epoch, single, rank_s DESC, samples DESC) WHERE ranked;
CREATE INDEX stats_by_cell_rank ON stats (archive_id, epoch, cell, single, rank_s DESC, samples DESC) WHERE ranked;
CREATE UNIQUE INDEX stats_by_pool ON stats (archive_id, epoch, genome_hash, pool) WHERE pool IS NOT NULL;
CREATE INDEX stats_by_placement ON stats (archive_id, epoch, cell) WHERE pool IS NOT NULL AND samples > 1;

ALTER TABLE bases ADD COLUMN mean_measure_1 REAL;
ALTER TABLE bases ADD COLUMN mean_measure_2 REAL;
ALTER TABLE bases ADD COLUMN mean_measure_3 REAL;
ALTER TABLE bases ADD COLUMN mean_measure_4 REAL;

-- The sum of cubed distances from the mean. It stays NULL for audits that began without it.
ALTER TABLE audits ADD COLUMN m3 REAL;

-- How many of the jobs of a genome that were aimed at a cell ended in an error.
CREATE TABLE failures (
  archive_id INTEGER NOT NULL,
  epoch INTEGER NOT NULL,
  genome_hash TEXT NOT NULL,
  cell TEXT NOT NULL,
  jobs INTEGER NOT NULL,
  PRIMARY KEY (archive_id, epoch, genome_hash, cell)
) STRICT, WITHOUT ROWID;
