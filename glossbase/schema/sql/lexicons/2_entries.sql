-- Lexicons (the article).

CREATE OR REPLACE FUNCTION rank_by_dice(lexicon int, most int)
RETURNS void LANGUAGE sql SET search_path FROM CURRENT AS $$
    -- Dice = 2 sum(min) / (sum a + sum b), and 2 sum(min) = |a| + |b| - |a - b| in the L1 norm.
    -- The call of sparsevec() unpacks each vector once, and not for every pair.
    WITH term AS MATERIALIZED (
        SELECT side, id, mass, sparsevec(vector, -1, false) AS v,
               vector <+> ('{}/' || (SELECT count(*) FROM lexicon_feature WHERE lexicon_id = lexicon))::sparsevec
                   AS norm
        FROM lexicon_term WHERE lexicon_id = lexicon AND vector IS NOT NULL
    ), target AS MATERIALIZED (
        SELECT id, mass, v, norm FROM term WHERE side = 'target'
    )
    INSERT INTO lexicon_candidate
    SELECT lexicon, s.id, row_number() OVER (PARTITION BY s.id ORDER BY t.dice DESC, t.id), t.id, t.dice
    FROM term s, LATERAL (
        SELECT t.id, (s.norm + t.norm - (s.v <+> t.v)) / (s.mass + t.mass) AS dice FROM target t
        ORDER BY 2 DESC, 1 LIMIT most) t
    WHERE s.side = 'source' AND t.dice > 1e-6
$$;
COMMENT ON FUNCTION rank_by_dice IS 'Fills a lexicon with each source term''s most similar target terms';

CREATE OR REPLACE FUNCTION rank_shortlist(
    lexicon int, sources int[], targets int[], bonuses float8[], reasons text[], context_weight float8,
    nothing float8[], most int)
RETURNS void LANGUAGE sql SET search_path FROM CURRENT AS $$
    -- CSLS = 2 cos(s, t) - hubness(s) - hubness(t); scores are the softmax over each term's shortlist
    -- and the case that nothing on it is right, whose logit `nothing` has by term.
    WITH scored AS MATERIALIZED (
        SELECT p.source, p.target, p.reason,
               p.bonus + context_weight * (2 * coalesce(inner_product(s.v, t.v), 0) - s.hubness - t.hubness) AS logit
        FROM unnest(sources, targets, bonuses, reasons) p (source, target, bonus, reason),
             LATERAL (SELECT hubness, vector AS v FROM lexicon_term
                      WHERE (lexicon_id, side, id) = (lexicon, 'source', p.source) OFFSET 0) s,
             LATERAL (SELECT hubness, vector AS v FROM lexicon_term
                      WHERE (lexicon_id, side, id) = (lexicon, 'target', p.target) OFFSET 0) t
    ), odds AS (
        SELECT *, exp(greatest(logit - max(logit) OVER (PARTITION BY source), -60)) AS odds,
               exp(least(greatest(nothing[source + 1] - max(logit) OVER (PARTITION BY source), -60), 60)) AS doubt
        FROM scored
    ), ranked AS (
        SELECT source, row_number() OVER (PARTITION BY source ORDER BY logit DESC, target) AS rank, target,
               odds / (doubt + sum(odds) OVER (PARTITION BY source)) AS score, reason FROM odds
    )
    INSERT INTO lexicon_candidate SELECT lexicon, * FROM ranked WHERE rank <= most
$$;
COMMENT ON FUNCTION rank_shortlist IS
    'Fills a lexicon from shortlisted pairs, adding their contexts'' similarity to their other evidence';

CREATE OR REPLACE VIEW lexicon_entry AS
SELECT o.name AS lexicon, coalesce(v.source_text, s.text) AS source, coalesce(v.target, t.text) AS target,
       c.rank, c.score, coalesce(d.status, v.status, 'proposed') AS status,
       s.frequency AS source_frequency, t.frequency AS target_frequency, s.key AS source_key, t.key AS target_key,
       c.source_id, c.target_id, c.reason, v.note, coalesce(v.pos, s.pos) AS pos
FROM object o JOIN lexicon_candidate c ON c.lexicon_id = o.id
JOIN lexicon_term s ON (s.lexicon_id, s.side, s.id) = (c.lexicon_id, 'source', c.source_id)
JOIN lexicon_term t ON (t.lexicon_id, t.side, t.id) = (c.lexicon_id, 'target', c.target_id)
LEFT JOIN verdict v ON (v.lexicon_id, v.source, v.key) = (c.lexicon_id, s.key, t.key)
LEFT JOIN verdict d ON (d.lexicon_id, d.source, d.key) = (c.lexicon_id, s.key, '')
UNION ALL
SELECT o.name, v.source_text, v.target, NULL, NULL, coalesce(d.status, v.status), NULL, NULL, v.source, v.key, NULL, NULL,
       NULL, v.note, v.pos
FROM object o JOIN verdict v ON v.lexicon_id = o.id
LEFT JOIN verdict d ON (d.lexicon_id, d.source, d.key) = (v.lexicon_id, v.source, '')
WHERE NOT EXISTS (
    SELECT FROM lexicon_term s JOIN lexicon_candidate c ON (c.lexicon_id, c.source_id) = (s.lexicon_id, s.id)
    JOIN lexicon_term t ON (t.lexicon_id, t.side, t.id) = (c.lexicon_id, 'target', c.target_id)
    WHERE (s.lexicon_id, s.side, s.key) = (v.lexicon_id, 'source', v.source) AND v.key IN (t.key, ''));
COMMENT ON VIEW lexicon_entry IS 'Ranked translations of each term, and decisions on pairs that were not ranked';
COMMENT ON COLUMN lexicon_entry.score IS 'A probability under the default method, and Dice under the article''s';
COMMENT ON COLUMN lexicon_entry.status IS 'proposed, accepted, rejected or forbidden; or dismissed, as its term is';
COMMENT ON COLUMN lexicon_entry.source_key IS 'The term''s lemmas, folded';

CREATE OR REPLACE FUNCTION shared_contexts(lexicon int, source_id int, target_id int, most int DEFAULT 6) RETURNS text[]
LANGUAGE sql STABLE SET search_path FROM CURRENT AS $$
    SELECT ARRAY(
        SELECT (SELECT f.text FROM lexicon_feature f
                WHERE f.lexicon_id = lexicon AND f.dimension = both_have.dimension) AS word
        FROM (
            SELECT e.dimension, min(e.value) AS weight FROM lexicon_term t, sparse_entries(t.vector) e
            WHERE t.lexicon_id = lexicon AND (t.side, t.id) IN (('source', source_id), ('target', target_id))
            GROUP BY e.dimension HAVING count(*) = 2 ORDER BY 2 DESC, 1 LIMIT 2 * most) both_have
        GROUP BY word ORDER BY sum(weight) DESC, word LIMIT most)
$$;
COMMENT ON FUNCTION shared_contexts IS 'The context words that weigh most for both terms of an entry';

CREATE OR REPLACE FUNCTION term_example(corpus int, term text)
RETURNS text LANGUAGE sql STABLE SET search_path FROM CURRENT AS $$
    SELECT spell(corpus, s.words, s.glued) FROM (
        SELECT sentence_id FROM samples(corpus, term, 30)
        ORDER BY abs(cardinality(lemmas) - 14), sentence_id LIMIT 1) best,
        LATERAL (SELECT words, glued FROM sentence WHERE corpus_id = corpus AND id = best.sentence_id OFFSET 0) s
$$;
COMMENT ON FUNCTION term_example IS 'A sentence of readable length with a folded term';
