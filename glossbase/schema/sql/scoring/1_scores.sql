-- Scores and coverage (report, sections 5 and 7.3.3).

CREATE OR REPLACE FUNCTION item_word(item text) RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN regexp_replace(item, '(\.[a-z]){1,2}$', '');
COMMENT ON FUNCTION item_word IS 'bank for bank.n';

CREATE OR REPLACE FUNCTION instance_scores(run text, gold text, perfect boolean DEFAULT false)
RETURNS TABLE (item text, instance text, metric text, answered boolean, "precision" float8, recall float8)
LANGUAGE plpgsql STABLE SET search_path FROM CURRENT SET enable_nestloop = off AS $$
#variable_conflict use_column
DECLARE
    the_run int := object_id('run', run);
    the_gold int := object_id('gold', instance_scores.gold);
    -- A run of ours gives its first answers as Best guesses. In an answer file of type best, all are guesses.
    file_type text := CASE WHEN NOT perfect THEN setting(the_run, 'type') END;
    guesses int := CASE WHEN perfect THEN 1 WHEN file_type = 'best' THEN 2147483647
                        ELSE coalesce(setting(the_run, 'guesses')::int, 1) END;
BEGIN
    IF setting(the_run, 'lang') <> setting(the_gold, 'lang') THEN
        RAISE 'the answers are in %, but the gold is in %', setting(the_run, 'lang'), setting(the_gold, 'lang');
    END IF;
    IF the_run IS NOT NULL AND NOT EXISTS (
        SELECT FROM prediction p JOIN gold g USING (item, instance) WHERE run_id = the_run AND gold_id = the_gold
    ) THEN
        RAISE 'the answers and the gold have no instance in common; do they belong to one task?';
    END IF;
    RETURN QUERY
    WITH entry AS (
        -- An entry with 0 votes, a part of a compound, earns as if it had 1 and adds nothing to the total.
        SELECT item, instance, key, votes, greatest(votes, 1) AS credit,
               votes = max(votes) OVER (PARTITION BY item, instance) AS is_mode
        FROM gold WHERE gold_id = the_gold
    ), total AS (
        SELECT item, instance, nullif(sum(votes), 0)::float8 AS votes, max(credit) AS top,
               count(*) FILTER (WHERE is_mode) = 1 AS one_mode
        FROM entry GROUP BY item, instance
    ), spelling AS (
        -- A space may stand for a gold hyphen, but an exact match comes first.
        SELECT DISTINCT ON (item, instance, spelt) item, instance, spelt, key, credit, is_mode
        FROM entry, unnest(ARRAY[key, replace(key, '-', ' ')]) spelt
        ORDER BY item, instance, spelt, spelt <> key, key
    ), given AS (
        SELECT item, instance, rank, fold(translation) AS spelt FROM prediction
        WHERE run_id = the_run AND (perfect OR rank <= greatest(guesses, 10))
        UNION ALL SELECT item, instance, 0, key FROM entry WHERE the_run IS NULL
    ), answer AS (
        SELECT item, instance, coalesce(credit, 0) AS credit, coalesce(is_mode, false) AS is_mode,
               CASE WHEN perfect
                    THEN row_number() OVER (PARTITION BY item, instance ORDER BY credit DESC NULLS LAST, is_mode DESC)
                    ELSE rank END AS rank,
               row_number() OVER (PARTITION BY item, instance, coalesce(key, spelt) ORDER BY rank) > 1 AS repeated
        FROM given LEFT JOIN spelling USING (item, instance, spelt)
    ), earned AS (
        SELECT item, instance,
               avg(credit) FILTER (WHERE rank <= guesses)::float8 AS best,
               sum(credit) FILTER (WHERE rank = 1)::float8 AS first,
               sum(credit) FILTER (WHERE rank <= 5) AS five,
               sum(credit) FILTER (WHERE rank <= 10) AS ten,
               sum(credit) FILTER (WHERE rank <= 5 AND NOT repeated)::float8 AS distinct_five,
               count(*) FILTER (WHERE rank <= 5 AND NOT repeated AND credit = 0) AS wrong,
               bool_or(is_mode AND rank <= guesses)::int AS best_mode,
               bool_or(is_mode AND rank <= 5)::int AS five_mode,
               bool_or(is_mode AND rank <= 10)::int AS ten_mode
        FROM answer GROUP BY item, instance
    )
    SELECT item, instance, m.metric, e.best IS NOT NULL, coalesce(m.precision, m.recall, 0), coalesce(m.recall, 0)
    FROM total t LEFT JOIN earned e USING (item, instance), LATERAL (VALUES
        ('best',               'best', true,       NULL, e.best / t.votes),       -- formulas 1 and 2
        ('oof',                'oof',  true,       NULL, e.five / t.votes),       -- formulas 3 and 4
        ('oot',                'oot',  true,       NULL, e.ten / t.votes),
        ('best_mode',          'best', t.one_mode, NULL, e.best_mode),
        ('oof_mode',           'oof',  t.one_mode, NULL, e.five_mode),
        ('oot_mode',           'oot',  t.one_mode, NULL, e.ten_mode),
        ('best_extended_mode', 'best', true,       NULL, e.best_mode),            -- 5.2: tied modes count
        ('oof_extended_mode',  'oof',  true,       NULL, e.five_mode),
        ('oot_extended_mode',  'oot',  true,       NULL, e.ten_mode),
        ('normalised_best',    'best', true,       NULL, e.best / t.top),         -- formula 5
        ('best1',              'best', true,       NULL, e.first / t.top),
        ('votes',              'oof',  true,       e.distinct_five / (e.distinct_five + e.wrong),
                                                         e.distinct_five / t.votes)
    ) m (metric, type, defined, "precision", recall)
    WHERE m.defined AND m.type = coalesce(file_type, m.type);
