-- Evidence from a draft translation. With a model's attention and hypotheses, the features are named engine_..., and
-- the votes of all hypotheses take the place of several others, which the view `feature` then leaves out.

CREATE OR REPLACE FUNCTION draft_features(q question, pool candidate[]) RETURNS jsonb[] LANGUAGE plpgsql
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    r resources := q.r;
    kind text := CASE WHEN (q.p).draft #> '{words,0}' ? 'links' THEN 'engine' ELSE 'draft' END;
    best draft_word := (SELECT w FROM unnest(q.drafted) w WHERE w.content ORDER BY w.aligned DESC, w.number LIMIT 1);
    meant halfvec := (SELECT v.embedding FROM lemma_of(r.corpus, fold(best.text)) l, vector_of(r, l.id) v);
BEGIN
    IF q.drafted IS NULL THEN RETURN '{}'; END IF;
    RETURN ARRAY(
        WITH used AS MATERIALIZED (
            SELECT spelling AS translation, bool_or(is_in_draft) FILTER (WHERE is_whole) AS has,
                   bool_or(is_in_draft) FILTER (WHERE NOT is_whole) AS has_part,
                   max(aligned) FILTER (WHERE is_whole) AS aligned,
                   max(aligned) FILTER (WHERE NOT is_whole) AS part_aligned,
                   max(votes) FILTER (WHERE is_whole) AS votes, max(votes) FILTER (WHERE NOT is_whole) AS part_votes,
                   (array_agg(to_jsonb(numbers) ORDER BY aligned DESC, is_whole DESC)
                       FILTER (WHERE is_in_draft))[1] AS numbers,
                   min(numbers) FILTER (WHERE is_whole AND aligned > 0.3) AS at
            FROM draft_uses(r, q.drafted, ARRAY(SELECT translation FROM unnest(pool))) GROUP BY 1
        ), measured AS (
            SELECT *, (SELECT best.aligned * inner_product(v.embedding, meant) FROM vector_of(r, c.lemma_id) v)
                      AS similarity,
                   (SELECT max(aligned) FROM used longer WHERE longer.at @> used.at
                    AND cardinality(longer.at) > cardinality(used.at)) AS whole_aligned
            FROM unnest(pool) WITH ORDINALITY c LEFT JOIN used USING (translation)
        )
        SELECT jsonb_build_object(
            kind || '_has', has::int, kind || '_has_part', has_part::int,
            kind || '_aligned', sqrt(aligned), kind || '_part_aligned', sqrt(part_aligned),
            'engine_votes', ln(1 + votes / 0.005) / 5, 'engine_part_votes', sqrt(part_votes),
            'engine_usual', sqrt(votes) * ln(1 + usual_count(r.tokens, key, frequency, links)) / 5,
            'engine_form', sqrt(votes) * (links ? 'is_form')::int,
            'is_drafted', (CASE kind WHEN 'engine' THEN votes ELSE aligned END > 0.16 AND whole_aligned IS NULL
                           AND NOT (q.p).draft ? 'is_fuzzy')::int,
            kind || '_holds_entry', (origin = 'draft' AND EXISTS (
                SELECT FROM measured part
                WHERE part.origin = 'dictionary' AND part.has_part AND part.numbers = measured.numbers))::int,
            kind || '_only', (origin = 'draft')::int, kind || '_phrase', sqrt(aligned) * (key LIKE '% %')::int,
            kind || '_fragment', sqrt(whole_aligned),
            kind || '_spanning', sqrt(greatest(aligned, votes)) * (links ->> 'span' IS NOT NULL)::int,
            kind || '_lemma',
                CASE WHEN key IN (SELECT fold(text) FROM unnest(q.drafted)) THEN sqrt(greatest(aligned, votes)) END,
            kind || '_other_class',
                (origin = 'draft' AND NOT pos_fits(q.drafted[(numbers -> 0)::int].pos, (q.p).pos[:1]))::int,
            kind || '_similarity', similarity - avg(similarity) OVER (),
            kind || '_sense', sqrt(
                max(greatest(aligned, part_aligned)) OVER (PARTITION BY coalesce(links ->> 'sense', translation))),
            'draft_words', coalesce(numbers, CASE WHEN best.aligned > 0.3 THEN jsonb_build_array(best.number) END))
        FROM measured ORDER BY ordinality);
END $$;
COMMENT ON FUNCTION draft_features IS
    'Whether the draft has it, and in the marked word''s place. draft_words are those to show as marked';
