-- Alignments and senses (the article).

CREATE OR REPLACE FUNCTION alignment_error_rate(parallel text, pairs bigint[], lefts int[], rights int[])
RETURNS TABLE (links text, "precision" float8, recall float8, error_rate float8) LANGUAGE sql STABLE
SET search_path FROM CURRENT AS $$
    WITH gold_link AS (
        SELECT DISTINCT * FROM unnest(pairs, lefts, rights) g (pair, i, j)
    ), found AS (
        SELECT sentence_id AS pair, side.list[k]::int AS i, side.list[k + 1]::int AS j,
               bool_or(side.is_forward) AS forward, bool_or(NOT side.is_forward) AS reverse
        FROM link l, LATERAL (VALUES (l.forward, true), (l.reverse, false)) side (list, is_forward),
             generate_series(1, cardinality(side.list), 2) k
        WHERE alignment_id = (SELECT object_id('alignment', parallel)) AND sentence_id IN (SELECT pair FROM gold_link)
        GROUP BY 1, 2, 3
    ), counted AS (
        SELECT k.name, count(*) FILTER (WHERE k.taken)::float8 AS taken,
               count(*) FILTER (WHERE k.taken AND g.pair IS NOT NULL) AS hits,
               (SELECT count(*) FROM gold_link)::float8 AS sure
        FROM found f LEFT JOIN gold_link g USING (pair, i, j), LATERAL (VALUES
            ('forward', forward), ('reverse', reverse), ('intersection', forward AND reverse), ('union', true)
        ) k (name, taken)
        GROUP BY k.name
    )
    SELECT name, hits / nullif(taken, 0), hits / sure, 1 - 2 * hits / (taken + sure) FROM counted ORDER BY name
$$;
COMMENT ON FUNCTION alignment_error_rate IS
    'AER = 1 - 2 |links and gold| / (|links| + |gold|), where every gold link is sure';

CREATE OR REPLACE VIEW sense AS
SELECT o.name AS senses, c.word, c.pos, c.number, c.translations,
       (SELECT sum(t.count)::bigint FROM sense_translation t
        WHERE (t.senses_id, t.word, t.pos) = (c.senses_id, c.word, c.pos)
          AND t.translation = ANY (c.translations)) AS count,
       ARRAY(SELECT f.feature FROM sense_translation t, unnest(t.features, t.weights) f (feature, weight)
             WHERE (t.senses_id, t.word, t.pos) = (c.senses_id, c.word, c.pos) GROUP BY f.feature
             HAVING bool_or(t.translation = ANY (c.translations))
             ORDER BY sum(f.weight) FILTER (WHERE t.translation = ANY (c.translations)) / cardinality(c.translations)
                      - coalesce(max(f.weight) FILTER (WHERE t.translation <> ALL (c.translations)), 0) DESC,
                      f.feature COLLATE "C"
             LIMIT 8) AS features
FROM object o JOIN sense_cluster c ON c.senses_id = o.id;
COMMENT ON VIEW sense IS 'Each word''s senses as clusters of translations (the article''s Table 1)';
COMMENT ON COLUMN sense.count IS 'How often these translations are linked to the word';
COMMENT ON COLUMN sense.features IS 'The context words that weigh most here beside the word''s other translations';
