-- What the corpus has around each candidate.

CREATE OR REPLACE FUNCTION first_word_ids(r resources, spelling text) RETURNS int[] LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    first_lemma int := (lemma_ids(r.corpus, fold(spelling)))[1];
BEGIN
    RETURN (SELECT coalesce(array_agg(id) FILTER (WHERE spelt_as_noun(r, spelling) AND pos_fits(pos, '{NOUN}')),
                            array_agg(id))
            FROM word WHERE corpus_id = r.corpus AND lemma_id = first_lemma);
END $$;
COMMENT ON FUNCTION first_word_ids IS 'The word ids that a candidate can begin with';

CREATE OR REPLACE FUNCTION profile_samples(r resources, spelling text, size int)
RETURNS TABLE (sentence_id bigint, start int, lemmas int[]) LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT SET enable_seqscan = off AS $$
DECLARE
    own int[] := lemma_ids(r.corpus, fold(spelling));
    forms int[] := first_word_ids(r, spelling);
    hits float8 := (SELECT sum(count) FROM word WHERE corpus_id = r.corpus AND id = ANY (forms));
    -- Every 8th and every 64th sentence have indexes of their own.
    step int := CASE WHEN hits > 32 * size THEN 64 WHEN hits > 4 * size THEN 8 END;
BEGIN
    IF cardinality(own) > 1 THEN
        RETURN QUERY SELECT * FROM samples(r.corpus, fold(spelling), size);
        RETURN;
    END IF;
    RETURN QUERY EXECUTE format(
        'SELECT id, array_position(lemmas, $1), lemmas'
        ' FROM (SELECT id, lemmas FROM %I WHERE words && $2 %s LIMIT 8 * $3) s'
        ' ORDER BY hashint8(id) LIMIT $3', 'sentence_' || r.corpus, 'AND id % ' || step || ' = 0')
    USING own[1], forms, size;
END $$;
COMMENT ON FUNCTION profile_samples IS 'Up to so many sentences with a term, at a cost that is capped for a single word';

CREATE OR REPLACE FUNCTION profile_of(r resources, term text) RETURNS profile LANGUAGE plpgsql
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    result profile;
    own int[];
BEGIN
    SELECT * INTO result FROM profile WHERE key = term AND corpus_id = r.corpus LIMIT 1;
    IF FOUND THEN RETURN result; END IF;
    own := coalesce(lemma_ids(r.corpus, fold(term)), '{}');
    WITH sample AS MATERIALIZED (
        SELECT * FROM profile_samples(r, term, 1000)
    ), counted AS (
        -- A sparsevec holds 16,000 entries at most.
        SELECT * FROM (SELECT id, count(*) AS n FROM (SELECT unnest(lemmas) AS id FROM sample) t GROUP BY id) c
        WHERE id <> ALL (own) ORDER BY id LIMIT 16000
    ), beside AS (
        SELECT id, count(*) AS n
        FROM (SELECT unnest(lemmas[start - 3:start + cardinality(own) + 2]) AS id FROM sample) t GROUP BY id
        HAVING id <> ALL (own)
    )
    SELECT r.corpus, term, w.*, b.*, (SELECT (min(ARRAY[abs(cardinality(lemmas) - 14), sentence_id]))[2] FROM sample), 0
    INTO result
    FROM (SELECT format('{%s}/1000000000', string_agg(id || ':' || n, ',')), coalesce(sum(n), 0) FROM counted) w,
         (SELECT format('{%s}/1000000000', string_agg(id || ':' || n, ',')), coalesce(sum(n), 0) FROM beside) b;
    IF can_change() THEN
        result.serial := nextval('profile_serial_seq');
        INSERT INTO profile SELECT result.*;
    END IF;
    RETURN result;
END $$;
COMMENT ON FUNCTION profile_of IS 'A candidate''s context counts, computed on first use';

CREATE OR REPLACE FUNCTION probe(c context_word, tokens float8) RETURNS sparsevec LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN (SELECT format('{%s}/1000000000', string_agg(id || ':' || (share * tokens / count)::real, ','))::sparsevec
        FROM unnest((c).ids, (c).shares, (c).counts) t (id, share, count));
COMMENT ON FUNCTION probe IS
    'share / P(translation) for each translation: its inner product with a profile is the sum that bayes needs';

CREATE OR REPLACE FUNCTION context_evidence(r resources, context context_word[], keys text[])
RETURNS TABLE (key text, weighted float8, neighbours float8, strongest float8, evidence text[])
LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
DECLARE
    smoothing CONSTANT float8 := least(2000, r.tokens / 20);  -- Dirichlet prior, in tokens
    probes sparsevec[] := ARRAY(SELECT probe(c, r.tokens) FROM unnest(context) c);
    seen profile;
    wide sparsevec;
    near sparsevec;
BEGIN
    FOREACH key IN ARRAY keys LOOP
        IF cardinality(context) > 0 THEN
            seen := profile_of(r, key);
            wide := seen.wide::sparsevec(1000000000);  -- the cast unpacks it once, and not for every word
            near := seen.near::sparsevec(1000000000);
        END IF;
        -- Each word adds log(1/2 + 1/2 ratio); ratio is the mean of P(translation | candidate) / P(translation).
        SELECT coalesce(sum(gain / sqrt(distance)), 0), coalesce(sum(near_gain), 0),
               greatest(max(gain), 0),
               coalesce((array_agg(form ORDER BY gain DESC) FILTER (WHERE gain > 0.3))[:5], '{}')
        INTO weighted, neighbours, strongest, evidence
        FROM (SELECT c.form, c.distance,
                     ln(0.5 + 0.5 * (inner_product(wide, probes[i]) + smoothing)
                        / (seen.wide_total + smoothing)) AS gain,
                     CASE WHEN c.distance <= 3 THEN
                         ln(0.5 + 0.5 * (inner_product(near, probes[i]) + smoothing / 3)
                             / (seen.near_total + smoothing / 3))
                     END AS near_gain
              FROM unnest(context) WITH ORDINALITY c (place, distance, form, lemma, ids, keys, shares, counts, i)
              OFFSET 0) gains;
        RETURN NEXT;
    END LOOP;
END $$;
COMMENT ON FUNCTION context_evidence IS
    'How much the context favours each candidate: all of it, weighed by distance, and the neighbours alone';