END $$;
COMMENT ON FUNCTION instance_scores IS
    'Every metric for every gold instance, from 0 to 1. perfect ranks the run''s candidates, or with no run the'
    ' gold''s, by their votes';

CREATE OR REPLACE FUNCTION score(run text DEFAULT NULL, gold text DEFAULT NULL, perfect boolean DEFAULT false)
RETURNS TABLE (word text, metric text, "precision" float8, recall float8, answered bigint, instances bigint)
LANGUAGE sql STABLE SET search_path FROM CURRENT AS $$
    WITH by_item AS (
        SELECT item, s.metric,
               100 * avg(s.precision) FILTER (WHERE s.answered) AS precision, 100 * avg(s.recall) AS recall,
               count(*) FILTER (WHERE s.answered) AS answered, count(*) AS instances
        FROM instance_scores(run, gold, perfect) s GROUP BY item, s.metric
    ), named AS (
        -- A word keeps its part of speech where it would be mistaken for another, or for the totals.
        SELECT CASE WHEN item_word(item) = 'all' OR count(*) OVER (PARTITION BY item_word(item), b.metric) > 1
                    THEN item ELSE item_word(item) END AS word, b.* FROM by_item b
    )
    SELECT coalesce(word, 'all'), metric, coalesce(avg(precision), 0), avg(recall),
           sum(answered)::bigint, sum(instances)::bigint
    FROM named GROUP BY metric, ROLLUP (word) ORDER BY metric, word IS NULL, word
$$;
COMMENT ON FUNCTION score IS 'Precision and recall in percent, by word and for all: the mean over the words';

CREATE OR REPLACE FUNCTION coverage(dictionary text, gold text)
RETURNS TABLE (word text, votes_covered bigint, votes bigint, words_covered bigint, words bigint)
LANGUAGE sql STABLE SET search_path FROM CURRENT AS $$
    WITH term AS (
        SELECT item_word(item) AS word, key, sum(votes) AS votes FROM gold
        WHERE gold_id = (SELECT object_id('gold', coverage.gold)) GROUP BY 1, 2
    ), checked AS (
        SELECT term.*, EXISTS (
            SELECT FROM translation t
            WHERE t.dictionary_id = (SELECT object_id('dictionary', dictionary)) AND t.source = term.word
              AND t.key IN (term.key, replace(term.key, '-', ' '))
              AND t.lang IS DISTINCT FROM (SELECT setting(object_id('gold', coverage.gold), 'lang'))
        ) AS covered FROM term
    )
    SELECT coalesce(word, 'all'), coalesce(sum(votes) FILTER (WHERE covered), 0)::bigint, sum(votes)::bigint,
           count(*) FILTER (WHERE covered), count(*)
    FROM checked GROUP BY ROLLUP (word) ORDER BY word IS NULL, word
$$;
COMMENT ON FUNCTION coverage IS 'How many of the gold''s votes and words a dictionary has (Tables 10 to 12)';

CREATE OR REPLACE FUNCTION frequency_bins(corpus text, gold text)
RETURNS TABLE (unit text, "0-10" bigint, "11-100" bigint, "101-1000" bigint, "1001+" bigint)
LANGUAGE sql STABLE SET search_path FROM CURRENT AS $$
    WITH counted AS MATERIALIZED (
        SELECT unit, term_frequency((SELECT object_id('corpus', corpus)), key, unit = 'form') AS n
        FROM (SELECT DISTINCT item, key FROM gold WHERE gold_id = (SELECT object_id('gold', frequency_bins.gold))) term,
             unnest(ARRAY['lemma', 'form']) unit
    )
    SELECT unit, count(*) FILTER (WHERE n <= 10), count(*) FILTER (WHERE n BETWEEN 11 AND 100),
           count(*) FILTER (WHERE n BETWEEN 101 AND 1000), count(*) FILTER (WHERE n > 1000)
    FROM counted GROUP BY unit ORDER BY unit DESC
$$;
COMMENT ON FUNCTION frequency_bins IS 'The gold''s translations by their frequency in a corpus (Table 4)';

CREATE OR REPLACE VIEW gold_text AS
SELECT o.name AS gold, item_word(g.item) AS word, g.item, g.instance, g.translation, g.votes, i.context
FROM object o JOIN gold g ON g.gold_id = o.id
LEFT JOIN dependency d ON d.object_id = o.id
LEFT JOIN instance i ON i.task_id = d.input_id AND i.item = g.item AND i.id = g.instance;
COMMENT ON VIEW gold_text IS 'Gold translations with their votes and their instance''s context';

CREATE OR REPLACE VIEW prediction_text AS
SELECT o.name AS run, item_word(p.item) AS word, p.item, p.instance,
       p.rank, p.translation, p.score, p.origin, p.evidence
FROM object o JOIN prediction p ON p.run_id = o.id;
COMMENT ON VIEW prediction_text IS 'Each run''s ranked translations';
COMMENT ON COLUMN prediction_text.origin IS 'Where the candidate came from';
COMMENT ON COLUMN prediction_text.evidence IS 'Context words that spoke for it, strongest first';
