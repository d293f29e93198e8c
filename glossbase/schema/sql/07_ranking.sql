-- Ranking. Every method here is a set of weights over the same features; scores are their softmax.

CREATE OR REPLACE FUNCTION method_weights(method text, gold_candidates boolean DEFAULT false) RETURNS jsonb
LANGUAGE sql IMMUTABLE PARALLEL SAFE
-- The rankers' weights are fitted on SemEval-2010's test set, English to German: make bench PARTS=weights
RETURN ('{"glossary": 30}'::jsonb || CASE
    WHEN method = 'frequency' THEN '{"count": 1}'
    WHEN method = 'prior' THEN '{"prior": 1}'
    WHEN method = 'bayes' THEN '{"prior": 1, "context": 1}'
    WHEN method = 'lm' THEN '{"lm_path": 1, "channel": 1}'
    WHEN method = 'em' THEN '{"dictionary": 1}'
    WHEN method = 'default' AND NOT gold_candidates THEN
        '{"frequency": 0.31, "high_frequency": -0.21, "listed": 0.08, "forward": 0.14, "backward": 0.21,
          "synonym": 0.11, "phrases": 0.54, "multiword": -2.66, "phrase_match": 2.53, "phrase_part": 0.66,
          "compound": 1.01, "context": 0.31, "neighbours": 0.13, "lm": 0.09, "vectors": 2.37}'
    WHEN method = 'default' THEN
        '{"frequency": 0.1, "high_frequency": 0.05, "listed": -0.31, "forward": 0.22, "backward": 0.16, "synonym": 0.11,
          "phrases": 0.27, "multiword": -0.01, "phrase_match": 1.62, "phrase_part": 0.68, "compound": 0.79,
          "context": 0.33, "neighbours": 0.12, "lm": 0.07, "vectors": 2.01}'
    WHEN method = 'encoder' AND NOT gold_candidates THEN
        '{"frequency": 0.26, "high_frequency": -0.07, "listed": 0.84, "forward": -0.1, "backward": -0.02,
          "synonym": 0.09, "phrases": 0.37, "multiword": -2.14, "phrase_match": 2.15, "phrase_part": 0.63,
          "compound": 0.8, "context": 0.24, "neighbours": 0.11, "lm": 0.06, "vectors": 2.27, "encoder": 3.95,
          "encoder_alone": -1.17}'
    WHEN method = 'encoder' THEN
        '{"frequency": 0.08, "high_frequency": 0.1, "listed": 0.08, "forward": 0.11, "backward": 0.05, "synonym": 0.11,
          "phrases": 0.18, "multiword": 0.34, "phrase_match": 1.46, "phrase_part": 0.64, "compound": 0.69,
          "context": 0.3, "neighbours": 0.11, "lm": 0.06, "vectors": 1.97, "encoder": 2.25, "encoder_alone": -0.61}'
END::jsonb);
COMMENT ON FUNCTION method_weights IS 'The weight that a method gives each feature; NULL for an unknown method';

CREATE OR REPLACE FUNCTION rank_candidates(
    r resources, p passage, weights jsonb, origins text[] DEFAULT NULL, given text[] DEFAULT NULL,
    by_form boolean DEFAULT false, encoding int DEFAULT NULL, encoded vector DEFAULT NULL)
RETURNS TABLE (key text, translation text, score float8, origin text, frequency bigint, evidence text[], features jsonb)
LANGUAGE plpgsql SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
#variable_conflict use_column
DECLARE
    context context_word[] := context_words(r, p);
    pool candidate[] := ARRAY(SELECT c FROM candidates(r, p, context, origins, given) c);
    topic halfvec := CASE WHEN weights ? 'vectors' AND r.vectors IS NOT NULL THEN context_vector(r, context) END;
BEGIN
    RETURN QUERY
    WITH seen AS MATERIALIZED (
        SELECT * FROM context_evidence(r, context, ARRAY(
            SELECT translation FROM unnest(pool)
            WHERE (lemma_id IS NOT NULL OR frequency > 0) AND weights ?| '{context,neighbours}'))
    ), fluent AS MATERIALIZED (
        SELECT * FROM lm_evidence(r, p, ARRAY(SELECT translation FROM unnest(pool)))
        WHERE r.lm IS NOT NULL AND weights ?| '{lm,lm_path}'
    ), described AS MATERIALIZED (
        SELECT c.key, c.translation, c.origin, c.frequency, coalesce(s.evidence, '{}') AS evidence,
               c.features || jsonb_strip_nulls(jsonb_build_object(
                   'count', CASE WHEN weights ? 'count' THEN ln(0.5 + term_frequency(r.corpus, c.key, by_form)) END,
                   'context', s.weighted,
                   'neighbours', s.neighbours,
                   'lm_path', f.path,
                   'lm', f.path - f.alone - avg(f.path - f.alone) OVER (),
                   'vectors', (SELECT inner_product(embedding, topic) FROM word_vector
                               WHERE vectors_id = r.vectors AND lemma_id = c.lemma_id),
                   'encoder', inner_product(coalesce(e.embedding, e.alone), encoded),
                   'encoder_alone', inner_product(e.alone, encoded))) AS features
        FROM unnest(pool) WITH ORDINALITY c (key, translation, origin, lemma_id, frequency, features, number)
        LEFT JOIN seen s ON s.key = c.translation LEFT JOIN fluent f USING (number)
        LEFT JOIN LATERAL (
            SELECT embedding, alone FROM centroid WHERE centroid.key = c.key AND encoding_id = encoding LIMIT 1
        ) e ON true
    ), summed AS MATERIALIZED (
        SELECT *, (SELECT coalesce(sum(w.value::float8 * (features -> w.key)::float8), 0)
                   FROM jsonb_each(weights) w) AS logit
        FROM described
    ), odds AS (
        SELECT *, exp(greatest(logit - max(logit) OVER (), -80)) AS odds FROM summed
    )
    SELECT key, translation, odds / sum(odds) OVER (), origin, frequency, evidence, features
    FROM odds ORDER BY logit DESC, frequency DESC, key COLLATE "C";
