-- Candidates from a draft translation.

CREATE OR REPLACE FUNCTION drafted_phrase(q question) RETURNS text LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    r resources := q.r;
    p marked_word := q.p;
    words draft_word[] := ARRAY(SELECT w FROM unnest(q.drafted) w WHERE w.place IS NOT NULL ORDER BY w.place);
    most int := CASE WHEN p.first < p.last THEN p.last - p.first + 1 + (NOT (r.target).compounds)::int
                     WHEN (r.source).compounds AND NOT (r.target).compounds THEN least(length(p.word) / 5, 4)
                         ELSE 1 END;
    first int := (SELECT place FROM unnest(words) WHERE content AND aligned > 0.2 ORDER BY aligned DESC LIMIT 1);
    last int := first;
    nearest int;
BEGIN
    -- A compound stands for two of them.
    FOR size IN 2..most - ((r.target).compounds AND coalesce(words[first].parts <> '{}', false))::int LOOP
        SELECT place INTO nearest FROM unnest(words) w
        WHERE content AND is_free AND (pos IS NULL OR pos <> 'VERB' OR pos_fits(pos, p.pos) AND p.pos IS NOT NULL) AND (
            place IN (first - 1, last + 1)
            OR place = first - 2 AND fold(words[first - 1].form) = ANY ((r.target).of_words)
            OR place = last + 2 AND fold(words[last + 1].form) = ANY ((r.target).of_words))
        ORDER BY aligned DESC LIMIT 1;
        EXIT WHEN nearest IS NULL;
        first := least(first, nearest);
        last := greatest(last, nearest);
    END LOOP;
    -- The words stay as the draft has them, unless only the last one inflects.
    RETURN (
        SELECT replace(string_agg(
            CASE WHEN place = last AND (r.target).inflects_last OR place = 1 AND lower(form) = text
                 THEN text ELSE form END,
            CASE WHEN (r.target).word_breaks = '' THEN ' ' ELSE '' END ORDER BY place), ''' ', '''')
        FROM unnest(words) WHERE place BETWEEN first AND last AND first < last);
END $$;
COMMENT ON FUNCTION drafted_phrase IS
    'For a phrase or a long compound: the aligned word, with those beside it that no other source word accounts for';

CREATE OR REPLACE FUNCTION forbidden_wording(q question) RETURNS text LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    barred int[] := forbidden_words(q);
    best float8 := (SELECT max(aligned) FROM unnest(q.drafted) WHERE content);
BEGIN
    IF barred = '{}' THEN RETURN NULL; END IF;
    RETURN coalesce(
        (SELECT min(spelling) FROM draft_uses(q.r, q.drafted, ARRAY[drafted_phrase(q)]) WHERE numbers && barred),
        (SELECT min(spelling)
         FROM draft_uses(q.r, q.drafted, ARRAY(SELECT target FROM entries(q.r, (q.p).word, (q.r).lang) WHERE key LIKE '% %'))
         WHERE numbers && barred AND is_whole AND is_in_draft AND aligned > 0.3),
        (SELECT form FROM unnest(q.drafted) WHERE number = ANY (barred) AND place IS NOT NULL
         AND aligned > greatest(0.15, best / 3) ORDER BY aligned DESC, number LIMIT 1));
END $$;
COMMENT ON FUNCTION forbidden_wording IS 'What the draft has for the marked words, if that is or holds a forbidden term';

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
