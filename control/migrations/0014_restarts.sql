-- 1 while the game is known to leak from one run into the next.
ALTER TABLE archives ADD COLUMN restart INTEGER NOT NULL DEFAULT 0;
