-- How well a candidate fits the context by the dictionary alone; see candidates/6_topics.sql.

CREATE OR REPLACE FUNCTION topic_features(q question, pool candidate[]) RETURNS jsonb[] LANGUAGE plpgsql
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    r resources := q.r;
    p marked_word := q.p;
    at_large jsonb;
BEGIN
    IF r.dictionaries = '{}' THEN RETURN '{}'; END IF;
    at_large := word_topics(r, NULL);
    RETURN ARRAY(
        WITH neighbour AS MATERIALIZED (
            SELECT lemma, form, word_forms(r.source, lemma) || form AS forms, word_topics(r, lemma) AS topics FROM (
                SELECT * FROM (
                    SELECT DISTINCT ON (lemma) lemma, form, abs(place - p.first) AS distance
                    FROM unnest(p.forms, p.lemmas, p.tags) WITH ORDINALITY u (form, lemma, tag, place)
                    WHERE place NOT BETWEEN p.first AND p.last AND lemma <> p.word AND length(form) > 2
                      AND (tag = 'NOUN' OR NOT is_stop_word(r, form)) ORDER BY lemma, 3) words
                ORDER BY distance, lemma LIMIT 25) nearest
        ), label AS MATERIALIZED (
            -- How much likelier than at large it is for the context's words: their mean, and their damped product.
            SELECT key AS label, usual, avg(ratio) AS mean, exp(sum(ln(ratio)) / sqrt(count(*))) AS product
            FROM jsonb_each(at_large -> 'labels'),
                LATERAL (SELECT value::float8 / strength(at_large, 'total')) u (usual), LATERAL (
                SELECT (strength(topics -> 'labels', key) / usual + 8) / (strength(topics, 'total') + 8)
                FROM neighbour) n (ratio)
            WHERE value::float8 >= 3 OR strength(at_large, 'total') < 2000 GROUP BY key, usual
        ), ratios AS MATERIALIZED (
            SELECT jsonb_object_agg(label, mean) AS means, jsonb_object_agg(label, product) AS products,
                   sum(usual * product) / sum(usual) AS whole FROM label
        )
        SELECT jsonb_build_object(
            'topic', ln((means_sum + 3) / (total + 3)), 'sharp_topic', ln((products_sum + 3) / (total + 3)),
            'company', ln(1 + rarity / (1 + jsonb_array_length(links -> 'company')) ^ 0.25))
        FROM ratios, unnest(pool) WITH ORDINALITY c, LATERAL (
            SELECT sum(value::float8) AS total, sum(value::float8 * coalesce((means -> key)::float8, 1)) AS means_sum,
                   sum(value::float8 * coalesce((products -> key)::float8 / whole, 1)) AS products_sum
            FROM jsonb_each(links -> 'labels')) own, LATERAL (
            SELECT sum(ln(3000 / (5 + strength(topics, 'phrases') ^ 1.25))) AS rarity
            FROM neighbour WHERE links -> 'company' ?| forms) met
        ORDER BY c.ordinality);
END $$;
COMMENT ON FUNCTION topic_features IS
    'Whether the context is on the subjects of its entries and phrases, and has those phrases'' other words';