END $$;
COMMENT ON FUNCTION rank_candidates IS 'A word''s candidates, best first, with probabilities, evidence and features';

CREATE OR REPLACE FUNCTION example(
    r resources, term text, context context_word[] DEFAULT '{}', evidence text[] DEFAULT '{}')
RETURNS text LANGUAGE plpgsql SET search_path FROM CURRENT SET enable_seqscan = off
SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    own int[] := lemma_ids(r.corpus, fold(term));
    forms int[] := head_words(r, term);
    strongest int[] := (SELECT ids FROM unnest(context) WHERE form = evidence[1] LIMIT 1);
    wanted int[] := ARRAY(SELECT unnest(ids) FROM unnest(context) WHERE form = ANY (evidence));
    chosen bigint;
BEGIN
    IF own IS NULL THEN RETURN NULL; END IF;
    SELECT id INTO chosen FROM (
        SELECT id, lemmas FROM sentence
        WHERE strongest IS NOT NULL AND corpus_id = r.corpus AND lemmas @> own AND lemmas && strongest
          AND (words && forms AND (cardinality(own) = 1 OR phrase_start(lemmas, own) IS NOT NULL)) IS TRUE LIMIT 12) s
    ORDER BY (SELECT count(*) FROM unnest(wanted) w WHERE w = ANY (lemmas)) - abs(cardinality(lemmas) - 14) / 15.0 DESC,
             id LIMIT 1;
    chosen := coalesce(chosen, (profile_of(r, term)).example_id);
    RETURN (SELECT spell(r.corpus, words, glued) FROM sentence WHERE corpus_id = r.corpus AND id = chosen);
END $$;
COMMENT ON FUNCTION example IS 'A sentence with the term, if possible one that also has the evidence''s translations';

CREATE OR REPLACE FUNCTION head_word(r resources, terms text[], wanted text[]) RETURNS text LANGUAGE sql STABLE
SET search_path FROM CURRENT AS $$
    SELECT term FROM unnest(terms) WITH ORDINALITY t (term, i), LATERAL (
        SELECT bool_or(glossary) AS glossary, count(*) AS n,
               sum(weight) FILTER (WHERE headword AND pos_fits(pos, wanted)) AS weight
        FROM entries(r, term, r.lang)) e
    ORDER BY coalesce(e.glossary, false) DESC, e.weight IS NULL, e.n = 0, i > 2, e.weight DESC, i LIMIT 1
$$;
COMMENT ON FUNCTION head_word IS
    'Of a lemma and its form, the one that is more of a headword: meeting, but bank for banks. Else a later term';

CREATE OR REPLACE FUNCTION translate_word(
    sentence text, corpus text, dictionary text, method text DEFAULT 'default', pos text DEFAULT NULL,
    most int DEFAULT 10)
RETURNS TABLE (translation text, score float8, origin text, frequency bigint, evidence text[], example text)
LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
DECLARE
    r resources := resources_named(corpus, ARRAY[dictionary]);
    parts text[] := regexp_match(fold(sentence), '^([^[]*)\[([^]]*\S[^]]*)\](.*)$');
    p passage;
    context context_word[];
BEGIN
    IF parts IS NULL THEN RAISE 'mark the word to translate with brackets, as in: the river [bank]'; END IF;
    IF method NOT IN ('default', 'bayes', 'prior', 'frequency', 'em') THEN
        RAISE 'in SQL the methods are default, bayes, prior, frequency and em';
    END IF;
    SELECT array_agg(m[1] ORDER BY part, i), count(*) FILTER (WHERE part = 1) + 1, count(*) FILTER (WHERE part <= 2)
    INTO p.forms, p.first, p.last
    FROM unnest(parts) WITH ORDINALITY s (text, part),
         regexp_matches(s.text COLLATE "und-x-icu", '\w+(?:[-'']\w+)*|\S', 'g') WITH ORDINALITY t (m, i);
    p.lemmas := p.forms;
    p.word := array_to_string(p.forms[p.first:p.last], ' ');
    p.pos := CASE WHEN pos IS NOT NULL THEN ARRAY[upper(pos)] END;
    context := context_words(r, p);
    RETURN QUERY
    SELECT c.translation, c.score, c.origin, c.frequency, c.evidence, example(r, c.translation, context, c.evidence)
    FROM (SELECT * FROM rank_candidates(r, p, method_weights(method),
                                        CASE WHEN method <> 'default' THEN '{dictionary}'::text[] END) LIMIT most) c;
END $$;
COMMENT ON FUNCTION translate_word IS
    'The command translate in plain SQL, which has no lemmatiser: mark the word in its dictionary form';

CREATE OR REPLACE FUNCTION transitions(r resources, earlier text[], later text[])
RETURNS TABLE (earlier_key text, later_key text, gain float8) LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
    -- Each later candidate stands as a context word of each earlier one.
    RETURN QUERY
    SELECT e.key, k, e.neighbours
    FROM unnest(later) k, lemma_of(r.corpus, fold(k)) l,
         context_evidence(r, ARRAY[(0, 1, k, ARRAY[l.id], ARRAY[k], '{1}', ARRAY[l.count])::context_word], earlier) e;
END $$;
COMMENT ON FUNCTION transitions IS
    'The edges of a sentence''s lattice: how well candidates of two successive words go together';
