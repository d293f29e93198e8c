-- How well a candidate fits the context: by counts, and by word vectors.
-- A sense's figure is the mean of its words', so that a rare word profits from its frequent synonyms.

CREATE OR REPLACE FUNCTION context_features(q question, pool candidate[]) RETURNS jsonb[] LANGUAGE plpgsql
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
BEGIN
    RETURN ARRAY(
        SELECT jsonb_build_object(
            'context', s.weighted, 'neighbours', s.neighbours, 'strongest', s.strongest,
            'sense_context', sum(s.weighted * ln(1.0 + c.frequency)) OVER sense / sum(ln(2.0 + c.frequency)) OVER sense,
            'evidence', s.evidence)
        FROM unnest(pool) WITH ORDINALITY c LEFT JOIN context_evidence(q.r, q.context, ARRAY(
            SELECT DISTINCT translation FROM unnest(pool) WHERE lemma_id IS NOT NULL OR frequency > 0
        )) s ON s.key = c.translation
        WINDOW sense AS (PARTITION BY coalesce(c.links ->> 'sense', c.translation)) ORDER BY c.ordinality);
END $$;
COMMENT ON FUNCTION context_features IS 'The bayes sums, and under evidence the words that weigh most';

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
                   (SELECT max(inner_product(coalesce(own, entry), w)) FROM unnest(words) w) AS nearest_word,
                   (SELECT max(inner_product(coalesce(entry, own), w)) FROM unnest(words) w) AS entry_word
            FROM placed
        )
        -- Each is centred, so that a word without a vector stands in the middle.
        SELECT jsonb_build_object(
            'vectors', vectors - avg(vectors) OVER (),
            'nearest_word', nearest_word - avg(nearest_word) OVER (), 'entry_word', entry_word - avg(entry_word) OVER (),
            'close_entry', greatest(entry_word - avg(entry_word) OVER (), 0),
            'sense_vectors', avg(vectors) OVER (PARTITION BY sense) - avg(vectors) OVER ())
        FROM measured ORDER BY ordinality);
END $$;
COMMENT ON FUNCTION vector_features IS
    'Cosines of its vector with the translated context and its nearest word, and of its entries'' words with that';
