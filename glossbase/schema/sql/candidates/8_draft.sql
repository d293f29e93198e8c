-- Candidates from a draft translation.

CREATE OR REPLACE FUNCTION from_draft(q question, known jsonb)
RETURNS TABLE (key text, translation text, strength float8, span text) LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
#variable_conflict use_column
DECLARE
    r resources := q.r;
    listed text[];
    bound float8 := least_aligned(q.drafted);
BEGIN
    IF q.drafted IS NULL THEN RETURN; END IF;
    listed := ARRAY(
        SELECT value ->> 'translation' FROM jsonb_each(known) WHERE value ->> 'origin' = 'dictionary'
        UNION SELECT o ->> 'translation' FROM jsonb_array_elements(q.offers) o
        WHERE o ->> 'origin' IN ('glossary', 'lexicon'));
    RETURN QUERY
    WITH spoken_for AS MATERIALIZED (
        SELECT numbers FROM draft_uses(r, q.drafted, listed) WHERE is_whole  -- a listed term needs no second spelling
    )
    (SELECT fold(text), text, greatest(aligned, votes), w.span FROM unnest(q.drafted) w
     -- What is left of a forbidden wording would be a fragment.
     WHERE content AND (aligned > bound AND q.forbidden IS NULL OR votes > 0.05 AND place IS NULL)
       -- For a phrase, a word may be a mere piece: one from another hypothesis, or a lesser one of another class.
       AND ((q.p).first = (q.p).last OR place IS NOT NULL AND (pos_fits(w.pos, (q.p).pos) OR NOT EXISTS (
                SELECT FROM unnest(q.drafted) better WHERE better.content AND better.aligned > w.aligned)))
       AND w.number <> ALL (q.barred) AND NOT EXISTS (SELECT FROM spoken_for WHERE ARRAY[w.number] = numbers)
     ORDER BY 3 DESC, number LIMIT 4)
    UNION ALL SELECT fold(q.phrase), q.phrase, u.aligned, NULL FROM draft_uses(r, q.drafted, ARRAY[q.phrase]) u
    WHERE q.forbidden IS NULL AND NOT EXISTS (SELECT FROM spoken_for s WHERE s.numbers @> u.numbers);
END $$;
COMMENT ON FUNCTION from_draft IS 'The words that stand for it in the draft, or in the engine''s other hypotheses';
