-- Evidence from offers, from a memory, and from an encoder.

CREATE OR REPLACE FUNCTION offered_features(q question, pool candidate[]) RETURNS jsonb[] LANGUAGE sql IMMUTABLE
RETURN ARRAY(SELECT nullif(links -> 'offered', 'null') FROM unnest(pool));
COMMENT ON FUNCTION offered_features IS 'The features that came with offers. A caller may weigh any name that it offers';

CREATE OR REPLACE FUNCTION memory_features(q question, pool candidate[]) RETURNS jsonb[] LANGUAGE plpgsql
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
BEGIN
    RETURN ARRAY(
        SELECT jsonb_build_object(
            'memory', ln(1 + strength(facts, 'share') / 0.02), 'memory_dice', sqrt(strength(facts, 'dice')),
            'memory_context', sqrt(strength(facts, 'expert')) - sqrt(strength(facts, 'share')),
            'pair', facts -> 'example')
        FROM unnest(pool), LATERAL (SELECT q.remembered -> key) m (facts));
END $$;
COMMENT ON FUNCTION memory_features IS 'How often the memory translates the word so, and how much more in such contexts';

CREATE OR REPLACE FUNCTION encoded_vector(r resources, of_lang text, word text) RETURNS TABLE (embedding halfvec)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
    SELECT e.embedding FROM encoded_word e WHERE e.key = word AND e.encoding_id = (r).encoding AND e.lang = of_lang LIMIT 1;
END;
COMMENT ON FUNCTION encoded_vector IS 'A word''s vector in the encoder''s table';

CREATE OR REPLACE FUNCTION encoded_cosines(r resources, pool candidate[], names text[], one halfvec, other halfvec)
RETURNS jsonb[] LANGUAGE plpgsql STABLE SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
BEGIN
    RETURN ARRAY(
        SELECT jsonb_build_object(names[1], a - avg(a) OVER (), names[2], b - avg(b) OVER ())
        FROM unnest(pool) WITH ORDINALITY c LEFT JOIN LATERAL encoded_vector(r, r.target_lang, c.key) e ON true,
             inner_product(e.embedding, one) a, inner_product(e.embedding, other) b ORDER BY c.ordinality);
END $$;
COMMENT ON FUNCTION encoded_cosines IS 'Each candidate''s cosines with two vectors, centred';

CREATE OR REPLACE FUNCTION table_features(q question, pool candidate[]) RETURNS jsonb[] LANGUAGE plpgsql
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    r resources := q.r;
BEGIN
    IF r.encoding IS NULL THEN RETURN '{}'; END IF;
    RETURN encoded_cosines(r, pool, '{table_word,table_context}', (SELECT * FROM encoded_vector(r, r.lang, (q.p).word)), (
        SELECT l2_normalize(sum(scaled(e.embedding, c.distance ^ -0.25)))::halfvec
        FROM unnest(q.context) c, encoded_vector(r, r.lang, c.lemma) e));
END $$;
COMMENT ON FUNCTION table_features IS 'Its cosines with the word and with the context''s words, each encoded alone';

CREATE OR REPLACE FUNCTION encoder_features(q question, pool candidate[]) RETURNS jsonb[] LANGUAGE sql STABLE
RETURN encoded_cosines((q).r, pool, '{encoder_alone,encoder_sentence}', (q).encoded, (q).masked);
COMMENT ON FUNCTION encoder_features IS 'Its cosines with the word in its context, and with the sentence without it';
