-- Candidates from a draft translation.

CREATE OR REPLACE FUNCTION from_draft(q question, known jsonb)
RETURNS TABLE (key text, translation text, strength float8, span text) LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
#variable_conflict use_column
DECLARE
    r resources := q.r;
    listed text[];
    barred int[];
    phrase text;
    is_barred boolean;  -- what is left of its wording would then be a fragment
    best float8 := (SELECT max(aligned) FROM unnest(q.drafted));
BEGIN
    IF q.drafted IS NULL THEN RETURN; END IF;
    listed := ARRAY(
        SELECT value ->> 'translation' FROM jsonb_each(known) WHERE value ->> 'origin' = 'dictionary'
        UNION SELECT o ->> 'translation' FROM jsonb_array_elements(q.offers) o
        WHERE o ->> 'origin' IN ('glossary', 'lexicon'));
    barred := forbidden_words(q);
    is_barred := barred <> '{}' AND forbidden_wording(q) IS NOT NULL;
    phrase := CASE WHEN NOT is_barred THEN drafted_phrase(q) END;
    RETURN QUERY
    WITH spoken_for AS MATERIALIZED (
        SELECT numbers FROM draft_uses(r, q.drafted, listed) WHERE is_whole  -- a listed term needs no second spelling
    )
    (SELECT fold(text), text, greatest(aligned, votes), w.span FROM unnest(q.drafted) w
     WHERE content AND (aligned > greatest(0.15, best / 3) AND NOT is_barred OR votes > 0.05 AND place IS NULL)
       AND w.number <> ALL (barred) AND NOT EXISTS (SELECT FROM spoken_for WHERE ARRAY[w.number] = numbers)
     ORDER BY 3 DESC, number LIMIT 4)
    UNION ALL SELECT fold(phrase), phrase, u.aligned, NULL FROM draft_uses(r, q.drafted, ARRAY[phrase]) u
    WHERE NOT EXISTS (SELECT FROM spoken_for s WHERE s.numbers @> u.numbers);
END $$;
COMMENT ON FUNCTION from_draft IS 'The words that stand for it in the draft, or in the engine''s other hypotheses';
