-- How well a candidate fits the context: by counts, by subject labels, and by word vectors.
-- A sense's figure is the mean of its words', so that a rare word profits from its frequent synonyms.

CREATE OR REPLACE FUNCTION context_features(q question, pool candidate[]) RETURNS jsonb[] LANGUAGE plpgsql
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
BEGIN
    RETURN ARRAY(
        SELECT jsonb_build_object(
            'context', s.weighted, 'neighbours', s.neighbours, 'strongest', s.strongest, 'partner', s.partner,
            'sense_context', sum(s.weighted * ln(1.0 + c.frequency)) OVER sense / sum(ln(2.0 + c.frequency)) OVER sense,
            'evidence', s.evidence)
        FROM unnest(pool) WITH ORDINALITY c LEFT JOIN context_evidence(q.r, q.context, ARRAY(
            SELECT DISTINCT translation FROM unnest(pool) WHERE lemma_id IS NOT NULL OR frequency > 0
        ), (q.p).partner) s ON s.key = c.translation
        WINDOW sense AS (PARTITION BY coalesce(c.links ->> 'sense', c.translation)) ORDER BY c.ordinality);
END $$;
COMMENT ON FUNCTION context_features IS 'The bayes sums, and under evidence the words that weigh most';

CREATE OR REPLACE FUNCTION subject_features(q question, pool candidate[]) RETURNS jsonb[] LANGUAGE plpgsql
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    r resources := q.r;
    shares jsonb;
BEGIN
    IF NOT EXISTS (SELECT FROM unnest(pool) WHERE links ? 'subjects') THEN RETURN '{}'; END IF;
    SELECT jsonb_object_agg(label, share) INTO shares FROM (
        SELECT label, sum(e.probability) AS share
        FROM unnest(q.context) c, entries(r, c.lemma, r.lang) e,
             LATERAL (SELECT data FROM dictionary_sense WHERE dictionary_id = e.dictionary AND id = e.senses[1]
                      AND e.probability > 0.05 OFFSET 0) s, term_labels(s.data, e.key) label GROUP BY label) found;
    RETURN ARRAY(
        SELECT jsonb_build_object('subject', (
            SELECT sqrt(max((shares -> label)::float8)) FROM jsonb_array_elements_text(links -> 'subjects') label))
        FROM unnest(pool));
END $$;
COMMENT ON FUNCTION subject_features IS 'How much of the context has a subject label of the candidate''s entries';

CREATE OR REPLACE FUNCTION vector_features(q question, pool candidate[]) RETURNS jsonb[] LANGUAGE plpgsql
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    r resources := q.r;
    topic halfvec := CASE WHEN r.vectors IS NOT NULL THEN context_vector(r, q.context) END;
    words halfvec[];
BEGIN
    IF topic IS NULL THEN RETURN '{}'; END IF;
    words := ARRAY(SELECT context_vector(r, ARRAY[c]) FROM unnest(q.context) c WHERE (q.p).lemmas[c.place] IS NOT NULL);
    RETURN ARRAY(
        WITH placed AS MATERIALIZED (
            SELECT c.ordinality, coalesce(c.links ->> 'sense', c.translation) AS sense, v.embedding AS own,
                   (SELECT l2_normalize(sum(e.embedding)) FROM jsonb_array_elements(c.links -> 'related') id,
                           vector_of(r, id::int) e) AS entry
            FROM unnest(pool) WITH ORDINALITY c LEFT JOIN LATERAL vector_of(r, c.lemma_id) v ON true
        ), measured AS MATERIALIZED (
            SELECT ordinality, sense, inner_product(coalesce(own, entry), topic) AS vectors,
                   inner_product(coalesce(entry, own), topic) AS entry,
                   (SELECT max(inner_product(coalesce(own, entry), w)) FROM unnest(words) w) AS nearest_word,
                   (SELECT max(inner_product(coalesce(entry, own), w)) FROM unnest(words) w) AS entry_word
            FROM placed
        )
        -- Each is centred, so that a word without a vector stands in the middle.
        SELECT jsonb_build_object(
            'vectors', vectors - avg(vectors) OVER (), 'entry', entry - avg(entry) OVER (),
            'nearest_word', nearest_word - avg(nearest_word) OVER (), 'entry_word', entry_word - avg(entry_word) OVER (),
            'sense_vectors', avg(vectors) OVER (PARTITION BY sense) - avg(vectors) OVER ())
        FROM measured ORDER BY ordinality);
END $$;
COMMENT ON FUNCTION vector_features IS
    'Cosines of its vector, and of its entries'' words, with the translated context and with its nearest word';

CREATE OR REPLACE FUNCTION source_features(q question, pool candidate[]) RETURNS jsonb[] LANGUAGE plpgsql
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    r resources := source_side(q.r);
    p passage := q.p;
    own halfvec := (SELECT v.embedding FROM lemma_of(r.corpus, p.word) l, vector_of(r, l.id) v);
    topic halfvec;
    words halfvec[];
BEGIN
    IF r.vectors IS NULL THEN RETURN '{}'; END IF;
    SELECT l2_normalize(sum(scaled(v.embedding, greatest(ln(r.tokens / l.count) - 6, 0.1) / sqrt(distance))))::halfvec,
           array_agg(v.embedding) FILTER (WHERE near AND l.count < r.tokens / 2000) INTO topic, words
    FROM (SELECT lemma, greatest(p.first - place, place - p.last), true FROM unnest(p.lemmas) WITH ORDINALITY u (lemma, place)
          WHERE place NOT BETWEEN p.first AND p.last UNION ALL SELECT unnest(p.around), 30, false) c (lemma, distance, near),
         lemma_of(r.corpus, c.lemma) l, vector_of(r, l.id) v
    WHERE c.lemma <> p.word;
    RETURN ARRAY(
        WITH placed AS MATERIALIZED (
            SELECT ordinality, (SELECT l2_normalize(sum(scaled(v.embedding, value::float8)))::halfvec
                                FROM jsonb_each(links -> 'paraphrases'), vector_of(r, key::int) v) AS meaning
            FROM unnest(pool) WITH ORDINALITY c (word, translation, origin, lemma_id, frequency, links)
        ), measured AS MATERIALIZED (
            SELECT ordinality, inner_product(meaning, topic) AS context, inner_product(meaning, own) AS usual,
                   (SELECT max(inner_product(meaning, w)) FROM unnest(words) w) AS word FROM placed
        )
        SELECT jsonb_build_object('source_context', context - avg(context) OVER (),
                                  'source_word', word - avg(word) OVER (), 'usual_sense', usual - avg(usual) OVER ())
        FROM measured ORDER BY ordinality);
END $$;
COMMENT ON FUNCTION source_features IS
    'In the source language''s vectors: what else the candidate means, against the context and against the word';
