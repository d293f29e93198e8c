-- How well a candidate fits the context: by counts, by word vectors, and by an encoder.

CREATE OR REPLACE FUNCTION context_features(q question, pool candidate[]) RETURNS jsonb[] LANGUAGE plpgsql
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
BEGIN
    RETURN ARRAY(
        SELECT jsonb_build_object('context', s.weighted, 'neighbours', s.neighbours, 'evidence', s.evidence)
        FROM unnest(pool) WITH ORDINALITY c LEFT JOIN context_evidence(q.r, q.context, ARRAY(
            SELECT DISTINCT translation FROM unnest(pool) WHERE lemma_id IS NOT NULL OR frequency > 0
        )) s ON s.key = c.translation ORDER BY c.ordinality);
END $$;
COMMENT ON FUNCTION context_features IS 'The bayes sums, and under evidence the words that weigh most';

CREATE OR REPLACE FUNCTION vector_features(q question, pool candidate[]) RETURNS jsonb[] LANGUAGE plpgsql
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    topic halfvec := CASE WHEN (q.r).vectors IS NOT NULL THEN context_vector(q.r, q.context) END;
BEGIN
    RETURN ARRAY(
        SELECT jsonb_build_object('vectors', (SELECT inner_product(embedding, topic) FROM word_vector v
                                              WHERE v.vectors_id = (q.r).vectors AND v.lemma_id = c.lemma_id))
        FROM unnest(pool) c);
END $$;
COMMENT ON FUNCTION vector_features IS 'The cosine of its vector with the translated context''s';

CREATE OR REPLACE FUNCTION encoder_features(q question, pool candidate[]) RETURNS jsonb[] LANGUAGE plpgsql
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
BEGIN
    RETURN ARRAY(
        SELECT (SELECT jsonb_build_object('encoder', inner_product(coalesce(embedding, alone), q.encoded),
                                          'encoder_alone', inner_product(alone, q.encoded))
                FROM centroid e WHERE e.key = c.key AND e.encoding_id = q.encoding LIMIT 1)
        FROM unnest(pool) c);
END $$;
COMMENT ON FUNCTION encoder_features IS 'The cosine of the word in context with its centroid, and with it alone';
