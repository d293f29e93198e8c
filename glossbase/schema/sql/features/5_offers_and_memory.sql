-- Evidence from offers, and from a memory.

CREATE OR REPLACE FUNCTION offered_features(q question, pool candidate[]) RETURNS jsonb[] LANGUAGE sql IMMUTABLE
RETURN ARRAY(SELECT nullif(links -> 'offered', 'null') FROM unnest(pool));
COMMENT ON FUNCTION offered_features IS 'The features that came with offers. A caller may weigh any name that it offers';

CREATE OR REPLACE FUNCTION memory_features(q question, pool candidate[]) RETURNS jsonb[] LANGUAGE plpgsql
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
BEGIN
    RETURN ARRAY(
        SELECT jsonb_build_object(
            'memory', trust * ln(1 + strength(facts, 'share') / 0.02),
            'memory_dice', trust * sqrt(strength(facts, 'dice')),
            'memory_context', trust * (sqrt(strength(facts, 'expert')) - sqrt(strength(facts, 'share'))),
            'memory_only', trust * (origin = 'memory')::int,
            'pair', facts -> 'example')
        FROM unnest(pool), LATERAL (SELECT q.remembered -> key) m (facts),
             LATERAL (SELECT strength(facts, 'count') / (strength(facts, 'count') + 1)) growing (trust));
END $$;
COMMENT ON FUNCTION memory_features IS 'How often the memory translates the word so, and how much more in such contexts';
